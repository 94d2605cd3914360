//! Exactly uniform parents, by rejection from upper bounds.
//!
//! For each two neighbouring lines of a strip, a table holds at least the sum of the next table's entries that can
//! follow them. A candidate takes each next line with the chance of its entry over that bound, and is dropped in
//! whatever slack remains. The chances along any path multiply to the same number, so every candidate that finishes is
//! equally likely, however coarsely the bounds were rounded up. Those that suit the loose cells are the parents.
//!
//! A table is filled for eight middle lines at once, one a lane. A vector over the line below becomes one over the line
//! above a cell at a time, in place.

use std::array::from_fn;

use fastrand::Rng;
use fearless_simd::{Level, Simd, f32x8, prelude::*};
use rayon::prelude::*;

use super::relaxation::{LineState, Relaxation};
use crate::backward::problem::{Site, Want};
use crate::simd::dispatch;
use crate::{Budget, Result};

const LANES: usize = 8;
/// Covers what 32 additions in single precision can lose.
const MARGIN: f32 = 1.0 + 1.0 / (1 << 18) as f32;
/// A bound that is not zero is at least this, beside a greatest of about 1.
const FAINTEST: f32 = 1.0 / (1u128 << 100) as f32;
/// Wider strips keep only the upper half of each float. Narrower ones may be long, and the slack would add up.
const WIDEST_IN_FULL: usize = 9;

/// The bounds for a line and the one above it, at `line << width | above`.
struct BoundTable {
    /// Each entry's halves of a float, the upper first.
    halves: Vec<u16>,
    /// What the next table's entries were multiplied by.
    scale: f32,
}

pub(super) struct UpperBounds<'a> {
    strip: Relaxation<'a>,
    /// For the lines from `height + 1` down to -1.
    tables: Vec<BoundTable>,
    /// The halves in an entry.
    length: usize,
}

impl<'a> UpperBounds<'a> {
    /// `None` if the tables do not fit in memory.
    pub(super) fn new(strip: Relaxation<'a>, level: Level, budget: &Budget) -> Result<Option<Self>> {
        let (width, height) = (strip.width, strip.height as i64);
        let length = if width <= WIDEST_IN_FULL { 2 } else { 1 };
        let (halves, scratch) = (length << (2 * width), (5 * size_of::<[f32; LANES]>()) << width);
        if (height as u64 + 3) * (2 * halves as u64 + 64) + (budget.threads() * scratch) as u64 > budget.memory() {
            return Ok(None);
        }
        let mut bounds = Self { strip, tables: Vec::new(), length };
        let (mut last, mut greatest) = (vec![0; halves], 1.0f32);
        bounds.store(&mut last, 0, 1.0);
        bounds.tables.push(BoundTable { halves: last, scale: 1.0 });
        for line in (-1..=height).rev() {
            budget.progress("bounding the parents of each line", (height - line) as u64, Some(height as u64 + 2));
            let mut table = BoundTable { halves: vec![0; halves], scale: (-greatest.log2().floor()).exp2() };
            let batches = table.halves.par_chunks_mut((LANES * length) << width).enumerate();
            let fill = |scratch: &mut _, (batch, halves)| {
                budget.check()?;
                Ok(dispatch!(level, simd => bounds.fill(simd, line, batch * LANES, table.scale, halves, scratch)))
            };
            let batches = batches.with_min_len(4).map_init(Default::default, fill);
            greatest = budget.install(|| batches.collect::<Result<Vec<f32>>>())?.into_iter().fold(FAINTEST, f32::max);
            bounds.tables.push(table);
        }
        Ok(Some(bounds))
    }

    /// Whether even the strip has no parent.
    pub(super) fn is_empty(&self) -> bool {
        self.bound(&self.tables[self.tables.len() - 1], 0) == 0.0
    }

    /// About how long a candidate takes, in microseconds.
    pub(super) fn cost(&self) -> usize {
        self.tables.len() * (1usize << self.strip.width).div_ceil(512)
    }

    /// Makes one candidate, and returns its live cells if it is a parent.
    pub(super) fn attempt(&self, random: &mut Rng) -> Option<Vec<Site>> {
        let (width, mut lines) = (self.strip.width, Vec::with_capacity(self.tables.len()));
        let (mut above, mut middle) = (0, 0);
        for (tables, line) in self.tables.windows(2).rev().zip(-1..) {
            let index = |line: LineState, above: LineState| (line as usize) << width | above as usize;
            let mut left =
                random.f64() * f64::from(self.bound(&tables[1], index(middle, above))) / f64::from(tables[1].scale);
            let below = self.successors(line, above, middle).find(|&below| {
                left -= f64::from(self.bound(&tables[0], index(below, middle)));
                left < 0.0
            })?;
            lines.push(below);
            (above, middle) = (middle, below);
        }
        self.strip.parent(&lines)
    }

    /// The lines that can lie below two others.
    fn successors(&self, line: i64, above: LineState, middle: LineState) -> impl Iterator<Item = LineState> {
        let (strip, wants) = (&self.strip, self.strip.wants(line));
        let (above, middle, mut below) = (strip.padded(above), strip.padded(middle), 0);
        std::iter::from_fn(move || {
            while below >> strip.width == 0 {
                let padded = strip.padded(below);
                let block = |at: usize| (above >> at & 7 | (middle >> at & 7) << 3 | (padded >> at & 7) << 6) as usize;
                let failure = (0..wants.len()).rfind(|&at| !wants[at].allows(strip.fates[block(at)]));
                // Lines that differ only in cells that the failed block does not see would fail too.
                let unseen =
                    failure.filter(|&at| !strip.is_ring || at < strip.width).map_or(0, |at| at.saturating_sub(2));
                let tried = below;
                below = (below | ((1 << unseen) - 1)) + 1;
                if failure.is_none() {
                    return Some(tried);
                }
            }
            None
        })
    }

