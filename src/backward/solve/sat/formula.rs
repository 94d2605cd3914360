//! A circuit's cells as literals, and its transitions as clauses.
//!
//! Steps are encoded directly, with no variables but the cells. From three generations on, all but the last step of a
//! B/S rule go through unary sums of three-cell columns, which neighbours share, and which take far fewer clauses.
//! For two, the sums were measured to be slower.

use rustc_hash::FxHashMap;

use super::cover::cover;
use super::solver::{Lit, Solver};
use super::sum::Sum;
use crate::backward::problem::{Cell, CellSet, Circuit, Position, Question, Transition};
use crate::{Budget, Result};

const CENTRE: usize = 4;
/// What it takes to write a transition's clauses.
const TRANSITION_TICKS: u64 = 10;

pub(crate) struct Formula {
    pub(crate) solver: Solver,
    pub(crate) circuit: Circuit,
}

/// A B/S rule by the centre's state and the number of live cells in the block.
struct Totals {
    /// Each is a centre, a range of totals, and their fate.
    runs: Vec<(bool, std::ops::Range<usize>, bool)>,
    /// The greatest total that must be told from the one below.
    cap: usize,
}

impl Totals {
    fn of(question: &Question) -> Option<Self> {
        question.space.rule.totalistic()?;
        let mut runs = Vec::new();
        for centre in [false, true] {
            let fate_of = |neighbours: usize| {
                let around = (1 << neighbours) - 1;
                question.fates()[around & 15 | (around >> CENTRE) << (CENTRE + 1) | usize::from(centre) << CENTRE]
            };
            let changes = (1..=8).filter(|&neighbours| fate_of(neighbours) != fate_of(neighbours - 1));
            let (mut start, mut fate) = (0, fate_of(0));
            for end in changes.map(|neighbours| neighbours + usize::from(centre)).chain([usize::MAX]) {
                runs.push((centre, start..end, fate));
                (start, fate) = (end, !fate);
            }
        }
        Some(Self { cap: runs.iter().map(|run| run.1.start).max()?, runs })
    }
}

impl Formula {
    /// The solver's first variables are the circuit's, in order.
    pub(crate) fn new(question: &Question, circuit: Circuit, mut solver: Solver, budget: &Budget) -> Result<Self> {
        circuit.places.iter().skip(2).for_each(|_| _ = solver.variable());
        let totals = Totals::of(question).filter(|_| question.generations > 2);
        let (cover, mut sums) = (cover(question.space.rule), FxHashMap::default());
        for &Transition { block, child, wanted } in &circuit.transitions {
            let (x, _) = circuit.places[child.0 as usize].1;
            let (block, child) = (block.map(Lit::of), Lit::of(child));
            if let Some(totals) = totals.as_ref().filter(|_| !child.is_constant() && wanted.is_none()) {
                let mut columns = [0, 3, 6, 1, 4, 7, 2, 5, 8].map(|cell| block[cell]);
                // Two cells side by side then both start with the sum of the same two columns.
                columns.rotate_left(if x % 2 == 0 { 3 } else { 0 });
                let total = shared_sum(&mut sums, &columns, totals.cap, &mut solver);
                for (centre, range, fate) in &totals.runs {
                    let outside = [!total.at_least(range.start), total.at_least(range.end)];
                    solver.add(outside.into_iter().chain([block[CENTRE].is(!centre), child.is(*fate)]));
                }
            } else {
                // A child that may be wrong needs only to be wrong when its block makes it so.
                for fate in
                    [false, true].into_iter().filter(|&fate| wanted != Some(fate) && child.is(fate) != Lit::TRUE)
                {
                    for cube in &cover[usize::from(fate)] {
                        let known = (0..9).filter(|cell| cube.known >> cell & 1 == 1);
                        solver
                            .add(known.map(|cell| block[cell].is(cube.live >> cell & 1 == 0)).chain([child.is(fate)]));
                    }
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

fn shared_sum(sums: &mut FxHashMap<Vec<Lit>, Sum>, terms: &[Lit], cap: usize, solver: &mut Solver) -> Sum {
    if let &[term] = terms {
        return Sum::single(term);
    }
    if let Some(sum) = sums.get(terms) {
        return sum.clone();
    }
    let (most, last) = terms.split_at(terms.len() - if terms.len() > 3 { 3 } else { 1 });
    let (most, last) = (shared_sum(sums, most, cap, solver), shared_sum(sums, last, cap, solver));
    let sum = most.plus(&last, cap, solver);
    sums.insert(terms.to_vec(), sum.clone());
    sum
}
