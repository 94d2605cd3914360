//! Cells as stretches of rows, which is how proofs find the groups that are within reach of each other.

use std::ops::RangeInclusive;

use crate::forward::ships::REACH;
use crate::pattern::{Cells, Groups, Rect};

/// Cells of one row, each within reach of the next.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    y: i64,
    first: i64,
    last: i64,
    /// What it belongs to.
    pub label: usize,
}

impl Stretch {
    pub fn bounds(&self) -> Rect {
        Rect { x: self.first, y: self.y, width: self.last + 1 - self.first, height: 1 }
    }
}

/// The stretches of `cells` in reading order, each labelled with its place.
pub(super) fn of(cells: &Cells) -> Vec<Stretch> {
    let mut stretches = Vec::<Stretch>::new();
    cells.iter().for_each(|(x, y)| match stretches.last_mut() {
        Some(stretch) if stretch.y == y && x - stretch.last <= REACH => stretch.last = x,
        _ => stretches.push(Stretch { y, first: x, last: x, label: stretches.len() }),
    });
    stretches
}

/// Joins the labels of stretches that are within reach of each other.
pub(super) fn join(stretches: &[Stretch], groups: &mut Groups) {
    for_each_near(stretches, stretches, 1..=REACH, |one, other| {
        groups.join(stretches[one].label, stretches[other].label)
    });
}

/// Calls `visit` with the places of each of `ours` and each of `theirs` that is some `rows` below it, and no further
/// to the side than the last of those.
pub(super) fn for_each_near(
    ours: &[Stretch],
    theirs: &[Stretch],
    rows: RangeInclusive<i64>,
    mut visit: impl FnMut(usize, usize),
) {
    let reach = *rows.end();
    for drop in rows {
        let mut cursor = 0;
        for (index, own) in ours.iter().enumerate() {
            while theirs.get(cursor).is_some_and(|other| (other.y, other.last) < (own.y + drop, own.first - reach)) {
                cursor += 1;
            }
            let is_near = |other: &&Stretch| other.y == own.y + drop && other.first <= own.last + reach;
            (cursor..).zip(theirs[cursor..].iter().take_while(is_near)).for_each(|(other, _)| visit(index, other));
        }
    }
}

/// Calls `visit` with each of `cells`, which all lie in `stretches`, and the label there.
pub(super) fn for_each_cell(cells: &Cells, stretches: &[Stretch], mut visit: impl FnMut((i64, i64), usize)) {
    let mut cursor = 0;
    cells.iter().for_each(|(x, y)| {
        while (stretches[cursor].y, stretches[cursor].last) < (y, x) {
            cursor += 1;
        }
        visit((x, y), stretches[cursor].label);
    });
}

/// For each of the first `count` labels, the number of its group, in order of their first members.
pub(super) fn numbers(mut groups: Groups, count: usize) -> Vec<usize> {
    let (mut numbers, mut next) = (Vec::with_capacity(count), 0..);
    for label in 0..count {
        let known = numbers.get(groups.leader(label)).copied();
        numbers.extend(known.or_else(|| next.next()));
    }
    numbers
}
