//! Moving, turning, cropping and combining trees without expanding them.
//!
//! Each square of a result depends on a small key, such as a pair of nodes, and on its level. Squares with one key
//! are built once. The work goes level by level, since a tree can be far deeper than the stack.

use std::hash::Hash;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Point};
use super::cells::{bits_between, set_bits};
use super::tree::{Node, NodeId, Tree, TreeBuilder};
use crate::error::{Error, Limit, Result};
use crate::symmetry::Symmetry;

/// The most distinct squares in one operation, which then takes about 2 GB.
const MOST_SQUARES: usize = 1 << 25;

const EVERY_ROW: u64 = 0x0101_0101_0101_0101;

impl Tree {
    /// A branch's quadrants. An empty node's are empty.
    pub fn children(&self, id: NodeId) -> [NodeId; 4] {
        match self.nodes()[id.index()] {
            Node::Branch { children, .. } => children,
            Node::Leaf(_) => [NodeId::EMPTY; 4],
        }
    }

    /// A leaf's cells.
    pub fn bits(&self, id: NodeId) -> u64 {
        match self.nodes()[id.index()] {
            Node::Leaf(bits) => bits,
            Node::Branch { .. } => unreachable!("level 3 has only leaves"),
        }
    }

    pub(super) fn translated(&self, (dx, dy): &Point) -> Result<Tree> {
        // The result is a square seen through the four quadrants of a root that is twice as wide.
        let level = (dx.bits().max(dy.bits()) + 1).max(self.level().into()) + 1;
        let source = self.grown(level + 1)?;
        let [left, top] = [dx, dy].map(|shift| (BigInt::from(1) << (level - 1)) - shift);
        let quadrants = |four: [NodeId; 4], level: u32| {
            let sixteen = four.map(|id| source.children(id));
            let at = |x: usize, y: usize| sixteen[x / 2 + y / 2 * 2][x % 2 + y % 2 * 2];
            let [x, y] = [&left, &top].map(|offset| usize::from(offset.bit(u64::from(level) - 1)));
            [0, 1, 2, 3].map(|quadrant| {
                let (x, y) = (x + quadrant % 2, y + quadrant / 2);
                Some([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)]).filter(|ids| *ids != [NodeId::EMPTY; 4])
            })
        };
        let [x, y] = [&left, &top].map(within_leaf);
        let leaf = |four: [NodeId; 4]| {
            let [nw, ne, sw, se] = four.map(|id| source.bits(id));
            let kept = EVERY_ROW * (0xff >> x);
            let across = |west: u64, east: u64| u128::from(west >> x & kept | east << (8 - x) & !kept);
            ((across(nw, ne) | across(sw, se) << 64) >> (8 * y)) as u64
        };
        build(source.children(source.root()), level as u32, quadrants, leaf)?.trimmed()
    }

    /// The image about the cell (0, 0).
    pub(super) fn transformed(&self, symmetry: Symmetry) -> Result<Tree> {
        let quadrants = |id: NodeId, _| {
            let mut images = [None; 4];
            (0..)
                .zip(self.children(id))
                .for_each(|(quadrant, child)| images[symmetry.apply_in_square(2, quadrant)] = occupied(child));
            images
        };
        let bits: [u64; 64] = std::array::from_fn(|bit| 1 << symmetry.apply_in_square(8, bit));
        let leaf = |id| set_bits(self.bits(id)).map(|bit| bits[bit as usize]).sum();
        // That turns the root about its centre, which is the point (-1/2, 1/2).
        let (x, y) = symmetry.apply(-1, 1);
        build(self.root(), self.level(), quadrants, leaf)?.translated(&(((x + 1) / 2).into(), ((y - 1) / 2).into()))
    }

    /// Applies bitwise `logic`, which must leave empty space empty.
    pub(super) fn combined(&self, other: &Tree, logic: fn(u64, u64) -> u64) -> Result<Tree> {
        let level = self.level().max(other.level());
        let (ours, theirs) = (self.grown(level.into())?, other.grown(level.into())?);
        let quadrants = |(a, b): (NodeId, NodeId), _| {
            let (a, b) = (ours.children(a), theirs.children(b));
            [0, 1, 2, 3]
                .map(|quadrant| occupied(a[quadrant]).or(occupied(b[quadrant])).map(|_| (a[quadrant], b[quadrant])))
        };
        build((ours.root(), theirs.root()), level, quadrants, |(a, b)| logic(ours.bits(a), theirs.bits(b)))?.trimmed()
    }

    /// The cells inside `window`, which is not empty and lies inside the root.
    pub(super) fn cropped(&self, window: &Bounds) -> Result<Tree> {
        let ((x, y), (right, bottom)) = (self.corner(), window.end());
        // The window's first and last column and row. A key says which of them cross its square.
        let lines: [BigInt; 4] = [&window.x - &x, right - 1 - &x, &window.y - &y, bottom - 1 - &y];
        let quadrants = |(id, crossing): (NodeId, [bool; 4]), level: u32| {
            let (children, halves) = (self.children(id), lines.each_ref().map(|at| at.bit(u64::from(level) - 1)));
            [0, 1, 2, 3].map(|quadrant| {
                let half = |line: usize| quadrant >> (line / 2) & 1 != 0;
                let cuts_off = |line: usize| half(line) != halves[line] && half(line) == (line % 2 == 1);
                let outside = (0..4).any(|line| crossing[line] && cuts_off(line));
                let crossing = [0, 1, 2, 3].map(|line| crossing[line] && half(line) == halves[line]);
                occupied(children[quadrant]).filter(|_| !outside).map(|child| (child, crossing))
            })
        };
        let in_leaf = lines.each_ref().map(within_leaf);
        let leaf = |(id, crossing): (NodeId, [bool; 4])| {
            let [left, right, top, bottom] =
                [0, 1, 2, 3].map(|line| if crossing[line] { in_leaf[line].into() } else { line as i64 % 2 * 7 });
            self.bits(id) & (EVERY_ROW * bits_between(left, right + 1)) & bits_between(8 * top, 8 * bottom + 8)
        };
        build((self.root(), [true; 4]), self.level(), quadrants, leaf)?.trimmed()
    }

    /// Whether a cell inside the root is live.
    pub(super) fn contains(&self, (x, y): &Point) -> bool {
        let (left, top) = self.corner();
        let (x, y) = (x - left, y - top);
        let leaf = (Tree::LEAF_LEVEL..self.level()).rev().map(u64::from).fold(self.root(), |id, level| {
            self.children(id)[usize::from(x.bit(level)) + 2 * usize::from(y.bit(level))]
        });
        self.bits(leaf) >> (8 * within_leaf(&y) + within_leaf(&x)) & 1 != 0
    }

    /// The same cells under a root of a higher level.
    pub fn grown(&self, level: u64) -> Result<Tree> {
        if level > Tree::HIGHEST_LEVEL.into() {
            return Err(Error::gave_up(Limit::Reach, "a tree's coordinates have at most a million bits"));
        }
        let (mut builder, level) = (TreeBuilder::default(), level as u32);
        let children = self.quadrants_in(&mut builder, level);
        let root = builder.add(Node::Branch { level, children });
        Ok(builder.finish(root, level))
    }

    /// The same cells under the smallest root, so that a tree does not deepen with each operation.
    fn trimmed(self) -> Result<Tree> {
        let (mut four, mut level) = (self.children(self.root()), self.level());
        let only_inner = |four: [NodeId; 4]| {
            (0..16).all(|at| at % 4 == 3 - at / 4 || self.children(four[at / 4])[at % 4] == NodeId::EMPTY)
        };
        while level > Tree::LEAF_LEVEL + 1 && only_inner(four) {
            (four, level) = ([0, 1, 2, 3].map(|quadrant| self.children(four[quadrant])[3 - quadrant]), level - 1);
        }
        if level == self.level() {
            return Ok(self);
        }
        let quadrants = |id, at| if at == level { four } else { self.children(id) }.map(occupied);
        build(self.root(), level, quadrants, |id| self.bits(id))
    }
}

