// Maps the layout's plane to the screen, and glides to what it is told to follow.
"use strict";

const ZOOM = { least: 0.03, most: 8, fit: 3 };
const CALM = matchMedia("(prefers-reduced-motion: reduce)").matches;

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 1;
  height = 1;
  goal = null; // a function, since what it follows may still be moving

  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  screenY(y) {
    return (y - this.y) * this.scale + this.height / 2;
  }

  toPlane(x, y) {
    return [(x - this.width / 2) / this.scale + this.x, (y - this.height / 2) / this.scale + this.y];
  }

  /** Nodes shrink more slowly than distances, so that they can still be seen from afar. */
  get nodeScale() {
    return this.scale ** (this.scale < 1 ? 0.8 : 0.5);
  }

  pan(dx, dy) {
    this.goal = null;
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [planeX, planeY] = this.toPlane(x, y);
    this.scale = clamp(this.scale * factor, ZOOM.least, ZOOM.most);
    this.pan(x - this.screenX(planeX), y - this.screenY(planeY));
  }

  framing(discs) {
    const { left, right, top, bottom } = boundsOf(discs);
    const fits = Math.min((this.width - 56) / (right - left), (this.height - 76) / (bottom - top));
    const scale = clamp(fits, ZOOM.least, ZOOM.fit);
    return { x: (left + right) / 2, y: (top + bottom) / 2 + 12 / scale, scale };
  }

  /** Moves part of the way to the goal. True while there is further to go. */
  glide(part) {
    if (!this.goal) return false;
    const { x, y, scale } = this.goal();
    this.x += (x - this.x) * part;
    this.y += (y - this.y) * part;
    this.scale *= (scale / this.scale) ** part;
    return Math.hypot(x - this.x, y - this.y) * scale > 0.3 || Math.abs(scale / this.scale - 1) > 0.002;
  }
}
