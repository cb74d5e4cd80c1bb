// A force-directed layout on two levels. Each folder is an island, whose files, symbols and memories push and pull
// one another; the islands then do the same as whole discs. One level alone tangles folders into a hairball.
// It uses no randomness, so a repository looks the same each time.
"use strict";

const COOLING = 0.968;
const COLD = 0.012;
const SHORE = 9; // between an island's outermost node and its edge
const ROOM = 10; // an island of n nodes reaches about this far times the root of n
const FEW_ISLANDS = 8;
const STRAIT = 30; // between islands, for their names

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
    for (const node of shown) {
      let holder = node.parent;
      while (holder && !shown.has(holder)) holder = holder.parent;
      if (holder !== node.holder) [node.holder, node.body] = [holder, null];
    }
    const branches = Map.groupBy(shown, (node) => node.holder);
    this.nodes = [];
    this.islands = [];
    this.#plant(root, branches, { nth: 0, count: 1, within: 0 });
    const changed = this.islands.filter((island) => island.nodes.length !== before.get(island));
    for (const island of changed) island.heat = before.has(island) ? 0.5 : 1;
    for (const island of changed) if (!before.has(island)) while (island.heat > 0.2) island.tick();
    this.#moorIslands(before);
    // Enough heat to make room, and no more, so that the picture stays recognisable.
    const upheaval = Math.abs(this.islands.length - before.size) / this.islands.length;
    if (changed.length || upheaval) this.heat = Math.max(this.heat, 0.06, Math.min(1, 1.5 * upheaval));
    this.#placeNodes();
  }

  /** `within` counts the nodes that belong nearer to the middle of the island than this one. */
  #plant(node, branches, { nth, count, within }) {
    const children = branches.get(node) ?? [];
    const isNew = !node.body;
    const body = (node.body ??= new Body(node.radius));
    if (isHub(node)) {
      this.islands.push(Object.assign((node.island ??= new Island(node)), { nodes: [], bodies: [], springs: [] }));
      body.group = node;
    } else {
      const parent = node.holder;
      const onHub = isHub(parent);
      node.island = parent.island;
      body.group = onHub && children.length ? node : parent.body.group;
      const slack = onHub ? 8 + ROOM * Math.sqrt(within) : 6 + 1.5 * Math.sqrt(count);
      node.island.springs.push({ a: parent.body, b: body, slack, strength: onHub ? 0.12 : 0.8, siblings: count });
      const distance = onHub ? 12 + 1.4 * slack : 12 + 4 * Math.sqrt(nth);
      if (isNew) sprout(body, parent.body, !onHub && parent.holder.body, nth, count, distance);
    }
    node.island.nodes.push(node);
    node.island.bodies.push(body);
    this.nodes.push(node);
    const size = (branch) => (branches.get(branch) ?? []).reduce((sum, child) => sum + size(child), 1);
    for (const [areHubs, kin] of Map.groupBy(children, isHub)) {
      // Large branches go to the rim, where they have room to spread without crossing others.
      const sized = kin.map((child) => [child, areHubs ? 0 : size(child)]).sort(([, a], [, b]) => a - b);
      let planted = 0;
      sized.forEach(([child, own], index) => {
        this.#plant(child, branches, { nth: index, count: kin.length, within: planted + own / 2 });
        planted += own;
      });
    }
  }

  #moorIslands(before) {
    this.springs = [];
    this.bodies = [...this.islands];
    for (const [parent, islands] of Map.groupBy(this.islands.slice(1), (island) => island.hub.parent)) {
      islands.forEach((island, nth) => {
        this.springs.push({ a: parent.island, b: island, slack: STRAIT * Math.sqrt(islands.length), strength: 0.25, siblings: islands.length });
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
    if (this.islands.length > FEW_ISLANDS) this.islands[0].held = true; // the repository stays in the middle
    const gravity = this.heat * (this.islands.length > FEW_ISLANDS ? 0.035 : 0.08);
    for (let pass = 0; pass < 3; pass++) {
      separate(this.bodies, STRAIT, STRAIT);
      advance(this.islands, gravity / this.aspect ** 1.5, gravity * this.aspect ** 1.5);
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
