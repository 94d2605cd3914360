//! What is asked: cells in space and time, of which some are free, some fixed and some linked.
//!
//! A [`Question`] says that for every backward job, so counts and searches cannot disagree. It holds no board, and
//! costs only as much as its live cells. Solvers read it in one of two ways. A [`Circuit`] is any part of it as variables
//! and transitions, for the SAT solvers. A [`Problem`] is all of it on a board of numbered cells, for the sweeps.
//!
//! | Setting | Free in the earliest generation | The last generation |
//! |---|---|---|
//! | Bounded grid | The grid | Is the target |
//! | Margin M | The box grown by M | Is the target |
//! | Window | The box grown by the generations | Is the target inside the box |
//! | Oscillator or spaceship | The box | Is linked to the earliest |

mod board;
pub(crate) mod cell_set;
mod circuit;
mod constraints;
mod orbits;
mod question;
mod region;
mod space;
mod split;
mod stepper;
mod symmetry_group;
mod target;

pub(crate) use board::{Edges, Problem, Site, Want, in_order};
pub(crate) use cell_set::{CellSet, Position};
pub(crate) use circuit::{Cell, Circuit, CircuitBuilder, Transition};
pub use constraints::Constraints;
pub(crate) use question::Question;
pub use region::{Region, Scope};
pub(crate) use space::Space;
pub(crate) use stepper::{Fates, Stepper, decided_fate, fates_of, subsets};
pub use symmetry_group::SymmetryGroup;
pub(crate) use target::{Target, check_generations, dated_back};

#[cfg(test)]
pub(crate) mod tests;
