// The filters on the left, which are also the legend. A count says how many there are in the whole graph, folded
// or not, given the search and the other groups of filters.
"use strict";

class Facet {
  off = new Set();
  #rows = new Map();

  constructor(title, values, valueOf, swatch) {
    Object.assign(this, { title, values, valueOf, swatch });
  }

  render(onchange) {
    const turnOff = (values) => {
      this.off = new Set(values);
      onchange();
    };
    this.reset = el("button.link", { onclick: () => turnOff([]) }, "Show all");
    const rows = this.values.map((value) => {
      const onclick = (event) => {
        const isOff = (other) => (event.altKey ? other !== value : this.off.has(other) !== (other === value));
        turnOff(this.values.filter(isOff));
      };
      const row = { box: el("input", { type: "checkbox", value, onclick }), count: el("span.count") };
      this.#rows.set(value, row);
      return el("label", { title: "Alt-click to show only this" }, row.box, this.swatch(value), words(value), row.count);
    });
    return el("section", { role: "group", ariaLabel: this.title }, el("h3", {}, this.title, this.reset), rows);
  }

  display(counts) {
    this.reset.hidden = !this.off.size;
    for (const [value, { box, count }] of this.#rows) {
      box.checked = !this.off.has(value);
      count.textContent = number(counts.get(value) ?? 0);
    }
  }
}

class Filters {
  constructor(graph, onchange) {
    this.graph = graph;
    const ofMemory = (field) => (node) => (isMemory(node) ? node.data[field] : undefined);
    const dot = (colours) => (value) => tinted(el("span.dot"), colours[value]);
    const stroke = (kind) => tinted(el(EDGE_KINDS[kind].dashed ? "span.stroke.dashed" : "span.stroke"), EDGE_KINDS[kind].colour);
    const statuses = ["ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED", "UNANCHORED"];
    const lives = { ACTIVE: COLOUR.memory, SUPERSEDED: COLOUR.muted, RESOLVED: COLOUR.muted };
    const present = new Set(graph.edges.map((edge) => edge.kind));
    const kinds = Object.keys(EDGE_KINDS).filter((kind) => present.has(kind));
    this.nodeFacets = [
      new Facet("Node type", Object.keys(NODE_TYPES), (node) => node.type, (type) => glyphElement(NODE_TYPES[type])),
      new Facet("Severity", Object.keys(SEVERITIES), ofMemory("severity"), dot(SEVERITIES)),
      new Facet("Anchor status", statuses, ofMemory("anchor_status"), dot(ANCHOR_STATUSES)),
      new Facet("Memory status", Object.keys(lives), ofMemory("status"), dot(lives)),
    ];
    this.edgeFacet = new Facet("Edge kind", kinds, (edge) => edge.kind, stroke);
    const facets = this.nodeFacets.toSpliced(3, 0, this.edgeFacet);
    fill(byId("filters"), facets.map((facet) => facet.render(onchange)));
  }

  allows(edge) {
    return !this.edgeFacet.off.has(edge.kind);
  }

  /** Sets `passes` on every node, and brings the counts up to date. */
  apply() {
    const counts = new Map([...this.nodeFacets, this.edgeFacet].map((facet) => [facet, new Map()]));
    const count = (facet, item) => {
      const [tally, value] = [counts.get(facet), facet.valueOf(item)];
      tally.set(value, (tally.get(value) ?? 0) + 1);
    };
    for (const node of this.graph.nodes) {
      const against = this.#against(node);
      node.passes = !against.length;
      if (node.matches && against.length < 2) for (const facet of node.passes ? this.nodeFacets : against) count(facet, node);
    }
    for (const edge of this.graph.edges) {
      const { source, target } = edge;
      if (source.passes && target.passes && (source.matches || target.matches)) count(this.edgeFacet, edge);
    }
    for (const [facet, tally] of counts) facet.display(tally);
  }

  /** Turns on whatever hides this node. */
  admit(node) {
    for (const facet of this.#against(node)) facet.off.delete(facet.valueOf(node));
    this.apply();
  }

  #against(node) {
    return this.nodeFacets.filter((facet) => facet.off.has(facet.valueOf(node)));
  }
}
