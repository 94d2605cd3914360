// Edits: strokes of a tool, and what can be done to a selection.

import { contains, fromWire, spanning } from "../core/area.js";
import { all, byId, onClick } from "../core/dom.js";
import { complain, mention } from "../core/messages.js";
import { Signal, watch } from "../core/signal.js";
import { board, floating, selection, tool } from "../core/state.js";
import { canRedo, canUndo, change, redo, stay, undo } from "../time/history.js";
import { fit, holdStill, view, withGrid, zoomBy } from "./camera.js";
import { FULL, refresh, shadeAt, UNSPECIFIED } from "./frames.js";

/** @import { Cell } from "../core/area.js" */
/** @import { Task } from "../core/types.js" */

/** Further out than this, a cell is too small to aim at. */
const LEAST_ZOOM_TO_DRAW = 0;

/** Strokes that the server's frames do not show yet. */
export const strokes = new Signal(/** @type {Stroke[]} */ ([]));
/** The keyboard's place on the board. */
export const cursor = new Signal(/** @type {Cell | null} */ (null));

export class Stroke {
  /** @type {Map<string, Cell>} */
  cells = new Map();
  /** @type {"live" | "dead" | "unspecified"} */
  state;
  #last;

  /**
   * A stroke that starts on a cell which the tool has marked already takes marks away.
   * @param {Cell} first
   */
  constructor(first) {
    const [state, shade] =
      tool.value === "unspecified"
        ? /** @type {const} */ (["unspecified", UNSPECIFIED])
        : /** @type {const} */ (["live", FULL]);
    this.state = tool.value === "erase" || shadeAt(first) === shade ? "dead" : state;
    this.#last = first;
    stay();
    holdStill();
    strokes.value = [...strokes.value, this];
    this.extend(first);
  }

  /** @param {Cell} first */
  static begin(first) {
    if (view.value.zoom >= LEAST_ZOOM_TO_DRAW) return new Stroke(first);
    mention("Zoom in to change cells.");
    return null;
  }

  /**
   * Goes on in a straight line, so that a quick drag leaves no gaps.
   * @param {Cell} to
   */
  extend(to) {
    const [from, across, down] = [this.#last, Number(to.x - this.#last.x), Number(to.y - this.#last.y)];
    const steps = Math.max(Math.abs(across), Math.abs(down), 1);
    for (let step = 1; step <= steps; step++) {
      const x = from.x + BigInt(Math.round((across * step) / steps));
      const cell = { x, y: from.y + BigInt(Math.round((down * step) / steps)) };
      if (contains(withGrid(spanning(cell, cell)), cell)) this.cells.set(`${cell.x} ${cell.y}`, cell);
    }
    this.#last = to;
    strokes.value = [...strokes.value];
  }

  async finish() {
    const cells = [...this.cells.values()].map(({ x, y }) => [`${x}`, `${y}`]);
    if (cells.length > 0) await change({ kind: "paint", cells, state: this.state }).then(refresh, complain);
    this.abandon();
  }

  abandon() {
    strokes.value = strokes.value.filter((stroke) => stroke !== this);
  }
}

/**
 * Does something to the cells that are selected once earlier edits are done.
 * @type {(task: (corner: Cell) => Task, group?: unknown) => Promise<unknown>}
 */
function editSelection(task, group) {
  holdStill();
  const due = () => {
    const area = selection.value;
    return area && { ...task(fromWire(area)), selection: { area, floats: area === floating.value } };
  };
  return change(due, { group }).catch(complain);
}

/**
 * Moves the selected cells to where `corner` says. Moves of one `group` are undone together.
 * @type {(corner: (from: Cell) => Cell, group: unknown) => Promise<unknown>}
 */
export const moveSelection = (corner, group) =>
  editSelection((from) => ({ kind: "move", to: [`${corner(from).x}`, `${corner(from).y}`] }), group);

export const deleteSelection = () => editSelection(() => ({ kind: "delete" }));

export function selectAll() {
  stay();
  tool.value = "select";
  selection.value = board.value.box[2] === "0" ? null : board.value.box;
}

/** @type {(cell: Cell) => boolean} */
export const isSelected = (cell) => selection.value !== null && contains(fromWire(selection.value), cell);

export function startEditing() {
  for (const button of all("[data-tool]")) {
    button.addEventListener("click", () => {
      tool.value = button.dataset.tool ?? "";
    });
    watch([tool], () => {
      button.ariaPressed = `${tool.value === button.dataset.tool}`;
    });
  }
  watch([tool], () => {
    byId("selection-tools").hidden = tool.value !== "select";
    if (tool.value !== "select") selection.value = null;
  });
  watch([selection], () => {
    for (const button of all("#selection-tools [data-icon], #copy"))
      button.toggleAttribute("disabled", !selection.value);
  });
  watch([canUndo, canRedo], () => {
    byId("undo").toggleAttribute("disabled", !canUndo.value);
    byId("redo").toggleAttribute("disabled", !canRedo.value);
  });
  for (const how of ["turn", "flip-across", "flip-down"])
    onClick(how, () => editSelection(() => ({ kind: "orient", how })));
  onClick("delete", deleteSelection);
  onClick("select-all", selectAll);
  onClick("clear", () => change({ kind: "clear" }, { isExample: true }).catch(complain));
  onClick("undo", undo);
  onClick("redo", redo);
  onClick("zoom-in", () => zoomBy(0.5));
  onClick("zoom-out", () => zoomBy(-0.5));
  onClick("fit", fit);
}
