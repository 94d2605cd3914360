// The panel that opens patterns.

import { formatOption, open, openFile } from "../board/transfer.js";
import { byId, onClick } from "../core/dom.js";
import { attempt, complain, onSubmit } from "../core/messages.js";
import { welcome } from "../core/state.js";
import { change } from "../time/history.js";

export function startOpenPanel() {
  const adds = () => byId("adds", HTMLInputElement).checked;

  const words = byId("words", HTMLTextAreaElement);
  onSubmit("words-form", words, () => open({ typed: `text:${words.value}` }, adds()));
  words.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    words.form?.requestSubmit();
  });

  const named = byId("named", HTMLSelectElement);
  welcome.subscribe(() => {
    const names = welcome.value?.names.toSorted() ?? [];
    named.replaceChildren(...names.map((name) => new Option(name.replaceAll("-", " "), name)));
    named.value = "gosper-glider-gun";
  });
  onSubmit("named-form", named, () => open({ typed: named.value }, adds()));

  const text = byId("text", HTMLTextAreaElement);
  onSubmit("text-form", text, () => open({ typed: text.value }, adds(), formatOption()));

  const file = byId("file", HTMLInputElement);
  let chosen = /** @type {File | undefined} */ (undefined);
  // Changing how files are read reads the last one again.
  byId("file-form").addEventListener("change", () => {
    chosen = file.files?.[0] ?? chosen;
    file.value = "";
    attempt(file, async () => chosen && openFile(chosen, adds()));
  });

  const soup = byId("soup", HTMLSelectElement);
  onSubmit("soup-form", soup, () => open({ soup: Number(soup.value) }, adds()));
  onClick("clear", () => change({ kind: "clear" }).catch(complain));
}
