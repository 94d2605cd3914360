//! One sweep over the rectangle, for a bound or for a residue.

use num_bigint::BigUint;
use num_modular::ModularPow;
use serde::{Deserialize, Serialize};

use super::entry::{EntryEncoding, exact_bits};
use super::kernel::Masks;
use super::layout::MIN_WIDTH;
use super::matrix::{self, Advance, Matrix};
use super::plan::{HALVES, Meeting, OpenPlan, WIDEST_SOLO};
use crate::backward::count::job::CountJob;
use crate::backward::count::residues::{Multiplier, Scale};
use crate::backward::count::strip::TargetRows;
use crate::{Error, Result};

pub(super) struct OpenPass<'a> {
    pub(super) plan: &'a OpenPlan,
    pub(super) job: &'a CountJob<'a>,
    /// Without one, the ways are halved and rounded up as needed.
    pub(super) prime: Option<u64>,
    /// Each unit of degree weighs `2^degree_bits`.
    pub(super) degree_bits: u64,
    /// For progress: the passes done, and in all.
    pub(super) number: usize,
    pub(super) of: usize,
}

/// The rows that one matrix sweeps: half of the rectangle, or all of it.
struct Half<'a> {
    name: &'a str,
    strip: &'a TargetRows,
    masks: &'a Masks,
    weights: Option<&'a [Multiplier]>,
    rows: usize,
    /// For progress: the rows that the pass has behind it.
    rows_before: usize,
}

/// How far a matrix has come.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct RowsDone {
    /// The prime, the bytes in an entry and the rows in the half, which all depend on the memory allowed.
    #[serde(rename = "leg")]
    half: (Option<u64>, usize, usize),
    rows_done: usize,
    scale: Scale,
    /// No entry has a higher bit than this has.
    largest: u64,
    is_rounded: bool,
}

impl RowsDone {
    fn is_exact(self) -> bool {
        self.scale.total == 0 && !self.is_rounded
    }
}

impl OpenPass<'_> {
    /// A number congruent to the weighted sum; or a bound on it, and whether that is exact.
    pub(super) fn run(&self) -> Result<(BigUint, bool)> {
        let (OpenPlan { strip, masks, meeting, .. }, weights) = (self.plan, self.weights());
        let rows = strip.rows.len() / if *meeting == Meeting::Bottom { 1 } else { 2 };
        let [downward, upward] = HALVES[usize::from(self.plan.layout.is_mirrored)];
        let down = Half { name: downward, strip, masks, weights: weights.as_deref(), rows, rows_before: 0 };
        let (mut upper, mut at) = self.sweep(&down)?;
        let budget = self.job.budget;
        let (sum, other_end) = match meeting {
            Meeting::Bottom => (upper.sum_where(&|upper, lower| upper | lower == 0, budget)?, RowsDone::default()),
            Meeting::Mirror if strip.rows.len() == 2 * rows => (upper.join(&upper, budget)?, at),
            Meeting::Mirror => {
                let sum = upper.join_across(&self.next_row(&down, &mut at), budget);
                (sum.map_err(|error| self.stopped(error, rows))?, at)
            }
            Meeting::Fold(fold) => {
                let image = |row: usize| fold.image(row as u32, strip.width) as usize;
                let closes = |upper: usize, lower: usize| match strip.rows.len() % 2 {
                    0 => lower == image(upper),
                    _ => lower == image(lower) && strip.gives(strip.rows[rows], [upper, lower, image(upper)]),
                };
                (upper.sum_where(&closes, budget)?, RowsDone::default())
            }
            Meeting::Middle => {
                let strip = &strip.upside_down();
                let (masks, rows_left) = (&Masks::new(strip), strip.rows.len() - rows);
                let up = Half { name: upward, strip, masks, rows: rows_left, rows_before: rows, ..down };
                let (lower, other_end) = self.sweep(&up)?;
                (upper.join(&lower, budget)?, other_end)
            }
        };
        HALVES.as_flattened().iter().for_each(|half| self.job.checkpoint.discard(half));
        Ok((sum << (at.scale.total + other_end.scale.total), at.is_exact() && other_end.is_exact()))
    }

    fn sweep(&self, half: &Half) -> Result<(Matrix, RowsDone)> {
        let CountJob { budget, checkpoint, .. } = self.job;
        let bytes = self.plan.entry_bytes;
        let mut matrix = Matrix::new(self.plan.layout, EntryEncoding { bytes, is_bound: self.prime.is_none() });
        let mut at = RowsDone { half: (self.prime, bytes, half.rows), ..RowsDone::default() };
        if let Some((saved, mut source)) = checkpoint.load_with::<RowsDone>(half.name)?
            && saved.half == at.half
        {
            matrix.read(&mut source)?;
            at = saved;
        }
        while at.rows_done < half.rows {
            let task = if self.prime.is_some() { "sweeping modulo primes" } else { "sweeping" };
            let (done, total) = self.progress(half.rows_before + at.rows_done);
            budget.progress(task, done, Some(total));
            let union = matrix.advance(&self.next_row(half, &mut at), budget);
            let union = union.map_err(|error| self.stopped(error, half.rows_before + at.rows_done))?;
            let rounds = self.prime.is_none() && union.checked_shr(exact_bits(bytes)).is_some_and(|high| high != 0);
            (at.largest, at.is_rounded) = (union << u32::from(rounds), at.is_rounded || rounds);
            at.rows_done += 1;
            // Passes that run side by side have no turn to save a matrix, and are short.
            let is_alone = half.strip.width > WIDEST_SOLO || self.prime.is_none();
            if is_alone && checkpoint.is_due(matrix::bytes(self.plan.layout, bytes, 0)) {
                checkpoint.save_with(half.name, &at, |sink| matrix.write(sink))?;
            }
        }
        Ok((matrix, at))
    }

    fn next_row<'a>(&self, half: &Half<'a>, at: &mut RowsDone) -> Advance<'a> {
        let TargetRows { width, rows, parents, .. } = half.strip;
        // Rounding up takes one more bit.
        let growth = width + usize::from(self.plan.entry_bytes < 8);
        Advance {
            masks: half.masks,
            wanted: rows[at.rows_done],
            // The two rows past the rectangle are dead.
            belows: if at.rows_done + 2 < rows.len() { 1 << width } else { 1 },
            below: parents.get(at.rows_done + 1).copied().unwrap_or_default(),
            grading: self.job.grading,
            halvings: if self.prime.is_some() { 0 } else { at.scale.make_room(at.largest, growth) },
            weights: half.weights,
            level: self.job.level,
        }
    }

    /// The rows done and in all, over all passes.
    fn progress(&self, rows_done: usize) -> (u64, u64) {
        let rows = self.plan.swept_rows();
        ((self.number * rows + rows_done) as u64, (self.of * rows) as u64)
    }

    fn stopped(&self, error: Error, rows_done: usize) -> Error {
        let (done, total) = self.progress(rows_done);
        self.job.checkpoint.stopped(error, done as f64 / total as f64)
    }

    /// The weight of a row with each degree, modulo the prime.
    fn weights(&self) -> Option<Vec<Multiplier>> {
        let prime = self.prime?;
        let weight = |degree| Multiplier::new(2u64.powm(self.degree_bits * degree, &prime), prime);
        let highest = self.job.grading.degree((1 << self.plan.strip.width.max(MIN_WIDTH)) - 1, u32::MAX);
        Some((0..=highest as u64).map(weight).collect())
    }
}
