//! Problems as formulas, and the SAT solver that decides them.

mod cover;
mod drat;
mod enumerate;
mod formula;
mod solver;
mod sum;

pub(crate) use enumerate::for_each_ancestor;
pub(crate) use formula::Formula;
pub(crate) use solver::{Answer, Lit, Solver, Turn};
pub(crate) use sum::Sum;
