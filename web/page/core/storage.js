// Keeps each tab's record in the browser. It can be too large for session storage, which holds only its key.

/** @import { Figure, Task } from "./types.js" */

/** @typedef {{saved: string, generation: string}} Moment A history, and a generation of it. */

/**
 * All that a tab has made. The optional parts are missing from the records of earlier releases.
 * @typedef {object} Kept
 * @property {number} version
 * @property {string} saved The present history.
 * @property {Moment[]} done
 * @property {Moment[]} undone
 * @property {string} [generation] The one on show when the record was written.
 * @property {Task[]} [pending] Changes that no server has made yet.
 * @property {number | null} [edited] When the user last put something of their own on the board.
 * @property {{text: string, thumbnail: Figure | null}} [label]
 */

/** @typedef {{key: string, kept: Kept, edited: number}} Drawing */

export const KEPT_VERSION = 1;
/** How many records of closed tabs are kept. Those that hold only an example never take a drawing's place. */
const MOST_DRAWINGS = 24;
const MOST_EXAMPLES = 6;
const STORE = "histories";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Takes a key for as long as the page is open, unless another tab has it.
 * @type {(key: string) => Promise<boolean>}
 */
const claim = (key) =>
  new Promise((resolve) => {
    navigator.locks.request(key, { ifAvailable: true }, (lock) => {
      resolve(lock !== null);
      return lock && new Promise(() => {});
    });
  });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

async function store() {
  if (!database) {
    const opening = indexedDB.open("efil", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = outcome(opening);
  }
  return (await database).transaction(STORE, "readwrite").objectStore(STORE);
}

/** @type {(key: string, kept: Kept) => Promise<void>} */
async function put(key, kept) {
  const { transaction } = /** @type {{transaction: IDBTransaction}} */ ((await store()).put(kept, key));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    transaction.commit();
  });
}

/**
 * When a record was last edited, or 0 for never. One that does not say has its key, which starts with its tab's time.
 * @type {(key: string, kept: Kept) => number}
 */
function editedAt(key, { edited, done, undone }) {
  if (edited !== undefined) return edited ?? 0;
  return done.length + undone.length > 0 ? Number.parseInt(key, 10) : 0;
}

/**
 * The records that no open tab has, the last edited first.
 * @type {() => Promise<Drawing[]>}
 */
async function closedRecords() {
  const inUse = new Set((await navigator.locks.query()).held?.map((lock) => lock.name));
  const records = await store();
  const [keys, all] = await Promise.all([outcome(records.getAllKeys()), outcome(records.getAll())]);
  return keys
    .map((key, at) => ({ key: `${key}`, kept: all[at] }))
    .filter(({ key, kept }) => !inUse.has(key) && kept.version === KEPT_VERSION)
    .map(({ key, kept }) => ({ key, kept, edited: editedAt(key, kept) }))
    .reverse()
    .sort((a, b) => b.edited - a.edited);
}

export const recentDrawings = async () => (await closedRecords()).filter(({ edited }) => edited > 0);

/**
 * Makes this tab go on with a drawing, and with all that can be undone in it.
 * @type {(drawing: Drawing) => void}
 */
export function takeUp({ key, kept }) {
  sessionStorage.clear();
  sessionStorage.setItem("record", key);
  sessionStorage.setItem("generation", JSON.stringify(kept.generation ?? "0"));
  location.reload();
}

/** @type {() => Promise<{kept: Kept | undefined, keep: (kept: Kept) => Promise<void>}>} */
export async function openStorage() {
  // A duplicated tab inherits the key of its original, and must go on under one of its own.
  const inherited = sessionStorage.getItem("record");
  /** @type {Kept | undefined} */
  const found = inherited ? await outcome((await store()).get(inherited)) : undefined;
  const kept = found?.version === KEPT_VERSION ? { ...found, edited: editedAt(`${inherited}`, found) } : undefined;
  const key = inherited && kept && (await claim(inherited)) ? inherited : `${Date.now()} ${crypto.randomUUID()}`;
  if (key !== inherited) {
    await claim(key);
    if (kept) await put(key, kept);
    sessionStorage.setItem("record", key);
  }
  const closed = await closedRecords();
  const drawings = closed.filter(({ edited }) => edited > 0);
  const examples = closed.slice(drawings.length);
  for (const old of [...drawings.slice(MOST_DRAWINGS), ...examples.slice(MOST_EXAMPLES)])
    (await store()).delete(old.key);
  return { kept, keep: (record) => put(key, record) };
}
