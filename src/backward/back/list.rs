//! Lists ancestors: by the methods that count them where those are quick, and otherwise by the solver.

use std::ops::ControlFlow;

use super::answer::{Ancestor, Ancestry, Status};
use super::options::Goal;
use crate::backward::count::list_each;
use crate::backward::problem::{CellSet, Problem, Site, Target};
use crate::backward::solve::sat::for_each_ancestor;
use crate::{Budget, Error, Limit, Result};

/// Returns whether the goal is a list, and has been met.
pub(super) fn by_counting(
    target: &Target,
    problem: &Problem,
    goal: Goal,
    budget: &Budget,
    ancestry: &mut Ancestry,
    found: &mut dyn FnMut(Ancestor) -> Result<()>,
) -> Result<bool> {
    let (limit, mut count) = match goal {
        Goal::All => (None, 0),
        Goal::Several(limit) => (Some(limit), 0),
        _ => return Ok(false),
    };
    // Running sets of cells forward would take most of the time on a board that fits a word.
    let masks = |site| problem.block(site).map(|near| near.map_or(0, |near| 1 << near));
    let blocks: Option<Vec<_>> =
        (problem.area() <= 64 && !problem.has_constraints()).then(|| problem.sites().map(masks).collect());
    let is_listed = list_each(problem, limit, budget, &mut |live| {
        (ancestry.status, count) = (Status::Found, count + 1);
        budget.progress("ancestors", count, limit);
        let cells = problem.cells_of(live);
        let Some(blocks) = &blocks else { return found(Ancestor::exact(target, problem.question(), &cells)) };
        assert!(is_ancestor(problem, blocks, live), "an ancestor does not turn into the target");
        let pattern = target.earlier(&cells, problem.generations());
        found(Ancestor { pattern, population: live.len() as u64, mismatches: 0 })
    });
    let is_listed = is_listed.map_err(|error| incomplete(error, count))?;
    if is_listed && count == 0 {
        ancestry.refute()?;
    }
    Ok(is_listed)
}

/// `blocks` has the bits of each cell's block, on a board that is one word.
fn is_ancestor(problem: &Problem, blocks: &[[u64; 9]], live: &[Site]) -> bool {
    let step = |board: u64, _| {
        let state = |block: &[u64; 9]| block.iter().rfold(0, |state, bit| 2 * state + usize::from(board & bit != 0));
        blocks.iter().rfold(0, |next, block| next << 1 | u64::from(problem.fates()[state(block)]))
    };
    let last = (0..problem.generations()).fold(live.iter().map(|site| 1 << site).sum(), step);
    problem.sites().all(|site| problem.want(site).allows(last >> site & 1 == 1))
}

/// Lists the ancestors other than `first`, up to `limit` with it.
pub(super) fn list(
    problem: &Problem,
    first: &CellSet,
    limit: Option<u64>,
    budget: &Budget,
    mut found: impl FnMut(CellSet) -> Result<()>,
) -> Result<()> {
    let mut count = 1;
    if limit == Some(count) {
        return Ok(());
    }
    let flow = for_each_ancestor(problem, Some(&problem.sites_of(first)), budget, |live| {
        count += 1;
        budget.progress("ancestors", count, limit);
        match found(problem.cells_of(live)) {
            Ok(()) if limit != Some(count) => ControlFlow::Continue(()),
            ended => ControlFlow::Break(ended),
        }
    });
    flow.and_then(|flow| flow.break_value().unwrap_or(Ok(()))).map_err(|error| incomplete(error, count))
}

fn incomplete(error: Error, count: u64) -> Error {
    match error {
        Error::GaveUp { limit: Limit::Memory, ref known } => {
            Error::gave_up(Limit::Memory, format!("{known}; the list is incomplete at {count} ancestor(s)"))
        }
        other => other.knowing(format_args!("the list is incomplete at {count} ancestor(s)")),
    }
}
