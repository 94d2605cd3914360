// Keys. Those that a button names in `data-key` press it.

import { spanning, toWire } from "../core/area.js";
import { all, byId, isField } from "../core/dom.js";
import { dismiss } from "../core/messages.js";
import { floating, isPlaying, panel, selection, tool } from "../core/state.js";
import { halt, isChanging, redo, undo } from "../time/history.js";
import { changeSpeed } from "../time/transport.js";
import { middleCell, pan, placeOf, stage, view } from "./camera.js";
import { cursor, moveSelection, Stroke, selectAll } from "./editing.js";
import { shadeAt, UNSPECIFIED } from "./frames.js";

/** @import { Cell } from "../core/area.js" */

const PAN_PIXELS = 80;

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string>} */
const ALIASES = { " ": "space", "=": "+", _: "-", backspace: "delete" };

/** Where the cursor was when Shift began to select. */
let anchor = /** @type {Cell | null} */ (null);

/** Stands for the selection that the arrows last took up. */
let piece = {};

/** @type {(across: number, down: number, selects: boolean) => void} */
function arrow(across, down, selects) {
  // Far out, a press moves by a pixel, which is many cells.
  const stride = 1n << BigInt(Math.max(0, Math.ceil(-view.value.zoom)));
  /** @type {(cell: Cell) => Cell} */
  const moved = ({ x, y }) => ({ x: x + BigInt(across) * stride, y: y + BigInt(down) * stride });
  if (tool.value === "pan" && !selects) return pan(-across * PAN_PIXELS, -down * PAN_PIXELS);
  if (selection.value && !selects) {
    [anchor, cursor.value] = [null, null];
    // The presses that move one piece are undone together.
    if (selection.value !== floating.value) piece = selection.value;
    return void moveSelection(moved, piece);
  }
  const from = cursor.value && isOnStage(cursor.value) ? cursor.value : middleCell();
  const to = moved(from);
  anchor = selects ? ((selection.value && anchor) ?? from) : null;
  if (anchor) [tool.value, selection.value] = ["select", toWire(spanning(anchor, to))];
  const [[fromX, fromY], [toX, toY]] = [placeOf(from), placeOf(to)];
  if (!isOnStage(to)) pan(fromX - toX, fromY - toY);
  cursor.value = to;
  const state = shadeAt(to) === UNSPECIFIED ? "unspecified" : shadeAt(to) ? "live" : "dead";
  byId("cursor-place").textContent = `${to.x}, ${to.y}: ${state}`;
}

/** @type {(cell: Cell) => boolean} */
function isOnStage(cell) {
  const [[x, y], room, size] = [placeOf(cell), stage(), 2 ** view.value.zoom];
  return x >= room.x && y >= room.y && x + size <= room.x + room.width && y + size <= room.y + room.height;
}

function changeCell() {
  cursor.value ??= middleCell();
  if (selection.value) selection.value = null;
  else Stroke.begin(cursor.value)?.finish();
}

function backOut() {
  if (isPlaying.value || isChanging.value) halt();
  else if (selection.value) selection.value = null;
  else if (panel.value) byId("close-panel").click();
  else dismiss();
}

/**
 * What a key does, if it is the page's to handle.
 * @type {(event: KeyboardEvent) => (() => unknown) | undefined}
 */
function actionFor(event) {
  const key = ALIASES[event.key.toLowerCase()] ?? event.key.toLowerCase();
  const isOnBoard = event.target === byId("board") || event.target === document.body;
  if (key === "escape") return backOut;
  if (event.defaultPrevented || isField(event.target)) return undefined;
  // AltGr, which types brackets on many keyboards, arrives as Ctrl with Alt.
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    return { z: event.shiftKey ? redo : undo, y: redo, a: selectAll }[key];
  }
  if (event.altKey && /^[a-z]/.test(key)) return undefined;
  if (ARROWS[event.key] && !byId("panel").contains(/** @type {Node} */ (event.target))) {
    return () => {
      byId("board").focus();
      arrow(...ARROWS[event.key], event.shiftKey);
    };
  }
  if (key === "enter") return isOnBoard ? changeCell : undefined;
  // Space presses the button that has the focus.
  if (key === "space" && !isOnBoard && event.target !== byId("timeline")) return undefined;
  const button = all(key === "?" ? "[data-panel=help]" : "[data-key]").find(
    ({ dataset }) => key === "?" || dataset.key?.toLowerCase() === key,
  );
  return button ? () => button.click() : { "[": () => changeSpeed(-1), "]": () => changeSpeed(1) }[key];
}

export function startKeyboard() {
  addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  // A button that was clicked with a pointer should not keep the space bar from playing.
  addEventListener("click", (event) => {
    const focused = document.activeElement;
    if (event.detail > 0 && focused instanceof HTMLButtonElement) focused.blur();
  });
}
