//! What each 3x3 block of a parent probably looks like, if all parents are equally likely.
//!
//! This is Yedidia, Freeman and Weiss's generalised belief propagation, on Kikuchi's regions: blocks count
//! once, the six cells that two blocks share count minus once, and the four that four share count once.
//!
//! `states` numbers a block's states, `graph` says which blocks overlap, `block` updates one, `messages` updates
//! all until they agree, and `phases` does that from a sparse and from a dense start.

mod block;
mod graph;
mod messages;
mod phases;
pub(crate) mod states;

pub(crate) use block::Belief;
pub(crate) use graph::Graph;
pub(crate) use messages::{Guide, GuideKey};
pub(crate) use phases::Phases;
