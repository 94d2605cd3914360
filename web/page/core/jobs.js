// Work on the server. One short request at a time follows all of this tab's jobs, because a browser has only six
// connections to share among its tabs.

import { call, Lost, parsed, Refusal } from "./server.js";

/** @import { Fault, Progress, Task } from "./types.js" */
/** @typedef {{signal?: AbortSignal, onProgress?: (progress: Progress) => void}} Hooks */
/** @typedef {{id: number, progress?: Progress, result?: unknown, fault?: Fault}} Report */

/** @type {Map<number, Hooks & {resolve: (result: any) => void, reject: (error: unknown) => void}>} */
const pending = new Map();
let lastId = 0;
let requests = 0;

/**
 * Runs a change or a question. Aborting the signal asks it to stop, and it still ends with whatever it has by then.
 * @type {(task: {change: Task} | {question: Task}, hooks?: Hooks) => Promise<any>}
 */
export function run(task, hooks = {}) {
  return new Promise((resolve, reject) => {
    pending.set(++lastId, { ...hooks, resolve, reject });
    exchange([lastId, task]);
  });
}

/** @type {(start?: [id: number, task: object]) => Promise<void>} */
async function exchange(start) {
  const followed = [...pending.keys()];
  const stop = followed.filter((id) => pending.get(id)?.signal?.aborted);
  requests++;
  try {
    for (const report of parsed(await call("jobs", { start, stop }))) take(report);
  } catch (error) {
    for (const id of start && !(error instanceof Lost) ? [start[0]] : followed) {
      pending.get(id)?.reject(error);
      pending.delete(id);
    }
  }
  requests--;
  if (requests === 0 && pending.size > 0) exchange();
}

/** @type {(report: Report) => void} */
function take({ id, progress, result, fault }) {
  const job = pending.get(id);
  if (progress) return job?.onProgress?.(progress);
  pending.delete(id);
  if (fault) job?.reject(new Refusal(fault));
  else job?.resolve(result);
}
