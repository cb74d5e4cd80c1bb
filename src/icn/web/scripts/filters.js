// The filters on the left, which are also the legend. A count says how many there are in the whole graph, folded
// or not, given the search and the other groups of filters.
"use strict";

class Facet {
  off = new Set();
  #counts = new Map();
  #rows = new Map();

  constructor(title, values, read, swatch) {
    Object.assign(this, { title, values, read, swatch });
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
    return el("section", { role: "group", ariaLabel: this.title, hidden: !rows.length }, el("h3", {}, this.title, this.reset), rows);
  }

  count(item) {
    const value = this.read(item);
    this.#counts.set(value, (this.#counts.get(value) ?? 0) + 1);
  }

  /** Shows the counts, and starts them afresh. */
  display() {
    this.reset.hidden = !this.off.size;
    for (const [value, { box, count }] of this.#rows) {
      box.checked = !this.off.has(value);
      count.textContent = number(this.#counts.get(value) ?? 0);
    }
    this.#counts.clear();
  }
}

class Filters {
  constructor(graph, onchange) {
    this.graph = graph;
    const ofMemory = (field) => (memory) => memory.data[field];
    const dot = (colours) => (value) => tinted(el("span.dot"), colours[value]);
    const stroke = (kind) => tinted(el(EDGE_KINDS[kind].dashed ? "span.stroke.dashed" : "span.stroke"), EDGE_KINDS[kind].colour);
    const statuses = ["ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED", "UNANCHORED"];
    const lives = { ACTIVE: COLOUR.memory, SUPERSEDED: COLOUR.muted, RESOLVED: COLOUR.muted };
    const present = new Set(graph.edges.map((edge) => edge.kind));
    const kinds = Object.keys(EDGE_KINDS).filter((kind) => present.has(kind));
    this.memoryFacets = [
      new Facet("Node type", Object.keys(NODE_TYPES), (node) => node.type, (type) => glyphElement(NODE_TYPES[type])),
      new Facet("Severity", Object.keys(SEVERITIES), ofMemory("severity"), dot(SEVERITIES)),
      new Facet("Anchor status", statuses, ofMemory("anchor_status"), dot(ANCHOR_STATUSES)),
      new Facet("Memory status", Object.keys(lives), ofMemory("status"), dot(lives)),
    ];
    this.edgeFacet = new Facet("Edge kind", kinds, (edge) => edge.kind, stroke);
    this.codeFacets = this.memoryFacets.slice(0, 1);
    this.facets = this.memoryFacets.toSpliced(3, 0, this.edgeFacet);
    fill(byId("filters"), this.facets.map((facet) => facet.render(onchange)));
  }

  allows(edge) {
    return !this.edgeFacet.off.has(edge.kind);
  }

  /** Sets `passes` on every node, and brings the counts up to date. */
  apply() {
    for (const node of this.graph.nodes) {
      const against = this.#against(node);
      node.passes = !against.length;
      if (!node.matches || against.length > 1) continue;
      for (const facet of node.passes ? this.#facetsOf(node) : against) facet.count(node);
    }
    for (const edge of this.graph.edges) {
      const { source, target } = edge;
      if (source.passes && target.passes && (source.matches || target.matches)) this.edgeFacet.count(edge);
    }
    for (const facet of this.facets) facet.display();
  }

  /** Turns on whatever hides this node. */
  admit(node) {
    for (const facet of this.#against(node)) facet.off.delete(facet.read(node));
    this.apply();
  }

  #against(node) {
    return this.#facetsOf(node).filter((facet) => facet.off.has(facet.read(node)));
  }

  #facetsOf(node) {
    return isMemory(node) ? this.memoryFacets : this.codeFacets;
  }
}
