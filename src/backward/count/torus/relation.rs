//! Which three rows of a torus give a wanted row, as sets of rows.

use crate::backward::count::strip::{TargetRows, Wanted};

/// The widest ring. Its 4^10 pairs of rows take 64 MB a batch.
pub(crate) const MAX_WIDTH: usize = 10;

/// A set of rows: bit `r % 64` of word `r / 64` says whether it holds row `r`.
pub(super) type RowSet = [u64; (1 << MAX_WIDTH) / 64];

/// The part of a set that is narrowed at once.
type Chunk = [u64; CHUNK];
const CHUNK: usize = 4;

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
    /// For each chunk and column, and each wanted state (dead, live, either) with three cells of each known row.
    fitting: Vec<[Chunk; 3 * 64]>,
}

impl Relation {
    /// Finds the rows above.
    pub(super) fn upward(strip: &TargetRows) -> Self {
        Self::new(strip.width, |free, middle, known| strip.next(free, middle, known))
    }

    /// Finds the rows below.
    pub(super) fn downward(strip: &TargetRows) -> Self {
        Self::new(strip.width, |free, middle, known| strip.next(known, middle, free))
    }

    fn new(width: usize, next: impl Fn(usize, usize, usize) -> bool) -> Self {
        let words = (1usize << width).div_ceil(64);
        let blank = std::array::from_fn(|case| [if case < 2 * 64 { 0 } else { u64::MAX }; CHUNK]);
        let mut fitting = vec![blank; words.div_ceil(CHUNK) * width];
        for (x, row) in (0..width).flat_map(|x| (0..1 << width).map(move |row| (x, row))) {
            for cells in 0..64 {
                let live = next(wrapped(row, width) >> x & 7, cells >> 3, cells & 7);
                let chunk = &mut fitting[row / 64 / CHUNK * width + x][usize::from(live) * 64 + cells];
                chunk[row / 64 % CHUNK] |= 1 << (row % 64);
            }
        }
        Self { width, words, fitting }
    }

    fn every_row(&self) -> RowSet {
        let mut rows = RowSet::default();
        rows[..self.words].fill(u64::MAX >> 64usize.saturating_sub(1 << self.width));
        rows
    }

    /// Drops from `rows` those that do not give `wanted`, and says whether any is left.
    #[inline]
    pub(super) fn keep_fitting(&self, wanted: Wanted, middle: usize, known: usize, rows: &mut RowSet) -> bool {
        let (middle, known) = (wrapped(middle, self.width), wrapped(known, self.width));
        let mut cases = [0; MAX_WIDTH];
        for (x, case) in cases.iter_mut().enumerate() {
            let state = (wanted.live >> x & 1 | (!wanted.care >> x & 1) << 1) as usize;
            *case = state * 64 + (middle >> x & 7) * 8 + (known >> x & 7);
        }
        let mut any = false;
        for (chunk, columns) in rows.as_chunks_mut::<CHUNK>().0.iter_mut().zip(self.fitting.chunks_exact(self.width)) {
            if *chunk != [0; CHUNK] {
                let narrow = |left: Chunk, fits: &Chunk| std::array::from_fn(|word| left[word] & fits[word]);
                *chunk = columns.iter().zip(cases).map(|(column, case)| &column[case]).fold(*chunk, narrow);
                any |= *chunk != [0; CHUNK];
            }
        }
        any
    }

    /// Calls `visit` with each row that fits.
    #[inline]
    pub(super) fn for_each(&self, wanted: Wanted, middle: usize, known: usize, visit: impl FnMut(usize)) {
        let mut rows = self.every_row();
        self.keep_fitting(wanted, middle, known, &mut rows);
        members(&rows[..self.words]).for_each(visit);
    }

    /// The rows that fit, of those in `among`.
    #[inline]
    pub(super) fn fitting_among(&self, wanted: Wanted, middle: usize, known: usize, among: &[u64]) -> RowSet {
        let mut rows = RowSet::default();
        rows[..self.words].copy_from_slice(among);
        self.keep_fitting(wanted, middle, known, &mut rows);
        rows
    }
}

/// The row between copies of its last and first cells, so that bits `x..x + 3` surround column `x`.
fn wrapped(row: usize, width: usize) -> usize {
    row >> (width - 1) | row << 1 | (row & 1) << (width + 1)
}
