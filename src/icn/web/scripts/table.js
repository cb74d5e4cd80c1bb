// The audit table: the memories that pass the filters and the search, worst first until a heading is clicked.
// A third click on it goes back to that.
"use strict";

const ROWS_AT_ONCE = 500;

const COLUMNS = [
  { title: "Memory", key: (memory) => memory.name.toLowerCase(), cell: titleCell },
  { title: "Kind", key: (memory) => memory.data.kind, cell: ({ data }) => words(data.kind) },
  { title: "Severity", key: severityRank, cell: ({ data }) => severityBadge(data) },
  { title: "Status", key: (memory) => (isLive(memory) ? statusRank(memory) + !isInDoubt(memory) * 5 : 10), cell: stateBadge },
  {
    title: "Recorded",
    key: (memory) => memory.data.created_at,
    cell: ({ data }) => [`${day(data.created_at)} `, el("p.muted", {}, words(data.authority))],
  },
];

function titleCell({ name, data }) {
  const place = (anchor) => el("p.path", {}, anchor.symbol && el("em", {}, breakable(anchor.symbol), " "), breakable(placeOf(anchor)));
  return [el("button", {}, withCode(name)), data.anchors.slice(0, 3).map(place), data.applies_to.length && el("p.path", {}, data.applies_to.join(", "))];
}

class AuditTable {
  #column = null;
  #direction = 1;
  #limit = ROWS_AT_ONCE;
  #rows = new Map();

  constructor(explorer) {
    this.explorer = explorer;
  }

  /** In the order of the table, which is also the order of the N and P keys. */
  get memories() {
    const memories = this.explorer.graph.memories.filter((memory) => memory.passes && memory.matches);
    const key = this.#column?.key;
    return key ? memories.sort((a, b) => this.#direction * ((key(a) > key(b)) - (key(a) < key(b)))) : memories;
  }

  render() {
    const { memories, explorer: { filters, graph } } = this;
    this.#rows = new Map(memories.slice(0, this.#limit).map((memory) => [memory, this.#row(memory)]));
    const head = el("thead", {}, el("tr", {}, el("th", { ariaLabel: "Marked" }), COLUMNS.map((column) => this.#heading(column))));
    const showMore = () => {
      this.#limit += ROWS_AT_ONCE;
      this.render();
    };
    const rest = memories.length - this.#rows.size;
    fill(byId("audit"),
      el("table", {}, head, el("tbody", {}, [...this.#rows.values()])),
      rest && el("p", {}, el("button.button", { onclick: showMore }, `Show more (${number(rest)} left)`)),
      filters.noteOn(graph.memories.filter((memory) => memory.matches).length - memories.length) ||
        (!memories.length && el("p.muted", {}, "No memory matches.")));
    byId("worst-first").hidden = !this.#column;
    this.markSelected();
  }

  sortBy(column, direction = 1) {
    [this.#column, this.#direction] = [column, direction];
    this.render();
  }

  markSelected() {
    for (const [memory, row] of this.#rows) row.classList.toggle("current", memory === this.explorer.selected);
    this.#rows.get(this.explorer.selected)?.scrollIntoView({ block: "nearest" });
  }

  #row(memory) {
    const mark = el("td", {}, markBox(this.explorer, memory));
    return el("tr", { onclick: () => this.explorer.jumpTo(memory) }, mark, COLUMNS.map(({ cell }) => el("td", {}, cell(memory))));
  }

  #heading(column) {
    const onclick = () => (this.#column !== column ? this.sortBy(column) : this.sortBy(this.#direction > 0 ? column : null, -1));
    const ariaSort = this.#column !== column ? null : this.#direction > 0 ? "ascending" : "descending";
    return el("th", { ariaSort }, el("button", { onclick }, column.title));
  }
}
