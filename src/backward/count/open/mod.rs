//! Counts the parents in a rectangle whose edges are not joined, with a transfer matrix.
//!
//! The state is a pair of consecutive parent rows, and one pass carries the ways to reach each pair
//! from two dead rows above the rectangle to two dead rows below it. The first pass halves its numbers
//! when they grow too large. It gives either the count or a bound on it, and in the latter case passes
//! modulo enough primes follow. Smaller primes take less memory and more passes.
//!
//! A pass may also come from both ends and meet in the middle, where its numbers are half as long. If
//! the lower half mirrors the upper, one sweep serves for both.
//!
//! Counting by population gives each live cell the weight 2^d, where the count has at most d bits:
//! the weighted sum's digits in base 2^d are then the tally.

mod entry;
mod kernel;
mod matrix;
mod pass;

use num_bigint::BigUint;
use num_traits::{One, Zero};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::kernel::Masks;
use self::matrix::MIN_WIDTH;
use self::pass::Pass;
use super::residues;
use super::strip::Strip;
use super::{Job, Tally};
use crate::{Budget, Error, Limit, Result};

/// Wider than this, a matrix of bytes passes a terabyte.
pub(super) const MAX_WIDTH: usize = 20;

/// The name of the finished passes in a checkpoint.
pub(super) const STATE: &str = "passes";

/// A column's work on one pair of rows, on a 3 GHz core with AVX2.
const SECONDS_PER_PAIR_AND_COLUMN: f64 = 0.5e-9;

/// Setting up a row, which matters only on the narrowest boards.
const SECONDS_PER_ROW: f64 = 1e-6;

/// Loading, reducing and storing a pair costs as much as this many columns.
const OVERHEAD_COLUMNS: usize = 5;

/// Up to this width a row is too little work to share, so each thread makes a pass of its own.
const WIDEST_SOLO: usize = 9;

pub(super) struct Plan {
    strip: Strip,
    masks: Masks,
    entry_bytes: usize,
    meeting: Meeting,
}

/// Where a pass ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meeting {
    Bottom,
    /// In the middle, with a second matrix that comes from the bottom.
    Middle,
    /// In the middle, with its own mirror image.
    Mirror,
}

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// The count is below 2^bits.
    bits: Option<u64>,
    /// Each finished pass's prime and residue.
    residues: Vec<(u64, u64)>,
}

/// The widest rectangle whose sweep fits in the budget's memory.
pub(super) fn widest(budget: &Budget) -> usize {
    (1..=MAX_WIDTH).take_while(|&width| bytes(width, 1, budget) <= budget.memory()).count()
}

fn bytes(width: usize, entry_bytes: usize, budget: &Budget) -> u64 {
    Masks::BYTES + matrix::bytes(width, entry_bytes, budget.threads())
}

impl Plan {
    pub(super) fn new(strip: Strip, job: &Job) -> Result<Self> {
        let fits = |&entry_bytes: &usize| bytes(strip.width, entry_bytes, job.budget) <= job.budget.memory();
        let entry_bytes = [8, 4, 2].into_iter().find(fits).unwrap_or(1);
        let what = format_args!("a sweep {} cells wide", strip.width);
        job.budget.afford(bytes(strip.width, entry_bytes, job.budget), what)?;
        let mut plan = Self { masks: Masks::new(&strip), strip, entry_bytes, meeting: Meeting::Bottom };
        if !job.by_population {
            // The guess at the count's length is rough, and meeting costs only memory.
            let may_pay = (0.7..2.2).contains(&(plan.likely_bits() / f64::from(plan.prime_bits())));
            if plan.strip == plan.strip.upside_down() {
                plan.meeting = Meeting::Mirror;
            } else if may_pay && 2 * plan.bytes(job) <= job.budget.memory() {
                plan.meeting = Meeting::Middle;
            }
        }
        Ok(plan)
    }

    fn bytes(&self, job: &Job) -> u64 {
        bytes(self.strip.width, self.entry_bytes, job.budget) * if self.meeting == Meeting::Middle { 2 } else { 1 }
    }

