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
    const showOnly = (value) => turnOff(this.values.filter((other) => other !== value));
    const flip = (value) => turnOff(this.values.filter((other) => this.off.has(other) !== (other === value)));
    this.reset = el("button.link", { onclick: () => turnOff([]) }, "Show all");
    const rows = this.values.map((value) => {
      const box = el("input", { type: "checkbox", value, onclick: (event) => (event.altKey ? showOnly : flip)(value) });
      const only = el("button.link", { ariaLabel: `Only ${words(value)}`, onclick: () => showOnly(value) }, "only");
      this.#rows.set(value, { box, count: el("span.count") });
      return el("div.choice", {}, el("label", {}, box, this.swatch(value), el("span.name", {}, words(value)), this.#rows.get(value).count), only);
    });
    return el("section", { role: "group", ariaLabel: this.title, hidden: !rows.length }, el("h3", {}, this.title, this.reset), rows, this.note?.());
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

const isCounted = ({ source, target }) => source.passes && target.passes && (source.matches || target.matches);

class Filters {
  constructor(graph, onchange) {
    Object.assign(this, { graph, onchange });
    const ofMemory = (field) => (memory) => memory.data[field];
    const dot = (inks) => (value) => tinted(el("span.dot"), inks[value]);
    const stroke = (kind) => tinted(el(EDGE_KINDS[kind].dashed ? "span.stroke.dashed" : "span.stroke"), EDGE_KINDS[kind].ink);
    const statuses = ["ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED", "UNANCHORED"];
    const lives = { ACTIVE: "memory", SUPERSEDED: "muted", RESOLVED: "muted" };
    const types = new Facet("Node type", Object.keys(NODE_TYPES), (node) => node.type, (type) => glyphElement(inked(NODE_TYPES[type])));
    types.note = () => el("p.legend", {}, glyphElement(inked(NODE_TYPES.memory, true)), "Amber ring: in doubt");
    this.kindFacet = new Facet("Memory kind", [], ofMemory("kind"), () => null);
    this.edgeFacet = new Facet("Edge kind", [], (edge) => edge.kind, stroke);
    this.codeFacets = [types];
    this.memoryFacets = [
      types,
      new Facet("Severity", Object.keys(SEVERITIES), ofMemory("severity"), dot(SEVERITIES)),
      new Facet("Anchor status", statuses, ofMemory("anchor_status"), dot(ANCHOR_STATUSES)),
      new Facet("Memory status", Object.keys(lives), ofMemory("status"), dot(lives)),
      this.kindFacet,
    ];
    this.facets = this.memoryFacets.toSpliced(3, 0, this.edgeFacet);
    this.render();
  }

  /** Call again after the knowledge or the colours changed. */
  render() {
    const present = new Set(this.graph.edges.map((edge) => edge.kind));
    this.edgeFacet.values = Object.keys(EDGE_KINDS).filter((kind) => present.has(kind));
    this.kindFacet.values = [...new Set(this.graph.memories.map(this.kindFacet.read))].sort();
    fill(byId("facets"), this.facets.map((facet) => facet.render(this.onchange)));
  }

  get areSet() {
    return this.facets.some((facet) => facet.off.size);
  }

  clear() {
    for (const facet of this.facets) facet.off.clear();
    this.onchange();
  }

  /** The edges that the counts stand for, once some kind is turned off. */
  get chosenEdges() {
    return this.edgeFacet.off.size ? this.graph.edges.filter((edge) => this.allows(edge) && isCounted(edge)) : [];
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
    for (const edge of this.graph.edges) if (isCounted(edge)) this.edgeFacet.count(edge);
    for (const facet of this.facets) facet.display();
    byId("clear-filters").disabled = !this.areSet;
    byId("show-filters").classList.toggle("primary", this.areSet);
  }

  /** A line for a list that the filters have made shorter. */
  noteOn(hidden) {
    const clear = el("button.link", { onclick: () => this.clear() }, "Clear all filters");
    return hidden > 0 && el("p.prose.filtered", {}, `Hidden by a filter: ${number(hidden)}. `, clear);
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
