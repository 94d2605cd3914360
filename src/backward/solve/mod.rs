//! Ways to decide a question, or to improve on an answer.
//!
//! | Technique | Finds | Proves | Suits |
//! |---|---|---|---|
//! | [`Stepwise`] | An ancestor, a generation at a time | That a small part has none | Any size and depth |
//! | [`NearMiss`] | The same, putting up with mismatches | The same | Large near misses |
//! | [`LocalSearch`] | All generations at once | Nothing | Small, busy boards |
//! | [`Thinning`] | A sparser ancestor, window by window | Nothing | Any size |
//! | [`Exact`] | Any ancestor, or the best | That there is none, or none better | Small questions |
//!
//! They rest on two SAT solvers, `sat` (CaDiCaL) and `direct`, and on `guess`, which is belief propagation.
//! `belief` guides the estimates, and `halftone` aims at a photograph's greys instead of at cells.
//!
//! A technique never reads the clock, and never calls another.
//!
//! Periodic patterns are found by `backtrack` in a box, and by `rows` at any length. Both are explored by `walk`s.

pub(crate) mod backtrack;
pub(crate) mod belief;
pub(crate) mod direct;
pub(crate) mod draft;
mod exact;
mod guess;
pub(crate) mod halftone;
mod local;
mod per_rule;
pub(crate) mod rows;
pub(crate) mod sat;
mod soup_model;
pub(crate) mod stepwise;
pub(crate) mod walk;

pub(crate) use exact::{Exact, Objective};
pub(crate) use local::LocalSearch;
pub(crate) use stepwise::{NearMiss, Stepwise, Thinning};

use super::problem::{CellSet, Question};
use crate::{Budget, Result};

/// What a SAT solver says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Satisfiable,
    Unsatisfiable,
    /// The budget ran out.
    Undecided,
}

/// An earliest generation that has been run forward.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub cells: CellSet,
    pub mismatches: u64,
}

impl Candidate {
    pub(crate) fn checked(question: &Question, cells: CellSet, budget: &Budget) -> Result<Self> {
        let mut last = cells.clone();
        for _ in 0..question.generations {
            last = question.space.step(&last);
            budget.spend(last.size() as u64 / 4);
            budget.check()?;
        }
        Ok(Self { mismatches: question.mismatches(&last, 0), cells })
    }

    /// Less is better.
    pub(crate) fn cost(&self) -> (u64, u64) {
        (self.mismatches, self.cells.population())
    }
}

/// How far a technique has come.
#[derive(Default)]
pub(crate) struct Report {
    /// Its best earliest generation, which may be a near miss or break a constraint.
    pub cells: Option<CellSet>,
    pub outcome: Outcome,
}

#[derive(Default)]
pub(crate) enum Outcome {
    /// The cells are an ancestor, and the technique has no more to offer.
    Found,
    /// Nothing gives these cells of the target. Under an [`Objective`], nothing better than the best so far does.
    Refuted(CellSet),
    #[default]
    Unfinished,
}

pub(crate) trait Technique {
    /// Works on from where it stopped, and may take up the `best` that is known.
    ///
    /// It starts no step once it has spent `ticks`, but only the budget cuts one short. It fails if it has nothing
    /// left to try, or too little memory.
    fn work(&mut self, best: &Candidate, ticks: u64, budget: &Budget) -> Result<Report>;

    /// The deepest ancestor that it has found on the way, and how many generations back that is.
    fn deepest(&mut self, _: &Budget) -> Option<(usize, CellSet)> {
        None
    }
}
