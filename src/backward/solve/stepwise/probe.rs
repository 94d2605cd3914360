//! Looks, where a search is stuck, for a part of the target that nothing at all gives. That settles the whole question.

use super::beam::Attempt;
use super::past::Past;
use super::repair::mismatches_in;
use crate::Budget;
use crate::backward::problem::cell_set::{area, bounds, square};
use crate::backward::problem::{CellSet, CircuitBuilder};
use crate::backward::solve::Answer;
use crate::backward::solve::direct::{CELL_BYTES, CONFLICT_TICKS, Direct};

/// Further back than this, a local proof is hopeless.
const DEEPEST: usize = 3;
/// The first reach around a mismatch, which holds most known orphans, and the first effort there.
const RADIUS: i64 = 8;
const CONFLICTS: u64 = 1000;
/// After a first attempt, only so many mismatches together are suspicious.
const CROWD: usize = 8;

/// Probes around the worst of the mismatches that an attempt has left in `after`, harder with each round.
pub(super) fn refute(after: &Past, attempt: Attempt, round: u32, budget: &Budget) -> Option<CellSet> {
    let (question, space, depth) = (after.question, after.space(), after.depth());
    // Deeper down, most places that are stuck are the search's own fault.
    let effort = if depth == 1 { round } else { round.checked_sub(4)? / 2 };
    let left = mismatches_in(after, attempt.core);
    let crowds = left.cells().map(|cell| (cell, left.cells_in(square(cell, RADIUS)).count()));
    let (centre, crowd) = crowds.max_by_key(|&(_, crowd)| crowd)?;
    if depth > DEEPEST || (attempt.is_first && crowd < CROWD) {
        return None;
    }
    let mut part = square(centre, RADIUS + i64::from(effort.min(16)).pow(2));
    if space.holds(part) {
        part = bounds(question.live.cells_in(part).chain([centre])).grown(i64::from(effort) + 1);
        // Most orphans need no cells beyond the box, and a proof should not claim to.
        let padding = if effort % 2 == 1 && !question.is_window() { effort.saturating_sub(3) / 2 } else { 0 };
        part = part.intersection(&question.frame.grown(padding.into()));
    }
    if area(part.grown(depth as i64)) * depth as u128 * u128::from(CELL_BYTES) > budget.memory().into() {
        return None;
    }
    let (part, generation) = (space.mask(part), after.remaining());
    let start = |at| match generation {
        0 => question.start(at),
        _ => (!question.is_possible(at, generation)).then_some(false),
    };
    let mut builder = CircuitBuilder::spanning(question, generation..question.generations, &start);
    builder.require_all(part.sorted(), budget).ok()?;
    let circuit = builder.finish();
    let mut solver = Direct::new(&circuit, space.rule);
    solver.suggest(|cell| matches!(circuit.places[cell.0 as usize], (0, at) if after.draft().contains(at)));
    let answer = solver.solve(&budget.with_work((CONFLICTS * CONFLICT_TICKS) << effort.min(30)));
    (answer == Answer::Unsatisfiable).then_some(part)
}
