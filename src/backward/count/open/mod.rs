//! Counts the parents in a rectangle whose edges are not joined, with a transfer matrix.
//!
//! The state is a pair of consecutive parent rows, and one pass carries the ways to reach each pair
//! from two dead rows above the rectangle to two dead rows below it. The first pass halves its numbers
//! when they grow too large. It gives either the count or a bound on it, and in the latter case passes
//! modulo enough primes follow. Smaller primes take less memory and more passes.
//!
//! Counting by population gives each live cell the weight 2^d, where the count has at most d bits:
//! the weighted sum's digits in base 2^d are then the tally.

mod kernel;
mod matrix;

use num_bigint::BigUint;
use num_traits::One;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::kernel::Masks;
use self::matrix::{Advance, Entry, MIN_WIDTH, Matrix};
use super::residues::{self, Multiplier, Scale};
use super::strip::Strip;
use super::{Job, Tally};
use crate::{Budget, Error, Limit, Result};

/// Wider than this, a matrix of bytes passes a terabyte.
pub(super) const MAX_WIDTH: usize = 20;

/// The names in a checkpoint of the finished passes, and of the matrix within a pass.
pub(super) const STATE: &str = "passes";
const MATRIX: &str = "matrix";

/// A column's work on one pair of rows, on a 3 GHz core with AVX2.
const SECONDS_PER_PAIR_AND_COLUMN: f64 = 0.35e-9;

/// Loading, reducing and storing a pair costs as much as this many columns.
const OVERHEAD_COLUMNS: usize = 5;

/// Up to this width a row is too little work to share, so each thread makes a pass of its own.
const WIDEST_SOLO: usize = 9;

pub(super) struct Plan {
    strip: Strip,
    entry_bytes: usize,
    /// Whether the lower half mirrors the upper, and need not be swept.
    folds: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// The count is below 2^bits.
    bits: Option<u64>,
    /// Each finished pass's prime and residue.
    residues: Vec<(u64, u64)>,
}

