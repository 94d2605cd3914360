//! Removes a draft's mistakes, patch by patch: a guess by belief propagation, then exact windows.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::beliefs::{Outlook, believe};
use super::past::Past;
use super::sheet::{At, Sheet, bounds, square};
use super::window::{Aim, improve};
use crate::backward::sat::{Answer, Turn};
use crate::pattern::Rect;

/// The longest side of a patch. Its messages, at 1 KB a cell, should stay in cache.
const PATCH: i64 = 56;
/// The effort at level 0: how far from a mistake cells are guessed, the sweeps, and the work on a window.
const RADIUS: u8 = 3;
const SWEEPS: usize = 28;
const MENDING_CONFLICTS: u64 = 500;
/// With more mistakes than this left, a new guess is a better bet than wider windows.
const HOPELESS: u64 = 24;
const LESSENING_CONFLICTS: u64 = 100;

/// Rectangles that hold the cells, with near ones together.
pub(super) fn patches(cells: &Sheet) -> Vec<Rect> {
    let (mut left, mut patches) = (cells.clone(), Vec::new());
    for first in cells.cells() {
        let (mut cluster, mut done) = (Vec::new(), 0);
        left.take(square(first, 0), |cell| cluster.push(cell));
        while let Some(&cell) = cluster.get(done) {
            left.take(square(cell, 2 * i64::from(RADIUS)), |near| cluster.push(near));
            done += 1;
        }
        let whole = bounds(cluster.iter().copied());
        let part = |at: i64, length: i64| at * ((length + PATCH - 1) / PATCH) / length;
        let mut parts: FxHashMap<At, Rect> = FxHashMap::default();
        for (x, y) in cluster {
            let rect = parts.entry((part(x - whole.x, whole.width), part(y - whole.y, whole.height))).or_default();
            *rect = rect.union(&square((x, y), 0));
        }
        patches.extend(parts.into_values());
    }
    patches
}

/// The draft's mistakes in a rectangle, which may cross joined edges.
pub(super) fn mistakes(past: &Past, rect: Rect) -> Sheet {
    past.space.mask(rect).within(&past.wrong)
}

/// One try at every mistake but the `ignored` ones. The effort doubles with each `level`.
pub(super) fn settle(past: &mut Past, ignored: &Sheet, level: u32, random: &mut Rng, turn: &Turn) {
    let seeds = past.wrong.without(ignored);
    // The earliest generation needs no parent, so it may be raw noise if nothing better is found.
    let is_frugal = level == 0 || past.remaining() > 0 || random.bool();
    let outlook = Outlook { radius: RADIUS + level.min(5) as u8, sweeps: SWEEPS << (level / 2).min(4), is_frugal };
    for rect in patches(&seeds) {
        let flips = believe(past, rect, &seeds, outlook, random, turn);
        past.flip(&flips);
    }
    mend(past, ignored, level, turn);
}

/// Works on each mistake but the `ignored` ones, in wider and wider windows.
pub(super) fn mend(past: &mut Past, ignored: &Sheet, level: u32, turn: &Turn) {
    let mut mistakes = past.wrong.without(ignored);
    for radius in [2, 4, 6, 9, 13, 19, 28, 42].into_iter().take(3 + level as usize / 2) {
        let mut failed = Sheet::default();
        for cell in mistakes.cells() {
            if past.wrong.contains(cell) && !failed.contains(cell) && !turn.is_over() {
                let (core, conflicts) = (square(cell, radius / 2), MENDING_CONFLICTS << level.min(20));
                if improve(past, square(cell, radius), Aim::Mend(core), conflicts, turn) != Answer::Satisfiable {
                    failed = Sheet::of_leaves(failed.leaves().chain(past.space.mask(core).leaves()));
                }
            }
        }
        mistakes = past.wrong.without(ignored);
        if mistakes.population() > HOPELESS << level.min(20) {
            break;
        }
    }
}

/// Trades mistakes in `rect` for fewer.
pub(super) fn lessen(past: &mut Past, rect: Rect, level: u32, turn: &Turn) {
    for cell in mistakes(past, rect).cells() {
        if past.wrong.contains(cell) && !turn.is_over() {
            improve(
                past,
                square(cell, 3 + i64::from(level / 3)),
                Aim::Closest,
                LESSENING_CONFLICTS << level.min(20),
                turn,
            );
        }
    }
}
