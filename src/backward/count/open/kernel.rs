//! Moves the ways of four middle rows on by one row, a column at a time.
//!
//! With the middle row fixed, a step maps a vector over the rows above to one over the rows below.
//! The cells below are chosen from the highest column down, depth first. Choosing the cell in column
//! `x` completes the neighbourhood of column `x + 1`, after which the cell above in column `x + 2`
//! matters no more and is summed out. So the vector halves at each depth and soon fits the nearest
//! cache, and a choice that leaves only zeros is not followed. The SIMD lanes hold four middle rows
//! that differ in their two lowest columns.

use fearless_simd::{Simd, SimdBase, SimdFrom, u64x4};

use crate::backward::count::strip::{TargetRows, Wanted};

pub(super) const LANES: usize = 4;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub(super) [u64; LANES]);

/// For three cells below and three above, all ones in the lanes whose neighbourhood is allowed.
type Allowed = [[Lanes; 8]; 8];

/// Column `x` of the target has position `x + 1`. From this position on, all lanes see the same cells.
const UNIFORM: usize = 4;

/// [`Allowed`] for each wanted state (dead, live, either), position and three middle cells.
pub(super) struct Masks(Vec<Allowed>);

impl Masks {
    pub(super) const BYTES: u64 = (3 * (UNIFORM + 1) * 8 * size_of::<Allowed>()) as u64;

    pub(super) fn new(strip: &TargetRows) -> Self {
        let mut masks = Vec::new();
        for wanted in [Some(false), Some(true), None] {
            for (position, middle) in (0..=UNIFORM).flat_map(|position| (0..8).map(move |middle| (position, middle))) {
                let mask = |above, below, lane| {
                    let next = strip.next(above, middle | around(lane, position), below);
                    if wanted.is_none_or(|live| live == next) { u64::MAX } else { 0 }
                };
                let lanes = |above, below| Lanes(std::array::from_fn(|lane| mask(above, below, lane)));
                masks.push(std::array::from_fn(|below| std::array::from_fn(|above| lanes(above, below))));
            }
        }
        Self(masks)
    }

    #[inline(always)]
    fn at(&self, wanted: Wanted, middle: usize, position: usize) -> &Allowed {
        let state = if wanted.care >> position & 1 == 0 { 2 } else { wanted.live as usize >> position & 1 };
        &self.0[(state * (UNIFORM + 1) + position.min(UNIFORM)) * 8 + around(middle, position)]
    }
}

/// The three cells of `row` around a position.
#[inline(always)]
fn around(row: usize, position: usize) -> usize {
    row << 2 >> position & 7
}

/// One step for the middle rows `middle..middle + LANES`.
pub(super) struct RowKernel<'a> {
    pub(super) masks: &'a Masks,
    pub(super) wanted: Wanted,
    /// The given cells of the row below. Most rows that break them are skipped.
    pub(super) given: Wanted,
    pub(super) middle: usize,
}

impl RowKernel<'_> {
    /// Fills `belows`, which may stop short of the last row, from `aboves`. `scratch` is twice as long
    /// as `aboves`: once column `x` is chosen, the vector over columns `0..x + 2` above is its entries
    /// `4 << x..8 << x`.
    #[inline(always)]
    pub(super) fn run<S: Simd>(&self, simd: S, aboves: &[Lanes], scratch: &mut [Lanes], belows: &mut [Lanes]) {
        let width = aboves.len().ilog2() as usize;
        let mut allowed = [self.masks.at(self.wanted, self.middle, 0); 32];
        for (position, allowed) in allowed.iter_mut().enumerate().take(width + 2) {
            *allowed = self.masks.at(self.wanted, self.middle, position);
        }
        let load = |lanes: Lanes| u64x4::simd_from(simd, lanes.0);
        // Beyond column 0 the cells are dead, so the last two positions need no further choice.
        let mut last = [[Lanes::default(); 4]; 4];
        for (below, above) in (0..16).map(|cells| (cells / 4, cells % 4)) {
            let both = load(allowed[1][below << 1][above << 1]) & load(allowed[0][around(below, 0)][around(above, 0)]);
            both.store_slice(&mut last[below][above].0);
        }
        let mut below = 0;
        'rows: while below < belows.len() {
            // The highest column in which this row differs from the one before.
            let mut changed = (below | 1 << width).trailing_zeros() as usize;
            if changed >= width - 2 {
                let (top, quarter) = (below >> (width - 2), aboves.len() / 4);
                let quarters = scratch[aboves.len()..].chunks_mut(quarter).zip(aboves.chunks(quarter));
                for (above, (to, from)) in quarters.enumerate() {
                    let mask = load(allowed[width + 1][top >> 1][above >> 1]) & load(allowed[width][top][above]);
                    for (to, &from) in to.iter_mut().zip(from) {
                        (load(from) & mask).store_slice(&mut to.0);
                    }
                }
                changed = width - 3;
            }
            for x in (2..changed + 1).rev() {
                let (to, from) = scratch[4 << x..16 << x].split_at_mut(4 << x);
                let is_barred = ((below as u32 ^ self.given.live) & self.given.care) >> x != 0;
                if is_barred || sum_out(simd, &allowed[x + 2][below >> x & 7], from, to).reduce_max() == 0 {
                    let end = (below + (1 << x)).min(belows.len());
                    belows[below..end].fill(Lanes::default());
                    below = end;
                    continue 'rows;
                }
            }
            // The last two columns, unrolled.
            let mut results = [Lanes::default(); 4];
            let (mut eight, mut four) = ([Lanes::default(); 8], [Lanes::default(); 4]);
            for (pair, results) in results.chunks_exact_mut(2).enumerate() {
                sum_out(simd, &allowed[3][(below >> 1 | pair) & 7], &scratch[16..32], &mut eight);
                for (cell, result) in results.iter_mut().enumerate() {
                    let low = 2 * pair + cell;
                    sum_out(simd, &allowed[2][(below | low) & 7], &eight, &mut four);
                    let mut sum = u64x4::splat(simd, 0);
                    for above in 0..4 {
                        sum += load(four[above]) & load(last[low][above]);
                    }
                    sum.store_slice(&mut result.0);
                }
            }
            match belows.get_mut(below..below + 4) {
                Some(all) => all.copy_from_slice(&results),
                None => belows[below..].iter_mut().zip(results).for_each(|(to, result)| *to = result),
            }
            below += 4;
        }
    }
}

/// Adds the two halves of `from` into `to`, keeping only the entries whose highest three cells are
/// allowed. Returns the union of the results' bits.
#[inline(always)]
fn sum_out<S: Simd>(simd: S, allowed: &[Lanes; 8], from: &[Lanes], to: &mut [Lanes]) -> u64x4<S> {
    let load = |lanes: Lanes| u64x4::simd_from(simd, lanes.0);
    let run = to.len() / 4;
    let mut any = u64x4::splat(simd, 0);
    for cells in 0..4 {
        let (dead, live) = (&from[cells * run..][..run], &from[(cells + 4) * run..][..run]);
        let (if_dead, if_live) = (load(allowed[cells]), load(allowed[cells + 4]));
        for ((to, &dead), &live) in to[cells * run..][..run].iter_mut().zip(dead).zip(live) {
            let sum = (load(dead) & if_dead) + (load(live) & if_live);
            sum.store_slice(&mut to.0);
            any |= sum;
        }
    }
    any
}
