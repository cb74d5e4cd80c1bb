// Names as many nodes as fit, the most telling first. A label that would cover another is left out.
"use strict";

const MOST_LABELS = 110;
const MOST_CLAIMS = 12; // a memory's label is a sentence
const MOST_TRIES = 400;
const LABEL_HEIGHT = 17;
const LARGE_ISLAND = 33; // pixels of radius, as seen from afar
const SMALL_ISLAND = 16;
const MANY_ISLANDS = 70;
// The zoom from which each type is named without being selected.
const NAMED_FROM = { repository: 0, folder: 0, file: 1.1, memory: 1.4, symbol: 1.6, test: 1.8 };
const INKS = { repository: "caution", folder: "soft", file: "file-name", memory: "lilac", symbol: "symbol-name", test: "symbol-name" };

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const hasIsland = ({ type, island }) => type === "folder" && island.nodes.length > 1;
const isSpeck = ({ type, island }, { scale }) => type === "folder" && island.radius * scale < SMALL_ISLAND;
const isLandmark = ({ type, island }, { scale }) =>
  type === "repository" || (type === "folder" && island.radius * Math.min(scale, 0.5) > LARGE_ISLAND);

/** A method is drawn beside its class, so it needs its full name only when it is singled out. */
function labelText(node, inFull) {
  if (node.type === "folder") return node.shortPath;
  const owner = node.data.line && !inFull ? `${node.parent.name}.` : "";
  const name = node.name.startsWith(owner) ? node.name.slice(owner.length) : node.name;
  const letters = [...name.slice(0, 100).replaceAll("`", "")];
  return letters.length > 44 ? `${letters.slice(0, 42).join("").trimEnd()}…` : letters.join("");
}

/** Folders of one name get their parents' names too, until they differ. */
function shortenPaths(folders, parts = 1) {
  const ending = (folder) => folder.data.path.split("/").slice(-parts).join("/");
  for (const [shortPath, namesakes] of Map.groupBy(folders, ending)) {
    if (namesakes.length > 1 && parts < 3) shortenPaths(namesakes, parts + 1);
    else for (const folder of namesakes) folder.shortPath = shortPath;
  }
}

function labelPriority(node) {
  if (node.type === "repository") return Number.MAX_SAFE_INTEGER;
  if (isHub(node)) return 100 + node.island.nodes.length + Math.log2(1 + node.files);
  return node.radius + (isMemory(node) ? 12 + 10 * isInDoubt(node) : node.type === "file" ? 12 : 0) + (node.knowledge ? 6 : 0);
}

