//! Free guesses: where a pattern repeats, its future is also its past.

use rustc_hash::FxHashSet;

use super::past::Past;
use super::sheet::{At, Sheet, leaf_of};
use crate::backward::sat::Turn;

/// The top left 5x5 cells of a leaf. A guess is tried where it gives that much around a mistake.
const SAMPLE: u64 = 0x1f_1f1f_1f1f;
/// How far gliders and the standard spaceships move in four generations.
const FLIGHTS: [At; 8] = [(1, 1), (1, -1), (-1, 1), (-1, -1), (2, 0), (-2, 0), (0, 2), (0, -2)];

/// Tries `parent`, which steps to `child`, near the mistakes where `child` is what is wanted.
/// Both are read at `shift` from the draft.
pub(super) fn borrow(past: &mut Past, parent: &Sheet, child: &Sheet, (dx, dy): At) {
    let mut seeds = FxHashSet::default();
    for (x, y) in past.wrong.cells() {
        let leaf = leaf_of((x, y)).0;
        if !seeds.contains(&leaf)
            && (child.view((x + dx - 2, y + dy - 2)) ^ past.wanted().view((x - 2, y - 2))) & SAMPLE == 0
        {
            seeds.insert(leaf);
        }
    }
    let flips = Sheet::of_leaves(past.space.around(seeds).into_iter().map(|(x, y)| {
        let differences = parent.view((8 * x + dx, 8 * y + dy)) ^ past.draft().leaf((x, y));
        ((x, y), differences & past.open((x, y), past.depth()))
    }));
    // The true past may also make sparks that later layers have done without.
    for group in past.adopt(&flips).into_iter().filter(|_| !parent.is_empty()) {
        if past.height() > 1 {
            past.flip(&group);
            let near = past.wrong.excerpt(past.space.affected(group.leaves()));
            if !past.excuse(near) {
                past.flip(&group);
            }
        }
    }
}

/// Tries empty space, still lifes, periods 2 and 3, and the commonest spaceships.
pub(super) fn try_short_periods(past: &mut Past, turn: &Turn) {
    let nothing = Sheet::default();
    borrow(past, &nothing, &nothing, (0, 0));
    let near = past.space.around(past.wrong.leaves().map(|(leaf, _)| leaf));
    let mut parent = past.wanted().excerpt(past.space.around(near));
    for shifts in [&[(0, 0)], &[(0, 0)], &[(0, 0)], &FLIGHTS[..]] {
        if past.wrong.is_empty() || turn.is_over() {
            return;
        }
        let child = past.space.step(&parent);
        shifts.iter().take_while(|_| !turn.is_over()).for_each(|&shift| borrow(past, &parent, &child, shift));
        parent = child;
    }
}
