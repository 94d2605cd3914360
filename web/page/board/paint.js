// Drawing the board.

import { fromWire, spanning } from "../core/area.js";
import { blankContext, byId, onNextFrame } from "../core/dom.js";
import { watch } from "../core/signal.js";
import { board, layer, region, selection } from "../core/state.js";
import { theme } from "../core/theme.js";
import { cellAt, placeOf, rectangleOf, view, withGrid } from "./camera.js";
import { cursor, strokes } from "./editing.js";
import { FULL, frame, UNSPECIFIED } from "./frames.js";
import { paintLayer } from "./layers.js";
import { forEachInView, LARGE_CELL, pixel, RasterPainter } from "./raster.js";

/** @import { Area } from "../core/area.js" */
/** @import { Frame } from "./frames.js" */

/** Smaller cells would drown in the lines between them. */
const RULED_CELL = 5;
/** The board fades under a layer, which would otherwise be lost in it. */
const OPACITY_UNDER_LAYER = 0.3;

const painter = new RasterPainter();

function paint() {
  const [context, colours, size] = [blankContext(byId("board", HTMLCanvasElement)), theme.value, 2 ** view.value.zoom];
  const grid = rectangleOf(withGrid(spanning(cellAt(-2, -2), cellAt(innerWidth + 2, innerHeight + 2))));
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  if (board.value.columns !== null || board.value.rows !== null) {
    context.fillStyle = colours.beyond;
    context.fillRect(0, 0, innerWidth, innerHeight);
    context.clearRect(...grid);
  }
  context.globalAlpha = layer.value && layer.value.kind !== "orphan" ? OPACITY_UNDER_LAYER : 1;
  if (frame.value) paintFrame(context, frame.value, size);
  context.globalAlpha = 1;
  for (const { state, cells } of strokes.value) {
    context.fillStyle = { live: colours.ink, dead: colours.ground, unspecified: colours.unspecified }[state];
    for (const cell of cells.values()) {
      if (state === "dead" || size < LARGE_CELL) context.fillRect(...placeOf(cell), size, size);
      else paintCell(context, ...placeOf(cell), size);
    }
  }
  if (layer.value) paintLayer(context, layer.value, size);
  if (size >= RULED_CELL) paintLines(context, grid, size);
  if (region.value) outline(context, region.value, colours.pastCell, [6, 5]);
  if (selection.value) {
    context.fillStyle = `${colours.focus}1c`;
    context.fillRect(...rectangleOf(fromWire(selection.value)));
    outline(context, fromWire(selection.value), colours.focus, [5, 4]);
  }
  if (cursor.value) outline(context, spanning(cursor.value, cursor.value), colours.focus, []);
}

/** @type {(context: CanvasRenderingContext2D, frame: Frame, size: number) => void} */
function paintFrame(context, frame, size) {
  const colours = theme.value;
  const [raster, live] = [{ ...frame, values: frame.shades }, frame.is_past ? colours.pastCell : colours.ink];
  if (size < LARGE_CELL || frame.shrink > 0) {
    /** @type {(shade: number) => number} */
    const pixelOf = (shade) => (shade === UNSPECIFIED ? pixel(colours.unspecified, 0.6) : pixel(live, shade / FULL));
    return painter.paint(context, raster, colours, pixelOf);
  }
  context.font = `600 ${size * 0.6}px ${colours.font}`;
  forEachInView(raster, size, (shade, x, y) => {
    if (shade === 0) return;
    context.fillStyle = shade === UNSPECIFIED ? `${colours.unspecified}38` : live;
    paintCell(context, x, y, size);
    if (shade !== UNSPECIFIED) return;
    context.fillStyle = colours.unspecified;
    context.fillText("?", x + size / 2, y + size * 0.54);
  });
}

/** @type {(context: CanvasRenderingContext2D, x: number, y: number, size: number) => void} */
function paintCell(context, x, y, size) {
  const gap = Math.max(1, size * 0.06);
  context.beginPath();
  context.roundRect(x + gap, y + gap, size - 2 * gap, size - 2 * gap, size * 0.18);
  context.fill();
}

/** @type {(context: CanvasRenderingContext2D, grid: [number, number, number, number], size: number) => void} */
function paintLines(context, [left, top, width, height], size) {
  const [firstX, firstY] = placeOf(cellAt(0, 0));
  const thickness = 1 / Math.ceil(devicePixelRatio);
  /** @type {(at: number) => number} */
  const snapped = (at) => Math.round(at * devicePixelRatio - 0.5) / devicePixelRatio;
  context.fillStyle = theme.value.line;
  for (let x = firstX; x < Math.min(innerWidth, left + width); x += size) {
    if (x > left) context.fillRect(snapped(x), top, thickness, height);
  }
  for (let y = firstY; y < Math.min(innerHeight, top + height); y += size) {
    if (y > top) context.fillRect(left, snapped(y), width, thickness);
  }
}

/** @type {(context: CanvasRenderingContext2D, area: Area, colour: string, dashes: number[]) => void} */
function outline(context, area, colour, dashes) {
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 });
  context.setLineDash(dashes);
  context.strokeRect(...rectangleOf(area));
}

export function startPainting() {
  watch([frame, view, theme, layer, region, selection, strokes, cursor], onNextFrame(paint));
}
