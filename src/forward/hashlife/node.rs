//! Nodes, and the ids by which they name their quarters and their results.
//!
//! A square of level `n` is `2^n` cells a side. Level 4 is a leaf; each level above is a node of
//! four quarters, in the order north-west, north-east, south-west, south-east.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::region::{Atomics, read_at_once};

/// A leaf or a node. All ids but [`Id::EMPTY`] belong to one level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Id(u32);

const LEAF: u32 = 1 << 31;
const SHORT_STEP: u32 = 1 << 30;

impl Id {
    /// Dead space, of any level.
    pub(super) const EMPTY: Id = Id(0);
    /// The result of a node that has not been stepped.
    pub(super) const UNKNOWN: Id = Id(SHORT_STEP - 1);
    /// The result of a node that is waiting its turn.
    pub(super) const PENDING: Id = Id(SHORT_STEP - 2);
    /// How many leaves, and how many nodes, ids can tell apart.
    pub(super) const LIMIT: usize = SHORT_STEP as usize - 2;

    #[inline(always)]
    pub(super) fn node(index: u32) -> Id {
        Id(index)
    }

    #[inline(always)]
    pub(super) fn leaf(index: u32) -> Id {
        Id(if index == 0 { 0 } else { index | LEAF })
    }

    /// Whether this is a leaf with a live cell.
    #[inline(always)]
    pub(super) fn is_leaf(self) -> bool {
        self.0 & LEAF != 0
    }

    /// Whether this, as a node's result, names a square.
    #[inline(always)]
    pub(super) fn is_known(self) -> bool {
        self != Id::UNKNOWN && self != Id::PENDING
    }

    /// Its place in the table of leaves or of nodes.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        (self.0 & (SHORT_STEP - 1)) as usize
    }

    /// The same square, after it has moved in its table.
    #[inline(always)]
    pub(super) fn moved_to(self, index: u32) -> Id {
        Id(self.0 & (LEAF | SHORT_STEP) | index)
    }
}

pub(super) type Quarters = [Id; 4];

/// The key of a twin of this node, whose result is for a step shorter than its level's full one.
/// Having twins means that short steps never disturb the results of full ones.
#[inline(always)]
pub(super) fn short_step_twin(mut quarters: Quarters) -> Quarters {
    if quarters != [Id::EMPTY; 4] {
        quarters[0].0 |= SHORT_STEP;
    }
    quarters
}

/// Four quarters and a result, in 20 bytes.
pub(super) type StoredNode = [AtomicU32; 5];

/// A node's parts by name.
pub(super) trait NodeParts {
    fn quarters(&self) -> Quarters;
    fn result(&self) -> Id;
    fn set_result(&self, result: Id);
    /// Makes an unknown result pending, and says whether this call did.
    fn claim(&self, is_shared: bool) -> bool;
}

impl NodeParts for StoredNode {
    #[inline(always)]
    fn quarters(&self) -> Quarters {
        let [nw, ne, sw, se] = self.key();
        [Id(nw.0 & !SHORT_STEP), ne, sw, se]
    }

    #[inline(always)]
    fn result(&self) -> Id {
        Id(self[4].load(Acquire))
    }

    #[inline(always)]
    fn set_result(&self, result: Id) {
        self[4].store(result.0, Release);
    }

    #[inline(always)]
    fn claim(&self, is_shared: bool) -> bool {
        if is_shared {
            return self.result() == Id::UNKNOWN
                && self[4].compare_exchange(Id::UNKNOWN.0, Id::PENDING.0, Relaxed, Relaxed).is_ok();
        }
        let was_unknown = self.result() == Id::UNKNOWN;
        self.set_result(Id::PENDING);
        was_unknown
    }
}

/// What a table stores: a key, and perhaps more.
///
/// A key is never written while another thread reads it. It is written before the entry's number is released to other
/// threads, and again only when they have all stopped.
pub(super) trait TableEntry: Atomics {
    /// The default is entry 0's.
    type Key: Copy + Default;

    /// Makes this a new entry.
    fn fill(&self, key: Self::Key);
    fn key(&self) -> Self::Key;
    /// Whether this has that key, compared without a branch.
    fn same(&self, key: &Self::Key) -> bool;
    fn hash(key: &Self::Key) -> u64;
    /// The id of the entry at this place in its table.
    fn id(number: u32) -> Id;
    /// Makes this a copy of `other`.
    fn copy(&self, other: &Self) {
        self.fill(other.key());
    }
}

/// Hashes 128 bits with one wide multiplication, and another to spread the bits.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7345);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl TableEntry for StoredNode {
    type Key = Quarters;

    #[inline(always)]
    fn fill(&self, key: Quarters) {
        (0..4).for_each(|at| self[at].store(key[at].0, Relaxed));
        self[4].store(Id::UNKNOWN.0, Relaxed);
    }

    #[inline(always)]
    #[expect(unsafe_code)]
    fn key(&self) -> Quarters {
        // SAFETY: see `TableEntry`.
        unsafe { read_at_once::<_, [u32; 4]>(self) }.map(Id)
    }

    #[inline(always)]
    fn same(&self, key: &Quarters) -> bool {
        self.key().map(|id| id.0) == key.map(|id| id.0)
    }

    fn copy(&self, other: &StoredNode) {
        self.fill(other.key());
        self.set_result(other.result());
    }

    #[inline(always)]
    fn hash(key: &Quarters) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(key.map(|id| id.0));
        mix(north, south)
    }

    #[inline(always)]
    fn id(number: u32) -> Id {
        Id::node(number)
    }
}
