//! A pattern as a quadtree with shared parts, as a macrocell file holds it.
//!
//! A node of level k is a square of side 2^k. Leaves have level 3: bit `8 * y + x` is the cell (x, y). Children
//! come before their parents, and node 0 is the empty square of any level. The root has level 4 or more, and is
//! centred as in Golly, with its south-east quadrant starting at (0, 1).

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Point};
use super::cells::{Cells, CellsBuilder};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    pub const EMPTY: NodeId = NodeId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Leaf(u64),
    /// The children are north-west, north-east, south-west and south-east, and not all empty.
    Branch {
        level: u32,
        children: [NodeId; 4],
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    root: NodeId,
    level: u32,
}

pub(crate) struct TreeBuilder {
    nodes: Vec<Node>,
    known: FxHashMap<Node, NodeId>,
}

impl Default for TreeBuilder {
    fn default() -> TreeBuilder {
        TreeBuilder { nodes: vec![Node::Leaf(0)], known: FxHashMap::default() }
    }
}

impl TreeBuilder {
    /// Adds a node, or finds its equal.
    pub fn add(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.known.get(&node) {
            return id;
        }
        let id = self.add_distinct(node);
        self.known.insert(node, id);
        id
    }

    /// Adds a node without looking for its equal, for callers whose nodes differ already.
    pub fn add_distinct(&mut self, node: Node) -> NodeId {
        if let Node::Leaf(0) | Node::Branch { children: [NodeId(0), NodeId(0), NodeId(0), NodeId(0)], .. } = node {
            return NodeId::EMPTY;
        }
        self.nodes.push(node);
        NodeId(u32::try_from(self.nodes.len() - 1).expect("a tree has under 2^32 nodes"))
    }

    /// The tree under `root`, which is a square of side 2^`level`. A lone leaf is spread over a root of level 4.
    pub fn finish(mut self, mut root: NodeId, mut level: u32) -> Tree {
        if let (Node::Leaf(bits), Tree::LEAF_LEVEL) = (self.nodes[root.index()], level) {
            let (west, east) = (bits & 0x0f0f_0f0f_0f0f_0f0f, bits & 0xf0f0_f0f0_f0f0_f0f0);
            let children =
                [west << 36, east >> 4 << 32, west >> 32 << 4, east >> 36].map(|bits| self.add(Node::Leaf(bits)));
            level += 1;
            root = self.add(Node::Branch { level, children });
        }
        Tree { nodes: self.nodes, root, level }
    }

    /// Joins squares of the level below, keyed by their positions, into squares of `level`.
    fn join<T>(&mut self, squares: Vec<((T, T), NodeId)>, level: u32) -> Vec<((T, T), NodeId)>
    where
        T: Integer + std::hash::Hash + From<u8>,
    {
        let two = T::from(2);
        let mut parents: FxHashMap<(T, T), [NodeId; 4]> = FxHashMap::default();
        for ((x, y), id) in squares {
            let quadrant = usize::from(x.is_odd()) + 2 * usize::from(y.is_odd());
            parents.entry((x.div_floor(&two), y.div_floor(&two))).or_default()[quadrant] = id;
        }
        parents.into_iter().map(|(at, children)| (at, self.add(Node::Branch { level, children }))).collect()
    }
}

impl Tree {
    pub const LEAF_LEVEL: u32 = 3;
    /// A level that no cell needs is harmless, but must not be so high that coordinates fill the memory.
    pub const HIGHEST_LEVEL: u32 = (1 << 20) - 1;

