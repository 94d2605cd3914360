//! Which three rows of a torus give a wanted row, as sets of rows.

use crate::backward::count::strip::{Strip, Wanted};

/// The widest ring. Its 4^10 pairs of rows take 64 MB a batch.
pub(in crate::backward::count) const MAX_WIDTH: usize = 10;

/// A set of rows: bit `r % 64` of word `r / 64` says whether it holds row `r`.
pub(super) type RowSet = [u64; (1 << MAX_WIDTH) / 64];

/// The members of a set of numbers stored as bits, in increasing order.
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let nonzero = |word: u64| (word != 0).then_some(word);
        std::iter::successors(nonzero(word), move |&rest| nonzero(rest & (rest - 1)))
            .map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

/// Given a middle row and the row on one side of it, finds every row that fits on the other side.
pub(super) struct Relation {
    pub(super) width: usize,
    /// The words in use in a set of rows.
    pub(super) words: usize,
    /// A set of rows for each column, wanted state, and three cells of each known row.
    fitting: Vec<u64>,
}

impl Relation {
    /// Finds the rows above.
    pub(super) fn upward(strip: &Strip) -> Self {
        Self::new(strip.width, |free, middle, known| strip.next(free, middle, known))
    }

    /// Finds the rows below.
    pub(super) fn downward(strip: &Strip) -> Self {
        Self::new(strip.width, |free, middle, known| strip.next(known, middle, free))
    }

    fn new(width: usize, next: impl Fn(usize, usize, usize) -> bool) -> Self {
        let words = (1usize << width).div_ceil(64);
        let mut fitting = vec![0; width * 128 * words];
        for (x, row) in (0..width).flat_map(|x| (0..1 << width).map(move |row| (x, row))) {
            for cells in 0..64 {
                let live = next(wrapped(row, width) >> x & 7, cells >> 3, cells & 7);
                fitting[(x * 128 + usize::from(live) * 64 + cells) * words + row / 64] |= 1 << (row % 64);
            }
        }
        Self { width, words, fitting }
    }

    pub(super) fn every_row(&self) -> RowSet {
        [u64::MAX >> 64usize.saturating_sub(1 << self.width); _]
    }

    /// Drops from `rows` those that do not give `wanted`, and says whether any is left.
    #[inline]
    pub(super) fn keep_fitting(&self, wanted: Wanted, middle: usize, known: usize, rows: &mut [u64]) -> bool {
        let (middle, known) = (wrapped(middle, self.width), wrapped(known, self.width));
        for x in (0..self.width).filter(|x| wanted.care >> x & 1 == 1) {
            let set = x * 128 + (wanted.live as usize >> x & 1) * 64 + (middle >> x & 7) * 8 + (known >> x & 7);
            let fitting = &self.fitting[set * self.words..][..self.words];
            let mut left = 0;
            for (word, fits) in rows.iter_mut().zip(fitting) {
                *word &= fits;
                left |= *word;
            }
            if left == 0 {
                return false;
            }
        }
        rows.iter().any(|&word| word != 0)
    }

    /// Calls `visit` with each row that fits.
    #[inline]
    pub(super) fn for_each(&self, wanted: Wanted, middle: usize, known: usize, visit: impl FnMut(usize)) {
        let rows = &mut self.every_row()[..self.words];
        self.keep_fitting(wanted, middle, known, rows);
        members(rows).for_each(visit);
    }
}

/// The row between copies of its last and first cells, so that bits `x..x + 3` surround column `x`.
fn wrapped(row: usize, width: usize) -> usize {
    row >> (width - 1) | row << 1 | (row & 1) << (width + 1)
}
