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

    pub fn from_fn(width: usize, height: usize, mut live: impl FnMut(usize, usize) -> bool) -> Bitmap {
        let mut bitmap = Bitmap::new(width, height);
        for y in 0..height {
            (0..width).for_each(|x| bitmap.set(x, y, live(x, y)));
        }
        bitmap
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
