//! What every long job shares: its division, its threads, its progress on disk, and the joining of its parts.
//!
//! | A job | Uses |
//! |---|---|
//! | says what its result depends on | [`Parameters`] |
//! | takes its part of the numbered work | [`Shard`] |
//! | does that on threads, and adds it up in order | [`in_order`] |
//! | survives a kill | [`Checkpoint`], and [`Rows`] for output that only grows |
//! | hands out a shard's result, and joins such results | [`Part`], [`check_parts`] |
//!
//! All that is stored carries a checksum, so damage is refused and never becomes a wrong answer.

mod checkpoint;
mod checksum;
mod ordered;
mod parameters;
mod part;
mod rows;
mod shard;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use ordered::in_order;
pub(crate) use parameters::Parameters;
pub(crate) use part::{Part, check_parts};
pub(crate) use rows::{Mark, Rows};
pub use shard::Shard;

#[cfg(test)]
mod tests;
