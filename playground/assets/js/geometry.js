// Points and areas.

/**
 * @param {Point} a
 * @param {Point} b
 */
export const same = (a, b) => a[0] === b[0] && a[1] === b[1];

/**
 * @param {Point} a
 * @param {Point} b
 */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * The point that lies a `fraction` of the way from `a` to `b`.
 * @param {Point} a
 * @param {Point} b
 * @param {number} fraction
 * @returns {Point}
 */
export const between = (a, b, fraction) => [a[0] + (b[0] - a[0]) * fraction, a[1] + (b[1] - a[1]) * fraction];

/**
 * @param {Area} area
 * @param {Point} point
 */
export const contains = ([left, top, width, height], [x, y]) =>
  x >= left && y >= top && x < left + width && y < top + height;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * The cell of `area` that is nearest to `point`.
 * @param {Area} area
 * @param {Point} point
 * @returns {Point}
 */
export const inside = ([left, top, width, height], [x, y]) => [
  clamp(x, left, left + width - 1),
  clamp(y, top, top + height - 1),
];

/**
 * What two areas share. It has no width or height if they are apart.
 * @param {Area} a
 * @param {Area} b
 * @returns {Area}
 */
export function overlap(a, b) {
  const [left, top] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
  const [right, bottom] = [Math.min(a[0] + a[2], b[0] + b[2]), Math.min(a[1] + a[3], b[1] + b[3])];
  return [left, top, Math.max(0, right - left), Math.max(0, bottom - top)];
}

/**
 * Whether two areas share a cell.
 * @param {Area} a
 * @param {Area} b
 */
export const meet = (a, b) => overlap(a, b)[2] > 0 && overlap(a, b)[3] > 0;

/**
 * The cells from `from` to `to`, joined side to side so that nothing can slip through a wall drawn along them.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
export function stroke(from, to) {
  const [across, down] = [Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])];
  const cells = [from];
  for (let x = 0, y = 0; x < across || y < down; ) {
    if ((2 * x + 1) * down < (2 * y + 1) * across) x++;
    else y++;
    cells.push([from[0] + x * Math.sign(to[0] - from[0]), from[1] + y * Math.sign(to[1] - from[1])]);
  }
  return cells;
}
