// Patterns coming in and going out: opening, dropping, and the clipboard.

import { byId, isField, onClick } from "../core/dom.js";
import { run } from "../core/jobs.js";
import { complain, mention } from "../core/messages.js";
import { tooLarge } from "../core/server.js";
import { board, selection, tool, welcome } from "../core/state.js";
import { change } from "../time/history.js";
import { fit, isFollowing, middleCell } from "./camera.js";
import { deleteSelection } from "./editing.js";

/** @import { Answer, WireArea } from "../core/types.js" */
/** @typedef {{typed: string} | {bytes: string} | {soup: number}} Content */

/** The last selection that was copied. Pasting it adds to the board, whatever the tool. */
let copied = "";

/** @type {(base64: string) => Uint8Array<ArrayBuffer>} */
export function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/**
 * Opens a pattern as the new board, or adds it in the middle of the view as the selection.
 * @type {(content: Content, adds: boolean, options?: object) => Promise<void>}
 */
export async function open(content, adds, options = {}) {
  const { x, y } = middleCell();
  if (adds) isFollowing.value = false;
  await change({ kind: "open", content, options, at: adds ? [`${x}`, `${y}`] : null });
  if (adds) tool.value = "select";
  else fit();
}

/** @type {(id: string) => HTMLInputElement} */
const field = (id) => byId(id, HTMLInputElement);

export const formatOption = () => ({ format: field("format").value.trim() || null });

/** @type {(file: File, adds: boolean) => Promise<void>} */
export async function openFile(file, adds) {
  const most = ((welcome.value?.most_bytes ?? Number.POSITIVE_INFINITY) * 3) / 4;
  if (file.size > most) throw tooLarge(most);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  const isPicture = file.type.startsWith("image/");
  const options = isPicture && {
    width: field("picture-width").valueAsNumber || null,
    threshold: field("threshold").value ? field("threshold").valueAsNumber / 100 : null,
    invert: field("invert").checked,
    dither: field("dither").checked,
  };
  await open({ bytes: `${reader.result}`.split(",")[1] ?? "" }, adds, {
    ...formatOption(),
    ...options,
    name: file.name,
  });
}

/**
 * Puts the board, or an area of it, on the clipboard.
 * @type {(area: WireArea | null) => Promise<void>}
 */
export async function copy(area) {
  // RLE has no letter for an unspecified cell.
  const extension = board.value.has_unspecified ? "cells" : "rle";
  /** @type {Answer<{bytes: string}>} */
  const { value } = await run({ question: { kind: "export", extension, area } });
  const text = new TextDecoder().decode(decoded(value.bytes));
  if (area) copied = text;
  await navigator.clipboard.writeText(text);
  mention(extension === "rle" ? "Copied as RLE." : "Copied as rows of text, which can hold unspecified cells.");
}

/** @type {(data: DataTransfer | null, adds: boolean) => void} */
function receive(data, adds) {
  const [file, text] = [data?.files[0], data?.getData("text/plain").replaceAll("\r\n", "\n")];
  if (file) openFile(file, adds).catch(complain);
  else if (text) open({ typed: text }, adds || text === copied, formatOption()).catch(complain);
}

export function startTransfers() {
  onClick("copy", () => copy(selection.value).catch(complain));
  onClick("paste", async () => {
    const text = await navigator.clipboard.readText().catch(() => copied);
    if (text) open({ typed: text }, true).catch(complain);
    else mention("There is nothing to paste.");
  });
  for (const type of /** @type {const} */ (["copy", "cut"])) {
    addEventListener(type, (event) => {
      if (isField(event.target) || !getSelection()?.isCollapsed) return;
      event.preventDefault();
      copy(selection.value).then(() => type === "cut" && deleteSelection(), complain);
    });
  }
  addEventListener("paste", (event) => {
    const { clipboardData } = /** @type {ClipboardEvent} */ (event);
    if (isField(event.target) && !clipboardData?.files.length) return;
    event.preventDefault();
    receive(clipboardData, tool.value === "select");
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    receive(event.dataTransfer, field("adds").checked);
  });
}
