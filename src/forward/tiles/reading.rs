//! Looking at the present generation of the tiles.

use rustc_hash::FxHashSet;

use super::Tiles;
use super::rows::{SIDE, TileRows};
use crate::pattern::{Cells, CellsBuilder, Rect, set_bits};

/// A tile as it is now.
pub(crate) struct TileSummary {
    pub area: Rect,
    pub population: u16,
    pub is_awake: bool,
}

/// What the 16x16 squares of the awake tiles are like, leaving out empty ones.
#[derive(Clone, Copy)]
pub(crate) struct Texture {
    /// The share of them that are unlike all before them.
    pub variety: f64,
    /// The share of their cells that live.
    pub density: f64,
}

impl Tiles {
    /// How far the tiles now lie to the east, and to the south, of the multiples of their side.
    fn offset(&self) -> i64 {
        self.parity() as i64
    }

    /// Each tile as the position of its top left cell and its rows, in no order. Some are empty.
    pub fn tiles(&self) -> impl Iterator<Item = ((i64, i64), &TileRows)> {
        (1..self.store.len()).map(|tile| self.tile(tile))
    }

    /// Like [`Tiles::tiles`], but it may leave out tiles that are as they were two generations ago.
    pub fn changed_tiles(&self) -> impl Iterator<Item = ((i64, i64), &TileRows)> {
        let words = self.phase().due.iter().enumerate();
        words.flat_map(move |(word, &due)| set_bits(due).map(move |bit| self.tile(64 * word + bit as usize)))
    }

    /// The tiles that have live cells, in no order. The last advance must have been counting.
    pub fn occupied(&self) -> impl Iterator<Item = TileSummary> {
        debug_assert!(self.counted);
        let populated = self.phase().populations.iter().enumerate().filter(|&(_, &population)| population > 0);
        populated.map(|(tile, &population)| {
            let (((x, y), _), is_awake) = (self.tile(tile), self.phase().is_due(tile));
            TileSummary { area: Rect { x, y, width: SIDE, height: SIDE }, population, is_awake }
        })
    }

    pub fn texture(&self) -> Texture {
        /// A sample of this size tells chaos from a machine, in about a millisecond.
        const MOST_TILES: usize = 1 << 12;
        let (mut seen, mut count, mut cells) = (FxHashSet::default(), 0u32, 0);
        let squares = self.changed_tiles().take(MOST_TILES).flat_map(|(_, rows)| rows.quarters());
        for square in squares.filter(|square| *square != [0; 16]) {
            seen.insert(square);
            (count, cells) = (count + 1, cells + square.iter().map(|row| row.count_ones()).sum::<u32>());
        }
        let count = f64::from(count.max(1));
        Texture { variety: seen.len() as f64 / count, density: f64::from(cells) / (256.0 * count) }
    }

    pub fn is_live(&self, x: i64, y: i64) -> bool {
        let (x, y) = (x - self.offset(), y - self.offset());
        let rows = &self.phase().rows[self.store.find((x.div_euclid(SIDE), y.div_euclid(SIDE))) as usize];
        rows.get(y.rem_euclid(SIDE) as usize) >> x.rem_euclid(SIDE) & 1 != 0
    }

    /// The live cells' bounds.
    pub fn bounds(&self) -> Option<Rect> {
        let bounds =
            self.tiles().filter_map(|((x, y), rows)| rows.bounds().map(|at| Rect { x: x + at.x, y: y + at.y, ..at }));
        bounds.reduce(|all, bounds| all.union(&bounds))
    }

    pub fn cells(&self) -> Cells {
        self.cells_of(|_| true)
    }

    /// The live cells of the tiles whose areas are `wanted`.
    pub fn cells_of(&self, wanted: impl Fn(Rect) -> bool) -> Cells {
        let is_wanted =
            |&((x, y), rows): &(_, &TileRows)| wanted(Rect { x, y, width: SIDE, height: SIDE }) && !rows.is_empty();
        let mut tiles: Vec<_> = self.tiles().filter(is_wanted).collect();
        tiles.sort_unstable_by_key(|&((x, y), _)| (y, x));
        let mut cells = CellsBuilder::default();
        for band in tiles.chunk_by(|((_, a), _), ((_, b), _)| a == b) {
            let occupied = band.iter().fold(0, |all, (_, rows)| all | rows.occupancy());
            for row in set_bits(occupied.into()).map(i64::from) {
                band.iter().for_each(|&((x, y), rows)| cells.bits(x, y + row, rows.get(row as usize).into()));
            }
        }
        cells.finish()
    }

    fn tile(&self, tile: usize) -> ((i64, i64), &TileRows) {
        let ((column, row), offset) = (self.store.positions[tile], self.offset());
        ((column * SIDE + offset, row * SIDE + offset), &self.phase().rows[tile])
    }
}
