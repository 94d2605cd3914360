//! Gives a whole question to a SAT solver, which can find any answer and prove that there is none.
//!
//! A large or infinite region is closed in on from two sides. The *inner* formula keeps the ancestor near the live cells,
//! so its solutions are true ones. The *outer* formula matches only the target's cells near the live ones, so if it has no
//! solution then nothing has. Each widens when its verdict settles nothing.

use super::direct::{self, Direct};
use super::sat::{Formula, Solver, Sum};
use super::{Answer, Candidate, Outcome, Report, Technique};
use crate::backward::problem::cell_set::area;
use crate::backward::problem::{CellSet, Circuit, CircuitBuilder, Question};
use crate::{Budget, Error, Limit, Result};

/// A region of this many cells, or with a live cell in every so many, is taken whole from the start.
const SMALL_AREA: u128 = 72 * 72;
const DENSE: u128 = 16;
/// A reach this much greater than the generations is almost always enough, so it is passed only on proof that it must be.
const ROOM: usize = 3;
/// The furthest that the outer formula is padded, and that an ancestor of any size is sought beyond the generations.
const MOST_ROOM: usize = 32;
/// The box's dead cells this far from any live one hardly help a proof, and may be very many.
const USEFUL_RIM: usize = 8;
/// The most cells of a formula, over all generations. More would take over a minute just to write.
const MOST_CELLS: u128 = 1 << 21;
/// Some four times what it takes to write a cell's clauses. A formula waits for a turn that is long enough to use it.
const TICKS_PER_CELL: u128 = 40;
/// A sum of `n` terms up to `k` takes about `2nk` clauses. Past this, solving is hopeless anyway.
const LARGEST_SUM: u64 = 1 << 21;

/// What a solution must have less of than the best so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objective {
    /// Any ancestor will do.
    None,
    Population,
    Mismatches,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Inner,
    Outer,
}

enum Encoding {
    Direct(Box<Direct>, Circuit),
    /// With the objective's sum.
    Clauses(Box<Formula>, Sum),
}

/// One side's formula, and the cells of the target that it matches.
struct Attempt {
    encoding: Encoding,
    matched: CellSet,
    /// Whether every cell of the region is free in it.
    is_whole: bool,
}

pub(crate) struct Exact<'a> {
    question: &'a Question,
    objective: Objective,
    known_live: CellSet,
    starts_whole: bool,
    /// For each side, how far it reaches and its formula once that is written.
    reach: [usize; 2],
    attempts: [Option<Attempt>; 2],
    /// The least that the objective has been brought to.
    least: u64,
}

impl<'a> Exact<'a> {
    pub(crate) fn new(question: &'a Question, objective: Objective) -> Self {
        let known_live = question.known_live();
        let starts_whole = area(question.region) <= SMALL_AREA.max(DENSE * u128::from(known_live.population()));
        let reach = [question.generations.min(ROOM), 0];
        Self { question, objective, known_live, starts_whole, reach, attempts: [None, None], least: u64::MAX }
    }

    /// One generation with no sums goes to the direct solver, which is far quicker to set up, and quicker to refute.
    fn is_direct(&self) -> bool {
        let Self { question, objective, .. } = *self;
        question.generations == 1 && objective == Objective::None && !question.has_bounds() && question.orbits.is_none()
    }

    /// At least the cells of a side's formula, over all generations.
    fn cells(&self, side: Side) -> u128 {
        let Question { space, generations, region, .. } = self.question;
        let rim = self.reach[side as usize] + generations + if side == Side::Outer { USEFUL_RIM } else { 0 };
        let area = match self.starts_whole {
            true => area(space.fitted(region.grown(*generations as i64))),
            false => {
                let around_each_leaf = self.known_live.size() as u128 * (8 + 2 * rim as u128).pow(2);
                around_each_leaf.min(area(space.fitted(self.question.near(0).grown(rim as i64))))
            }
        };
        area.saturating_mul(*generations as u128)
    }