class Labels {
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
  }

  /** `nodes` are in order of priority. */
  paint(nodes, { lit, selected, islands }) {
    const { context, camera } = this;
    Object.assign(context, { textBaseline: "middle", lineJoin: "round", lineWidth: 3.5, globalAlpha: 1 });
    // Among hundreds of islands, naming the specks would bury the map.
    if (islands.length > MANY_ISLANDS) nodes = nodes.filter((node) => node === selected || !isSpeck(node, camera));
    const bright = nodes.filter((node) => !lit || lit.has(node)).slice(0, MOST_TRIES);
    const wanted = bright.filter((node) => node !== selected && (lit || camera.scale >= NAMED_FROM[node.type]));
    this.islands = islands;
    this.taken = [];
    // From afar there would be no room for any label that kept off the nodes.
    this.obstacles = lit || camera.scale >= NAMED_FROM.file ? bright.map((node) => this.#boxOf(node)) : [];
    if (bright.includes(selected)) this.#label(selected, "selected");
    let claims = 0;
    for (const node of wanted) {
      if (this.taken.length >= MOST_LABELS || (isMemory(node) && claims >= MOST_CLAIMS)) continue;
      if (this.#label(node, lit ? "lit" : "plain") && isMemory(node)) claims++;
    }
    if (!lit) return;
    context.globalAlpha = 0.55;
    for (const hub of nodes.filter((node) => isHub(node) && !lit.has(node)).slice(0, 120)) this.#label(hub, "plain");
  }

  #boxOf(node) {
    const radius = node.radius * this.camera.nodeScale;
    const vital = !node.data.line; // all but symbols
    return { x: node.screenX - radius, y: node.screenY - radius, width: 2 * radius, height: 2 * radius, vital };
  }

  #label(node, emphasis) {
    const { context } = this;
    const bold = emphasis === "selected" || isLandmark(node, this.camera);
    const font = `${bold ? "600 12" : "450 11"}px ${FONT}`;
    const key = font + emphasis + node.shortPath;
    if (node.label?.key !== key) {
      const text = labelText(node, emphasis !== "plain");
      context.font = font;
      node.label = { key, text, width: context.measureText(text).width + 10 };
    }
    const box = this.#choose(node, this.#placesFor(node, node.label.width), emphasis);
    if (!box) return false;
    this.taken.push(box);
    context.font = font;
    if (emphasis !== "plain" || isMemory(node) || hasIsland(node)) {
      context.fillStyle = emphasis === "selected" ? COLOUR.accent : `${COLOUR.raised}f0`;
      context.beginPath();
      context.roundRect(box.x, box.y - 0.5, box.width, box.height + 1, 6);
      context.fill();
    } else {
      context.strokeStyle = `${COLOUR.ground}d0`;
      context.strokeText(node.label.text, box.x + 5, box.y + 9);
    }
    context.fillStyle = emphasis === "selected" ? "#fff" : COLOUR[bold && node.parent ? "text" : INKS[node.type]];
    context.fillText(node.label.text, box.x + 5, box.y + 9);
    return true;
  }

  /** A clear place if there is one. An important label will also cover symbols, but never another label. */
  #choose(node, places, emphasis) {
    const { width, height } = this.camera;
    const open = places.filter(
      (box) =>
        box.x > 0 && box.y > 0 && box.x + box.width < width && box.y + box.height < height &&
        !this.taken.some((other) => overlap(box, other)),
    );
    if (hasIsland(node)) return open[0];
    const covered = (box) => this.obstacles.filter((obstacle) => overlap(box, obstacle));
    const clear = open.find((box) => !covered(box).length && (!isHub(node) || this.#isAtSea(box, node)));
    if (clear) return clear;
    if (emphasis === "selected") return open[0] ?? places[0];
    return (isMemory(node) || !node.parent) && open.find((box) => !covered(box).some((obstacle) => obstacle.vital));
  }

  /** Around the node. A folder's name sits astride its island's rim, so that it can be no other's. */
  #placesFor(node, width) {
    const { camera } = this;
    const box = (x, y) => ({ x, y, width, height: LABEL_HEIGHT });
    if (hasIsland(node)) {
      const { x, y, radius } = node.island;
      const rim = (radius - SHORE) * camera.scale + LABEL_HEIGHT / 2 + 2;
      return [-rim, rim].map((down) => box(camera.screenX(x) - width / 2, camera.screenY(y) + down - LABEL_HEIGHT / 2));
    }
    const { screenX: x, screenY: y } = node;
    const gap = node.radius * camera.nodeScale * (node.look.ring ? 1.7 : 1) + 3;
    const sides = [x + gap, x - gap - width].map((left) => box(left, y - LABEL_HEIGHT / 2));
    const ends = [y + gap, y - gap - LABEL_HEIGHT].map((top) => box(x - width / 2, top));
    return isHub(node) ? [...ends, ...sides] : [...sides, ...ends];
  }

  /** Whether a folder's name keeps off the other islands, where it would seem to be theirs. */
  #isAtSea({ x, y, width, height }, hub) {
    const { camera } = this;
    return this.islands.every((island) => {
      const [centreX, centreY] = [camera.screenX(island.x), camera.screenY(island.y)];
      const dx = centreX - clamp(centreX, x + 5, x + width - 5);
      const dy = centreY - clamp(centreY, y + 4, y + height - 4);
      return island.hub === hub || dx * dx + dy * dy > ((island.radius - SHORE / 2) * camera.scale) ** 2;
    });
  }
}
