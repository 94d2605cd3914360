// The style sheet's colours, for the canvases.

import { Signal } from "./signal.js";

function read() {
  const style = getComputedStyle(document.documentElement);
  /** @type {(name: string) => string} */
  const colour = (name) => style.getPropertyValue(`--${name}`);
  return {
    ground: colour("ground"),
    beyond: colour("beyond"),
    line: colour("line"),
    card: colour("card"),
    ink: colour("ink"),
    faint: colour("faint"),
    past: colour("past"),
    pastCell: colour("past-cell"),
    pastWash: colour("past-wash"),
    future: colour("future"),
    futureWash: colour("future-wash"),
    unspecified: colour("unspecified"),
    focus: colour("focus"),
    fault: colour("fault"),
    font: style.fontFamily,
  };
}

export const theme = new Signal(read());

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  theme.value = read();
});
