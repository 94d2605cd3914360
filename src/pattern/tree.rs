//! A pattern as a quadtree with shared parts, as a macrocell file holds it.
//!
//! A node of level k is a square of side 2^k. Leaves have level 3: bit `8 * y + x` is the cell (x, y). Children
//! come before their parents, and node 0 is the empty square of any level. The root has level 4 or more, and is
//! centred as in Golly, with its south-east quadrant starting at (0, 1).

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Point};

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
}

impl Tree {
    pub const LEAF_LEVEL: u32 = 3;
    /// A level that no cell needs is harmless, but must not be so high that coordinates fill the memory.
    pub const HIGHEST_LEVEL: u32 = (1 << 20) - 1;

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

    pub(super) fn saturating_total(&self, leaf: impl Fn(u64) -> u64) -> u64 {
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
                let children = outermost.iter().flat_map(|&id| quadrants.map(|quadrant| self.children(id)[quadrant]));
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
        gap + outermost.iter().map(|&id| leaf_gap(self.bits(id))).min().expect("the root is not empty")
    }
}
