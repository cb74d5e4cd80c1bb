// Holds the page's state (selection, folding, view) and keeps the stage and the panels in step with it.
"use strict";

const VIEWS = { graph: "stage", table: "audit", review: "queue" }; // and the element of each
const MOST_EDGES_UNFOLDED = 300;

class Explorer {
  selected = null;
  fanned = false; // whether the selection's neighbours are drawn around it, or its contents lit in place
  view = "graph";
  marked = new Set();
  markdown = null; // once the knowledge differs from what the page came with
  #chosenEdges = [];

  constructor(graph, served) {
    this.graph = graph;
    this.served = served;
    this.folding = new Folding(graph);
    this.filters = new Filters(graph, () => this.filter());
    this.search = new Search(this);
    this.table = new AuditTable(this);
    this.queue = new Queue(this);
    this.desk = new Desk(this);
    this.stage = new Stage(byId("canvas"));
    this.filter();
    this.stage.settle();
    this.stage.fit();
    this.stage.camera.glide(1);
  }

  /** The memories that N and P go through. */
  get list() {
    return this.view === "review" ? this.queue : this.table;
  }

  /** What an action is done to: the marked memories that are in sight, or else the selected one. */
  get targets() {
    const listed = this.view === "graph" ? [] : this.list.memories;
    const marked = listed.filter((memory) => this.marked.has(memory));
    const isInSight = this.selected && isMemory(this.selected) && (this.view !== "review" || listed.includes(this.selected));
    return marked.length || !isInSight ? marked : [this.selected];
  }

  /** Call after the filters, the search or the knowledge changed. */
  filter() {
    this.filters.apply();
    this.search.rank();
    this.#chosenEdges = this.filters.chosenEdges;
    this.arrange();
    if (this.view !== "graph") this.list.render();
    this.#showCounts();
    this.#inspect();
  }

  /** Call after the folding changed. What the search or an edge filter singles out is drawn though it is folded. */
  arrange() {
    const ends = this.#chosenEdges.length > MOST_EDGES_UNFOLDED ? [] : this.#chosenEdges.flatMap((edge) => [edge.source, edge.target]);
    const shown = new Set([...this.folding.shown, ...this.search.results.filter((node) => node.passes), ...ends]);
    for (const node of shown) if (isHub(node) && node.parent) shown.add(node.parent); // an island is moored to its folder's
    this.stage.layout.arrange(this.graph.root, shown);
    this.#show();
  }

  /** Shows the knowledge that the server sent after a write. In the queue, the next doubt follows a settled one. */
  takeIn({ graph, markdown, served }, message) {
    if (served.code !== this.served.code) return this.#reload(message);
    const position = this.list.memories.indexOf(this.selected);
    const before = new Set(this.graph.memories);
    Object.assign(this, { markdown, served });
    this.graph.setKnowledge(graph);
    for (const memory of this.graph.memories) if (!before.delete(memory)) this.folding.reveal(memory);
    for (const erased of before) this.folding.shown.delete(erased);
    if (before.has(this.selected)) this.select(null);
    this.search.match();
    this.filters.render();
    this.filter();
    if (this.view === "review") this.#stayInQueue(position);
    toast(message);
  }

  recolour() {
    readColours();
    glyphsByLook.clear();
    this.graph.restyle(this.graph.nodes);
    this.filters.render();
    this.filter();
  }

  select(node) {
    if (node === this.selected) return;
    const hadFocus = document.activeElement.closest("#inspector, .doubt");
    this.selected = node;
    this.fanned = Boolean(node) && !isHub(node);
    this.folding.reveal(node);
    this.arrange();
    this.#inspect();
    if (this.view !== "graph") this.list.markSelected();
    if (hadFocus) this.focusSelected();
    // The address names the selection, so that Back retraces the connections that were followed. A search is no step.
    const hash = addressOf(this.graph, node);
    if (hash !== location.hash && (node || !this.search.terms.length)) location.hash = hash;
  }

  focusSelected() {
    document.querySelector(this.view === "review" ? ".doubt.current h2" : "#inspector h2")?.focus({ preventScroll: true });
  }

  jumpTo(node) {
    if (!node.passes) {
      this.filters.admit(node);
      this.filter();
    }
    if (this.view === "review" && !this.queue.memories.includes(node)) this.showView("graph");
    this.select(node);
    this.stage.goTo(node);
  }

