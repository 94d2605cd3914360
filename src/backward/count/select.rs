//! Lists ancestors, and draws them uniformly, by the methods that count them.
//!
//! A count that is made of parts also numbers the ancestors: those of the first part come first, and so on within each
//! part. A uniform draw is then the ancestor with a random number, its rank.

use fastrand::Rng;
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::choice::{self, count_if_quick};
use super::deep::{LISTING, QUICK, TRIAL_SHARE};
use super::frontier::Frontier;
use super::job::{CountJob, unless_too_large};
use super::parents::{ParentSum, SECONDS_PER_PARENT};
use super::stepping::Stepping;
use crate::backward::problem::{Problem, Site};
use crate::backward::solve::sat::Visit;
use crate::{Budget, Result, Shard};

/// About what the solver takes to list an ancestor, for each generation.
const SOLVER_SECONDS: f64 = 1e-4;
/// The solver starts to print at once and may soon be done, so no list waits for more seconds of stepping than this.
const LONGEST_WAIT: f64 = 10.0;
/// The most seconds for a frontier that is kept whole. It then holds about a gigabyte.
const DIAGRAM_SECONDS: f64 = 1.0;
/// Beyond this many seconds of stepping, the count was probably quicker by another method, and splitting is tried.
const LONGEST_STEPPING: f64 = 1000.0;
/// The most ancestors that are drawn in one pass over the count.
const BATCH: u64 = 1 << 16;

/// Visits the ancestors, of which up to `limit` are wanted, if that seems quicker than the solver. Returns whether it was.
pub(crate) fn list_each(problem: &Problem, limit: Option<u64>, budget: &Budget, visit: Visit) -> Result<bool> {
    let reckon = |ancestors: u64| (ancestors as f64 * problem.generations() as f64 * SOLVER_SECONDS).min(LONGEST_WAIT);
    let mut seconds = reckon(limit.unwrap_or(u64::MAX));
    if problem.generations() == 1
        && let Some(count) = count_if_quick(problem, seconds.min(QUICK), &budget.quiet())?
    {
        seconds = seconds.min(reckon(count.to_u64().unwrap_or(u64::MAX)));
    }
    list_within(problem, seconds, budget, visit)
}

/// Like [`list_each`], if all the ancestors can be found in so many seconds of one core.
pub(crate) fn list_within(problem: &Problem, seconds: f64, budget: &Budget, visit: Visit) -> Result<bool> {
    // Planning either method takes about as long as planning a count.
    if seconds < SECONDS_PER_PARENT {
        return Ok(false);
    }
    let quiet = budget.quiet();
    let job = CountJob::new(problem, false, Shard::WHOLE, None, &quiet)?;
    let stepping = unless_too_large(Stepping::new(&job, usize::MAX), budget)?.filter(|plan| plan.seconds() <= seconds);
    let trial = stepping.as_ref().map_or(seconds, Stepping::seconds) * TRIAL_SHARE;
    let frontier = if trial > QUICK * TRIAL_SHARE { Frontier::new(&job)? } else { None };
    if let Some(diagram) = frontier.map(|frontier| frontier.diagram(trial)).transpose()?.flatten() {
        for rank in 0..diagram.count().to_u64().unwrap_or(u64::MAX) {
            if !visit(&diagram.ancestor(rank.into()))? {
                break;
            }
        }
        return Ok(true);
    }
    stepping.map_or(Ok(false), |stepping| stepping.list(visit).map(|()| true))
}

/// Visits `count` independent, exactly uniform ancestors, or none if there is none. Gives up where a count would.
pub(super) fn draw_each(
    problem: &Problem,
    mut count: u64,
    random: &mut Rng,
    budget: &Budget,
    visit: &mut dyn FnMut(&[Site]) -> Result<()>,
) -> Result<()> {
    let total = total(problem, budget)?;
    let batch = BATCH.min(budget.memory() / 4 / (4 * problem.area() as u64 + 128)).max(1);
    while count > 0 && !total.is_zero() {
        let drawn: Vec<BigUint> = (0..count.min(batch)).map(|_| random_below(&total, random)).collect();
        let mut ranks = drawn.clone();
        ranks.sort_unstable();
        ranks.dedup();
        let ancestors = select(problem, ranks.clone(), &budget.quiet())?;
        for rank in &drawn {
            budget.check()?;
            visit(&ancestors[ranks.partition_point(|other| other < rank)])?;
        }
        count -= drawn.len() as u64;
    }
    Ok(())
}

