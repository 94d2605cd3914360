//! Garbage collection, by marking and sliding.
//!
//! Quarters are older than their node, and sliding keeps the order. So one sweep from the newest node to the oldest
//! marks all that is reachable, and a survivor's new place is the number of marks before it.

use std::io;

use super::node::{Entry, Id, Node, NodeParts};
use super::store::{Count, NODE_BYTES, Store, refused, too_large};
use crate::Result;

/// How much of the limit a collection leaves in use, if it has the choice.
const CACHE_SHARE: f64 = 0.6;

/// A bit for each entry of a table. Entry 0 is always marked.
#[derive(Clone)]
pub(super) struct Marks(Vec<u64>);

impl Marks {
    fn new(entries: usize) -> Marks {
        let mut words = vec![0; entries.div_ceil(64)];
        words[0] = 1;
        Marks(words)
    }

    fn set(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The marked entries, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate();
        words.flat_map(|(at, &word)| crate::pattern::set_bits(word).map(move |bit| 64 * at + bit as usize))
    }

    /// A function from a marked entry to the number of marks before it.
    pub fn ranks(&self) -> impl Fn(usize) -> u32 {
        let sum = |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
        let before: Vec<u32> = self.0.iter().scan(0, sum).collect();
        move |index| before[index / 64] + (self.0[index / 64] & ((1 << (index % 64)) - 1)).count_ones()
    }
}

/// A set of nodes and leaves.
#[derive(Clone)]
pub(super) struct Marked {
    pub nodes: Marks,
    pub leaves: Marks,
}

impl Marked {
    /// The `roots`, and the squares that they are made of.
    pub fn reachable(store: &Store, roots: impl IntoIterator<Item = Id>) -> Marked {
        let mut marked = Marked { nodes: Marks::new(store.nodes.len()), leaves: Marks::new(store.leaves.len()) };
        roots.into_iter().for_each(|root| marked.add(root));
        marked.add_quarters(store.nodes.entries());
        marked
    }

    pub fn count(&self) -> Count {
        Count { nodes: self.nodes.count(), leaves: self.leaves.count() }
    }

    fn add(&mut self, id: Id) {
        if id.is_leaf() { &mut self.leaves } else { &mut self.nodes }.set(id.index());
    }

    fn has(&self, id: Id) -> bool {
        if id.is_leaf() { &self.leaves } else { &self.nodes }.has(id.index())
    }

    fn add_quarters(&mut self, nodes: &[Node]) {
        for word in (0..self.nodes.0.len()).rev() {
            let mut unvisited = u64::MAX;
            while let Some(bit) = (self.nodes.0[word] & unvisited).checked_ilog2() {
                unvisited = (1 << bit) - 1;
                nodes[64 * word + bit as usize].quarters().into_iter().for_each(|quarter| self.add(quarter));
            }
        }
    }

    /// This set with the `cached` nodes, and the results of both.
    fn with_cache(&self, nodes: &[Node], cached: impl Iterator<Item = usize>) -> Marked {
        let mut seeds = self.clone();
        cached.for_each(|index| seeds.nodes.set(index));
        let mut kept = seeds.clone();
        let results = seeds.nodes.iter().map(|index| nodes[index].result());
        results.filter(|result| result.is_known()).for_each(|result| kept.add(result));
        kept.add_quarters(nodes);
        kept
    }
}

impl Store {
    /// Makes room for `more`, collecting garbage if need be. That rewrites the ids in `roots`, and spoils all others.
    #[cold]
    pub fn make_room(&mut self, more: Count, roots: &mut [&mut [Id]]) -> Result<()> {
        if self.grow(more)? {
            return Ok(());
        }
        self.recency.start(self.limit / NODE_BYTES, self.nodes.len());
        for cache_share in [CACHE_SHARE, 0.0] {
            self.collect(roots, cache_share).map_err(refused)?;
            // With less than a tenth free, all the time would go to collecting.
            let live = Count { nodes: self.nodes.len(), leaves: self.leaves.len() };
            let ample = Count { nodes: more.nodes + live.nodes / 10, leaves: more.leaves + live.leaves / 10 };
            if self.has_room(ample) || self.grow(ample)? {
                return Ok(());
            }
        }
        Err(too_large(self.limit))
    }

