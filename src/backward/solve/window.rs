//! Solves a small part of a draft again, with the rest held as it is. This is large neighbourhood search.

use std::ops::Range;

use fastrand::Rng;

use super::Answer;
use super::descent::{Cost, Descent};
use super::direct::{CELL_BYTES, CONFLICT_TICKS};
use super::sat::{Formula, Solver};
use crate::Budget;
use crate::backward::problem::{CellSet, CircuitBuilder, Position, Question};
use crate::pattern::Rect;

/// The share of live cells in a random start: about that of a young soup.
const DENSITY: f32 = 0.3;
/// Beyond this effort, live cells are counted by CaDiCaL, whose conflicts take so many times as long.
const MOST_DIRECT_CONFLICTS: u64 = 300;
const CADICAL_CONFLICT: u64 = 3;

/// Some generations of a would-be ancestor's future. They are counted from the first, which is the one that may change.
pub(super) trait Draft {
    fn question(&self) -> &Question;
    fn is_open(&self, at: Position) -> bool;
    fn is_live(&self, generation: usize, at: Position) -> bool;
    /// What a cell must be in a generation, if that matters.
    fn want(&self, generation: usize, at: Position) -> Option<bool>;
}

/// What a window is asked for. Only [`Aim::FewerMismatches`] may make a new mismatch.
#[derive(Clone, Copy)]
pub(super) enum Aim<'a> {
    /// No mismatches in this rectangle.
    Mend(Rect),
    FewerMismatches,
    /// Fewer live cells, or fewer among some.
    FewerCells(Option<&'a CellSet>),
    /// Any solution, from a random start with this seed.
    Vary(u64),
}

/// The flips inside `rect` that meet the aim over some of the question's `steps`, if each gain takes at most so many
/// conflicts. `is_wrong` says where the draft does not give what is wanted after those steps.
pub(super) fn improve(
    draft: &impl Draft,
    is_wrong: impl Fn(Position) -> bool,
    steps: Range<usize>,
    rect: Rect,
    aim: Aim,
    conflicts: u64,
    budget: &Budget,
) -> Option<CellSet> {
    let (question, space, span) = (draft.question(), &draft.question().space, steps.len());
    budget.afford((rect.width * rect.height) as u64 * span as u64 * CELL_BYTES, "a window").ok()?;
    let open: CellSet = space.mask(rect).cells().filter(|&at| draft.is_open(at)).collect();
    let start = |at| (!open.contains(at)).then(|| draft.is_live(0, at));
    let mut builder = CircuitBuilder::spanning(question, steps, &start);
    let cells: Vec<Cost> = open.sorted().into_iter().map(|at| (at, builder.cell(0, at), true)).collect();
    let mended = if let Aim::Mend(core) = aim { space.mask(core) } else { CellSet::default() };
    for at in space.spread(&open, span).sorted() {
        match (draft.want(span, at), aim) {
            (Some(live), Aim::FewerMismatches) => builder.prefer(at, live),
            (Some(live), _) if !is_wrong(at) || mended.contains(at) => builder.require(at, live),
            _ => {}
        }
    }
    let circuit = builder.finish();
    budget.spend(circuit.transitions.len() as u64 / 2);
    let (costs, mut cost): (Vec<Cost>, _) = match aim {
        Aim::FewerMismatches => {
            (circuit.mismatches().collect(), Some(circuit.mismatches().filter(|&(at, ..)| is_wrong(at)).count() as u64))
        }
        Aim::FewerCells(among) => {
            let counted = cells.iter().copied().filter(|&(at, ..)| among.is_none_or(|among| among.contains(at)));
            (counted.clone().collect(), Some(counted.filter(|&(at, ..)| draft.is_live(0, at)).count() as u64))
        }
        Aim::Mend(_) | Aim::Vary(_) => (Vec::new(), None),
    };
    let (mut descent, ticks) = if matches!(aim, Aim::FewerCells(_)) && conflicts > MOST_DIRECT_CONFLICTS {
        let formula = Formula::new(question, circuit, Solver::new(), budget).ok()?;
        (Descent::clauses(formula, &costs, cost?, budget).ok()?, CADICAL_CONFLICT * CONFLICT_TICKS)
    } else {
        (Descent::direct(circuit, &costs, space.rule), CONFLICT_TICKS)
    };
    let mut random = if let Aim::Vary(seed) = aim { Some(Rng::with_seed(seed)) } else { None };
    descent.suggest(|generation, at| match &mut random {
        Some(random) => random.f32() < DENSITY,
        None if generation == span => draft.want(span, at) == Some(true),
        None => draft.is_live(generation, at),
    });
    let mut best = None;
    while cost.is_some() || best.is_none() {
        cost.into_iter().for_each(|cost| descent.undercut(cost));
        if descent.solve(&budget.with_work(conflicts.saturating_mul(ticks))) != Answer::Satisfiable {
            break;
        }
        (best, cost) = (Some(descent.ancestor()), cost.map(|_| descent.cost(&costs)));
    }
    best.map(|best| open.cells().filter(|&at| best.contains(at) != draft.is_live(0, at)).collect())
}
