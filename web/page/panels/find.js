// The form that searches for still lifes, oscillators and spaceships.

import { open } from "../board/transfer.js";
import { button, byId, make, portrait } from "../core/dom.js";
import { complain, onSubmit } from "../core/messages.js";
import { counted, gaveUp } from "../core/words.js";
import { rest } from "../time/history.js";
import { hint, Question, sure, unsure } from "./question.js";

/** @import { Child } from "../core/dom.js" */
/** @import { Fault, Figure, Task } from "../core/types.js" */
/** @typedef {{object: {rle: string, apgcode: string | null, name: string | null, population: number}, figure: Figure}} Found */

/** Each press of "Find more" asks for this many times as many. */
const MORE = 4;

const question = new Question("found", "rule");

/** @type {(found: Found) => HTMLElement} */
function entry({ object: { rle, apgcode, name, population }, figure }) {
  const load = () => open({ typed: rle }, { adds: byId("adds", HTMLInputElement).checked }).catch(complain);
  const title = make("div", "", make(name ? "b" : "code", "", name ?? apgcode), hint(counted(population, "cell")));
  return make("li", "", portrait(figure), title, button("solid", "Use", load));
}

/** @type {(search: Task, limit: number) => Promise<void>} */
async function ask(search, limit) {
  /** @type {(answer: {objects: Found[], gave_up: Fault["gave_up"]}) => Child[]} */
  const describe = ({ objects, gave_up }) => [
    gave_up && unsure(gaveUp(gave_up)),
    objects.length > 0 && make("ul", "objects", ...objects.map(entry)),
    ...(gave_up
      ? [hint(objects.length > 0 ? "There may be more." : "None was found so far, and there may be one.")]
      : objects.length < limit
        ? [sure("Proved"), hint(`There is ${objects.length > 0 ? "no other" : "none"} in that box.`)]
        : [button("link", "Find more", () => ask(search, MORE * limit).catch(complain))]),
  ];
  await rest();
  question.ask({ ...search, limit }, "Searching", describe);
}

export function startFinding() {
  /** @type {(name: string) => number} */
  const number = (name) => byId(`find-${name}`, HTMLInputElement).valueAsNumber;
  onSubmit("find-form", byId("find-period"), () => {
    const [shift, size] = [["across", "down"].map(number), ["width", "height"].map(number)];
    const symmetry = byId("find-symmetry", HTMLSelectElement).value || null;
    return ask({ kind: "find", period: number("period"), shift, size, symmetry }, 1);
  });
}
