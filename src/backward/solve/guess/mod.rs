//! Guesses an ancestor by belief propagation with reinforcement, which hardens beliefs into one pattern.
//!
//! `network` passes the messages, `block` is its inner loop, and `tuning` has the constants.

mod block;
mod network;
mod tuning;

pub(super) use network::{BYTES_PER_BLOCK, Lattice, Network};
pub(super) use tuning::{FURTHEST, Style};