    /// Keeps the `roots` and their results, and the nodes last used that fits with them in `cache_share` of the limit.
    fn collect(&mut self, roots: &mut [&mut [Id]], cache_share: f64) -> io::Result<()> {
        let capacity = Count { nodes: self.nodes.capacity(), leaves: self.leaves.capacity() };
        self.compact(roots, cache_share)?;
        self.reindex(capacity)
    }

    /// Keeps only `root`, and gives back all the memory that it can.
    pub fn shrink(&mut self, root: &mut Id) -> io::Result<()> {
        self.compact(&mut [std::slice::from_mut(root)], 0.0)?;
        self.reindex(Count { nodes: self.nodes.len(), leaves: self.leaves.len() })
    }

    fn compact(&mut self, roots: &mut [&mut [Id]], cache_share: f64) -> io::Result<()> {
        self.nodes.drop_index()?;
        self.leaves.drop_index()?;
        let kept = self.survivors(roots, cache_share);
        self.slide(&kept, roots);
        // Pages that one table has touched are no use to the other until it moves, which needs room for a copy.
        if self.resident_bytes() + size_of_val(self.leaves.entries()) <= self.limit {
            self.leaves.relocate()?;
        }
        if self.resident_bytes() + size_of_val(self.nodes.entries()) <= self.limit {
            self.nodes.relocate()?;
        }
        Ok(())
    }

    fn survivors(&self, roots: &[&mut [Id]], cache_share: f64) -> Marked {
        let roots = roots.iter().flat_map(|list| list.iter().copied());
        let needed = roots.flat_map(|root| [root, if root.is_leaf() { Id::EMPTY } else { self.result(root) }]);
        let needed = Marked::reachable(self, needed.filter(|id| id.is_known()));
        let nodes = self.nodes.entries();
        let allowed = (cache_share * self.limit as f64) as usize;
        if needed.count().bytes() >= allowed {
            return needed;
        }
        // A node brings its quarters and its result with it, by an amount that only trying tells.
        for part in [0.7, 0.5, 0.3, 0.1] {
            let count = (part * cache_share * nodes.len() as f64) as usize;
            let kept = needed.with_cache(nodes, self.recency.latest(count, nodes.len()));
            if kept.count().bytes() <= allowed {
                return kept;
            }
        }
        needed
    }

    fn slide(&mut self, kept: &Marked, roots: &mut [&mut [Id]]) {
        let (node_rank, leaf_rank) = (kept.nodes.ranks(), kept.leaves.ranks());
        let moved = |id: Id| id.moved_to(if id.is_leaf() { leaf_rank(id.index()) } else { node_rank(id.index()) });
        let (nodes, leaves) = (self.nodes.entries_mut(), self.leaves.entries_mut());
        for (to, from) in kept.nodes.iter().enumerate() {
            let result = nodes[from].result();
            nodes[to] = Node::new(nodes[from].key().map(moved));
            if !result.is_known() {
                nodes[to].set_result(result);
            } else if kept.has(result) {
                nodes[to].set_result(moved(result));
            }
        }
        for (to, from) in kept.leaves.iter().enumerate() {
            leaves[to] = leaves[from];
        }
        let count = kept.count();
        self.recency.slide(kept.nodes.iter(), count.nodes, self.nodes.len());
        self.nodes.truncate(count.nodes);
        self.leaves.truncate(count.leaves);
        self.twins.retain(|&twin| kept.has(twin));
        let lists = roots.iter_mut().map(|list| &mut **list).chain([&mut self.twins[..]]);
        lists.flatten().for_each(|id| *id = moved(*id));
    }
}
