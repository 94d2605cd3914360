// What the server last sent of the board: only the part in view, and no finer than the screen can show.

import { contains, fromWire, spanning, toWire } from "../core/area.js";
import { complain } from "../core/messages.js";
import { call, parsed } from "../core/server.js";
import { coalesced, Signal } from "../core/signal.js";
import { board } from "../core/state.js";
import { cellAt, view } from "./camera.js";

/** @import { Area, Cell } from "../core/area.js" */

/**
 * A grid of dots, each a square of 2^shrink cells a side. A shade is 0 for dead, and rises with a dot's density.
 * @typedef {object} Frame
 * @property {Area} area
 * @property {number} shrink
 * @property {number} width
 * @property {number} height
 * @property {boolean} is_past
 * @property {Uint8Array} shades
 */

export const FULL = 254;
export const UNSPECIFIED = 255;
/** Sent beyond each edge of the window, so that panning shows no gap. */
const MARGIN_PIXELS = 96;
const MOST_DOTS = 2.5e6;

export const frame = new Signal(/** @type {Frame | null} */ (null));

let shown = "";

/** Fetches the frame for the present board and view, unless it is here already. */
export const refresh = coalesced(async () => {
  const [width, height] = [innerWidth + 2 * MARGIN_PIXELS, innerHeight + 2 * MARGIN_PIXELS];
  const leastDot = Math.max(1 / devicePixelRatio, Math.sqrt((width * height) / MOST_DOTS));
  const request = {
    area: toWire(
      spanning(cellAt(-MARGIN_PIXELS, -MARGIN_PIXELS), cellAt(width - MARGIN_PIXELS, height - MARGIN_PIXELS)),
    ),
    shrink: Math.max(0, Math.ceil(Math.log2(leastDot) - view.value.zoom)),
  };
  const wanted = JSON.stringify([board.value.stamp, request]);
  if (wanted === shown || !board.value.stamp) return;
  try {
    // The length of a JSON header, the header, and then the shades.
    const bytes = await call("frame", request);
    const end = 4 + new DataView(bytes).getUint32(0, true);
    const header = parsed(bytes.slice(4, end));
    const body = new Uint8Array(bytes, end);
    const shades = header.is_packed ? unpacked(body, header.width * header.height) : body;
    frame.value = { ...header, area: fromWire(header.area), shades };
    shown = wanted;
  } catch (error) {
    complain(error);
  }
});

/** For each four bits, their four shades. */
const NIBBLES = new Uint32Array(
  Uint8Array.from({ length: 64 }, (_, at) => FULL * (((at >> 2) >> (at & 3)) & 1)).buffer,
);

/** @type {(bits: Uint8Array, count: number) => Uint8Array} */
function unpacked(bits, count) {
  const shades = new Uint32Array(2 * bits.length);
  for (let at = 0; at < bits.length; at++) {
    shades[2 * at] = NIBBLES[bits[at] & 15];
    shades[2 * at + 1] = NIBBLES[bits[at] >> 4];
  }
  return new Uint8Array(shades.buffer, 0, count);
}

/** @type {(cell: Cell) => number} */
export function shadeAt(cell) {
  if (!frame.value || !contains(frame.value.area, cell)) return 0;
  const { area, shrink, width, shades } = frame.value;
  return shades[Number((cell.y - area.y) >> BigInt(shrink)) * width + Number((cell.x - area.x) >> BigInt(shrink))];
}

export function startFrames() {
  board.subscribe(refresh);
  view.subscribe(refresh);
}
