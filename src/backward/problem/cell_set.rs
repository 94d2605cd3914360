//! A set of cells that is quick to change and to read anywhere: a hash table of 8x8 leaves.
//!
//! Bit `8 * y + x` of a leaf is its cell (x, y). Only leaves with a live cell are kept.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::pattern::{Cells, CellsBuilder, Rect, set_bits};

/// A cell, or a leaf: its cells' coordinates divided by 8.
pub(crate) type Position = (i64, i64);

pub(crate) const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
/// The steps to a block's cells, in the order of the rule's fates.
pub(crate) const BLOCK: [Position; 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellSet(FxHashMap<Position, u64>);

/// The cells of a leaf that lie in a rectangle.
pub(crate) fn part_in((x, y): Position, rect: Rect) -> u64 {
    let below = |count: i64, unit: i64| (1u128 << (unit * count.clamp(0, 8))).wrapping_sub(1) as u64;
    let columns = below(rect.right() - 8 * x, 1) & !below(rect.x - 8 * x, 1);
    (columns * LEFT_COLUMN) & below(rect.bottom() - 8 * y, 8) & !below(rect.y - 8 * y, 8)
}

/// The leaves that a rectangle touches.
pub(crate) fn leaves_in(rect: Rect) -> impl Iterator<Item = Position> {
    let (x, y) = (rect.x >> 3, rect.y >> 3);
    Rect { x, y, width: ((rect.right() + 7) >> 3) - x, height: ((rect.bottom() + 7) >> 3) - y }.cells()
}

pub(crate) fn cells_of((x, y): Position, bits: u64) -> impl Iterator<Item = Position> + Clone {
    set_bits(bits).map(move |bit| (8 * x + i64::from(bit % 8), 8 * y + i64::from(bit / 8)))
}

pub(crate) fn leaf_of((x, y): Position) -> (Position, u64) {
    ((x >> 3, y >> 3), 1 << (8 * (y & 7) + (x & 7)))
}

/// The square that reaches so far from a cell.
pub(crate) fn square((x, y): Position, radius: i64) -> Rect {
    Rect { x, y, width: 1, height: 1 }.grown(radius)
}

pub(crate) fn bounds(cells: impl IntoIterator<Item = Position>) -> Rect {
    cells.into_iter().fold(Rect::default(), |bounds, cell| bounds.union(&square(cell, 0)))
}

pub(crate) fn area(rect: Rect) -> u128 {
    rect.width as u128 * rect.height as u128
}

impl CellSet {
    pub(crate) fn to_cells(&self) -> Cells {
        let mut cells = CellsBuilder::default();
        for ((x, y), bits) in self.leaves() {
            (8 * y..).zip(bits.to_le_bytes()).for_each(|(y, row)| cells.bits(8 * x, y, row.into()));
        }
        cells.finish()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of leaves.
    pub(crate) fn size(&self) -> usize {
        self.0.len()
    }

    /// The memory that it takes, with the table's slack.
    pub(crate) fn bytes(&self) -> u64 {
        self.0.capacity() as u64 * 29
    }

    pub(crate) fn population(&self) -> u64 {
        self.0.values().map(|bits| u64::from(bits.count_ones())).sum()
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = (Position, u64)> + Clone {
        self.0.iter().map(|(&leaf, &bits)| (leaf, bits))
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Position> + Clone {
        self.leaves().flat_map(|(leaf, bits)| cells_of(leaf, bits))
    }

    /// The cells in reading order.
    pub(crate) fn sorted(&self) -> Vec<Position> {
        let mut cells: Vec<Position> = self.cells().collect();
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells
    }

    pub(crate) fn cropped(&self, rect: Rect) -> CellSet {
        CellSet::of_leaves(self.leaves().map(|(leaf, bits)| (leaf, bits & part_in(leaf, rect))))
    }

    pub(crate) fn cells_in(&self, rect: Rect) -> impl Iterator<Item = Position> {
        leaves_in(rect).flat_map(move |leaf| cells_of(leaf, self.leaf(leaf) & part_in(leaf, rect)))
    }

    #[inline]
    pub(crate) fn leaf(&self, leaf: Position) -> u64 {
        self.0.get(&leaf).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Position) -> bool {
        let (leaf, bit) = leaf_of(cell);
        self.leaf(leaf) & bit != 0
    }

    /// The 8x8 cells from any corner, as a leaf.
    pub(crate) fn view(&self, (x, y): Position) -> u64 {
        let (right, down) = (x & 7, 8 * (y & 7) as u32);
        let kept = (0xff >> right) * LEFT_COLUMN;
        let row = |y: i64| match right {
            0 => self.leaf((x >> 3, y)),
            _ => self.leaf((x >> 3, y)) >> right & kept | self.leaf(((x >> 3) + 1, y)) << (8 - right) & !kept,
        };
        row(y >> 3) >> down | if down == 0 { 0 } else { row((y >> 3) + 1) << (64 - down) }
    }

    #[inline]
    pub(crate) fn change(&mut self, leaf: Position, change: impl FnOnce(u64) -> u64) {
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

    pub(crate) fn set(&mut self, leaf: Position, bits: u64) {
        self.change(leaf, |_| bits);
    }

    pub(crate) fn flip(&mut self, flips: &CellSet) {
        flips.leaves().for_each(|(leaf, bits)| self.change(leaf, |old| old ^ bits));
    }

    /// The cells in which two sets differ.
    pub(crate) fn differences(&self, other: &CellSet) -> CellSet {
        let mut differences = self.clone();
        differences.flip(other);
        differences
    }

    pub(crate) fn union(&self, other: &CellSet) -> CellSet {
        CellSet::of_leaves(self.leaves().chain(other.leaves()))
    }

    pub(crate) fn within(&self, other: &CellSet) -> CellSet {
        CellSet::of_leaves(self.leaves().map(|(leaf, bits)| (leaf, bits & other.leaf(leaf))))
    }

    pub(crate) fn without(&self, other: &CellSet) -> CellSet {
        CellSet::of_leaves(self.leaves().map(|(leaf, bits)| (leaf, bits & !other.leaf(leaf))))
    }

    pub(crate) fn shifted(&self, (dx, dy): Position) -> CellSet {
        self.cells().map(|(x, y)| (x + dx, y + dy)).collect()
    }

    /// Moves the cells in a rectangle to the end of `taken`.
    pub(crate) fn take(&mut self, rect: Rect, taken: &mut Vec<Position>) {
        for leaf in leaves_in(rect) {
            let bits = self.leaf(leaf) & part_in(leaf, rect);
            if bits != 0 {
                self.change(leaf, |old| old ^ bits);
                taken.extend(cells_of(leaf, bits));
            }
        }
    }

    /// The connected groups that hold the `seeds`. `take_near` [takes](Self::take) the cells that are joined to one.
    pub(crate) fn groups(
        mut self,
        seeds: impl Iterator<Item = Position>,
        take_near: impl Fn(&mut CellSet, Position, &mut Vec<Position>),
    ) -> Vec<Vec<Position>> {
        let mut groups = Vec::new();
        for seed in seeds {
            let (mut group, mut done) = (Vec::new(), 0);
            self.take(square(seed, 0), &mut group);
            while let Some(&cell) = group.get(done) {
                take_near(&mut self, cell, &mut group);
                done += 1;
            }
            groups.extend((done > 0).then_some(group));
        }
        groups
    }

    /// The given leaves, and no others.
    pub(crate) fn excerpt(&self, leaves: impl IntoIterator<Item = Position>) -> CellSet {
        CellSet::of_leaves(leaves.into_iter().map(|leaf| (leaf, self.leaf(leaf))))
    }

    pub(crate) fn of_leaves(leaves: impl IntoIterator<Item = (Position, u64)>) -> CellSet {
        let mut set = CellSet::default();
        leaves.into_iter().filter(|&(_, bits)| bits != 0).for_each(|(leaf, bits)| set.add(leaf, bits));
        set
    }

    /// Not inlined, or each of the many iterators that make sets would compile a copy of the table's code.
    #[inline(never)]
    fn add(&mut self, leaf: Position, bits: u64) {
        *self.0.entry(leaf).or_default() |= bits;
    }
}

impl FromIterator<Position> for CellSet {
    fn from_iter<I: IntoIterator<Item = Position>>(cells: I) -> CellSet {
        CellSet::of_leaves(cells.into_iter().map(leaf_of))
    }
}

impl From<&Cells> for CellSet {
    fn from(cells: &Cells) -> CellSet {
        CellSet::of_leaves(cells.words().flat_map(|(x, y, word)| {
            (x >> 3..).zip(word.to_le_bytes()).map(move |(x, row)| ((x, y >> 3), u64::from(row) << (8 * (y & 7))))
        }))
    }
}
