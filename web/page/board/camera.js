// Which part of the plane the window shows. Its centre is in fixed point, so that panning is smooth at any distance.

import { fromWire, grown, log2 } from "../core/area.js";
import { byId } from "../core/dom.js";
import { remembered, Signal } from "../core/signal.js";
import { board } from "../core/state.js";

/** @import { Area, Cell } from "../core/area.js" */
/** @typedef {{x: bigint, y: bigint, zoom: number}} View A cell takes 2^zoom pixels. */
/** @typedef {[x: number, y: number, width: number, height: number]} Rectangle In pixels. */

const FRACTION_BITS = 16;
const FRACTION = BigInt(FRACTION_BITS);
const CLOSEST = 6.5;
const CLOSEST_FIT = 5;
/** As far out as the largest pattern that efil reads. */
const FURTHEST = -(2 ** 14);
/** Further off the screen than this, positions are all alike. */
const FAR_PIXELS = 1e5;
/** A pattern that spans fewer pixels than this is as good as unseen. */
const LEAST_SEEN_PIXELS = 4;
const GLIDE_MS = 220;

const stored = remembered("view", { x: "0", y: "0", zoom: CLOSEST_FIT });
/** @type {Signal<View>} */
export const view = new Signal({ x: BigInt(stored.value.x), y: BigInt(stored.value.y), zoom: stored.value.zoom });
/** The view keeps the pattern in sight, until the user moves it. */
const isFollowing = remembered("following", true);

let glide = 0;
/** The board does not move under the user's hand: after an edit, following waits for the next generation. */
let isHeld = false;

export function holdStill() {
  cancelAnimationFrame(glide);
  isHeld = true;
}

/** @type {(zoom: number) => number} */
const coarseness = (zoom) => Math.max(0, Math.ceil(-zoom));

/** @type {(distance: bigint, zoom: number) => number} */
const toPixels = (distance, zoom) =>
  Number(distance >> BigInt(coarseness(zoom))) * 2 ** (zoom + coarseness(zoom) - FRACTION_BITS);

/** @type {(pixels: number, zoom: number) => bigint} */
const toDistance = (pixels, zoom) =>
  BigInt(Math.round(pixels * 2 ** (FRACTION_BITS - zoom - coarseness(zoom)))) << BigInt(coarseness(zoom));

/** @type {(x: number, y: number) => Cell} */
export function cellAt(x, y) {
  const { zoom, ...centre } = view.value;
  return {
    x: (centre.x + toDistance(x - innerWidth / 2, zoom)) >> FRACTION,
    y: (centre.y + toDistance(y - innerHeight / 2, zoom)) >> FRACTION,
  };
}

/**
 * Where the top left corner of a cell is.
 * @type {(cell: Cell) => [number, number]}
 */
export function placeOf(cell) {
  const { x, y, zoom } = view.value;
  return [
    innerWidth / 2 + toPixels((cell.x << FRACTION) - x, zoom),
    innerHeight / 2 + toPixels((cell.y << FRACTION) - y, zoom),
  ];
}

/**
 * Where an area is, cut off well beyond the screen.
 * @type {(area: Area) => Rectangle}
 */
export function rectangleOf(area) {
  const corners = [...placeOf(area), ...placeOf({ x: area.x + area.width, y: area.y + area.height })];
  const [left, top, right, bottom] = corners.map((at) => Math.min(Math.max(at, -FAR_PIXELS), FAR_PIXELS));
  return [left, top, right - left, bottom - top];
}

/** The part of the window that no card covers. */
export function stage() {
  const { x, y, width, height } = byId("stage").getBoundingClientRect();
  return { x, y, width, height, middleX: x + width / 2, middleY: y + height / 2 };
}

export const middleCell = () => cellAt(stage().middleX, stage().middleY);

/** @type {(next: View) => void} */
function steer(next) {
  cancelAnimationFrame(glide);
  isFollowing.value = false;
  view.value = next;
}

/**
 * Moves the board right and down by this many pixels.
 * @type {(across: number, down: number) => void}
 */
export function pan(across, down) {
  const { x, y, zoom } = view.value;
  steer({ x: x - toDistance(across, zoom), y: y - toDistance(down, zoom), zoom });
}

/**
 * Doubles the size of cells this many times, about a point that stays still.
 * @type {(doublings: number, atX?: number, atY?: number) => void}
 */
export function zoomBy(doublings, atX = stage().middleX, atY = stage().middleY) {
  const { x, y, zoom: before } = view.value;
  const zoom = Math.min(Math.max(before + doublings, FURTHEST), CLOSEST);
  /** @type {(offset: number) => bigint} */
  const shift = (offset) => toDistance(offset, before) - toDistance(offset, zoom);
  steer({ x: x + shift(atX - innerWidth / 2), y: y + shift(atY - innerHeight / 2), zoom });
}

