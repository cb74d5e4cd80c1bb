// The panel on the right: everything about the selected node, and its connections to follow.
"use strict";

function inspect(explorer, node) {
  const close = el("button", { ariaLabel: "Clear the selection", onclick: () => explorer.select(null) }, "×");
  const top = [
    el("div.eyebrow", {}, glyphElement(node.look), words(node.data.kind ?? node.type), close),
    el("h2", {}, isMemory(node) ? withCode(node.name) : breakable(node.name)),
  ];
  if (!isMemory(node)) return [top, codeDetails(explorer, node), memoriesInside(explorer, node), connections(explorer, node)];
  return [top, memoryText(node.data), anchorCards(explorer, node), connections(explorer, node), provenance(node.data)];
}

const severityBadge = ({ severity }) => badge(words(severity), SEVERITIES[severity]);
const statusBadge = (status) => badge(words(status), ANCHOR_STATUSES[status]);
const facts = (pairs) => el("dl", {}, pairs.map(([name, value]) => value && [el("dt", {}, name), el("dd", {}, value)]));

function memoryText(memory) {
  const body = memory.body.trim().split(/\s+/).join(" ") !== memory.name && memory.body;
  const changed = memory.changed_dependencies.map(({ symbol }) => `\`${symbol}\``).join(", ");
  const retired = memory.status !== "ACTIVE" && badge(words(memory.status), COLOUR.soft);
  return [
    el("div.badges", {}, severityBadge(memory), statusBadge(memory.anchor_status), retired),
    changed && el("p.prose", {}, withCode(`Code that it leans on has changed: ${changed}.`)),
    memory.check && el("p.prose", {}, withCode(checkText(memory.check))),
    body && el("p.prose.body", {}, withCode(body)),
  ];
}

function checkText({ forbid, require, status, reason, violations }) {
  const patterns = [forbid && `forbids \`${forbid}\``, require && `requires \`${require}\``].filter(Boolean).join(" and ");
  const where = violations.slice(0, 5).map((place) => `\`${place}\``).join(", ");
  return `It ${patterns}. ${words(status)}${reason && `: ${reason}`}${where && `, at ${where}`}.`;
}

function anchorCards(explorer, memory) {
  const cards = memory.data.anchors.map((anchor) => {
    const [target, name] = [explorer.graph.byId.get(anchor.node), breakable(anchor.symbol || anchor.path)];
    const diff = explorer.served?.diffs[anchor.id];
    const hint = !explorer.served && anchor.status !== "ACTIVE" && "Run `icn-explore` in the checkout to see the diff.";
    return el("div.anchor", {},
      el("div", {}, target ? el("button.link", { onclick: () => explorer.jumpTo(target) }, name) : el("span", {}, name), statusBadge(anchor.status)),
      el("p.path", {}, breakable(placeOf(anchor))),
      [anchor.confidence < 1 || anchor.status !== "ACTIVE" ? anchor.reason : "", hint].map((text) => text && el("p.prose", {}, withCode(text))),
      diff && diffView(diff));
  });
  return cards.length && [heading("Anchored to", cards.length), cards];
}

function provenance(memory) {
  const step = ({ at, what, text }) =>
    el("div.step", {}, `${words(what)} `, el("span.muted", {}, day(at)), text && el("p.prose", {}, withCode(text)));
  return [
    heading("Details"),
    facts([
      ["Id", el("code", {}, memory.id)],
      ["Recorded", day(memory.created_at)],
      ["Authority", words(memory.authority)],
      ["Origin", memory.origin],
      ["Not found", memory.unresolved.join(", ")],
      ...memory.contracts.map(({ kind, repo, entity }) => [words(kind), `${entity} in ${repo}`]),
    ]),
    memory.history.length && [heading("History"), memory.history.map(step)],
  ];
}

function codeDetails(explorer, node) {
  const { path, line, end_line: endLine, deleted, removed_in: removedIn } = node.data;
  const folded = explorer.folding.foldedChildren(node).length;
  const fold = el("button.button", { onclick: () => explorer.toggleFold(node) }, folded ? `Unfold ${number(folded)} more` : "Fold");
  return [
    el("p.path", {}, breakable(line ? `${path}:${line}-${endLine}` : path)),
    isHub(node) && el("p.prose", {}, describe(node)),
    deleted && el("div.badges", {}, badge(removedIn ? `Deleted in ${removedIn.slice(0, 10)}` : "Deleted", COLOUR.critical)),
    node.children.length && el("div.badges", {}, fold),
  ];
}

function memoriesInside(explorer, node) {
  const inside = explorer.graph.memories.filter((memory) => memory.parent !== node && memory.isInside(node));
  const row = (memory) => nodeRow(memory, () => explorer.jumpTo(memory));
  return inside.length && [heading("Memories inside", inside.length), shortList(inside, row, 4)];
}

function connections(explorer, node) {
  const groups = connectionsOf(node);
  groups.delete(EDGE_KINDS.ANCHORED_TO.out); // anchors have cards of their own
  const row = (edge) => {
    const other = otherEnd(edge, node);
    return nodeRow(other, () => explorer.jumpTo(other), caveatOf(edge) + describe(other));
  };
  return [...groups].map(([title, group]) => el("section", { ariaLabel: title }, heading(title, group.length), shortList(group, row, 6)));
}
