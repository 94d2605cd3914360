//! Counts parents a cell at a time, keeping only the states of the frontier that are reached.
//!
//! The frontier is the chosen cells that some undecided wanted cell still sees. This serves every
//! grid and any number of generations, and its cost follows the number of states, which on a busy board is far below 4^width.
//!
//! Where edges are joined, the first cells stay on the frontier to the end, and states that differ in
//! them never merge. So nothing is lost by fixing such cells and counting each part by itself, in
//! little memory and on a thread of its own. A part is split again whenever it grows too large.

mod counters;
mod diagram;
mod filter;
mod order;
mod states;
mod sweep;

use serde::{Deserialize, Serialize};

use self::diagram::Diagram;
use self::order::EliminationOrder;
pub(super) use self::sweep::WHOLE_SWEEP;
use self::sweep::{FrontierResult, SweepLimits};
use super::answer::SavedCounts;
use super::job::{CountJob, Counts, Probe};
use crate::Result;
use crate::backward::parallel;

/// The name in a checkpoint of the parts still to count.
pub(super) const PARTS: &str = "parts";

/// A part that can be split is, once it has more states than stay in cache.
const STATES_PER_PART: usize = 1 << 18;

/// A frontier that cannot be split reaches this many states in a second or two. One that passes it
/// seldom stops growing, so it goes on only if the user has set a timeout.
const STATES_WITHOUT_TIMEOUT: usize = 1 << 25;

/// A sweep counts all the parents of a board this wide, so the symmetric ones may fill the memory even without one.
const NARROW: i64 = 16;

/// An estimate samples this many parts, or as many as take this many seconds.
const SAMPLES: usize = 64;
const SAMPLING_SECONDS: f64 = 1.0;

pub(super) struct Frontier<'a> {
    job: &'a CountJob<'a>,
    order: EliminationOrder<'a>,
}

#[derive(Serialize, Deserialize)]
struct PartsDone {
    /// For each part still to count, the states of its fixed cells.
    parts: Vec<Vec<bool>>,
    tally: SavedCounts,
}

impl<'a> Frontier<'a> {
    /// `None` if the frontier is too wide, or the board too large for the budget's memory.
    pub(super) fn new(job: &'a CountJob<'a>) -> Result<Option<Self>> {
        if Self::bytes(job) > job.budget.memory() {
            return Ok(None);
        }
        Ok(EliminationOrder::new(job)?.map(|order| Self { job, order }))
    }

    /// The memory that planning takes.
    pub(super) fn bytes(job: &CountJob) -> u64 {
        EliminationOrder::bytes(job)
    }

    /// Counts the board in one piece, unless that seems to take more than `seconds`.
    pub(super) fn count_whole(&self, seconds: f64) -> Result<Option<Counts>> {
        if self.order.is_blocked() {
            return Ok(Some(self.job.no_parents()));
        }
        Ok(self.order.sweep(&[], self.limits(1, false, seconds), None)?.tally)
    }

    /// The whole sweep, kept so that ancestors can be read from it, unless that seems to take more than `seconds`.
    pub(super) fn diagram(&self, seconds: f64) -> Result<Option<Diagram>> {
        let mut diagram = Diagram { given: self.job.problem.given_live(), ..Diagram::default() };
        let is_whole = self.order.is_blocked()
            || self.order.sweep(&[], self.limits(1, false, seconds), Some(&mut diagram))?.tally.is_some();
        Ok(is_whole.then_some(diagram))
    }

    /// Counts the board, in one piece or in parts, unless that seems to take more than `seconds`.
    pub(super) fn count_within(&self, seconds: f64) -> Result<Option<Counts>> {
        match self.try_out(seconds)? {
            Probe::Counted(counts) => Ok(Some(counts)),
            Probe::Estimated(needed) if needed <= seconds => self.count_parts(),
            Probe::Estimated(_) | Probe::TooLarge => Ok(None),
        }
    }

