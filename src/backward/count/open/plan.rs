//! The size of a sweep's entries, where its passes end, and what it will cost.

use super::entry;
use super::kernel::Masks;
use super::layout::{MIN_MIRRORED_WIDTH, MIN_WIDTH, RowLayout, SIDE};
use super::matrix;
use crate::backward::count::job::CountJob;
use crate::backward::count::strip::{Fold, TargetRows};
use crate::{Budget, Result};

/// Wider than this, a matrix of bytes passes a terabyte.
pub(crate) const MAX_WIDTH: usize = 20;

/// The names in a checkpoint of the matrices that come from the top and from the bottom, plain and mirrored.
pub(super) const HALVES: [[&str; 2]; 2] = [["downward", "upward"], ["mirrored-downward", "mirrored-upward"]];

/// A column's work on one pair of rows, on a 3 GHz core with AVX2.
const SECONDS_PER_PAIR_AND_COLUMN: f64 = 0.5e-9;

/// Setting up a row, which matters only on the narrowest boards.
const SECONDS_PER_ROW: f64 = 1e-6;

/// Loading, reducing and storing a pair costs as much as this many columns.
const OVERHEAD_COLUMNS: usize = 5;

/// Up to this width a row is too little work to share, so each thread makes a pass of its own.
pub(super) const WIDEST_SOLO: usize = 9;

pub(crate) struct OpenPlan {
    pub(super) strip: TargetRows,
    pub(super) masks: Masks,
    pub(super) layout: RowLayout,
    pub(super) entry_bytes: usize,
    pub(super) meeting: Meeting,
}

/// Where a pass ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meeting {
    Bottom,
    /// In the middle, with a second matrix that comes from the bottom.
    Middle,
    /// In the middle, with its own mirror image.
    Mirror,
    /// In the middle, from where a symmetric parent is its own image.
    Fold(Fold),
}

/// The widest rectangle whose sweep fits in the budget's memory.
pub(crate) fn widest(budget: &Budget) -> usize {
    (1..=MAX_WIDTH)
        .take_while(|&width| bytes(RowLayout { width, is_mirrored: false }, 1, budget) <= budget.memory())
        .count()
}

fn bytes(layout: RowLayout, entry_bytes: usize, budget: &Budget) -> u64 {
    Masks::BYTES + matrix::bytes(layout, entry_bytes, budget.threads())
}

impl OpenPlan {
    pub(crate) fn new(strip: TargetRows, job: &CountJob) -> Result<Self> {
        let may_mirror =
            strip.width >= MIN_MIRRORED_WIDTH && job.grading.is_idle() && !job.checkpoint.has(HALVES[0][0]);
        let layout = RowLayout { width: strip.width, is_mirrored: may_mirror && strip.is_mirrored() };
        let fits = |&entry_bytes: &usize| bytes(layout, entry_bytes, job.budget) <= job.budget.memory();
        let entry_bytes = [8, 4, 2].into_iter().find(fits).unwrap_or(1);
        let what = format_args!("a sweep {} cells wide", strip.width);
        job.budget.afford(bytes(layout, entry_bytes, job.budget), what)?;
        let mut plan = Self { masks: Masks::new(&strip), strip, layout, entry_bytes, meeting: Meeting::Bottom };
        if let Some(fold) = plan.strip.fold {
            plan.meeting = Meeting::Fold(fold);
        } else if job.grading.is_idle() {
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

    pub(super) fn bytes(&self, job: &CountJob) -> u64 {
        bytes(self.layout, self.entry_bytes, job.budget) * if self.meeting == Meeting::Middle { 2 } else { 1 }
    }

    /// A residue must fit an entry, and `2^width` of them must add up within a word.
    pub(super) fn prime_bits(&self) -> u32 {
        (8 * self.entry_bytes).min(64 - self.strip.width.max(MIN_WIDTH)) as u32
    }

    fn is_halved(&self) -> bool {
        matches!(self.meeting, Meeting::Mirror | Meeting::Fold(_))
    }

    pub(super) fn swept_rows(&self) -> usize {
        self.strip.rows.len() / if self.is_halved() { 2 } else { 1 }
    }

    pub(crate) fn likely_bits(&self) -> f64 {
        self.strip.likely_bits()
    }

    pub(super) fn likely_passes(&self, job: &CountJob) -> usize {
        let halves = if self.meeting == Meeting::Bottom { 1 } else { 2 };
        let exact_bits = halves * entry::exact_bits(self.entry_bytes).min(self.prime_bits());
        let bits = self.likely_bits().max(1.0) * (job.grading.highest + 1) as f64;
        if bits < exact_bits.into() { 1 } else { 1 + (bits / f64::from(self.prime_bits())).ceil() as usize }
    }

    pub(crate) fn seconds(&self, job: &CountJob) -> f64 {
        let width = self.strip.width.max(MIN_WIDTH);
        let pairs = (self.layout.bands_kept() * self.layout.side() * SIDE * SIDE) as f64;
        let row = (width + OVERHEAD_COLUMNS) as f64 * pairs * SECONDS_PER_PAIR_AND_COLUMN;
        // The first rows and the last reach few pairs.
        let rows = self.swept_rows().saturating_sub(if self.is_halved() { 1 } else { 3 }).max(1);
        self.likely_passes(job) as f64 * rows as f64 * (row + SECONDS_PER_ROW) / job.budget.threads() as f64
    }
}
