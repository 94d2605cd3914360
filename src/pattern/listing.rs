//! Patterns to and from lists of cells, in the plane's coordinates.

use std::iter;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, Pattern};
use super::bounds::Point;
use super::cells::{CellsBuilder, Rect, set_bits};
use super::tree::{NodeId, Tree};
use crate::error::Result;

/// Listed cells are gathered in square blocks of this side, within which machine words hold their coordinates.
const BLOCK: i64 = 1 << 57;

impl Pattern {
    /// A pattern on the plane under B3/S23, from its live cells `(x, y)` in any order. Its box is their bounds.
    ///
    /// ```
    /// let blinker = efil::Pattern::from_cells([(1, 0), (0, 0), (-1, 0)])?;
    /// assert_eq!(blinker.iter().next(), Some(((-1).into(), 0.into())));
    /// # Ok::<(), efil::Error>(())
    /// ```
    pub fn from_cells<T: Into<BigInt>>(cells: impl IntoIterator<Item = (T, T)>) -> Result<Pattern> {
        let split = |at: T| {
            let at: BigInt = at.into();
            if let Some(near) = at.to_i64().filter(|at| (-BLOCK / 2..BLOCK / 2).contains(at)) {
                return (BigInt::ZERO, near);
            }
            let (block, inside) = (at + BLOCK / 2).div_mod_floor(&BLOCK.into());
            (block * BLOCK, inside.to_i64().expect("a block is within reach") - BLOCK / 2)
        };
        let mut blocks: FxHashMap<Point, CellsBuilder> = FxHashMap::from_iter([Default::default()]);
        for (x, y) in cells {
            let ((block_x, x), (block_y, y)) = (split(x), split(y));
            blocks.entry((block_x, block_y)).or_default().bits(x, y, 1);
        }
        let mut parts: Vec<Pattern> =
            blocks.into_iter().map(|(centre, cells)| Pattern::new(cells.finish(), &centre, Rect::default())).collect();
        // Joining in pairs copies each cell only a few times.
        while parts.len() > 1 {
            let joined = |pair: &[Pattern]| pair.get(1).map_or(Ok(pair[0].clone()), |other| pair[0].union(other));
            parts = parts.chunks(2).map(joined).collect::<Result<_>>()?;
        }
        Ok(parts.remove(0))
    }

    /// The live cells `(x, y)` on the plane, in reading order. They are found one by one, so a tree of any size will do.
    pub fn iter(&self) -> impl Iterator<Item = (BigInt, BigInt)> + Send + Sync + use<> {
        let cells: Box<dyn Iterator<Item = Point> + Send + Sync> = match self.body.clone() {
            Body::Cells(cells) => {
                let (left, top) = self.frame.corner();
                let words = (0..).map_while(move |index| cells.word_at(index));
                let near = words.flat_map(|(x, y, word)| set_bits(word).map(move |bit| (x + i64::from(bit), y)));
                Box::new(near.map(move |(x, y)| (&left + x, &top + y)))
            }
            Body::Tree(tree) => Box::new(occupied_rows(tree.clone()).flat_map(move |row| row_cells(tree.clone(), row))),
        };
        cells
    }

    /// Whether the cell `(x, y)` of the plane is live.
    pub fn contains(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        let cell = (x.into(), y.into());
        let inside = |offset: BigInt, side| offset.to_biguint().filter(|offset| offset < side);
        let (x, y) = (&cell.0 - &self.frame.x, &cell.1 - &self.frame.y);
        let Some((x, y)) = inside(x, &self.frame.width).zip(inside(y, &self.frame.height)) else { return false };
        match &self.body {
            Body::Cells(cells) => x.to_i64().zip(y.to_i64()).is_some_and(|(x, y)| cells.contains(x, y)),
            Body::Tree(tree) => tree.contains(&cell),
        }
    }
}

/// The rows that have a live cell, counted from the root's top.
fn occupied_rows(tree: Arc<Tree>) -> impl Iterator<Item = BigInt> {
    // Each strip is the distinct squares of a level that lie side by side.
    let mut strips = vec![(tree.level(), BigInt::ZERO, vec![tree.root()])];
    let strips_of_leaves = iter::from_fn(move || {
        loop {
            let (level, top, squares) = strips.pop()?;
            if level == Tree::LEAF_LEVEL {
                return Some((top, squares.iter().fold(0, |any, &leaf| any | tree.bits(leaf))));
            }
            for (west, top) in [(2, &top + (BigInt::from(1) << (level - 1))), (0, top)] {
                let halves = squares.iter().flat_map(|&id| [west, west + 1].map(|at| tree.children(id)[at]));
                let below: FxHashSet<NodeId> = halves.filter(|&id| id != NodeId::EMPTY).collect();
                if !below.is_empty() {
                    strips.push((level - 1, top, below.into_iter().collect()));
                }
            }
        }
    });
    strips_of_leaves
        .flat_map(|(top, bits)| (0..8u8).filter(move |row| bits >> (8 * row) & 0xff != 0).map(move |row| &top + row))
}

/// The live cells in a row that is counted from the root's top.
fn row_cells(tree: Arc<Tree>, row: BigInt) -> impl Iterator<Item = Point> {
    enum Visit {
        Enter { id: NodeId, level: u32, left: BigInt },
        Leave { id: NodeId, found_before: u64 },
    }
    let (left, top) = tree.corner();
    let (y, row_in_leaf) = (top + &row, (&row % 8u8).to_usize().expect("it is under 8"));
    let mut visits = vec![Visit::Enter { id: tree.root(), level: tree.level(), left }];
    // Squares that have nothing in this row are entered once, however often they recur.
    let (mut empty_in_row, mut found) = (FxHashSet::from_iter([NodeId::EMPTY]), 0);
    let leaves = iter::from_fn(move || {
        loop {
            match visits.pop()? {
                Visit::Enter { id, .. } if empty_in_row.contains(&id) => {}
                Visit::Enter { id, level: Tree::LEAF_LEVEL, left } => {
                    let bits = tree.bits(id).to_le_bytes()[row_in_leaf];
                    found += u64::from(bits != 0);
                    return Some((left, bits));
                }
                Visit::Enter { id, level, left } => {
                    let (level, children) = (level - 1, tree.children(id));
                    let west = 2 * usize::from(row.bit(level.into()));
                    visits.extend([
                        Visit::Leave { id, found_before: found },
                        Visit::Enter { id: children[west + 1], level, left: &left + (BigInt::from(1) << level) },
                        Visit::Enter { id: children[west], level, left },
                    ]);
                }
                Visit::Leave { id, found_before } => empty_in_row.extend((found == found_before).then_some(id)),
            }
        }
    });
    leaves.flat_map(|(left, bits)| set_bits(bits.into()).map(move |bit| &left + bit)).map(move |x| (x, y.clone()))
}