    /// A residue must fit an entry, and `2^width` of them must add up within a word.
    fn prime_bits(&self) -> u32 {
        (8 * self.entry_bytes).min(64 - self.strip.width.max(MIN_WIDTH)) as u32
    }

    fn swept_rows(&self) -> usize {
        self.strip.rows.len() / if self.meeting == Meeting::Mirror { 2 } else { 1 }
    }

    pub(super) fn likely_bits(&self) -> f64 {
        self.strip.likely_bits()
    }

    fn likely_passes(&self, job: &Job) -> usize {
        let halves = if self.meeting == Meeting::Bottom { 1 } else { 2 };
        let exact_bits = halves * entry::exact_bits(self.entry_bytes).min(self.prime_bits());
        let bits = self.likely_bits().max(1.0) * job.entries() as f64;
        if bits < exact_bits.into() { 1 } else { 1 + (bits / f64::from(self.prime_bits())).ceil() as usize }
    }

    pub(super) fn seconds(&self, job: &Job) -> f64 {
        let width = self.strip.width.max(MIN_WIDTH);
        let row = (width + OVERHEAD_COLUMNS) as f64 * 4f64.powi(width as i32) * SECONDS_PER_PAIR_AND_COLUMN;
        // The first rows and the last reach few pairs.
        let rows = self.swept_rows().saturating_sub(if self.meeting == Meeting::Mirror { 1 } else { 3 }).max(1);
        self.likely_passes(job) as f64 * rows as f64 * (row + SECONDS_PER_ROW) / job.budget.threads() as f64
    }

    pub(super) fn run(&self, job: &Job) -> Result<Tally> {
        let mut progress: Progress = job.checkpoint.load(STATE)?.unwrap_or_default();
        job.checkpoint.save(STATE, &progress)?;
        let bits = match progress.bits {
            Some(bits) => bits,
            None => {
                let of = self.likely_passes(job);
                let pass = Pass { plan: self, job, prime: None, cell_bits: 0, number: 0, of };
                let (bound, is_exact) = pass.run()?;
                if bound.is_zero() {
                    return Ok(job.no_parents());
                } else if is_exact && !job.by_population {
                    return Ok(vec![bound]);
                }
                bound.bits()
            }
        };
        progress.bits = Some(bits);
        let sum = self.weighted_sum(bits, &mut progress, job)?;
        let digit = (BigUint::one() << bits) - 1u32;
        Ok((0..job.entries() as u64).map(|entry| &sum >> (entry * bits) & &digit).collect())
    }

    fn weighted_sum(&self, bits: u64, progress: &mut Progress, job: &Job) -> Result<BigUint> {
        // An earlier run may have had other memory, and so other primes.
        let used: Vec<_> = progress.residues.iter().map(|&(prime, _)| prime).collect();
        let unused = residues::primes_below(self.prime_bits()).filter(|prime| !used.contains(prime));
        let too_few = || Error::gave_up(Limit::Memory, "this count is too long for the small residues that fit");
        let primes = residues::covering(bits * job.entries() as u64, used.iter().copied().chain(unused));
        let primes = primes.ok_or_else(too_few)?;
        let affordable = job.budget.memory() / self.bytes(job);
        let at_once = if self.strip.width <= WIDEST_SOLO { job.budget.threads().min(affordable as usize) } else { 1 };
        let cell_bits = if job.by_population { bits } else { 0 };
        for wave in primes[used.len().min(primes.len())..].chunks(at_once) {
            let (number, of) = (progress.residues.len(), primes.len());
            let residue = |&prime: &u64| {
                let (sum, _) = Pass { plan: self, job, prime: Some(prime), cell_bits, number, of }.run()?;
                Ok((prime, residues::remainder(&sum, prime)))
            };
            if self.strip.width > WIDEST_SOLO {
                job.checkpoint.save(STATE, progress)?;
            }
            let finished = wave.par_iter().map(residue).collect::<Result<Vec<_>>>();
            let outcome = finished.map(|finished| progress.residues.extend(finished));
            job.checkpoint.note(STATE, progress, outcome)?;
        }
        residues::reconstruct(&progress.residues, job.budget)
    }
}
