// Paints a fan: its edges, then a card for each neighbour, and the selected node's name. On the canvas rather
// than in elements, so that the PNG export has them too.
"use strict";

const NAME_FROM_REACH = 84; // nearer cards would lie under the name, which the inspector has too

/** Breaks text into at most so many lines of a width, in the context's font. */
function wrapped(context, text, width, most) {
  let rest = [...text.slice(0, 400).replaceAll("`", "")];
  const lines = [];
  while (rest.length && lines.length < most) {
    let end = Math.min(rest.length, 90);
    while (end > 1 && context.measureText(rest.slice(0, end).join("")).width > width) end--;
    const isLast = lines.length === most - 1;
    const gap = rest.slice(0, end).findLastIndex((letter) => " ./_".includes(letter));
    if (end < rest.length && !isLast && gap > 0) end = gap + 1;
    lines.push(end < rest.length && isLast ? `${rest.slice(0, end - 1).join("").trimEnd()}…` : rest.slice(0, end).join("").trim());
    rest = rest.slice(end);
  }
  return lines;
}

class Cards {
  constructor(context) {
    this.context = context;
  }

  paint(fan, hovered) {
    const { context } = this;
    context.save();
    context.textBaseline = "middle";
    context.globalAlpha = fan.openness ** 3;
    for (const card of fan.cards) this.#plate(fan.boxOf(card), card.node === hovered ? COLOUR.raised : COLOUR.card, COLOUR.rim);
    for (const card of fan.cards) if (fan.nodes.has(card.from)) this.#edge(card, fan.centre);
    context.setLineDash([]);
    for (const card of fan.cards) this.#text(card, fan.cardWidth - 44);
    Object.assign(context, { font: `600 9.5px ${FONT}`, fillStyle: COLOUR.muted, letterSpacing: "0.8px" });
    for (const { text, side, y } of fan.captions) {
      context.textAlign = side < 0 ? "right" : "left";
      context.fillText(text.toUpperCase(), fan.centre.screenX + side * (fan.reach + 16), fan.centre.screenY + y);
    }
    Object.assign(context, { globalAlpha: 1, letterSpacing: "0px" });
    if (fan.reach >= NAME_FROM_REACH) this.#name(fan);
    context.restore();
  }

  #plate({ x, y, width, height }, fillStyle, strokeStyle) {
    const { context } = this;
    Object.assign(context, { fillStyle, strokeStyle, lineWidth: 1 }).beginPath();
    context.roundRect(x, y, width, height, 10);
    context.fill();
    context.stroke();
  }

  #edge({ from, node, edge, side }, centre) {
    const { context } = this;
    const [x, y, toX, toY] = [from.screenX, from.screenY, node.screenX, node.screenY];
    Object.assign(context, { strokeStyle: COLOUR[edge.style.ink], lineWidth: edge.style.dim ? 1.1 : 1.8 }).beginPath();
    context.setLineDash(edge.style.dashed ? [5, 4] : edge.data.certain === false ? [1.5, 3] : []);
    context.moveTo(x, y);
    // Between two cards of one column, it bows towards the centre.
    const bend = from !== centre && Math.abs(toX - x) < 1 ? x - side * (28 + Math.abs(toY - y) / 8) : (x + 2 * toX) / 3;
    context.bezierCurveTo(bend, y, bend - (toX - x) / 6, toY, toX, toY);
    context.stroke();
  }

  #text(card, width) {
    const { context } = this;
    const { node, side } = card;
    const [name, detail] = [`500 11.5px ${FONT}`, `400 10.5px ${FONT}`];
    card.lines ??= [
      ...wrapped(Object.assign(context, { font: name }), titleOf(context, node, width), width, isMemory(node) ? 2 : 1).map((text) => [text, name, COLOUR.text]),
      ...wrapped(Object.assign(context, { font: detail }), (card.caveat ?? caveatOf(card.edge)) + shortly(node), width, 1).map((text) => [text, detail, COLOUR.muted]),
    ].slice(0, 2);
    context.textAlign = side < 0 ? "right" : "left";
    card.lines.forEach(([text, font, fillStyle], i) => {
      Object.assign(context, { font, fillStyle }).fillText(text, node.screenX + side * 16, node.screenY - 6.5 + 14 * i);
    });
  }

  #name(fan) {
    const { context } = this;
    const { centre } = fan;
    Object.assign(context, { font: `600 12.5px ${FONT}`, textAlign: "center" });
    const lines = wrapped(context, centre.name, Math.max(110, fan.reach * 1.05), 3);
    const [width, height] = [20 + Math.max(...lines.map((line) => context.measureText(line).width)), 10 + 16 * lines.length];
    const top = centre.screenY + 28;
    this.#plate({ x: centre.screenX - width / 2, y: top, width, height }, COLOUR.accent, COLOUR.memory);
    context.fillStyle = "#fff";
    lines.forEach((line, i) => context.fillText(line, centre.screenX, top + 13.5 + 16 * i));
  }
}

/** A member goes without its class where both do not fit, since the end of a name is what tells it from the next. */
function titleOf(context, { type, name }, width) {
  if (type !== "symbol") return name;
  const parts = name.split(".").slice(-2);
  return context.measureText(parts.join(".")).width <= width ? parts.join(".") : parts.at(-1);
}

function shortly(node) {
  if (isMemory(node)) return [words(node.data.kind), stateOf(node)].filter(Boolean).join(" · ");
  return isHub(node) ? describe(node) : placeOf(node.data).split("/").slice(-2).join("/");
}
