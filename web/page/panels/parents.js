// Laying a chosen parent over the board, or what all parents share.

import { FORCED } from "../board/layers.js";
import { fromWire } from "../core/area.js";
import { button, byId, make, onClick } from "../core/dom.js";
import { complain } from "../core/messages.js";
import { decoded } from "../core/server.js";
import { remembered, watch } from "../core/signal.js";
import { board, layer, panel } from "../core/state.js";
import { counted, gaveUp, grouped } from "../core/words.js";
import { change, rest } from "../time/history.js";
import { hint, Question, sure, unsure } from "./question.js";

/** @import { Child } from "../core/dom.js" */
/** @import { CellMap, Fault, Figure, Task } from "../core/types.js" */

/**
 * A pattern to lay over the board, and a history that has it at `generation`.
 * @typedef {object} Offer
 * @property {Figure} figure
 * @property {string} population
 * @property {string} saved
 * @property {string} generation
 * @property {"continues" | "restarts" | "spills"} fit How that history stands to the present one.
 */

/**
 * @typedef {object} Choice
 * @property {Offer} offer
 * @property {number} mismatches
 * @property {number} index Its place in the list of parents, from 1.
 * @property {number | null} total How many there are, once the list has come round to the first again.
 * @property {boolean | null} optimal
 * @property {"exact" | "approximate" | null} uniform
 */

/** What is laid over the board, so that a reload can ask for it again. */
const asked = remembered("layer", /** @type {{task: Task, label: string} | null} */ (null));
const question = new Question("layer", "stamp", () => {
  if (layer.value?.kind !== "orphan") layer.value = null;
});
/** How many parents of this board "Another one" has shown. */
let listed = 0;

/** How far back the panel looks, and where the ancestors may lie. */
export function room() {
  const depth = byId("depth", HTMLInputElement);
  const generations = depth.validity.valid ? depth.valueAsNumber || 1 : 1;
  return { scope: byId("scope", HTMLSelectElement).value, generations };
}

/** What the panel looks for. */
export const noun = () => (room().generations === 1 ? "parent" : "ancestor");

/** @type {(act: () => void) => void} */
export function onRoomChange(act) {
  for (const id of ["scope", "depth"]) byId(id).addEventListener("change", act);
}

/** @type {(task: Task, label: string) => Promise<void>} */
async function ask(task, label) {
  try {
    await rest();
  } catch (error) {
    return complain(error);
  }
  asked.value = { task, label };
  question.ask({ ...task, room: room() }, label, (value) => DESCRIBE[task.kind](value, task));
}

export const showNearest = () => ask({ kind: "nearest" }, "Looking for the nearest board");

/** @type {(offer: Offer, label: string) => Child[]} */
function present({ figure, saved, generation }, label) {
  if (figure.cells) layer.value = { kind: "cells", area: fromWire(figure.area), cells: figure.cells };
  const adopt = () => change({ kind: "restore", saved, generation }).catch(complain);
  return [!figure.cells && hint("It has too many cells to lay over the board."), button("backward", label, adopt)];
}

/** @type {(choice: Choice | null, task: Task) => Child[]} */
function describeParent(choice, task) {
  const which = /** @type {{choice: string} | undefined} */ (task.which)?.choice;
  if (!choice) {
    const kind = which === "symmetric" ? `${noun()} with that symmetry` : noun();
    return [sure("Proved"), make("p", "", `There is no ${kind} in the room allowed.`)];
  }
  const { index, total, optimal, uniform } = choice;
  if (which === "listed") listed = index;
  const captions = {
    listed: [sure(`Number ${grouped(index)}`), total !== null && hint(`There are no more than ${grouped(total)}.`)],
    symmetric: [sure("Symmetric")],
    smallest: [optimal ? sure("Proved smallest") : unsure("Smallest so far")],
    random:
      uniform === "exact"
        ? [sure("Drawn at random"), hint(`Every ${noun()} was equally likely.`)]
        : [unsure("Drawn at random"), hint(`Every ${noun()} was about equally likely.`)],
  };
  const [badge, remark = null] = captions[/** @type {keyof typeof captions} */ (which)];
  const { population, fit } = choice.offer;
  const outcome = fit === "spills" ? "this board with more cells outside its box" : "this board";
  const steps = room().generations > 1 ? `, in ${counted(room().generations, "generation")}` : "";
  const text = make("p", "", `The ${counted(population, "cell")} in amber turn into ${outcome}${steps}.`);
  const label = fit === "continues" ? `Step back to this ${noun()}` : "Start a new timeline from it";
  return [badge, text, remark, ...present(choice.offer, label)];
}

