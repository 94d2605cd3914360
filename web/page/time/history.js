// Changes to the board, one at a time. The page holds the true copy of each history, so that it can undo, reload,
// and hand its work to a server that has restarted.

import { run } from "../core/jobs.js";
import { activityBar, complain, dismiss, notify } from "../core/messages.js";
import { call, heartbeat, isReachable, Lost, openTab, stopped, tab } from "../core/server.js";
import { coalesced, remembered, Signal } from "../core/signal.js";
import { board, floating, isPlaying, selection } from "../core/state.js";
import { KEPT_VERSION, openStorage } from "../core/storage.js";
import { counted } from "../core/words.js";

/** @import { Kept, Moment } from "../core/storage.js" */
/** @import { Change, Progress, Task } from "../core/types.js" */

const MOST_UNDOS = 200;
const MOST_UNDO_CHARACTERS = 16 << 20;
/** The reason for stopping a move whose outcome is not wanted, since the user is acting on the board on show. */
const STAYING = Symbol();

export const canUndo = new Signal(false);
export const canRedo = new Signal(false);
/** Whether the board is being changed, or is on its way to another generation. */
export const isChanging = new Signal(false);

const generation = remembered("generation", "0");
/** @type {Kept} */
let kept = { version: KEPT_VERSION, saved: "", undone: [], done: [], edited: null };
let keep = async () => {};
let queue = Promise.resolve();
let queued = 0;
/** Stops the move through time that is under way. */
let moving = new AbortController();
/** The group of the last change. */
let lastGroup = /** @type {unknown} */ (undefined);

/** @type {() => Moment} */
const now = () => ({ saved: kept.saved, generation: generation.value });

/**
 * Runs a task that changes the board, with a progress bar if it is slow.
 * @type {(task: Task, label: string, controller?: AbortController, observe?: (progress: Progress) => void) => Promise<Change>}
 */
async function perform(task, label, controller = new AbortController(), observe = () => {}) {
  const bar = activityBar(label, controller);
  /** @type {(progress: Progress) => void} */
  const onProgress = (progress) => {
    bar.onProgress(progress);
    observe(progress);
  };
  return run({ change: task }, { signal: controller.signal, onProgress }).finally(bar.end);
}

/** @type {(change: Change) => Change} */
function accept(change) {
  const { name, rule, grid, population, generation: reached } = change.board;
  if (change.saved !== null) {
    const text = [name || (reached === "0" && counted(population, "cell")), rule, grid].filter(Boolean).join(" · ");
    Object.assign(kept, { saved: change.saved, label: { text, thumbnail: change.thumbnail } });
    keep();
  }
  canUndo.value = kept.done.length > 0;
  canRedo.value = kept.undone.length > 0;
  generation.value = reached;
  board.value = change.board;
  return change;
}

/** @type {(moment: Moment, controller?: AbortController) => Promise<Change>} */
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
      // It has a controller of its own, since the changes that wait for it apply to the generation that it reaches.
      accept(await (kept.saved ? restore(now()) : run({ change: { kind: "begin" } })));
    } catch (error) {
      if (error instanceof Lost) continue;
      // The history that this server cannot take is still there to be undone to.
      complain(error);
      kept.done.push(now());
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

/** Pauses, and stops any run or search. A search shows the deepest ancestor that it has. */
export function halt() {
  isPlaying.value = false;
  moving.abort();
}

/** The same, but the board on show stays, whatever the run or search has reached. */
export function stay() {
  isPlaying.value = false;
  moving.abort(STAYING);
}

/** Pauses, and makes sure that a server has the board on show, for a question about it. Fails if there is no server. */
export async function rest() {
  if (isPlaying.value) {
    isPlaying.value = false;
    await queue;
  }
  try {
    await call("ping", {});
  } catch (error) {
    if (!(error instanceof Lost)) throw error;
    if (!isReachable.value) throw stopped();
    await inTurn(async () => {});
  }
}

/**
 * Moves through time. If a later move or an edit takes over, this one gives nothing.
 * @type {(to: string, label: string, observe?: (progress: Progress) => void) => Promise<Change | null>}
 */
export async function go(to, label, observe) {
  moving.abort();
  const controller = new AbortController();
  moving = controller;
  const change = await inTurn(async () => {
    if (controller.signal.aborted) return null;
    const before = now();
    const moved = await perform({ kind: "go", generation: to }, label, controller, observe);
    if (controller.signal.reason === STAYING) return void accept(await returnTo(before, moved));
    // The cells that were selected are not there in another generation.
    if (moved.board.generation !== before.generation) selection.value = null;
    return accept(moved);
  });
  return (moving === controller && change) || null;
}

/**
 * Undoes a move. A deeper past that it found is kept, unless the board on show was part of the past that it replaced.
 * @type {(before: Moment, moved: Change) => Promise<Change>}
 */
async function returnTo(before, moved) {
  if (moved.board.generation === before.generation) return moved;
  if (moved.saved !== null && before.generation.startsWith("-")) return restore(before);
  return { ...moved, board: (await perform({ kind: "go", generation: before.generation }, "Going back")).board };
}

/**
 * Starts a new history from the board on show. It can be undone.
 * @param {Task | (() => Task | null)} task A function is called when the task's turn comes.
 * @param {object} [options]
 * @param {unknown} [options.group] Changes in a row that have the same group are undone together.
 * @param {boolean} [options.isExample] Whether it brings nothing of the user's own, as a built-in pattern does.
 * @returns {Promise<Change | null>}
 */
export function change(task, { group, isExample = false } = {}) {
  stay();
  if (!isExample) kept.edited = Date.now();
  if (typeof task !== "function") kept.pending = [...(kept.pending ?? []), task];
  if (!tab.value) keep();
  const settle = () => {
    kept.pending = kept.pending?.filter((other) => other !== task);
  };
  return inTurn(async () => {
    const [due, before] = [typeof task === "function" ? task() : task, now()];
    if (!due) return null;
    const changed = await perform(due, "Changing the board");
    settle();
    if ((group === undefined || group !== lastGroup) && changed.saved !== before.saved) remember(before);
    lastGroup = group;
    dismiss();
    floating.value = changed.selection;
    selection.value = changed.selection;
    return accept(changed);
  }).catch((error) => {
    settle();
    keep();
    throw error;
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
  stay();
  return inTurn(async () => {
    const moment = kept[from].at(-1);
    if (!moment) return;
    moving = new AbortController();
    const restored = await restore(moment, moving);
    kept[from].pop();
    kept[to].push(now());
    dismiss();
    [selection.value, lastGroup] = [null, undefined];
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
  const pending = storage?.kept?.pending ?? [];
  kept = { ...(storage?.kept ?? kept), pending: [] };
  keep = coalesced(async () => void (await storage?.keep({ ...kept, generation: generation.value }).catch(warn)));
  tab.subscribe(() => {
    if (tab.value) return;
    keep();
    inTurn(async () => {}).catch(complain);
  });
  const attached = inTurn(async () => {}).catch(complain);
  await Promise.all([attached, ...pending.map((task) => change(task).catch(complain))]);
  return !storage?.kept;
}
