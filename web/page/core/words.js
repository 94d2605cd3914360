// Numbers and faults as people read them.

import { make } from "./dom.js";

/** @import { Fault } from "./types.js" */

const GROUPING = new Intl.NumberFormat("en-US");

/** @type {(number: bigint | number | string) => string} */
export const grouped = (number) => GROUPING.format(BigInt(number));

/**
 * A whole number, or about it if it has more than `most` digits.
 * @type {(number: bigint | number | string, most?: number) => string}
 */
export function abridged(number, most = 12) {
  const digits = `${number}`;
  if (digits.length <= most) return grouped(number);
  const [mantissa, carry] = Number(`${digits[0]}.${digits.slice(1, 9)}`)
    .toExponential(2)
    .split("e");
  const about = /[1-9]/.test(digits.slice(3)) ? "≈" : "";
  return `${about}${Number(mantissa)}e${digits.length - 1 + Number(carry)}`;
}

/** @type {(count: bigint | number | string, noun: string) => string} */
export const counted = (count, noun) => `${abridged(count)} ${noun}${BigInt(count) === 1n ? "" : "s"}`;

/**
 * The number with this logarithm, to two figures.
 * @type {(log10: number) => HTMLElement}
 */
export function roughly(log10) {
  if (log10 < 6) return make("span", "", grouped(Math.round(Number((10 ** log10).toPrecision(2)))));
  const [mantissa, carry] = (10 ** (log10 % 1)).toExponential(1).split("e");
  const exponent = grouped(Math.floor(log10) + Number(carry));
  return make("span", "", `${mantissa}\u00a0×\u00a010`, make("span", "unseen", "^"), make("sup", "", exponent));
}

/**
 * One of the library's messages as a sentence.
 * @type {(message: string) => string}
 */
export const sentence = (message) =>
  message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : ".");

const LIMITS = {
  time: "Gave up: out of time",
  memory: "Gave up: out of memory",
  reach: "Gave up: beyond reach",
  interrupted: "Stopped early",
};

/** @type {(limit: NonNullable<Fault["gave_up"]>) => string} */
export const gaveUp = (limit) => LIMITS[limit];
