// What the inspector shows while nothing is selected: how far the knowledge can be trusted, and where to start.
"use strict";

function overview(explorer) {
  const { nodes, root } = explorer.graph;
  const memories = explorer.graph.memories.filter((memory) => memory.passes);
  const hidden = explorer.graph.memories.length - memories.length;
  const live = memories.filter(isLive);
  const symbols = nodes.filter((node) => node.type === "symbol" || node.type === "test").length;
  const figure = (count, one, many) => el("div", {}, el("b", {}, number(count)), count === 1 ? one : many);
  const row = (node) => nodeRow(node, () => explorer.jumpTo(node));
  const section = (title, items, render, limit) => items.length && [heading(title, items.length), shortList(items, render, limit)];
  const critical = live.filter((memory) => memory.data.severity === "critical");
  const rest = live.filter((memory) => memory.data.severity !== "critical" && !isQueued(memory));
  const doubts = live.filter(isQueued);
  const review = el("button.button.primary.wide", { onclick: () => explorer.showView("review") }, `Review ${counted(doubts.length, "doubt")}`);
  return [
    el("div.figures", {},
      figure(memories.length, "memory", "memories"), figure(symbols, "symbol", "symbols"), figure(root.files, "file", "files")),
    explorer.filters.noteOn(hidden),
    memories.length ? trustMeter(live) : !hidden && firstSteps(symbols),
    doubts.length && review,
    section("Needs another look", doubts, row, 3),
    section("Critical", critical, row, 3),
    section("Where knowledge is", knowledgeByFolder(live), (entry, _, [most]) => folderRow(explorer, entry, most), 5),
    section("Other memories", rest, row, 5),
    !memories.length && !hidden && section("Busiest code", explorer.graph.mostCalled.slice(0, 50), row, 10),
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
  const anchored = counted(live.length - (byStatus.get("UNANCHORED")?.length ?? 0), "anchored memory", "anchored memories");
  return [el("div.meter", {}, segments), el("p.muted", {}, `${number(unchanged)} of ${anchored} on unchanged code`)];
}

function firstSteps(symbols) {
  const noCode = "No code was found in this folder. Run `icn-explore` in your project, or name it with `--root`. " +
    "If this is the project, `icn doctor` says which files were skipped and why.";
  if (!symbols) return [heading("No code"), el("p.prose", {}, withCode(`${noCode} Nothing is recorded yet.`))];
  const advice = "Nothing is recorded yet. Ask your agent to record what it learns, or run `icn harvest` " +
    "to draw a first set of memories from the git history.";
  return [heading("Start here"), el("p.prose", {}, withCode(advice))];
}

function knowledgeByFolder(memories) {
  const foldersOf = (memory) => new Set(targetsOf(memory, "ANCHORED_TO").map((code) => [...code.ancestors()].find(isHub)));
  const folders = [...Map.groupBy(memories.flatMap((memory) => [...foldersOf(memory)]), (folder) => folder)].filter(([folder]) => folder.parent);
  return folders.map(([folder, held]) => ({ folder, count: held.length })).sort((a, b) => b.count - a.count);
}

function folderRow(explorer, { folder, count }, most) {
  const bar = el("i.share", { style: `width: ${(100 * count) / most.count}%` });
  const onclick = () => explorer.jumpTo(folder);
  return el("button.row", { onclick }, el("span", {}, el("b", {}, folder.data.path), bar), el("div.count", {}, number(count)));
}
