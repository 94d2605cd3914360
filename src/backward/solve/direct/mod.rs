//! A conflict-driven solver that propagates on cells directly.
//!
//! As clauses, Life takes 190 for each cell. Here a block and its child are one constraint, whose consequences are
//! looked up in a `table`. So a solver costs microseconds to set up, which suits the thousands of small windows of a
//! large search. Otherwise it is a plain clause-learning solver, after Eén and Sörensson's MiniSat.

mod order;
mod solver;
pub(crate) mod table;
mod trail;

pub(crate) use solver::{CELL_BYTES, CONFLICT_TICKS, Direct};

#[cfg(test)]
mod tests;
