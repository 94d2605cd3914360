// Going to a generation, stepping and playing, and saying what came of it.

import { fitIfLost } from "../board/camera.js";
import { refresh } from "../board/frames.js";
import { button } from "../core/dom.js";
import { complain, dismiss, notify } from "../core/messages.js";
import { Refusal } from "../core/server.js";
import { remembered } from "../core/signal.js";
import { board, isPlaying, panel, searchDepth } from "../core/state.js";
import { counted, gaveUp } from "../core/words.js";
import { go, halt } from "./history.js";

/** @import { Change, Progress } from "../core/types.js" */

/** Frames a second, and generations a frame. */
export const SPEEDS = [
  { label: "2 / s", rate: 2, stride: 1n },
  { label: "10 / s", rate: 10, stride: 1n },
  { label: "30 / s", rate: 30, stride: 1n },
  { label: "60 / s", rate: 60, stride: 1n },
  { label: "240 / s", rate: 30, stride: 8n },
  { label: "2,000 / s", rate: 31.25, stride: 64n },
  { label: "30,000 / s", rate: 29.3, stride: 1024n },
  { label: "1e6 / s", rate: 30.5, stride: 1n << 15n },
  { label: "1e9 / s", rate: 29.8, stride: 1n << 25n },
];
/** The past is short, and worth watching. */
const PAST_SPEED = { rate: 2.5, stride: 1n };

export const speed = remembered("speed", 1);

/** The generation last asked for, while the board is on its way there. */
let wanted = /** @type {bigint | null} */ (null);
/** Counts the moves asked for, so that each can tell whether it is still the latest. */
let latestMove = 0;

const now = () => BigInt(board.value.generation);

/**
 * Goes to a generation, which may be spelt in any way that the server reads. Fails only if that is refused.
 * @type {(generation: bigint | string) => Promise<void>}
 */
export async function goTo(generation) {
  const [move, from, earliest] = [++latestMove, now(), BigInt(board.value.earliest)];
  const isSearch = typeof generation === "string" ? generation.startsWith("-") : generation < earliest;
  /** @type {(progress: Progress) => void} */
  const observe = ({ depth }) => {
    if (isSearch && move === latestMove) searchDepth.value = depth;
  };
  isPlaying.value = false;
  wanted = typeof generation === "string" ? null : generation;
  searchDepth.value = isSearch ? 0 : null;
  dismiss();
  try {
    const change = await go(`${generation}`, isSearch ? "Searching the past" : "Running forward", observe);
    if (!change) return;
    if (![-1n, 0n, 1n].includes(now() - from)) fitIfLost();
    report(change, isSearch, now() < earliest);
  } finally {
    if (move === latestMove) [wanted, searchDepth.value] = [null, null];
  }
}

/** @type {(change: Change, isSearch: boolean, isDeeper: boolean) => void} */
function report({ board: { earliest, generation }, no_ancestor_at, fault }, isSearch, isDeeper) {
  const depth = counted(-BigInt(earliest), "generation");
  const isAboutBoard = true;
  if (no_ancestor_at === 1 && generation === "0") {
    panel.value = "past";
    notify("This is a Garden of Eden", "It is proved that no board turns into this one.", { isAboutBoard });
  } else if (no_ancestor_at === 1) {
    notify("The start is a Garden of Eden", "It is proved that no board turns into it.", { isAboutBoard });
  } else if (no_ancestor_at) {
    const deepest = earliest === "0" ? "" : ` The deepest found is ${depth} back.`;
    notify("No ancestor goes back that far", `That is proved, for every possible past.${deepest}`, { isAboutBoard });
  } else if (fault?.gave_up && isSearch) {
    const reached = earliest === "0" ? "No parent was found so far" : `The search reached ${depth} back`;
    notify(gaveUp(fault.gave_up), `${reached}. The past may still go further.`, { tone: "gave-up", isAboutBoard });
  } else if (fault && fault.gave_up !== "interrupted") {
    complain(new Refusal(fault));
  } else if (isDeeper && generation === earliest) {
    const actions = [button("primary", "Watch it happen", playOrPause)];
    notify(`${depth} earlier`, "This board turns into the pattern. Many others may do so too.", {
      actions,
      isAboutBoard,
    });
  }
}

/**
 * Goes on from the generation last asked for, but never queues a second search.
 * @type {(by: bigint) => void}
 */
export function step(by) {
  const isSearching = searchDepth.value !== null;
  if (isSearching && by < 0n) return;
  goTo((isSearching ? now() : (wanted ?? now())) + by).catch(complain);
}

export function playOrPause() {
  const wasPlaying = isPlaying.value;
  halt();
  dismiss();
  if (!wasPlaying) play(++latestMove).catch(complain);
}

/**
 * Plays until something else happens. Playing from the past pauses at the start, where the pattern appears.
 * @type {(move: number) => Promise<void>}
 */
async function play(move) {
  [wanted, searchDepth.value, isPlaying.value] = [null, null, true];
  const goesOn = () => isPlaying.value && move === latestMove;
  try {
    for (let [due, drawing] = [performance.now(), refresh()]; goesOn(); ) {
      const { rate, stride } = now() < 0n ? PAST_SPEED : SPEEDS[speed.value];
      const change = await go(`${now() + stride}`, "Running forward");
      if (change?.fault && change.fault.gave_up !== "interrupted") throw new Refusal(change.fault);
      if (!change || change.fault || now() === 0n) return;
      // Each generation is fetched while the next is worked out.
      await drawing;
      drawing = refresh();
      due = Math.max(due + 1000 / rate, performance.now());
      await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
    }
  } finally {
    if (move === latestMove) isPlaying.value = false;
  }
}
