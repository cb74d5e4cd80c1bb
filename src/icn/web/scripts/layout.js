// A force-directed layout on two levels. Each folder is an island, whose files, symbols and memories push and pull
// one another; the islands then do the same as whole discs. One level alone tangles folders into a hairball.
// It uses no randomness, so a repository looks the same each time.
"use strict";

const COOLING = 0.968;
const COLD = 0.012;
const SHORE = 9; // between an island's outermost node and its edge
const STRAIT = 24; // between islands, for their names

class Island extends Body {
  nodes = [];
  bodies = [];
  springs = [];
  heat = 1;

  constructor(hub) {
    super(hub.radius);
    this.hub = hub;
  }

  tick() {
    const { bodies } = this;
    for (const spring of this.springs) pull(spring, this.heat);
    separate(bodies, 9, 19);
    advance(bodies, 0.035 * this.heat, 0.035 * this.heat);
    if (!bodies.some((body) => body.held)) centre(bodies);
    this.radius = SHORE + bodies.reduce((most, { x, y, radius }) => Math.max(most, Math.sqrt(x * x + y * y) + radius), 0);
    this.heat *= COOLING;
  }
}

class Layout {
  islands = [];
  nodes = [];
  heat = 0;
  aspect = 1; // of the window; the archipelago spreads to fill it

  /** Takes the nodes now on the stage. Those that were there before keep their places. */
  arrange(root, shown) {
    for (const node of this.nodes) if (!shown.has(node)) node.body = node.island = null;
    const before = new Map(this.islands.map((island) => [island, island.nodes.length]));
    const branches = Map.groupBy(shown, (node) => node.parent);
    this.nodes = [];
    this.islands = [];
    this.#plant(root, branches, 0, 1);
    const changed = this.islands.filter((island) => island.nodes.length !== before.get(island));
    for (const island of changed) island.heat = before.has(island) ? 0.5 : 1;
    for (const island of changed) if (!before.has(island)) while (island.heat > 0.2) island.tick();
    this.#moorIslands(before);
    // Enough heat to make room, and no more, so that the picture stays recognisable.
    const upheaval = Math.abs(this.islands.length - before.size) / this.islands.length;
    if (changed.length || upheaval) this.heat = Math.max(this.heat, 0.06, Math.min(1, 1.5 * upheaval));
    this.#placeNodes();
  }

  #plant(node, branches, nth, count) {
    const children = branches.get(node) ?? [];
    const isNew = !node.body;
    const body = (node.body ??= new Body(node.radius));
    if (isHub(node)) {
      this.islands.push(Object.assign((node.island ??= new Island(node)), { nodes: [], bodies: [], springs: [] }));
      body.group = node;
    } else {
      const { parent } = node;
      const onHub = isHub(parent);
      node.island = parent.island;
      body.group = node.type === "file" ? node : parent.body.group;
      const slack = onHub ? 14 + 3 * Math.sqrt(count) : 6 + 1.5 * Math.sqrt(count);
      node.island.springs.push({ a: parent.body, b: body, slack, strength: onHub ? 0.12 : 0.8, siblings: count });
      const distance = onHub ? 24 + 22 * Math.sqrt(nth) : 12 + 4 * Math.sqrt(nth);
      if (isNew) sprout(body, parent.body, !onHub && parent.parent.body, nth, count, distance);
    }
    node.island.nodes.push(node);
    node.island.bodies.push(body);
    this.nodes.push(node);
    for (const kin of Map.groupBy(children, isHub).values()) {
      kin.forEach((child, index) => this.#plant(child, branches, index, kin.length));
    }
  }

  #moorIslands(before) {
    this.springs = [];
    this.bodies = [...this.islands];
    for (const [parent, islands] of Map.groupBy(this.islands.slice(1), (island) => island.hub.parent)) {
      islands.forEach((island, nth) => {
        this.springs.push({ a: parent.island, b: island, slack: STRAIT, strength: 0.25, siblings: islands.length });
        const distance = parent.island.radius + island.radius + 40 * Math.sqrt(nth + island.hub.knowledge);
        if (!before.has(island)) sprout(island, parent.island, parent.parent?.island, nth, islands.length, distance);
      });
    }
  }

  get moving() {
    return this.heat > COLD || this.islands.some((island) => island.heat > COLD);
  }

  tick() {
    for (const island of this.islands) if (island.heat > COLD) island.tick();
    for (const spring of this.springs) pull(spring, this.heat);
    for (let pass = 0; pass < 3; pass++) {
      separate(this.bodies, STRAIT, STRAIT);
      advance(this.islands, (0.035 * this.heat) / this.aspect ** 1.5, 0.035 * this.heat * this.aspect ** 1.5);
    }
    this.heat *= COOLING;
    this.#placeNodes();
  }

  #placeNodes() {
    for (const node of this.nodes) {
      node.x = node.island.x + node.body.x;
      node.y = node.island.y + node.body.y;
    }
  }

  /** Holds a node at a point. A folder brings its island along. */
  drag(node, x, y) {
    const body = isHub(node) ? node.island : node.body;
    body.held = true;
    body.x += x - node.x;
    body.y += y - node.y;
    if (!isHub(node)) node.island.heat = Math.max(node.island.heat, 0.3);
    this.heat = Math.max(this.heat, 0.05);
    this.#placeNodes();
  }

  release(node) {
    node.body.held = node.island.held = false;
  }
}
