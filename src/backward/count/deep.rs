//! Chooses how to count ancestors more than one generation back.
//!
//! Stepping's cost is known from the problem alone. That of the sum over the parents is reckoned from its first terms,
//! and the frontier's from a short trial. The cheapest runs.

use super::choice::{count_without_sweep, patience};
use super::frontier::Frontier;
use super::job::{CountJob, Counts, Probe, unless_too_large};
use super::listing::SolverCount;
use super::parents::{self, MOST_PARENTS, ParentSum, SECONDS_PER_PARENT};
use super::stepping::{self, Stepping};
use crate::{Error, Limit, Result, Shard};

/// Stepping that takes fewer seconds of one core than this starts at once, since trials would take as long.
pub(super) const QUICK: f64 = 0.03;
/// A trial gets this share of the best cost known, so that those which fail cost little together.
pub(super) const TRIAL_SHARE: f64 = 1.0 / 16.0;
/// The most seconds for the frontier's first trial, and for listing the parents, so that a refusal comes soon.
const FIRST_FRONTIER: f64 = 0.4;
pub(super) const LISTING: f64 = 3.0;
/// The frontier's second trial samples for a second, so it is made only against a cost of this many.
const WORTH_PROBING: f64 = 16.0;
/// Shards step every board up to this many unknown cells, which is some minutes' work with no symmetry.
const MOST_STEPPED_IN_SHARDS: usize = 42;
/// Beyond that, they leave a board this narrow to the frontier.
const NARROW: i64 = 4;

pub(super) fn count(job: &CountJob) -> Result<Counts> {
    if job.shard != Shard::WHOLE {
        return count_shard(job);
    }
    let (threads, mut best) = (job.budget.threads() as f64, patience(job) * job.budget.threads() as f64);
    let stepping = unless_too_large(Stepping::new(job, usize::MAX), job.budget)?.filter(|plan| plan.seconds() <= best);
    if let Some(stepping) = &stepping {
        best = stepping.seconds();
        if best <= QUICK || job.checkpoint.has(stepping::STATE) {
            return stepping.count();
        }
    }
    let frontier = Frontier::new(job)?;
    if let Some(frontier) = &frontier
        && let Some(counts) = frontier.count_whole((best * TRIAL_SHARE).min(FIRST_FRONTIER))?
    {
        return Ok(counts);
    }
    let listing = if job.checkpoint.has(parents::STATE) { f64::INFINITY } else { (best * TRIAL_SHARE).min(LISTING) };
    let mut sum = unless_too_large(ParentSum::new(job, (best / SECONDS_PER_PARENT) as usize, listing), job.budget)?;
    match &sum {
        Some(sum) if job.checkpoint.has(parents::STATE) => return sum.count(),
        Some(parents) => match parents.probe(best / 2.0)? {
            Probe::Counted(counts) => return Ok(counts),
            Probe::Estimated(seconds) => best = seconds,
            Probe::TooLarge => sum = None,
        },
        None => {}
    }
    let run_best = || sum.as_ref().map(ParentSum::count).or_else(|| stepping.as_ref().map(Stepping::count));
    if (sum.is_some() || stepping.is_some())
        && best > WORTH_PROBING
        && let Some(frontier) = &frontier
        && let Some(counts) = frontier.count_within(best / threads / 2.0)?
    {
        return Ok(counts);
    }
    run_best().unwrap_or_else(|| {
        let mut listing = SolverCount::default();
        count_without_sweep(job, frontier.as_ref(), &mut listing)?.ok_or_else(|| beyond_reach(&listing.known()))
    })
}

/// Which ancestors a shard has must not depend on time or memory, so the method follows from the problem alone.
fn count_shard(job: &CountJob) -> Result<Counts> {
    if let Some(stepping) = Stepping::new(job, MOST_STEPPED_IN_SHARDS)? {
        return stepping.count();
    }
    if let Some(sum) = ParentSum::new(job, MOST_PARENTS, 20.0 * LISTING).map_err(|error| error.knowing(UNLISTED))? {
        return sum.count();
    }
    let free = job.problem.free();
    if let Some(stepping) = Stepping::new(job, usize::MAX)?.filter(|_| free.width.min(free.height) > NARROW) {
        return stepping.count();
    }
    job.budget.afford(Frontier::bytes(job), "ordering this board's cells")?;
    let counts = Frontier::new(job)?.map(|frontier| frontier.count_parts()).transpose()?;
    counts.flatten().ok_or_else(|| beyond_reach("this shard's frontier is too large"))
}

const UNLISTED: &str = "the parents, by which the shards are divided, could not be listed";

fn beyond_reach(known: &str) -> Error {
    let reach =
        "several generations back, a count needs a board of up to about 45 cells, or a very narrow one, or few parents";
    Error::gave_up(Limit::Reach, format_args!("{reach}; {known}"))
}
