/**
 * A value that tells its watchers when it is replaced.
 * @template T
 */
export class Signal {
  #value;
  /** @type {(() => void)[]} */
  #watchers = [];

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of this.#watchers) watcher();
  }

  /** @param {() => void} watcher */
  subscribe(watcher) {
    this.#watchers.push(watcher);
  }
}

/**
 * Calls `watcher` now, and whenever one of `signals` changes.
 * @param {{subscribe(watcher: () => void): void}[]} signals
 * @param {() => void} watcher
 */
export function watch(signals, watcher) {
  for (const signal of signals) signal.subscribe(watcher);
  watcher();
}

/**
 * A signal whose small value outlives a reload of this tab.
 * @template T
 * @param {string} name
 * @param {T} initial
 * @returns {Signal<T>}
 */
export function remembered(name, initial) {
  const stored = sessionStorage.getItem(name);
  const signal = new Signal(stored === null ? initial : JSON.parse(stored));
  signal.subscribe(() => sessionStorage.setItem(name, JSON.stringify(signal.value)));
  return signal;
}

/**
 * Wraps `work` so that calls never overlap. Those made while it runs share one more run, and wait for it.
 * @param {() => Promise<void>} work
 * @returns {() => Promise<void>}
 */
export function coalesced(work) {
  let last = Promise.resolve();
  let isQueued = false;
  const start = () => {
    isQueued = false;
    return work();
  };
  return () => {
    if (!isQueued) {
      isQueued = true;
      last = last.then(start, start);
    }
    return last;
  };
}
