// The outline and the name of each floor. What lies between floors is not drawn at all.

import { meet } from "../geometry.js";
import { INK } from "./pen.js";

/**
 * @param {import("./pen.js").Pen} pen
 * @param {Area[]} floors
 * @param {boolean} named false while the numbers of the columns have the place of the names
 */
export function drawFloors(pen, floors, named) {
  for (const [index, floor] of floors.entries()) {
    if (!meet(floor, pen.visible)) continue;
    const [x, y, width, height] = pen.box(floor);
    if (!pen.grid.hexagons) {
      Object.assign(pen.context, { strokeStyle: INK, lineWidth: 1.5 }).setLineDash([]);
      pen.context.strokeRect(x, y, width, height);
    }
    // Floors are a cell apart, which must have room for the name.
    if (!named || pen.scale < 11 || width < 44) continue;
    const above = y - 8 - (pen.grid.hexagons ? pen.scale / 6 : 0);
    pen.text(`Floor ${index + 1}`, [x, above], { size: 12, colour: INK, bold: true, align: "left", room: width });
  }
}
