// Patterns going out: to the clipboard, and as files. The work goes on whatever the user does next.

import { isField, make, onClick } from "../core/dom.js";
import { run } from "../core/jobs.js";
import { activityBar, complain, mention, notify } from "../core/messages.js";
import { decoded, Lost, stopped } from "../core/server.js";
import { Signal } from "../core/signal.js";
import { board, selection } from "../core/state.js";
import { sentence } from "../core/words.js";
import { rest } from "../time/history.js";
import { deleteSelection } from "./editing.js";

/** @import { Answer, WireArea } from "../core/types.js" */
/** @typedef {Answer<{bytes: string, caution: string | null}>} Exported */

/** The last selection that was copied. Pasting it adds to the board, whatever the tool. */
export const copied = new Signal("");

/** @type {(request: object, label: string) => Promise<Exported>} */
async function exported(request, label) {
  await rest();
  const controller = new AbortController();
  const { onProgress, end } = activityBar(label, controller);
  try {
    return await run({ question: { kind: "export", ...request } }, { signal: controller.signal, onProgress });
  } catch (error) {
    throw error instanceof Lost ? stopped() : error;
  } finally {
    end();
  }
}

/**
 * Downloads the board on show, or the start of the timeline.
 * @type {(about: "board" | "start", extension: string, options?: object) => Promise<Exported>}
 */
export async function download(about, extension, options = {}) {
  const [link, name] = [make("a", ""), `${about}.${extension}`];
  const answer = await exported({ about, extension, ...options }, `Making ${name}`);
  link.href = URL.createObjectURL(new Blob([decoded(answer.value.bytes)]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  if (answer.value.caution) notify(`Saved as ${name}`, sentence(answer.value.caution));
  else mention(`Saved as ${name}.`);
  return answer;
}

/**
 * Puts the board, or an area of it, on the clipboard.
 * @type {(area: WireArea | null) => Promise<void>}
 */
export async function copy(area) {
  // RLE has no letter for an unspecified cell.
  const extension = board.value.has_unspecified ? "cells" : "rle";
  const text = new TextDecoder().decode(decoded((await exported({ extension, area }, "Copying")).value.bytes));
  if (area) copied.value = text;
  await navigator.clipboard.writeText(text);
  mention(extension === "rle" ? "Copied as RLE." : "Copied as rows of text, which can hold unspecified cells.");
}

export function startExports() {
  onClick("copy", () => copy(selection.value).catch(complain));
  for (const type of /** @type {const} */ (["copy", "cut"])) {
    addEventListener(type, (event) => {
      if (isField(event.target) || !getSelection()?.isCollapsed) return;
      event.preventDefault();
      copy(selection.value).then(() => type === "cut" && deleteSelection(), complain);
    });
  }
}
