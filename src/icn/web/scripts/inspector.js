// The panel on the right: everything about the selected node, and its connections to follow.
"use strict";

function inspect(explorer, node) {
  const close = el("button", { ariaLabel: "Clear the selection", onclick: () => explorer.select(null) }, "×");
  const top = [
    el("div.eyebrow", {}, glyphElement(node.look), words(node.data.kind ?? node.type), close),
    el("h2", { tabIndex: -1 }, isMemory(node) ? withCode(node.name) : breakable(node.name)),
  ];
  if (!isMemory(node)) return [top, codeDetails(explorer, node), memoriesInside(explorer, node), connections(explorer, node)];
  const cards = codeCards(explorer, node);
  return [top, memoryText(node), actionButtons(explorer, () => [node]), cards, connections(explorer, node), provenance(explorer, node.data)];
}

const severityBadge = ({ severity }) => badge(words(severity), SEVERITIES[severity]);
const statusBadge = (status) => badge(words(status), ANCHOR_STATUSES[status]);
const facts = (pairs) => el("dl", {}, pairs.map(([name, value]) => value && [el("dt", {}, name), el("dd", {}, value)]));

function stateBadge(memory) {
  const { anchor_status: status, applies_to: scopes } = memory.data;
  if (!isLive(memory)) return badge(stateOf(memory), "soft");
  if (isInDoubt(memory)) return badge(stateOf(memory), isViolated(memory) ? "critical" : ANCHOR_STATUSES[isStale(memory) ? status : "NEEDS_REVIEW"]);
  return status === "UNANCHORED" && scopes.length ? badge("Scoped", "file-name") : statusBadge(status);
}

function memoryText(memory) {
  const { name, body, applies_to: scopes } = memory.data;
  return [
    el("div.badges", {}, severityBadge(memory.data), stateBadge(memory)),
    body.trim() !== name && el("div.prose.body", {}, withBlocks(body)),
    scopes.length && el("p.prose", {}, "Applies to ", scopes.map((scope) => [el("code", {}, scope), " "])),
  ];
}

/** All that a memory rests on, or only the part that puts it in doubt. */
function codeCards(explorer, memory, onlyDoubts = false) {
  const { anchors, changed_dependencies: dependencies, changed_packages: packages, dead_scopes: dead, check } = memory.data;
  const section = (title, cards) => cards.length && [heading(title, cards.length > 1 && cards.length), cards];
  const shown = anchors.filter((anchor) => !onlyDoubts || anchor.status !== "ACTIVE");
  return [
    section("Check", check && !(onlyDoubts && check.status === "HOLDS") && isLive(memory) ? [checkCard(check, explorer.served?.memories[memory.id].lines)] : []),
    section("Anchored to", shown.map((anchor) => anchorCard(explorer, memory, anchor))),
    section("Changed dependencies", dependencies.map(({ path, symbol }) =>
      codeCard(el("span", {}, breakable(symbol)), badge("Changed", "caution"), path, "", changeTo(explorer, memory, `${path}::${symbol}`)))),
    section("Changed packages", packages.map(({ package: name, recorded, now }) =>
      codeCard(el("span", {}, name), badge("Changed", "caution"), "", `Recorded with ${recorded}, now ${now}.`))),
    section("Scopes", dead.map((scope) => codeCard(el("code", {}, scope), badge("Matches nothing", "caution")))),
  ];
}

function codeCard(name, state, place, reason, ...more) {
  return el("div.anchor", {},
    el("div", {}, name, state), place && el("p.path", {}, breakable(place)), reason && el("p.prose", {}, withCode(reason)), more);
}

function anchorCard(explorer, memory, anchor) {
  const [target, name] = [explorer.graph.byId.get(anchor.node), breakable(anchor.symbol || anchor.path)];
  const link = target ? el("button.link", { onclick: () => explorer.jumpTo(target) }, name) : el("span", {}, name);
  const reason = anchor.confidence < 1 || anchor.status !== "ACTIVE" ? anchor.reason : "";
  const hasChanged = isLive(memory) && !["ACTIVE", "ORPHANED"].includes(anchor.status);
  return codeCard(link, isLive(memory) && statusBadge(anchor.status), placeOf(anchor), reason, hasChanged && changeTo(explorer, memory, anchor.id));
}

function changeTo({ served }, memory, key) {
  const diff = served?.memories[memory.id].diffs[key];
  const why = served ? "No diff: the code is gone, or its earlier source was not kept." : "Run `icn-explore` in the checkout to see the diff.";
  return diff ? diffView(diff) : el("p.prose", {}, withCode(why));
}

function checkCard({ forbid, require, status, reason, violations }, lines) {
  const patterns = [forbid && ["Forbids ", el("code", {}, forbid), " "], require && ["Requires ", el("code", {}, require)]];
  const state = badge(words(status), { HOLDS: "symbol", VIOLATED: "critical" }[status] ?? "caution");
  const violation = (place) => el("p.path", {}, breakable(place), lines?.[place] && el("code.offending", {}, lines[place]));
  return codeCard(el("span", {}, patterns), state, "", reason, violations.length && el("section", {}, shortList(violations, violation, 5)));
}

function provenance({ served }, memory) {
  const step = ({ at, what, authority, origin, text }) =>
    el("div.step", {}, `${words(what)} `, el("span.muted", {}, `${day(at)} · ${origin ? `from ${origin}` : authority}`), text && el("p.prose", {}, withCode(text)));
  return [
    heading("Details"),
    facts([
      ["Id", el("code", {}, memory.id)],
      ["Recorded", day(memory.created_at)],
      ["Authority", words(memory.authority)],
      ["Origin", memory.origin],
      ["Shared", served && (served.shared.includes(memory.id) ? "Yes, in .icn/" : "No")],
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
    deleted && el("div.badges", {}, badge(removedIn ? `Deleted in ${removedIn.slice(0, 10)}` : "Deleted", "critical")),
    node.children.length && el("div.badges", {}, fold),
  ];
}

function memoriesInside(explorer, node) {
  const inside = explorer.graph.memories.filter((memory) => memory.isInside(node) && !targetsOf(memory, "ANCHORED_TO").includes(node));
  const row = (memory) => nodeRow(memory, () => explorer.jumpTo(memory));
  return filteredList(explorer, "Memories inside", inside, (memory) => memory.passes, row);
}

function connections(explorer, node) {
  const groups = connectionsOf(node);
  groups.delete(EDGE_KINDS.ANCHORED_TO.out); // anchors have cards of their own
  const row = ({ node: other, edge, caveat = caveatOf(edge) }) => nodeRow(other, () => explorer.jumpTo(other), caveat + describe(other));
  const passes = (step) => step.node.passes && explorer.filters.allows(step.edge);
  return [...groups].map(([title, steps]) => filteredList(explorer, title, steps, passes, row));
}

function filteredList({ filters }, title, items, passes, row) {
  const shown = items.filter(passes);
  const list = [heading(title, shown.length), shortList(shown, row, shown.length > 10 ? 6 : 10), filters.noteOn(items.length - shown.length)];
  return items.length && el("section", { ariaLabel: title }, list);
}
