//! Splitting a pattern into components that do not touch for some generations, and so evolve as they would alone.
//!
//! Each generation's cells are joined if they are within reach, and each cell belongs with its live neighbours of the
//! generation before. Ships that follow each other in one lane so stay apart, as they would not in an envelope.

use rustc_hash::FxHashMap;

use crate::forward::ships::Octagon;
use crate::forward::tiles::Tiles;
use crate::forward::trace::history::RecentPopulations;
use crate::forward::trace::stretches;
use crate::pattern::Groups;
use crate::{Budget, Result};

/// The most memory for each live cell, in lists and tables.
const BYTES_A_CELL: u64 = 300;

pub(super) type Shift = (i64, i64);

pub(super) struct Component {
    /// Its cells at the start and at the end, in reading order. There is one at least at the start.
    pub before: Vec<(i64, i64)>,
    pub after: Vec<(i64, i64)>,
    /// Holds it throughout.
    pub bounds: Octagon,
    /// How far it has moved, if it has come back as it was.
    pub shift: Option<Shift>,
}

pub(super) struct Components {
    pub list: Vec<Component>,
    /// The component of each live cell at the start, and at the end.
    pub before: FxHashMap<(i64, i64), usize>,
    pub after: FxHashMap<(i64, i64), usize>,
}

/// Runs `tiles` on by `generations`, and finds their components.
pub(super) fn watch(
    tiles: &mut Tiles,
    generations: u64,
    history: &mut RecentPopulations,
    budget: &Budget,
) -> Result<Components> {
    budget.afford(tiles.bytes() + BYTES_A_CELL * history.latest(), "showing that the pattern grows for ever")?;
    let start = tiles.cells();
    let first = stretches::of(&start);
    let (mut groups, mut bounds) = (Groups::apart(first.len()), vec![Octagon::EMPTY; first.len()]);
    let (mut now, mut end) = (first.clone(), start.clone());
    for age in 0..=generations {
        if age > 0 {
            budget.check()?;
            history.extend(1, |population| tiles.advance_counting(population, budget))?;
            end = tiles.cells();
            let mut next = stretches::of(&end);
            let mut labels = vec![None; next.len()];
            stretches::for_each_near(&next, &now, -1..=1, |child, parent| {
                groups.join(*labels[child].get_or_insert(now[parent].label), now[parent].label);
            });
            next.iter_mut()
                .zip(labels)
                .for_each(|(stretch, label)| stretch.label = label.expect("nothing is born alone"));
            now = next;
        }
        stretches::join(&now, &mut groups);
        now.iter().for_each(|own| bounds[own.label] = bounds[own.label].union(Octagon::of_rect(own.bounds())));
    }

    let empty = |_| Component { before: Vec::new(), after: Vec::new(), bounds: Octagon::EMPTY, shift: None };
    let mut list: Vec<Component> = (0..groups.count()).map(empty).collect();
    let numbers = stretches::numbers(groups, first.len());
    numbers.iter().zip(bounds).for_each(|(&number, bounds)| list[number].bounds = list[number].bounds.union(bounds));
    let (mut before, mut after) = (FxHashMap::default(), FxHashMap::default());
    stretches::for_each_cell(&start, &first, |cell, label| {
        list[numbers[label]].before.push(cell);
        before.insert(cell, numbers[label]);
    });
    stretches::for_each_cell(&end, &now, |cell, label| {
        list[numbers[label]].after.push(cell);
        after.insert(cell, numbers[label]);
    });
    list.iter_mut().for_each(|own| own.shift = shift_between(&own.before, &own.after));
    Ok(Components { list, before, after })
}

/// The shift that takes some cells to others, both in reading order, if there is one.
pub(super) fn shift_between(from: &[(i64, i64)], to: &[(i64, i64)]) -> Option<Shift> {
    let mut moves = from.iter().zip(to).map(|(from, to)| (to.0 - from.0, to.1 - from.1));
    moves.next().filter(|&shift| from.len() == to.len() && moves.all(|other| other == shift))
}
