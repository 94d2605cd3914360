//! The one place that speaks to CaDiCaL.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cadical_sys::{CaDiCal, Status, Terminator};

use crate::{Budget, Error, Result};

/// What CaDiCaL takes for a variable, a clause and a literal, doubled to leave room for what it
/// learns and for its copying collector.
const VARIABLE_BYTES: u64 = 2 * 200;
const CLAUSE_BYTES: u64 = 2 * 56;
const LITERAL_BYTES: u64 = 2 * 4;
/// How many conflicts a suggestion binds the solver for. After that it is only a starting point,
/// since a solver that must keep to wrong phases loses its own, better, heuristics.
const SUGGESTION_CONFLICTS: u64 = 2000;

/// A variable, its negation, or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(i32);

impl Lit {
    pub(crate) const TRUE: Self = Self(i32::MAX);
    pub(crate) const FALSE: Self = Self(-i32::MAX);

    pub(crate) fn constant(value: bool) -> Self {
        Self::TRUE.is(value)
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Satisfiable,
    Unsatisfiable,
    /// The turn or the conflicts ran out.
    Undecided,
}

/// A stretch of work. It is over at its deadline, when a colleague ends it, or with the budget.
#[derive(Clone)]
pub(crate) struct Turn {
    budget: Budget,
    deadline: Option<Instant>,
    ended: Arc<AtomicBool>,
}

impl Turn {
    pub(crate) fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), deadline: None, ended: Arc::default() }
    }

    /// The next part of this turn. Ending either ends both.
    pub(crate) fn part(&self, length: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(length)).min();
        Self { deadline, ..self.clone() }
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn remaining(&self) -> Duration {
        let own = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        own.into_iter().chain(self.budget.remaining()).min().unwrap_or(Duration::MAX)
    }

    pub(crate) fn end_if(&self, is_done: bool) {
        self.ended.fetch_or(is_done, Ordering::Relaxed);
    }

    pub(crate) fn is_over(&self) -> bool {
        self.ended.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.budget.check().is_err()
    }
}

impl Terminator for Turn {
    fn terminated(&mut self) -> bool {
        self.is_over()
    }
}

pub(crate) struct Solver {
    cadical: CaDiCal,
    variables: i32,
    bytes: u64,
    suggestions: Vec<Lit>,
    /// The clauses as given, each ending in 0; kept only for a proof.
    given: Option<Vec<i32>>,
    clause: Vec<i32>,
}

impl Solver {
    pub(crate) fn new() -> Self {
        let mut cadical = CaDiCal::new();
        // "Lucky" guesses would ignore suggestions, and dead cells make for sparse answers.
        for (option, value) in [("lucky", 0), ("phase", 0), ("factor", 0), ("binary", 0)] {
            cadical.set(option, value);
        }
        let (suggestions, clause) = (Vec::new(), Vec::new());
        Self { cadical, variables: 0, bytes: 0, suggestions, given: None, clause }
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

    /// A solver that writes its reasoning, as DRAT, to a file that is complete once it is dropped.
    pub(crate) fn proving(path: &Path) -> Result<Self> {
        let mut solver = Self { given: Some(Vec::new()), ..Self::refuting() };
        match path.to_str().is_some_and(|path| solver.cadical.trace_proof2(path)) {
            true => Ok(solver),
            false => Err(Error::invalid(format!("cannot write a proof to {}", path.display()))),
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
        clause.into_iter().for_each(|lit| self.cadical.add(lit.0));
        self.cadical.add(0);
    }

    /// Fails if the budget has run out, or if the formula so far does not fit in it.
    pub(crate) fn check(&self, budget: &Budget) -> Result<()> {
        budget.check()?;
        budget.afford(self.bytes, "the formula")
    }

    /// Has the next search try this literal first.
    pub(crate) fn suggest(&mut self, lit: Lit) {
        if !lit.is_constant() {
            self.suggestions.push(lit);
        }
    }

    /// Searches for an assignment in which the assumptions hold, for at most so many conflicts.
    pub(crate) fn solve(&mut self, assumptions: &[Lit], conflicts: u64, turn: &Turn) -> Answer {
        if assumptions.contains(&Lit::FALSE) {
            return Answer::Unsatisfiable;
        }
        if self.cadical.vars() < self.variables {
            self.cadical.resize(self.variables);
        }
        self.cadical.connect_terminator(turn.clone());
        let mut left = conflicts;
        if !self.suggestions.is_empty() {
            self.suggestions.iter().for_each(|lit| self.cadical.phase(lit.0));
            let answer = self.search(assumptions, left.min(SUGGESTION_CONFLICTS));
            self.suggestions.drain(..).for_each(|lit| self.cadical.unphase(lit.0));
            left = left.saturating_sub(SUGGESTION_CONFLICTS);
            if answer != Answer::Undecided || left == 0 {
                return answer;
            }
        }
        self.search(assumptions, left)
    }

    /// Searches until it knows whether the assumptions can hold, or the budget runs out.
    pub(crate) fn decide(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool> {
        loop {
            budget.check()?;
            match self.solve(assumptions, u64::MAX, &Turn::new(budget)) {
                Answer::Undecided => {}
                answer => return Ok(answer == Answer::Satisfiable),
            }
        }
    }

    fn search(&mut self, assumptions: &[Lit], conflicts: u64) -> Answer {
        for lit in assumptions.iter().filter(|lit| !lit.is_constant()) {
            self.cadical.assume(lit.0);
        }
        self.cadical.limit("conflicts", i32::try_from(conflicts).unwrap_or(-1));
        match self.cadical.solve() {
            Status::SATISFIABLE => Answer::Satisfiable,
            Status::UNSATISFIABLE => Answer::Unsatisfiable,
            Status::UNKNOWN => Answer::Undecided,
        }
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
