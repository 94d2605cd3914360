//! A set of cells that is quick to change and to read anywhere: a hash table of 8x8 leaves.
//!
//! Bit `8 * y + x` of a leaf is its cell (x, y). Only leaves with a live cell are kept.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::pattern::{Cells, CellsBuilder, Rect, set_bits};

/// A cell, or a leaf: its cells' coordinates divided by 8.
pub(super) type At = (i64, i64);

pub(super) const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
/// The steps to a block's cells, in the order of the rule's fates.
pub(super) const BLOCK: [At; 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sheet(FxHashMap<At, u64>);

/// The cells of a leaf that lie in a rectangle.
pub(super) fn part_in((x, y): At, rect: Rect) -> u64 {
    let below = |count: i64, unit: i64| (1u128 << (unit * count.clamp(0, 8))).wrapping_sub(1) as u64;
    let columns = below(rect.right() - 8 * x, 1) & !below(rect.x - 8 * x, 1);
    (columns * LEFT_COLUMN) & below(rect.bottom() - 8 * y, 8) & !below(rect.y - 8 * y, 8)
}

/// The leaves that a rectangle touches.
pub(super) fn leaves_in(rect: Rect) -> impl Iterator<Item = At> {
    let (x, y) = (rect.x >> 3, rect.y >> 3);
    Rect { x, y, width: ((rect.right() + 7) >> 3) - x, height: ((rect.bottom() + 7) >> 3) - y }.cells()
}

pub(super) fn cells_of((x, y): At, bits: u64) -> impl Iterator<Item = At> + Clone {
    set_bits(bits).map(move |bit| (8 * x + i64::from(bit % 8), 8 * y + i64::from(bit / 8)))
}

pub(super) fn leaf_of((x, y): At) -> (At, u64) {
    ((x >> 3, y >> 3), 1 << (8 * (y & 7) + (x & 7)))
}

/// The square that reaches so far from a cell.
pub(super) fn square((x, y): At, radius: i64) -> Rect {
    Rect { x, y, width: 1, height: 1 }.grown(radius)
}

pub(super) fn overlap(one: Rect, other: Rect) -> Rect {
    let (x, y) = (one.x.max(other.x), one.y.max(other.y));
    Rect { x, y, width: one.right().min(other.right()) - x, height: one.bottom().min(other.bottom()) - y }
}

pub(super) fn bounds(cells: impl IntoIterator<Item = At>) -> Rect {
    cells.into_iter().fold(Rect::default(), |bounds, cell| bounds.union(&square(cell, 0)))
}

impl Sheet {
    pub(super) fn to_cells(&self) -> Cells {
        let mut cells = CellsBuilder::default();
        for ((x, y), bits) in self.leaves() {
            (8 * y..).zip(bits.to_le_bytes()).for_each(|(y, row)| cells.bits(8 * x, y, row.into()));
        }
        cells.finish()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of leaves.
    pub(super) fn size(&self) -> usize {
        self.0.len()
    }

    /// The memory that it takes, with the table's slack.
    pub(super) fn bytes(&self) -> u64 {
        self.0.capacity() as u64 * 29
    }

    pub(super) fn population(&self) -> u64 {
        self.0.values().map(|bits| u64::from(bits.count_ones())).sum()
    }

    pub(super) fn leaves(&self) -> impl Iterator<Item = (At, u64)> + Clone {
        self.0.iter().map(|(&leaf, &bits)| (leaf, bits))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = At> + Clone {
        self.leaves().flat_map(|(leaf, bits)| cells_of(leaf, bits))
    }

    pub(super) fn cells_in(&self, rect: Rect) -> impl Iterator<Item = At> {
        leaves_in(rect).flat_map(move |leaf| cells_of(leaf, self.leaf(leaf) & part_in(leaf, rect)))
    }

    #[inline]
    pub(super) fn leaf(&self, leaf: At) -> u64 {
        self.0.get(&leaf).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn contains(&self, cell: At) -> bool {
        let (leaf, bit) = leaf_of(cell);
        self.leaf(leaf) & bit != 0
    }

    /// The 8x8 cells from any corner, as a leaf.
    pub(super) fn view(&self, (x, y): At) -> u64 {
        let (right, down) = (x & 7, 8 * (y & 7) as u32);
        let kept = (0xff >> right) * LEFT_COLUMN;
        let row = |y: i64| match right {
            0 => self.leaf((x >> 3, y)),
            _ => self.leaf((x >> 3, y)) >> right & kept | self.leaf(((x >> 3) + 1, y)) << (8 - right) & !kept,
        };
        row(y >> 3) >> down | if down == 0 { 0 } else { row((y >> 3) + 1) << (64 - down) }
    }

    #[inline]
    pub(super) fn change(&mut self, leaf: At, change: impl FnOnce(u64) -> u64) {
        match self.0.entry(leaf) {
            Entry::Occupied(mut entry) => match change(*entry.get()) {
                0 => _ = entry.remove(),
                bits => *entry.get_mut() = bits,
            },
            Entry::Vacant(entry) => match change(0) {
                0 => {}
                bits => _ = entry.insert(bits),
            },
        }
    }

    pub(super) fn set(&mut self, leaf: At, bits: u64) {
        self.change(leaf, |_| bits);
    }

    pub(super) fn flip(&mut self, flips: &Sheet) {
        flips.leaves().for_each(|(leaf, bits)| self.change(leaf, |old| old ^ bits));
    }

    /// The cells in which two sheets differ.
    pub(super) fn differences(&self, other: &Sheet) -> Sheet {
        let mut differences = self.clone();
        differences.flip(other);
        differences
    }

    pub(super) fn within(&self, other: &Sheet) -> Sheet {
        Sheet::of_leaves(self.leaves().map(|(leaf, bits)| (leaf, bits & other.leaf(leaf))))
    }

    pub(super) fn without(&self, other: &Sheet) -> Sheet {
        Sheet::of_leaves(self.leaves().map(|(leaf, bits)| (leaf, bits & !other.leaf(leaf))))
    }

    pub(super) fn shifted(&self, (dx, dy): At) -> Sheet {
        self.cells().map(|(x, y)| (x + dx, y + dy)).collect()
    }

    /// Removes the cells in a rectangle, and shows them to `taken`.
    pub(super) fn take(&mut self, rect: Rect, mut taken: impl FnMut(At)) {
        for leaf in leaves_in(rect) {
            let bits = self.leaf(leaf) & part_in(leaf, rect);
            if bits != 0 {
                self.change(leaf, |old| old ^ bits);
                cells_of(leaf, bits).for_each(&mut taken);
            }
        }
    }

    /// The given leaves, and no others.
    pub(super) fn excerpt(&self, leaves: impl IntoIterator<Item = At>) -> Sheet {
        Sheet::of_leaves(leaves.into_iter().map(|leaf| (leaf, self.leaf(leaf))))
    }

    pub(super) fn of_leaves(leaves: impl IntoIterator<Item = (At, u64)>) -> Sheet {
        let mut sheet = Sheet::default();
        leaves
            .into_iter()
            .filter(|&(_, bits)| bits != 0)
            .for_each(|(leaf, bits)| *sheet.0.entry(leaf).or_default() |= bits);
        sheet
    }
}

impl FromIterator<At> for Sheet {
    fn from_iter<I: IntoIterator<Item = At>>(cells: I) -> Sheet {
        Sheet::of_leaves(cells.into_iter().map(leaf_of))
    }
}

impl From<&Cells> for Sheet {
    fn from(cells: &Cells) -> Sheet {
        Sheet::of_leaves(cells.words().flat_map(|(x, y, word)| {
            (x >> 3..).zip(word.to_le_bytes()).map(move |(x, row)| ((x, y >> 3), u64::from(row) << (8 * (y & 7))))
        }))
    }
}
