// A force-directed layout on two levels. Each folder is an island, whose files, symbols and memories push and pull
// one another; the islands then do the same as whole discs. One level alone tangles folders into a hairball.
// It uses no randomness, so a repository looks the same each time.
"use strict";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const COOLING = 0.972;
const COLD = 0.012;
const FRICTION = 0.55;
const SHORE = 9; // between an island's outermost node and its edge
const STRAIT = 24; // between islands, for their names

class Body {
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  held = false;
  group = null; // bodies of one group sit closer together

  constructor(radius) {
    this.radius = radius;
  }
}

class Island extends Body {
  nodes = [];
  springs = [];
  heat = 1;

  constructor(hub) {
    super(hub.radius);
    this.hub = hub;
  }

  tick() {
    const bodies = this.nodes.map((node) => node.body);
    for (const spring of this.springs) pull(spring, this.heat);
    separate(bodies, 9, 19);
    advance(bodies, 0.035 * this.heat, 0.035 * this.heat);
    if (!bodies.some((body) => body.held)) centre(bodies);
    this.radius = bodies.reduce((most, body) => Math.max(most, Math.hypot(body.x, body.y) + body.radius), 0) + SHORE;
    this.heat *= COOLING;
  }
}

function pull({ a, b, slack, strength }, heat) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const distance = Math.sqrt(dx * dx + dy * dy) || 1;
  const force = ((distance - a.radius - b.radius - slack) / distance) * strength * heat;
  push(a, b, -dx * force, -dy * force);
}

/** Moves two bodies apart; the smaller gives way more. */
function push(a, b, x, y) {
  const share = a.radius / (a.radius + b.radius);
  a.vx -= x * (1 - share);
  a.vy -= y * (1 - share);
  b.vx += x * share;
  b.vy += y * share;
}

/** Repels bodies that are too close. Sweeping from left to right spares most of the pairs. */
function separate(bodies, gapInGroup, gap) {
  bodies.sort((a, b) => a.x - a.radius - (b.x - b.radius));
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    for (let j = i + 1; j < bodies.length && bodies[j].x - bodies[j].radius < a.x + a.radius + gap; j++) {
      const b = bodies[j];
      const wanted = a.radius + b.radius + (a.group === b.group ? gapInGroup : gap);
      const dx = b.x - a.x || 0.01;
      const dy = b.y - a.y;
      if (dx * dx + dy * dy >= wanted * wanted) continue;
      const distance = Math.sqrt(dx * dx + dy * dy);
      const force = ((wanted - distance) / distance) * 0.6;
      push(a, b, dx * force, dy * force);
    }
  }
}

function advance(bodies, gravityX, gravityY) {
  for (const body of bodies) {
    body.vx = body.held ? 0 : (body.vx - body.x * gravityX) * FRICTION;
    body.vy = body.held ? 0 : (body.vy - body.y * gravityY) * FRICTION;
    body.x += body.vx;
    body.y += body.vy;
  }
}

function boundsOf(discs) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { x, y, radius } of discs) {
    box.left = Math.min(box.left, x - radius);
    box.right = Math.max(box.right, x + radius);
    box.top = Math.min(box.top, y - radius);
    box.bottom = Math.max(box.bottom, y + radius);
  }
  return box;
}

function centre(bodies) {
  const { left, right, top, bottom } = boundsOf(bodies);
  for (const body of bodies) {
    body.x -= (left + right) * 0.1;
    body.y -= (top + bottom) * 0.1;
  }
}

/** Starts the nth of several new bodies on the far side of its parent, so that branches do not cross. */
function sprout(body, parent, grandparent, nth, count, distance) {
  const outward = grandparent ? Math.atan2(parent.y - grandparent.y, parent.x - grandparent.x) : 0;
  const fan = grandparent && count < 8 ? 2.4 * ((nth + 0.5) / count - 0.5) + 0.1 : nth * GOLDEN_ANGLE;
  body.x = parent.x + Math.cos(outward + fan) * distance;
  body.y = parent.y + Math.sin(outward + fan) * distance;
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
    if (changed.length || before.size !== this.islands.length) this.heat = before.size ? 0.15 : 1;
    this.#placeNodes();
  }

  #plant(node, branches, nth, count) {
    const children = branches.get(node) ?? [];
    const isNew = !node.body;
    const body = (node.body ??= new Body(node.radius));
    if (isHub(node)) {
      this.islands.push(Object.assign((node.island ??= new Island(node)), { nodes: [], springs: [] }));
      body.group = node;
    } else {
      const { parent } = node;
      const onHub = isHub(parent);
      node.island = parent.island;
      body.group = node.type === "file" ? node : parent.body.group;
      const slack = onHub ? 14 + 3 * Math.sqrt(count) : 6 + 1.5 * Math.sqrt(count);
      node.island.springs.push({ a: parent.body, b: body, slack, strength: onHub ? 0.12 : 0.9 });
      const distance = onHub ? 24 + 22 * Math.sqrt(nth) : 12 + 4 * Math.sqrt(nth);
      if (isNew) sprout(body, parent.body, !onHub && parent.parent.body, nth, count, distance);
    }
    node.island.nodes.push(node);
    this.nodes.push(node);
    for (const kin of Map.groupBy(children, isHub).values()) {
      kin.forEach((child, index) => this.#plant(child, branches, index, kin.length));
    }
  }

  #moorIslands(before) {
    this.springs = [];
    for (const [parent, islands] of Map.groupBy(this.islands.slice(1), (island) => island.hub.parent)) {
      islands.forEach((island, nth) => {
        this.springs.push({ a: parent.island, b: island, slack: STRAIT, strength: 0.25 });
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
      separate([...this.islands], STRAIT, STRAIT);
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
