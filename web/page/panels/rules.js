// The panel that chooses the rule and the grid.

import { fit } from "../board/camera.js";
import { all, byId } from "../core/dom.js";
import { onSubmit } from "../core/messages.js";
import { board } from "../core/state.js";
import { change } from "../time/history.js";

export function startRulesPanel() {
  for (const setting of /** @type {const} */ (["rule", "grid"])) {
    const field = byId(setting, HTMLInputElement);
    const chips = all(`#${setting}-form .chips button`);
    let shown = "";
    const show = () => {
      shown = board.value[setting];
      field.value = shown;
      for (const chip of chips) chip.ariaPressed = `${chip.getAttribute("value") === shown}`;
    };
    board.subscribe(() => shown === board.value[setting] || show());
    onSubmit(`${setting}-form`, field, async () => {
      const { grid } = board.value;
      await change({ kind: "setting", [setting]: field.value });
      show();
      if (grid !== board.value.grid) fit();
    });
    for (const chip of chips) {
      chip.addEventListener("click", () => {
        field.value = chip.getAttribute("value") ?? "";
        field.form?.requestSubmit();
      });
    }
  }
}
