//! The inner loop: one generation of the due tiles of all soups, which also lists those due in the next.
//!
//! A tile is one vector: 16 rows of 14 cells. Even generations keep a row in bits 0 to 13. Odd ones lie a cell to the
//! south-east, as in [`crate::forward::tiles`], and keep it in bits 2 to 15. Either way the two spare bits take the
//! edge of the one neighbour that a step reads. A strip's rows are consecutive, so those below or above are a load away.
//!
//! A soup has only about ten due tiles, and a mispredicted branch costs as much as several of them. So the loop runs
//! over one list for all soups, and has no other branch.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8};

use crate::forward::kernel::Logic;

/// The soups that run at once. More would not fit in the first-level cache.
pub(super) const SLOTS: usize = 8;

/// A soup's strips, and the tiles in each.
pub(super) const SIDE: usize = 64;

/// A tile's slot, strip and place in the strip, as the digits of a number in base [`SIDE`].
pub(super) type TileNumber = u16;

/// Arrays have room for any [`TileNumber`], so that no index needs a check. What the slots do not use is never touched.
const TILES: usize = 1 << TileNumber::BITS;

/// The words from one strip to the next.
pub(super) const STRIDE: usize = 16 * SIDE;

/// The words of an array, which has spare strips at both ends. The odd size starts each in another set of the cache.
pub(super) const ARRAY: usize = (TILES / SIDE + 6) * STRIDE + 272;

/// A word for each row of each strip: the even rows and their populations, and then the odd ones and theirs.
pub(super) type Words = [u16; 4 * ARRAY];

/// A tile at the edge, which is always empty. It pads both ends of a list.
const IDLE: TileNumber = SIDE as TileNumber + 1;
pub(super) const PADDING: usize = 3;

/// A soup's generation now, or the one before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parity {
    Even,
    Odd,
}

/// The first of a tile's words.
#[inline(always)]
pub(super) fn place(parity: Parity, tile: usize) -> usize {
    2 * ARRAY * parity as usize + 2 * STRIDE + 16 * tile
}

/// The tiles that a step must work out.
#[derive(Clone)]
pub(super) struct Due {
    /// Each once and in no order, after the padding.
    pub list: [TileNumber; TILES + 2 * PADDING + 1],
    pub len: usize,
    /// A word for each strip, and a bit for each tile in the list.
    pub marks: [u64; TILES / SIDE + 2],
}

/// All else that the loop uses, by parity. It is short of registers, so even its tables are here.
#[repr(C, align(32))]
pub(super) struct Worklists {
    /// For each slot, the sums of the rows' populations in each lane.
    pub totals: [[[u16; 16]; TILES / (SIDE * SIDE)]; 2],
    /// For the step from each parity.
    pub due: [Due; 2],
    /// From a bit for each pair of rows that is unchanged, a bit each for the upper and the lower tile that read them.
    readers: [[u8; 256]; 2],
    /// From a bit for each tile of a 2x2 block, their offsets from the first, packed into a word. The spare entries
    /// cover any index that two bytes could make.
    offsets: [u64; 5 * 256],
}

impl Worklists {
    pub fn new() -> Box<Worklists> {
        let due = Due { list: [IDLE; _], len: 0, marks: [0; _] };
        let forward = |changed: u8| u8::from(changed != 0) | (changed >> 7) << 1;
        let back = |changed: u8| (changed & 1) | u8::from(changed != 0) << 1;
        let offsets = |block: usize| {
            let corners = (0..4).rev().filter(|corner| block >> corner & 1 != 0);
            corners.fold(0, |packed, corner| packed << 16 | (corner / 2 * SIDE + corner % 2) as u64)
        };
        Box::new(Worklists {
            totals: Default::default(),
            due: [due.clone(), due],
            readers: [forward, back].map(|readers| std::array::from_fn(|same| readers(!(same as u8)))),
            offsets: std::array::from_fn(offsets),
        })
    }

