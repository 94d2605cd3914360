//! The tables of nodes and of leaves, and how they share the memory.

use std::io;

use fearless_simd::Level;

use super::leaf::StoredLeaf;
use super::node::{Id, NodeParts, Quarters, StoredNode};
use super::recency::Recency;
use super::table::InternTable;
use crate::budget::Bytes;
use crate::pages::refused;
use crate::{Error, Limit, Result};

pub(super) const NODE_BYTES: usize = InternTable::<StoredNode>::BYTES_EACH;
const LEAF_BYTES: usize = InternTable::<StoredLeaf>::BYTES_EACH;
/// Tables double as needed, so a short run maps little memory.
const FIRST_CAPACITY: usize = 256;

/// A number of nodes and of leaves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EntryCounts {
    pub nodes: usize,
    pub leaves: usize,
}

impl EntryCounts {
    pub fn nodes(nodes: usize) -> EntryCounts {
        EntryCounts { nodes, leaves: 0 }
    }

    pub fn leaves(leaves: usize) -> EntryCounts {
        EntryCounts { nodes: 0, leaves }
    }

    pub fn bytes(self) -> usize {
        self.nodes * NODE_BYTES + self.leaves * LEAF_BYTES
    }
}

pub(super) struct NodeStore {
    pub nodes: InternTable<StoredNode>,
    pub leaves: InternTable<StoredLeaf>,
    /// The nodes whose results hold for the current step alone.
    pub twins: Vec<Id>,
    pub recency: Recency,
    /// The most bytes that the tables' capacities may come to.
    pub limit: usize,
    /// The threads that may build an index.
    pub threads: usize,
}

impl NodeStore {
    pub fn new(memory: u64, simd: Level) -> Result<NodeStore> {
        let least = 2 * EntryCounts { nodes: FIRST_CAPACITY, leaves: FIRST_CAPACITY }.bytes();
        let mut limit = memory.min(Id::LIMIT as u64 * NODE_BYTES as u64).min(isize::MAX as u64) as usize;
        while limit >= least {
            // Addresses are reserved for the whole limit, which a system may refuse however little is used.
            let nodes = InternTable::<StoredNode>::new(FIRST_CAPACITY, limit / NODE_BYTES, simd);
            if let (Ok(nodes), Ok(leaves)) = (nodes, InternTable::new(FIRST_CAPACITY, limit / LEAF_BYTES, simd)) {
                return Ok(NodeStore {
                    nodes,
                    leaves,
                    twins: Vec::new(),
                    recency: Recency::default(),
                    limit,
                    threads: 1,
                });
            }
            limit /= 2;
        }
        Err(too_large(limit))
    }

    pub fn quarters(&self, id: Id) -> Quarters {
        self.nodes.entries()[id.index()].quarters()
    }

    /// The quarters of the middle half of a square, whose own quarters are nodes.
    pub fn middle(&self, square: Quarters) -> Quarters {
        std::array::from_fn(|at| self.quarters(square[at])[3 - at])
    }

    pub fn result(&self, id: Id) -> Id {
        self.nodes.entries()[id.index()].result()
    }

    pub fn resident_bytes(&self) -> usize {
        self.nodes.resident_bytes() + self.leaves.resident_bytes()
    }

    #[inline]
    pub fn has_room(&self, more: EntryCounts) -> bool {
        self.nodes.len() + more.nodes <= self.nodes.capacity()
            && self.leaves.len() + more.leaves <= self.leaves.capacity()
    }

    /// Grows the tables to take `more`, and says whether the limit allowed it.
    pub fn grow(&mut self, more: EntryCounts) -> Result<bool> {
        let needed = EntryCounts {
            nodes: self.nodes.touched().max(self.nodes.len() + more.nodes),
            leaves: self.leaves.touched().max(self.leaves.len() + more.leaves),
        };
        let doubled = |capacity: usize, needed: usize| if needed <= capacity { capacity } else { 2 * needed };
        let mut capacity = EntryCounts {
            nodes: doubled(self.nodes.capacity(), needed.nodes),
            leaves: doubled(self.leaves.capacity(), needed.leaves),
        };
        if capacity.bytes() > self.limit {
            // Both tables get the same headroom. If that is slight, a new index would soon be full again.
            let headroom = self.limit as f64 / needed.bytes() as f64;
            if headroom < 1.1 {
                return Ok(false);
            }
            let share = |needed: usize| (needed as f64 * headroom) as usize;
            capacity = EntryCounts { nodes: share(needed.nodes), leaves: share(needed.leaves) };
        }
        self.reindex(capacity).map_err(refused)?;
        Ok(true)
    }

    /// Gives the tables these capacities. Both old indexes go before either new one is built.
    pub fn reindex(&mut self, capacity: EntryCounts) -> io::Result<()> {
        if self.leaves.capacity() != capacity.leaves {
            self.leaves.drop_index()?;
        }
        if self.nodes.capacity() != capacity.nodes {
            self.nodes.reindex(capacity.nodes, self.threads)?;
        }
        if self.leaves.capacity() != capacity.leaves {
            self.leaves.reindex(capacity.leaves, self.threads)?;
        }
        Ok(())
    }

    /// Ends a step: what twins learnt is of no use to the next, whose length may differ.
    pub fn forget_twins(&mut self) {
        for twin in self.twins.drain(..) {
            self.nodes.entries()[twin.index()].set_result(Id::UNKNOWN);
        }
    }
}

pub(super) fn too_large(limit: usize) -> Error {
    Error::gave_up(Limit::Memory, format!("the pattern does not fit in the {} left for HashLife", Bytes(limit as u64)))
}