  followAddress() {
    const { hash } = location;
    if (hash === addressOf(this.graph, this.selected)) return;
    const found = hash ? nodesAt(this.graph, hash) : [];
    if (found.length === 1) {
      history.replaceState(null, "", addressOf(this.graph, found[0])); // or Back would come here again
      return this.jumpTo(found[0]);
    }
    if (hash) {
      history.replaceState(null, "", "#");
      toast(found.length ? `${found.length} memories start with ${hash}. Give more of the id.` : `There is no memory or code here at ${hash}.`);
    }
    this.select(null);
  }

  /** Goes to the next memory, or to the previous one. */
  step(direction) {
    const { memories } = this.list;
    const index = Math.max(memories.indexOf(this.selected), direction > 0 ? -1 : 0);
    if (memories.length) this.jumpTo(memories.at((index + direction) % memories.length));
  }

  /** Marks these, or unmarks them if all of them are marked. */
  mark(memories) {
    const areMarked = memories.every((memory) => this.marked.has(memory));
    for (const memory of memories) this.marked[areMarked ? "delete" : "add"](memory);
    for (const box of document.querySelectorAll(".mark")) box.checked = this.marked.has(this.graph.byId.get(box.value));
    this.#showCounts();
  }

  /** The marks first, then the selection, then the search. */
  clearSomething() {
    if (this.marked.size) this.mark([...this.marked]);
    else if (this.selected) this.select(null);
    else this.search.clear();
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

  showView(view) {
    document.body.dataset.view = this.view = view;
    for (const [other, id] of Object.entries(VIEWS)) {
      byId(id).hidden = other !== view;
      byId(`show-${other}`).ariaPressed = String(other === view);
    }
    if (view !== "graph") this.list.render();
    if (view === "review") this.#stayInQueue(0);
    this.#showCounts();
  }

  #stayInQueue(position) {
    const { memories } = this.queue;
    if (!memories.includes(this.selected)) this.select(memories[clamp(position, 0, memories.length - 1)] ?? null);
    this.focusSelected();
  }

  /** The code has changed since the page was made. */
  #reload(message) {
    sessionStorage.setItem("resume", JSON.stringify({ view: this.view, message }));
    location.reload();
  }

  #showCounts() {
    const { memories } = this.list;
    const marked = memories.filter((memory) => this.marked.has(memory)).length;
    const doubts = this.graph.memories.filter(isQueued).length;
    const [total, ...nouns] = this.view === "review" ? [doubts, "doubt"] : [this.graph.memories.length, "memory", "memories"];
    const part = memories.length < total ? `${number(memories.length)} of ` : "";
    byId("listed").textContent = `${part}${counted(total, ...nouns)}${marked ? `, ${number(marked)} marked` : ""}`;
    byId("doubts").textContent = number(doubts);
  }

  #show() {
    this.stage.show(this.filters, this.selected, this.fanned, this.search.terms.length > 0);
    const [shown, total] = [this.stage.scene.nodes.length, this.graph.nodes.length];
    const folded = this.#chosenEdges.filter(({ source, target }) => !source.body || !target.body).length;
    const edges = folded ? ` · ${number(folded)} of ${counted(this.#chosenEdges.length, "edge")} folded away` : "";
    const hint = this.folding.shown.size < total ? " · double-click to unfold" : "";
    byId("shown").textContent = `${number(shown)} of ${counted(total, "node")}${edges}${hint}`;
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
  const { name, branch, commit } = graph.knowledge.repository;
  document.title = `${name} · ICN`;
  byId("repository").textContent = name;
  byId("revision").textContent = [branch, commit.slice(0, 7)].filter(Boolean).join(" @ ");
  const explorer = new Explorer(graph, await readData("served"));
  bindPointer(explorer);
  bindKeys(explorer);
  bindExports(explorer, originalPage);
  bindImports(explorer);
  window.onhashchange = () => explorer.followAddress();
  matchMedia("(prefers-color-scheme: light)").onchange = () => explorer.recolour();
  explorer.followAddress();
  if (explorer.served && sessionStorage.getItem("resume")) {
    const { view, message } = JSON.parse(sessionStorage.getItem("resume"));
    sessionStorage.removeItem("resume");
    explorer.showView(view);
    toast(message);
  }
  window.explorer = explorer; // for the console, the tests and the benchmark
  document.body.dataset.ready = "";
}

start().catch((error) => {
  byId("shown").textContent = `The page could not start: ${error.message}. It needs a browser from 2024 or later.`;
  throw error;
});