    /// Lists the tiles that read the changes in `tile`, given the unchanged pairs of rows in it and in its edge.
    #[inline(always)]
    fn wake<const FROM_EVEN: bool>(&mut self, tile: TileNumber, (whole, edge): (usize, usize), len: &mut usize) {
        let (from, to) = (usize::from(!FROM_EVEN), usize::from(FROM_EVEN));
        let first = usize::from(if FROM_EVEN { tile } else { tile.wrapping_sub(SIDE as TileNumber + 1) });
        let (strip, down) = (first / SIDE, first % SIDE);
        self.due[from].marks[strip + from] = 0;
        let [left, right] = if FROM_EVEN { [whole, edge] } else { [edge, whole] };
        let (left, right) = (u64::from(self.readers[from][left % 256]), u64::from(self.readers[from][right % 256]));
        let Due { list, marks, .. } = &mut self.due[to];
        let new = (left & !(marks[strip] >> down)) + 4 * (right & !(marks[strip + 1] >> down));
        marks[strip] |= left << down;
        marks[strip + 1] |= right << down;
        let tiles = first as u64 * 0x0001_0001_0001_0001 + self.offsets[new as usize];
        list[PADDING + *len % TILES..][..4].copy_from_slice(&[0, 16, 32, 48].map(|at| (tiles >> at) as TileNumber));
        *len += new.count_ones() as usize;
    }
}

/// Steps the tiles that are due from one parity, which empties their list, and adds to that of the other.
///
/// `logic` is that of the transposed rule: each cell is first summed with those above and below it, and then only
/// the sums have to be shifted.
#[inline(always)]
pub(super) fn sweep<S: Simd, L: Logic, const FROM_EVEN: bool>(
    simd: S,
    logic: &L,
    words: &mut Words,
    lists: &mut Worklists,
) {
    let (from, to) = if FROM_EVEN { (Parity::Even, Parity::Odd) } else { (Parity::Odd, Parity::Even) };
    let count = std::mem::take(&mut lists.due[from as usize].len).min(TILES);
    lists.due[from as usize].list[PADDING + count..][..PADDING].fill(IDLE);
    let mut woken = lists.due[to as usize].len;

    // A tile's work is one long chain, and the processor looks too little ahead to overlap it with the next tile's.
    // So each turn does a different stage for each of four tiles.
    let zero = u16x16::splat(simd, 0);
    let (mut rows, mut sums, mut next, mut unchanged) = ([zero; 3], logic.row(zero, zero, zero), zero, (255, 255));
    for turn in 0..count + PADDING {
        let list = &lists.due[from as usize].list;
        let (waking, storing, loading) = (list[turn], usize::from(list[turn + 1]), usize::from(list[turn + 3]));
        lists.wake::<FROM_EVEN>(waking, unchanged, &mut woken);

        let (at, total) = (place(to, storing), &mut lists.totals[to as usize][storing / (SIDE * SIDE)]);
        let (changed, counts) = (next ^ load(simd, words, at), next.count_ones());
        (counts - load(simd, words, at + ARRAY) + u16x16::from_slice(simd, total)).store_slice(total);
        next.store_slice(&mut words[at..at + 16]);
        counts.store_slice(&mut words[at + ARRAY..at + ARRAY + 16]);
        unchanged =
            (empty_pairs(simd, changed), empty_pairs(simd, if FROM_EVEN { changed >> 14 } else { changed << 14 }));

        macro_rules! shifted {
            ($by:literal) => {
                logic.shifted(
                    sums,
                    rows,
                    #[inline(always)]
                    |bits| if FROM_EVEN { bits << $by } else { bits >> $by },
                )
            };
        }
        let (west, centre, east) =
            if FROM_EVEN { (shifted!(2), shifted!(1), sums) } else { (sums, shifted!(1), shifted!(2)) };
        next = logic.next([west, centre, east, east])[0] & if FROM_EVEN { 0xfffc } else { 0x3fff };

        let top = place(from, loading) - 2 * from as usize;
        rows = [
            with_edge::<S, FROM_EVEN>(simd, words, top),
            with_edge::<S, FROM_EVEN>(simd, words, top + 1),
            with_edge::<S, FROM_EVEN>(simd, words, top + 2),
        ];
        sums = logic.row(rows[0], rows[1], rows[2]);
    }
    lists.due[to as usize].len = woken;
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &Words, at: usize) -> u16x16<S> {
    u16x16::from_slice(simd, &words[at..at + 16])
}

/// 16 rows, each with the two nearest cells of the strip that a step reads.
#[inline(always)]
fn with_edge<S: Simd, const FROM_EVEN: bool>(simd: S, words: &Words, at: usize) -> u16x16<S> {
    let edge = if FROM_EVEN { load(simd, words, at + STRIDE) << 14 } else { load(simd, words, at - STRIDE) >> 14 };
    load(simd, words, at) | edge
}

/// A bit for each pair of rows, set if both are empty.
#[inline(always)]
fn empty_pairs<S: Simd>(simd: S, rows: u16x16<S>) -> usize {
    let pairs: u32x8<S> = rows.bitcast();
    pairs.simd_eq(u32x8::splat(simd, 0)).to_bitmask() as usize
}