/// How far a pass has come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Position {
    prime: Option<u64>,
    entry_bytes: usize,
    rows_done: usize,
    scale: Scale,
    /// The union of the entries' bits.
    union: u64,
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
        let mirrored = strip.rows.iter().eq(strip.rows.iter().rev()) && strip.rule_is_symmetric(false, true);
        Ok(Self { strip, entry_bytes, folds: mirrored && !job.by_population })
    }

    /// A residue must fit an entry, and `2^width` of them must add up within a word.
    fn prime_bits(&self) -> u32 {
        (8 * self.entry_bytes).min(64 - self.strip.width.max(MIN_WIDTH)) as u32
    }

    fn swept_rows(&self) -> usize {
        if self.folds { self.strip.rows.len() / 2 } else { self.strip.rows.len() }
    }

    pub(super) fn seconds(&self, job: &Job) -> f64 {
        let (width, cells, prime_bits) = (self.strip.width, job.cells as f64, f64::from(self.prime_bits()));
        let bits = if self.entry_bytes == 8 { self.strip.likely_bits() } else { cells };
        let passes = if job.by_population {
            1.0 + bits * cells / prime_bits
        } else if self.entry_bytes == 8 && bits / if self.folds { 2.0 } else { 1.0 } < prime_bits {
            1.0
        } else {
            1.0 + (bits / prime_bits).ceil()
        };
        // The first rows and the last reach few pairs.
        let rows = self.swept_rows().saturating_sub(if self.folds { 1 } else { 3 }).max(1);
        let pass = (rows * (width + OVERHEAD_COLUMNS)) as f64 * 4f64.powi(width as i32) * SECONDS_PER_PAIR_AND_COLUMN;
        passes * pass / job.budget.threads() as f64
    }

    pub(super) fn run(&self, job: &Job) -> Result<Tally> {
        let masks = Masks::new(&self.strip);
        let mut progress: Progress = job.checkpoint.load(STATE)?.unwrap_or_default();
        job.checkpoint.save(STATE, &progress)?;
        let bits = match progress.bits {
            Some(bits) => bits,
            // Halving rounds too coarsely in narrow entries.
            None if self.entry_bytes < 8 => job.cells as u64 + 1,
            None => {
                let pass = Pass { plan: self, masks: &masks, job, prime: None, cell_bits: 0, number: 0, of: 1 };
                let (bound, is_exact) = pass.run()?;
                if is_exact && !job.by_population {
                    return Ok(vec![bound]);
                }
                bound.bits().max(1)
            }
        };
        progress.bits = Some(bits);
        let sum = self.weighted_sum(&masks, bits, &mut progress, job)?;
        let digit = (BigUint::one() << bits) - 1u32;
        Ok((0..job.entries() as u64).map(|entry| &sum >> (entry * bits) & &digit).collect())
    }

    fn weighted_sum(&self, masks: &Masks, bits: u64, progress: &mut Progress, job: &Job) -> Result<BigUint> {
        // An earlier run may have had other memory, and so other primes.
        let used: Vec<_> = progress.residues.iter().map(|&(prime, _)| prime).collect();
        let unused = residues::primes_below(self.prime_bits()).filter(|prime| !used.contains(prime));
        let too_few = || Error::gave_up(Limit::Memory, "this count is too long for the small residues that fit");
        let primes = residues::covering(bits * job.entries() as u64, used.iter().copied().chain(unused));
        let primes = primes.ok_or_else(too_few)?;
        let affordable = job.budget.memory() / bytes(self.strip.width, self.entry_bytes, job.budget);
        let at_once = if self.strip.width <= WIDEST_SOLO { job.budget.threads().min(affordable as usize) } else { 1 };
        let cell_bits = if job.by_population { bits } else { 0 };
        for wave in primes[used.len().min(primes.len())..].chunks(at_once) {
            let (number, of) = (progress.residues.len(), primes.len());
            let residue = |&prime: &u64| {
                let (sum, _) = Pass { plan: self, masks, job, prime: Some(prime), cell_bits, number, of }.run()?;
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

/// One sweep down the rectangle.
struct Pass<'a> {
    plan: &'a Plan,
    masks: &'a Masks,
    job: &'a Job<'a>,
    /// Without one, the ways are halved as needed.
    prime: Option<u64>,
    /// A live cell weighs `2^cell_bits`.
    cell_bits: u64,
    /// For progress: the passes done, and in all.
    number: usize,
    of: usize,
}

impl Pass<'_> {
    /// The weighted sum (or a number congruent to it, or a bound on it), and whether nothing was halved.
    fn run(&self) -> Result<(BigUint, bool)> {
        match self.plan.entry_bytes {
            1 => self.run_in::<u8>(),
            2 => self.run_in::<u16>(),
            4 => self.run_in::<u32>(),
            _ => self.run_in::<u64>(),
        }
    }

    fn run_in<T: Entry>(&self) -> Result<(BigUint, bool)> {
        let (Plan { strip, folds, .. }, Job { budget, checkpoint, .. }) = (self.plan, self.job);
        let (rows, weights) = (self.plan.swept_rows(), self.weights());
        let is_saved = strip.width > WIDEST_SOLO;
        let mut matrix = Matrix::<T>::new(strip.width);
        let mut at = Position { prime: self.prime, entry_bytes: size_of::<T>(), ..Position::default() };
        if let Some((saved, mut source)) = checkpoint.load_with::<Position>(MATRIX)?
            && (saved.prime, saved.entry_bytes) == (at.prime, at.entry_bytes)
        {
            matrix.read(&mut source)?;
            at = saved;
        }
        let next_row = |at: &mut Position| Advance {
            masks: self.masks,
            wanted: strip.rows[at.rows_done],
            // The two rows past the rectangle are dead.
            belows: if at.rows_done + 2 < strip.rows.len() { 1 << strip.width } else { 1 },
            halvings: if self.prime.is_some() { 0 } else { at.scale.make_room(at.union, strip.width) },
            weights: &weights,
            level: self.job.level,
        };
        let done = |at: Position| self.number * rows + at.rows_done;
        let stopped = |error: Error, at| match self.prime {
            None if !folds && strip.likely_bits() > 64.0 => checkpoint.stopped(error, 0.0),
            _ => checkpoint.stopped(error, done(at) as f64 / (self.of * rows) as f64),
        };
        while at.rows_done < rows {
            let task = if self.prime.is_some() { "sweeping modulo primes" } else { "sweeping" };
            budget.progress(task, done(at) as u64, Some((self.of * rows) as u64));
            at.union = matrix.advance(&next_row(&mut at), budget).map_err(|error| stopped(error, at))?;
            at.rows_done += 1;
            if is_saved && checkpoint.is_due(matrix::bytes(strip.width, size_of::<T>(), 0)) {
                checkpoint.save_with(MATRIX, &at, |sink| matrix.write(sink))?;
            }
        }
        let sum = match (folds, strip.rows.len() % 2) {
            (false, _) => BigUint::from(matrix.dead_rows()) << at.scale.total,
            (true, 0) => matrix.join() << (2 * at.scale.total),
            (true, _) => {
                matrix.join_across(&next_row(&mut at), budget).map_err(|error| stopped(error, at))?
                    << (2 * at.scale.total)
            }
        };
        checkpoint.discard(MATRIX);
        Ok((sum, at.scale.total == 0))
    }

    /// The weight of a row with each population, modulo the prime.
    fn weights(&self) -> Vec<Multiplier> {
        let Some(prime) = self.prime else { return Vec::new() };
        let weight = |population| Multiplier::new(residues::power(2, self.cell_bits * population, prime), prime);
        (0..=self.plan.strip.width.max(MIN_WIDTH) as u64).map(weight).collect()
    }
}
