// What each kind of node, edge and verdict looks like. The colours themselves are in explorer.css.
"use strict";

const cssValue = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const FONT = cssValue("sans");
const COLOUR = {}; // for the canvas, by ink

/** Call again when the system's theme changes. */
function readColours() {
  const inks = `memory symbol file folder caution drift critical lilac text soft muted card ground raised line rim accent
    faded-island symbol-name file-name family call inheritance import tree`;
  for (const ink of inks.split(/\s+/)) COLOUR[ink] = cssValue(ink);
}
readColours();

// Both are listed worst first, which is also the order in which memories are listed.
const SEVERITIES = { critical: "critical", high: "caution", medium: "lilac", low: "muted" };
const ANCHOR_STATUSES = { ORPHANED: "critical", DRIFTED: "drift", NEEDS_REVIEW: "caution", ACTIVE: "symbol", UNANCHORED: "muted" };

const NODE_TYPES = {
  memory: { shape: "orb", ink: "memory" },
  symbol: { shape: "dot", ink: "symbol" },
  test: { shape: "diamond", ink: "symbol" },
  file: { shape: "square", ink: "file" },
  folder: { shape: "hub", ink: "folder" },
  repository: { shape: "orb", ink: "caution" },
};

// `out` and `in` head the inspector's lists at the edge's source and at its target.
const EDGE_KINDS = {
  ANCHORED_TO: { ink: "memory", out: "Anchored to", in: "Memories" },
  GUARDED_BY: { ink: "symbol", dashed: true, out: "Guarded by", in: "Guards" },
  IMPACTS: { ink: "caution", dashed: true, out: "Impacts", in: "Impacted by" },
  CAUSED_BY: { ink: "critical", out: "Caused by", in: "Led to" },
  SUPERSEDES: { ink: "lilac", out: "Supersedes", in: "Superseded by" },
  RELATED_TO: { ink: "lilac", dashed: true, out: "Related to", in: "Related to" },
  RECORDED_UNDER: { ink: "family", dim: true, out: "Recorded under", in: "Recorded with it" },
  CALLS: { ink: "call", dim: true, out: "Calls", in: "Called by" },
  REFERENCES: { ink: "muted", dim: true, out: "Passes on", in: "Passed on by" },
  INHERITS: { ink: "inheritance", dim: true, out: "Inherits from", in: "Inherited by" },
  IMPORTS: { ink: "import", dim: true, out: "Imports", in: "Imported by" },
  DEFINES: { ink: "tree", dim: true, tree: true, out: "Defines", in: "Defined in" },
  CONTAINS: { ink: "tree", dim: true, tree: true, out: "Contains", in: "Inside" },
};

const FOLDED_ANCHOR = { ink: "memory", dim: true, tree: true };

/** A node's glyph. A ring says that a memory is in doubt. */
function lookOf(node) {
  const look = NODE_TYPES[node.type];
  if (node.data.deleted) return inked({ shape: "hollow", ink: "muted" });
  if (!isMemory(node)) return inked(look);
  if (!isLive(node)) return inked({ shape: "hollow", ink: look.ink });
  return inked({ shape: look.shape, ink: node.data.severity === "critical" ? "critical" : look.ink }, isInDoubt(node));
}

const inked = ({ shape, ink }, isRinged) => ({ shape, colour: COLOUR[ink], ring: isRinged ? COLOUR.caution : undefined });

function radiusOf(node) {
  if (node.type === "memory") return { critical: 7.5, high: 6.2, medium: 5.2 }[node.data.severity] ?? 4.6;
  if (node.type === "repository") return 13;
  if (node.type === "folder") return 4.5 + Math.log2(1 + node.files) * 0.6;
  if (node.type === "file") return 4;
  return Math.min(11, 2.6 + Math.sqrt(node.callDegree) * 0.42);
}
