// Holds the page's state (selection, folding, view) and keeps the stage and the panels in step with it.
"use strict";

class Explorer {
  selected = null;
  fanned = false; // whether the selection's neighbours are drawn around it, or its contents lit in place
  tableShown = false;

  constructor(graph, served) {
    this.graph = graph;
    this.served = served;
    this.folding = new Folding(graph);
    this.filters = new Filters(graph, () => this.filter());
    this.search = new Search(this);
    this.table = new AuditTable(this);
    this.stage = new Stage(byId("canvas"));
    this.filters.apply();
    this.arrange();
    this.stage.settle();
    this.stage.fit();
    this.stage.camera.glide(1);
    this.#inspect();
  }

  /** Call after the filters or the search changed. */
  filter() {
    this.filters.apply();
    this.#show();
    if (this.tableShown) this.table.render();
    if (!this.selected) this.#inspect();
  }

  /** Call after the folding changed. */
  arrange() {
    this.stage.layout.arrange(this.graph.root, this.folding.shown);
    this.#show();
  }

  select(node) {
    if (node === this.selected) return;
    this.selected = node;
    this.fanned = Boolean(node) && !isHub(node);
    this.folding.reveal(node);
    this.arrange();
    this.#inspect();
    this.table.markSelected();
    // The address names the selection, so that Back retraces the connections that were followed.
    const hash = node ? `#${node.id}` : "";
    if (hash !== location.hash) location.hash = hash;
  }

  jumpTo(node) {
    if (!node.passes) this.filters.admit(node);
    if (node === this.selected) this.#show();
    this.select(node);
    this.stage.goTo(node);
  }

  followAddress() {
    const node = this.graph.byId.get(location.hash.slice(1));
    if (!node) this.select(null);
    else if (node !== this.selected) this.jumpTo(node);
  }

  /** Goes to the next memory, or to the previous one. */
  step(direction) {
    const { memories } = this.table;
    const index = Math.max(memories.indexOf(this.selected), direction > 0 ? -1 : 0);
    if (memories.length) this.jumpTo(memories.at((index + direction) % memories.length));
  }

  toggleFold(node) {
    if (!node.children.length) return;
    this.folding.toggle(node);
    this.fanned = false;
    this.arrange();
    this.#inspect();
    this.stage.goTo(node);
  }

  refold() {
    this.select(null);
    this.folding.reset();
    this.arrange();
    this.stage.fit();
  }

  showTable(shown) {
    this.tableShown = shown;
    byId("stage").hidden = shown;
    byId("audit").hidden = !shown;
    byId("show-graph").ariaPressed = String(!shown);
    byId("show-table").ariaPressed = String(shown);
    if (shown) this.table.render();
  }

  #show() {
    this.stage.show(this.filters, this.selected, this.fanned, this.search.terms.length > 0);
    const [shown, total] = [this.stage.scene.nodes.length, this.graph.nodes.length];
    const hint = this.folding.shown.size < total ? " · double-click to unfold" : "";
    byId("shown").textContent = `${number(shown)} of ${counted(total, "node")}${hint}`;
  }

  #inspect() {
    const searching = this.search.terms.length > 0;
    const content = this.selected ? inspect(this, this.selected) : searching ? this.search.render() : overview(this);
    fill(byId("inspector"), content).scrollTop = 0;
  }
}

async function start() {
  const originalPage = document.documentElement.cloneNode(true);
  const graph = new Graph(await readData("graph"));
  const { name, branch, commit } = graph.data.repository;
  document.title = `${name} · ICN`;
  byId("repository").textContent = name;
  byId("revision").textContent = [branch, commit.slice(0, 7)].filter(Boolean).join(" @ ");
  const explorer = new Explorer(graph, await readData("served"));
  bindPointer(explorer);
  bindKeys(explorer);
  bindExports(explorer, originalPage);
  bindImports(explorer.served);
  window.onhashchange = () => explorer.followAddress();
  explorer.followAddress();
  window.explorer = explorer; // for the console, the tests and the benchmark
  document.body.dataset.ready = "";
}

start().catch((error) => {
  byId("shown").textContent = `The page could not start: ${error.message}. It needs a browser from 2024 or later.`;
  throw error;
});