pub(crate) fn total(problem: &Problem, budget: &Budget) -> Result<BigUint> {
    let job = CountJob::new(problem, false, Shard::WHOLE, None, budget)?;
    Ok(budget.install(|| choice::count(&job))?.swap_remove(0))
}

fn random_below(bound: &BigUint, random: &mut Rng) -> BigUint {
    let words = bound.bits().div_ceil(32);
    let draw = || BigUint::new((0..words).map(|_| random.u32(..)).collect()) >> (32 * words - bound.bits());
    std::iter::repeat_with(draw).find(|number| number < bound).expect("at least half of the draws are below it")
}

/// The ancestors with these ranks, which are in order. The method, and so the order, does not depend on the threads.
pub(super) fn select(problem: &Problem, ranks: Vec<BigUint>, budget: &Budget) -> Result<Vec<Vec<Site>>> {
    let (mut chosen, mut parts) = (Vec::new(), vec![(problem.clone(), ranks)]);
    while let Some((part, mut ranks)) = parts.pop() {
        if ranks.is_empty() {
            continue;
        } else if let Some(ancestors) = select_at_once(&part, &ranks, budget)? {
            chosen.extend(ancestors);
            continue;
        }
        // Any count can be split on a cell, and each cell that is fixed brings the other methods nearer.
        let site =
            part.sites().find(|&site| part.is_unknown(site)).expect("stepping serves a problem with no unknowns");
        let (mut dead, mut live) = (part.clone(), part);
        dead.pin(site, false);
        live.pin(site, true);
        let low = take_below(&mut ranks, &total(&dead, budget)?);
        parts.extend([(live, ranks), (dead, low)]);
    }
    Ok(chosen)
}

/// Removes the ranks that fall in a first part of so many ancestors, and leaves the others counting from its end.
fn take_below(ranks: &mut Vec<BigUint>, count: &BigUint) -> Vec<BigUint> {
    let low = ranks.drain(..ranks.partition_point(|rank| rank < count)).collect();
    ranks.iter_mut().for_each(|rank| *rank -= count);
    low
}

fn select_at_once(problem: &Problem, ranks: &[BigUint], budget: &Budget) -> Result<Option<Vec<Vec<Site>>>> {
    let job = CountJob::new(problem, false, Shard::WHOLE, None, budget)?;
    let stepping = Stepping::new(&job, usize::MAX)?;
    let rival = stepping.as_ref().map_or(f64::INFINITY, Stepping::seconds);
    if rival > QUICK {
        let trial = (rival * TRIAL_SHARE).min(DIAGRAM_SECONDS);
        if let Some(diagram) = Frontier::new(&job)?.map(|frontier| frontier.diagram(trial)).transpose()?.flatten() {
            let ancestor = |rank: &BigUint| budget.check().map(|()| diagram.ancestor(rank.clone()));
            return ranks.iter().map(ancestor).collect::<Result<_>>().map(Some);
        }
        // Two generations back a parent's count is a quick sweep. Further back it may cost as much as the whole.
        let most =
            if problem.generations() == 2 { rival * TRIAL_SHARE / SECONDS_PER_PARENT } else { rival / LONGEST_WAIT };
        if let Some(sum) = unless_too_large(ParentSum::new(&job, most as usize, LISTING.min(rival)), budget)? {
            return select_by_parents(problem, &sum, ranks.to_vec(), budget).map(Some);
        }
    }
    // One generation back a count is quick, and so is splitting on a few cells, if there are any.
    let is_split = problem.generations() == 1 && rival > QUICK && problem.sites().any(|site| problem.is_unknown(site));
    let stepping = stepping.filter(|_| !is_split && rival <= LONGEST_STEPPING);
    stepping.map(|plan| plan.select(&ranks.iter().filter_map(ToPrimitive::to_u64).collect::<Vec<_>>())).transpose()
}

pub(super) fn select_by_parents(
    problem: &Problem,
    sum: &ParentSum,
    mut ranks: Vec<BigUint>,
    budget: &Budget,
) -> Result<Vec<Vec<Site>>> {
    let (mut shares, mut chosen) = (Vec::new(), Vec::new());
    sum.count_each(0..sum.len(), budget, &mut |counts| {
        shares.push(if counts[0].is_zero() { Vec::new() } else { take_below(&mut ranks, &counts[0]) });
        Ok(())
    })?;
    for (parent, ranks) in shares.into_iter().enumerate().filter(|(_, ranks)| !ranks.is_empty()) {
        let earlier = sum.problem(parent, budget)?;
        chosen.extend(select(&earlier, ranks, budget)?.iter().map(|live| problem.sites_of(&earlier.cells_of(live))));
    }
    Ok(chosen)
}
