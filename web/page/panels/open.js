// The panel that opens patterns.

import { formatOption, open, openFile, reopenFile } from "../board/transfer.js";
import { byId } from "../core/dom.js";
import { attempt, onSubmit } from "../core/messages.js";
import { welcome } from "../core/state.js";

export function startOpenPanel() {
  const adds = () => byId("adds", HTMLInputElement).checked;

  const words = byId("words", HTMLTextAreaElement);
  onSubmit("words-form", words, () => open({ typed: `text:${words.value}` }, { adds: adds() }));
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
  onSubmit("named-form", named, () => open({ typed: named.value }, { adds: adds(), isExample: true }));

  const text = byId("text", HTMLTextAreaElement);
  onSubmit("text-form", text, () => open({ typed: text.value }, { adds: adds(), options: formatOption() }));

  const file = byId("file", HTMLInputElement);
  byId("file-form").addEventListener("change", () => {
    const chosen = file.files?.[0];
    file.value = "";
    attempt(file, () => (chosen ? openFile(chosen, { adds: adds() }) : reopenFile()));
  });

  const sizes = ["soup-width", "soup-height", "soup-density"].map((id) => byId(id, HTMLInputElement));
  onSubmit("soup-form", sizes[0], () => {
    const [width, height, percent] = sizes.map((size) => size.valueAsNumber);
    return open({ soup: { width, height, density: percent / 100 } }, { adds: adds() });
  });
}
