// The population curve of the history on show: worked out ahead for a moment, and added to wherever the user goes.

import { greatest, log2 } from "../core/area.js";
import { run } from "../core/jobs.js";
import { Signal } from "../core/signal.js";
import { board } from "../core/state.js";
import { horizonFor } from "./scale.js";

/** @import { Answer } from "../core/types.js" */
/** @typedef {{generation: bigint, population: number}} Point */

/** Lets a run of edits end first. */
const DELAY_MS = 250;
/** A visit adds a point if it is this much further, in powers of two, than the last. */
const LEAST_GAP = 0.02;

/** In order of generation. */
export const curve = new Signal(/** @type {Point[]} */ ([]));
export const horizon = new Signal(horizonFor(0n));

let controller = new AbortController();

/** @type {(signal: AbortSignal) => Promise<void>} */
async function fetchCurve(signal) {
  await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
  if (signal.aborted) return;
  const question = { kind: "curve", horizon: `${horizon.value}` };
  /** @type {Answer<[number, number][]> | null} */
  const answer = await run({ question }, { signal }).catch(() => null);
  // Without an answer, the curve still shows the generations that were visited.
  if (!answer || signal.aborted || answer.history !== board.value.history) return;
  const points = answer.value.map(([generation, population]) => ({ generation: BigInt(generation), population }));
  const last = points.at(-1)?.generation ?? -1n;
  curve.value = [...points, ...curve.value.filter(({ generation }) => generation > last)];
}

export function startCurve() {
  let [history, extent] = ["", ""];
  board.subscribe(() => {
    const generation = BigInt(board.value.generation);
    if (history !== board.value.history) {
      history = board.value.history;
      [curve.value, horizon.value] = [[], horizonFor(0n)];
    }
    horizon.value = greatest(horizon.value, horizonFor(generation));
    const last = curve.value.at(-1)?.generation ?? -1n;
    if (generation > last && (last < 1n || log2(generation) - log2(last) > LEAST_GAP)) {
      curve.value = [...curve.value, { generation, population: Math.min(Number(board.value.population), 1e300) }];
    }
    const needed = `${history} ${board.value.earliest} ${horizon.value}`;
    if (extent === needed) return;
    extent = needed;
    controller.abort();
    controller = new AbortController();
    fetchCurve(controller.signal);
  });
}
