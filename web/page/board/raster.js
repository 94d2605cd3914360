// Drawing a grid of bytes: as one picture while its cells are small, and shape by shape once they are large.

import { placeOf } from "./camera.js";

/** @import { Area } from "../core/area.js" */
/** @typedef {{area: Area, width: number, height: number, values: Uint8Array}} Raster */

/** Cells of this many pixels get shapes of their own. */
export const LARGE_CELL = 12;

/**
 * A pixel of `ImageData`, from a colour such as `#172033`.
 * @type {(colour: string, opacity: number) => number}
 */
export function pixel(colour, opacity) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(red, green, blue, Math.round(255 * opacity)).buffer)[0];
}

/** Keeps the picture of one raster, which is drawn many times over while the user pans. */
export class RasterPainter {
  #canvas = new OffscreenCanvas(1, 1);
  #image = new ImageData(1, 1);
  /** @type {unknown[]} */
  #drawn = [];

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Raster} raster
   * @param {unknown} style Stands for the palette: the picture is made again when it changes.
   * @param {(value: number) => number} pixelOf
   */
  paint(context, { area, width, height, values }, style, pixelOf) {
    if (values.length === 0) return;
    if (this.#drawn[0] !== values || this.#drawn[1] !== style) {
      this.#drawn = [values, style];
      // A pattern's bounds change as it plays, and fresh memory costs more than a frame does, so there is room to spare.
      if (this.#image.width < width || this.#image.height < height || this.#image.data.length > 16 * values.length) {
        const size = { width: Math.ceil(width * 1.1), height: Math.ceil(height * 1.1) };
        this.#image = new ImageData(size.width, size.height);
        Object.assign(this.#canvas, size);
      }
      const palette = Uint32Array.from({ length: 256 }, (_, value) => pixelOf(value));
      const [pixels, stride] = [new Uint32Array(this.#image.data.buffer), this.#image.width];
      for (let row = 0; row < height; row++) {
        for (let from = row * width, to = row * stride, end = from + width; from < end; ) {
          pixels[to++] = palette[values[from++]];
        }
      }
      this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0, 0, 0, width, height);
    }
    const [[left, top], [right, bottom]] = [
      placeOf(area),
      placeOf({ x: area.x + area.width, y: area.y + area.height }),
    ];
    // Dots of a pixel or two would shimmer if they were kept sharp.
    context.imageSmoothingEnabled = ((right - left) / width) * devicePixelRatio < 2;
    context.drawImage(this.#canvas, 0, 0, width, height, left, top, right - left, bottom - top);
  }
}

/**
 * Calls `visit` with the value and the top left corner of each cell on the screen.
 * @type {(raster: Raster, size: number, visit: (value: number, x: number, y: number) => void) => void}
 */
export function forEachInView({ area, width, height, values }, size, visit) {
  const [left, top] = placeOf(area);
  const [columns, rows] = [Math.min(width, (innerWidth - left) / size), Math.min(height, (innerHeight - top) / size)];
  for (let row = Math.max(0, Math.floor(-top / size)); row < rows; row++) {
    for (let column = Math.max(0, Math.floor(-left / size)); column < columns; column++) {
      visit(values[row * width + column], left + column * size, top + row * size);
    }
  }
}
