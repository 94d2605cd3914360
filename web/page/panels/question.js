// A place for one answer. It shows progress while it waits, and empties when the board that it is about has gone.

import { download } from "../board/export.js";
import { button, byId, make, present } from "../core/dom.js";
import { run } from "../core/jobs.js";
import { complain, faultOf, mention, progressBar } from "../core/messages.js";
import { watch } from "../core/signal.js";
import { board, isPlaying, panel } from "../core/state.js";
import { gaveUp, sentence } from "../core/words.js";
import { isChanging } from "../time/history.js";

/** @import { Child } from "../core/dom.js" */
/** @import { Answer, Command, Fault, Task } from "../core/types.js" */

/** Lets a run of steps or edits end before a panel asks its questions. */
const SETTLE_MS = 120;

/** @type {(text: string) => HTMLElement} */
export const sure = (text) => make("span", "badge", text);

/** @type {(text: string) => HTMLElement} */
export const unsure = (text) => make("span", "badge unsure", text);

/** @type {(...children: Child[]) => HTMLElement} */
export const hint = (...children) => make("p", "hint", ...children);

/** @type {(command: Command) => HTMLElement} */
export function commandLine({ line, file }) {
  const copy = () => navigator.clipboard.writeText(line).then(() => mention("Copied the command."), complain);
  const [code, copier] = [make("code", "", line), button("link", "Copy", copy)];
  copier.ariaLabel = "Copy the command";
  const saver = file && button("link", `save ${file.join(".")}`, () => download(...file).catch(complain));
  const advice = saver && hint("The pattern is too large for a command line, so first ", saver, ".");
  return make("div", "", make("div", "command", code, copier), advice);
}

/** @type {(command: Command | null) => Child} */
export const foldedCommand = (command) =>
  command && make("details", "", make("summary", "", "The same from the command line"), commandLine(command));

export class Question {
  #box;
  #about;
  #onClear;
  #controller = new AbortController();
  /** The stamp, history or rule that was asked about, or nothing. */
  #subject = "";

  /**
   * @param {string} id
   * @param {"stamp" | "history" | "rule"} about Whether answers hold for one board, a whole history, or any under its rule.
   * @param {() => void} [onClear]
   */
  constructor(id, about, onClear) {
    this.#box = byId(id);
    this.#about = about;
    this.#onClear = onClear;
    board.subscribe(() => this.#subject && this.#subject !== board.value[about] && this.clear());
  }

  stop() {
    this.#controller.abort();
  }

  clear() {
    this.stop();
    this.#controller = new AbortController();
    this.#subject = "";
    this.#box.replaceChildren();
    this.#onClear?.();
  }

  /**
   * @param {Task} task
   * @param {string} label What is being done.
   * @param {(value: any) => Child[]} render Is called only for an answer that still holds.
   * @param {string} [ifUnknown] What to say if the work gives up, in place of the library's words.
   */
  async ask(task, label, render, ifUnknown) {
    // The panel keeps its height meanwhile, so that a button which is pressed again stays under the pointer.
    const section = /** @type {HTMLElement} */ (this.#box.parentElement);
    section.style.minHeight = `${section.offsetHeight}px`;
    this.clear();
    const controller = this.#controller;
    const isCurrent = () => this.#controller === controller;
    this.#subject = board.value[this.#about];
    const bar = progressBar(label, controller, (element) => isCurrent() && this.#show([element]));
    try {
      /** @type {Answer<unknown>} */
      const answer = await run({ question: task }, { signal: controller.signal, onProgress: bar.onProgress });
      if (!isCurrent() || answer[this.#about] !== this.#subject) return;
      const { value, covers, command } = answer;
      this.#show([...render(value), covers && hint(sentence(covers)), foldedCommand(command)]);
    } catch (error) {
      const fault = faultOf(error);
      if (fault && isCurrent()) this.#show(explained(fault, () => this.ask(task, label, render, ifUnknown), ifUnknown));
    } finally {
      bar.end();
      section.style.minHeight = "";
    }
  }

  /**
   * Calls `ask` whenever a panel is open and the board has come to rest with no answer.
   * @param {string} name
   * @param {() => void} ask
   */
  askWhileOpen(name, ask) {
    let timer = 0;
    watch([panel, board, isPlaying, isChanging], () => {
      clearTimeout(timer);
      const isMoving = this.#about === "stamp" && (isPlaying.value || isChanging.value);
      if (panel.value !== name || isMoving || this.#subject || !board.value.stamp) return;
      if (isPlaying.value) ask();
      else timer = setTimeout(ask, SETTLE_MS);
    });
    panel.subscribe(() => panel.value === name || this.clear());
  }

  /** @param {Child[]} children */
  #show(children) {
    this.#box.replaceChildren(...present(children));
    if (this.#box.matches(".brought-into-view")) this.#box.scrollIntoView({ block: "nearest" });
  }
}

/** @type {(fault: Fault, retry: () => void, ifUnknown?: string) => Child[]} */
function explained({ message, gave_up }, retry, ifUnknown) {
  if (!gave_up) return [make("p", "fault", sentence(message))];
  return [
    unsure(gaveUp(gave_up)),
    make("p", "", ifUnknown ?? "The answer is not known."),
    !ifUnknown && gave_up !== "interrupted" && hint(sentence(message)),
    gave_up !== "reach" && button("link", "Try again", retry),
  ];
}
