//! How a board's rows are stored, so that stepping needs no shifts.
//!
//! A row of `words` words holds cell x in word `x % words`, at bit `x / words`. A cell's west and east neighbours
//! are then the same bit of the words before and after, which a vector load reaches by starting one word off. Two
//! ghost words, before and after the row, carry the neighbours of the first and last word. Positions past the
//! width hold rubbish, which cannot spread, because the first of them is a ghost cell that is set anew each step.

use crate::pattern::transpose;
use std::ops::{Deref, DerefMut};

use super::tuning::Tuning;

/// A cell's place in a row: an index, which counts the leading ghost word, and a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BitPlace {
    pub index: usize,
    pub bit: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RowLayout {
    pub width: usize,
    /// A whole number of vectors.
    pub words: usize,
    /// The distance between rows: one more vector, for the ghost words.
    pub stride: usize,
    /// The rows that are stepped together, a column at a time. They go in pairs.
    pub sweep_rows: usize,
    last: BitPlace,
    /// The cell past the last, unless it falls in the trailing ghost word.
    beyond: Option<BitPlace>,
}

impl RowLayout {
    pub fn new(width: usize, lanes: usize, tuning: &Tuning) -> RowLayout {
        let words = width.div_ceil(64).next_multiple_of(lanes);
        let place = |x: usize| BitPlace { index: 1 + x % words, bit: (x / words) as u32 };
        let beyond = (width < 64 * words).then(|| place(width));
        let stride = words + lanes;
        let sweep_rows = (tuning.sweep_bytes / 8 / stride).max(tuning.least_sweep_rows) / 2 * 2;
        RowLayout { width, words, stride, sweep_rows, last: place(width - 1), beyond }
    }

    pub fn place(&self, x: usize) -> BitPlace {
        BitPlace { index: 1 + x % self.words, bit: (x / self.words) as u32 }
    }

    /// For each of a row's words, the bits that are real cells.
    pub fn masks(&self) -> Vec<u64> {
        let cells = |word: usize| (self.width + self.words - 1 - word) / self.words;
        (0..self.words).map(|word| low_bits(cells(word))).collect()
    }

    /// Sets a row's ghosts from the cells, 0 or 1, that lie beyond its two ends.
    #[inline(always)]
    pub fn seal(&self, row: &mut [u64], west: u64, east: u64) {
        if let Some(BitPlace { index, bit }) = self.beyond {
            row[index] = row[index] & !(1 << bit) | east << bit;
        }
        row[0] = row[self.words] << 1 | west;
        row[self.words + 1] = row[1] >> 1 | east << 63;
    }

    /// Seals a row whose ends are joined to each other, or else walled.
    #[inline(always)]
    pub fn seal_plainly(&self, row: &mut [u64], joined: bool) {
        let joined = u64::from(joined);
        self.seal(row, row[self.last.index] >> self.last.bit & joined, row[1] & joined);
    }

    /// Fills `row` from `plain`, in which cell x is bit `x % 64` of word `x / 64`, and which has a word to spare.
    pub fn pack(&self, plain: &[u64], row: &mut [u64]) {
        for (block, words) in row[1..=self.words].chunks_mut(64).enumerate() {
            let mut square = std::array::from_fn(|bit| {
                let x = bit * self.words + 64 * block;
                ((u128::from(plain[x / 64 + 1]) << 64 | u128::from(plain[x / 64])) >> (x % 64)) as u64
            });
            transpose(&mut square);
            words.copy_from_slice(&square[..words.len()]);
        }
    }

    /// The reverse of [`RowLayout::pack`], which drops what is not a real cell.
    pub fn unpack(&self, row: &[u64], masks: &[u64], plain: &mut [u64]) {
        plain.fill(0);
        for (block, (words, masks)) in row[1..=self.words].chunks(64).zip(masks.chunks(64)).enumerate() {
            let mut square = [0; 64];
            square.iter_mut().zip(words.iter().zip(masks)).for_each(|(line, (word, mask))| *line = word & mask);
            if square == [0; 64] {
                continue;
            }
            transpose(&mut square);
            for (bit, cells) in square.into_iter().enumerate() {
                let x = bit * self.words + 64 * block;
                let shifted = u128::from(cells) << (x % 64);
                plain[x / 64] |= shifted as u64;
                plain[x / 64 + 1] |= (shifted >> 64) as u64;
            }
        }
    }
}

/// A word with its lowest `count` bits set.
pub(super) fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// Words whose second one starts a cache line, so that each row's first vector is aligned.
#[derive(Default)]
pub(super) struct AlignedRows {
    words: Vec<u64>,
    start: usize,
}

impl AlignedRows {
    const SLACK: usize = 8;

    pub fn zeroed(length: usize) -> AlignedRows {
        let mut words = vec![0; length + AlignedRows::SLACK];
        let start = words[1..].as_ptr().align_offset(64) % AlignedRows::SLACK;
        words.truncate(start + length);
        AlignedRows { words, start }
    }
}

impl Clone for AlignedRows {
    fn clone(&self) -> AlignedRows {
        let mut copy = AlignedRows::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl Deref for AlignedRows {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.words[self.start..]
    }
}

impl DerefMut for AlignedRows {
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words[self.start..]
    }
}
