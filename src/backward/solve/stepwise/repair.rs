//! Removes a draft's mismatches, patch by patch: a guess by belief propagation, then exact windows.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::beliefs::{Effort, guess};
use super::past::Past;
use super::window::{Change, improve};
use crate::Budget;
use crate::backward::problem::cell_set::{CellSet, Position, bounds, square};
use crate::backward::solve::guess::Style;
use crate::pattern::Rect;

/// The longest side of a patch. Its messages, at 1 KB a cell, should stay in cache.
const PATCH: i64 = 56;
/// The effort at level 0: how far from a mismatch cells are guessed, the sweeps, and the work on a window.
const RADIUS: u8 = 3;
const SWEEPS: usize = 28;
const MENDING_CONFLICTS: u64 = 500;
/// With more mismatches than this left, a new guess is a better bet than wider windows.
const HOPELESS: u64 = 24;
const REDUCING_CONFLICTS: u64 = 100;

/// Rectangles that hold the cells, with near ones together.
pub(super) fn patches(cells: &CellSet) -> Vec<Rect> {
    let mut patches = Vec::new();
    for cluster in
        cells.clone().groups(cells.cells(), |left, cell, group| left.take(square(cell, 2 * i64::from(RADIUS)), group))
    {
        let whole = bounds(cluster.iter().copied());
        let part = |at: i64, length: i64| at * ((length + PATCH - 1) / PATCH) / length;
        let mut parts: FxHashMap<Position, Rect> = FxHashMap::default();
        for (x, y) in cluster {
            let rect = parts.entry((part(x - whole.x, whole.width), part(y - whole.y, whole.height))).or_default();
            *rect = rect.union(&square((x, y), 0));
        }
        patches.extend(parts.into_values());
    }
    patches
}

/// The draft's mismatches in a rectangle, which may cross joined edges.
pub(super) fn mismatches_in(past: &Past, rect: Rect) -> CellSet {
    past.space().mask(rect).within(&past.wrong)
}

/// One try at every mismatch but the `ignored` ones. The effort doubles with each `level`.
pub(super) fn settle(past: &mut Past, ignored: &CellSet, level: u32, random: &mut Rng, budget: &Budget) {
    let seeds = past.wrong.without(ignored);
    // The earliest generation needs no parent, so it may be raw noise if nothing better is found.
    let style = if level == 0 || past.remaining() > 0 || random.bool() { Style::Sparse } else { Style::Any };
    let effort = Effort { radius: RADIUS + level.min(5) as u8, sweeps: SWEEPS << (level / 2).min(4), style };
    for rect in patches(&seeds) {
        let flips = guess(past, rect, &seeds, effort, random, budget);
        past.flip(&flips);
    }
    mend(past, ignored, level, budget);
}

/// Works on each mismatch but the `ignored` ones, in wider and wider windows.
pub(super) fn mend(past: &mut Past, ignored: &CellSet, level: u32, budget: &Budget) {
    let mut mismatches = past.wrong.without(ignored);
    for radius in [2, 4, 6, 9, 13, 19, 28, 42].into_iter().take(3 + level as usize / 2) {
        let mut failed = CellSet::default();
        for cell in mismatches.cells() {
            if past.wrong.contains(cell) && !failed.contains(cell) && !budget.is_spent() {
                let (core, conflicts) = (square(cell, radius / 2), MENDING_CONFLICTS << level.min(20));
                if !improve(past, square(cell, radius), Change::Mend(core), conflicts, budget) {
                    failed = failed.union(&past.space().mask(core));
                }
            }
        }
        mismatches = past.wrong.without(ignored);
        if mismatches.population() > HOPELESS << level.min(20) {
            break;
        }
    }
}

/// Trades mismatches in `rect` for fewer.
pub(super) fn reduce(past: &mut Past, rect: Rect, level: u32, budget: &Budget) {
    for cell in mismatches_in(past, rect).cells() {
        if past.wrong.contains(cell) && !budget.is_spent() {
            improve(
                past,
                square(cell, 3 + i64::from(level / 3)),
                Change::FewerMismatches,
                REDUCING_CONFLICTS << level.min(20),
                budget,
            );
        }
    }
}
