// What each kind of node, edge and verdict looks like. The colours themselves are in explorer.css.
"use strict";

const cssValue = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const FONT = cssValue("sans");
const COLOUR = Object.fromEntries(
  ["memory", "symbol", "file", "folder", "caution", "critical", "lilac", "text", "soft", "muted", "card", "ground"].map(
    (name) => [name, cssValue(name)],
  ),
);

// Both are listed worst first, which is also the order in which memories are listed.
const SEVERITIES = { critical: COLOUR.critical, high: COLOUR.caution, medium: COLOUR.lilac, low: COLOUR.muted };
const ANCHOR_STATUSES = {
  ORPHANED: COLOUR.critical,
  DRIFTED: "#fb923c",
  NEEDS_REVIEW: COLOUR.caution,
  ACTIVE: COLOUR.symbol,
  UNANCHORED: COLOUR.muted,
};

const NODE_TYPES = {
  memory: { shape: "orb", colour: COLOUR.memory },
  symbol: { shape: "dot", colour: COLOUR.symbol },
  test: { shape: "diamond", colour: COLOUR.symbol },
  file: { shape: "square", colour: COLOUR.file },
  folder: { shape: "hub", colour: COLOUR.folder },
  repository: { shape: "orb", colour: COLOUR.caution },
};

// `out` and `in` head the inspector's lists at the edge's source and at its target.
const EDGE_KINDS = {
  ANCHORED_TO: { colour: COLOUR.memory, out: "Anchored to", in: "Memories" },
  GUARDED_BY: { colour: COLOUR.symbol, dashed: true, out: "Guarded by", in: "Guards" },
  IMPACTS: { colour: COLOUR.caution, dashed: true, out: "Impacts", in: "Impacted by" },
  CAUSED_BY: { colour: COLOUR.critical, out: "Caused by", in: "Led to" },
  SUPERSEDES: { colour: COLOUR.lilac, out: "Supersedes", in: "Superseded by" },
  RELATED_TO: { colour: COLOUR.lilac, dashed: true, out: "Related to", in: "Related to" },
  RECORDED_UNDER: { colour: "#7c6bc4", dim: true, out: "Recorded under", in: "Recorded with it" },
  CALLS: { colour: "#6f8fb8", dim: true, out: "Calls", in: "Called by" },
  REFERENCES: { colour: "#8a93b8", dim: true, out: "Passes on", in: "Passed on by" },
  INHERITS: { colour: "#5fa8a0", dim: true, out: "Inherits from", in: "Inherited by" },
  IMPORTS: { colour: "#5673c9", dim: true, out: "Imports", in: "Imported by" },
  DEFINES: { colour: "#6572a8", dim: true, tree: true, out: "Defines", in: "Defined in" },
  CONTAINS: { colour: "#6572a8", dim: true, tree: true, out: "Contains", in: "Inside" },
};

const FOLDED_ANCHOR = { colour: COLOUR.memory, dim: true, tree: true };

/** A node's glyph. A ring says that the code under a memory has changed. */
function lookOf(node) {
  const look = NODE_TYPES[node.type];
  if (node.data.deleted) return { shape: "hollow", colour: COLOUR.muted };
  if (node.type !== "memory") return look;
  if (node.data.status !== "ACTIVE") return { shape: "hollow", colour: COLOUR.memory };
  const colour = node.data.severity === "critical" ? COLOUR.critical : look.colour;
  return { ...look, colour, ring: isStale(node) ? COLOUR.caution : undefined };
}

function radiusOf(node) {
  if (node.type === "memory") return { critical: 7.5, high: 6.2, medium: 5.2 }[node.data.severity] ?? 4.6;
  if (node.type === "repository") return 13;
  if (node.type === "folder") return 4.5 + Math.log2(1 + node.files) * 0.6;
  if (node.type === "file") return 4;
  return Math.min(11, 2.6 + Math.sqrt(node.callDegree) * 0.42);
}
