// What the inspector shows while nothing is selected: how far the knowledge can be trusted, and where to start.
"use strict";

function overview(explorer) {
  const { nodes, memories, root } = explorer.graph;
  const live = memories.filter(isLive);
  const symbols = nodes.filter((node) => node.type === "symbol" || node.type === "test").length;
  const figure = (count, one, many) => el("div", {}, el("b", {}, number(count)), count === 1 ? one : many);
  const row = (node) => nodeRow(node, () => explorer.jumpTo(node));
  const section = (title, items, render, limit) => items.length && [heading(title, items.length), shortList(items, render, limit)];
  const critical = live.filter((memory) => memory.data.severity === "critical" && !isStale(memory));
  const rest = live.filter((memory) => memory.data.severity !== "critical" && !isStale(memory));
  return [
    el("div.figures", {},
      figure(memories.length, "memory", "memories"), figure(symbols, "symbol", "symbols"), figure(root.files, "file", "files")),
    memories.length ? trustMeter(live) : firstSteps(),
    section("Needs another look", live.filter(isStale), row, 3),
    section("Critical", critical, row, 3),
    section("Where knowledge is", knowledgeByFolder(live), (entry, _, [most]) => folderRow(explorer, entry, most), 5),
    section("Other memories", rest, row, 5),
    !memories.length && section("Busiest code", explorer.graph.mostCalled.slice(0, 50), row, 10),
  ];
}

function trustMeter(live) {
  const byStatus = Map.groupBy(live, (memory) => memory.data.anchor_status);
  const segments = ["ACTIVE", "NEEDS_REVIEW", "DRIFTED", "ORPHANED", "UNANCHORED"].map((status) => {
    const count = byStatus.get(status)?.length;
    const properties = { title: `${words(status)}: ${count}`, style: `flex: ${count}` };
    return count && tinted(el("span", properties), ANCHOR_STATUSES[status]);
  });
  const unchanged = byStatus.get("ACTIVE")?.length ?? 0;
  return [el("div.meter", {}, segments), el("p.muted", {}, `${number(unchanged)} of ${number(live.length)} live memories on unchanged code`)];
}

function firstSteps() {
  const advice = "Nothing is recorded yet. Ask your agent to record what it learns, or run `icn harvest` " +
    "to draw a first set of memories from the git history.";
  return [heading("Start here"), el("p.prose", {}, withCode(advice))];
}

function knowledgeByFolder(memories) {
  const byFolder = Map.groupBy(memories, (memory) => [...memory.ancestors()].find(isHub));
  const folders = [...byFolder].filter(([folder]) => folder.parent);
  return folders.map(([folder, held]) => ({ folder, count: held.length })).sort((a, b) => b.count - a.count);
}

function folderRow(explorer, { folder, count }, most) {
  const bar = el("i.share", { style: `width: ${(100 * count) / most.count}%` });
  const onclick = () => explorer.jumpTo(folder);
  return el("button.row", { onclick }, el("span", {}, el("b", {}, folder.data.path), bar), el("div.count", {}, number(count)));
}
