//! Small exact questions about part of a past, for the direct solver.

use rustc_hash::{FxHashMap, FxHashSet};

use super::past::Past;
use super::sheet::{At, Sheet};
use crate::backward::sat::{Answer, Turn};
use crate::backward::search::direct::{CELL_BYTES, Cell, Direct, Puzzle};
use crate::pattern::Rect;

/// What a window is asked for. It never makes a new mistake, unless it is looking for the closest.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    /// No mistakes in this rectangle.
    Mend(Rect),
    Closest,
}

/// Changes the draft inside `rect` to meet the aim, if that takes at most so many conflicts a step.
/// Returns the solver's answer, which is satisfiable if anything was gained.
pub(super) fn improve(past: &mut Past, rect: Rect, aim: Aim, conflicts: u64, turn: &Turn) -> Answer {
    if (rect.width * rect.height) as u64 * CELL_BYTES > turn.budget().memory() {
        return Answer::Undecided;
    }
    let (space, mut puzzle, mut cost) = (past.space, Puzzle::new(), 0);
    let mut cells =
        FxHashMap::with_capacity_and_hasher(((rect.width + 4) * (rect.height + 4)) as usize, Default::default());
    let mut open = Vec::new();
    for at in rect.cells().filter_map(|at| space.resolve(at)).filter(|&at| past.is_open(at)) {
        cells.entry(at).or_insert_with(|| {
            let cell = puzzle.cell(past.draft().contains(at));
            open.push((at, cell));
            cell
        });
    }
    let affected: Vec<At> = match space.holds(rect.grown(1)) {
        true => rect.grown(1).cells().collect(),
        false => FxHashSet::from_iter(open.iter().flat_map(|&(at, _)| space.block(at)).flatten()).into_iter().collect(),
    };
    let mended = if let Aim::Mend(core) = aim { space.mask(core) } else { Sheet::default() };
    for at in affected {
        let Some(want) = past.want(at) else { continue };
        let is_wrong = past.wrong.contains(at);
        let child = match aim {
            Aim::Closest => {
                let child = puzzle.cell(want);
                puzzle.charge(child, !want);
                cost += usize::from(is_wrong);
                child
            }
            _ if is_wrong && !mended.contains(at) => continue,
            _ => Cell::constant(want),
        };
        let mut cell = |near: At| *cells.entry(near).or_insert_with(|| Cell::constant(past.draft().contains(near)));
        puzzle.require(space.block(at).map(|near| near.map_or(Cell::constant(false), &mut cell)), child);
    }
    let (mut solver, mut flips) = (Direct::new(puzzle, space.table()), None);
    let answer = loop {
        if !matches!(aim, Aim::Mend(_)) {
            solver.undercut(cost);
        }
        let answer = solver.solve(conflicts, turn);
        if answer == Answer::Satisfiable {
            let flipped = open.iter().filter(|&&(at, cell)| solver.is_live(cell) != past.draft().contains(at));
            (flips, cost) = (Some(flipped.map(|&(at, _)| at).collect::<Sheet>()), solver.cost());
        }
        if answer != Answer::Satisfiable || matches!(aim, Aim::Mend(_)) {
            break answer;
        }
    };
    flips.map_or(answer, |flips| {
        past.flip(&flips);
        Answer::Satisfiable
    })
}
