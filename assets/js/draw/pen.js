// Drawing in map coordinates.

import { contains } from "../geometry.js";

export const INK = "#17191f";

/** One frame's canvas context and camera. */
export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context scaled to CSS pixels
   * @param {import("../camera.js").Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
    this.scale = camera.scale;
    this.visible = camera.visible;
  }

  /** @param {Point} cell */
  sees(cell) {
    return contains(this.visible, cell);
  }

  /**
   * The screen position of a place within a cell, given in cells from its corner.
   * @param {Point} cell
   */
  at([x, y], across = 0.5, down = across) {
    return this.camera.toScreen([x + across, y + down]);
  }

  /**
   * An area on the screen, on whole device pixels so that neighbours meet without a seam.
   * @param {Area} area
   * @returns {Area}
   */
  box([x, y, width, height]) {
    const snap = (/** @type {number} */ value) => Math.round(value * devicePixelRatio) / devicePixelRatio;
    const [left, top] = this.camera.toScreen([x, y]).map(snap);
    const [right, bottom] = this.camera.toScreen([x + width, y + height]).map(snap);
    return [left, top, right - left, bottom - top];
  }

  /**
   * Draws a picture of one pixel a cell.
   * @param {HTMLCanvasElement} picture
   * @param {Point} corner
   */
  picture(picture, corner) {
    // Smoothing keeps a thin wall in sight when cells are smaller than pixels.
    this.context.imageSmoothingEnabled = this.scale * devicePixelRatio < 1;
    this.context.drawImage(picture, ...this.box([...corner, picture.width, picture.height]));
  }

  /**
   * @param {Point} cell
   * @param {string} colour
   */
  fill(cell, colour) {
    this.context.fillStyle = colour;
    this.context.fillRect(...this.box([...cell, 1, 1]));
  }

  /**
   * Draws a border just inside a cell.
   * @param {Point} cell
   * @param {string} colour
   * @param {number} width
   * @param {number[]} dash
   */
  frame(cell, colour, width, dash = []) {
    const [x, y, across, down] = this.box([...cell, 1, 1]);
    const [left, top, right, bottom] = [
      x + width / 2 + 1,
      y + width / 2 + 1,
      x + across - width / 2,
      y + down - width / 2,
    ];
    this.lines(
      [
        [
          [left, top],
          [right, top],
          [right, bottom],
          [left, bottom],
          [left, top],
        ],
      ],
      colour,
      width,
      dash,
    );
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
 * A canvas of the given size, whose RGBA pixels `fill` sets.
 * @param {number} width
 * @param {number} height
 * @param {(pixels: Uint32Array) => void} fill
 */
export function bitmap(width, height, fill) {
  const image = new ImageData(width, height);
  fill(new Uint32Array(image.data.buffer));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** A colour as `bitmap` takes it. @param {number[]} colour red, green, blue and alpha, to 255 */
export const pixel = ([red, green, blue, alpha = 255]) =>
  new Uint32Array(Uint8Array.of(red, green, blue, alpha).buffer)[0];
