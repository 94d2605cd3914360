//! The one place that speaks to CaDiCaL.

use std::cell::Cell;
use std::io::Write;
use std::rc::Rc;

use cadical_sys::{CaDiCal, Learner, Status, Terminator};

use super::drat::Drat;
use crate::backward::problem::Cell as CircuitCell;
use crate::backward::solve::Answer;
use crate::{Budget, Result};

/// What CaDiCaL takes for a variable, a clause and a literal, doubled to leave room for its copying collector.
const VARIABLE_BYTES: u64 = 2 * 200;
const CLAUSE_BYTES: u64 = 2 * 56;
const LITERAL_BYTES: u64 = 2 * 4;
/// How many conflicts a suggestion binds the solver for. After that it is only a starting point,
/// since a solver that must keep to wrong phases loses its own, better, heuristics.
const SUGGESTION_CONFLICTS: u64 = 2000;
/// CaDiCaL counts the cache lines that it visits, and takes about a microsecond for this many.
const OWN_TICKS: u64 = 20;
/// A proof is written out after this many ticks, which keeps it to a megabyte or two of memory.
const PROOF_TICKS: u64 = 50_000;

/// A variable, its negation, or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(i32);

impl Lit {
    pub(crate) const TRUE: Self = Self(i32::MAX);
    pub(crate) const FALSE: Self = Self(-i32::MAX);

    pub(crate) fn constant(value: bool) -> Self {
        Self::TRUE.is(value)
    }

    /// Whether a cell of the circuit that the solver was given is live.
    pub(crate) fn of(cell: CircuitCell) -> Self {
        cell.known().map_or(Self(cell.0 as i32 - 1), Self::constant)
    }

    pub(crate) fn is_constant(self) -> bool {
        self.0.abs() == i32::MAX
    }

    /// The literal that holds when this one has the given value.
    pub(crate) fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }
}

impl std::ops::Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}

/// Every clause that a solver has learnt, whether or not it has since forgotten it.
#[derive(Clone, Copy, Default)]
struct Learnt {
    clauses: u64,
    bytes: u64,
}

struct Counter(Rc<Cell<Learnt>>);

impl Learner for Counter {
    fn learning(&mut self, size: i32) -> bool {
        let Learnt { clauses, bytes } = self.0.get();
        self.0.set(Learnt { clauses: clauses + 1, bytes: bytes + CLAUSE_BYTES + LITERAL_BYTES * size as u64 });
        false
    }

    fn learn(&mut self, _: i32) {}
}

/// Stops a search with its budget, or once it has learnt so much that its memory must be looked at again.
struct Limits {
    budget: Budget,
    learnt: Rc<Cell<Learnt>>,
    most_bytes: u64,
}

impl Terminator for Limits {
    fn terminated(&mut self) -> bool {
        self.learnt.get().bytes > self.most_bytes || self.budget.is_spent()
    }
}

pub(crate) struct Solver {
    cadical: CaDiCal,
    variables: i32,
    /// What the formula takes, and what the learnt clauses did when they were last counted.
    bytes: u64,
    kept_bytes: u64,
    learnt: Rc<Cell<Learnt>>,
    suggestions: Vec<Lit>,
    /// The clauses as given, each ending in 0; kept only for a proof.
    given: Option<Vec<i32>>,
    drat: Drat,
    clause: Vec<i32>,
}

impl Solver {
    pub(crate) fn new() -> Self {
        let mut cadical = CaDiCal::new();
        // "Lucky" guesses would ignore suggestions, and dead cells make for sparse answers.
        for (option, value) in [("lucky", 0), ("phase", 0), ("factor", 0), ("binary", 0)] {
            cadical.set(option, value);
        }
        let (learnt, suggestions, drat, clause) = Default::default();
        cadical.connect_learner(Counter(Rc::clone(&learnt)));
        Self { cadical, variables: 0, bytes: 0, kept_bytes: 0, learnt, suggestions, given: None, drat, clause }
    }

