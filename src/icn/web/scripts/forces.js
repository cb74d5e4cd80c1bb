// The physics of the layout: round bodies, springs between them, and the push that keeps them apart.
"use strict";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const FRICTION = 0.55;
const TOP_SPEED = 30;

class Body {
  x = 0.1; // fractions from the start: changing a field's kind of number later is slow
  y = 0.1;
  vx = 0.1;
  vy = 0.1;
  radius = 0.1;
  held = false;
  group = null; // bodies of one group sit closer together

  constructor(radius) {
    this.radius = radius;
  }
}

/** A parent with many springs gives way less to each, or their sum would fling it about. */
function pull({ a, b, slack, strength, siblings }, heat) {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const distance = Math.sqrt(dx * dx + dy * dy) || 1;
  const force = ((distance - a.radius - b.radius - slack) / distance) * strength * heat;
  push(a, b, -dx * force, -dy * force, Math.max(siblings / (siblings + 1), a.radius / (a.radius + b.radius)));
}

/** Moves two bodies apart, `b` by its share. */
function push(a, b, x, y, share) {
  a.vx -= x * (1 - share);
  a.vy -= y * (1 - share);
  b.vx += x * share;
  b.vy += y * share;
}

/** An insertion sort, since the order hardly changes from one tick to the next. */
function sortFromLeft(bodies) {
  for (let i = 1; i < bodies.length; i++) {
    const body = bodies[i];
    let j = i;
    for (; j > 0 && bodies[j - 1].x - bodies[j - 1].radius > body.x - body.radius; j--) bodies[j] = bodies[j - 1];
    bodies[j] = body;
  }
}

/** Repels bodies that are too close. Sweeping from left to right spares most of the pairs. */
function separate(bodies, gapInGroup, gap) {
  sortFromLeft(bodies);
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
      push(a, b, dx * force, dy * force, a.radius / (a.radius + b.radius));
    }
  }
}

function advance(bodies, gravityX, gravityY) {
  for (const body of bodies) {
    body.vx = body.held ? 0 : clamp((body.vx - body.x * gravityX) * FRICTION, -TOP_SPEED, TOP_SPEED);
    body.vy = body.held ? 0 : clamp((body.vy - body.y * gravityY) * FRICTION, -TOP_SPEED, TOP_SPEED);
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
