// Drawing what is laid over the board: another board's cells, forced cells, chances, or an orphan.

import { theme } from "../core/theme.js";
import { placeOf } from "./camera.js";
import { forEachInView, LARGE_CELL, pixel, RasterPainter } from "./raster.js";

/** @import { Layer } from "../core/state.js" */

/** The values in a map of forced cells. The rest are free. */
export const FORCED = { dead: 1, live: 2, undecided: 3 };
/** Cells of this many pixels have room for a percentage. */
const LETTERED_CELL = 26;

const painter = new RasterPainter();

/** @type {(context: CanvasRenderingContext2D, x: number, y: number, size: number, share: number) => void} */
function circle(context, x, y, size, share) {
  context.beginPath();
  context.arc(x + size / 2, y + size / 2, (size * share) / 2, 0, 2 * Math.PI);
}

/** @type {(context: CanvasRenderingContext2D, layer: Layer, size: number) => void} */
export function paintLayer(context, layer, size) {
  const colours = theme.value;
  if (layer.kind === "cells") return paintCells(context, placeOf(layer.area), layer.cells, size);
  const raster = { ...layer, width: Number(layer.area.width), height: Number(layer.area.height) };
  if (layer.kind === "orphan") {
    painter.paint(context, raster, colours, (value) => pixel(colours.fault, value ? 0.3 : 0));
  } else if (layer.kind === "chances") {
    painter.paint(context, raster, colours, (value) => pixel(colours.pastCell, (0.92 * value) / 255));
    Object.assign(context, { font: `${size * 0.34}px ${colours.font}`, fillStyle: colours.ink });
    if (size < LETTERED_CELL) return;
    forEachInView(raster, size, (value, x, y) => {
      context.fillText(`${Math.round((100 * value) / 255)}`, x + size / 2, y + size / 2);
    });
  } else if (size < LARGE_CELL) {
    const palette = [0, pixel(colours.future, 0.5), pixel(colours.pastCell, 1), pixel(colours.faint, 0.5)];
    painter.paint(context, raster, colours, (value) => palette[value] ?? 0);
  } else {
    Object.assign(context, { strokeStyle: colours.future, lineWidth: Math.max(1.5, size / 14) });
    forEachInView(raster, size, (value, x, y) => {
      context.fillStyle = value === FORCED.live ? colours.pastCell : colours.faint;
      circle(context, x, y, size, value === FORCED.live ? 0.62 : 0.46);
      if (value === FORCED.live) context.fill();
      if (value === FORCED.dead) context.stroke();
      if (value === FORCED.undecided) context.fillRect(x + size * 0.35, y + size * 0.35, size * 0.3, size * 0.3);
    });
  }
}

/** @type {(context: CanvasRenderingContext2D, corner: [number, number], cells: number[], size: number) => void} */
function paintCells(context, [left, top], cells, size) {
  context.fillStyle = theme.value.pastCell;
  for (let at = 0; at < cells.length; at += 2) {
    const [x, y] = [left + cells[at] * size, top + cells[at + 1] * size];
    if (x < -size || y < -size || x > innerWidth || y > innerHeight) continue;
    if (size < LARGE_CELL) {
      context.fillRect(x, y, Math.max(size, 1), Math.max(size, 1));
    } else {
      circle(context, x, y, size, 0.62);
      context.fill();
    }
  }
}
