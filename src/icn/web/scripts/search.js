// Live search over names, paths and bodies, folded or not. Every word must occur, and no character is syntax.
// The results take the inspector's place, so that they do not cover the matches that light up in the graph.
"use strict";

const MOST_RESULTS = 60;
const plain = (text) => text.normalize("NFKC").toLowerCase();

function searchText({ data }) {
  const places = (data.anchors ?? [data]).map((place) => `${place.path}::${place.symbol ?? place.name}`);
  const ofMemory = data.anchors ? [data.id, data.kind, words(data.kind), data.body, data.context, ...data.applies_to] : [];
  return plain([data.name, ...places, ...ofMemory].join("\n"));
}

class Search {
  terms = [];
  results = []; // the best, which are drawn even if they are folded away
  #rows = [];
  #current = 0;

  constructor(explorer) {
    this.explorer = explorer;
    this.input = byId("search");
    this.input.oninput = () => this.#run();
    this.input.onkeydown = (event) => this.#press(event);
  }

  clear() {
    this.input.value = "";
    this.#run();
  }

  #run() {
    this.terms = plain(this.input.value).split(/\s+/).filter(Boolean);
    this.match();
    this.explorer.select(null);
    this.explorer.filter();
    if (this.terms.length) this.explorer.stage.fit();
  }

  /** Sets `matches` on every node. */
  match() {
    for (const node of this.explorer.graph.nodes) {
      node.matches = this.terms.every((term) => (node.searchText ??= searchText(node)).includes(term));
    }
  }

  /** Call after the filters were applied. What they hide comes last, and only if there is room. */
  rank() {
    this.found = this.terms.length ? this.explorer.graph.nodes.filter((node) => node.matches) : [];
    const scored = this.found.map((node) => [node.passes * 1000 + this.#score(node), node]).sort(([a], [b]) => b - a);
    this.results = scored.slice(0, MOST_RESULTS).map(([, node]) => node);
  }

  /** An exact name first, then knowledge, then names before paths, then what is called most. */
  #score(node) {
    const name = (node.plainName ??= plain(node.name));
    const query = this.terms.join(" ");
    const exact = name === query || (!isMemory(node) && name.endsWith(`.${query}`));
    const named = this.terms.every((term) => name.includes(term));
    return exact * 400 + isMemory(node) * 200 + named * 100 - (node.type === "test") * 50 + node.radius;
  }

  render() {
    const { found, results } = this;
    this.#rows = results.map((node) => nodeRow(node, () => this.#choose(node)));
    this.#point(0);
    if (!found.length) return el("p.muted", { id: "results" }, "Nothing matches.");
    const passing = found.filter((node) => node.passes).length;
    return el("section", { id: "results" },
      passing && [heading("Matches", passing), this.#rows.slice(0, passing)],
      found.length > passing && [heading("Hidden by a filter", found.length - passing), this.#rows.slice(passing)],
      found.length > MOST_RESULTS && el("p.prose", {}, `These are the best ${MOST_RESULTS}. Add a word to narrow them.`));
  }

  #point(index) {
    const rows = this.#rows;
    this.#current = (index + rows.length) % rows.length;
    rows.forEach((row, i) => row.classList.toggle("current", i === this.#current));
    rows[this.#current]?.scrollIntoView({ block: "nearest" });
  }

  #choose(node) {
    this.explorer.jumpTo(node);
    this.explorer.focusSelected();
  }

  #press(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") {
      this.clear();
      this.input.blur();
    } else if (!this.terms.length || !this.results.length) return;
    else if (event.key === "Enter") this.#choose(this.results[this.#current]);
    else if (event.key === "ArrowDown") this.#point(this.#current + 1);
    else if (event.key === "ArrowUp") this.#point(this.#current - 1);
    else return;
    event.preventDefault();
  }
}
