//! Independent random parents.
//!
//! They are exactly uniform if the board is narrow (`relaxation`, `bounds`), or has so few that the solver lists them all.
//! Otherwise they come from the estimate's sweeps, and are nearly uniform. `draws` chooses.

mod bounds;
mod draws;
mod relaxation;

pub use draws::Uniformity;
pub(crate) use draws::draw_each;

#[cfg(test)]
mod tests;
