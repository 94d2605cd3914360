import { all, drawing } from "./dom.js";

const LENS = "M17 10.5a6.5 6.5 0 1 1-13 0a6.5 6.5 0 0 1 13 0M15.3 15.3L20 20M8 10.5h5";

/** @type {Record<string, string>} */
const OUTLINES = {
  draw: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  erase: "M9 19l-5-5L14 4l7 7l-8 8zM8.5 9.5l7 7M13 19h7",
  unspecified: "M4 4h16v16H4zM9.5 10a2.5 2.5 0 1 1 3.6 2.2q-1.1.6-1.1 1.4M12 16.5v.1",
  select: "M4 7V4h3M10.5 4h3M17 4h3v3M20 10.5v3M20 17v3h-3M13.5 20h-3M7 20H4v-3M4 13.5v-3",
  pan: "M12 3v18M3 12h18M9 6l3-3l3 3M9 18l3 3l3-3M6 9l-3 3l3 3M18 9l3 3l-3 3",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-3",
  redo: "M16 5l4 4l-4 4M20 9H10a5 5 0 0 0 0 10h3",
  "zoom-in": `${LENS}M10.5 8v5`,
  "zoom-out": LENS,
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M10 10h4v4h-4z",
  turn: "M19 14a7.3 7.3 0 1 1-1.5-7L20 9.5M20 4.5v5h-5",
  "flip-across": "M12 3v18M8.5 7L3 17h5.5zM15.5 7L21 17h-5.5z",
  "flip-down": "M3 12h18M7 8.5L17 3v5.5zM7 15.5L17 21v-5.5z",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  clear: "M6 3h8l5 5v13H6zM14 3v5h5",
  close: "M7 7l10 10M17 7L7 17",
  start: "M5 14a7.3 7.3 0 1 0 1.5-7L4 9.5M4 4.5v5h5",
  back: "M18 6l-9 6l9 6zM6 6v12",
  forward: "M6 6l9 6l-9 6zM18 6v12",
  play: "M8.5 5.5l10 6.5l-10 6.5z",
  pause: "M7.5 6h2v12h-2zM14.5 6h2v12h-2z",
};

/**
 * Draws an icon in a button, and gives it a label and a tooltip that names its key.
 * @type {(button: HTMLElement, name: string, label: string) => HTMLElement}
 */
export function setIcon(button, name, label) {
  button.dataset.icon = name;
  button.ariaLabel = label;
  button.title = button.dataset.key ? `${label} (${button.dataset.key})` : label;
  button.replaceChildren(drawing("0 0 24 24", OUTLINES[name]));
  return button;
}

export function startIcons() {
  for (const button of all("[data-icon]")) setIcon(button, button.dataset.icon ?? "", button.ariaLabel ?? "");
}
