//! HashLife on the plane (Gosper, "Exploiting regularities in large cellular spaces", 1984).
//!
//! The pattern is a quadtree in which equal squares are one node, and each node remembers its result: its middle
//! half, a quarter of its side in generations later, which nothing outside the square can reach. Patterns that
//! repeat themselves in space or time so cost only what is new.
//!
//! Nearly all the time goes to waiting for memory. Hence 20-byte nodes ([`node`]), leaves large enough for SIMD to
//! do the busiest levels' work ([`leaf`]), and lookups in batches ([`worker`], [`table`]). Threads share the tables, and
//! hand each other work ([`scheduler`]).
//!
//! The root is always centred as a [`Tree`]'s is, so no coordinates are kept.

mod collect;
mod convert;
mod leaf;
mod node;
mod recency;
mod region;
mod scheduler;
mod step;
mod store;
mod table;
mod worker;

use fearless_simd::Level;
use num_bigint::BigUint;
use num_traits::Zero;

use self::collect::Marked;
use self::leaf::LEAF_LEVEL;
use self::node::{Id, Quarters};
use self::step::{Sharing, TreeStep, Watcher};
use self::store::{EntryCounts, NodeStore};
use self::table::Scratch;
use super::kernel::Kernel;
use crate::pattern::Tree;
use crate::{Result, Rule};

/// A pattern on the plane, and all that has been learnt from running it.
pub(crate) struct HashLife {
    store: NodeStore,
    kernel: Kernel,
    simd: Level,
    root: Id,
    /// The root's, which is above a leaf's.
    level: u32,
}

impl HashLife {
    /// An engine whose tables, and the trees that it hands out, stay within `memory` bytes.
    pub fn new(tree: &Tree, rule: &Rule, memory: u64, simd: Level) -> Result<HashLife> {
        // Set aside for the work in hand, the collector's marks, and huge pages that are partly used.
        let overhead = memory / 16 + (memory / 8).min(4 << 20);
        let mut store = NodeStore::new(memory - overhead, simd)?;
        let (root, level) = store.import(tree)?;
        Ok(HashLife { store, kernel: Kernel::new(rule), simd, root, level })
    }

    /// Puts `tree` in the pattern's place, and keeps what has been learnt. If that fails, the engine is spoilt.
    pub fn replace(&mut self, tree: &Tree) -> Result<()> {
        (self.root, self.level) = self.store.import(tree)?;
        Ok(())
    }

    /// Goes on by `generations` in one step. If `watcher` stops it, the pattern is as it was, and another try starts
    /// with what this one learnt.
    pub fn advance(&mut self, generations: &BigUint, threads: usize, watcher: &Watcher) -> Result<()> {
        self.advance_sharing(generations, Sharing::within(threads, self.store.limit), watcher)
    }

    fn advance_sharing(&mut self, generations: &BigUint, sharing: Sharing, watcher: &Watcher) -> Result<()> {
        if generations.is_zero() || self.root == Id::EMPTY {
            return Ok(());
        }
        self.trim()?;
        // With the pattern in its middle quarter, a square's result holds all that an eighth of its side can reach.
        let reach = u32::try_from((generations - 1u8).bits()).expect("generation counts are limited");
        let level = (self.level + 2).max(reach + 3);
        let mut square = self.store.quarters(self.root);
        for _ in self.level..level {
            square = self.surround(square)?;
        }
        let step = TreeStep::new(&mut self.store, &mut self.root, &self.kernel, self.simd, sharing);
        self.root = step.run(square, level, generations, watcher)?;
        self.level = level - 1;
        Ok(())
    }

    /// The pattern now.
    pub fn tree(&mut self) -> Result<Tree> {
        self.trim()?;
        self.store.export(&mut self.root, self.level)
    }

    /// The memory taken.
    pub fn bytes(&self) -> u64 {
        self.store.resident_bytes() as u64
    }

    /// How many squares of 32x32 cells hold a live one, or `u64::MAX` if more.
    pub fn tiles(&self) -> u64 {
        let join = |counts: [u64; 4]| counts.into_iter().fold(0, u64::saturating_add).max(1);
        Marked::reachable(&self.store, [self.root]).fold(&self.store, self.root, 0, |_| 0, join)
    }

    /// Drops dead borders from the root.
    fn trim(&mut self) -> Result<()> {
        while self.level > LEAF_LEVEL + 1 {
            let square = self.store.quarters(self.root);
            let outer_is_dead =
                |at: usize| (0..4).all(|i| i == 3 - at || self.store.quarters(square[at])[i] == Id::EMPTY);
            if !(0..4).all(outer_is_dead) {
                break;
            }
            self.root = self.intern(&mut [self.store.middle(square)])?[0];
            self.level -= 1;
        }
        Ok(())
    }

    /// The square of the next level that has this one in its middle.
    fn surround(&mut self, square: Quarters) -> Result<Quarters> {
        let mut keys = [[Id::EMPTY; 4]; 4];
        (0..4).for_each(|at| keys[at][3 - at] = square[at]);
        Ok(self.intern(&mut keys)?.as_chunks().0[0])
    }

    fn intern(&mut self, keys: &mut [Quarters]) -> Result<Vec<Id>> {
        let more = EntryCounts::nodes(keys.len());
        if !self.store.has_room(more) {
            self.store.make_room(more, &mut [keys.as_flattened_mut(), std::slice::from_mut(&mut self.root)])?;
        }
        let mut ids = Vec::new();
        self.store.nodes.intern(&mut Scratch::default(), keys, &mut ids);
        Ok(ids)
    }
}

#[cfg(test)]
mod tests;
