// Telling the user things: notices over the board, faults beside fields, and the progress of long work.

import { button, byId, make } from "./dom.js";
import { setIcon } from "./icons.js";
import { isReachable, Lost, Refusal } from "./server.js";
import { watch } from "./signal.js";
import { board, welcome } from "./state.js";
import { abridged, gaveUp, sentence } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Fault, Progress } from "./types.js" */

/** Work that is quicker than this shows no progress. */
const BRIEF_MS = 250;
const GLANCE_MS = 2500;

/** The stamp of the board that the notice is about, if it holds for that board only. */
let subject = "";

/** @type {(title: string, text: string, options?: {tone?: string, actions?: Child[], isAboutBoard?: boolean}) => HTMLElement} */
export function notify(title, text, { tone = "", actions = [], isAboutBoard = false } = {}) {
  subject = isAboutBoard ? board.value.stamp : "";
  const words = make("p", "", make("b", "", title), text);
  const close = setIcon(button("", null, dismiss), "close", "Dismiss");
  const notice = make("div", `notice card ${tone}`, make("div", "", words, ...actions), close);
  byId("notice").replaceChildren(notice);
  return notice;
}

/** @type {(text: string) => void} */
export function mention(text) {
  const notice = notify("", text);
  setTimeout(() => notice.remove(), GLANCE_MS);
}

export function dismiss() {
  if (byId("notice").contains(document.activeElement)) byId("board").focus({ preventScroll: true });
  byId("notice").replaceChildren();
}

/**
 * What went wrong, or nothing if it is the connection, which has a message of its own.
 * @type {(error: unknown) => Fault | null}
 */
export function faultOf(error) {
  if (error instanceof Lost) return null;
  return error instanceof Refusal ? error : { message: error instanceof Error ? error.message : "", gave_up: null };
}

/** @type {(error: unknown) => void} */
export function complain(error) {
  const fault = faultOf(error);
  if (fault?.gave_up) notify(gaveUp(fault.gave_up), sentence(fault.message), { tone: "gave-up" });
  else if (fault) notify("", sentence(fault.message), { tone: "refused" });
}

/**
 * Does what a field asks for. If that fails, the cause appears beside the field.
 * @type {(field: HTMLElement, act: () => Promise<unknown>) => Promise<void>}
 */
export async function attempt(field, act) {
  const id = `${field.id}-fault`;
  const clear = () => {
    document.getElementById(id)?.remove();
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  };
  clear();
  try {
    await act();
  } catch (error) {
    const fault = faultOf(error);
    if (!fault) return;
    clear();
    (field.closest(".row") ?? field).after(
      Object.assign(make("p", "fault", sentence(fault.message)), { id, role: "alert" }),
    );
    field.ariaInvalid = "true";
    field.setAttribute("aria-describedby", id);
    field.addEventListener("input", clear, { once: true });
  }
}

/** @type {(form: string, field: HTMLElement, act: () => Promise<unknown>) => void} */
export function onSubmit(form, field, act) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(field, act);
  });
}

/**
 * A label, a bar and a button to stop, which are handed to `show` once the work has taken a while.
 * @param {string} label
 * @param {AbortController} controller
 * @param {(element: HTMLElement) => void} show
 */
export function progressBar(label, controller, show) {
  const [detail, bar, began] = [make("span", "hint"), make("progress", ""), performance.now()];
  bar.ariaLabel = label;
  const stop = button("solid", "Stop", () => controller.abort());
  const element = make("div", "working", make("p", "", `${label} `, detail), bar, stop);
  // A screen reader should not recite every second.
  element.ariaLive = "off";
  const timer = setTimeout(() => show(element), BRIEF_MS);
  return {
    /** @type {(progress: Progress) => void} */
    onProgress({ task, done, total }) {
      const seconds = Math.round((performance.now() - began) / 1000);
      const amount = `${abridged(done)}${total ? ` of ${abridged(total)}` : ""}`;
      detail.textContent = task ? `${task}: ${amount} · ${seconds}\u00a0s` : `${seconds}\u00a0s`;
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    },
    end() {
      clearTimeout(timer);
      element.remove();
    },
  };
}

/**
 * A progress bar over the board.
 * @type {(label: string, controller: AbortController) => ReturnType<typeof progressBar>}
 */
export const activityBar = (label, controller) =>
  progressBar(label, controller, (element) => byId("activity").append(element));

export function startMessages() {
  board.subscribe(() => subject && subject !== board.value.stamp && dismiss());
  welcome.subscribe(() => {
    byId("restart").textContent = `efil serve --port ${welcome.value?.port}`;
  });
  watch([isReachable], () => {
    byId("offline").hidden = isReachable.value;
  });
}
