//! About how many parents a pattern has, on a board of any size.
//!
//! Beliefs give a first figure with no error bar, and random sweeps correct it.
//!
//! | File | Job |
//! |---|---|
//! | `factors`, `plan` | Beliefs as tables that say how promising a partial parent is; an order of cells as look-ups in them |
//! | `beam`, `history` | One sweep, whose total is right on average; the paths that it took |
//! | `runs` | The mean and spread of independent sweeps |
//! | `tiling`, `whole`, `tiled` | Orders of cells; sweeps over a whole board; sweeps over each tile of a large one |
//! | `patch`, `patchwork`, `drawer` | The solver, for repairs and proofs; a parent of a large board; a parent of any board |
//! | `course` | Which of these to use, and for how long |
//! | `request`, `answer`, `chances` | The library's interface |

mod answer;
mod beam;
mod chances;
mod course;
mod drawer;
mod factors;
mod history;
mod patch;
mod patchwork;
mod plan;
mod request;
mod runs;
mod tiled;
mod tiling;
mod whole;

pub use answer::{Estimate, EstimateStatus};
pub use chances::Chances;
pub(crate) use drawer::Drawer;
pub(crate) use patchwork::Drawn;
pub use request::{EstimateOptions, estimate};
pub(crate) use runs::each;

#[cfg(test)]
mod tests;
