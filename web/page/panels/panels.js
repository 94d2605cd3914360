// Showing one panel at a time, and keeping what was typed in them over a reload.

import { all, byId, onClick } from "../core/dom.js";
import { dismiss } from "../core/messages.js";
import { remembered, watch } from "../core/signal.js";
import { board, panel } from "../core/state.js";

/** Session storage is small, and a pasted pattern need not be. */
const LONGEST_KEPT = 100_000;

/** @type {(field: HTMLInputElement) => void} */
function keepOverReload(field) {
  const property = field.type === "checkbox" ? "checked" : "value";
  const kept = remembered(`field ${field.id}`, field[property]);
  Object.assign(field, { [property]: kept.value });
  field.addEventListener("input", () => {
    kept.value = field.value.length > LONGEST_KEPT ? "" : field[property];
  });
}

export function startPanels() {
  for (const opener of all("[data-panel]")) {
    const section = byId(opener.dataset.panel ?? "");
    section.tabIndex = -1;
    opener.setAttribute("aria-controls", section.id);
    opener.addEventListener("click", () => {
      panel.value = panel.value === section.id ? "" : section.id;
      dismiss();
      section.focus({ preventScroll: true });
    });
    watch([panel], () => {
      section.hidden = panel.value !== section.id;
      opener.ariaExpanded = `${!section.hidden}`;
    });
  }
  watch([panel], () => {
    byId("panel").hidden = !panel.value;
    byId("panel").scrollTop = 0;
  });
  onClick("close-panel", () => {
    all(`[data-panel=${panel.value}]`)[0].focus();
    panel.value = "";
  });
  for (const field of all("#panel textarea, #panel input:not([type=file], .code), #scope, #symmetry")) {
    keepOverReload(/** @type {HTMLInputElement} */ (field));
  }
  watch([board], () => {
    const { name, rule, grid } = board.value;
    byId("name").textContent = name;
    byId("setting").textContent = rule && `${rule} · ${grid}`;
  });
}
