// Lets the sheet's blank cells be filled in, and checks them by running the grid forward.

export {};

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} selector */
const cells = (selector) => /** @type {SVGElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * The strings have a digit for each neighbourhood or cell. A cell that may end as anything has a `?`.
 * @type {{generations: number, rule: string, neighbours: (number | null)[][], wanted: string, solution: string}}
 */
const { generations, rule, neighbours, wanted, solution } = JSON.parse(element("data").innerHTML);
const blanks = cells("#grid .blank");
const targets = cells("#target [data-cell]");

/** @param {SVGElement} cell */
const number = (cell) => Number(cell.dataset.cell);
/** @param {SVGElement} cell */
const isFilled = (cell) => cell.getAttribute("aria-checked") === "true";
const isSolved = () => blanks.every((cell) => isFilled(cell) === (solution[number(cell)] === "1"));

/** The cells that the grid gets wrong, as it is now filled in. */
function mistakes() {
  let board = neighbours.map(() => 0);
  for (const cell of [...cells("#grid .live"), ...blanks.filter(isFilled)]) board[number(cell)] = 1;
  /** @param {(number | null)[]} around */
  const next = (around) => {
    const bits = around.map((cell, bit) => (cell === null ? 0 : board[cell] << bit));
    return Number(rule[bits.reduce((all, bit) => all | bit)]);
  };
  for (let generation = 0; generation < generations; generation++) board = neighbours.map(next);
  return new Set([...board.keys()].filter((cell) => wanted[cell] !== "?" && Number(wanted[cell]) !== board[cell]));
}

/** @param {string} verdict @param {Set<number>} wrong */
function say(verdict, wrong = new Set()) {
  for (const cell of targets) cell.classList.toggle("wrong", wrong.has(number(cell)));
  element("verdict").textContent = verdict;
}

function check() {
  const wrong = mistakes();
  const outside = wrong.size - targets.filter((cell) => wrong.has(number(cell))).length;
  const beyond = outside ? ` except for ${outside} outside the grid` : "";
  if (wrong.size) say(`Not yet. Cells that end wrong: ${wrong.size}, shown in red${beyond}.`, wrong);
  else say(isSolved() ? "Solved!" : "This turns into the target, but it breaks one of the conditions.");
}

/** @param {(cell: SVGElement) => boolean} isLive */
function fill(isLive) {
  for (const cell of blanks) cell.setAttribute("aria-checked", String(isLive(cell)));
  say(isSolved() ? "Solved!" : "Click or tap a blank cell to fill it.");
}

for (const cell of blanks) {
  const toggle = () => fill((other) => isFilled(other) !== (other === cell));
  const [row, column] = ["y", "x"].map((side) => Number(cell.getAttribute(side)) + 1);
  cell.setAttribute("role", "checkbox");
  cell.setAttribute("tabindex", "0");
  cell.setAttribute("aria-label", `Row ${row}, column ${column}`);
  cell.addEventListener("click", toggle);
  cell.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    toggle();
  });
}
element("check").addEventListener("click", check);
element("clear").addEventListener("click", () => fill(() => false));
element("solve").addEventListener("click", () => {
  fill((cell) => solution[number(cell)] === "1");
  say("This is the solution.");
});
fill(() => false);
