//! A small rectangle, a bit a cell. Each row starts a new word, and bit 0 is on the left.

use super::cells::{Cells, CellsBuilder};

/// A rectangle of cells from (0, 0). Bits past the width are always 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bitmap {
    width: usize,
    height: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub fn new(width: usize, height: usize) -> Bitmap {
        Bitmap { width, height, words: vec![0; width.div_ceil(64) * height] }
    }

    pub fn to_cells(&self) -> Cells {
        let mut cells = CellsBuilder::default();
        for y in 0..self.height {
            self.row(y).iter().enumerate().for_each(|(i, &word)| cells.word(64 * i as i64, y as i64, word));
        }
        cells.finish()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        let stride = self.width.div_ceil(64);
        &self.words[y * stride..][..stride]
    }

    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        let stride = self.width.div_ceil(64);
        &mut self.words[y * stride..][..stride]
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        debug_assert!(x < self.width);
        self.row(y)[x / 64] >> (x % 64) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, x: usize, y: usize, live: bool) {
        debug_assert!(x < self.width);
        let word = &mut self.row_mut(y)[x / 64];
        *word = *word & !(1 << (x % 64)) | u64::from(live) << (x % 64);
    }
}

/// Transposes a 64x64 matrix of bits, by swapping ever smaller blocks across the diagonal.
pub(crate) fn transpose(square: &mut [u64; 64]) {
    fn swap_blocks<const SIDE: usize>(square: &mut [u64; 64]) {
        let mask = u64::MAX / ((1 << SIDE) + 1);
        for lines in square.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = lines.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let change = (*upper >> SIDE ^ *lower) & mask;
                *upper ^= change << SIDE;
                *lower ^= change;
            }
        }
    }
    swap_blocks::<32>(square);
    swap_blocks::<16>(square);
    swap_blocks::<8>(square);
    swap_blocks::<4>(square);
    swap_blocks::<2>(square);
    swap_blocks::<1>(square);
}
