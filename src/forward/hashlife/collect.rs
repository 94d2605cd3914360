//! Garbage collection, by marking and sliding.
//!
//! Quarters mostly come before their node in its table. So one sweep from the last node to the first marks all that is
//! reachable, with detours for what another thread put later. A survivor's new place is the number of marks before it.

use std::io;

use super::leaf::LeafCells;
use super::node::{Id, NodeParts, StoredNode, TableEntry};
use super::store::{EntryCounts, NODE_BYTES, NodeStore, too_large};
use crate::Result;
use crate::pages::refused;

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

    /// The marked entries, in order.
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
    pub fn reachable(store: &NodeStore, roots: impl IntoIterator<Item = Id>) -> Marked {
        let mut marked = Marked { nodes: Marks::new(store.nodes.len()), leaves: Marks::new(store.leaves.len()) };
        roots.into_iter().for_each(|root| marked.add(root));
        marked.add_quarters(store.nodes.entries());
        marked
    }

    pub fn count(&self) -> EntryCounts {
        EntryCounts { nodes: self.nodes.count(), leaves: self.leaves.count() }
    }

    /// The value of `root`, where `join` gives a node's from those of its quarters, and is called once for each.
    /// `leaf` gives a leaf's from its rank. The set must be all that `root` is made of.
    pub fn fold<T: Copy>(
        &self,
        store: &NodeStore,
        root: Id,
        empty: T,
        leaf: impl Fn(usize) -> T,
        mut join: impl FnMut([T; 4]) -> T,
    ) -> T {
        let (node_rank, leaf_rank) = (self.nodes.ranks(), self.leaves.ranks());
        let mut values = vec![None; self.nodes.count()];
        values[0] = Some(empty);
        let mut waiting = Vec::new();
        for index in self.nodes.iter() {
            waiting.extend(values[node_rank(index) as usize].is_none().then_some(index));
            while let Some(&index) = waiting.last() {
                let quarters = store.nodes.entries()[index].quarters();
                let known = quarters.map(|id| match id.is_leaf() {
                    true => Some(leaf(leaf_rank(id.index()) as usize)),
                    false => values[node_rank(id.index()) as usize],
                });
                if let Some(at) = known.iter().position(Option::is_none) {
                    waiting.push(quarters[at].index());
                } else {
                    values[node_rank(index) as usize] = Some(join(known.map(|value| value.unwrap_or(empty))));
                    waiting.pop();
                }
            }
        }
        values[node_rank(root.index()) as usize].expect("the root is in the set")
    }

    fn add(&mut self, id: Id) {
        if id.is_leaf() { &mut self.leaves } else { &mut self.nodes }.set(id.index());
    }

    fn has(&self, id: Id) -> bool {
        if id.is_leaf() { &self.leaves } else { &self.nodes }.has(id.index())
    }

    fn add_quarters(&mut self, nodes: &[StoredNode]) {
        let mut detours = Vec::new();
        for word in (0..self.nodes.0.len()).rev() {
            let mut unvisited = u64::MAX;
            while let Some(bit) = (self.nodes.0[word] & unvisited).checked_ilog2() {
                unvisited = (1 << bit) - 1;
                let swept = 64 * word + bit as usize;
                detours.push(swept);
                while let Some(index) = detours.pop() {
                    for quarter in nodes[index].quarters() {
                        if quarter.index() > swept && !quarter.is_leaf() && !self.has(quarter) {
                            detours.push(quarter.index());
                        }
                        self.add(quarter);
                    }
                }
            }
        }
    }

    /// This set with the `cached` nodes, and the results of both.
    fn with_cache(&self, nodes: &[StoredNode], cached: impl Iterator<Item = usize>) -> Marked {
        let mut seeds = self.clone();
        cached.filter(|&index| !nodes[index].same(&[Id::EMPTY; 4])).for_each(|index| seeds.nodes.set(index));
        let mut kept = seeds.clone();
        let results = seeds.nodes.iter().map(|index| nodes[index].result());
        results.filter(|result| result.is_known()).for_each(|result| kept.add(result));
        kept.add_quarters(nodes);
        kept
    }
}

impl NodeStore {
    /// Makes room for `more`, collecting garbage if need be. That rewrites the ids in `roots`, and spoils all others.
    #[cold]
    pub fn make_room(&mut self, more: EntryCounts, roots: &mut [&mut [Id]]) -> Result<()> {
        if self.grow(more)? {
            return Ok(());
        }
        self.recency.start(self.limit / NODE_BYTES, self.nodes.len());
        for cache_share in [CACHE_SHARE, 0.0] {
            self.collect(roots, cache_share).map_err(refused)?;
            // With less than a tenth free, all the time would go to collecting.
            let live = EntryCounts { nodes: self.nodes.len(), leaves: self.leaves.len() };
            let ample = EntryCounts { nodes: more.nodes + live.nodes / 10, leaves: more.leaves + live.leaves / 10 };
            if self.has_room(ample) || self.grow(ample)? {
                return Ok(());
            }
        }
        Err(too_large(self.limit))
    }

    /// Keeps the `roots` and their results, and the nodes last used that fits with them in `cache_share` of the limit.
    fn collect(&mut self, roots: &mut [&mut [Id]], cache_share: f64) -> io::Result<()> {
        let capacity = EntryCounts { nodes: self.nodes.capacity(), leaves: self.leaves.capacity() };
        self.compact(roots, cache_share)?;
        self.reindex(capacity)
    }

    /// Keeps only `root`, and gives back all the memory that it can.
    pub fn shrink(&mut self, root: &mut Id) -> io::Result<()> {
        self.compact(&mut [std::slice::from_mut(root)], 0.0)?;
        self.reindex(EntryCounts { nodes: self.nodes.len(), leaves: self.leaves.len() })
    }

    fn compact(&mut self, roots: &mut [&mut [Id]], cache_share: f64) -> io::Result<()> {
        self.nodes.drop_index()?;
        self.leaves.drop_index()?;
        let kept = self.survivors(roots, cache_share);
        self.slide(&kept, roots);
        // Pages that one table has touched are no use to the other until it moves, which needs room for a copy.
        if self.resident_bytes() + self.leaves.len() * size_of::<LeafCells>() <= self.limit {
            self.leaves.relocate()?;
        }
        if self.resident_bytes() + self.nodes.len() * size_of::<StoredNode>() <= self.limit {
            self.nodes.relocate()?;
        }
        Ok(())
    }

    fn survivors(&self, roots: &[&mut [Id]], cache_share: f64) -> Marked {
        let roots = roots.iter().flat_map(|list| list.iter().copied());
        let needed = roots.flat_map(|root| [root, if root.is_leaf() { Id::EMPTY } else { self.result(root) }]);
        let needed = Marked::reachable(self, needed.filter(|id| id.is_known()));
        let nodes = &self.nodes.entries()[..self.nodes.len()];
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
        let (nodes, leaves) = (self.nodes.entries(), self.leaves.entries());
        for (to, from) in kept.nodes.iter().enumerate() {
            let result = nodes[from].result();
            nodes[to].fill(nodes[from].key().map(moved));
            if !result.is_known() {
                nodes[to].set_result(result);
            } else if kept.has(result) {
                nodes[to].set_result(moved(result));
            }
        }
        for (to, from) in kept.leaves.iter().enumerate() {
            leaves[to].copy(&leaves[from]);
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