    /// The tree of `cells`, whose (0, 0) lies at `origin` on the plane.
    pub fn from_cells(cells: &Cells, origin: &Point) -> Tree {
        let mut builder = TreeBuilder::default();
        let Some(bounds) = cells.bounds() else { return builder.finish(NodeId::EMPTY, Tree::LEAF_LEVEL + 1) };
        // Small integers place the cells within a few aligned blocks, and big ones place those blocks.
        let block_level = (bounds.width.max(bounds.height).ilog2() + 1).max(Tree::LEAF_LEVEL);
        let split = |at: BigInt| {
            let (block, inside) = at.div_mod_floor(&(BigInt::one() << block_level));
            (block, inside.to_i64().expect("a block is within reach"))
        };
        let ((block_x, left), (block_y, top)) = (split(&origin.0 + bounds.x), split(&origin.1 + bounds.y - 1));
        let mut leaves: FxHashMap<(i64, i64), u64> = FxHashMap::default();
        for (x, y, word) in cells.words() {
            let (x, y) = (x - bounds.x + left, y - bounds.y + top);
            let bytes = (u128::from(word) << (x & 7)).to_le_bytes();
            for (column, &byte) in (x >> 3..).zip(&bytes[..9]).filter(|(_, byte)| **byte != 0) {
                *leaves.entry((column, y >> 3)).or_default() |= u64::from(byte) << (8 * (y & 7));
            }
        }
        let mut near: Vec<_> = leaves.into_iter().map(|(at, bits)| (at, builder.add(Node::Leaf(bits)))).collect();
        for level in Tree::LEAF_LEVEL..block_level {
            near = builder.join(near, level + 1);
        }
        let mut far: Vec<_> = near.into_iter().map(|((x, y), id)| ((&block_x + x, &block_y + y), id)).collect();
        let mut level = block_level + 1;
        let central = |at: &BigInt| matches!(at.to_i8(), Some(-1 | 0));
        while !far.iter().all(|((x, y), _)| central(x) && central(y)) {
            far = builder.join(far, level);
            level += 1;
        }
        let mut children = [NodeId::EMPTY; 4];
        for ((x, y), id) in far {
            children[usize::from(x.is_zero()) + 2 * usize::from(y.is_zero())] = id;
        }
        let root = builder.add(Node::Branch { level, children });
        builder.finish(root, level)
    }

    pub fn root(&self) -> NodeId {
        self.root
    }

    pub fn level(&self) -> u32 {
        self.level
    }

    /// Every node, indexed by its id. Some may lie outside the root.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Where the root's top left cell lies on the plane.
    pub fn corner(&self) -> Point {
        let half = BigInt::one() << (self.level - 1);
        (-&half, 1 - half)
    }

    /// Whether both trees hold the same cells, whatever their levels.
    pub fn same_cells(&self, other: &Tree) -> bool {
        let (mut builder, level) = (TreeBuilder::default(), self.level.max(other.level));
        self.quadrants_in(&mut builder, level) == other.quadrants_in(&mut builder, level)
    }

    /// Copies the tree into `builder`, and gives the four quadrants of a root of `level`.
    pub(super) fn quadrants_in(&self, builder: &mut TreeBuilder, level: u32) -> [NodeId; 4] {
        let mut ids: Vec<NodeId> = Vec::new();
        let mut quadrants = [NodeId::EMPTY; 4];
        for &node in &self.nodes[..=self.root.index()] {
            ids.push(builder.add(match node {
                Node::Leaf(_) => node,
                Node::Branch { level, children } => {
                    quadrants = children.map(|child| ids[child.index()]);
                    Node::Branch { level, children: quadrants }
                }
            }));
        }
        for level in self.level..level {
            for (index, quadrant) in quadrants.iter_mut().enumerate() {
                let mut children = [NodeId::EMPTY; 4];
                children[3 - index] = *quadrant;
                *quadrant = builder.add(Node::Branch { level, children });
            }
        }
        quadrants
    }

    /// Folds the tree from its leaves up, visiting each node once.
    fn fold<T>(&self, leaf: impl Fn(u64) -> T, branch: impl Fn([&T; 4]) -> T) -> T {
        let mut values: Vec<T> = Vec::with_capacity(self.root.index() + 1);
        for node in &self.nodes[..=self.root.index()] {
            values.push(match *node {
                Node::Leaf(bits) => leaf(bits),
                Node::Branch { children, .. } => branch(children.map(|child| &values[child.index()])),
            });
        }
        values.pop().expect("the root has a value")
    }

    fn saturating_total(&self, leaf: impl Fn(u64) -> u64) -> u64 {
        self.fold(leaf, |parts| parts.into_iter().fold(0, |sum, &part| u64::saturating_add(sum, part)))
    }

    pub fn population(&self) -> BigUint {
        match self.saturating_total(|bits| bits.count_ones().into()) {
            u64::MAX => self.fold(|bits| bits.count_ones().into(), |parts: [&BigUint; 4]| parts.into_iter().sum()),
            population => population.into(),
        }
    }

