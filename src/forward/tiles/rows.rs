//! The cells of one tile.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::forward::kernel::Logic;
use crate::pattern::{Rect, set_bits};

/// A tile's width and height.
pub(crate) const SIDE: i64 = 32;

/// 32 rows of 32 cells, with bit 0 on the left.
///
/// Row `y` is lane `y / 4` of vector `y % 4`, so the rows above and below a vector's rows are mostly just other
/// vectors, and few lanes have to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct TileRows(pub(super) [[u32; 8]; 4]);

impl TileRows {
    #[inline]
    pub fn get(&self, y: usize) -> u32 {
        self.0[y % 4][y / 4]
    }

    #[inline]
    pub fn get_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % 4][y / 4]
    }

    /// A bit for each row, set if the row has a live cell.
    #[inline(always)]
    pub fn occupancy(&self) -> u32 {
        let bit = |k: usize, lane: usize| if self.0[k][lane] == 0 { 0 } else { 1 << (4 * lane + k) };
        (0..8).fold(0, |all, lane| all | bit(0, lane) | bit(1, lane) | bit(2, lane) | bit(3, lane))
    }

    /// The rows that have a live cell, from the top, each with its number.
    pub fn occupied(&self) -> impl Iterator<Item = (usize, u32)> {
        set_bits(self.occupancy().into()).map(|y| (y as usize, self.get(y as usize)))
    }

    /// The rows of each square of 16x16 cells.
    pub fn quarters(&self) -> [[u16; 16]; 4] {
        [(0, 0), (16, 0), (0, 16), (16, 16)].map(|(x, top)| std::array::from_fn(|y| (self.get(top + y) >> x) as u16))
    }

    /// A bit for each column, set if the column has a live cell.
    #[inline]
    fn columns(&self) -> u32 {
        self.0.as_flattened().iter().fold(0, |any, row| any | row)
    }

    pub fn is_empty(&self) -> bool {
        self.columns() == 0
    }

    /// The live cells' bounds within the tile.
    #[inline(always)]
    pub fn bounds(&self) -> Option<Rect> {
        let span = |bits: u32| Some((i64::from(bits.trailing_zeros()), i64::from(bits.checked_ilog2()?) + 1));
        let ((x, right), (y, bottom)) = (span(self.columns())?, span(self.occupancy())?);
        Some(Rect { x, y, width: right - x, height: bottom - y })
    }

    pub fn population(&self) -> u16 {
        self.0.as_flattened().iter().map(|row| row.count_ones() as u16).sum()
    }

    #[inline(always)]
    pub(super) fn vectors<S: Simd>(&self, simd: S) -> [u32x8<S>; 4] {
        let [a, b, c, d] = self.0;
        [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)]
    }

    /// Notes the population and takes a step, as often as there is room. No cell may live on the tile's edge.
    #[inline(always)]
    pub fn run_alone<S: Simd>(&mut self, simd: S, logic: &impl Logic, populations: &mut [u64]) {
        let mut rows = self.vectors(simd);
        for cells in populations {
            *cells = population(rows).into();
            rows = step_alone(logic, rows);
        }
        self.0 = [*rows[0], *rows[1], *rows[2], *rows[3]];
    }

    /// Combines each row with the same row of `other`.
    #[inline]
    pub fn zip(&self, other: &TileRows, combine: impl Fn(u32, u32) -> u32) -> TileRows {
        TileRows(std::array::from_fn(|k| std::array::from_fn(|lane| combine(self.0[k][lane], other.0[k][lane]))))
    }
}

/// The next generation of a tile with no neighbours. Its edges go wrong, as the top and bottom rows wrap round.
#[inline(always)]
pub(crate) fn step_alone<S: Simd, L: Logic>(logic: &L, [a, b, c, d]: [u32x8<S>; 4]) -> [u32x8<S>; 4] {
    #[inline(always)]
    fn row<S: Simd, L: Logic>(logic: &L, cells: u32x8<S>) -> L::Row<u32x8<S>> {
        logic.unbroken_row(cells << 1, cells, cells >> 1)
    }
    let (above, below) = (row(logic, d.rotate_elements_right::<1>()), row(logic, a.rotate_elements_left::<1>()));
    let (a, b, c, d) = (row(logic, a), row(logic, b), row(logic, c), row(logic, d));
    let ([first, second], [third, fourth]) = (logic.next([above, a, b, c]), logic.next([b, c, d, below]));
    [first, second, third, fourth]
}

#[inline(always)]
pub(super) fn population<S: Simd>([a, b, c, d]: [u32x8<S>; 4]) -> u16 {
    let bytes = a.to_bytes().count_ones() + b.to_bytes().count_ones() + c.to_bytes().count_ones();
    let bytes: u32x8<S> = (bytes + d.to_bytes().count_ones()).bitcast();
    // Eight lanes of a byte can reach 256, so the bytes are paired into halves first.
    let halves = ((bytes & 0x00ff_00ff) + ((bytes >> 8) & 0x00ff_00ff)).reduce_sum();
    (halves + (halves >> 16)) as u16
}

/// The two columns that the next tile will read, once a step has gone forward from an even generation, or back.
pub(super) const fn margin(forward: bool) -> u32 {
    if forward { 3 << 30 } else { 3 }
}

/// Some rows of a tile, with the same rows of the tile that it reads beside it, as the logic takes them.
#[inline(always)]
pub(super) fn lined_up<S: Simd, L: Logic, const FORWARD: bool>(
    logic: &L,
    own: u32x8<S>,
    beside: u32x8<S>,
) -> L::Row<u32x8<S>> {
    if FORWARD {
        logic.unbroken_row(own, (own >> 1) | (beside << 31), (own >> 2) | (beside << 30))
    } else {
        logic.unbroken_row((own << 2) | (beside >> 30), (own << 1) | (beside >> 31), own)
    }
}
