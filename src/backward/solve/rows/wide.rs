//! The candidates for a row, built a column at a time. This needs no large table, and so serves any strip.
//!
//! A candidate is also the child of the row a generation back, whose lower neighbour is still unknown. The pairs of cells
//! that this neighbour could end in are carried along as a set, and a candidate is dropped once there are none.

use super::Lookahead;
use super::strip::Strip;

pub(super) struct Wide<'a> {
    strip: &'a Strip,
    /// For three cells of each of two rows, and a child: a bit for each three cells below them that give it.
    below: [[u8; 2]; 64],
}

/// One call's rows, as the strip spreads them.
struct Known {
    above: [u64; 3],
    /// The same row a generation back, after the one above it. The search may be too quick for them to be known.
    parents: Option<[u64; 2]>,
}

/// The start of a candidate.
#[derive(Clone, Copy)]
struct Start {
    row: u32,
    /// The bits of `row` that are chosen.
    chosen: u32,
    spread: u64,
    pairs: u8,
}

impl<'a> Wide<'a> {
    pub fn new(strip: &'a Strip) -> Self {
        let giving =
            |rows: usize, child| (0..8).map(|below| u8::from(strip.fates[rows | below << 6] == child) << below).sum();
        Self { strip, below: std::array::from_fn(|rows| [false, true].map(|child| giving(rows, child))) }
    }

    fn extend(&self, known: &Known, column: usize, start: Start, candidates: &mut Vec<u32>) {
        let Some(&bit) = self.strip.columns.get(column) else { return candidates.push(start.row) };
        let (bit, is_checked) = (bit.map_or(0, |bit| 1 << bit), self.strip.checked.contains(&(column - 1)));
        let below = |[top, middle, child]: [u64; 3]| match is_checked {
            true => {
                let rows = (top >> (column - 2) & 7) | (middle >> (column - 2) & 7) << 3;
                self.below[rows as usize][(child >> (column - 1) & 1) as usize]
            }
            false => u8::MAX,
        };
        let triples = start.pairs | if bit == 0 { 0 } else { start.pairs << 4 };
        let triples = triples & known.parents.map_or(u8::MAX, |[top, middle]| below([top, middle, start.spread]));
        let pairs = (0..4).map(|pair| u8::from(triples >> (2 * pair) & 3 != 0) << pair).sum();
        if pairs == 0 {
            return;
        }
        let (allowed, is_free) = (below(known.above), bit & !start.chosen != 0);
        for row in [start.row, start.row | bit].into_iter().take(1 + usize::from(is_free)) {
            let spread = start.spread | u64::from(row & bit != 0) << column;
            if allowed >> (spread << 1 >> (column - 1) & 7) & 1 != 0 {
                self.extend(known, column + 1, Start { row, chosen: start.chosen | bit, spread, pairs }, candidates);
            }
        }
    }
}

impl Lookahead for Wide<'_> {
    fn candidates(&self, rows: &[u32], candidates: &mut Vec<u32>) {
        let (strip, index) = (self.strip, rows.len());
        let parents = usize::try_from(strip.slot(index).previous).ok().map(|previous| {
            let parent = index - previous;
            [parent - strip.period, parent].map(|at| strip.spread(strip.mirrored(rows[at], strip.slot(parent).turns)))
        });
        let known = Known { above: strip.above(rows, index).map(|row| strip.spread(row)), parents };
        self.extend(&known, 1, Start { row: 0, chosen: 0, spread: 0, pairs: 1 }, candidates);
    }
}
