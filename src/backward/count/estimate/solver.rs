//! Asks the solver about a patch of the board. Its work is counted in conflicts, so no clock affects the answer.

use crate::backward::belief::Graph;
use crate::backward::problem::{Site, in_order};
use crate::backward::sat::{Answer, Formula, Lit, Solver, Turn};
use crate::{Budget, Result};

/// About two seconds of work, which is enough for the published orphans.
const CONFLICTS: u64 = 100_000;

pub(super) enum Fit {
    /// The state of each cell of the patch.
    Found(Vec<bool>),
    Impossible,
    Undecided,
}

/// Looks for states of the `patch` that suit all blocks around it. Other cells are `pinned`, or else may be anything.
/// The solver starts from the `hint`.
pub(super) fn fit(
    graph: &Graph,
    patch: &[Site],
    pinned: impl Fn(Site) -> Option<bool>,
    mut hint: impl FnMut(Site) -> bool,
    budget: &Budget,
) -> Result<Fit> {
    let problem = graph.problem;
    let around = |sites: &[Site]| in_order(sites.iter().flat_map(|&site| problem.block(site)).flatten());
    let blocks = around(patch);
    let open = around(&blocks).into_iter().filter(|&site| pinned(site).is_none());
    let mut formula = Formula::new(problem, Solver::new(), patch.iter().copied().chain(open));
    for site in blocks {
        formula.require(problem, site, Lit::TRUE, &|site| pinned(site) == Some(true));
    }
    formula.unknowns.iter().for_each(|&(site, lit)| formula.solver.suggest(lit.is(hint(site))));
    match formula.solver.solve(&[], CONFLICTS, &Turn::new(budget)) {
        Answer::Satisfiable => Ok(Fit::Found(formula.states()[..patch.len()].iter().map(|&(_, live)| live).collect())),
        Answer::Unsatisfiable => Ok(Fit::Impossible),
        Answer::Undecided => formula.solver.check(budget).map(|()| Fit::Undecided),
    }
}

/// Whether it is proved that no parent suits the blocks around these open cells.
pub(super) fn is_orphan(graph: &Graph, patch: &[Site], budget: &Budget) -> Result<bool> {
    Ok(matches!(fit(graph, patch, |site| graph.known(site), |_| false, budget)?, Fit::Impossible))
}