    fn write(&self, side: Side, hint: &CellSet, budget: &Budget) -> Result<Attempt> {
        let (question, space, reach) = (self.question, &self.question.space, self.reach[side as usize]);
        Circuit::afford(self.cells(side), budget)?;
        let (open, matched) = match side {
            Side::Outer => {
                let padded = space.fitted(question.frame.union(&question.near(0)).grown(reach as i64));
                let matched = space.spread(&self.known_live, USEFUL_RIM + reach).cropped(padded);
                (space.spread(&matched, question.generations), matched)
            }
            Side::Inner => {
                let open = match self.starts_whole {
                    true => space.mask(question.region),
                    false => question
                        .closure(&space.spread(&self.known_live, reach + 1).cropped(question.near(reach as i64))),
                };
                let matched = space.spread(&open, question.generations).union(&question.live);
                (open.cropped(question.region), matched)
            }
        };
        let start = |at| question.start(at).or((side == Side::Inner && !open.contains(at)).then_some(false));
        let mut builder = CircuitBuilder::new(question, &start);
        // Linked cells share their transitions, but each must be made to be counted.
        open.union(question.given(true)).sorted().into_iter().for_each(|at| _ = builder.cell(0, at));
        let matched: CellSet = matched.cells().filter(|&at| question.want(at).is_some()).collect();
        if self.objective == Objective::Mismatches {
            self.check_sum(matched.population())?;
            matched.sorted().into_iter().for_each(|at| builder.prefer(at, question.live.contains(at)));
        } else {
            builder.require_all(matched.sorted(), budget)?;
        }
        let is_whole = side == Side::Inner && u128::from(open.population()) == area(question.region);
        Ok(Attempt { encoding: self.encode(builder.finish(), side, hint, budget)?, matched, is_whole })
    }

    fn check_sum(&self, terms: u64) -> Result<()> {
        match terms.saturating_mul(self.least + 1) <= LARGEST_SUM {
            true => Ok(()),
            false => Err(Error::gave_up(Limit::Reach, "the pattern is too large to prove an answer the best")),
        }
    }

    fn encode(&self, circuit: Circuit, side: Side, hint: &CellSet, budget: &Budget) -> Result<Encoding> {
        if self.is_direct() {
            budget.afford(circuit.places.len() as u64 * direct::CELL_BYTES, "the proof")?;
            let mut solver = Box::new(Direct::new(&circuit, self.question.space.rule));
            solver.suggest(|cell| hint.contains(circuit.places[cell.0 as usize].1));
            return Ok(Encoding::Direct(solver, circuit));
        }
        let terms: Vec<_> = match self.objective {
            Objective::None => Vec::new(),
            Objective::Population => circuit.earliest().map(|(at, cell)| (at, cell, true)).collect(),
            Objective::Mismatches => circuit.mismatches().collect(),
        };
        if !terms.is_empty() {
            self.check_sum(terms.len() as u64)?;
        }
        let solver = if side == Side::Outer { Solver::refuting() } else { Solver::new() };
        let mut formula = Formula::new(self.question, circuit, solver, budget)?;
        formula.bound(self.question, budget)?;
        let sum = formula.count(terms, self.least.max(1) as usize, budget)?;
        Ok(Encoding::Clauses(formula.into(), sum))
    }

    /// Works on one side until it is decided or the ticks are spent. `hint` is where the solver starts.
    fn solve(&mut self, side: Side, hint: &CellSet, ticks: u64, budget: &Budget) -> Result<(Answer, Option<CellSet>)> {
        let (cells, question) = (self.cells(side), self.question);
        let is_new = self.attempts[side as usize].is_none();
        if is_new && cells > MOST_CELLS {
            return Err(Error::gave_up(Limit::Reach, "the pattern is too large to decide as a whole"));
        } else if is_new && u128::from(ticks) < if self.is_direct() { cells } else { cells * TICKS_PER_CELL } {
            return Ok((Answer::Undecided, None));
        } else if is_new {
            self.attempts[side as usize] = Some(self.write(side, hint, budget)?);
        }
        let turn = &budget.with_work(ticks);
        Ok(match &mut self.attempts[side as usize].as_mut().expect("it has been written").encoding {
            Encoding::Direct(solver, circuit) => {
                budget.afford(solver.bytes(), "the proof")?;
                let answer = solver.solve(turn);
                (answer, (answer == Answer::Satisfiable).then(|| circuit.ancestor(|cell| solver.is_live(cell))))
            }
            Encoding::Clauses(formula, sum) => {
                formula.solver.check(budget)?;
                if self.objective != Objective::None {
                    formula.solver.add([!sum.at_least(self.least as usize)]);
                }
                formula.start_from(question, hint);
                let answer = formula.solver.solve(&[], turn);
                (answer, (answer == Answer::Satisfiable).then(|| formula.ancestor()))
            }
        })
    }

