// Drawing in map coordinates.

import { between, contains, overlap } from "../geometry.js";

export const INK = "#17191f";

/** Smaller hexagons than this, in pixels, are drawn as the pixels of a picture. */
const SMALLEST_HEXAGON = 7;

/** @typedef {{canvas: HTMLCanvasElement, pixels: Uint32Array}} Bitmap A picture of one pixel a cell. */

/** One frame's canvas context and camera. */
export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context scaled to CSS pixels
   * @param {import("../camera.js").Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
    this.grid = camera.grid;
    this.scale = camera.scale;
    this.visible = camera.visible;
  }

  /** @param {Point} cell */
  sees(cell) {
    return contains(this.visible, cell);
  }

  /** @type {import("../camera.js").Camera["at"]} */
  at(cell, across, down) {
    return this.camera.at(cell, across, down);
  }

  /**
   * Where a unit is on the screen, a `fraction` through a step. It does not glide along a link or back across the map.
   * @param {[from: Point, to: Point, fraction: number]} stride
   * @param {number} size the unit's
   */
  along([from, to, fraction], size) {
    const [near, far] = fraction < 0.5 ? [from, to] : [to, from];
    const toward = this.grid.step(near, far) ?? near;
    return between(this.at(near, size / 2), this.at(toward, size / 2), Math.min(fraction, 1 - fraction));
  }

  /**
   * An area on the screen, on whole device pixels so that neighbours meet without a seam.
   * @param {Area} area
   * @returns {Area}
   */
  box(area) {
    const [x, y, width, height] = this.grid.cover(area);
    const snap = (/** @type {number} */ value) => Math.round(value * devicePixelRatio) / devicePixelRatio;
    const [left, top] = this.camera.toScreen([x, y]).map(snap);
    const [right, bottom] = this.camera.toScreen([x + width, y + height]).map(snap);
    return [left, top, right - left, bottom - top];
  }

  /**
   * @param {Bitmap} picture
   * @param {Point} corner
   */
  picture({ canvas, pixels }, corner) {
    /** @type {Area} */
    const area = [...corner, canvas.width, canvas.height];
    if (!this.grid.hexagons || this.scale < SMALLEST_HEXAGON) {
      // Smoothing keeps a thin wall in sight when cells are smaller than pixels.
      this.context.imageSmoothingEnabled = this.scale * devicePixelRatio < 1;
      this.context.drawImage(canvas, ...this.box(area));
      return;
    }
    const [left, top, width, height] = overlap(area, this.visible);
    const bytes = new Uint8Array(pixels.buffer);
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) {
        const at = 4 * ((y - area[1]) * area[2] + x - area[0]);
        if (bytes[at + 3]) this.fill([x, y], `rgb(${bytes.subarray(at, at + 3).join(" ")} / ${bytes[at + 3] / 255})`);
      }
    }
  }

  /**
   * The corners of a cell on the screen, so many pixels inside its edges.
   * @param {Point} cell
   * @param {number} inset
   * @returns {Point[]}
   */
  #outline(cell, inset) {
    const [[x, y], size] = [this.at(cell), this.scale - 2 * inset];
    return this.grid.corners.map(([across, down]) => [x + across * size, y + down * size]);
  }

  /**
   * @param {Point} cell
   * @param {string} colour
   */
  fill(cell, colour) {
    const { context } = this;
    context.fillStyle = colour;
    if (!this.grid.hexagons) return context.fillRect(...this.box([...cell, 1, 1]));
    context.beginPath();
    // The gaps are the lines of the grid.
    for (const corner of this.#outline(cell, this.scale < SMALLEST_HEXAGON ? 0 : 0.4)) context.lineTo(...corner);
    context.fill();
  }

  /**
   * Draws a border just inside a cell.
   * @param {Point} cell
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dash
   */
  frame(cell, colour, width, dash = []) {
    const corners = this.#outline(cell, width / 2 + 0.5);
    this.lines([[...corners, corners[0]]], colour, width, dash);
  }

  /**
   * @param {Point[][]} lines each a run of screen positions
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dash
   */
  lines(lines, colour, width, dash = []) {
    const { context } = this;
    context.beginPath();
    for (const line of lines) {
      context.moveTo(...line[0]);
      for (const point of line.slice(1)) context.lineTo(...point);
    }
    Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
    context.setLineDash(dash);
    context.stroke();
  }

  /**
   * @param {Point} centre on the screen
   * @param {number} radius
   * @param {string} colour
   */
  disc(centre, radius, colour) {
    this.context.beginPath();
    this.context.arc(...centre, radius, 0, 2 * Math.PI);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  /**
   * @param {Point} centre on the screen
   * @param {number} reach half of its side
   * @param {string} colour
   */
  square([x, y], reach, colour) {
    this.context.fillStyle = colour;
    this.context.fillRect(x - reach, y - reach, 2 * reach, 2 * reach);
  }

  /**
   * @param {string} text
   * @param {Point} where on the screen
   * @param {{size: number, colour: string, bold?: boolean, align?: CanvasTextAlign, room?: number}} style
   */
  text(text, where, { size, colour, bold = false, align = "center", room = this.scale * 0.9 }) {
    const font = `${bold ? 700 : 400} ${Math.round(size)}px system-ui, "Liberation Sans", sans-serif`;
    Object.assign(this.context, { font, fillStyle: colour, textAlign: align, textBaseline: "middle" });
    this.context.fillText(text, ...where, room);
  }
}

/**
 * The lines of an arrow.
 * @param {Point} centre on the screen
 * @param {Point} direction
 * @param {number} length
 * @returns {Point[][]}
 */
export function arrow([x, y], direction, length) {
  const [dx, dy] = direction.map((part) => (part / Math.hypot(...direction)) * (length / 2));
  /** @type {(along: number, aside: number) => Point} */
  const point = (along, aside) => [x + dx * along - dy * aside, y + dy * along + dx * aside];
  return [
    [point(-1, 0), point(1, 0)],
    [point(0.25, 0.65), point(1, 0), point(0.25, -0.65)],
  ];
}

/**
 * A picture of the given size, whose RGBA pixels `fill` sets.
 * @param {number} width
 * @param {number} height
 * @param {(pixels: Uint32Array) => void} fill
 * @returns {Bitmap}
 */
export function bitmap(width, height, fill) {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  fill(pixels);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return { canvas, pixels };
}

/** A colour as `bitmap` takes it. @param {number[]} colour red, green, blue and alpha, to 255 */
export const pixel = ([red, green, blue, alpha = 255]) =>
  new Uint32Array(Uint8Array.of(red, green, blue, alpha).buffer)[0];
