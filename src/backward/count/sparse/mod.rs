//! Counts the parents in a wide, busy rectangle, with lists of the pairs of rows that are reached.
//!
//! Each live cell of the target rules out about a third of the pairs beside it, so a few in each row leave far fewer
//! than the 4^width that an open sweep stores. Two sweeps come from the ends and meet in the middle row. If the lower
//! half mirrors the upper, one sweep serves for both. The ways are single words: a board whose halves outgrow them, or
//! whose lists outgrow the memory, is left to the other engines.

mod kernel;
mod lists;
mod lookahead;

use self::kernel::{ListKernel, Reached};
use self::lists::Lists;
use self::lookahead::RuleTables;
use super::job::{CountJob, Counts};
use super::strip::TargetRows;
use crate::{Error, Limit, Result};

/// The names in a checkpoint of the sweeps from the top and from the bottom.
pub(super) const STATES: [&str; 2] = ["upper-lists", "lower-lists"];

/// Narrower boards are swept whole in less time than planning takes. Wider ones have too many lists.
pub(super) const WIDTHS: std::ops::RangeInclusive<usize> = 11..=22;

/// The ways through a longer board outgrow a word, unless it has so few parents that the frontier serves.
pub(super) const MOST_ROWS: usize = 48;

/// Each half of a count with more bits than this would pass a word.
const MOST_LIKELY_BITS: f64 = 110.0;

/// Making one pair, on a 3 GHz core, as a share of those that [`lookahead::pairs`] allows.
const SECONDS_PER_PAIR: f64 = 60e-9;

pub(super) struct ListPlan {
    /// The strip, and the strip upside down.
    ends: [(TargetRows, RuleTables); 2],
    /// The most pairs that the sweep makes.
    pairs: f64,
    /// The most of them in one row.
    peak: f64,
}

impl ListPlan {
    pub(super) fn new(strip: TargetRows) -> Self {
        let ends = [strip.clone(), strip.upside_down()].map(|strip| {
            let tables = RuleTables::new(&strip);
            (strip, tables)
        });
        let swept = if strip == ends[1].0 { strip.rows.len() / 2 + 1 } else { strip.rows.len() - 1 };
        let share = if strip.is_mirrored() { 0.5 } else { 1.0 };
        let rows: Vec<_> = (0..swept).map(|y| share * lookahead::pairs(&strip, y, &ends[0].1, &ends[1].1)).collect();
        Self { pairs: rows.iter().sum(), peak: rows.into_iter().fold(0.0, f64::max), ends }
    }

    /// Whether the sweep is worth starting: it often keeps far fewer pairs than it might, and its ways may fit a word.
    pub(super) fn may_fit(&self, job: &CountJob) -> bool {
        self.peak * size_of::<Reached>() as f64 <= job.budget.memory() as f64 && self.likely_bits() < MOST_LIKELY_BITS
    }

    pub(super) fn likely_bits(&self) -> f64 {
        self.ends[0].0.likely_bits()
    }

    pub(super) fn seconds(&self, job: &CountJob) -> f64 {
        self.pairs * SECONDS_PER_PAIR / job.budget.threads() as f64
    }

    pub(super) fn run(&self, job: &CountJob) -> Result<Counts> {
        let [(strip, tables), (other_end, _)] = &self.ends;
        let (above, below) = ((strip.rows.len() - 1) / 2, strip.rows.len() / 2);
        let kernels = job.budget.threads() as u64 * ListKernel::bytes(strip.width);
        job.budget.afford(kernels, format_args!("a sweep {} cells wide", strip.width))?;
        let upper = self.sweep(0, above, kernels, job)?;
        let held = kernels + upper.bytes();
        let lower = match strip == other_end {
            true if above == below => None,
            true => Some(upper.advance((strip, tables), above, held, job.budget)?),
            false => Some(self.sweep(1, below, held, job)?),
        };
        let count = upper.join(lower.as_ref().unwrap_or(&upper), (strip, tables), above, job.budget);
        Ok(vec![count.map_err(|error| self.stopped(error, self.rows() - 1, job))?])
    }

    /// Sweeps `rows` rows from one end, beside `held` bytes of other things.
    fn sweep(&self, end: usize, rows: usize, held: u64, job: &CountJob) -> Result<Lists> {
        let (strip, tables) = &self.ends[end];
        let (mut lists, mut first) = (Lists::new(strip.width, strip.is_mirrored()), 0);
        if let Some((done, mut source)) = job.checkpoint.load_with(STATES[end])? {
            lists.read(&mut source)?;
            first = done;
        }
        for y in first..rows {
            let done = end * (strip.rows.len() - 1) / 2 + y;
            job.budget.progress("sweeping lists", done as u64, Some(self.rows() as u64));
            let next = lists.advance((strip, tables), y, held + lists.bytes(), job.budget);
            lists = next.map_err(|error| self.stopped(error, done, job))?;
            if job.checkpoint.is_due(lists.bytes()) {
                job.checkpoint.save_with(STATES[end], &(y + 1), |sink| lists.write(sink))?;
            }
        }
        Ok(lists)
    }

    /// The rows that are swept or joined.
    fn rows(&self) -> usize {
        let [(strip, _), (other_end, _)] = &self.ends;
        if strip == other_end { strip.rows.len() / 2 + 1 } else { strip.rows.len() }
    }

    /// Running out of room is no stop, since another engine may go on.
    fn stopped(&self, error: Error, rows_done: usize, job: &CountJob) -> Error {
        match error.limit() {
            Some(Limit::Memory | Limit::Reach) => error,
            _ => job.checkpoint.stopped(error, rows_done as f64 / self.rows() as f64),
        }
    }
}
