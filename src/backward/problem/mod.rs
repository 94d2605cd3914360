//! What a parent is: which cells are free, and which must match.
//!
//! Every question comes down to one finite board. Its cells are numbered in reading order, some
//! rectangle of them is free in the earliest generation, the rest start dead, and each wants to end
//! live, dead or either. Counting and searching both read it, so they cannot disagree.
//!
//! | Setting | Board | Free | Must match |
//! |---|---|---|---|
//! | Bounded grid | the grid | all | all |
//! | Margin M | the box grown by M + generations | the box grown by M | all |
//! | Window | the box grown by the generations | all | the box |
//!
//! Nothing that matters can reach the edge of a board cut from the plane, so that edge is a wall.
//! A grid with one infinite side is cut along that side only.
//!
//! [`Constraints`] narrow the earliest generation further. They are checked and put into the problem here, once, and
//! `demands` has what engines then read.

mod constraints;
mod demands;
mod posed;
mod symmetry_group;
mod target;

pub use constraints::Constraints;
pub use posed::Scope;
pub(crate) use posed::{Edges, Fates, Problem, Site, Want, in_order};
pub use symmetry_group::SymmetryGroup;
pub(crate) use target::{Target, check_generations, dated_back, fates_of};

#[cfg(test)]
pub(crate) mod tests;
