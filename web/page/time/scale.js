// Where generations lie along the timeline. The past takes its left end. Both sides are logarithmic, so that single
// steps near the start and a billion generations fit on one line.

import { greatest, log2 } from "../core/area.js";

const PAST_SHARE = 0.26;
const EDGE = 12;
/** Within about this many generations of the start, the scale is nearly linear. */
const KNEE = 10n;
/** Room to the left of the deepest ancestor, into which the user drags to search. */
const UNEXPLORED = 6n;
const LEAST_HORIZON = 10_000n;

/** @type {(generations: bigint) => number} */
const warp = (generations) => log2(generations + KNEE) - log2(KNEE);

/** @type {(warped: number) => bigint} */
function unwarp(warped) {
  const exponent = warped + log2(KNEE);
  const shift = Math.max(0, Math.floor(exponent) - 50);
  return (BigInt(Math.round(2 ** (exponent - shift))) << BigInt(shift)) - KNEE;
}

/**
 * The last generation on a timeline that holds `generation`: a power of ten.
 * @type {(generation: bigint) => bigint}
 */
export const horizonFor = (generation) =>
  generation <= LEAST_HORIZON ? LEAST_HORIZON : 10n ** BigInt(`${generation - 1n}`.length);

export class Scale {
  /**
   * @param {number} width In pixels.
   * @param {bigint} earliest
   * @param {bigint} horizon
   */
  constructor(width, earliest, horizon) {
    this.first = earliest - greatest(UNEXPLORED, -earliest / 2n);
    this.last = horizon;
    this.start = Math.round(width * PAST_SHARE);
    this.pastWidth = this.start - EDGE;
    this.futureWidth = width - this.start - EDGE;
  }

  /** @param {bigint} generation */
  place(generation) {
    return generation < 0n
      ? this.start - (this.pastWidth * warp(-generation)) / warp(-this.first)
      : this.start + (this.futureWidth * warp(generation)) / warp(this.last);
  }

  /** @param {number} x */
  generationAt(x) {
    const share = x < this.start ? (this.start - x) / this.pastWidth : (x - this.start) / this.futureWidth;
    if (share >= 1) return x < this.start ? this.first : this.last;
    return x < this.start ? -unwarp(share * warp(-this.first)) : unwarp(share * warp(this.last));
  }
}
