// Decides which nodes are on the stage. A large repository starts with its knowledge and its main folders,
// because all of it at once is a hairball. A memory hangs on the nearest code that is shown.
"use strict";

const SMALL_GRAPH = 350; // nodes of code; up to here, everything starts unfolded
const FIRST_FOLDERS = 36;
const FIRST_MEMORIES = 1500; // the worst; the others come when their code is unfolded
const FEW_FILES = 120; // up to here, all of them are shown
const FEW_MEMORIES = 80; // up to here, each starts with the whole way to its code
const FIRST_ANCHORS = 150; // of more, only the worst start with their symbol
const LANDMARKS = 240; // while there is little knowledge, the busiest symbols give the map its shape

class Folding {
  constructor(graph) {
    this.graph = graph;
    this.reset();
  }

  reset() {
    const { nodes, memories, root } = this.graph;
    const small = nodes.length - memories.length <= SMALL_GRAPH;
    this.shown = new Set(small ? nodes : [root, ...memories.slice(0, FIRST_MEMORIES)]);
    if (small) return;
    for (const code of memories.slice(0, FIRST_ANCHORS).flatMap((memory) => targetsOf(memory, "ANCHORED_TO"))) {
      if (memories.length <= FEW_MEMORIES) this.reveal(code);
      else this.shown.add(code);
    }
    // A folder never outranks the one that holds it, so the way to each is among them.
    const folders = nodes.filter((node) => node.type === "folder");
    folders.sort((a, b) => b.knowledge - a.knowledge || b.symbols - a.symbols || b.files - a.files);
    folders.slice(0, FIRST_FOLDERS).forEach((folder) => this.reveal(folder));
    if (root.children.length <= FIRST_FOLDERS) this.unfold(root);
    if (root.files <= FEW_FILES) for (const node of nodes) if (node.type === "file") this.reveal(node);
    const room = Math.min(LANDMARKS, root.symbols / 10) - 4 * memories.length;
    if (room > 0) for (const symbol of this.graph.mostCalled.slice(0, room)) this.shown.add(symbol);
  }

  /** Code comes with all that holds it. */
  reveal(node) {
    for (; node; node = isMemory(node) ? null : node.parent) this.shown.add(node);
  }

  foldedChildren(node) {
    return node.children.filter((child) => !this.shown.has(child));
  }

  unfold(node) {
    node.children.forEach((child) => this.reveal(child));
  }

  fold(node) {
    for (const other of this.shown) if (!isMemory(other) && other.isInside(node)) this.shown.delete(other);
  }

  toggle(node) {
    if (!this.foldedChildren(node).length) return this.fold(node);
    this.unfold(node);
    for (const memory of this.graph.memories) if (memory.isInside(node)) this.reveal(memory);
  }
}
