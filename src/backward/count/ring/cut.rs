//! Chooses where to cut a torus open, and which pairs of rows to start from there.
//!
//! The sweep runs once for each pair at the cut, so a good cut has few pairs, and has the costliest
//! rows beside it, where no full sweep is needed. A symmetry of the board that keeps the cut in
//! place gives equal counts to the pairs that it exchanges, and only one of them is swept.
//!
//! Shards and checkpoints number the starts, so the choice uses only integers and only the board.

use super::prune::Pruned;
use crate::backward::count::strip::{Strip, Wanted};

/// The cheapest cuts are also searched for symmetries, which takes a pass over the board each.
const SHORTLIST: usize = 12;

/// What copying a pair's ways in or out costs, in additions.
const COPY_COST: u64 = 2;

/// A pair of rows at the cut, standing for `weight` pairs.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) upper: u16,
    pub(super) lower: u16,
    pub(super) weight: u8,
}

pub(super) struct Cut {
    /// The cut lies between rows `y - 1` and `y`.
    pub(super) y: usize,
    pub(super) starts: Vec<Start>,
    /// About how many additions one sweep takes.
    pub(super) cost: u64,
}

impl Cut {
    pub(super) fn choose(strip: &Strip, pruned: &Pruned) -> Self {
        let height = strip.rows.len();
        let pairs: Vec<_> = pruned.pairs.iter().map(|pairs| pairs.len()).collect();
        let row_cost = |y: usize| {
            let (before, after) = (pairs[y % height], pairs[(y + 1) % height]);
            // Shared sums take about the square root of the matrix's entries a pair.
            COPY_COST * (before + after) + (pruned.triples[y % height] * after).isqrt()
        };
        let all_rows: u64 = (0..height).map(row_cost).sum();
        let cost = |y: usize| {
            let beside: u64 = (height - 2..height + 2).map(|offset| row_cost(y + offset)).sum();
            all_rows - beside + COPY_COST * pairs[(y + 2) % height] + (1 << strip.width)
        };
        let mut shortlist: Vec<_> = (0..height).collect();
        shortlist.sort_by_cached_key(|&y| u128::from(pairs[y]) * u128::from(cost(y)));
        let (y, group) = shortlist
            .into_iter()
            .take(SHORTLIST)
            .map(|y| (y, symmetries(strip, y)))
            .min_by_key(|(y, group)| u128::from(pairs[*y]) * u128::from(cost(*y)) / group.len() as u128)
            .expect("a torus has rows");
        let start = |pair: (usize, usize)| {
            let mut fixing = 0;
            for image in group.iter().map(|symmetry| symmetry.apply(pair)) {
                if image < pair {
                    return None;
                }
                fixing += usize::from(image == pair);
            }
            Some(Start { upper: pair.0 as u16, lower: pair.1 as u16, weight: (group.len() / fixing) as u8 })
        };
        Self { y, starts: pruned.pairs[y].iter().filter_map(start).collect(), cost: cost(y) }
    }
}

struct Symmetry {
    /// The image of each row.
    rows: Vec<usize>,
    /// Whether the board is also turned upside down about the cut.
    flips: bool,
}

impl Symmetry {
    fn apply(&self, (upper, lower): (usize, usize)) -> (usize, usize) {
        if self.flips { (self.rows[lower], self.rows[upper]) } else { (self.rows[upper], self.rows[lower]) }
    }
}

/// The group of symmetries of the rule and the board that keep the cut above row `cut`.
fn symmetries(strip: &Strip, cut: usize) -> Vec<Symmetry> {
    let (width, height) = (strip.width, strip.rows.len());
    let mut group = Vec::new();
    for (mirrors, flips) in [(false, false), (true, false), (false, true), (true, true)] {
        if !strip.rule_is_symmetric(mirrors, flips) {
            continue;
        }
        for turn in 0..width {
            let image = |row: u32| {
                let row = if mirrors { row.reverse_bits() >> (32 - width) } else { row };
                (row << turn | row >> (width - turn)) & ((1 << width) - 1)
            };
            let keeps = |y: usize| {
                let Wanted { care, live } = strip.rows[y];
                let other = if flips { (2 * cut + 2 * height - 1 - y) % height } else { y };
                strip.rows[other] == Wanted { care: image(care), live: image(live) }
            };
            if (0..height).all(keeps) {
                group.push(Symmetry { rows: (0..1 << width).map(|row| image(row) as usize).collect(), flips });
            }
        }
    }
    group
}
