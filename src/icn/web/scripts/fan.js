// Draws the selected node's neighbours out of the map, into a column on either side of it. Where they live they
// are too close together, or too far apart, to be named.
"use strict";

const FAN = { row: 42, caption: 24, margin: 60, centre: 10, nodeScale: 1.08, widestCard: 290 };
const SECOND_STEPS = 4;

/** Each has a title, and the steps under it: an edge, and the node at its far end. */
function stepsFrom(node, allows) {
  const allowed = (steps) => steps.filter(({ edge }) => allows(edge));
  const groups = [...connectionsOf(node)].map(([title, steps]) => ({ title, steps: allowed(steps) }));
  if (!isMemory(node)) return groups;
  // A memory is read with what else is known about its code.
  const anchors = groups.find(({ title }) => title === EDGE_KINDS.ANCHORED_TO.out)?.steps ?? [];
  const around = (title, kind) => ({
    title,
    limit: SECOND_STEPS,
    steps: anchors.flatMap(({ node: code }) => allowed(stepsAlong(code, edgesTo(code, kind)))),
  });
  return [...groups, around("On the same code", "ANCHORED_TO"), around("Its callers", "CALLS"), around("Defined in", "DEFINES")];
}

const telling = ({ edge, node }) => (edge.data.certain !== false) * 1000 + (node.type !== "test") * 100 + node.radius;

class Fan {
  cards = []; // a step each, with its place relative to the centre
  captions = [];
  openness = 0;

  constructor(centre, allows, camera) {
    Object.assign(this, { centre, camera });
    const seen = new Set([centre]);
    const isNew = ({ node }) => node.passes && !seen.has(node) && seen.add(node);
    const groups = stepsFrom(centre, allows).map((group) => ({ limit: 24, ...group, steps: group.steps.filter(isNew) }));
    const isLeft = ({ steps: [{ from, node, edge }] }) => (isMemory(centre) ? isMemory(node) : from !== centre || edge.target === centre);
    this.sides = Map.groupBy(groups.filter(({ steps }) => steps.length), (group) => (isLeft(group) ? -1 : 1));
    this.arrange();
  }

  /** Gives each side as many cards as the window has room for. */
  arrange() {
    const { width, height } = this.camera;
    this.reach = clamp(width * 0.17, 60, 210);
    this.cardWidth = Math.min(FAN.widestCard, width / 2 - this.reach);
    [this.cards, this.captions] = [[], []];
    for (const [side, groups] of this.sides) {
      const fitting = ({ steps, limit }, most) => Math.min(most, limit, steps.length);
      const heightWith = (most) => groups.reduce((sum, group) => sum + FAN.caption + FAN.row * fitting(group, most), 0);
      let most = Math.ceil(height / FAN.row);
      while (most > 1 && heightWith(most) > height - 2 * FAN.margin) most--;
      let y = -heightWith(most) / 2 - FAN.caption / 2;
      for (const group of groups) {
        const [{ title, steps }, count] = [group, fitting(group, most)];
        if (!isMemory(steps[0].node) && !("caveat" in steps[0])) steps.sort((a, b) => telling(b) - telling(a));
        const text = count < steps.length ? `${title} · ${count} of ${number(steps.length)}` : title;
        this.captions.push({ text, side, y: (y += FAN.caption) - 7 });
        for (const step of steps.slice(0, count)) this.cards.push({ ...step, side, y: (y += FAN.row) - FAN.row / 2 });
      }
    }
    this.nodes = new Set([this.centre, ...this.cards.map((card) => card.node)]);
  }

  /** Moves part of the way to being open. True while there is further to go. */
  open(part) {
    this.openness += (1 - this.openness) * part;
    if (this.openness > 0.995) this.openness = 1;
    return this.openness < 1;
  }

  /** Call after the map's nodes are projected. One that is folded away comes out of the centre. */
  project() {
    const { centre, openness } = this;
    for (const { node, side, y } of this.cards) {
      const home = node.body ? node : centre;
      node.screenX = home.screenX + (centre.screenX + side * this.reach - home.screenX) * openness;
      node.screenY = home.screenY + (centre.screenY + y - home.screenY) * openness;
    }
  }

  boxOf({ node, side }) {
    const [width, height] = [this.cardWidth, FAN.row - 5];
    return { x: node.screenX - (side < 0 ? width - 18 : 18), y: node.screenY - height / 2, width, height };
  }

  nodeAt(x, y) {
    const point = { x, y, width: 0, height: 0 };
    if (overlap(point, { x: this.centre.screenX - 16, y: this.centre.screenY - 16, width: 32, height: 32 })) return this.centre;
    return this.cards.find((card) => overlap(point, this.boxOf(card)))?.node;
  }
}
