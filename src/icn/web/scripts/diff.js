// Shows the diff behind a stale anchor in a narrow panel: without its shared indentation, and with the part of a
// line that changed marked, since that is often one argument far to the right.
"use strict";

const DIFF_STYLES = { "+": "span.added", "-": "span.removed" };

function diffView(diff) {
  const lines = diff.trimEnd().split("\n").slice(1);
  const indents = lines.filter((line) => line[0] !== "@").map((line) => line.slice(1).search(/\S/));
  const indent = indents.reduce((least, found) => (found < 0 ? least : Math.min(least, found)), Infinity);
  const texts = lines.map((line) => (line[0] === "@" ? "⋯" : line.slice(1 + indent) || " "));
  const signs = ` ${lines.map((line) => line[0] ?? " ").join("")} `;
  const isLonePair = (first) => /^[^-]-\+[^+]$/.test(signs.slice(first, first + 4));
  const content = (i) => (isLonePair(i) ? marked(texts[i], texts[i + 1]) : isLonePair(i - 1) ? marked(texts[i], texts[i - 1]) : texts[i]);
  return el("pre.diff", { tabIndex: 0 }, lines.map((line, i) => el(DIFF_STYLES[line[0]] ?? "span", { title: texts[i] }, content(i))));
}

/** The text, with all between the start and the end that it shares with the other marked. */
function marked(text, other) {
  const shortest = Math.min(text.length, other.length);
  let [start, end] = [0, 0];
  while (start < shortest && text[start] === other[start]) start++;
  while (start + end < shortest && text.at(-1 - end) === other.at(-1 - end)) end++;
  return [text.slice(0, start), el("mark", {}, text.slice(start, text.length - end)), text.slice(text.length - end)];
}
