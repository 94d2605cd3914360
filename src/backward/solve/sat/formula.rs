//! A circuit's cells as literals, and its transitions as clauses.
//!
//! Steps are encoded directly, with no variables but the cells.

use super::cover::cover;
use super::solver::{Lit, Solver};
use super::sum::Sum;
use crate::backward::problem::{Cell, CellSet, Circuit, Position, Question, Transition};
use crate::{Budget, Result};

/// What it takes to write a transition's clauses.
const TRANSITION_TICKS: u64 = 10;

pub(crate) struct Formula {
    pub(crate) solver: Solver,
    pub(crate) circuit: Circuit,
}

impl Formula {
    /// The solver's first variables are the circuit's, in order.
    pub(crate) fn new(question: &Question, circuit: Circuit, mut solver: Solver, budget: &Budget) -> Result<Self> {
        circuit.places.iter().skip(2).for_each(|_| _ = solver.variable());
        let cover = cover(question.space.rule);
        for &Transition { block, child, wanted } in &circuit.transitions {
            let (block, child) = (block.map(Lit::of), Lit::of(child));
            // A child that may be wrong needs only to be wrong when its block makes it so.
            for fate in [false, true].into_iter().filter(|&fate| wanted != Some(fate) && child.is(fate) != Lit::TRUE) {
                for cube in &cover[usize::from(fate)] {
                    let known = (0..9).filter(|cell| cube.known >> cell & 1 == 1);
                    solver.add(known.map(|cell| block[cell].is(cube.live >> cell & 1 == 0)).chain([child.is(fate)]));
                }
            }
            budget.spend(TRANSITION_TICKS);
            solver.check(budget)?;
        }
        Ok(Self { solver, circuit })
    }

    /// The formula whose solutions are a question's ancestors. Its region must be finite.
    pub(crate) fn whole(question: &Question, solver: Solver, budget: &Budget) -> Result<Self> {
        let mut formula = Self::new(question, Circuit::whole(question, budget)?, solver, budget)?;
        formula.solver.add([Lit::constant(question.conformed(&CellSet::default()).is_some())]);
        formula.bound(question, budget)?;
        Ok(formula)
    }

    /// Keeps the population and the overlap within the question's bounds.
    pub(crate) fn bound(&mut self, question: &Question, budget: &Budget) -> Result<()> {
        for (most, only_live) in [(question.max_population, false), (question.max_overlap, true)] {
            let counted = self.circuit.earliest().filter(|&(at, _)| !only_live || question.live.contains(at));
            let terms: Vec<_> = counted.map(|(at, cell)| (at, cell, true)).collect();
            if let Some(too_many) = most.filter(|&most| most < terms.len() as u64).map(|most| most as usize + 1) {
                let sum = self.count(terms, too_many, budget)?;
                self.solver.add([!sum.at_least(too_many)]);
            }
        }
        Ok(())
    }

    /// Counts, up to `cap`, the cells that are in the given states.
    pub(crate) fn count(&mut self, mut terms: Vec<(Position, Cell, bool)>, cap: usize, budget: &Budget) -> Result<Sum> {
        // In Z order, each partial sum is that of a compact patch, about which the solver can learn.
        let (left, top) =
            terms.iter().fold((i64::MAX, i64::MAX), |(left, top), &((x, y), ..)| (left.min(x), top.min(y)));
        let spread = |at: i64| (0..64).fold(0u128, |bits, bit| bits | (at as u128 >> bit & 1) << (2 * bit));
        terms.sort_by_cached_key(|&((x, y), ..)| spread(x - left) | spread(y - top) << 1);
        let terms: Vec<Lit> = terms.into_iter().map(|(_, cell, live)| Lit::of(cell).is(live)).collect();
        Sum::of(&terms, cap, &mut self.solver, budget)
    }

    /// Whether a cell is live in the earliest generation.
    pub(crate) fn start(&self, at: Position) -> Lit {
        Lit::of(self.circuit.find(0, at))
    }

    /// Has the next search start from these live cells and their future.
    pub(crate) fn start_from(&mut self, question: &Question, cells: &CellSet) {
        let future = question.future(cells, question.generations);
        for (cell, &(generation, at)) in (0..).map(Cell).zip(&self.circuit.places).skip(2) {
            self.solver.suggest(Lit::of(cell).is(future[generation].contains(at)));
        }
    }

    /// The earliest generation of the solution just found.
    pub(crate) fn ancestor(&mut self) -> CellSet {
        self.circuit.ancestor(|cell| self.solver.holds(Lit::of(cell)))
    }
}
