//! Finds the pairs of rows that can occur at each place on a torus.
//!
//! A pair that no row can precede, or follow, is in no parent. Dropping such pairs round and round
//! leaves few of them on a busy board, and the sweep never touches the others.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::relation::{CHUNK, Relation, RowSet, members};
use crate::backward::count::strip::{ParentRow, TargetRows, Wanted};
use crate::pattern::{set_bits, transpose};
use crate::simd::{self, dispatch};
use crate::{Budget, Result};

/// Further rounds drop too little to pay for themselves.
const ROUNDS: usize = 2;

/// Blocks of work smaller than this many rows are not worth a thread.
pub(super) const ROWS_PER_TASK: usize = 32;

/// A set of pairs of consecutive rows: for each lower row, the set of upper rows.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pairs {
    words: usize,
    bits: Arc<[u64]>,
}

impl Pairs {
    /// Every pair that agrees with the given cells.
    fn allowed(upper: ParentRow, lower: ParentRow, width: usize) -> Self {
        let (rows, words) = (0..1usize << width, (1usize << width).div_ceil(64));
        let (mut uppers, none) = (vec![0; words], vec![0; words]);
        rows.clone().filter(|&row| upper.allows(row)).for_each(|row| uppers[row / 64] |= 1 << (row % 64));
        Self { words, bits: rows.flat_map(|row| if lower.allows(row) { &uppers } else { &none }).copied().collect() }
    }

    #[inline]
    pub(super) fn uppers(&self, lower: usize) -> &[u64] {
        &self.bits[lower * self.words..][..self.words]
    }

    /// The same pairs, with the upper and the lower row exchanged.
    pub(super) fn exchanged(&self) -> Pairs {
        let (mut bits, words) = (vec![0; self.bits.len()], self.words);
        for (upper, lower) in (0..words * words).map(|square| (square / words, square % words)) {
            let at = |row: usize, down: usize, across: usize| (64 * down + row) * words + across;
            let mut square = std::array::from_fn(|row| self.bits.get(at(row, lower, upper)).copied().unwrap_or(0));
            transpose(&mut square);
            bits[at(0, upper, lower)..].iter_mut().step_by(words).zip(square).for_each(|(word, row)| *word = row);
        }
        Pairs { words, bits: bits.into() }
    }

    pub(super) fn len(&self) -> u64 {
        self.bits.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Every `(upper, lower)` pair.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.bits.chunks(self.words).enumerate();
        rows.flat_map(|(lower, uppers)| members(uppers).map(move |upper| (upper, lower)))
    }
}

/// One wanted row, between the pairs (above, middle) and (middle, below).
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Transfer {
    pub(super) wanted: Wanted,
    pub(super) before: Pairs,
    pub(super) after: Pairs,
}

/// What is left of a torus.
#[derive(Clone)]
pub(super) struct Pruned {
    /// Entry `y` holds the pairs of rows `y - 1` and `y`.
    pub(super) pairs: Vec<Pairs>,
    /// Entry `y` is about how many triples of rows give row `y`.
    pub(super) triples: Vec<u64>,
}

impl Pruned {
    pub(super) fn link(&self, strip: &TargetRows, y: usize) -> Transfer {
        let height = self.pairs.len();
        Transfer {
            wanted: strip.rows[y % height],
            before: self.pairs[y % height].clone(),
            after: self.pairs[(y + 1) % height].clone(),
        }
    }
}

/// The most memory that [`prune`] takes.
pub(super) fn bytes(strip: &TargetRows) -> u64 {
    let set = 8 * (1u64 << strip.width) * (1u64 << strip.width).div_ceil(64);
    5 * (set + 64) * strip.rows.len() as u64
}

/// `None` if some place is left with no pair, so that there is no parent.
pub(super) fn prune(strip: &TargetRows, upward: &Relation, budget: &Budget) -> Result<Option<Pruned>> {
    let height = strip.rows.len();
    let mut allowed = FxHashMap::default();
    let pairs = (0..height).map(|y| {
        let (upper, lower) = (strip.parents[(y + height - 1) % height], strip.parents[y]);
        allowed.entry((upper.given, lower.given)).or_insert_with(|| Pairs::allowed(upper, lower, strip.width)).clone()
    });
    let mut pruned = Pruned { pairs: pairs.collect(), triples: vec![0; height] };
    drop(allowed);
    let mut known = FxHashMap::default();
    for lap in 0..2 * ROUNDS {
        if known.len() > height / 2 {
            known.clear();
        }
        for step in 0..height {
            budget.check()?;
            let y = if lap % 2 == 0 { step } else { height - 1 - step };
            let (link, triples) = known.entry(pruned.link(strip, y)).or_insert_with_key(|link| tighten(link, upward));
            if *triples == 0 {
                return Ok(None);
            }
            pruned.pairs[y] = link.before.clone();
            pruned.pairs[(y + 1) % height] = link.after.clone();
            pruned.triples[y] = *triples;
        }
    }
    Ok(Some(pruned))
}

/// Keeps the pairs on each side that some pair on the other side continues, and counts the triples.
fn tighten(link: &Transfer, upward: &Relation) -> (Transfer, u64) {
    let (rows, words, fitting) = (1 << upward.width, upward.words, upward.giving(link.wanted));
    let lowers = link.after.exchanged();
    let tighten_middle = |middle| {
        let (mut aboves, mut belows, mut triples) = (RowSet::default(), RowSet::default(), 0);
        let uppers = link.before.uppers(middle);
        for (chunk, _) in uppers.chunks(CHUNK).enumerate().filter(|(_, words)| words.iter().any(|&word| word != 0)) {
            // Counting bits is one instruction only on the wider instruction sets.
            dispatch!(simd::best(), _ => {
                let (fits, mut kept) = (fitting.chunk(chunk, middle, uppers), [0; CHUNK]);
                for (word, (&lowers, belows)) in lowers.uppers(middle).iter().zip(&mut belows).enumerate() {
                    for bit in set_bits(lowers) {
                        let rows = fits(64 * word + bit as usize);
                        (0..CHUNK).for_each(|word| kept[word] |= rows[word]);
                        let count: u32 = rows.iter().map(|word| word.count_ones()).sum();
                        (triples, *belows) = (triples + u64::from(count), *belows | u64::from(count > 0) << bit);
                    }
                }
                aboves[CHUNK * chunk..][..CHUNK].copy_from_slice(&kept);
            });
        }
        (aboves, belows, triples)
    };
    let middles: Vec<_> = (0..rows).into_par_iter().with_min_len(ROWS_PER_TASK).map(tighten_middle).collect();
    let (mut before, mut after, mut total) = (Vec::new(), Vec::new(), 0);
    for (aboves, belows, triples) in &middles {
        before.extend(&aboves[..words]);
        after.extend(&belows[..words]);
        total += triples;
    }
    let pairs = |bits: Vec<u64>| Pairs { words, bits: bits.into() };
    (Transfer { wanted: link.wanted, before: pairs(before), after: pairs(after).exchanged() }, total)
}
