//! Conway's Game of Life in both directions.

mod atomic;
mod budget;
mod error;
mod grid;
mod pattern;
#[cfg(test)]
mod reference;
mod rule;
mod shard;
mod simd;

pub mod backward;
pub mod format;
pub mod forward;
pub mod judge;
pub mod render;

pub use budget::{Budget, Progress};
pub use error::{Error, Limit, Result};
pub use grid::Grid;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::{Bounds, Pattern};
pub use rule::Rule;
pub use shard::Shard;
