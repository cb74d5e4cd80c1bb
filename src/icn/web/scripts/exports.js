// Everything that leaves the page, made without a request. None of it holds the diffs that a served page shows.
"use strict";

function download(name, blob) {
  const link = el("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The page as it came, before any script changed it, with what has been settled or imported since. */
function portablePage(original, { graph, markdown }) {
  original.querySelector("#served")?.remove();
  for (const [id, data] of markdown ? Object.entries({ graph: graph.data, markdown }) : []) {
    const textContent = JSON.stringify(data).replaceAll("<", "\\u003c");
    Object.assign(original.querySelector(`#${id}`), { type: "application/json", textContent });
  }
  return `<!doctype html>\n${original.outerHTML}`;
}

/** What is lit, or else what is on screen, or the rows: a list to paste into a chat or a ticket. */
function visibleNodes({ view, list, stage }) {
  return [...(view === "graph" ? (stage.scene.lit ?? stage.onScreen) : list.memories)];
}

function asListItem(node) {
  const { data } = node;
  if (!isMemory(node)) return `- ${data.kind ?? data.type} ${data.name}${data.path ? ` (${placeOf(data)})` : ""}`;
  const tags = [data.kind, data.severity, isLive(node) ? data.anchor_status : data.status].join(", ");
  const text = textOf(node).replaceAll("\n", "\n  ");
  return [`- [${tags}] ${text} (${data.id})`, ...data.anchors.map((anchor) => `  at ${placeOf(anchor)} ${anchor.symbol ?? ""}`.trimEnd())].join("\n");
}

/** Resolves to whether it worked. */
async function copy(text, message) {
  const done = await navigator.clipboard.writeText(text).then(() => true, () => false);
  toast(done ? message : "The browser refused the clipboard. Allow it for this page and try again.");
  return done;
}

function copyVisible(explorer) {
  const nodes = visibleNodes(explorer).sort((a, b) => isMemory(b) - isMemory(a));
  copy(nodes.map(asListItem).join("\n"), `Copied ${counted(nodes.length, "node")}`);
}

function bindExports(explorer, originalPage) {
  const { graph } = explorer;
  const save = (ending, type, make) => async () => download(graph.knowledge.repository.name + ending, new Blob([await make()], { type }));
  const markdown = () => explorer.markdown ?? readData("markdown");
  const json = () => JSON.stringify(graph.data);
  const bundle = async () => zip({ "knowledge.md": await markdown(), "graph.json": json() });
  const picture = () => new Promise((resolve) => explorer.stage.canvas.toBlob(resolve));
  const choices = [
    ["Markdown", "Every memory, to read or to import", save("-knowledge.md", "text/markdown", markdown)],
    ["Graph JSON", "Nodes, edges and events", save("-graph.json", "application/json", json)],
    ["Bundle", "Both in one .icn file", save(".icn", "application/zip", bundle)],
    ["This page", "One HTML file that works offline", save("-graph.html", "text/html", () => portablePage(originalPage, explorer))],
    ["PNG", "The graph as it is on screen", save("-graph.png", "image/png", picture)],
    ["Copy visible", "What is lit or on screen, as text", () => copyVisible(explorer)],
  ];
  const menu = byId("exports");
  menu.onclick = () => menu.hidePopover();
  fill(menu, choices.map(([title, detail, onclick]) =>
    el("button.row", { onclick }, el("span", {}, el("b", {}, title), el("small", {}, detail)))));
}
