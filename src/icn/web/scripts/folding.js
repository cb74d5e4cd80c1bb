// Decides which nodes are on the stage. A large repository starts with its knowledge and its main folders,
// because all of it at once is a hairball.
"use strict";

const SMALL_GRAPH = 350; // nodes of code; up to here, everything starts unfolded
const FIRST_FOLDERS = 40;
const NEIGHBOURS_REVEALED = 24;

class Folding {
  constructor(graph) {
    this.graph = graph;
    this.reset();
  }

  reset() {
    const { nodes, memories, root } = this.graph;
    const small = nodes.length - memories.length <= SMALL_GRAPH;
    this.shown = new Set(small ? nodes : [root]);
    if (small) return;
    for (const memory of memories) {
      this.reveal(memory);
      for (const edge of memory.edges) if (edge.kind !== "IMPACTS") this.reveal(edge.target);
    }
    this.#revealMainFolders();
    if (root.children.length <= FIRST_FOLDERS) this.unfold(root);
  }

  #revealMainFolders() {
    const queue = [this.graph.root];
    for (const folder of queue) {
      const inner = folder.children.filter(isHub);
      if (folder.parent && queue.length + inner.length > FIRST_FOLDERS) continue;
      queue.push(...inner);
      inner.forEach((child) => this.reveal(child));
    }
  }

  reveal(node) {
    for (; node && !this.shown.has(node); node = node.parent) this.shown.add(node);
  }

  revealAround(node) {
    this.reveal(node);
    const edges = node.edges.filter((edge) => !edge.style.tree && edge.kind !== "IMPORTS");
    for (const edge of edges.slice(0, NEIGHBOURS_REVEALED)) this.reveal(otherEnd(edge, node));
  }

  foldedChildren(node) {
    return node.children.filter((child) => !this.shown.has(child));
  }

  unfold(node) {
    node.children.forEach((child) => this.reveal(child));
  }

  /** Takes everything under the node off the stage, its memories too. */
  fold(node) {
    for (const other of this.shown) if ([...other.ancestors()].includes(node)) this.shown.delete(other);
  }

  toggle(node) {
    if (!this.foldedChildren(node).length) return this.fold(node);
    this.unfold(node);
    for (const memory of this.graph.memories) if ([...memory.ancestors()].includes(node)) this.reveal(memory);
  }
}
