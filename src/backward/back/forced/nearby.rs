//! Ancestors that differ from a known one only inside a small window.
//!
//! Most cells that can change at all can change nearby, and such a formula costs the same on a board of any size.

use crate::backward::problem::{CellSet, CircuitBuilder, Question};
use crate::backward::solve::Answer;
use crate::backward::solve::sat::{Formula, Solver};
use crate::pattern::Rect;
use crate::{Budget, Result};

/// The side of the tiles whose cells are tried, how far around one the ancestor may change, and the work on a cell.
const TILE: i64 = 10;
const RIM: usize = 3;
const TICKS: u64 = 10_000;

/// Tiles that cover a region.
pub(super) fn tiles(region: Rect) -> Vec<Rect> {
    let starts = |start: i64, end: i64| (start..end).step_by(TILE as usize);
    let row = |y| {
        starts(region.x, region.right()).map(move |x| Rect { x, y, width: TILE, height: TILE }.intersection(&region))
    };
    starts(region.y, region.bottom()).flat_map(row).collect()
}

/// The cells that are seen to differ from an ancestor, on trying to change each cell of `tile`.
pub(super) fn changes(question: &Question, ancestor: &CellSet, tile: Rect, budget: &Budget) -> Result<CellSet> {
    let space = &question.space;
    let open = question.closure(&space.spread(&space.mask(tile), RIM).cropped(question.region));
    let start = |at| question.start(at).or((!open.contains(at)).then(|| ancestor.contains(at)));
    let mut builder = CircuitBuilder::new(question, &start);
    open.sorted().into_iter().for_each(|at| _ = builder.cell(0, at));
    builder.require_all(space.spread(&open, question.generations).sorted(), budget)?;
    let (mut formula, mut changed) =
        (Formula::new(question, builder.finish(), Solver::new(), budget)?, CellSet::default());
    for at in tile.cells() {
        let differs = formula.start(at).is(!ancestor.contains(at));
        if !changed.contains(at) && formula.solver.solve(&[differs], &budget.with_work(TICKS)) == Answer::Satisfiable {
            let flips = formula.ancestor().differences(&open.within(ancestor)).within(&open);
            if !question.has_bounds() || question.admits(&ancestor.differences(&flips)) {
                changed = changed.union(&flips);
            }
        }
    }
    Ok(changed)
}