    /// The live cells' bounds on the plane.
    pub fn bounds(&self) -> Option<Bounds> {
        if self.root == NodeId::EMPTY {
            return None;
        }
        let columns = |bits: u64| bits.to_le_bytes().into_iter().fold(0, |any, row| any | row);
        let left = self.gap([0, 2], [1, 3], |bits| columns(bits).trailing_zeros());
        let right = self.gap([1, 3], [0, 2], |bits| columns(bits).leading_zeros());
        let top = self.gap([0, 1], [2, 3], |bits| bits.trailing_zeros() / 8);
        let bottom = self.gap([2, 3], [0, 1], |bits| bits.leading_zeros() / 8);
        let (side, (x, y)) = (BigUint::one() << self.level, self.corner());
        let (width, height) = (&side - &left - right, side - &top - bottom);
        Some(Bounds { x: x + BigInt::from(left), y: y + BigInt::from(top), width, height })
    }

    /// The number of dead lines between the live cells and the root's edge that the `near` quadrants touch.
    fn gap(&self, near: [usize; 2], far: [usize; 2], leaf_gap: impl Fn(u64) -> u32) -> BigUint {
        let mut gap = BigUint::zero();
        let mut outermost = vec![self.root];
        for level in (Tree::LEAF_LEVEL..self.level).rev() {
            let below = |quadrants: [usize; 2]| -> Vec<NodeId> {
                let children = outermost.iter().flat_map(|id| match self.nodes[id.index()] {
                    Node::Branch { children, .. } => quadrants.map(|quadrant| children[quadrant]),
                    Node::Leaf(_) => unreachable!("leaves have level 3"),
                });
                children.filter(|&id| id != NodeId::EMPTY).collect()
            };
            let mut next = below(near);
            if next.is_empty() {
                gap.set_bit(level.into(), true);
                next = below(far);
            }
            next.sort_unstable();
            next.dedup();
            outermost = next;
        }
        let gaps = outermost.iter().map(|id| match self.nodes[id.index()] {
            Node::Leaf(bits) => leaf_gap(bits),
            Node::Branch { .. } => unreachable!("level 3 has only leaves"),
        });
        gap + gaps.min().expect("the root is not empty")
    }

    /// The live cells, with the top left of their `bounds` at (0, 0).
    /// `None` if they reach too far or fill more than `most_leaves` leaves.
    pub fn to_cells(&self, bounds: &Bounds, most_leaves: u64) -> Option<Cells> {
        let within_reach = |side: &BigUint| side.to_i64().is_some_and(|side| side < Cells::REACH);
        if !within_reach(&bounds.width)
            || !within_reach(&bounds.height)
            || self.saturating_total(|bits| u64::from(bits != 0)) > most_leaves
        {
            return None;
        }
        // The cells' true coordinates are small, so arithmetic modulo 2^64 finds them.
        let wrapped = |at: BigInt| (at & BigInt::from(u64::MAX)).to_u64().expect("64 bits are left") as i64;
        let (x, y) = self.corner();
        let mut cells = CellsBuilder::default();
        // Each strip is a row of squares from left to right, so the cells come out in reading order.
        let mut strips = vec![(self.level, wrapped(y - &bounds.y), vec![(wrapped(x - &bounds.x), self.root)])];
        while let Some((level, y, squares)) = strips.pop() {
            let half = 1u64.checked_shl(level - 1).unwrap_or(0) as i64;
            let (mut north, mut south, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
            for (x, id) in squares.into_iter().filter(|&(_, id)| id != NodeId::EMPTY) {
                match self.nodes[id.index()] {
                    Node::Leaf(bits) => leaves.push((x, bits.to_le_bytes())),
                    Node::Branch { children: [nw, ne, sw, se], .. } => {
                        north.extend([(x, nw), (x.wrapping_add(half), ne)]);
                        south.extend([(x, sw), (x.wrapping_add(half), se)]);
                    }
                }
            }
            for row in 0..8 {
                leaves.iter().for_each(|&(x, rows)| cells.bits(x, y + row as i64, rows[row].into()));
            }
            if !north.is_empty() {
                strips.extend([(level - 1, y.wrapping_add(half), south), (level - 1, y, north)]);
            }
        }
        Some(cells.finish())
    }
}
