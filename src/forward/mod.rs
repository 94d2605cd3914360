//! Going forward: where a pattern ends, and how its population gets there.

pub(crate) mod dense;
pub(crate) mod hashlife;
pub(crate) mod kernel;
pub(crate) mod run;
pub(crate) mod survey;
pub(crate) mod tiles;
pub(crate) mod trace;

pub use run::*;
pub use survey::*;
pub use trace::*;
