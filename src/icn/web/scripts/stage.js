// The canvas: keeps what is drawn in step with the layout and the camera, and draws only while something changes.
"use strict";

const SETTLE_MS = 400; // the longest that a first layout may hold up the page; the rest is animated

/** A node's own edges, and the way up from it to its folder. A folder's neighbourhood is its whole island. */
function inNeighbourhoodOf(node) {
  const wayUp = new Set([...node.ancestors()].filter((ancestor) => !isHub(ancestor)));
  return ({ source, target, style }) =>
    source === node ||
    target === node ||
    (style.tree && wayUp.has(target)) ||
    (source.island.hub === node && target.island.hub === node);
}

class Stage {
  camera = new Camera();
  layout = new Layout();
  scene = { placed: [], nodes: [], islands: [], strands: [], litStrands: [], lit: null, selected: null, hovered: null };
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
    this.paint();
    this.redraw();
  }

  settle() {
    const deadline = performance.now() + SETTLE_MS;
    while (this.layout.moving && performance.now() < deadline) this.layout.tick();
  }

  /** Shows the unfolded nodes and edges that pass the filters. */
  show(filters, selected, searching) {
    const placed = this.layout.nodes;
    const drawn = (node) => node.body && node.passes;
    const nodes = placed.filter(drawn).sort((a, b) => labelPriority(b) - labelPriority(a));
    const edges = nodes.flatMap((node) =>
      node.edges.filter((edge) => edge.source === node && drawn(edge.target) && filters.allows(edge)),
    );
    const litEdges = selected ? edges.filter(inNeighbourhoodOf(selected)) : [];
    const litStrands = strandsOf(litEdges).map((strand) => ({ ...strand, alpha: 0.85, bold: litEdges.length < 80 }));
    let lit = searching ? new Set(nodes.filter((node) => node.matches)) : null;
    if (selected) lit = new Set([selected, ...litEdges.flatMap((edge) => [edge.source, edge.target])]);
    const islands = this.layout.islands.filter((island) => island.nodes.some(drawn));
    Object.assign(this.scene, { placed, nodes, edges, islands, strands: strandsOf(edges), litStrands, lit, selected });
    this.redraw();
  }

  fit() {
    this.camera.goal = () => this.camera.framing(this.layout.islands);
    this.redraw();
  }

  goTo(node) {
    const { camera } = this;
    const neighbourhood = [...(this.scene.lit ?? [node])];
    const padded = () => neighbourhood.map(({ x, y }) => ({ x, y, radius: 45 }));
    const islandsWithin = () => this.layout.islands.filter(({ hub }) => [hub, ...hub.ancestors()].includes(node));
    if (isHub(node)) camera.goal = () => camera.framing(islandsWithin());
    else camera.goal = () => camera.framing(padded());
    this.redraw();
  }

  nodeAt(x, y) {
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
      const gliding = this.camera.glide(CALM ? 1 : 1 - Math.exp(-elapsed / 110));
      this.paint();
      if (gliding || this.layout.moving) this.redraw();
    });
  }
}
