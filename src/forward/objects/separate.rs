//! Dividing a periodic pattern into parts that evolve alone as they do in company, as Catagolue does.
//!
//! Live cells that are within one step of each other in space and time make an *island*. All the live neighbours of a
//! cell that lives now or next are so in one island, and islands can affect each other in only one way: by crowding a
//! dead cell, where some of them alone would give birth. Call that an *inhibition*. A division into parts is valid if, at
//! every inhibition, no part's share of the neighbourhood gives birth.

use rustc_hash::{FxHashMap, FxHashSet};

use super::division::{Inhibition, divide};
use crate::pattern::{Cells, Groups};
use crate::rule::{CENTRE, OFFSETS};
use crate::{Budget, Grid, Result, Rule};

/// About the memory that separating takes for each live cell.
const BYTES_A_CELL: u64 = 1100;

/// The inhibition among these shares of a neighbourhood, unless they are harmless in any combination.
/// If there are only two, they are joined instead.
fn inhibition(groups: &mut Groups, shares: impl Iterator<Item = (usize, usize)>, rule: &Rule) -> Option<Inhibition> {
    let mut inhibition = Inhibition::new();
    for (cell, share) in shares {
        let leader = groups.leader(cell);
        match inhibition.iter_mut().find(|(group, _)| *group == leader) {
            Some((_, all)) => *all |= share,
            None => inhibition.push((leader, share)),
        }
    }
    let seen = |some: usize| (0..inhibition.len()).filter(|i| some >> i & 1 != 0).map(|i| inhibition[i].1).sum();
    match inhibition[..] {
        _ if !(1..1 << inhibition.len()).any(|some| rule.next(seen(some))) => None,
        [(a, _), (b, _)] => {
            groups.join(a, b);
            None
        }
        _ => {
            inhibition.sort_unstable();
            Some(inhibition)
        }
    }
}

/// What a pattern comes apart into.
pub(crate) enum Separation {
    /// It is one object.
    Whole,
    /// Parts that share no inhibition, which may come apart further.
    Parts(Vec<Cells>),
    /// Likewise, by a division that had to be searched for. Another phase or orientation might give another.
    Division(Vec<Cells>),
}

/// Separates `cells`, which come back after `period`, moved by `shift`.
pub(crate) fn separate(
    cells: &Cells,
    period: u64,
    shift: (i64, i64),
    (rule, grid): (&Rule, Grid),
    budget: &Budget,
) -> Result<Separation> {
    budget.afford(BYTES_A_CELL * cells.population(), "separating an island's objects")?;
    let first: Vec<(i64, i64)> = cells.iter().collect();
    // The cells that must stay together, by their places in `first`.
    let mut groups = Groups::apart(first.len());
    let mut inhibitions = FxHashSet::default();
    let mut phase: Vec<_> = first.iter().copied().zip(0..).collect();
    for _ in 0..period {
        budget.check()?;
        phase = step(&phase, &mut groups, &mut inhibitions, rule, grid);
        if groups.count() == 1 {
            return Ok(Separation::Whole);
        }
    }
    for ((x, y), group) in phase {
        let back = |at: i64, side: Option<u64>| side.map_or(at, |side| at.rem_euclid(side as i64));
        let (x, y) = (back(x - shift.0, grid.width()), back(y - shift.1, grid.height()));
        let same = first.binary_search_by_key(&(y, x), |&(x, y)| (y, x));
        groups.join(group, same.expect("the cells come back"));
    }

    // Each join may turn an inhibition of three into one of two.
    let mut inhibitions: Vec<Inhibition> = inhibitions.into_iter().collect();
    let mut count = 0;
    while count != groups.count() {
        budget.check()?;
        count = groups.count();
        inhibitions =
            inhibitions.into_iter().filter_map(|shares| inhibition(&mut groups, shares.into_iter(), rule)).collect();
    }
    let bound: Vec<usize> = (0..first.len()).map(|cell| groups.leader(cell)).collect();
    inhibitions
        .iter()
        .for_each(|inhibition| inhibition.iter().for_each(|&(group, _)| groups.join(inhibition[0].0, group)));
    let is_plain = groups.count() > 1;
    let labels: Vec<usize> = if is_plain {
        bound.into_iter().map(|group| groups.leader(group)).collect()
    } else {
        inhibitions.sort_unstable();
        inhibitions.dedup();
        let Some(part_of) = divide(&inhibitions, rule, budget)? else { return Ok(Separation::Whole) };
        bound.iter().map(|group| part_of[group]).collect()
    };
    let mut labelled: Vec<_> = labels.into_iter().zip(first).collect();
    labelled.sort_by_key(|&(label, _)| label);
    let parts = labelled.chunk_by(|a, b| a.0 == b.0).map(|part| part.iter().map(|&(_, cell)| cell).collect()).collect();
    Ok(if is_plain { Separation::Parts(parts) } else { Separation::Division(parts) })
}

/// A live cell, and a cell of the first phase that is in its island.
type Labelled = ((i64, i64), usize);

/// The next phase. Islands that touch on the way are joined, and inhibitions are noted.
fn step(
    phase: &[Labelled],
    groups: &mut Groups,
    inhibitions: &mut FxHashSet<Inhibition>,
    rule: &Rule,
    grid: Grid,
) -> Vec<Labelled> {
    let mut around: FxHashMap<(i64, i64), (usize, [usize; 9])> = FxHashMap::default();
    around.reserve(4 * phase.len());
    for &((x, y), label) in phase {
        for (bit, (dx, dy)) in OFFSETS.into_iter().enumerate() {
            let mut show = |cell: (i64, i64), bit: usize| {
                let (neighbourhood, labels) = around.entry(cell).or_default();
                *neighbourhood |= 1 << bit;
                labels[bit] = label;
            };
            match grid.resolve(x - dx, y - dy) {
                Some(cell) if cell == (x - dx, y - dy) => show(cell, bit),
                // Across a joined edge, the neighbour may be turned, and so see this cell on another side.
                Some((u, v)) => {
                    let sees = |&bit: &usize| grid.resolve(u + OFFSETS[bit].0, v + OFFSETS[bit].1) == Some((x, y));
                    (0..9).filter(sees).for_each(|bit| show((u, v), bit));
                }
                None => {}
            }
        }
    }
    let shares = |(live, labels): (usize, [usize; 9])| {
        (0..9).filter(move |bit| live >> bit & 1 != 0).map(move |bit| (labels[bit], 1 << bit))
    };
    let is_dead = |live: usize| live & CENTRE == 0 && !rule.next(live);
    let mut next = Vec::new();
    for (&cell, &(live, labels)) in around.iter().filter(|(_, (live, _))| !is_dead(*live)) {
        let label = labels[live.trailing_zeros() as usize];
        shares((live, labels)).for_each(|(other, _)| groups.join(label, other));
        next.extend(rule.next(live).then_some((cell, label)));
    }
    let crowded = around.into_values().filter(|&(live, _)| is_dead(live) && live.count_ones() > 1);
    inhibitions.extend(crowded.filter_map(|crowd| inhibition(groups, shares(crowd), rule)));
    next
}
