// The buttons and readings beside the timeline.

import { byId, onClick } from "../core/dom.js";
import { setIcon } from "../core/icons.js";
import { complain, onSubmit } from "../core/messages.js";
import { watch } from "../core/signal.js";
import { board, isPlaying } from "../core/state.js";
import { abridged, grouped } from "../core/words.js";
import { goTo, playOrPause, SPEEDS, speed, step } from "./travel.js";

/** @type {(by: number) => void} */
export function changeSpeed(by) {
  speed.value = Math.min(Math.max(speed.value + by, 0), SPEEDS.length - 1);
}

export function startTransport() {
  onClick("to-start", () => goTo(0n).catch(complain));
  onClick("step-back", () => step(-1n));
  onClick("step-forward", () => step(1n));
  onClick("play", playOrPause);
  watch([isPlaying], () =>
    setIcon(byId("play"), isPlaying.value ? "pause" : "play", isPlaying.value ? "Pause" : "Play"),
  );

  const speeds = byId("speed", HTMLSelectElement);
  speeds.append(...SPEEDS.map(({ label }) => new Option(label)));
  speeds.addEventListener("change", () => changeSpeed(speeds.selectedIndex - speed.value));
  watch([speed], () => {
    speeds.selectedIndex = speed.value;
  });

  const field = byId("generation", HTMLInputElement);
  let isBeingTyped = false;
  const show = () => {
    if (!isBeingTyped) field.value = abridged(board.value.generation, 10);
    byId("population").textContent = abridged(board.value.population, 10);
    byId("population").title = grouped(board.value.population);
  };
  /** @type {(isTyping: boolean) => void} */
  const setTyping = (isTyping) => {
    isBeingTyped = isTyping;
    show();
  };
  watch([board], show);
  field.addEventListener("focus", () => {
    isPlaying.value = false;
    field.value = grouped(board.value.generation);
    field.select();
  });
  field.addEventListener("input", () => setTyping(true));
  field.addEventListener("blur", () => setTyping(false));
  onSubmit("jump-form", field, async () => {
    await goTo(field.value.trim().replace("−", "-"));
    setTyping(false);
  });
}
