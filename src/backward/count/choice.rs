//! Chooses among the sweeps, the sparse frontier and the solver.
//!
//! A sweep's cost is known before it starts. The others' costs show only as they run, so each
//! gets a trial that is short beside the best cost known, and the sweep runs if neither finishes. All seconds here
//! are reckoned from the work, and never read from the clock.

use num_bigint::BigUint;

use super::frontier::{self, Frontier};
use super::job::{CountJob, Counts, Probe, is_too_large, is_torus, ticks, unless_too_large};
use super::listing::SolverCount;
use super::open::OpenPlan;
use super::sparse::ListPlan;
use super::strip::TargetRows;
use super::torus::TorusPlan;
use super::{deep, open, sparse, torus};
use crate::backward::problem::{Edges, Problem};
use crate::{Budget, Error, Limit, Result, Shard};

const DAY: f64 = 86_400.0;

/// A timeout shows that the user means to wait or to resume, but not for longer than this.
const LONGEST_WITH_TIMEOUT: f64 = 365.0 * DAY;

/// A sweep that takes fewer seconds than this starts at once.
const QUICK: f64 = 0.05;

/// The solver's share of the time that another engine needs, and the least and most seconds worth giving it.
const SOLVER_SHARE: f64 = 1.0 / 16.0;
const SOLVER_SECONDS: (f64, f64) = (0.1, 600.0);

/// A count that seems this long is the solver's only if the board hides an orphan, so its share shrinks again.
const MANY_BITS: f64 = 30.0;

/// With no sweep in reach: the seconds for a first try of the frontier, for one of the solver (enough for the
/// published orphans), and for the solver's last try if the user has set no timeout.
const FIRST_FRONTIER: f64 = 0.4;
const FIRST_LISTING: f64 = 1.5;
const LAST_LISTING: f64 = 5.0;

/// What progress is called while the solver runs beside another engine, and when it is the last hope.
const LISTING: &str = "listing parents";
const LAST_HOPE: &str = "too wide to sweep (an estimate would be quick), so listing parents";

const TOO_FOLDED: &str = "even with that symmetry, this board has too many states to sweep";

pub(super) enum DenseSweep {
    /// Planning showed that there is no parent.
    Needless,
    Torus(Box<TorusPlan>),
    Open(Box<OpenPlan>),
    Sparse(Box<ListPlan>),
}

impl DenseSweep {
    /// Gives up on reach or memory if no dense sweep serves.
    pub(super) fn plan(job: &CountJob) -> Result<DenseSweep> {
        let free = job.problem.free();
        let width = free.width.min(free.height) as usize;
        let reach = match job.problem.edges() {
            _ if suits_torus(job) => {
                let plan = TorusPlan::new(TargetRows::orientations(job.problem, 0), job)?;
                return Ok(plan.map_or(DenseSweep::Needless, |plan| DenseSweep::Torus(Box::new(plan))));
            }
            Edges::Plain { wraps: [false, false] } if (1..=open::MAX_WIDTH).contains(&width) => {
                let serves =
                    |strip: &TargetRows| job.problem.symmetry().is_none() || strip.can_fold() && job.grading.is_idle();
                let strips = TargetRows::orientations(job.problem, 1).into_iter().filter(serves);
                let Some(strips) = strips.map(TargetRows::folded).collect::<Option<Vec<_>>>() else {
                    return Ok(DenseSweep::Needless);
                };
                let plans = strips.into_iter().map(|strip| OpenPlan::new(strip, job));
                let plans = plans.collect::<Result<Vec<_>>>()?.into_iter();
                let best = plans.min_by(|a, b| a.seconds(job).total_cmp(&b.seconds(job)));
                return best
                    .map(|plan| DenseSweep::Open(Box::new(plan)))
                    .ok_or_else(|| Error::gave_up(Limit::Reach, TOO_FOLDED));
            }
            _ if job.problem.symmetry().is_some() => TOO_FOLDED.into(),
            Edges::Plain { wraps: [false, false] } => format!(
                "these parents are {width} cells across their shorter side, and with this memory a sweep takes up to {}",
                open::widest(job.budget)
            ),
            Edges::Plain { wraps: [true, true] } => {
                format!("this torus's shorter side is {width}, and a sweep takes up to {}", torus::MAX_WIDTH)
            }
            _ => "on this grid a sweep takes up to about 7 cells across".into(),
        };
        Err(Error::gave_up(Limit::Reach, reach))
    }

