//! Conway's Game of Life in both directions.
//!
//! | Question | Function |
//! |---|---|
//! | Where is this pattern after N generations? | [`forward::run`] |
//! | When does its population peak, and when does it settle? | [`forward::trace`] |
//! | What does it settle into? | [`forward::census`] |
//! | Which of these seeds goes furthest? | [`forward::survey`] |
//! | How many patterns step to this one? | [`backward::count`] |
//! | About how many, on a large board? | [`backward::estimate`] |
//! | Which ones? | [`backward::back`] |
//! | Is it a Garden of Eden? | [`backward::eden`] |
//! | Which oscillators and spaceships fit this box? | [`backward::find`] |
//! | What do all the boards of a small grid do? | [`atlas::atlas`] |
//!
//! [`format`](mod@format) reads and writes a [`Pattern`], and [`render`] draws it. A [`Budget`] limits the time, memory
//! and threads of a call, reports its progress, and cancels it.
//!
//! ```
//! use efil::{Budget, Grid, backward, format, forward};
//!
//! let budget = Budget::default();
//! let glider = format::load("glider", &Default::default())?.with_grid(Grid::torus(6, 6)?)?;
//! assert_eq!(backward::count(&glider, &Default::default(), &budget)?.count, 129_489u32.into());
//!
//! let acorn = format::load("acorn", &Default::default())?;
//! let trace = forward::trace(&acorn, &Default::default(), &budget)?;
//! assert_eq!((trace.peak_population, trace.lifespan), (1057, Some(5206)));
//! # Ok::<(), efil::Error>(())
//! ```

mod allowance;
mod budget;
mod decimal;
mod error;
mod grid;
mod job;
mod machine;
mod merge;
mod meter;
mod pages;
mod partial;
mod pattern;
#[cfg(test)]
mod reference;
mod rule;
mod simd;
#[cfg(test)]
mod spot_checks;
mod symmetry;

pub mod atlas;
pub mod backward;
pub mod file;
pub mod format;
pub mod forward;
pub mod judge;
pub mod render;
pub mod timeline;

pub use budget::{Budget, Progress, Unit};
pub use error::{Error, Limit, Result};
pub use grid::Grid;
pub use job::Shard;
pub use merge::{Merge, Merged};
pub use num_bigint::{BigInt, BigUint};
pub use partial::Partial;
pub use pattern::{Bounds, Pattern};
pub use rule::Rule;
pub use symmetry::Symmetry;

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/rust.md")]
struct ManualExample;
