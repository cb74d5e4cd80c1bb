// Draws each node shape once at each size. Copying these is what keeps thousands of nodes within a frame.
"use strict";

const GLOW = 2.6; // in radii

function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

const SHAPES = {
  dot(context, radius) {
    circle(context, 0, 0, radius);
    context.fill();
  },
  hollow(context, radius) {
    circle(context, 0, 0, radius * 0.85);
    context.fillStyle = COLOUR.ground;
    context.fill();
    context.stroke();
  },
  hub(context, radius, colour) {
    SHAPES.hollow(context, radius);
    context.fillStyle = colour;
    SHAPES.dot(context, radius * 0.34);
  },
  square(context, radius) {
    context.roundRect(-radius, -radius, 2 * radius, 2 * radius, radius * 0.4);
    context.fill();
  },
  diamond(context, radius) {
    context.rotate(Math.PI / 4);
    SHAPES.square(context, radius * 0.9);
    context.fillStyle = COLOUR.ground;
    SHAPES.dot(context, radius * 0.4);
  },
  orb(context, radius, colour) {
    const glow = context.createRadialGradient(0, 0, radius * 0.6, 0, 0, radius * GLOW);
    [`${colour}70`, `${colour}1c`, `${colour}00`].forEach((stop, i) => glow.addColorStop(i / 2, stop));
    context.fillStyle = glow;
    SHAPES.dot(context, radius * GLOW);
    context.fillStyle = colour;
    SHAPES.dot(context, radius);
    const shine = context.createRadialGradient(-radius * 0.3, -radius * 0.35, 0, 0, 0, radius);
    ["#ffffff90", "#ffffff00"].forEach((stop, i) => shine.addColorStop(i, stop));
    context.fillStyle = shine;
    SHAPES.dot(context, radius);
  },
};

function drawGlyph(canvas, { shape, colour, ring }, radius) {
  const context = canvas.getContext("2d");
  context.translate(canvas.width / 2, canvas.height / 2);
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: Math.max(1, radius * 0.24) });
  SHAPES[shape](context, radius, colour);
  if (ring) {
    context.strokeStyle = ring;
    circle(context, 0, 0, radius * 1.5);
    context.stroke();
  }
  return canvas;
}

const glyphsByLook = new Map();

/** The bitmaps of one look, by radius in quarters of a device pixel. */
function glyphsOf(look) {
  const key = `${look.shape} ${look.colour} ${look.ring}`;
  if (!glyphsByLook.has(key)) glyphsByLook.set(key, []);
  return glyphsByLook.get(key);
}

function glyphOf(node, radius) {
  const quarters = Math.max(3, Math.round(radius * 4));
  node.glyphs ??= glyphsOf(node.look);
  return (node.glyphs[quarters] ??= bitmapOf(node.look, quarters / 4));
}

function bitmapOf(look, radius) {
  const size = 2 * Math.ceil(radius * (look.shape === "orb" ? GLOW : 1.3) + 0.5);
  return { image: drawGlyph(new OffscreenCanvas(size, size), look, radius).transferToImageBitmap(), half: size / 2 };
}

function glyphElement(look) {
  return drawGlyph(el("canvas.glyph", { width: 54, height: 54 }), look, look.shape === "hub" ? 18 : 13);
}