/** The board along a grid's finite sides, and `box` along the others. @type {(box: Area) => Area} */
export function withGrid(box) {
  const { columns, rows } = board.value;
  return {
    ...box,
    ...(columns !== null && { x: -BigInt(columns) / 2n, width: BigInt(columns) }),
    ...(rows !== null && { y: -BigInt(rows) / 2n, height: BigInt(rows) }),
  };
}

const wholePattern = () => withGrid(fromWire(board.value.box));

/** @type {(shown: Area) => View} */
function fitted(shown) {
  const [area, room] = [grown(shown, 3n), stage()];
  /** @type {(pixels: number, cells: bigint) => number} */
  const zoomFor = (pixels, cells) => Math.log2(Math.max(0.86 * pixels, 40)) - log2(cells);
  const zoom = Math.min(zoomFor(room.width, area.width), zoomFor(room.height, area.height), CLOSEST_FIT);
  return {
    x: ((2n * area.x + area.width) << (FRACTION - 1n)) - toDistance(room.middleX - innerWidth / 2, zoom),
    y: ((2n * area.y + area.height) << (FRACTION - 1n)) - toDistance(room.middleY - innerHeight / 2, zoom),
    zoom,
  };
}

/**
 * Glides to a view if it is near, and otherwise jumps.
 * @type {(to: View) => void}
 */
function moveTo(to) {
  const [from, began] = [view.value, performance.now()];
  const distance = Math.hypot(toPixels(to.x - from.x, to.zoom), toPixels(to.y - from.y, to.zoom));
  const isNear = distance < innerWidth && Math.abs(to.zoom - from.zoom) < 2;
  const glides = isNear && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const move = () => {
    const left = glides ? Math.max(0, 1 - (performance.now() - began) / GLIDE_MS) ** 3 : 0;
    /** @type {(start: bigint, end: bigint) => bigint} */
    const between = (start, end) => end + (((start - end) * BigInt(Math.round(left * 1024))) >> 10n);
    view.value = { x: between(from.x, to.x), y: between(from.y, to.y), zoom: to.zoom + (from.zoom - to.zoom) * left };
    if (left > 0) glide = requestAnimationFrame(move);
  };
  cancelAnimationFrame(glide);
  move();
}

/** Shows the whole pattern, and follows it from then on. */
export function fit() {
  [isFollowing.value, isHeld] = [true, false];
  moveTo(fitted(wholePattern()));
}

/** @type {(area: Area) => {isWhole: boolean, isSeen: boolean}} */
function onStage(area) {
  const [[x, y, width, height], room] = [rectangleOf(area), stage()];
  const [right, bottom] = [room.x + room.width, room.y + room.height];
  const meets = x < right && y < bottom && x + width > room.x && y + height > room.y;
  return {
    isWhole: x >= room.x && y >= room.y && x + width <= right && y + height <= bottom,
    isSeen: meets && Math.max(width, height) >= LEAST_SEEN_PIXELS,
  };
}

/**
 * Brings all of an area into view, with the rest of the pattern if that costs little of its size.
 * @type {(area: Area) => void}
 */
export function reveal(area) {
  const { isWhole, isSeen } = onStage(area);
  if (isWhole && isSeen) return;
  const [alone, together] = [fitted(area), fitted(wholePattern())];
  moveTo(alone.zoom - together.zoom < 2 ? together : alone);
}

/** After a jump in time, the place that the user chose to look at may hold nothing. */
export function fitIfLost() {
  if (board.value.population !== "0" && !onStage(fromWire(board.value.box)).isSeen) fit();
}

/** Fits again once the pattern has left the stage, or has become small on it. */
function follow() {
  if (!isFollowing.value || isHeld) return;
  if (!onStage(wholePattern()).isWhole || fitted(wholePattern()).zoom - view.value.zoom > 1.2) fit();
}

export function startCamera() {
  let last = board.value;
  board.subscribe(() => {
    if (board.value.history === last.history && board.value.generation !== last.generation) isHeld = false;
    last = board.value;
    follow();
  });
  new ResizeObserver(() => {
    if (isFollowing.value && !isHeld && board.value.stamp) fit();
    else view.value = { ...view.value };
  }).observe(byId("stage"));
  view.subscribe(() => {
    stored.value = { x: `${view.value.x}`, y: `${view.value.y}`, zoom: view.value.zoom };
  });
}
