//! A circuit in either SAT solver, with a cost that each solution can be asked to lower. This is the one minimiser.

use super::Answer;
use super::direct::Direct;
use super::sat::{Formula, Lit, Sum};
use crate::backward::problem::{Cell, CellSet, Circuit, Position};
use crate::{Budget, Result, Rule};

/// A cell that costs one when it is in the given state.
pub(super) type Cost = (Position, Cell, bool);

pub(super) enum Descent {
    /// It is far quicker to set up, but learns little about a sum.
    Direct(Box<Direct>, Circuit),
    Clauses(Box<Formula>, Sum),
}

impl Descent {
    pub(super) fn direct(circuit: Circuit, costs: &[Cost], rule: Rule) -> Self {
        let mut solver = Box::new(Direct::new(&circuit, rule));
        costs.iter().for_each(|&(_, cell, live)| solver.charge(cell, live));
        Self::Direct(solver, circuit)
    }

    /// Costs can be told apart only up to `most`.
    pub(super) fn clauses(mut formula: Formula, costs: &[Cost], most: u64, budget: &Budget) -> Result<Self> {
        let sum = formula.count(costs.to_vec(), most.max(1) as usize, budget)?;
        Ok(Self::Clauses(formula.into(), sum))
    }

    /// Fails if it has outgrown the memory.
    pub(super) fn check(&self, budget: &Budget) -> Result<()> {
        match self {
            Self::Direct(solver, _) => budget.afford(solver.bytes(), "the proof"),
            Self::Clauses(formula, _) => formula.solver.check(budget),
        }
    }

    /// Has the next search start from these states, by generation and position.
    pub(super) fn suggest(&mut self, mut is_live: impl FnMut(usize, Position) -> bool) {
        match self {
            Self::Direct(solver, circuit) => solver.suggest(|cell| {
                let (generation, at) = circuit.places[cell.0 as usize];
                is_live(generation, at)
            }),
            Self::Clauses(formula, _) => formula.suggest(is_live),
        }
    }

    /// From now on, a solution must cost less than this.
    pub(super) fn undercut(&mut self, cost: u64) {
        match self {
            Self::Direct(solver, _) => solver.undercut(cost as usize),
            Self::Clauses(formula, sum) => formula.solver.add([!sum.at_least(cost as usize)]),
        }
    }

    pub(super) fn solve(&mut self, budget: &Budget) -> Answer {
        match self {
            Self::Direct(solver, _) => solver.solve(budget),
            Self::Clauses(formula, _) => formula.solver.solve(&[], budget),
        }
    }

    /// The earliest generation of the solution just found.
    pub(super) fn ancestor(&mut self) -> CellSet {
        match self {
            Self::Direct(solver, circuit) => circuit.ancestor(|cell| solver.is_live(cell)),
            Self::Clauses(formula, _) => formula.ancestor(),
        }
    }

    /// What the solution just found costs.
    pub(super) fn cost(&mut self, costs: &[Cost]) -> u64 {
        let mut is_live = |cell: Cell| match self {
            Self::Direct(solver, _) => solver.is_live(cell),
            Self::Clauses(formula, _) => formula.solver.holds(Lit::of(cell)),
        };
        costs.iter().filter(|&&(_, cell, live)| is_live(cell) == live).count() as u64
    }
}