    /// A sweep of lists, if one suits the board and seems to take less than `seconds`.
    fn plan_sparse(job: &CountJob, seconds: f64) -> Option<DenseSweep> {
        let free = job.problem.free();
        let (width, length) = (free.width.min(free.height) as usize, free.width.max(free.height) as usize);
        let suits = matches!(job.problem.edges(), Edges::Plain { wraps: [false, false] })
            && sparse::WIDTHS.contains(&width)
            && length <= sparse::MOST_ROWS
            && job.grading.is_idle()
            && job.problem.symmetry().is_none()
            && !job.checkpoint.has(open::STATE);
        let plans = suits.then(|| TargetRows::orientations(job.problem, 1))?.into_iter().map(ListPlan::new);
        let best = plans.min_by(|a, b| a.seconds(job).total_cmp(&b.seconds(job)))?;
        (best.seconds(job) < seconds && best.may_fit(job)).then(|| DenseSweep::Sparse(Box::new(best)))
    }

    fn seconds(&self, job: &CountJob) -> f64 {
        match self {
            DenseSweep::Needless => 0.0,
            DenseSweep::Torus(plan) => plan.seconds(job),
            DenseSweep::Open(plan) => plan.seconds(job),
            DenseSweep::Sparse(plan) => plan.seconds(job),
        }
    }

    /// A guess at the length of the count.
    fn likely_bits(&self) -> f64 {
        match self {
            DenseSweep::Needless => 0.0,
            DenseSweep::Torus(plan) => plan.likely_bits(),
            DenseSweep::Open(plan) => plan.likely_bits(),
            DenseSweep::Sparse(plan) => plan.likely_bits(),
        }
    }

    fn within_time(self, job: &CountJob) -> Result<DenseSweep> {
        let seconds = self.seconds(job);
        if seconds <= patience(job) {
            return Ok(self);
        }
        let shards = if matches!(self, DenseSweep::Torus(_)) { ", or split it into shards" } else { "" };
        let known = format!(
            "a sweep would take about {:.0} days; a day's work is within reach, and with a timeout and a checkpoint \
             a year's{shards}",
            (seconds / DAY).ceil()
        );
        Err(Error::gave_up(Limit::Reach, known))
    }

    pub(super) fn run(self, job: &CountJob) -> Result<Counts> {
        // A sweep that has been allowed to start is finished, and is charged for afterwards.
        let seconds = self.seconds(job) * job.budget.threads() as f64 + planning_seconds(job.problem);
        let counts = match self {
            DenseSweep::Needless => Ok(job.no_parents()),
            DenseSweep::Torus(plan) => plan.run(job),
            DenseSweep::Open(plan) => plan.run(job),
            DenseSweep::Sparse(plan) => plan.run(job),
        };
        job.budget.spend(ticks(seconds));
        counts
    }
}

fn suits_torus(job: &CountJob) -> bool {
    let board = job.problem.board();
    let (shorter, longer) = (board.width.min(board.height) as usize, board.width.max(board.height) as usize);
    is_torus(job.problem)
        && job.problem.symmetry().is_none()
        && shorter <= torus::MAX_WIDTH
        && longer >= torus::MIN_HEIGHT
}

/// The most seconds that an engine may be expected to take.
pub(super) fn patience(job: &CountJob) -> f64 {
    let longest = if job.budget.remaining().is_some() { LONGEST_WITH_TIMEOUT } else { DAY };
    longest.min(job.budget.work_left() as f64 * 1e-6)
}

/// A torus's plan prunes the pairs of rows at each place. Other plans take next to nothing.
fn planning_seconds(problem: &Problem) -> f64 {
    const SECONDS_PER_PAIR: f64 = 2e-7;
    let (shorter, longer) =
        (problem.free().width.min(problem.free().height), problem.free().width.max(problem.free().height));
    if is_torus(problem) { 4f64.powf(shorter as f64) * longer as f64 * SECONDS_PER_PAIR } else { 0.0 }
}

/// The count, if a dense sweep is reckoned to take at most `seconds` of one core. Threads have no say in that.
pub(super) fn count_if_quick(problem: &Problem, seconds: f64, budget: &Budget) -> Result<Option<BigUint>> {
    let job = CountJob::new(problem, false, Shard::WHOLE, None, budget)?;
    if planning_seconds(problem) > seconds / 4.0 {
        return Ok(None);
    }
    let count = |sweep: DenseSweep| {
        (sweep.seconds(&job) * budget.threads() as f64 <= seconds).then(|| sweep.run(&job)).transpose()
    };
    let counted = budget.install(|| DenseSweep::plan(&job).and_then(count));
    Ok(unless_too_large(counted, budget)?.map(|mut tally| tally.swap_remove(0)))
}

