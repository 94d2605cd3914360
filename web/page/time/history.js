// Changes to the board, one at a time. The page holds the true copy of each history, so that it can undo, reload,
// and hand its work to a server that has restarted.

import { byId } from "../core/dom.js";
import { run } from "../core/jobs.js";
import { complain, dismiss, notify, progressBar } from "../core/messages.js";
import { heartbeat, Lost, openTab, tab } from "../core/server.js";
import { coalesced, remembered, Signal } from "../core/signal.js";
import { board, isPlaying, selection } from "../core/state.js";
import { openStorage } from "../core/storage.js";

/** @import { Change, Progress, Task } from "../core/types.js" */
/** @typedef {{saved: string, generation: string}} Moment */
/** @typedef {{version: number, saved: string, undone: Moment[], done: Moment[]}} Kept */

const KEPT_VERSION = 1;
const MOST_UNDOS = 200;
const MOST_UNDO_CHARACTERS = 16 << 20;

export const canUndo = new Signal(false);
export const canRedo = new Signal(false);
/** Whether the board is being changed, or is on its way to another generation. */
export const isChanging = new Signal(false);

const generation = remembered("generation", "0");
/** @type {Kept} */
let kept = { version: KEPT_VERSION, saved: "", undone: [], done: [] };
let keep = async () => {};
let queue = Promise.resolve();
let queued = 0;
let journey = new AbortController();

/**
 * Runs a task that changes the board, with a progress bar if it is slow.
 * @type {(task: Task, label: string, controller: AbortController, observe?: (progress: Progress) => void) => Promise<Change>}
 */
async function perform(task, label, controller, observe) {
  const activity = byId("activity");
  const bar = progressBar(label, controller, (element) => {
    activity.replaceChildren(element);
    activity.hidden = false;
  });
  /** @type {(progress: Progress) => void} */
  const onProgress = (progress) => {
    bar.onProgress(progress);
    observe?.(progress);
  };
  try {
    return await run({ change: task }, { signal: controller.signal, onProgress });
  } finally {
    bar.end();
    activity.hidden = true;
  }
}

/** @type {(change: Change) => Change} */
function accept(change) {
  if (change.saved !== null) {
    kept.saved = change.saved;
    keep();
  }
  canUndo.value = kept.done.length > 0;
  canRedo.value = kept.undone.length > 0;
  generation.value = change.board.generation;
  board.value = change.board;
  return change;
}

/** @type {(moment: Moment, controller: AbortController) => Promise<Change>} */
const restore = (moment, controller) => perform({ kind: "restore", ...moment }, "Restoring the board", controller);

/** Waits for a server that has this tab's history. */
async function attach() {
  while (!tab.value) {
    try {
      await openTab();
    } catch (error) {
      complain(error);
      await heartbeat();
      continue;
    }
    try {
      journey = new AbortController();
      const moment = { saved: kept.saved, generation: generation.value };
      accept(await (kept.saved ? restore(moment, journey) : run({ change: { kind: "begin" } })));
    } catch (error) {
      if (error instanceof Lost) continue;
      // The history that this server cannot take is still there to be undone to.
      complain(error);
      kept.done.push({ saved: kept.saved, generation: generation.value });
      accept(await run({ change: { kind: "begin" } }));
    }
  }
}

/**
 * Does `work` after all that was asked before it, and again if the server is lost meanwhile.
 * @type {<T>(work: () => Promise<T>) => Promise<T>}
 */
function inTurn(work) {
  const persist = async () => {
    for (;;) {
      try {
        await attach();
        return await work();
      } catch (error) {
        if (!(error instanceof Lost)) throw error;
      }
    }
  };
  const leave = () => {
    isChanging.value = --queued > 0;
  };
  isChanging.value = ++queued > 0;
  const result = queue.then(persist);
  queue = result.then(leave, leave);
  return result;
}

/** Pauses, and stops any run or search that is under way. */
export function halt() {
  isPlaying.value = false;
  journey.abort();
}

/** If the board is playing, pauses it and waits for the step in hand. */
export async function rest() {
  if (!isPlaying.value) return;
  isPlaying.value = false;
  await queue;
}

/**
 * Moves through time. A later call takes over, and this one then gives nothing.
 * @type {(to: string, label: string, observe?: (progress: Progress) => void) => Promise<Change | null>}
 */
export async function go(to, label, observe) {
  journey.abort();
  const controller = new AbortController();
  journey = controller;
  const change = await inTurn(async () => {
    if (controller.signal.aborted) return null;
    journey = controller;
    return accept(await perform({ kind: "go", generation: to }, label, controller, observe));
  });
  return journey === controller ? change : null;
}

/**
 * Starts a new history, which can be undone.
 * @param {Task | (() => Task | null)} task A function is called when the task's turn comes.
 * @param {{continues?: boolean}} [options] A change that continues the last is undone together with it.
 * @returns {Promise<Change | null>}
 */
export function change(task, { continues = false } = {}) {
  halt();
  return inTurn(async () => {
    const due = typeof task === "function" ? task() : task;
    if (!due) return null;
    const before = { saved: kept.saved, generation: generation.value };
    const changed = await perform(due, "Changing the board", new AbortController());
    if (!continues && changed.saved !== before.saved) remember(before);
    dismiss();
    selection.value = changed.selection;
    return accept(changed);
  });
}

/** @type {(moment: Moment) => void} */
function remember(moment) {
  kept.undone = [];
  kept.done.push(moment);
  let characters = 0;
  const lastTooOld = kept.done.findLastIndex(({ saved }) => {
    characters += saved.length;
    return characters > MOST_UNDO_CHARACTERS;
  });
  const oldest = Math.max(lastTooOld + 1, kept.done.length - MOST_UNDOS);
  kept.done = kept.done.slice(Math.min(oldest, kept.done.length - 1));
}

/** @type {(from: "done" | "undone", to: "done" | "undone") => Promise<void>} */
function exchange(from, to) {
  halt();
  return inTurn(async () => {
    const moment = kept[from].at(-1);
    if (!moment) return;
    journey = new AbortController();
    const restored = await restore(moment, journey);
    kept[from].pop();
    kept[to].push({ saved: kept.saved, generation: generation.value });
    dismiss();
    selection.value = null;
    accept(restored);
  }).catch(complain);
}

export const undo = () => exchange("done", "undone");
export const redo = () => exchange("undone", "done");

/**
 * Takes up the work that a reload interrupted, or else the server's pattern.
 * @returns {Promise<boolean>} Whether this tab is new.
 */
export async function startHistory() {
  const warn = () => notify("", "This browser has no room to keep the board, so save it before you reload.");
  const storage = await openStorage().catch(() => void warn());
  const found = /** @type {Kept | undefined} */ (storage?.kept);
  if (found?.version === KEPT_VERSION) kept = found;
  keep = coalesced(async () => void (await storage?.keep(kept).catch(warn)));
  const reattach = () => tab.value || inTurn(async () => {}).catch(complain);
  tab.subscribe(reattach);
  await reattach();
  return kept !== found;
}
