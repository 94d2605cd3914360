//! Which three rows of a torus give a wanted row, as sets of rows.

use std::sync::OnceLock;

use crate::backward::count::strip::{TargetRows, Wanted};
use crate::pattern::set_bits;

/// The widest ring. Its 4^10 pairs of rows take 64 MB a batch.
pub(crate) const MAX_WIDTH: usize = 10;

/// A set of rows: bit `r % 64` of word `r / 64` says whether it holds row `r`.
pub(super) type RowSet = [u64; (1 << MAX_WIDTH) / 64];

/// The part of a set that is narrowed at once.
pub(super) type Chunk = [u64; CHUNK];
pub(super) const CHUNK: usize = 4;

/// The columns that one look-up checks. They depend on two more cells of each row, and a larger table would leave the
/// cache.
const GROUP: usize = 3;
const GROUPS: usize = MAX_WIDTH.div_ceil(GROUP);
const WINDOWS: usize = 1 << (GROUP + 2);

/// The members of a set of numbers stored as bits, in increasing order.
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| set_bits(word).map(move |bit| 64 * index + bit as usize))
}

/// Given a middle row and the row on one side of it, finds every row that fits on the other side.
pub(super) struct Relation {
    pub(super) width: usize,
    /// The words in use in a set of rows.
    pub(super) words: usize,
    /// For each column, the rows that give a live cell with three cells of each known row.
    living: Vec<[RowSet; 64]>,
    /// For each group of columns and what is wanted there, the rows that fit each window on the two known rows.
    tables: Vec<OnceLock<Vec<Table>>>,
}

/// One chunk of a set for each window on the middle row and on the other known one.
type Table = [[Chunk; WINDOWS]; WINDOWS];

/// A [`Relation`] for one wanted row.
pub(super) struct Fitting<'a> {
    width: usize,
    tables: [&'a [Table]; GROUPS],
}

impl Relation {
    /// Finds the rows above.
    pub(super) fn upward(strip: &TargetRows) -> Self {
        Self::new(strip.width, &|free, middle, known| strip.next(free, middle, known))
    }

    /// Finds the rows below.
    pub(super) fn downward(strip: &TargetRows) -> Self {
        Self::new(strip.width, &|free, middle, known| strip.next(known, middle, free))
    }

    fn new(width: usize, next: &dyn Fn(usize, usize, usize) -> bool) -> Self {
        let column = |x: usize| {
            let mut by_cells = [RowSet::default(); 8];
            (0..1 << width).for_each(|row| by_cells[wrapped(row, width) >> x & 7][row / 64] |= 1 << (row % 64));
            std::array::from_fn(|known| {
                let living = (0..8).filter(|&free| next(free, known >> 3, known & 7));
                living.fold(RowSet::default(), |all, free| std::array::from_fn(|word| all[word] | by_cells[free][word]))
            })
        };
        let (words, tables) = ((1usize << width).div_ceil(64), vec![OnceLock::new(); GROUPS << (2 * GROUP)]);
        Self { width, words, living: (0..width).map(column).collect(), tables }
    }

    /// The most memory that the tables for `strip` take.
    pub(super) fn bytes(strip: &TargetRows) -> u64 {
        let tables = GROUPS * strip.rows.len().min(3usize.pow(GROUP as u32));
        (tables * size_of::<Table>() * (1usize << strip.width).div_ceil(64 * CHUNK)) as u64
    }

    pub(super) fn giving(&self, wanted: Wanted) -> Fitting<'_> {
        let table = |group: usize| {
            let [care, live] = [wanted.care, wanted.live].map(|bits| (bits as usize >> (GROUP * group)) % (1 << GROUP));
            &self.tables[(group << GROUP | care) << GROUP | live].get_or_init(|| self.table(group, care, live))[..]
        };
        Fitting { width: self.width, tables: std::array::from_fn(table) }
    }

    fn table(&self, group: usize, care: usize, live: usize) -> Vec<Table> {
        let mut tables = vec![[[[u64::MAX; CHUNK]; WINDOWS]; WINDOWS]; self.words.div_ceil(CHUNK)];
        for x in (0..GROUP).filter(|x| care >> x & 1 == 1) {
            let (living, dead) = (&self.living[GROUP * group + x], if live >> x & 1 == 1 { 0 } else { u64::MAX });
            for (at, rows) in tables.as_flattened_mut().as_flattened_mut().iter_mut().enumerate() {
                let (chunk, middle, known) = (at / WINDOWS / WINDOWS, at / WINDOWS % WINDOWS, at % WINDOWS);
                let living = &living[(middle >> x & 7) << 3 | known >> x & 7][CHUNK * chunk..][..CHUNK];
                rows.iter_mut().zip(living).for_each(|(rows, living)| *rows &= living ^ dead);
            }
        }
        tables
    }
}

impl Fitting<'_> {
    /// Given the other known row, one chunk of the set of rows that fit, of those in `among`.
    #[inline(always)]
    pub(super) fn chunk(&self, number: usize, middle: usize, among: &[u64]) -> impl Fn(usize) -> Chunk {
        let (width, window) = (self.width, |row: usize, group: usize| (row >> (GROUP * group)) % WINDOWS);
        let table = |group: usize| &self.tables[group][number][window(wrapped(middle, width), group)];
        let tables = [table(0), table(1), table(2), table(3)];
        let among: Chunk = std::array::from_fn(|word| among.get(CHUNK * number + word).copied().unwrap_or(0));
        #[inline(always)]
        move |known| {
            let mut rows = among;
            for (group, table) in tables.iter().enumerate() {
                let fitting = &table[window(wrapped(known, width), group)];
                (0..CHUNK).for_each(|word| rows[word] &= fitting[word]);
            }
            rows
        }
    }

    /// Calls `visit` with each row that fits, of those in `among`.
    #[inline(always)]
    pub(super) fn for_each(&self, middle: usize, known: usize, among: &[u64], mut visit: impl FnMut(usize)) {
        for chunk in 0..among.len().div_ceil(CHUNK) {
            for (word, mut rows) in (CHUNK * chunk..).zip(self.chunk(chunk, middle, among)(known)) {
                while rows != 0 {
                    visit(64 * word + rows.trailing_zeros() as usize);
                    rows &= rows - 1;
                }
            }
        }
    }
}

/// The row between copies of its last and first cells, so that bits `x..x + 3` surround column `x`.
#[inline(always)]
fn wrapped(row: usize, width: usize) -> usize {
    row >> (width - 1) | row << 1 | (row & 1) << (width + 1)
}
