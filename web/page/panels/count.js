// How many parents the board has and, if there is none, why.

import { fromWire } from "../core/area.js";
import { button, make } from "../core/dom.js";
import { decoded } from "../core/server.js";
import { layer, region } from "../core/state.js";
import { counted, gaveUp, grouped, roughly } from "../core/words.js";
import { noun, onRoomChange, room, showNearest } from "./parents.js";
import { hint, Question, sure, unsure } from "./question.js";

/** @import { Child } from "../core/dom.js" */
/** @import { CellMap, Fault, WireArea } from "../core/types.js" */

/**
 * @typedef {object} Count
 * @property {string | null} exact
 * @property {{log10: number, low: number, high: number} | null} estimate
 * @property {WireArea | null} region Where the parents lie, unless that is a whole bounded grid.
 */

/** @typedef {{is_garden: boolean, orphan: CellMap | null, gave_up: Fault["gave_up"]}} Eden */

/** An exact count with more digits than this is given roughly first. */
const LONGEST_HEADLINE = 15;

const eden = new Question("eden", "stamp", () => {
  if (layer.value?.kind === "orphan") layer.value = null;
});
/** An exact count that was asked for beside an estimate, which stays whatever becomes of it. */
const exactCount = new Question("exact-count", "stamp");
const count = new Question("count", "stamp", () => {
  region.value = null;
  exactCount.clear();
  eden.clear();
});

function askCount() {
  count.ask({ kind: "count", room: room(), exact: false }, `Counting ${noun()}s`, describeCount);
  // Most Gardens of Eden are far too large to count, so this cannot wait for the count.
  if (room().generations === 1) eden.ask({ kind: "eden" }, "Looking for any parent", describeEden);
}

function askExactCount() {
  exactCount.ask(
    { kind: "count", room: room(), exact: true },
    "Counting exactly",
    describeCount,
    "The exact number is not known, and the estimate stands.",
  );
}

/** @type {(count: Count) => Child[]} */
function describeCount({ exact, estimate, region: area }) {
  region.value = area && fromWire(area);
  const where = area ? "inside the dashed line" : "on this grid";
  if (exact !== "0") eden.clear();
  if (estimate) {
    return [
      unsure("Estimate"),
      make("p", "figure", "About ", roughly(estimate.log10), " parents"),
      hint("With 95% confidence, from ", roughly(estimate.low), " to ", roughly(estimate.high), ` lie ${where}.`),
      button("link", "Try to count them exactly", askExactCount),
    ];
  }
  const digits = exact ?? "0";
  // Whether there is a parent further out is for the other answer to say.
  if (digits === "0" && area) return [hint(`It is proved that no ${noun()} lies ${where}.`)];
  if (digits === "0") return [sure("Proved"), make("p", "figure", `No ${noun()}s`)];
  const isLong = digits.length > LONGEST_HEADLINE;
  const headline = isLong
    ? [roughly(Math.log10(Number(`0.${digits.slice(0, 9)}`)) + digits.length), ` ${noun()}s`]
    : [`${grouped(digits)} ${noun()}${digits === "1" ? "" : "s"}`];
  return [sure("Exact count"), make("p", "figure", ...headline), isLong && hint(`That is exactly ${grouped(digits)}.`)];
}

/** @type {(eden: Eden) => Child[]} */
function describeEden({ is_garden, orphan, gave_up }) {
  if (!is_garden) return [make("p", "figure", "It has a parent"), hint("Given room enough. Step back to see one.")];
  count.stop();
  const values = decoded(orphan?.values ?? "");
  if (orphan) layer.value = { kind: "orphan", area: fromWire(orphan.area), values };
  return [
    sure("Proved"),
    make("p", "figure garden", "No parents"),
    make("p", "", "This is a ", make("dfn", "", "Garden of Eden"), ": no board of any size turns into it."),
    orphan &&
      hint(
        `The ${counted(values.filter(Boolean).length, "cell")} in red are an `,
        make("dfn", "", "orphan"),
        ": they cannot arise together, whatever lies around them.",
        gave_up && ` (${gaveUp(gave_up)}, so a smaller one may exist.)`,
      ),
    button("backward", "Find the nearest board with a parent", showNearest),
  ];
}

export function startCounting() {
  count.askWhileOpen("past", askCount);
  onRoomChange(askCount);
}
