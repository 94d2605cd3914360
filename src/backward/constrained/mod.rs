//! Ancestors that are chosen with care, and what all ancestors share.
//!
//! These questions need the solver to see a whole [`Problem`](super::problem::Problem) at once, since a symmetry or a
//! bound on the population ties distant cells together. `find` gets one ancestor under constraints, and `thin` makes it
//! sparse. From one ancestor, `forced` tries to change each cell, and `clues` tries to do without each.

mod clues;
mod find;
mod forced;
mod map;
mod nearby;
mod thin;

pub(crate) use clues::puzzle;
pub(crate) use find::{Hint, find};
pub(crate) use forced::forced;
pub use map::{Certainty, Forced};

#[cfg(test)]
mod tests;
