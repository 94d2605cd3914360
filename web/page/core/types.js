// What the server sends. Whole numbers that can pass 2^53 travel as decimal strings.

/** @typedef {[x: string, y: string, width: string, height: string]} WireArea */

/**
 * The board on show, and its place in its history.
 * @typedef {object} Board
 * @property {string} history Changes when a new history starts.
 * @property {string} stamp Changes whenever the board on show does.
 * @property {string} generation Negative for an ancestor.
 * @property {string} earliest The generation of the deepest ancestor found, or 0.
 * @property {string} population
 * @property {WireArea} box Holds the live and unspecified cells.
 * @property {string} name
 * @property {string} rule
 * @property {string} grid
 * @property {number | null} columns The grid's width, if it has one.
 * @property {number | null} rows The grid's height, if it has one.
 * @property {boolean} has_unspecified
 */

/**
 * What the server says about itself to a new tab.
 * @typedef {object} Welcome
 * @property {string} tab
 * @property {boolean} is_example Whether the command was given no pattern.
 * @property {number} port The one that the server listens on, which a tunnel hides.
 * @property {string[]} names
 * @property {[extension: string, label: string][]} formats
 * @property {number} most_bytes The limit on a request's body.
 */

/**
 * The outcome of changing the board.
 * @typedef {object} Change
 * @property {Board} board
 * @property {string | null} saved The whole history, if it changed, in a form that only the server reads.
 * @property {WireArea | null} selection Where the cells that were moved or added now lie.
 * @property {Figure | null} thumbnail The start of a history that changed, unless it is large.
 * @property {number | null} no_ancestor_at It is proved that no ancestor lies so many generations back.
 * @property {string | null} own_rule The rule of a pattern that was added, if it is not the board's.
 * @property {string | null} caution A warning about a pattern that was read.
 * @property {Fault | null} fault Why the generation asked for was not reached.
 */

/**
 * @typedef {object} Fault
 * @property {string} message
 * @property {"time" | "memory" | "reach" | "interrupted" | null} gave_up
 */

/**
 * An answer, with the board and history that it is about. `covers` says where its parents were allowed to lie.
 * @template T
 * @typedef {{stamp: string, history: string, rule: string, command: Command | null, covers: string | null, value: T}} Answer
 */

/**
 * A command line, and the file that it reads if its pattern is too large for the line.
 * @typedef {{line: string, file: [about: "board" | "start", extension: string] | null}} Command
 */

/** @typedef {{task: string, done: number, total: number | null, depth: number}} Progress */
/** @typedef {{kind: string} & Record<string, unknown>} Task */

/**
 * Live cells as `x, y, x, y...` from the corner of `area`. They are left out if there are too many to draw.
 * @typedef {{area: WireArea, cells: number[] | null}} Figure
 */

/**
 * A byte for each cell of `area`, in reading order and in base64.
 * @typedef {{area: WireArea, values: string}} CellMap
 */

export {};
