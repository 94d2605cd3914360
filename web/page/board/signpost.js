// Showing the way to the live cells when none is in view.

import { fromWire } from "../core/area.js";
import { byId, onClick, onNextFrame } from "../core/dom.js";
import { watch } from "../core/signal.js";
import { board } from "../core/state.js";
import { fit, placeOf, rectangleOf, stage, view } from "./camera.js";
import { frame } from "./frames.js";

function hasMarkOnStage() {
  if (!frame.value) return true;
  const { area, shrink, width, height, shades } = frame.value;
  const [[left, top], room, dot] = [placeOf(area), stage(), 2 ** (view.value.zoom + shrink)];
  /** @type {(pixels: number, length: number, dots: number) => number[]} */
  const span = (pixels, length, dots) => [
    Math.max(0, Math.floor(pixels / dot)),
    Math.min(dots, (pixels + length) / dot),
  ];
  const [[firstX, endX], [firstY, endY]] = [
    span(room.x - left, room.width, width),
    span(room.y - top, room.height, height),
  ];
  for (let y = firstY; y < endY; y++) {
    for (let at = y * width + firstX; at < y * width + endX; at++) if (shades[at]) return true;
  }
  return false;
}

function update() {
  byId("signpost").hidden = board.value.population === "0" || hasMarkOnStage();
  const [[x, y, width, height], room] = [rectangleOf(fromWire(board.value.box)), stage()];
  byId("signpost-arrow").style.rotate = `${Math.atan2(y + height / 2 - room.middleY, x + width / 2 - room.middleX)}rad`;
}

export function startSignpost() {
  onClick("signpost", fit);
  watch([frame], onNextFrame(update));
}