    fn widen(&mut self, side: Side) {
        let reach = &mut self.reach[side as usize];
        *reach = match side {
            Side::Inner => {
                let (least, most) = (self.question.generations + ROOM, self.question.generations + MOST_ROOM);
                if *reach < most { (*reach + *reach / 2).clamp(least, most) } else { *reach + *reach / 2 }
            }
            Side::Outer => *reach + 1 + *reach / 4,
        };
        self.attempts[side as usize] = None;
    }

    fn is_open(&self, side: Side) -> bool {
        let reach = self.reach[side as usize];
        match side {
            Side::Inner => !self.question.is_any_size() || reach <= self.question.generations + MOST_ROOM,
            Side::Outer => !self.starts_whole && reach <= MOST_ROOM,
        }
    }

    fn note(&mut self, (mismatches, population): (u64, u64)) {
        self.least = match self.objective {
            Objective::None => 0,
            Objective::Population => self.least.min(population),
            Objective::Mismatches => self.least.min(mismatches),
        };
    }
}

impl Technique for Exact<'_> {
    fn work(&mut self, best: &Candidate, ticks: u64, budget: &Budget) -> Result<Report> {
        self.note(best.cost());
        let (question, mut found) = (self.question, None);
        if !self.is_open(Side::Inner) && !self.is_open(Side::Outer) {
            let known =
                format!("there is no ancestor within {MOST_ROOM} cells of the pattern, and no orphan was found");
            return Err(Error::gave_up(Limit::Reach, known));
        }
        let budget = &budget.with_work(u64::MAX).with_memory(budget.memory() / if self.starts_whole { 1 } else { 2 });
        // The bare box is the easiest formula to satisfy, and is often an orphan, so until that is decided it goes alone.
        let is_first_alone = self.objective == Objective::None && !question.is_constrained();
        for side in [Side::Outer, Side::Inner] {
            while self.is_open(side) && budget.work_done() < ticks && !budget.is_spent() {
                let shares =
                    side == Side::Outer && self.is_open(Side::Inner) && !(is_first_alone && self.reach[1] == 0);
                let Some(left) = (ticks / if shares { 2 } else { 1 }).checked_sub(budget.work_done()) else { break };
                match (self.solve(side, found.as_ref().unwrap_or(&best.cells), left, budget)?, side) {
                    ((_, Some(_)), Side::Outer) => self.widen(side),
                    ((_, Some(cells)), Side::Inner) if self.objective == Objective::None => {
                        return Ok(Report { cells: Some(cells), outcome: Outcome::Found });
                    }
                    ((_, Some(cells)), Side::Inner) => {
                        self.note((question.mismatches(&cells, question.generations), cells.population()));
                        found = Some(cells);
                    }
                    ((Answer::Unsatisfiable, _), _) => {
                        let attempt = self.attempts[side as usize].take().expect("it was solved");
                        if side == Side::Outer || attempt.is_whole {
                            return Ok(Report { cells: found, outcome: Outcome::Refuted(attempt.matched) });
                        }
                        self.widen(side);
                    }
                    _ => {
                        // A tight formula gets one turn, as it makes for a compact ancestor.
                        let is_tight = !self.starts_whole && self.reach[0] < question.generations + ROOM;
                        if side == Side::Inner && is_tight && self.attempts[0].is_some() {
                            self.widen(side);
                        }
                        break;
                    }
                }
            }
        }
        Ok(Report { cells: found, outcome: Outcome::Unfinished })
    }
}
