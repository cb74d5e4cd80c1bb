// Draws one frame: islands, then edges, nodes and labels. Code is dim and knowledge bright, and edges that
// leave their island grow fainter as they grow many, so that they never bury the nodes.
"use strict";

const FADED = 0.16;
const SHORTEST_EDGE = 5; // pixels; a shorter one is hidden by its own ends
const CROWD = 2000; // nodes; in more, the smallest are drawn as plain squares, at a fifth of the cost
const SPECK = 2.4; // pixels of radius
const MOST_CROSSINGS = 500; // code edges between islands; past this, one line stands for each pair of islands

/** Sorts edges into strands that are each drawn in one style. */
function strandsOf(edges) {
  const strands = [];
  for (const [style, ofKind] of Map.groupBy(edges, (edge) => edge.style)) {
    const groups = Map.groupBy(ofKind, (edge) => edge.source.island === edge.target.island);
    const [near, far] = [groups.get(true) ?? [], groups.get(false) ?? []];
    const alpha = style.tree ? 0.5 : style.dim ? 0.3 : 0.9;
    const thinning = (count, few) => clamp(Math.sqrt(few / count), 0.2, 1);
    const crossings = style.dim && !style.tree && far.length > MOST_CROSSINGS ? betweenIslands(far) : far;
    strands.push({ style, edges: crossings, curved: !style.tree, alpha: alpha * thinning(crossings.length, style.tree ? 30 : 8) });
    strands.push({ style, edges: near, alpha: style.dim && !style.tree ? alpha * thinning(near.length, 25) : alpha });
  }
  return strands.sort((a, b) => Boolean(b.style.dim) - Boolean(a.style.dim));
}

/** The busiest routes, as edges from hub to hub. */
function betweenIslands(edges) {
  const routes = Map.groupBy(edges, ({ source, target }) => `${source.island.hub.id} ${target.island.hub.id}`);
  const busiest = [...routes.values()].sort((a, b) => b.length - a.length).slice(0, MOST_CROSSINGS / 4);
  return busiest.map(([{ source, target }]) => ({ source: source.island.hub, target: target.island.hub }));
}

class Painter {
  constructor(canvas, camera) {
    this.canvas = canvas;
    this.camera = camera;
    this.context = canvas.getContext("2d", { alpha: false });
    this.labels = new Labels(this.context, camera);
    this.cards = new Cards(this.context);
  }

  /** Returns the nodes that are on screen. */
  paint(scene) {
    const { context, camera } = this;
    this.ratio = this.canvas.width / camera.width;
    context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    Object.assign(context, { globalAlpha: 1, fillStyle: COLOUR.ground });
    context.fillRect(0, 0, camera.width + 1, camera.height + 1);
    for (const node of scene.placed) {
      node.screenX = camera.screenX(node.x);
      node.screenY = camera.screenY(node.y);
    }
    const { lit, fan } = scene;
    const onScreen = scene.nodes.filter((node) => this.#spans(node, node, 40));
    for (const island of scene.islands) this.#island(island, lit && island.hub !== scene.selected);
    for (const strand of scene.strands) this.#strand(strand, lit ? FADED : 1);
    if (lit) this.#nodes(onScreen.filter((node) => !lit.has(node)), FADED * 1.5, camera.nodeScale);
    for (const strand of scene.litStrands) this.#strand(strand, 1);
    if (fan) {
      fan.project();
      this.cards.paint(fan, scene.hovered);
      this.#nodes(fan.cards.map((card) => card.node), 1, FAN.nodeScale);
      this.#nodes([fan.centre], 1, FAN.centre / fan.centre.radius);
      this.#halo(fan.centre, FAN.centre / fan.centre.radius);
      return onScreen;
    }
    this.#nodes(onScreen.filter((node) => !lit || lit.has(node)), 1, camera.nodeScale);
    for (const node of [scene.hovered, scene.selected]) if (node?.body && node.passes) this.#halo(node, camera.nodeScale);
    this.labels.paint(scene.nodes.filter((node) => isHub(node) || this.#spans(node, node, 0)), scene);
    return onScreen;
  }

  /** Whether the box between two nodes touches the screen. */
  #spans(a, b, margin) {
    return (
      Math.max(a.screenX, b.screenX) > -margin &&
      Math.max(a.screenY, b.screenY) > -margin &&
      Math.min(a.screenX, b.screenX) < this.camera.width + margin &&
      Math.min(a.screenY, b.screenY) < this.camera.height + margin
    );
  }

  #island({ x, y, radius, nodes }, faded) {
    if (nodes.length < 2) return;
    const { context, camera } = this;
    Object.assign(context, { fillStyle: faded ? COLOUR["faded-island"] : COLOUR.card, strokeStyle: faded ? COLOUR.raised : COLOUR.line });
    context.lineWidth = 1 / this.ratio;
    circle(context, camera.screenX(x), camera.screenY(y), radius * camera.scale);
    context.fill();
    context.stroke();
  }

  #strand({ style, edges, alpha, curved }, fade) {
    const { context } = this;
    // A line of one device pixel takes a much faster way through the rasteriser.
    const wide = !style.dim && !curved && this.camera.scale > 0.9;
    context.lineWidth = wide ? 1.5 : 1 / this.ratio;
    context.globalAlpha = Math.min(1, alpha * fade * (wide ? 1 : Math.sqrt(this.ratio)));
    context.strokeStyle = COLOUR[style.ink];
    context.setLineDash(style.dashed ? [5, 4] : []);
    context.beginPath();
    for (const { source, target } of edges) {
      if (!this.#spans(source, target, 60)) continue;
      const { screenX: x, screenY: y } = source;
      const dx = target.screenX - x;
      const dy = target.screenY - y;
      if (dx * dx + dy * dy < SHORTEST_EDGE ** 2) continue;
      context.moveTo(x, y);
      if (curved) context.quadraticCurveTo(x + dx / 2 - dy / 6, y + dy / 2 + dx / 6, x + dx, y + dy);
      else context.lineTo(x + dx, y + dy);
    }
    context.stroke();
    context.setLineDash([]);
  }

  /** The most telling nodes come first in the list, and are drawn last. */
  #nodes(nodes, alpha, nodeScale) {
    const { context, ratio } = this;
    const scale = nodeScale * ratio;
    context.save();
    context.resetTransform();
    context.globalAlpha = alpha;
    let ink = null;
    for (const node of nodes.reverse()) {
      const radius = node.radius * scale;
      if (nodes.length > CROWD && radius < SPECK * ratio && node.look.shape !== "orb") {
        if (ink !== node.look.colour) context.fillStyle = ink = node.look.colour;
        const half = radius * 0.85;
        context.fillRect(node.screenX * ratio - half, node.screenY * ratio - half, 2 * half, 2 * half);
      } else {
        const { image, half } = glyphOf(node, radius);
        context.drawImage(image, Math.round(node.screenX * ratio) - half, Math.round(node.screenY * ratio) - half);
      }
    }
    context.restore();
  }

  #halo(node, nodeScale) {
    Object.assign(this.context, { strokeStyle: COLOUR.text, lineWidth: 1.5, globalAlpha: 0.9 });
    circle(this.context, node.screenX, node.screenY, node.radius * nodeScale * (node.look.ring ? 1.6 : 1) + 3);
    this.context.stroke();
  }
}
