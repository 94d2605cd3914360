// The panel that takes the board away: to the clipboard, as a file or a picture, or as a command.

import { copy, download } from "../board/export.js";
import { byId, make, onClick, present } from "../core/dom.js";
import { complain } from "../core/messages.js";
import { watch } from "../core/signal.js";
import { board, welcome } from "../core/state.js";
import { commandLine, foldedCommand, hint, Question } from "./question.js";

const FUTURE_GIF = "100";

const gifLength = byId("gif-generations", HTMLInputElement);

/** @type {(extension: string) => Promise<void>} */
async function save(extension) {
  const generations = extension === "gif" ? gifLength.value.trim() || gifLength.placeholder : null;
  const { stamp, command } = await download("board", extension, { generations });
  if (stamp === board.value.stamp) byId("saving").replaceChildren(...present([foldedCommand(command)]));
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
    if (extension) save(extension).catch(complain);
  });
  watch([board], () => {
    byId("saving").replaceChildren();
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