    /// A solver for formulas that matter only if they have no solution. Staying in the stable mode, and not
    /// chasing good assignments, took a third off the time for published orphans.
    pub(crate) fn refuting() -> Self {
        let mut solver = Self::new();
        for (option, value) in [("stabilizeonly", 1), ("target", 0), ("rephase", 0)] {
            solver.cadical.set(option, value);
        }
        solver
    }

    /// A solver that records its clauses and its reasoning.
    pub(crate) fn proving() -> Self {
        let mut solver = Self { given: Some(Vec::new()), ..Self::refuting() };
        solver.cadical.connect_proof_tracer1(solver.drat.clone(), false, false);
        solver
    }

    /// Has a [proving](Self::proving) solver refute its formula, which must have no solution, and writes how, as DRAT.
    pub(crate) fn write_refutation(&mut self, out: &mut dyn Write, budget: &Budget) -> Result<()> {
        loop {
            self.check(budget)?;
            let answer = self.solve(&[], &budget.with_work(PROOF_TICKS));
            assert_ne!(answer, Answer::Satisfiable, "a problem that was refuted has a solution");
            out.write_all(&self.drat.take())?;
            if answer == Answer::Unsatisfiable {
                return Ok(());
            }
        }
    }

    /// Writes the clauses given to a [proving](Self::proving) solver, as DIMACS.
    pub(crate) fn write_formula(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let given = self.given.as_deref().expect("a proving solver keeps its clauses");
        let clauses = given.iter().filter(|&&number| number == 0).count();
        writeln!(out, "p cnf {} {clauses}", self.variables)?;
        given.iter().try_for_each(|&number| match number {
            0 => writeln!(out, "0"),
            _ => write!(out, "{number} "),
        })
    }

    /// Variables are numbered from 1, in the order that they are made.
    pub(crate) fn variable(&mut self) -> Lit {
        self.variables += 1;
        self.bytes += VARIABLE_BYTES;
        Lit(self.variables)
    }

