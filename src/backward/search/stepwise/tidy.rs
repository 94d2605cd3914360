//! Drops the cells of an ancestor that play no part.

use std::sync::Arc;

use super::past::Past;
use super::sheet::Sheet;
use crate::backward::sat::Turn;

/// Each cell's absence is followed for as many generations as keeps the whole to about this many steps.
const WORK: u64 = 1 << 20;

/// Drops whole sparks and single cells from an exact draft, until none can go.
pub(super) fn tidy(past: &mut Past, turn: &Turn) {
    let most = (WORK / past.draft().population().max(1)).max(1) as usize;
    let mut untried = Sheet::clone(past.draft());
    while !untried.is_empty() && !turn.is_over() {
        let before = Arc::clone(past.draft());
        for group in past.space.groups(&untried).into_iter().take_while(|_| !turn.is_over()) {
            if group.len() == 1 || !past.ripple(0, group.iter().copied().collect(), most) {
                for cell in group.into_iter().take_while(|_| !turn.is_over()) {
                    past.ripple(0, Sheet::from_iter([cell]), most);
                }
            }
        }
        let dropped = before.without(past.draft());
        untried = past.draft().excerpt(past.space.around(dropped.leaves().map(|(leaf, _)| leaf)));
    }
}
