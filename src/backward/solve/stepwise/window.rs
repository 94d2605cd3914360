//! Solves a small part of a draft again, with the rest held as it is. This is large neighbourhood search.

use fastrand::Rng;

use super::past::Past;
use crate::Budget;
use crate::backward::problem::{Cell, CellSet, CircuitBuilder, Position};
use crate::backward::solve::Answer;
use crate::backward::solve::direct::{CELL_BYTES, CONFLICT_TICKS, Direct};
use crate::pattern::Rect;

/// The share of live cells in a random start: about that of a young soup.
const DENSITY: f32 = 0.3;

/// What a window is asked for. Only [`Change::FewerMismatches`] may make a new mismatch.
#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    /// No mismatches in this rectangle.
    Mend(Rect),
    FewerMismatches,
    /// Fewer live cells, or fewer among some, with the same result so many generations on. The draft must be exact.
    FewerCells(Option<&'a CellSet>, usize),
    /// Any solution, from a random start with this seed.
    Vary(u64),
}

/// Changes the draft inside `rect` as asked, if each gain takes at most so many conflicts. Returns whether it did.
pub(super) fn improve(past: &mut Past, rect: Rect, change: Change, conflicts: u64, budget: &Budget) -> bool {
    let (space, span) = (past.space(), if let Change::FewerCells(_, span) = change { span } else { 1 });
    if (rect.width * rect.height) as u64 * span as u64 * CELL_BYTES > budget.memory() {
        return false;
    }
    let open =
        CellSet::of_leaves(space.mask(rect).leaves().map(|(leaf, bits)| (leaf, bits & past.open(leaf, past.depth()))));
    let start = |at: Position| (!open.contains(at)).then(|| past.draft().contains(at));
    let mut builder = CircuitBuilder::spanning(past.question, past.remaining()..past.remaining() + span, &start);
    let cells: Vec<(Position, Cell)> = open.sorted().into_iter().map(|at| (at, builder.cell(0, at))).collect();
    let mended = if let Change::Mend(core) = change { space.mask(core) } else { CellSet::default() };
    for at in space.spread(&open, span).sorted() {
        match (past.want(span, at), change) {
            (Some(live), Change::FewerMismatches) => builder.prefer(at, live),
            (Some(live), _) if !past.wrong.contains(at) || mended.contains(at) => builder.require(at, live),
            _ => {}
        }
    }
    let circuit = builder.finish();
    budget.spend(circuit.transitions.len() as u64 / 2);
    let mut solver = Direct::new(&circuit, space.rule);
    let mut random = if let Change::Vary(seed) = change { Some(Rng::with_seed(seed)) } else { None };
    solver.suggest(|cell| {
        let (later, at) = circuit.places[cell.0 as usize];
        random.as_mut().map_or_else(|| past.layer(later).contains(at), |random| random.f32() < DENSITY)
    });
    // The cells that cost one, in which state, and whether they do so now.
    let mut costs: Vec<_> =
        circuit.mismatches().map(|(at, cell, live)| (cell, live, past.wrong.contains(at))).collect();
    if let Change::FewerCells(among, _) = change {
        let counted = cells.iter().filter(|&&(at, _)| among.is_none_or(|among| among.contains(at)));
        costs.extend(counted.map(|&(at, cell)| (cell, true, past.draft().contains(at))));
    }
    costs.iter().for_each(|&(cell, live, _)| solver.charge(cell, live));
    if let Change::FewerMismatches | Change::FewerCells(..) = change {
        solver.undercut(costs.iter().filter(|&&(.., is_paid)| is_paid).count());
    }
    let mut flips = None;
    while solver.solve(&budget.with_work(conflicts.saturating_mul(CONFLICT_TICKS))) == Answer::Satisfiable {
        let flipped = cells.iter().filter(|&&(at, cell)| solver.is_live(cell) != past.draft().contains(at));
        flips = Some(flipped.map(|&(at, _)| at).collect::<CellSet>());
        solver.undercut(costs.iter().filter(|&&(cell, live, _)| solver.is_live(cell) == live).count());
    }
    match flips {
        Some(flips) if span > 1 => return past.propagate(0, flips, span),
        Some(flips) => past.flip(&flips),
        None => return false,
    }
    true
}
