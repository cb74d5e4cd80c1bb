// The canvas: keeps what is drawn in step with the layout and the camera, and draws only while something changes.
"use strict";

const SETTLE_MS = 400; // the longest that a first layout may hold up the page; the rest is animated

/** What is lit in place: all that a folder's island holds, or all that is inside other code. */
function isUnder(selected) {
  return (node) => node === selected || (isHub(selected) ? node.island.hub === selected || node.holder === selected : node.isInside(selected));
}

/** Stands for the edges to a node's parents while those are folded away. */
function tether(node) {
  const kind = isMemory(node) ? "ANCHORED_TO" : "CONTAINS";
  return { source: node, target: node.holder, kind, style: isMemory(node) ? FOLDED_ANCHOR : EDGE_KINDS.CONTAINS };
}

class Stage {
  camera = new Camera();
  layout = new Layout();
  scene = { placed: [], nodes: [], islands: [], strands: [], litStrands: [], lit: null, fan: null, selected: null, hovered: null };
  onScreen = [];
  #frame = 0;
  #lastFrameAt = 0;

  constructor(canvas) {
    this.canvas = canvas;
    this.painter = new Painter(canvas, this.camera);
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    Object.assign(this.camera, { width, height });
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.layout.aspect = clamp(width / height, 0.7, 1.6);
    this.scene.fan?.arrange();
    this.paint();
    this.redraw();
  }

  settle() {
    const deadline = performance.now() + SETTLE_MS;
    while (this.layout.moving && performance.now() < deadline) this.layout.tick();
  }

  /** Shows the unfolded nodes and edges that pass the filters. `fanned` draws the selection's neighbours around it. */
  show(filters, selected, fanned, searching) {
    const placed = this.layout.nodes;
    const drawn = (node) => node.body && node.passes;
    const allows = (edge) => filters.allows(edge);
    const nodes = placed.filter(drawn).sort((a, b) => labelPriority(b) - labelPriority(a));
    const edges = nodes
      .flatMap((node) => [...node.edges.filter((edge) => edge.source === node), ...(node.holder === node.parent ? [] : [tether(node)])])
      .filter((edge) => drawn(edge.target) && allows(edge));
    const fan = selected && fanned ? new Fan(selected, allows, this.camera) : null;
    if (fan && this.scene.fan?.centre === selected) fan.openness = this.scene.fan.openness;
    const isLit = selected ? isUnder(selected) : searching && ((node) => node.matches);
    const lit = fan?.nodes ?? (isLit ? new Set(nodes.filter(isLit)) : null);
    const litStrands = lit && !fan ? strandsOf(edges.filter((edge) => lit.has(edge.source) && lit.has(edge.target))) : [];
    const islands = this.layout.islands.filter((island) => island.nodes.some(drawn));
    shortenPaths(this.layout.islands.slice(1).map((island) => island.hub));
    Object.assign(this.scene, { placed, nodes, edges, islands, strands: strandsOf(edges), litStrands, lit, fan, selected });
    this.redraw();
  }

  /** A fan needs the whole width, so it stays in the middle. */
  fit() {
    const { camera, layout, scene } = this;
    camera.goal = () => {
      const view = camera.framing(layout.islands);
      return scene.fan ? { ...view, x: scene.fan.centre.x, y: scene.fan.centre.y + 10 / view.scale } : view;
    };
    this.redraw();
  }

  goTo(node) {
    const { camera, layout, scene } = this;
    const islandsWithin = layout.islands.filter(({ hub }) => hub === node || hub.isInside(node));
    const scale = clamp(camera.scale, 0.5, 2);
    const lit = [node, ...(scene.lit ?? [])];
    if (scene.fan) camera.goal = () => ({ x: node.x, y: node.y + 10 / scale, scale });
    else if (isHub(node)) camera.goal = () => camera.framing(node.island.nodes.length > 8 ? [node.island] : islandsWithin);
    else camera.goal = () => camera.framing(lit.map(({ x, y }) => ({ x, y, radius: 45 })));
    this.redraw();
  }

  nodeAt(x, y) {
    const onCard = this.scene.fan?.nodeAt(x, y);
    if (onCard) return onCard;
    let [nearest, least] = [null, 6];
    for (const node of this.onScreen) {
      const distance = Math.hypot(node.screenX - x, node.screenY - y) - node.radius * this.camera.nodeScale;
      if (distance < least) [nearest, least] = [node, distance];
    }
    return nearest;
  }

  paint() {
    this.onScreen = this.painter.paint(this.scene);
  }

  redraw() {
    this.#frame ||= requestAnimationFrame((now) => {
      const elapsed = Math.min(now - this.#lastFrameAt, 50);
      [this.#frame, this.#lastFrameAt] = [0, now];
      if (CALM) this.settle();
      else if (this.layout.moving) this.layout.tick();
      const part = CALM ? 1 : 1 - Math.exp(-elapsed / 110);
      const [gliding, opening] = [this.camera.glide(part), this.scene.fan?.open(part)];
      this.paint();
      if (gliding || opening || this.layout.moving) this.redraw();
    });
  }
}
