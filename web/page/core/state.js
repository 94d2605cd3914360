// What the parts of the page share.

import { remembered, Signal } from "./signal.js";

/** @import { Board, Welcome, WireArea } from "./types.js" */
/** @import { Area } from "./area.js" */

/**
 * What is laid over the board.
 * @typedef {{kind: "cells", area: Area, cells: number[]}
 *   | {kind: "forced" | "chances" | "orphan", area: Area, values: Uint8Array}} Layer
 */

/** @type {Signal<Board>} */
export const board = new Signal(
  /** @type {Board} */ ({
    history: "",
    stamp: "",
    generation: "0",
    earliest: "0",
    population: "0",
    box: ["0", "0", "0", "0"],
    name: "",
    rule: "",
    grid: "",
    columns: null,
    rows: null,
    has_unspecified: false,
  }),
);

export const welcome = new Signal(/** @type {Welcome | null} */ (null));
export const tool = remembered("tool", "draw");
export const selection = remembered("selection", /** @type {WireArea | null} */ (null));
/** The piece that the last change left floating over other cells. It is selected for as long as `selection` is this very object. */
export const floating = new Signal(/** @type {WireArea | null} */ (null));
export const panel = remembered("panel", "");
export const isPlaying = new Signal(false);
export const layer = new Signal(/** @type {Layer | null} */ (null));
/** Where the parents that are being counted may lie. */
export const region = new Signal(/** @type {Area | null} */ (null));
/** The depth that a search for ancestors has reached, while one is running. */
export const searchDepth = new Signal(/** @type {number | null} */ (null));
