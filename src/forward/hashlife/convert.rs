//! Between the store and a [`Tree`], in time that follows the number of distinct squares.

use super::collect::Marked;
use super::leaf::{self, LEAF_LEVEL};
use super::node::{Id, TableEntry};
use super::store::{EntryCounts, NodeStore, too_large};
use super::table::Scratch;
use crate::Result;
use crate::pages::refused;
use crate::pattern::{Node, NodeId, Tree, TreeBuilder};

/// What a node takes while it is exported, with slack for growing vectors.
const EXPORTED_NODE_BYTES: usize = 44;
/// The same for a leaf, which becomes up to five nodes, four of them in a hash table.
const EXPORTED_LEAF_BYTES: usize = 300;

impl NodeStore {
    /// Adds a tree to the store. Returns its root, and the root's level, which is above a leaf's.
    pub fn import(&mut self, tree: &Tree) -> Result<(Id, u32)> {
        let squares = &tree.nodes()[..=tree.root().index()];
        let bits = |id: NodeId| match squares[id.index()] {
            Node::Leaf(bits) => bits,
            Node::Branch { .. } => unreachable!("level 3 has only leaves"),
        };
        if tree.level() <= LEAF_LEVEL {
            let quarters = match squares[tree.root().index()] {
                Node::Branch { children, .. } => children.map(bits),
                Node::Leaf(bits) => centred_quarters(bits),
            };
            return Ok((self.import_small(quarters)?, LEAF_LEVEL + 1));
        }
        let (scratch, mut ids) = (&mut Scratch::default(), Vec::with_capacity(squares.len()));
        for square in squares {
            match *square {
                Node::Leaf(_) => ids.push(Id::EMPTY),
                Node::Branch { level: LEAF_LEVEL, children } => {
                    self.grow_or_fail(EntryCounts::leaves(1))?;
                    self.leaves.intern(scratch, &[leaf::from_quarters(children.map(bits))], &mut ids);
                }
                Node::Branch { children, .. } => {
                    self.grow_or_fail(EntryCounts::nodes(1))?;
                    self.nodes.intern(scratch, &[children.map(|child| ids[child.index()])], &mut ids);
                }
            }
        }
        Ok((ids[tree.root().index()], tree.level()))
    }

    /// The least node with these 8x8 squares round its centre.
    fn import_small(&mut self, quarters: [u64; 4]) -> Result<Id> {
        let inner = |at: usize| std::array::from_fn(|part| if part == 3 - at { quarters[at] } else { 0 });
        let (scratch, mut ids) = (&mut Scratch::default(), Vec::new());
        self.grow_or_fail(EntryCounts { nodes: 1, leaves: 4 })?;
        self.leaves.intern(scratch, &[0, 1, 2, 3].map(|at| leaf::from_quarters(inner(at))), &mut ids);
        self.nodes.intern(scratch, &[[ids[0], ids[1], ids[2], ids[3]]], &mut ids);
        Ok(ids[4])
    }

    fn grow_or_fail(&mut self, more: EntryCounts) -> Result<()> {
        if self.has_room(more) || self.grow(more)? { Ok(()) } else { Err(too_large(self.limit)) }
    }

    /// The tree under `root`. If memory is short, the rest of the store is collected first.
    pub fn export(&mut self, root: &mut Id, level: u32) -> Result<Tree> {
        let mut live = Marked::reachable(self, [*root]);
        let bytes = live.count().nodes * EXPORTED_NODE_BYTES + live.count().leaves * EXPORTED_LEAF_BYTES;
        if self.resident_bytes() + bytes > self.limit {
            self.shrink(root).map_err(refused)?;
            if self.resident_bytes() + bytes > self.limit {
                return Err(too_large(self.limit));
            }
            live = Marked::reachable(self, [*root]);
        }
        let mut builder = TreeBuilder::default();
        let mut leaves = Vec::new();
        for index in live.leaves.iter() {
            let children =
                leaf::to_quarters(&self.leaves.entries()[index].key()).map(|bits| builder.add(Node::Leaf(bits)));
            leaves.push(builder.add_distinct(Node::Branch { level: LEAF_LEVEL, children }));
        }
        // Each square's new id, and its level. Empty space has no level of its own.
        let join = |quarters: [(NodeId, u32); 4]| {
            let level = 1 + quarters.iter().fold(0, |highest, quarter| quarter.1.max(highest));
            (builder.add_distinct(Node::Branch { level, children: quarters.map(|(id, _)| id) }), level)
        };
        let (root, _) = live.fold(self, *root, (NodeId::EMPTY, 0), |rank| (leaves[rank], LEAF_LEVEL), join);
        Ok(builder.finish(root, level))
    }
}

/// The quarters of the 16x16 square that has this 8x8 one in its middle.
fn centred_quarters(bits: u64) -> [u64; 4] {
    let (west, east) = ((bits & 0x0f0f_0f0f_0f0f_0f0f) << 4, (bits & 0xf0f0_f0f0_f0f0_f0f0) >> 4);
    [west << 32, east << 32, west >> 32, east >> 32]
}
