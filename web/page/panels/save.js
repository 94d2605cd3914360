// The panel that takes the board away: to the clipboard, as a file or a picture, or as a command.

import { copy, download } from "../board/export.js";
import { byId, make, onClick, present } from "../core/dom.js";
import { complain } from "../core/messages.js";
import { watch } from "../core/signal.js";
import { board, welcome } from "../core/state.js";
import { commandLine, foldedCommand, hint, Question } from "./question.js";

const FUTURE_LENGTH = "100";

/** @type {(id: string) => HTMLInputElement} */
const field = (id) => byId(id, HTMLInputElement);
const length = field("gif-generations");

/** @type {(extension: string) => object} */
function style(extension) {
  const plays = ["gif", "html"].includes(extension);
  if (!plays && !["png", "svg"].includes(extension)) return {};
  return {
    generations: plays ? length.value.trim() || length.placeholder : null,
    fps: (plays && field("fps").valueAsNumber) || null,
    colors: field("own-colours").checked ? `${field("live-colour").value},${field("dead-colour").value}` : null,
    size: field("picture-size").valueAsNumber || null,
    no_grid_lines: field("no-grid-lines").checked,
  };
}

/** @type {(extension: string) => Promise<void>} */
async function save(extension) {
  const { stamp, command } = await download("board", extension, style(extension));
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
    // An animation of an ancestor ends on the pattern.
    const { generation } = board.value;
    length.placeholder = generation.startsWith("-") ? generation.slice(1) : FUTURE_LENGTH;
  });
  const command = new Question("board-command", "stamp");
  command.askWhileOpen("save", () =>
    command.ask({ kind: "command" }, "Writing the command", ({ line, is_search }) => [
      hint(is_search ? "This finds an ancestor as deep as the one on show." : "This prints the board on show."),
      commandLine(line),
    ]),
  );
}
