// Reads the graph that the page carries, and ties its nodes and edges together. docs/sharing.md has the format.
"use strict";

/** The JSON in a data element. A large one is stored as gzip in base64. */
async function readData(id) {
  const element = byId(id);
  if (!element) return null;
  if (element.type === "application/json") return JSON.parse(element.textContent);
  const binary = atob(element.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const isMemory = (node) => node.type === "memory";
const isHub = (node) => node.type === "folder" || node.type === "repository";
const isLive = (memory) => memory.data.status === "ACTIVE";
const isStale = (memory) => !["ACTIVE", "UNANCHORED"].includes(memory.data.anchor_status);
const otherEnd = (edge, node) => (edge.source === node ? edge.target : edge.source);
const caveatOf = ({ data }) => (data.historical ? "No longer · " : data.certain === false ? "Uncertain · " : "");
const placeOf = ({ path, line }) => (line ? `${path}:${line}` : path);
const severityRank = (memory) => Object.keys(SEVERITIES).indexOf(memory.data.severity);
const statusRank = (memory) => Object.keys(ANCHOR_STATUSES).indexOf(memory.data.anchor_status);

function worstFirst(a, b) {
  return isLive(b) - isLive(a) || isStale(b) - isStale(a) || severityRank(a) - severityRank(b);
}

/** One line that says what a node is and where. */
function describe(node) {
  if (isHub(node)) return `${counted(node.files, "file")} · ${counted(node.knowledge, "memory", "memories")}`;
  if (!isMemory(node)) return placeOf(node.data);
  const [anchor] = node.data.anchors;
  return [words(node.data.kind), anchor && (anchor.symbol || anchor.path)].filter(Boolean).join(" · ");
}

/** A node's edges under their headings, knowledge first. */
function connectionsOf(node) {
  const order = Object.keys(EDGE_KINDS);
  const edges = node.edges.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind) || caveatOf(a).length - caveatOf(b).length);
  return Map.groupBy(edges, (edge) => edge.style[edge.source === node ? "out" : "in"]);
}

class GraphNode {
  edges = [];
  children = [];
  parent = null; // what contains it; for a memory, its first anchor
  holder = null; // the nearest of its ancestors that is on the stage
  files = 0;
  symbols = 0; // at or below it, without tests
  knowledge = 0; // memories at or below it
  callDegree = 0;
  passes = true; // the filters
  matches = true; // the search
  body = null; // in the layout, while it is unfolded
  island = null;
  look = null;
  glyphs = null;
  label = null;
  shortPath = ""; // of a folder: as much of its path as tells it from the others on the stage
  // Every field is declared, and with a number of its final kind, so that all nodes keep one fast shape.
  radius = NaN;
  x = NaN;
  y = NaN;
  screenX = NaN;
  screenY = NaN;

  constructor(data) {
    this.data = data;
    this.id = data.id;
    this.type = data.type;
    this.name = data.name;
  }

  *ancestors() {
    for (let node = this.parent; node; node = node.parent) yield node;
  }

  isInside(other) {
    return this.parent !== null && (this.parent === other || this.parent.isInside(other));
  }
}

class Graph {
  constructor(data) {
    this.data = data;
    this.nodes = data.nodes.map((node) => new GraphNode(node));
    this.byId = new Map();
    for (const node of this.nodes) this.byId.set(node.id, node);
    this.root = this.nodes.find((node) => node.type === "repository");
    this.memories = this.nodes.filter(isMemory).sort(worstFirst);
    this.edges = data.edges.map((edge) => this.#connect(edge));
    for (const memory of this.memories) memory.parent ??= this.root;
    for (const node of this.nodes) this.#countInAncestors(node);
    for (const node of this.nodes) {
      node.look = lookOf(node);
      node.radius = radiusOf(node);
    }
  }

  #connect(data) {
    const source = this.byId.get(data.source);
    const target = this.byId.get(data.target);
    const kind = Object.hasOwn(EDGE_KINDS, data.kind) ? data.kind : "RELATED_TO"; // a later ICN may have made the link
    const edge = { source, target, data, kind, style: EDGE_KINDS[kind] };
    source.edges.push(edge);
    if (target !== source) target.edges.push(edge);
    if (edge.style.tree) {
      target.parent = source;
      source.children.push(target);
    } else if (edge.kind === "ANCHORED_TO") {
      source.parent ??= target;
    } else if (edge.kind === "CALLS" && data.certain !== false) {
      source.callDegree++;
      target.callDegree++;
    }
    return edge;
  }

  #countInAncestors(node) {
    if (node.type === "file") for (const ancestor of node.ancestors()) ancestor.files++;
    if (node.type === "symbol") for (const ancestor of node.ancestors()) ancestor.symbols++;
    if (isMemory(node)) for (const ancestor of node.ancestors()) ancestor.knowledge++;
  }

  get mostCalled() {
    return this.nodes.filter((node) => node.type === "symbol" && node.callDegree).sort((a, b) => b.callDegree - a.callDegree);
  }
}
