// The timeline: a slider through past and future, with the population curve on it.

import { least } from "../core/area.js";
import { blankContext, byId, onNextFrame } from "../core/dom.js";
import { complain } from "../core/messages.js";
import { Signal, watch } from "../core/signal.js";
import { board, searchDepth } from "../core/state.js";
import { theme } from "../core/theme.js";
import { abridged, counted } from "../core/words.js";
import { curve, horizon } from "./curve.js";
import { Scale } from "./scale.js";
import { goTo, step } from "./travel.js";

const TOP = 6;
const LABEL_HEIGHT = 17;
const LEAST_LABEL_GAP = 52;

const canvas = byId("timeline", HTMLCanvasElement);
/** The generation that the handle is being dragged to. */
const held = new Signal(/** @type {bigint | null} */ (null));

/** The earliest generation known to exist, which a search in progress may have passed. */
const reached = () => least(BigInt(board.value.earliest), BigInt(-(searchDepth.value ?? 0)));
const currentScale = () => new Scale(canvas.clientWidth, reached(), horizon.value);

function paint() {
  const [context, scale, colours] = [blankContext(canvas), currentScale(), theme.value];
  const floor = canvas.clientHeight - LABEL_HEIGHT;
  const known = scale.place(reached());
  context.font = `11px ${colours.font}`;
  context.textAlign = "center";

  context.fillStyle = colours.pastWash;
  context.fillRect(known, 0, scale.start - known, floor);
  paintCurve(context, scale, floor);

  context.lineWidth = 2;
  line(context, colours.future, [scale.start, floor], [scale.place(scale.last), floor]);
  line(context, colours.pastCell, [known, floor], [scale.start, floor]);
  context.setLineDash([2, 4]);
  line(context, colours.pastCell, [known, floor], [scale.place(scale.first), floor]);
  context.setLineDash([]);
  context.lineWidth = 1;
  line(context, colours.faint, [scale.start + 0.5, 0], [scale.start + 0.5, floor + 3]);

  context.fillStyle = colours.past;
  const invitation = ["← search the past", "← past"].find((text) => context.measureText(text).width < known - 16);
  context.fillText(invitation ?? "", known / 2 + 2, floor - 12);
  if (scale.start - known > 26) context.fillText(`${reached()}`, known, floor + 15);
  context.fillStyle = colours.faint;
  context.fillText("start", scale.start, floor + 15);
  for (let power = 10n, lastX = scale.start; power <= scale.last; power *= 10n) {
    const [x, label] = [scale.place(power), abridged(power, 5)];
    if (x - lastX < LEAST_LABEL_GAP) continue;
    context.fillText(label, Math.min(x, canvas.clientWidth - context.measureText(label).width / 2), floor + 15);
    lastX = x;
  }

  const generation = held.value ?? BigInt(board.value.generation);
  const [x, colour] = [scale.place(generation), generation < 0n ? colours.pastCell : colours.ink];
  context.lineWidth = 2;
  line(context, colour, [x, 0], [x, floor]);
  context.beginPath();
  context.arc(x, floor, 5, 0, 2 * Math.PI);
  context.fillStyle = colours.card;
  context.fill();
  context.lineWidth = 3;
  context.stroke();
}

/** @type {(context: CanvasRenderingContext2D, colour: string, from: [number, number], to: [number, number]) => void} */
function line(context, colour, from, to) {
  context.strokeStyle = colour;
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  context.stroke();
}

/** @type {(context: CanvasRenderingContext2D, scale: Scale, floor: number) => void} */
function paintCurve(context, scale, floor) {
  const colours = theme.value;
  const peak = curve.value.reduce((most, { population }) => Math.max(most, population), 1);
  const sides = [
    { points: curve.value.filter(({ generation }) => generation <= 0n), ink: colours.pastCell, wash: colours.pastWash },
    { points: curve.value.filter(({ generation }) => generation >= 0n), ink: colours.future, wash: colours.futureWash },
  ];
  for (const { points, ink, wash } of sides.filter(({ points }) => points.length > 1)) {
    // The square root keeps a small start visible beside a large peak.
    const outline = new Path2D();
    for (const { generation, population } of points) {
      outline.lineTo(scale.place(generation), floor - (floor - TOP) * Math.sqrt(population / peak));
    }
    const body = new Path2D(outline);
    body.lineTo(scale.place(points[points.length - 1].generation), floor);
    body.lineTo(scale.place(points[0].generation), floor);
    Object.assign(context, { fillStyle: wash, strokeStyle: ink, lineWidth: 1.5, lineJoin: "round" });
    context.fill(body);
    context.stroke(outline);
  }
}

/** Dragging shows what is known at once. A search starts only when the handle is let go. */
function startDragging() {
  /** @type {(event: PointerEvent) => void} */
  const drag = (event) => {
    const generation = currentScale().generationAt(event.offsetX);
    if (generation === held.value) return;
    held.value = generation;
    if (generation >= BigInt(board.value.earliest)) goTo(generation).catch(complain);
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag(event);
  });
  canvas.addEventListener("pointermove", (event) => held.value !== null && drag(event));
  canvas.addEventListener("pointerup", () => {
    if (held.value !== null && held.value < BigInt(board.value.earliest)) goTo(held.value).catch(complain);
  });
  canvas.addEventListener("lostpointercapture", () => {
    held.value = null;
  });
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => step(-1n),
  ArrowDown: () => step(-1n),
  ArrowRight: () => step(1n),
  ArrowUp: () => step(1n),
  PageDown: () => step(-10n),
  PageUp: () => step(10n),
  Home: () => goTo(BigInt(board.value.earliest)).catch(complain),
  End: () => goTo(horizon.value).catch(complain),
};

export function startTimeline() {
  const repaint = onNextFrame(paint);
  watch([board, curve, horizon, searchDepth, held, theme], repaint);
  new ResizeObserver(repaint).observe(canvas);
  watch([board, horizon], () => {
    const { generation, population } = board.value;
    canvas.ariaValueMin = `${currentScale().first}`;
    canvas.ariaValueMax = `${horizon.value}`;
    canvas.ariaValueNow = generation;
    canvas.ariaValueText = `generation ${abridged(generation)}, ${counted(population, "live cell")}`;
  });
  startDragging();
  canvas.addEventListener("keydown", (event) => {
    if (!KEYS[event.key]) return;
    event.preventDefault();
    KEYS[event.key]();
  });
}
