//! Finds ancestors a generation at a time, at a cost that follows the live cells.
//!
//! A `past` holds the generations found so far, and a draft of the next. Each draft starts from guesses that need no
//! search (`periods`, `phases`). Where those are wrong, the `strategy` chooses attempts, which run in a `batch`. An
//! attempt is a `beam` search: its drafts are guessed by `beliefs`, put right by `repair` in small exact `window`s, and
//! ranked by how much they look like evolved soup. `search` is the loop over all that, `thin` makes its result sparser, and `tiles` applies it
//! to a quadtree.
//!
//! Only a `probe` ever proves anything. A dead end of this search is no proof.
//!
//! These files take a [folded](crate::backward::problem::Question::folded) question, and ignore its bounds.

mod batch;
mod beam;
mod beliefs;
mod near_miss;
mod past;
mod periods;
mod phases;
mod probe;
mod repair;
mod search;
mod strategy;
mod thin;
mod tiles;
mod window;

pub(crate) use near_miss::NearMiss;
pub(crate) use search::Stepwise;
pub(crate) use thin::{Thinning, vary};
pub(crate) use tiles::{TILE, Task, TreeFailure, improve_tiles};
