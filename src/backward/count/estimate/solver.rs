//! Asks the solver about a patch of the board. Its work is counted in ticks, so no clock affects the answer.

use crate::backward::problem::{CircuitBuilder, Site};
use crate::backward::solve::Answer;
use crate::backward::solve::belief::Graph;
use crate::backward::solve::sat::{Formula, Solver};
use crate::{Budget, Result};

/// About two seconds of work, which is enough for the published orphans.
const TICKS: u64 = 3_000_000;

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
    let (question, cells) = (problem.question(), problem.cells_of(patch));
    let start = |(x, y)| match problem.site(x, y).filter(|&site| problem.is_free(site)) {
        Some(site) => pinned(site).filter(|_| !cells.contains((x, y))),
        None => Some(false),
    };
    let mut builder = CircuitBuilder::new(question, &start);
    patch.iter().for_each(|&site| _ = builder.cell(0, problem.position(site)));
    builder.require_all(question.space.spread(&cells, 1).sorted(), budget)?;
    let mut formula = Formula::new(question, builder.finish(), Solver::new(), budget)?;
    let variables = formula.circuit.places[2..].iter().filter_map(|&(_, (x, y))| problem.site(x, y));
    formula.start_from(question, &problem.cells_of(&variables.filter(|&site| hint(site)).collect::<Vec<_>>()));
    match formula.solver.solve(&[], &budget.with_work(TICKS)) {
        Answer::Satisfiable => {
            let live = formula.ancestor();
            Ok(Fit::Found(patch.iter().map(|&site| live.contains(problem.position(site))).collect()))
        }
        Answer::Unsatisfiable => Ok(Fit::Impossible),
        Answer::Undecided => formula.solver.check(budget).map(|()| Fit::Undecided),
    }
}

/// Whether it is proved that no parent suits the blocks around these open cells.
pub(super) fn is_orphan(graph: &Graph, patch: &[Site], budget: &Budget) -> Result<bool> {
    Ok(matches!(fit(graph, patch, |site| graph.known(site), |_| false, budget)?, Fit::Impossible))
}