    pub(crate) fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        for lit in clause {
            if lit == Lit::TRUE || self.clause.contains(&-lit.0) {
                return;
            }
            if lit != Lit::FALSE && !self.clause.contains(&lit.0) {
                self.clause.push(lit.0);
            }
        }
        self.bytes += CLAUSE_BYTES + LITERAL_BYTES * self.clause.len() as u64;
        self.cadical.clause6(&self.clause);
        if let Some(given) = &mut self.given {
            given.extend(self.clause.iter().chain(&[0]));
        }
    }

    /// Adds a clause of distinct variables, in linear time however long it is. It is left out of a proof's formula.
    pub(crate) fn add_long(&mut self, clause: impl IntoIterator<Item = Lit>) {
        for lit in clause {
            self.cadical.add(lit.0);
            self.bytes += LITERAL_BYTES;
        }
        self.bytes += CLAUSE_BYTES;
        self.cadical.add(0);
    }

    /// The memory that the formula and what has been learnt about it take, roughly.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes + self.kept_bytes
    }

    /// Fails if the budget has run out, or if the formula and what has been learnt about it do not fit in it.
    pub(crate) fn check(&self, budget: &Budget) -> Result<()> {
        budget.check()?;
        budget.afford(self.bytes(), "the formula")
    }

    /// Has the next search try this literal first.
    pub(crate) fn suggest(&mut self, lit: Lit) {
        if !lit.is_constant() {
            self.suggestions.push(lit);
        }
    }

    /// Searches for an assignment in which the assumptions hold. It is undecided once the budget is spent or
    /// the memory is full, which [`Self::check`] then reports.
    pub(crate) fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Answer {
        if assumptions.contains(&Lit::FALSE) {
            return Answer::Unsatisfiable;
        }
        if self.cadical.vars() < self.variables {
            self.cadical.resize(self.variables);
        }
        if !self.suggestions.is_empty() {
            self.suggestions.iter().for_each(|lit| self.cadical.phase(lit.0));
            let answer = self.search(assumptions, SUGGESTION_CONFLICTS, budget);
            self.suggestions.drain(..).for_each(|lit| self.cadical.unphase(lit.0));
            if answer != Answer::Undecided || budget.is_spent() {
                return answer;
            }
        }
        self.search(assumptions, u64::MAX, budget)
    }

    /// Searches until it knows whether the assumptions can hold, or the budget runs out.
    pub(crate) fn decide(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool> {
        loop {
            self.check(budget)?;
            match self.solve(assumptions, budget) {
                Answer::Undecided => {}
                answer => return Ok(answer == Answer::Satisfiable),
            }
        }
    }

    fn search(&mut self, assumptions: &[Lit], conflicts: u64, budget: &Budget) -> Answer {
        let (memory, last) = (budget.memory(), self.learnt.get().clauses.saturating_add(conflicts));
        while let Some(room) = memory.checked_sub(self.bytes()) {
            let before = self.learnt.get();
            // Going a little over settles whether it is full, where ever shorter searches would not.
            let most_bytes = before.bytes.saturating_add(room.max(memory / 16));
            self.cadical.connect_terminator(Limits {
                budget: budget.clone(),
                learnt: Rc::clone(&self.learnt),
                most_bytes,
            });
            for lit in assumptions.iter().filter(|lit| !lit.is_constant()) {
                self.cadical.assume(lit.0);
            }
            self.cadical.limit("conflicts", i32::try_from(last.saturating_sub(before.clauses)).unwrap_or(-1));
            let (allowed, ticks) = (budget.work_left(), self.cadical.get_statistic_value("ticks"));
            self.cadical.limit("ticks", i32::try_from(allowed.saturating_mul(OWN_TICKS)).unwrap_or(-1));
            let status = self.cadical.solve();
            let ticks = (self.cadical.get_statistic_value("ticks") - ticks) as u64;
            budget.spend(1 + ticks / OWN_TICKS + self.variables as u64 / 16);
            let learnt = self.learnt.get();
            self.kept_bytes = self.cadical.redundant() as u64 * (learnt.bytes / learnt.clauses.max(1));
            match status {
                Status::SATISFIABLE => return Answer::Satisfiable,
                Status::UNSATISFIABLE => return Answer::Unsatisfiable,
                Status::UNKNOWN if learnt.bytes <= most_bytes => break,
                Status::UNKNOWN => {}
            }
        }
        Answer::Undecided
    }

    /// Whether a literal holds in the assignment just found.
    pub(crate) fn holds(&mut self, lit: Lit) -> bool {
        match lit.is_constant() {
            true => lit == Lit::TRUE,
            false => (self.cadical.val(lit.0.abs()) > 0) == (lit.0 > 0),
        }
    }

    /// Whether the refutation just found used an assumption.
    pub(crate) fn needed(&mut self, assumption: Lit) -> bool {
        self.cadical.failed(assumption.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limit;

    #[test]
    fn what_is_learnt_counts_against_memory() {
        // Twelve pigeons in eleven holes: a tiny formula with an enormous proof.
        let mut solver = Solver::new();
        let pigeons: Vec<[Lit; 11]> = (0..12).map(|_| std::array::from_fn(|_| solver.variable())).collect();
        for (at, holes) in pigeons.iter().enumerate() {
            solver.add(*holes);
            for (&ours, &theirs) in pigeons[..at].iter().flat_map(|other| holes.iter().zip(other)) {
                solver.add([!ours, !theirs]);
            }
        }
        let budget = Budget::default().with_memory(400_000);
        assert!(solver.check(&budget).is_ok());
        assert_eq!(solver.decide(&[], &budget).unwrap_err().limit(), Some(Limit::Memory));
    }
}
