// Keeps this tab's histories in the browser. They can be too large for session storage, which holds only their key.

/** How many records are kept, besides those of open tabs. */
const MOST_RECORDS = 12;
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

/** @type {() => Promise<{kept: unknown, keep: (record: unknown) => Promise<void>}>} */
export async function openStorage() {
  const opening = indexedDB.open("efil", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await outcome(opening);
  const store = () => database.transaction(STORE, "readwrite").objectStore(STORE);

  // A duplicated tab inherits the key of its original, and must go on under one of its own.
  const inherited = sessionStorage.getItem("record");
  const kept = inherited ? await outcome(store().get(inherited)) : undefined;
  const key = inherited && (await claim(inherited)) ? inherited : `${Date.now()} ${crypto.randomUUID()}`;
  /** @type {(record: unknown) => Promise<void>} */
  const keep = (record) =>
    new Promise((resolve, reject) => {
      const { transaction } = /** @type {{transaction: IDBTransaction}} */ (store().put(record, key));
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
      transaction.commit();
    });
  if (key !== inherited) {
    await claim(key);
    if (kept) await keep(kept);
    sessionStorage.setItem("record", key);
  }

  const inUse = new Set((await navigator.locks.query()).held?.map((lock) => lock.name));
  const idle = (await outcome(store().getAllKeys())).filter((other) => !inUse.has(`${other}`));
  for (const old of idle.slice(0, -MOST_RECORDS)) store().delete(old);
  return { kept, keep };
}
