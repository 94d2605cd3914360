// The mouse, a pen and fingers on the board.

import { fromWire, spanning, toWire } from "../core/area.js";
import { byId } from "../core/dom.js";
import { coalesced, watch } from "../core/signal.js";
import { selection, tool } from "../core/state.js";
import { stay } from "../time/history.js";
import { cellAt, pan, zoomBy } from "./camera.js";
import { cursor, isSelected, moveSelection, Stroke } from "./editing.js";

/** @import { Cell } from "../core/area.js" */
/** @typedef {{extend(to: Cell): void, finish?(): unknown, abandon?(): void}} Drag */

/** The wheel's travel, in pixels, that doubles the size of cells. A trackpad's pinch comes in smaller steps. */
const WHEEL_PER_DOUBLING = 300;
const PINCH_PER_DOUBLING = 70;
const PIXELS_PER_LINE = 33;

/** @type {(first: Cell) => Drag} */
function selecting(first) {
  stay();
  selection.value = null;
  return {
    extend(to) {
      selection.value = toWire(spanning(first, to));
    },
  };
}

/** @type {(grip: Cell, corner: Cell) => Drag} */
function moving(grip, corner) {
  let last = grip;
  const move = coalesced(async () => {
    const to = { x: corner.x + last.x - grip.x, y: corner.y + last.y - grip.y };
    await moveSelection(() => to, grip);
  });
  return {
    extend(to) {
      if (to.x === last.x && to.y === last.y) return;
      last = to;
      move();
    },
  };
}

/** @type {(cell: Cell) => Drag | null} */
function beginDrag(cell) {
  if (tool.value !== "select") return Stroke.begin(cell);
  return selection.value && isSelected(cell) ? moving(cell, fromWire(selection.value)) : selecting(cell);
}

export function startPointer() {
  const canvas = byId("board");
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  /** Without one, pointers that are down pan. */
  let drag = /** @type {Drag | null} */ (null);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.x, y: event.y });
    cursor.value = null;
    // A second finger shows that the first was not meant to draw.
    drag?.abandon?.();
    const usesTool = pointers.size === 1 && event.button === 0 && tool.value !== "pan";
    drag = usesTool ? beginDrag(cellAt(event.x, event.y)) : null;
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (tool.value === "select") canvas.dataset.grip = isSelected(cellAt(event.x, event.y)) ? "move" : "";
    if (!from) return;
    const other = [...pointers.values()].find((pointer) => pointer !== from);
    pointers.set(event.pointerId, { x: event.x, y: event.y });
    if (drag) return drag.extend(cellAt(event.x, event.y));
    pan((event.x - from.x) / pointers.size, (event.y - from.y) / pointers.size);
    if (!other) return;
    const [before, after] = [from, event].map(({ x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y)));
    zoomBy(Math.log2(after / before), (event.x + other.x) / 2, (event.y + other.y) / 2);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      pointers.delete(event.pointerId);
      if (type === "pointerup") drag?.finish?.();
      else drag?.abandon?.();
      drag = null;
    });
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    // A stroke's next segment would span all that the view had moved.
    if (!drag) zoomBy(-pixels / (event.ctrlKey ? PINCH_PER_DOUBLING : WHEEL_PER_DOUBLING), event.x, event.y);
  });
  watch([tool], () => {
    canvas.dataset.grip = tool.value;
  });
}
