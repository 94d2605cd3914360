//! Looks, where a search is stuck, for a part of the target that nothing at all gives. That settles the whole question.

use rustc_hash::FxHashMap;

use super::beam::Attempt;
use super::past::Past;
use super::repair::mistakes;
use super::sheet::{At, Sheet, bounds, leaf_of, overlap, square};
use super::space::Space;
use crate::backward::sat::{Answer, Turn};
use crate::backward::search::direct::{CELL_BYTES, Cell, Direct, Puzzle};
use crate::pattern::Rect;

/// Further back than this, a local proof is hopeless.
const DEEPEST: usize = 3;
/// The first reach around a mistake, which holds most known orphans, and the first effort there.
const RADIUS: i64 = 8;
const CONFLICTS: u64 = 1000;
/// After a first attempt, only so many mistakes together are suspicious.
const CROWD: usize = 8;

/// Probes around the worst of the mistakes that an attempt has left in `after`, harder with each round.
pub(super) fn refute(target: &Sheet, after: &Past, attempt: Attempt, round: u32, turn: &Turn) -> Option<Rect> {
    let (space, depth) = (after.space, after.depth());
    // Deeper down, most places that are stuck are the search's own fault.
    let effort = if depth == 1 { round } else { round.checked_sub(4)? / 2 };
    let left = mistakes(after, attempt.core);
    let crowds = left.cells().map(|cell| (cell, left.cells_in(square(cell, RADIUS)).count()));
    let (centre, crowd) = crowds.max_by_key(|&(_, crowd)| crowd)?;
    if depth > DEEPEST || (attempt.is_first && crowd < CROWD) {
        return None;
    }
    let mut matched = square(centre, RADIUS + i64::from(effort.min(16)).pow(2));
    if space.holds(matched) {
        matched = bounds(target.cells_in(matched).chain([centre])).grown(i64::from(effort) + 1);
        // Most orphans need no cells beyond the box, and a proof should not claim to.
        if effort < 5 || effort % 2 == 0 || space.is_window() {
            matched = overlap(matched, space.frame);
        }
    }
    let cone = matched.grown(depth as i64);
    if matched.is_empty() || (cone.width * cone.height) as u64 * depth as u64 * CELL_BYTES > turn.budget().memory() {
        return None;
    }
    let mut cone = Cone { space, hint: after.draft(), puzzle: Puzzle::new(), cells: vec![FxHashMap::default(); depth] };
    for at in space.mask(matched).cells() {
        let (leaf, bit) = leaf_of(at);
        if space.cared(leaf, 0) & bit != 0 {
            let block = cone.block(at, 1);
            cone.puzzle.require(block, Cell::constant(target.contains(at)));
        }
    }
    let answer = Direct::new(cone.puzzle, space.table()).solve(CONFLICTS << effort.min(30), turn);
    (answer == Answer::Unsatisfiable).then_some(matched)
}

/// The cells that can affect some of the target, made as they are needed.
struct Cone<'a> {
    space: &'a Space,
    hint: &'a Sheet,
    puzzle: Puzzle,
    /// From depth 1 on.
    cells: Vec<FxHashMap<At, Cell>>,
}

impl Cone<'_> {
    fn block(&mut self, at: At, depth: usize) -> [Cell; 9] {
        self.space.block(at).map(|near| near.map_or(Cell::constant(false), |near| self.cell(near, depth)))
    }

    fn cell(&mut self, at: At, depth: usize) -> Cell {
        if let Some(&cell) = self.cells[depth - 1].get(&at) {
            return cell;
        }
        let (leaf, bit) = leaf_of(at);
        if self.space.possible(leaf, depth) & bit == 0 {
            return Cell::constant(false);
        }
        let cell = self.puzzle.cell(depth == self.cells.len() && self.hint.contains(at));
        self.cells[depth - 1].insert(at, cell);
        if depth < self.cells.len() {
            let block = self.block(at, depth + 1);
            self.puzzle.require(block, cell);
        }
        cell
    }
}
