// Finding and making elements. Text only ever enters the page as text nodes.

/** @import { Figure } from "./types.js" */

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) => [
  .../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector)),
];

/** @typedef {Node | string | null | false} Child */

/** @type {(children: Child[]) => (Node | string)[]} */
export const present = (children) => children.filter((child) => child !== null && child !== false);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...present(children));
  return element;
}

/** @type {(className: string, label: Child, act: () => void) => HTMLButtonElement} */
export function button(className, label, act) {
  const element = make("button", className, label);
  element.type = "button";
  element.addEventListener("click", () => act());
  return element;
}

/** @type {(id: string, act: () => void) => void} */
export const onClick = (id, act) => byId(id).addEventListener("click", () => act());

/** @type {(viewBox: string, outline: string) => SVGSVGElement} */
export function drawing(viewBox, outline) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", outline);
  return svg;
}

/** @type {(figure: Figure | null) => SVGElement} */
export function portrait(figure) {
  const [cells, width, height] = [figure?.cells ?? [], Number(figure?.area[2] ?? 0), Number(figure?.area[3] ?? 0)];
  const side = Math.max(width, height, 4) + 2;
  const squares = cells.map((at, index) => (index % 2 ? `${at}.06h.88v.88h-.88z` : `M${at}.06 `));
  return drawing(`${(width - side) / 2} ${(height - side) / 2} ${side} ${side}`, squares.join(""));
}

/**
 * Whether keys and pastes belong to a field, and not to the board.
 * @type {(target: EventTarget | null) => boolean}
 */
export const isField = (target) =>
  target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=file])");

/**
 * Gives a canvas as many pixels as it covers, and returns its context, cleared and measured in CSS pixels.
 * @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D}
 */
export function blankContext(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * Wraps `paint` so that it runs at most once before each refresh of the screen.
 * @type {(paint: () => void) => () => void}
 */
export function onNextFrame(paint) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      paint();
    });
  };
}
