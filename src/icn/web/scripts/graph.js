// Reads the graph that the page carries, and ties its nodes and edges together. docs/formats.md has the format.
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
const isViolated = ({ data }) => data.check?.status === "VIOLATED";
const isInDoubt = (memory) => isLive(memory) && Boolean(stateOf(memory));
const isAdopted = ({ data }) => data.authority !== "harvested" || data.history.some((step) => step.what === "verified");
const isQueued = (memory) => isInDoubt(memory) && isAdopted(memory); // as in `review`: nobody asked for what was harvested
const otherEnd = (edge, node) => (edge.source === node ? edge.target : edge.source);
const edgesFrom = (node, kind) => node.edges.filter((edge) => edge.kind === kind && edge.source === node);
const edgesTo = (node, kind) => node.edges.filter((edge) => edge.kind === kind && edge.target === node);
const targetsOf = (node, kind) => edgesFrom(node, kind).map((edge) => edge.target);
const caveatOf = ({ data }) => (data.historical ? "No longer · " : data.certain === false ? "Uncertain · " : "");
const placeOf = ({ path, line }) => (line ? `${path}:${line}` : path);
const severityRank = (memory) => Object.keys(SEVERITIES).indexOf(memory.data.severity);
const statusRank = (memory) => Object.keys(ANCHOR_STATUSES).indexOf(memory.data.anchor_status);

/** In words, why a memory is not to be taken as it stands. Empty if it is. */
function stateOf(memory) {
  const { data } = memory;
  if (!isLive(memory)) return words(data.status);
  if (isViolated(memory)) return "Violated";
  if (isStale(memory)) return words(data.anchor_status);
  if (data.changed_dependencies.length) return "Dependency changed";
  if (data.changed_packages.length) return "Package changed";
  if (data.dead_scopes.length && !data.anchors.length) return "Scope matches nothing"; // an anchor still delivers it
  return data.check?.status === "UNKNOWN" ? "Check not run" : "";
}

function worstFirst(a, b) {
  return isLive(b) - isLive(a) || isInDoubt(b) - isInDoubt(a) || severityRank(a) - severityRank(b) || isViolated(b) - isViolated(a);
}

/** One line that says what a node is and where. */
function describe(node) {
  if (isHub(node)) return `${counted(node.files, "file")} · ${counted(node.knowledge, "memory", "memories")}`;
  if (!isMemory(node)) return placeOf(node.data);
  const { severity, kind, anchors: [anchor], applies_to: scopes } = node.data;
  return [stateOf(node), words(`${severity} ${kind}`), anchor?.symbol || anchor?.path || scopes.join(", ")].filter(Boolean).join(" · ");
}

/** A memory's whole text. Its body holds the claim, or else only the reasoning. */
function textOf({ name, data: { body } }) {
  const holdsClaim = body.trim().split(/\s+/).join(" ").startsWith(name.replace(/…$/, ""));
  return holdsClaim ? body : `${name}\n${body}`.trimEnd();
}

class GraphNode {
  edges = [];
  children = [];
  parent = null; // what contains it; for a memory, its first anchor
  holders = null; // for a memory: the code that it is on, and all that holds that code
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
  searchText = null;
  plainName = null;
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
    if (this.holders) return this.holders.has(other);
    return this.parent !== null && (this.parent === other || this.parent.isInside(other));
  }
}

class Graph {
  byId = new Map();
  memories = [];

  constructor(data) {
    const ofCode = (node) => node.type !== "memory";
    this.code = data.nodes.filter(ofCode).map((node) => new GraphNode(node));
    for (const node of this.code) this.byId.set(node.id, node);
    this.root = this.code.find((node) => node.type === "repository");
    const edges = Map.groupBy(data.edges, (edge) => this.byId.has(edge.source));
    this.codeEdges = (edges.get(true) ?? []).map((edge) => this.#connect(edge));
    for (const node of this.code) this.#countInAncestors(node);
    this.setKnowledge({ ...data, nodes: data.nodes.filter((node) => !ofCode(node)), edges: edges.get(false) ?? [] });
    this.restyle(this.code);
  }

  /** Takes the memories and their edges anew. One that was here keeps its node, and so its place on the stage. */
  setKnowledge(knowledge) {
    this.knowledge = knowledge;
    const before = new Map(this.memories.map((memory) => [memory.id, memory]));
    const touched = new Set(this.memories.flatMap((memory) => memory.edges.map((edge) => edge.target)));
    for (const node of touched) node.edges = node.edges.filter((edge) => !isMemory(edge.source));
    for (const memory of this.memories) {
      this.byId.delete(memory.id);
      for (const holder of memory.holders) holder.knowledge--;
    }
    const afresh = (data) => ({ data, name: data.name, edges: [], parent: null, label: null, searchText: null, plainName: null });
    this.memories = knowledge.nodes.map((data) => Object.assign(before.get(data.id) ?? new GraphNode(data), afresh(data)));
    for (const memory of this.memories) this.byId.set(memory.id, memory);
    this.nodes = this.code.concat(this.memories);
    this.edges = this.codeEdges.concat(knowledge.edges.map((edge) => this.#connect(edge)));
    for (const memory of this.memories) {
      memory.parent ??= this.root;
      memory.holders = new Set([this.root, ...targetsOf(memory, "ANCHORED_TO").flatMap((code) => [code, ...code.ancestors()])]);
      for (const holder of memory.holders) holder.knowledge++;
    }
    this.memories.sort(worstFirst);
    this.restyle(this.memories);
  }

  restyle(nodes) {
    for (const node of nodes) {
      node.look = lookOf(node);
      node.radius = radiusOf(node);
      node.glyphs = null;
    }
  }

  /** As it is exported. */
  get data() {
    const data = (items) => items.map((item) => item.data);
    return { ...this.knowledge, nodes: data(this.nodes), edges: data(this.edges) };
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
  }

  get mostCalled() {
    return this.nodes.filter((node) => node.type === "symbol" && node.callDegree).sort((a, b) => b.callDegree - a.callDegree);
  }
}