    #[inline(always)]
    fn bound(&self, table: &BoundTable, index: usize) -> f32 {
        let lower = if self.length == 2 { table.halves[2 * index + 1] } else { 0 };
        f32::from_bits(u32::from(table.halves[self.length * index]) << 16 | u32::from(lower))
    }

    #[inline(always)]
    fn store(&self, halves: &mut [u16], index: usize, bound: f32) {
        match self.length {
            2 => (halves[2 * index], halves[2 * index + 1]) = ((bound.to_bits() >> 16) as u16, bound.to_bits() as u16),
            _ => halves[index] = bound.to_bits().div_ceil(1 << 16) as u16,
        }
    }

    /// Fills in the bounds for eight states of a line, from `first` up, and returns the greatest.
    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        simd: S,
        line: i64,
        first: usize,
        scale: f32,
        halves: &mut [u16],
        scratch: &mut Vec<[f32; LANES]>,
    ) -> f32 {
        let (strip, next) = (&self.strip, &self.tables[self.tables.len() - 1]);
        let (width, states) = (strip.width, 1 << strip.width);
        let agrees = |(known, live): (LineState, LineState), state: usize| state as LineState & known == live;
        let (known, known_above, lanes) = (strip.known(line), strip.known(line - 1), LANES.min(states));
        if !(first..first + lanes).any(|middle| agrees(known, middle)) {
            return 0.0;
        }
        let masks: Vec<[[f32; LANES]; 64]> =
            (0..width + 2).map(|at| self.mask(strip.wants(line)[at], first, at)).collect();
        let all = [[1.0; LANES]; 64];
        scratch.resize(5 * states, [0.0; LANES]);
        let (sums, vector) = scratch.split_at_mut(states);
        sums.fill([0.0; LANES]);
        // The ends of a ring see each other, so it takes a pass for each state of the first two cells below.
        let (passes, ends) = if strip.is_ring { (states.min(4), [1, width]) } else { (1, [width, width + 1]) };
        for pass in 0..passes {
            vector.fill([0.0; LANES]);
            for below in (pass..states).step_by(passes) {
                for (lane, weight) in vector[below << 2][..lanes].iter_mut().enumerate() {
                    *weight = self.bound(next, below << width | (first + lane));
                }
            }
            if vector.iter().step_by(4).all(|lanes| *lanes == [0.0; LANES]) {
                continue;
            }
            for (at, mask) in masks[..width].iter().enumerate() {
                exchange(simd, vector, at, if ends.contains(&at) { &all } else { mask });
            }
            for (last, vector) in vector.chunks(states).enumerate() {
                let below = strip.padded((last << width >> 2 | pass) as LineState);
                for (state, (sum, weight)) in sums.iter_mut().zip(vector).enumerate() {
                    let above = strip.padded(state as LineState);
                    let [one, other] = ends.map(
                        #[inline(always)]
                        |at| f32x8::load_array(simd, masks[at][(above >> at & 7 | (below >> at & 7) << 3) as usize]),
                    );
                    *sum = (f32x8::load_array(simd, *sum) + f32x8::load_array(simd, *weight) * one * other).to_array();
                }
            }
        }
        let mut greatest = 0.0f32;
        for lane in 0..lanes {
            for (above, sum) in
                sums.iter().enumerate().filter(|&(above, sum)| sum[lane] > 0.0 && agrees(known_above, above))
            {
                let bound = (sum[lane] * scale * MARGIN).max(FAINTEST);
                self.store(halves, lane << width | above, bound);
                greatest = greatest.max(bound);
            }
        }
        greatest
    }

    /// For each three cells above and three below a place, 1 in the lanes whose middle line then gets what it wants.
    fn mask(&self, want: Want, first: usize, at: usize) -> [[f32; LANES]; 64] {
        let states = 1 << self.strip.width;
        let middles: [usize; LANES] =
            from_fn(|lane| (self.strip.padded(((first + lane) % states) as LineState) >> at & 7) as usize);
        from_fn(|outer| {
            middles.map(|middle| want.allows(self.strip.fates[outer & 7 | middle << 3 | (outer >> 3) << 6]).into())
        })
    }
}

/// Sums out the cell of the line below that is at bit `at`, and puts the next cell of the line above in its place.
/// The two bits under it are the last cells above, and the two over it the next cells below.
#[inline(always)]
fn exchange<S: Simd>(simd: S, vector: &mut [[f32; LANES]], at: usize, mask: &[[f32; LANES]; 64]) {
    let run = (1usize << at).div_ceil(4);
    for (high, pair) in vector.chunks_exact_mut(2 << at).enumerate() {
        let (dead, live) = pair.split_at_mut(1 << at);
        for (low, (dead, live)) in dead.chunks_mut(run).zip(live.chunks_mut(run)).enumerate() {
            let outer = (low * run) << 2 >> at | (high & 3) << 4;
            let [stays, falls, rises, holds] = [0, 8, 4, 12].map(
                #[inline(always)]
                |cells| f32x8::load_array(simd, mask[(outer | cells) % 64]),
            );
            for (dead, live) in dead.iter_mut().zip(live) {
                let (if_dead, if_live) = (f32x8::load_array(simd, *dead), f32x8::load_array(simd, *live));
                *dead = (if_dead * stays + if_live * falls).to_array();
                *live = (if_dead * rises + if_live * holds).to_array();
            }
        }
    }
}
