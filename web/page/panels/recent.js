// The drawings of tabs that were closed.

import { button, byId, make, portrait } from "../core/dom.js";
import { watch } from "../core/signal.js";
import { panel } from "../core/state.js";
import { recentDrawings, takeUp } from "../core/storage.js";
import { hint } from "./question.js";

/** @import { Drawing } from "../core/storage.js" */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A browser that stores nothing has said so already. */
const drawings = () => recentDrawings().catch(() => []);

/** @type {(drawing: Drawing) => HTMLElement} */
function entry(drawing) {
  const { kept, edited } = drawing;
  const opener = button("solid", portrait(kept.label?.thumbnail ?? null), () => takeUp(drawing));
  opener.append(make("div", "", WHEN.format(edited), hint(kept.label?.text ?? "")));
  return opener;
}

/** A button for the last drawing, if there is one. */
export async function lastDrawingButton() {
  const [last] = await drawings();
  return last ? button("solid", "Go on with your last drawing", () => takeUp(last)) : null;
}

export function startRecent() {
  watch([panel], async () => {
    if (panel.value !== "open") return;
    const entries = (await drawings()).map(entry);
    byId("recent").hidden = entries.length === 0;
    byId("recent-list").replaceChildren(...entries);
  });
}
