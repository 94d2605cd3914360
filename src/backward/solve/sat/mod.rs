//! Circuits as clauses, and CaDiCaL, which decides them.

mod cover;
mod drat;
mod enumerate;
mod formula;
mod solver;
mod sum;

pub(crate) use enumerate::{Visit, for_each_ancestor};
pub(crate) use formula::Formula;
pub(crate) use solver::{Lit, Solver};
pub(crate) use sum::Sum;
