//! Shrinks an orphan to cells that are all needed.

use crate::backward::problem::{CellSet, CircuitBuilder, Position, Question};
use crate::backward::solve::sat::{Formula, Lit, Solver};
use crate::{Budget, Result};

/// Drops cells from `orphan` until the rest have a parent without any one of them. Whenever it
/// stops, what is left is still an orphan.
///
/// Each cell's clauses are switched on by an assumption, so one solver serves throughout, and a
/// refutation drops at once every cell that it did not use.
pub(super) fn shrink(question: &Question, orphan: &mut CellSet, budget: &Budget) -> Result<()> {
    let start = |at| question.start(at);
    let mut builder = CircuitBuilder::new(question, &start);
    orphan.sorted().into_iter().for_each(|at| builder.prefer(at, question.live.contains(at)));
    let Formula { mut solver, circuit } = Formula::new(question, builder.finish(), Solver::new(), budget)?;
    let mut untried: Vec<(Position, Lit)> =
        circuit.mismatches().map(|(at, cell, wrong)| (at, Lit::of(cell).is(!wrong))).collect();
    // Outlying cells are tried first, which keeps the orphan compact.
    let total = untried.len();
    let (sum_x, sum_y) = orphan.cells().fold((0, 0), |sum, (x, y)| (sum.0 + i128::from(x), sum.1 + i128::from(y)));
    let offset = |at: i64, sum: i128| i128::from(at) - sum / total as i128;
    untried.sort_by_key(|&((x, y), _)| offset(x, sum_x).pow(2) + offset(y, sum_y).pow(2));
    while let Some((at, guard)) = untried.pop() {
        budget.progress("shrinking", (total - untried.len()) as u64, Some(total as u64));
        let rest: Vec<Lit> = untried.iter().map(|&(_, guard)| guard).collect();
        if solver.decide(&rest, budget)? {
            solver.add([guard]);
            continue;
        }
        let mut unused: Vec<_> = untried.extract_if(.., |&mut (_, guard)| !solver.needed(guard)).collect();
        unused.push((at, guard));
        unused.iter().for_each(|&(_, guard)| solver.add([!guard]));
        orphan.flip(&unused.into_iter().map(|(at, _)| at).collect());
    }
    Ok(())
}