fn occupied(id: NodeId) -> Option<NodeId> {
    Some(id).filter(|&id| id != NodeId::EMPTY)
}

/// A coordinate modulo 8.
fn within_leaf(at: &BigInt) -> u32 {
    (0..Tree::LEAF_LEVEL).map(|bit| u32::from(at.bit(bit.into())) << bit).sum()
}

/// The tree whose root has the key `root`. `quadrants` splits a key of a level, with `None` for an empty quadrant.
fn build<K: Copy + Eq + Hash>(
    root: K,
    level: u32,
    quadrants: impl Fn(K, u32) -> [Option<K>; 4],
    leaf: impl Fn(K) -> u64,
) -> Result<Tree> {
    // Each level's squares, as the places of their quadrants in the level below, counted from 1.
    let mut levels: Vec<Vec<[u32; 4]>> = Vec::new();
    let (mut keys, mut total) = (vec![root], 0);
    for level in (Tree::LEAF_LEVEL + 1..=level).rev() {
        total += keys.len();
        let (mut below, mut places) = (Vec::new(), FxHashMap::default());
        let mut squares = Vec::with_capacity(keys.len());
        for key in keys {
            let mut place = |key: K| {
                *places.entry(key).or_insert_with(|| {
                    below.push(key);
                    below.len() as u32
                })
            };
            squares.push(quadrants(key, level).map(|quadrant| quadrant.map_or(0, &mut place)));
            if total + below.len() > MOST_SQUARES {
                return Err(Error::gave_up(Limit::Reach, "the result has more than 2^25 distinct squares"));
            }
        }
        levels.push(squares);
        keys = below;
    }
    let mut builder = TreeBuilder::default();
    let mut ids: Vec<NodeId> = keys.into_iter().map(|key| builder.add(Node::Leaf(leaf(key)))).collect();
    for (level, squares) in (Tree::LEAF_LEVEL + 1..).zip(levels.into_iter().rev()) {
        let id = |place: u32| place.checked_sub(1).map_or(NodeId::EMPTY, |index| ids[index as usize]);
        ids = squares.into_iter().map(|places| builder.add(Node::Branch { level, children: places.map(id) })).collect();
    }
    Ok(builder.finish(ids[0], level))
}
