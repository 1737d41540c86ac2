// Which part of the map the canvas shows. Screen positions are CSS pixels from the canvas's corner.

import { clamp, contains } from "./geometry.js";
import { Grid } from "./grid.js";

const LARGEST_CELL = 160;

export class Camera {
  width = 1;
  height = 1;
  /** Pixels a cell. */
  scale = 1;
  grid = new Grid({ origin: [0, 0], width: 1, height: 1, topology: "square", wrap: null });
  /** The position of the plane in the middle of the canvas. @type {Point} */
  #centre = [0, 0];
  /** Until the user pans or zooms, the map keeps filling a canvas that changes size. */
  #fitted = true;

  get #map() {
    return this.grid.cover(this.grid.area);
  }

  get #fittingScale() {
    const margin = this.width < 600 ? 8 : 40;
    // Hexagons jut out, and so do steps over a seam.
    const rim = this.grid.hexagons || this.grid.wraps.includes(true) ? 1 : 0;
    // The name of a floor stands above it.
    const names = this.grid.hasFloors ? 24 : 0;
    return clamp(
      Math.min((this.width - margin) / (this.#map[2] + rim), (this.height - margin - names) / (this.#map[3] + rim)),
      0.001,
      LARGEST_CELL,
    );
  }

  fit(grid = this.grid) {
    this.grid = grid;
    const map = this.#map;
    this.#centre = [map[0] + map[2] / 2, map[1] + map[3] / 2];
    this.scale = this.#fittingScale;
    this.#fitted = true;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    if (this.#fitted) this.fit();
  }

  /** @param {Point} position */
  centreOn([x, y]) {
    const [left, top, width, height] = this.#map;
    this.#centre = [clamp(x, left, left + width), clamp(y, top, top + height)];
    this.#fitted = false;
  }

  /** Moves the picture by so many pixels. @param {Point} by */
  pan([dx, dy]) {
    this.centreOn([this.#centre[0] - dx / this.scale, this.#centre[1] - dy / this.scale]);
  }

  /**
   * @param {number} factor
   * @param {Point} about the screen position that stays where it is
   */
  zoom(factor, about = [this.width / 2, this.height / 2]) {
    const held = this.#toMap(about);
    this.scale = clamp(this.scale * factor, this.#fittingScale / 2, LARGEST_CELL);
    const moved = this.toScreen(held);
    this.pan([about[0] - moved[0], about[1] - moved[1]]);
  }

  /** Brings a cell into view if it is not. @param {Point} cell */
  reveal(cell) {
    const centre = this.grid.centre(cell);
    if (!contains([0, 0, this.width, this.height], this.toScreen(centre))) this.centreOn(centre);
  }

  /**
   * The screen position of a place within a cell, given in cells from the corner of the square around it.
   * @param {Point} cell
   */
  at(cell, across = 0.5, down = across) {
    const [x, y] = this.grid.centre(cell);
    return this.toScreen([x + across - 0.5, y + down - 0.5]);
  }

  /**
   * @param {Point} position
   * @returns {Point}
   */
  toScreen([x, y]) {
    return [(x - this.#centre[0]) * this.scale + this.width / 2, (y - this.#centre[1]) * this.scale + this.height / 2];
  }

  /**
   * @param {Point} screen
   * @returns {Point}
   */
  #toMap([x, y]) {
    return [(x - this.width / 2) / this.scale + this.#centre[0], (y - this.height / 2) / this.scale + this.#centre[1]];
  }

  /**
   * @param {Point} screen
   * @returns {Point}
   */
  cellAt(screen) {
    return this.grid.cellAt(this.#toMap(screen));
  }

  /** The cells in view, and one more on each side. @returns {Area} */
  get visible() {
    const [left, top] = this.cellAt([0, 0]);
    const [right, bottom] = this.cellAt([this.width, this.height]);
    return [left - 1, top - 1, right - left + 3, bottom - top + 3];
  }
}