pub(super) fn count(job: &CountJob) -> Result<Counts> {
    if job.problem.generations() > 1 {
        return deep::count(job);
    } else if job.shard != Shard::WHOLE {
        // Which parents a shard has must not depend on time or memory, so there is no choice to make.
        if suits_torus(job) {
            return DenseSweep::plan(job)?.within_time(job)?.run(job);
        } else if job.shard.number() > 1 {
            return Ok(job.no_parents());
        }
    }
    let mut listing = SolverCount::default();
    let dense = DenseSweep::plan(job).and_then(|sweep| sweep.within_time(job));
    if let Some(sparse) = DenseSweep::plan_sparse(job, dense.as_ref().map_or(patience(job), |sweep| sweep.seconds(job)))
    {
        match count_beside(sparse, job, &mut listing) {
            Err(error) if is_too_large(&error, job.budget) => {}
            finished => return finished,
        }
    }
    let obstacle = match dense.and_then(|sweep| count_beside(sweep, job, &mut listing)) {
        Err(error) if is_too_large(&error, job.budget) => error,
        finished => return finished,
    };
    if let Some(tally) = count_without_sweep(job, Frontier::new(job)?.as_ref(), &mut listing)? {
        return Ok(tally);
    }
    let Error::GaveUp { limit, known } = obstacle else { return Err(obstacle) };
    let advice = "An estimate serves any board. An exact count of a wider one needs few parents, and a timeout gives the solver longer to list them";
    Err(Error::gave_up(limit, format_args!("{known}; {}. {advice}", listing.known())))
}

/// Runs the sweep, unless another engine is quicker.
fn count_beside(sweep: DenseSweep, job: &CountJob, listing: &mut SolverCount) -> Result<Counts> {
    let seconds = sweep.seconds(job);
    if seconds < QUICK
        || [torus::STATE, torus::BAND_STATE, open::STATE, sparse::STATES[0]]
            .iter()
            .any(|state| job.checkpoint.has(state))
    {
        return sweep.run(job);
    }
    // A torus's sweep is pruned, so the frontier could beat it only by keeping to a limit on live cells.
    if (!matches!(sweep, DenseSweep::Torus(_)) || job.problem.max_population().or(job.problem.max_overlap()).is_some())
        && let Some(frontier) = Frontier::new(job)?
        && let Some(tally) = frontier.count_whole(seconds)?
    {
        return Ok(tally);
    }
    let stake = if sweep.likely_bits() < MANY_BITS { seconds } else { seconds * SOLVER_SHARE };
    try_solver(stake, job, listing)?.map_or_else(|| sweep.run(job), Ok)
}

pub(super) fn count_without_sweep(
    job: &CountJob,
    frontier: Option<&Frontier>,
    listing: &mut SolverCount,
) -> Result<Option<Counts>> {
    if let Some(frontier) = frontier {
        let resumes = job.checkpoint.has(frontier::PARTS);
        if let Some(tally) = if resumes { frontier.count_parts()? } else { frontier.count_whole(FIRST_FRONTIER)? } {
            return Ok(Some(tally));
        }
    }
    if listing.refutes(job, FIRST_LISTING)? {
        return Ok(Some(job.no_parents()));
    } else if listing.has_found()
        && let Some(tally) = listing.attempt(job, LAST_HOPE, FIRST_LISTING)?
    {
        return Ok(Some(tally));
    }
    if let Some(frontier) = frontier {
        match frontier.try_out(patience(job))? {
            Probe::Counted(tally) => return Ok(Some(tally)),
            Probe::Estimated(seconds) if seconds <= patience(job) => {
                let listed = try_solver(seconds, job, listing)?;
                if let Some(tally) = if listed.is_some() { listed } else { frontier.count_parts()? } {
                    return Ok(Some(tally));
                }
            }
            Probe::Estimated(_) | Probe::TooLarge => {}
        }
    }
    let seconds = if job.budget.remaining().is_some() { DAY } else { LAST_LISTING };
    if listing.refutes(job, seconds)? {
        return Ok(Some(job.no_parents()));
    }
    if listing.has_found() { listing.attempt(job, LAST_HOPE, seconds) } else { Ok(None) }
}

/// Gives the solver its share of a rival's `seconds`.
fn try_solver(seconds: f64, job: &CountJob, listing: &mut SolverCount) -> Result<Option<Counts>> {
    let share = seconds * SOLVER_SHARE;
    if share < SOLVER_SECONDS.0 { Ok(None) } else { listing.attempt(job, LISTING, share.min(SOLVER_SECONDS.1)) }
}
