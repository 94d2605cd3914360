//! Finds ancestors a generation at a time, at a cost that follows the live cells.
//!
//! There is no board. A `space` is the setting, a `sheet` a set of cells, and a `past` the generations so far.
//! Each new generation starts as free guesses (`echo`, `future`). Where those are wrong, the `strategy` chooses
//! attempts, which run in a `batch`: each is a `beam` of drafts, made by `beliefs`, put right by `repair` in small
//! exact `window`s, and ranked by their `likeness` to evolved soup. `rewind` drives it all,
//! and `tiling` applies it to a tree.
//!
//! Only a `probe` ever proves anything. A dead end of this search is no proof.

mod batch;
mod beam;
mod beliefs;
mod echo;
mod future;
mod likeness;
mod past;
mod probe;
mod repair;
mod rewind;
mod sheet;
mod space;
mod stepper;
mod strategy;
mod tidy;
mod tiling;
mod window;

pub(super) use rewind::{Rewind, STALL};
pub(super) use space::Space;
pub(super) use tiling::{Chore, Pass, TILE, Tiling};

#[cfg(test)]
mod tests;
