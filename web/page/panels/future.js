// The panel that says what the pattern becomes.

import { button, make, portrait } from "../core/dom.js";
import { complain } from "../core/messages.js";
import { counted, gaveUp, grouped } from "../core/words.js";
import { goTo } from "../time/travel.js";
import { hint, Question, sure, unsure } from "./question.js";

/** @import { Child } from "../core/dom.js" */
/** @import { Fault, Figure } from "../core/types.js" */

/**
 * @typedef {object} Fate
 * @property {string} summary
 * @property {{proved: boolean} | null} growth
 * @property {number | null} peak_generation Nothing if it is too far off to write down.
 * @property {number} peak_population
 * @property {number} final_generation
 * @property {number} final_population
 * @property {number | null} lifespan
 * @property {number | null} period
 * @property {{start: number, period: number, displacement: [number, number]} | null} cycle
 * @property {Fault["gave_up"]} gave_up
 */

/**
 * @typedef {object} Kind
 * @property {string | null} apgcode
 * @property {string} description
 * @property {string | null} name
 * @property {number} count
 * @property {number} period
 * @property {[number, number]} displacement
 */

/** @type {(generation: number) => HTMLElement} */
const linkTo = (generation) =>
  button("link", `generation ${grouped(generation)}`, () => goTo(BigInt(generation)).catch(complain));

/** @type {(term: string, ...description: Child[]) => HTMLElement[]} */
const fact = (term, ...description) => [make("dt", "", term), make("dd", "", ...description)];

/** @type {(displacement: [number, number]) => boolean} */
const moves = (displacement) => displacement.some((cells) => cells !== 0);

/** @type {(fate: Fate) => Child[]} */
function describeCycle({ cycle, period, final_population }) {
  if (period === null) return ["None was found so far."];
  if (final_population === 0) return ["It dies out."];
  if (!cycle) {
    const population = period === 1 ? "stays the same" : `repeats every ${counted(period, "generation")}`;
    return [`The population ${population}, but the pattern was not seen to repeat as a whole.`];
  }
  const [across, down] = cycle.displacement;
  const shift = [
    across && `${Math.abs(across)} ${across > 0 ? "right" : "left"}`,
    down && `${Math.abs(down)} ${down > 0 ? "down" : "up"}`,
  ];
  const motion = moves(cycle.displacement) ? `, moved ${shift.filter(Boolean).join(" and ")}` : "";
  const habit =
    cycle.period === 1 && !motion ? "never changes" : `repeats every ${counted(cycle.period, "generation")}`;
  return ["From ", linkTo(cycle.start), `, the whole pattern ${habit}${motion}.`];
}

/** @type {(fate: Fate) => Child[]} */
function describeFate(fate) {
  const { lifespan, gave_up, growth } = fate;
  const certainty = gave_up ? unsure(gaveUp(gave_up)) : sure("Proved");
  const summary = make("p", "", `${fate.summary}.`);
  if (growth) return [growth.proved ? certainty : unsure("Only observed"), summary];
  const settling =
    lifespan === null
      ? [
          `Not known. It was followed for ${counted(fate.final_generation, "generation")}, and may settle later or never.`,
        ]
      : ["It settles at ", linkTo(lifespan), " and then its population repeats for ever."];
  return [
    certainty,
    summary,
    make(
      "dl",
      "facts",
      ...fact(
        "Peak",
        counted(fate.peak_population, "cell"),
        ...(fate.peak_generation === null ? [] : [" at ", linkTo(fate.peak_generation)]),
        gave_up ? ", so far." : ".",
      ),
      ...fact("Lifespan", ...settling),
      ...(lifespan === null ? [] : fact("Final", `${counted(fate.final_population, "cell")}.`)),
      ...fact("Cycle", ...describeCycle(fate)),
    ),
  ];
}

/** @type {(entry: {object: Kind, figure: Figure}) => HTMLElement} */
function describeKind({ object: { apgcode, name, description, count, period, displacement }, figure }) {
  const nature = moves(displacement)
    ? `spaceship: moves on every ${counted(period, "generation")}`
    : period === 1
      ? "still life: never changes"
      : `oscillator: repeats every ${counted(period, "generation")}`;
  const title = make(name || !apgcode ? "b" : "code", "", name ?? apgcode ?? description);
  title.title = apgcode ?? "";
  return make(
    "li",
    "",
    portrait(figure),
    make("div", "", title, apgcode ? hint(nature) : ""),
    make("b", "", `× ${grouped(count)}`),
  );
}

/** @type {(census: {objects: {object: Kind, figure: Figure}[], unlisted: number, gave_up: Fault["gave_up"]}) => Child[]} */
const describeCensus = ({ objects, unlisted, gave_up }) => [
  gave_up && unsure(gaveUp(gave_up)),
  gave_up && make("p", "", "It was not seen to settle, so its census is not known in full."),
  objects.length > 0 ? make("ul", "objects", ...objects.map(describeKind)) : !gave_up && "No objects were found.",
  unlisted > 0 && hint(`And ${counted(unlisted, "rarer kind")}, which the command lists.`),
];

export function startFuturePanel() {
  const [fate, census] = [new Question("fate", "history"), new Question("census", "history")];
  fate.askWhileOpen("future", () => fate.ask({ kind: "fate" }, "Following the population", describeFate));
  census.askWhileOpen("future", () => census.ask({ kind: "census" }, "Waiting for it to settle", describeCensus));
}
