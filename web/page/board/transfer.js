// Patterns coming in: opening, dropping and pasting.

import { fromWire } from "../core/area.js";
import { button, byId, isField, onClick } from "../core/dom.js";
import { complain, mention, notify } from "../core/messages.js";
import { tooLarge } from "../core/server.js";
import { board, tool, welcome } from "../core/state.js";
import { sentence } from "../core/words.js";
import { change, undo } from "../time/history.js";
import { cellAt, fit, holdStill, middleCell, reveal } from "./camera.js";
import { cursor } from "./editing.js";
import { copied } from "./export.js";

/** @import { Cell } from "../core/area.js" */
/** @import { Board, Change } from "../core/types.js" */
/** @typedef {{typed: string} | {bytes: string} | {soup: {width: number, height: number, density: number}}} Content */

/**
 * @typedef {object} Opening
 * @property {boolean} adds Whether it joins the board, and does not replace it.
 * @property {Cell} [at] Where it is added. The default is the middle of the view.
 * @property {object} [options] How it is read.
 * @property {boolean} [isExample]
 * @property {boolean} [wasPasted] Then the user has not said whether to add, and is told.
 * @property {unknown} [group]
 */

/** The last file that replaced the board, and the history that it began. */
let lastFile = /** @type {{file: File, history: string} | null} */ (null);
/** Where the mouse is, while it is over the board. */
let pointer = /** @type {[number, number] | null} */ (null);

/**
 * Opens a pattern as the new board, or adds it as the selection, and brings it into view.
 * @type {(content: Content, opening: Opening) => Promise<void>}
 */
export async function open(content, opening) {
  const { adds, at = middleCell(), options = {}, isExample, group } = opening;
  const before = board.value;
  holdStill();
  const task = { kind: "open", content, options, at: adds ? [`${at.x}`, `${at.y}`] : null };
  const changed = await change(task, { isExample, group });
  if (!changed) return;
  if (changed.selection) {
    tool.value = "select";
    reveal(fromWire(changed.selection));
  } else {
    fit();
  }
  report(changed, before, opening, () =>
    undo()
      .then(() => open(content, { ...opening, adds: !adds }))
      .catch(complain),
  );
}

/** @type {(changed: Change, before: Board, opening: Opening, doOtherwise: () => void) => void} */
function report({ board: { rule, grid }, own_rule, caution }, before, { adds, wasPasted }, doOtherwise) {
  const hasOtherSetting = rule !== before.rule || grid !== before.grid;
  if (!wasPasted && !own_rule && !caution && !hasOtherSetting) return;
  const actions = [button("solid", adds ? "Replace the board instead" : "Add it instead", doOtherwise)];
  if (own_rule) {
    actions.push(button("solid", `Use ${own_rule}`, () => change({ kind: "setting", rule: own_rule }).catch(complain)));
  }
  const text = adds
    ? `Drag it into place.${own_rule ? ` Its own rule is ${own_rule}, and the board's is ${rule}.` : ""}`
    : hasOtherSetting
      ? `The rule and grid are now ${rule} · ${grid}, and were ${before.rule} · ${before.grid}.`
      : "Undo brings the old one back.";
  const title = adds ? "Added to the board" : "Replaced the board";
  notify(title, caution ? `${sentence(caution)} ${text}` : text, { actions, isAboutBoard: true });
}

/** @type {(id: string) => HTMLInputElement} */
const field = (id) => byId(id, HTMLInputElement);

export const formatOption = () => ({ format: field("format").value.trim() || null });

/** @type {(file: File, opening: Opening) => Promise<void>} */
export async function openFile(file, opening) {
  // If it cannot be read as the options stand, changing one tries it again.
  lastFile = opening.adds ? null : { file, history: board.value.history };
  const most = ((welcome.value?.most_bytes ?? Number.POSITIVE_INFINITY) * 3) / 4;
  if (file.size > most) throw tooLarge(most);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  const forPictures = file.type.startsWith("image/") && {
    width: field("picture-width").valueAsNumber || null,
    threshold: field("threshold").value ? field("threshold").valueAsNumber / 100 : null,
    invert: field("invert").checked,
    dither: field("dither").checked,
  };
  const options = { ...formatOption(), ...forPictures, name: file.name };
  await open({ bytes: `${reader.result}`.split(",")[1] ?? "" }, { ...opening, options, group: file });
  if (lastFile) lastFile.history = board.value.history;
}

/** Reads the last file under the present options, unless the board has changed since. */
export async function reopenFile() {
  if (lastFile?.history === board.value.history) await openFile(lastFile.file, { adds: false });
}

/** @type {(data: DataTransfer | null, opening: Opening) => void} */
function receive(data, opening) {
  const [file, text] = [data?.files[0], data?.getData("text/plain").replaceAll("\r\n", "\n")];
  const adds = opening.adds || text === copied.value;
  if (file) openFile(file, opening).catch(complain);
  else if (text) open({ typed: text }, { ...opening, adds, options: formatOption() }).catch(complain);
}

export function startTransfers() {
  byId("board").addEventListener("pointermove", ({ x, y }) => {
    pointer = [x, y];
  });
  byId("board").addEventListener("pointerleave", () => {
    pointer = null;
  });
  onClick("paste", async () => {
    const text = await navigator.clipboard.readText().catch(() => copied.value);
    if (text) open({ typed: text }, { adds: true, wasPasted: true }).catch(complain);
    else mention("There is nothing to paste.");
  });
  addEventListener("paste", (event) => {
    const { clipboardData } = /** @type {ClipboardEvent} */ (event);
    if (isField(event.target) && !clipboardData?.files.length) return;
    event.preventDefault();
    const at = cursor.value ?? (pointer ? cellAt(...pointer) : undefined);
    receive(clipboardData, { adds: tool.value === "select", at, wasPasted: true });
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    receive(event.dataTransfer, { adds: field("adds").checked, at: cellAt(event.x, event.y), wasPasted: true });
  });
}