    /// Counts the board if it is one part, and otherwise estimates its cost from random parts (Knuth's method).
    pub(super) fn try_out(&self, seconds: f64) -> Result<Probe> {
        if self.order.long_lived.is_empty() || self.order.is_blocked() {
            return Ok(self.count_whole(seconds)?.map_or(Probe::TooLarge, Probe::Counted));
        }
        let (mut random, mut spent, mut estimates) = (fastrand::Rng::with_seed(0), 0.0, Vec::new());
        while estimates.len() < SAMPLES && spent < SAMPLING_SECONDS {
            let (mut fixed, mut estimate) = (Vec::new(), 0.0);
            loop {
                let parts = 2f64.powi(fixed.len() as i32);
                let sweep = self.sweep(&fixed, seconds * self.job.budget.threads() as f64 / parts);
                let sweep = sweep.map_err(|error| error.knowing("the count's cost was still being estimated"))?;
                spent += sweep.seconds;
                estimate += sweep.seconds * parts;
                match sweep.tally {
                    Some(tally) if fixed.is_empty() => return Ok(Probe::Counted(tally)),
                    Some(_) => break,
                    None if !self.can_split(&fixed) => return Ok(Probe::TooLarge),
                    None => fixed.push(random.bool()),
                }
            }
            estimates.push(estimate);
            if estimate / SAMPLES as f64 > seconds * self.job.budget.threads() as f64 {
                break;
            }
        }
        let mean = estimates.iter().sum::<f64>() / estimates.len() as f64;
        Ok(Probe::Estimated(mean / self.job.budget.threads() as f64))
    }

    /// Counts the board part by part. `None` if a part is too large and cannot be split.
    pub(super) fn count_parts(&self) -> Result<Option<Counts>> {
        const WHOLE: f64 = (1u64 << 50) as f64;
        let CountJob { budget, checkpoint, .. } = self.job;
        // Further back than the torus's sweep serves, shards deal out the states of the first long-lived cells.
        let is_split = self.job.problem.generations() > 1 && self.job.shard.count() > 1;
        let cells =
            if is_split { self.order.long_lived.len().min(self.job.shard.count().ilog2() as usize + 3) } else { 0 };
        let is_blocked = self.order.is_blocked();
        let owned = (0..1 << cells).filter(|&part| !is_blocked && (!is_split || self.job.shard.owns(part)));
        let parts = owned.map(|part: u64| (0..cells).map(|cell| part >> cell & 1 == 1).collect()).collect();
        let fresh = || PartsDone { parts, tally: SavedCounts::new(&self.job.no_parents()) };
        let mut progress = checkpoint.load(PARTS)?.unwrap_or_else(fresh);
        while !progress.parts.is_empty() {
            let done = 1.0 - progress.parts.iter().map(|fixed| 0.5f64.powi(fixed.len() as i32)).sum::<f64>();
            budget.progress("sweeping a frontier in parts", (done * WHOLE) as u64, Some(WHOLE as u64));
            let first = progress.parts.len().saturating_sub(8 * budget.threads());
            let sweeps = match parallel::try_map(&progress.parts[first..], |fixed| self.sweep(fixed, f64::INFINITY)) {
                Ok(sweeps) => sweeps,
                Err(error) => return checkpoint.save(PARTS, &progress).and(Err(checkpoint.stopped(error, done))),
            };
            for (fixed, sweep) in progress.parts.split_off(first).into_iter().zip(sweeps) {
                match sweep.tally {
                    Some(tally) => progress.tally.add(tally),
                    None if !self.can_split(&fixed) => return Ok(None),
                    None => progress.parts.extend([false, true].map(|live| [&fixed[..], &[live]].concat())),
                }
            }
            checkpoint.note(PARTS, &progress, Ok(()))?;
        }
        Ok(Some(progress.tally.into_tally()))
    }

    fn can_split(&self, fixed: &[bool]) -> bool {
        fixed.len() < self.order.long_lived.len()
    }

    fn sweep(&self, fixed: &[bool], seconds: f64) -> Result<FrontierResult> {
        self.order.sweep(fixed, self.limits(self.job.budget.threads(), self.can_split(fixed), seconds), None)
    }

    fn limits(&self, at_once: usize, can_split: bool, seconds: f64) -> SweepLimits {
        let (problem, free) = (self.job.problem, self.job.problem.free());
        let is_narrow_and_symmetric = problem.symmetry().is_some() && free.width.min(free.height) <= NARROW;
        let states = match (can_split, self.job.budget.remaining()) {
            (true, _) => STATES_PER_PART,
            (false, None) if !is_narrow_and_symmetric => STATES_WITHOUT_TIMEOUT,
            (false, _) => usize::MAX,
        };
        let bytes = (self.job.budget.memory() - EliminationOrder::bytes(self.job)) / at_once as u64;
        SweepLimits { states, bytes, seconds, extrapolates: states == STATES_WITHOUT_TIMEOUT }
    }
}