/** @type {(choice: Choice) => Child[]} */
const describeNearest = (choice) => [
  choice.optimal ? sure("Proved nearest") : unsure("Nearest so far"),
  make("p", "", `The board in amber has a parent, and differs from this one in ${counted(choice.mismatches, "cell")}.`),
  ...present(choice.offer, "Use that board"),
];

/** @type {(forced: {map: CellMap, gave_up: Fault["gave_up"]} | null, task: Task) => Child[]} */
function describeForced(forced, task) {
  if (!forced) return describeParent(null, task);
  const values = decoded(forced.map.values);
  layer.value = { kind: "forced", area: fromWire(forced.map.area), values };
  const isAllFree = values.every((value) => value === 0);
  /** @type {(className: string, value: number, meaning: string) => Child} */
  const entry = (className, value, meaning) =>
    make("li", className, `${grouped(values.filter((other) => other === value).length)} ${meaning}`);
  return [
    forced.gave_up ? unsure(gaveUp(forced.gave_up)) : sure("Proved"),
    make(
      "p",
      "",
      "A cell is ",
      make("dfn", "", "forced"),
      ` if all ${noun()}s agree on it.`,
      isAllFree && " Here, none is.",
    ),
    make(
      "ul",
      "legend",
      entry("live", FORCED.live, `live in every ${noun()}`),
      entry("dead", FORCED.dead, `dead in every ${noun()}`),
      entry("free", 0, "can be either"),
      forced.gave_up && entry("undecided", FORCED.undecided, "not decided yet"),
    ),
  ];
}

/** @type {(chances: CellMap | null, task: Task) => Child[]} */
function describeChances(chances, task) {
  if (!chances) return describeParent(null, task);
  layer.value = { kind: "chances", area: fromWire(chances.area), values: decoded(chances.values) };
  return [
    unsure("Estimate"),
    make("p", "", "How often each cell is live, among all the parents."),
    make("p", "ramp hint", "never", make("span", ""), "always"),
  ];
}

/** @type {Record<string, (value: any, task: Task) => Child[]>} */
const DESCRIBE = { parent: describeParent, nearest: describeNearest, forced: describeForced, chances: describeChances };

export function startParents() {
  /** @type {(id: string, label: string, which: () => object) => void} */
  const parentButton = (id, label, which) => onClick(id, () => ask({ kind: "parent", which: which() }, label));
  parentButton("another", "Looking for one", () => ({ choice: "listed", index: listed + 1 }));
  parentButton("random", "Drawing one", () => ({ choice: "random", seed: Math.floor(Math.random() * 1e6) }));
  parentButton("smallest", "Looking for the smallest", () => ({ choice: "smallest" }));
  parentButton("symmetric", "Looking for a symmetric one", () => ({
    choice: "symmetric",
    symmetry: byId("symmetry", HTMLSelectElement).value,
  }));
  onClick("forced", () => ask({ kind: "forced" }, "Comparing them all"));
  onClick("chances", () => ask({ kind: "chances" }, "Weighing all parents"));

  const forget = () => {
    [asked.value, listed] = [null, 0];
    question.clear();
  };
  onRoomChange(forget);
  // Only parents can be weighed.
  const offerChances = () => byId("chances").toggleAttribute("disabled", room().generations > 1);
  onRoomChange(offerChances);
  offerChances();
  panel.subscribe(forget);
  let stamp = "";
  watch([board], () => {
    byId("scope-label").hidden = board.value.columns !== null && board.value.rows !== null;
    if (stamp === board.value.stamp) return;
    if (stamp) forget();
    else if (asked.value) ask(asked.value.task, asked.value.label);
    stamp = board.value.stamp;
  });
}
