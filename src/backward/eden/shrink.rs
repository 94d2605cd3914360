//! Shrinks an orphan to cells that are all needed.

use crate::backward::problem::{Problem, Site};
use crate::backward::sat::{Formula, Lit, Solver};
use crate::{Budget, Result};

/// Drops cells from `orphan` until the rest have a parent without any one of them. Whenever it
/// stops, what is left is still an orphan.
///
/// Each cell's clauses are switched on by an assumption, so one solver serves throughout, and a
/// refutation drops at once every cell that it did not use.
pub(super) fn shrink(problem: &Problem, orphan: &mut Vec<Site>, budget: &Budget) -> Result<()> {
    let mut formula = Formula::new(problem, Solver::new(), problem.past(orphan));
    let mut untried: Vec<(Site, Lit)> = Vec::new();
    for &site in orphan.iter() {
        let guard = formula.solver.variable();
        formula.require(problem, site, guard, &|_| false);
        formula.solver.check(budget)?;
        untried.push((site, guard));
    }
    // Outlying cells are tried first, which keeps the orphan compact.
    let positions = orphan.iter().map(|&site| problem.position(site));
    let (sum_x, sum_y) = positions.fold((0, 0), |sum, (x, y)| (sum.0 + x, sum.1 + y));
    let cells = orphan.len() as i64;
    untried.sort_by_key(|&(site, _)| {
        let (x, y) = problem.position(site);
        (x - sum_x / cells).pow(2) + (y - sum_y / cells).pow(2)
    });
    let solver = &mut formula.solver;
    let mut needed = Vec::new();
    while let Some((site, guard)) = untried.pop() {
        budget.progress("shrinking", (cells as usize - untried.len()) as u64, Some(cells as u64));
        let rest: Vec<Lit> = untried.iter().map(|&(_, guard)| guard).collect();
        if solver.decide(&rest, budget)? {
            needed.push(site);
            solver.add([guard]);
            continue;
        }
        let unused: Vec<_> = untried.extract_if(.., |&mut (_, guard)| !solver.needed(guard)).collect();
        unused.into_iter().chain([(site, guard)]).for_each(|(_, guard)| solver.add([!guard]));
        *orphan = needed.iter().copied().chain(untried.iter().map(|&(site, _)| site)).collect();
    }
    Ok(())
}
