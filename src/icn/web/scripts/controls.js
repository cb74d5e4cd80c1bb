// Turns the mouse, touches and keys into moves of the camera and requests to the explorer.
"use strict";

const CLICK_SLOP = 4; // pixels that a pointer may slip and still click
const ZOOM_STEP = 1.35;
const PAN_STEP = 70;

function bindPointer(explorer) {
  const { stage } = explorer;
  const { canvas, camera, layout } = stage;
  const pointers = new Map();
  let press = null;

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    const node = stage.scene.fan ? null : stage.nodeAt(event.offsetX, event.offsetY); // to drag; a fan moves as one
    if (pointers.size === 1) press = { x: event.offsetX, y: event.offsetY, node, moved: false };
  };
  canvas.onpointermove = (event) => {
    const { offsetX: x, offsetY: y, pointerId } = event;
    if (!pointers.has(pointerId)) return hover(stage, stage.nodeAt(x, y), event);
    press.moved ||= Math.hypot(x - press.x, y - press.y) > CLICK_SLOP;
    if (!press.moved) return;
    const [lastX, lastY] = pointers.get(pointerId);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    pointers.set(pointerId, [x, y]);
    camera.goal = null;
    if (other) camera.zoom(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(lastX - other[0], lastY - other[1]) || 1), ...other);
    else if (press.node?.body) layout.drag(press.node, ...camera.toPlane(x, y));
    else camera.pan(x - lastX, y - lastY);
    hover(stage, null);
    stage.redraw();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId) || pointers.size) return;
    if (press.node?.body) layout.release(press.node);
  };
  canvas.onclick = (event) => {
    // By the second click of two, the first has moved the view.
    if (press?.moved || event.detail > 1) return;
    const node = stage.nodeAt(event.offsetX, event.offsetY);
    hover(stage, null);
    if (node && !isHub(node)) explorer.jumpTo(node);
    else explorer.select(node);
  };
  canvas.onpointerleave = () => hover(stage, null);
  canvas.ondblclick = () => explorer.selected && explorer.toggleFold(explorer.selected);
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // a pinch comes with Ctrl
    camera.zoom(Math.exp(-clamp(pixels, -200, 200) / 500), event.offsetX, event.offsetY);
    hover(stage, null);
    stage.redraw();
  };
}

function hover(stage, node, event) {
  const tooltip = byId("tooltip");
  if (node !== stage.scene.hovered) {
    stage.scene.hovered = node;
    stage.canvas.classList.toggle("pointing", Boolean(node));
    fill(tooltip, node && nodeRow(node)).hidden = !node;
    stage.redraw();
  }
  if (!node) return;
  tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 8)}px`;
  tooltip.style.top = `${Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight - 8)}px`;
}

function bindKeys(explorer) {
  const { stage } = explorer;
  const { camera } = stage;
  const anywhere = {
    "/": () => byId("search").select(),
    "?": () => byId("help").showModal(),
    "+": () => camera.zoom(ZOOM_STEP),
    "=": () => camera.zoom(ZOOM_STEP),
    "-": () => camera.zoom(1 / ZOOM_STEP),
    f: () => stage.fit(),
    r: () => explorer.refold(),
    t: () => explorer.showView(explorer.view === "table" ? "graph" : "table"),
    q: () => explorer.showView(explorer.view === "review" ? "graph" : "review"),
    j: () => explorer.step(1),
    k: () => explorer.step(-1),
    x: () => explorer.view !== "graph" && explorer.mark(explorer.list.memories.filter((memory) => memory === explorer.selected)),
    a: () => explorer.view !== "graph" && explorer.mark(explorer.list.memories),
    n: () => explorer.step(1),
    p: () => explorer.step(-1),
    escape: () => explorer.clearSomething(),
  };
  for (const [action, { key }] of Object.entries(ACTIONS)) anywhere[key] = () => explorer.desk.ask(action, explorer.targets);
  // Elsewhere these keys scroll a panel or press a button.
  const onGraph = {
    enter: () => explorer.selected && explorer.toggleFold(explorer.selected),
    arrowleft: () => camera.pan(PAN_STEP, 0),
    arrowright: () => camera.pan(-PAN_STEP, 0),
    arrowup: () => camera.pan(0, PAN_STEP),
    arrowdown: () => camera.pan(0, -PAN_STEP),
  };
  const run = (action) => {
    action();
    stage.redraw();
  };

  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("search")) return;
    if (document.querySelector("dialog[open], :popover-open")) return;
    const key = event.key.toLowerCase();
    const graphHasKeys = explorer.view === "graph" && event.target.matches("body, #canvas, #inspector h2");
    const action = anywhere[key] ?? (graphHasKeys && onGraph[key]);
    if (!action) return;
    event.preventDefault();
    run(action);
  };
  const buttons = { "zoom-in": "+", "zoom-out": "-", fit: "f", refold: "r", "show-help": "?", "list-help": "?", "mark-all": "a" };
  for (const [id, key] of Object.entries(buttons)) byId(id).onclick = () => run(anywhere[key]);
  for (const view of Object.keys(VIEWS)) byId(`show-${view}`).onclick = () => explorer.showView(view);
  byId("clear-filters").onclick = () => explorer.filters.clear();
  byId("show-filters").onclick = () => (byId("show-filters").ariaExpanded = String(document.body.classList.toggle("filtering")));
  byId("worst-first").onclick = () => explorer.table.sortBy(null);
  fill(byId("list-actions"), actionButtons(explorer, () => explorer.targets));
  for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
}
