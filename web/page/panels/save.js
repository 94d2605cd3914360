// The panel that takes the board away: to the clipboard, as a file or a picture, or as a command.

import { copy, decoded } from "../board/transfer.js";
import { byId, make, onClick } from "../core/dom.js";
import { complain } from "../core/messages.js";
import { watch } from "../core/signal.js";
import { board, welcome } from "../core/state.js";
import { sentence } from "../core/words.js";
import { rest } from "../time/history.js";
import { commandLine, hint, Question } from "./question.js";

const FUTURE_GIF = "100";

const saving = new Question("saving", "stamp");
const gifLength = byId("gif-generations", HTMLInputElement);

/** @type {(extension: string) => Promise<void>} */
async function save(extension) {
  const generations = extension === "gif" ? gifLength.value.trim() || gifLength.placeholder : null;
  /** @type {(file: {bytes: string, caution: string | null}) => (HTMLElement | null)[]} */
  const download = ({ bytes, caution }) => {
    const link = make("a", "");
    link.href = URL.createObjectURL(new Blob([decoded(bytes)]));
    link.download = `board.${extension}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    return [make("p", "", `Saved as ${link.download}.`), caution ? hint(sentence(caution)) : null];
  };
  // The answer is about one board, which playing would take away.
  await rest();
  saving.ask({ kind: "export", extension, generations }, "Making the file", download);
}

export function startSavePanel() {
  onClick("copy-rle", () => copy(null).catch(complain));
  welcome.subscribe(() => {
    const buttons = (welcome.value?.formats ?? []).map(([extension, label]) => {
      const button = make("button", "solid", `${label} `, make("span", "hint", `.${extension}`));
      button.dataset.extension = extension;
      return button;
    });
    byId("files").replaceChildren(...buttons);
  });
  byId("save").addEventListener("click", ({ target }) => {
    const extension = /** @type {Element} */ (target).closest("button")?.dataset.extension;
    if (extension) save(extension);
  });
  watch([board], () => {
    // A GIF of an ancestor ends on the pattern.
    const { generation } = board.value;
    gifLength.placeholder = generation.startsWith("-") ? generation.slice(1) : FUTURE_GIF;
  });
  const command = new Question("board-command", "stamp");
  command.askWhileOpen("save", () =>
    command.ask({ kind: "command" }, "Writing the command", ({ line, is_search }) => [
      hint(is_search ? "This finds an ancestor as deep as the one on show." : "This prints the board on show."),
      commandLine(line),
    ]),
  );
}
