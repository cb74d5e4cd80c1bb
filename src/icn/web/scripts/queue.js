// The review queue: each memory in doubt beside the change that put it there, worst first.
"use strict";

const DOUBTS_AT_ONCE = 40;

/** Marks a memory, so that one action settles many. */
function markBox(explorer, memory) {
  const onclick = (event) => {
    event.stopPropagation();
    explorer.mark([memory]);
  };
  return el("input.mark", { type: "checkbox", value: memory.id, ariaLabel: "Mark", checked: explorer.marked.has(memory), onclick });
}

class Queue {
  #limit = DOUBTS_AT_ONCE;
  #cards = new Map();

  constructor(explorer) {
    this.explorer = explorer;
  }

  /** Those that a test or a check speaks for come last. */
  get memories() {
    const { graph, served } = this.explorer;
    const hasEvidence = ({ id }) => Boolean(served?.memories[id].evidence);
    const doubts = graph.memories.filter((memory) => isQueued(memory) && memory.passes && memory.matches);
    return doubts.sort((a, b) => hasEvidence(a) - hasEvidence(b));
  }

  render() {
    const { memories, explorer: { filters, graph, search } } = this;
    this.#cards = new Map(memories.slice(0, this.#limit).map((memory) => [memory, this.#card(memory)]));
    const [rest, doubts] = [memories.length - this.#cards.size, graph.memories.filter(isQueued)];
    const hidden = doubts.filter((memory) => memory.matches && !memory.passes).length;
    const none = doubts.length ? `No doubt matches${search.terms.length ? " the search" : ""}.` : "Nothing is in doubt.";
    fill(byId("queue"), [...this.#cards.values()],
      rest && el("p", {}, el("button.button", { onclick: () => this.#showMore() }, `Show more (${number(rest)} left)`)),
      filters.noteOn(hidden) || (!memories.length && el("p.muted", {}, none)));
    this.markSelected();
  }

  markSelected() {
    const { selected } = this.explorer;
    if (!this.#cards.has(selected) && this.memories.includes(selected)) return this.#showMore();
    for (const [memory, card] of this.#cards) card.classList.toggle("current", memory === selected);
    const card = this.#cards.get(selected);
    card?.scrollIntoView({ block: card.offsetHeight > byId("queue").clientHeight ? "start" : "nearest" });
  }

  #showMore() {
    this.#limit = Math.max(this.#limit, this.memories.indexOf(this.explorer.selected)) + DOUBTS_AT_ONCE;
    this.render();
  }

  #card(memory) {
    const { explorer } = this;
    const { kind, id, authority } = memory.data;
    const evidence = explorer.served?.memories[id].evidence;
    const claim = el("div", {},
      el("div.eyebrow", {}, markBox(explorer, memory), words(kind), el("span.count", {}, `${id} · ${authority}`)),
      el("h2", { tabIndex: -1 }, withCode(memory.name)),
      memoryText(memory),
      evidence && el("p.prose", {}, withCode(`In its favour: ${evidence}.`)));
    const onclick = (event) => event.target.closest("button") || explorer.select(memory);
    return el("article.doubt", { onclick }, claim, el("div", {}, codeCards(explorer, memory, true)));
  }
}
