//! Guesses that need no search: where a pattern repeats, a later phase is also its parent.

use rustc_hash::FxHashSet;

use super::past::Past;
use crate::Budget;
use crate::backward::problem::cell_set::{CellSet, Position, leaf_of};

/// The top left 5x5 cells of a leaf. A guess is tried where it gives that much around a mismatch.
const SAMPLE: u64 = 0x1f_1f1f_1f1f;
/// How far gliders and the standard spaceships move in four generations.
const SHIP_SHIFTS: [Position; 8] = [(1, 1), (1, -1), (-1, 1), (-1, -1), (2, 0), (-2, 0), (0, 2), (0, -2)];

/// Tries `parent`, which steps to `child`, near the mismatches where `child` is what is wanted.
/// Both are read at `shift` from the draft.
pub(super) fn try_phase(past: &mut Past, parent: &CellSet, child: &CellSet, (dx, dy): Position) {
    let mut seeds = FxHashSet::default();
    for (x, y) in past.wrong.cells() {
        let leaf = leaf_of((x, y)).0;
        if !seeds.contains(&leaf)
            && (child.view((x + dx - 2, y + dy - 2)) ^ past.wanted().view((x - 2, y - 2))) & SAMPLE == 0
        {
            seeds.insert(leaf);
        }
    }
    let flips = CellSet::of_leaves(past.space().around(seeds).into_iter().map(|(x, y)| {
        let differences = parent.view((8 * x + dx, 8 * y + dy)) ^ past.draft().leaf((x, y));
        ((x, y), differences & past.open((x, y), past.depth()))
    }));
    // The true past may also make sparks that later layers have done without.
    for group in past.adopt(&flips).into_iter().filter(|_| !parent.is_empty()) {
        if past.height() > 1 {
            past.flip(&group);
            let near = past.wrong.excerpt(past.space().affected(group.leaves()));
            if !past.accept(near) {
                past.flip(&group);
            }
        }
    }
}

/// Tries empty space, still lifes, periods 2 and 3, and the commonest spaceships.
pub(super) fn try_short_periods(past: &mut Past, budget: &Budget) {
    let nothing = CellSet::default();
    try_phase(past, &nothing, &nothing, (0, 0));
    let near = past.space().around(past.wrong.leaves().map(|(leaf, _)| leaf));
    let mut parent = past.wanted().excerpt(past.space().around(near));
    for shifts in [&[(0, 0)], &[(0, 0)], &[(0, 0)], &SHIP_SHIFTS[..]] {
        if past.wrong.is_empty() || budget.is_spent() {
            return;
        }
        let child = past.space().step(&parent);
        shifts.iter().take_while(|_| !budget.is_spent()).for_each(|&shift| try_phase(past, &parent, &child, shift));
        parent = child;
    }
}
