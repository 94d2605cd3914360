// Cells and rectangles of the plane, which has no end: coordinates are BigInts.

/** @import { WireArea } from "./types.js" */
/** @typedef {{x: bigint, y: bigint}} Cell */
/** @typedef {{x: bigint, y: bigint, width: bigint, height: bigint}} Area */

/** @type {(wire: WireArea) => Area} */
export const fromWire = ([x, y, width, height]) => ({
  x: BigInt(x),
  y: BigInt(y),
  width: BigInt(width),
  height: BigInt(height),
});

/** @type {(area: Area) => WireArea} */
export const toWire = ({ x, y, width, height }) => [`${x}`, `${y}`, `${width}`, `${height}`];

/** @type {(a: bigint, b: bigint) => bigint} */
export const least = (a, b) => (a < b ? a : b);

/** @type {(a: bigint, b: bigint) => bigint} */
export const greatest = (a, b) => (a > b ? a : b);

/**
 * The rectangle with these two cells at its corners.
 * @type {(a: Cell, b: Cell) => Area}
 */
export function spanning(a, b) {
  const [x, y] = [least(a.x, b.x), least(a.y, b.y)];
  return { x, y, width: greatest(a.x, b.x) - x + 1n, height: greatest(a.y, b.y) - y + 1n };
}

/** @type {(area: Area, cell: Cell) => boolean} */
export const contains = (area, { x, y }) =>
  x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;

/** @type {(area: Area, by: bigint) => Area} */
export const grown = ({ x, y, width, height }, by) => ({
  x: x - by,
  y: y - by,
  width: width + 2n * by,
  height: height + 2n * by,
});

/**
 * The logarithm of a positive number that may be too large for a float.
 * @type {(number: bigint) => number}
 */
export function log2(number) {
  const dropped = Math.max(0, 4 * number.toString(16).length - 52);
  return Math.log2(Number(number >> BigInt(dropped))) + dropped;
}
