//! Counts the ancestors of a pattern that has few parents, as the sum of each parent's ancestors.

use num_bigint::BigUint;

use super::answer::SavedCounts;
use super::choice::{self, count_if_quick};
use super::job::{CountJob, Counts, Probe, is_too_large, ticks};
use super::listing::ancestors_up_to;
use crate::backward::problem::{CellSet, Problem};
use crate::job::in_order;
use crate::{Budget, Error, Result, Shard};

/// The name in a checkpoint of the parents that are done.
pub(super) const STATE: &str = "sum";

/// The solver takes a few seconds to list this many, and each then takes milliseconds at the least.
pub(super) const MOST_PARENTS: usize = 1 << 16;
/// What posing and planning a count takes, however easy it is.
pub(super) const SECONDS_PER_PARENT: f64 = 2e-3;
/// The parents are first counted if that takes no longer than listing a thousand would.
const COUNTING_SECONDS: f64 = 0.1;
/// The parents whose counts are timed to reckon the cost of all.
const SAMPLES: usize = 8;

pub(super) struct ParentSum<'a> {
    job: &'a CountJob<'a>,
    /// Those of this shard. Their order is the same on every machine, and unrelated to their costs.
    parents: Vec<CellSet>,
}

impl<'a> ParentSum<'a> {
    /// `None` if there are more than `most` parents, or if the sum cannot keep the constraints. It gives up if the
    /// solver cannot tell within `seconds`.
    pub(super) fn new(job: &'a CountJob<'a>, most: usize, seconds: f64) -> Result<Option<Self>> {
        // An overlap is with the target, which the parents' own problems no longer know.
        if job.problem.generations() == 1 || job.problem.max_overlap().is_some() {
            return Ok(None);
        }
        let (budget, most) = (job.budget.quiet().with_work(ticks(seconds)), most.min(MOST_PARENTS));
        let last_step = Problem::new(job.problem.question().last_step(), &budget)?;
        if count_if_quick(&last_step, COUNTING_SECONDS, &budget)?.is_some_and(|count| count > most.into()) {
            return Ok(None);
        }
        let Some(mut parents) = ancestors_up_to(&last_step, most, &budget)? else { return Ok(None) };
        let hash =
            |sites: &[u32]| crc32fast::hash(&sites.iter().flat_map(|site| site.to_le_bytes()).collect::<Vec<_>>());
        parents.sort_by_cached_key(|sites| (hash(sites), sites.clone()));
        let owned = (0..).zip(parents).filter(|&(number, _)| job.shard.owns(number));
        Ok(Some(Self { job, parents: owned.map(|(_, sites)| last_step.cells_of(&sites)).collect() }))
    }

    /// The problem of one parent's ancestors. Its free cells are this problem's, on a smaller board.
    pub(super) fn problem(&self, parent: usize, budget: &Budget) -> Result<Problem> {
        Problem::new(self.job.problem.question().before(self.parents[parent].clone()), budget)
    }

    /// Reckons the sum's cost on one core from its first terms, and gives up on that if they pass a share of `seconds`.
    pub(super) fn probe(&self, seconds: f64) -> Result<Probe> {
        let samples = self.parents.len().min(SAMPLES);
        let budget =
            self.job.budget.with_work(ticks(seconds * samples as f64 / self.parents.len().max(1) as f64).max(1));
        let mut sum = SavedCounts::new(&self.job.no_parents());
        let mut add = |counts| {
            sum.add(counts);
            Ok(())
        };
        match self.count_each(0..samples, &budget, &mut add) {
            Ok(()) if samples == self.parents.len() => Ok(Probe::Counted(sum.into_tally())),
            Ok(()) => {
                Ok(Probe::Estimated(budget.work_done() as f64 * 1e-6 * self.parents.len() as f64 / samples as f64))
            }
            Err(error) if is_too_large(&error, self.job.budget) => Ok(Probe::TooLarge),
            Err(error) => Err(error),
        }
    }

    pub(super) fn count(&self) -> Result<Counts> {
        let (job, total) = (self.job, self.parents.len());
        let mut state = job.checkpoint.load(STATE)?.unwrap_or_else(|| (0, SavedCounts::new(&job.no_parents())));
        let outcome = self.count_each(state.0..total, job.budget, &mut |counts| {
            state.0 += 1;
            state.1.add(counts);
            job.budget.progress("counting each parent's ancestors", state.0 as u64, Some(total as u64));
            job.checkpoint.note(STATE, &state, job.budget.check())
        });
        let stopped = |error: Error| match is_too_large(&error, job.budget) {
            true => {
                let so_far: BigUint = state.1.clone().into_tally().iter().sum();
                error.knowing(format_args!(
                    "one parent's ancestors are too hard to count; the count is at least {so_far}"
                ))
            }
            false => job.checkpoint.stopped(error, state.0 as f64 / total as f64),
        };
        job.checkpoint.note(STATE, &state, outcome).map_err(stopped)?;
        Ok(state.1.into_tally())
    }

    pub(super) fn len(&self) -> usize {
        self.parents.len()
    }

    /// Counts the ancestors of some parents, each on a thread of its own, and hands the counts over in order.
    pub(super) fn count_each(
        &self,
        parents: std::ops::Range<usize>,
        budget: &Budget,
        take: &mut dyn FnMut(Counts) -> Result<()>,
    ) -> Result<()> {
        let start = |budget: Budget| {
            move |piece: u64| {
                budget.spend(ticks(SECONDS_PER_PARENT));
                let problem = self.problem(parents.start + piece as usize, &budget)?;
                let job = CountJob::new(&problem, self.job.by_population, Shard::WHOLE, None, &budget)?;
                budget.install(|| choice::count(&job))
            }
        };
        in_order(parents.len() as u64, budget, start, |_, counts| take(counts))
    }
}
