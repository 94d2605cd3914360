//! The cells of the soups that are running: a fixed piece of the plane for each, in tiles that sleep.
//!
//! Between runs every soup is at an even generation, and the odd one before it is kept too. As in
//! [`crate::forward::tiles`], a tile is due only if something that it reads differs from two generations before.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u16x16, u32x8};

use super::sweep::{ARRAY, Due, PADDING, Parity, SIDE, SLOTS, STRIDE, TileNumber, Words, Worklists, place, sweep};
use crate::forward::kernel::{Kernel, Logic, with_logic};
use crate::pattern::{Rect, set_bits};
use crate::{Rule, Symmetry};

/// A tile's columns and rows.
pub(super) const TILE: (i64, i64) = (14, 16);

/// A soup's piece of the plane.
pub(super) const AREA: Rect = Rect { x: 0, y: 0, width: TILE.0 * SIDE as i64, height: TILE.1 * SIDE as i64 };

/// The generations of one [`ArenaField::run`].
pub(super) const RUN: usize = 16;

/// 16 rows of 16 cells, with bit 0 on the left.
pub(super) type SmallWindow = [u16; 16];

pub(super) struct ArenaField {
    level: Level,
    kernel: Kernel,
    /// The [`Words`] begin at `start`, which is aligned.
    words: Vec<u16>,
    start: usize,
    lists: Box<Worklists>,
}

impl ArenaField {
    /// The most memory that it touches.
    pub const BYTES: u64 = (8 * SLOTS * SIDE * STRIDE + size_of::<Worklists>()) as u64;

    pub fn new(rule: &Rule, level: Level) -> ArenaField {
        let (kernel, words) = (Kernel::new(&rule.transformed(Symmetry::TRANSPOSE)), vec![0; 4 * ARRAY + 32]);
        ArenaField { level, kernel, start: words.as_ptr().align_offset(64).min(32), words, lists: Worklists::new() }
    }

    /// Goes on by [`RUN`] generations, and gives each one's population in each slot.
    /// Every soup must be one that [`has_room`].
    pub fn run(&mut self) -> [[u32; RUN]; SLOTS] {
        let words = self.words[self.start..].first_chunk_mut().expect("there is room to align the words");
        with_logic!(&self.kernel, self.level, |simd, logic| run_with(simd, logic, words, &mut self.lists))
    }

    /// The first word of a row in a strip, where the generation of `parity` is kept.
    #[inline]
    fn word(&self, slot: usize, parity: Parity, strip: i64, row: i64) -> usize {
        self.start + place(parity, (slot * SIDE + strip as usize) * SIDE) + row as usize
    }

    #[inline]
    fn rows(&self, at: usize) -> &SmallWindow {
        self.words[at..].first_chunk().expect("a spare strip follows the last")
    }

    /// The 16x16 cells from `(x, y)`.
    #[inline]
    pub fn window(&self, slot: usize, parity: Parity, x: i64, y: i64) -> SmallWindow {
        let (x, y, spare) = (x - parity as i64, y - parity as i64, 2 * parity as u32);
        let (at, skipped) = (self.word(slot, parity, x / TILE.0, y), (x % TILE.0) as u32);
        let (rows, mut window) = (&self.words[at..at + 2 * STRIDE + 16], [0; 16]);
        for row in 0..16 {
            window[row] = rows[row] >> spare >> skipped | rows[STRIDE + row] >> spare << (14 - skipped);
        }
        if skipped == 13 {
            (0..16).for_each(|row| window[row] |= rows[2 * STRIDE + row] >> spare << 15);
        }
        window
    }

    /// Kills the cells of a window from `(x, y)`, in a soup that will not be run again.
    #[inline]
    pub fn erase(&mut self, slot: usize, parity: Parity, x: i64, y: i64, cells: &SmallWindow) {
        let (x, y, spare) = (x - parity as i64, y - parity as i64, 2 * parity as u32);
        let (at, skipped) = (self.word(slot, parity, x / TILE.0, y), (x % TILE.0) as u32);
        let rows = &mut self.words[at..at + 2 * STRIDE + 16];
        (0..16).for_each(|row| rows[row] &= !(cells[row] << skipped << spare));
        (0..16).for_each(|row| rows[STRIDE + row] &= !(cells[row] >> (14 - skipped) << spare));
        if skipped == 13 {
            (0..16).for_each(|row| rows[2 * STRIDE + row] &= !(cells[row] >> 15 << spare));
        }
    }

    /// Flips the cell `(x + i, y)` for each set bit `i`. That wakes nothing.
    pub fn flip(&mut self, slot: usize, parity: Parity, x: i64, y: i64, bits: u64) {
        let (x, y) = (x - parity as i64, y - parity as i64);
        let (mut at, mut rest) = (self.word(slot, parity, x / TILE.0, y), u128::from(bits) << (x % TILE.0));
        let total = &mut self.lists.totals[parity as usize][slot][y as usize % 16];
        while rest != 0 {
            self.words[at] ^= (rest as u16 & 0x3fff) << (2 * parity as u32);
            let count = self.words[at].count_ones() as u16;
            *total = *total - std::mem::replace(&mut self.words[at + ARRAY], count) + count;
            (at, rest) = (at + STRIDE, rest >> TILE.0);
        }
    }

    /// Makes the step from `parity` work out all that cells in `area` bear on.
    pub fn wake(&mut self, slot: usize, parity: Parity, area: Rect) {
        let (due, (strips, tiles)) = (&mut self.lists.due[parity as usize], tiles_of(area.grown(2)));
        for strip in strips.map(|strip| slot * SIDE + strip) {
            for down in set_bits(tiles & !due.marks[strip]) {
                due.list[PADDING + due.len] = (strip * SIDE + down as usize) as TileNumber;
                due.len += 1;
            }
            due.marks[strip] |= tiles;
        }
    }

    /// For each strip, a bit for each tile that is due. Only its cells can differ in the next generation from the last.
    #[inline]
    pub fn due(&self, slot: usize) -> &[u64] {
        &self.lists.due[0].marks[slot * SIDE..][..SIDE]
    }

    /// Makes `seen` hold the tiles that are due, which are all within two strips of it, and says whether there are any.
    #[inline]
    pub fn note_due(&self, slot: usize, seen: &mut Rect) -> bool {
        let due: &[u64; SIDE] = self.due(slot).first_chunk().expect("a slot has so many strips");
        let tiles = due.iter().fold(0, |all, tiles| all | tiles);
        if tiles == 0 {
            return false;
        }
        let beyond =
            |near: usize, far: usize| usize::from(due[near % SIDE] != 0).max(2 * usize::from(due[far % SIDE] != 0));
        let (first, last) = tiles_of(*seen).0.into_inner();
        let (first, last) = (first - beyond(first - 1, first - 2), last + beyond(last + 1, last + 2));
        let (y, bottom) = (TILE.1 * i64::from(tiles.trailing_zeros()), TILE.1 * i64::from(tiles.ilog2() + 1));
        let (y, bottom) = (y.min(seen.y), bottom.max(seen.bottom()));
        *seen = Rect { x: TILE.0 * first as i64, y, width: TILE.0 * (last + 1 - first) as i64, height: bottom - y };
        true
    }

    /// Whether `area` is empty, and the rows that make its height a multiple of 16.
    #[inline]
    pub fn is_empty(&self, slot: usize, parity: Parity, area: Rect) -> bool {
        let (x, chunks) = (area.x - parity as i64, (area.height + 15) / 16);
        let top = area.y - parity as i64 - (16 * chunks - area.height) / 2;
        let (mut at, mut left) = (self.word(slot, parity, x / TILE.0, top), x / TILE.0 * TILE.0 - x);
        let mut live = 0;
        while left < area.width {
            let rows = &self.words[at..at + 16 * chunks as usize];
            let columns = rows.chunks_exact(16).fold(0, |all, rows| all | rows.iter().fold(0, |all, row| all | row));
            let wanted = !(!0 << (area.width - left).min(TILE.0)) & !0 << (-left).max(0);
            live |= columns >> (2 * parity as u32) & wanted;
            (at, left) = (at + STRIDE, left + TILE.0);
        }
        live == 0
    }

    /// Those of a strip's `tiles`, which are consecutive, that have live cells now.
    #[inline]
    pub fn occupied(&self, slot: usize, strip: usize, tiles: u64) -> u64 {
        let first = tiles.trailing_zeros();
        let rows = &self.words[self.word(slot, Parity::Even, strip as i64, TILE.1 * i64::from(first))..];
        let tiles = rows.chunks_exact(16).zip(first..=tiles.ilog2());
        tiles.fold(0, |all, (rows, down)| all | u64::from(rows.iter().fold(0, |any, row| any | row) != 0) << down)
    }

    /// The cells of a tile now.
    #[inline]
    pub fn population(&self, slot: usize, strip: usize, down: u32) -> u16 {
        self.rows(ARRAY + self.word(slot, Parity::Even, strip as i64, TILE.1 * i64::from(down))).iter().sum()
    }

    /// Whether a tile, though due, has nothing in it or near it to change.
    pub fn stays_empty(&self, slot: usize, strip: usize, down: u32) -> bool {
        let read =
            Rect { x: TILE.0 * strip as i64, y: TILE.1 * i64::from(down), width: TILE.0 + 2, height: TILE.1 + 2 };
        *self.tile(slot, Parity::Odd, strip, down) == [0; 16] && self.is_empty(slot, Parity::Even, read)
    }

    /// The cells of a slot, which are all in `area`, as `(x, y, bits)`.
    pub fn words(&self, slot: usize, area: Rect) -> impl Iterator<Item = (i64, i64, u64)> {
        let (strips, tiles) = tiles_of(area);
        let tiles =
            strips.flat_map(move |strip| set_bits(self.occupied(slot, strip, tiles)).map(move |down| (strip, down)));
        tiles.flat_map(move |(strip, down)| {
            let rows = self.tile(slot, Parity::Even, strip, down);
            (TILE.1 * i64::from(down)..).zip(rows).map(move |(y, &bits)| (TILE.0 * strip as i64, y, bits.into()))
        })
    }

    /// A tile's rows as they are kept.
    #[inline]
    pub fn tile(&self, slot: usize, parity: Parity, strip: usize, down: u32) -> &SmallWindow {
        self.rows(self.word(slot, parity, strip as i64, TILE.1 * i64::from(down)))
    }

    /// Empties a slot, all of whose cells are in `area`.
    pub fn clear(&mut self, slot: usize, area: Rect) {
        let (strips, tiles) = tiles_of(area.grown(1));
        let (top, height) = (16 * tiles.trailing_zeros() as usize, 16 * tiles.count_ones() as usize);
        for strip in strips {
            let at = self.word(slot, Parity::Even, strip as i64, top as i64);
            (0..4).for_each(|array| self.words[at + array * ARRAY..][..height].fill(0));
        }
        self.lists.totals.iter_mut().for_each(|totals| totals[slot] = [0; 16]);
        if self.due(slot).iter().fold(0, |any, marks| any | marks) != 0 {
            let Due { list, len, marks } = &mut self.lists.due[0];
            let list = &mut list[PADDING..];
            marks[slot * SIDE..][..SIDE].fill(0);
            for index in 0..std::mem::take(len) {
                list[*len] = list[index];
                *len += usize::from(usize::from(list[index]) / (SIDE * SIDE) != slot);
            }
        }
    }
}

/// Whether a soup that has been in `area` is far enough from the edge to be run, and to have a ship put back.
#[inline]
pub(super) fn has_room(area: Rect) -> bool {
    const GUARD: i64 = 6 * TILE.1;
    AREA.union(&area.grown(GUARD)) == AREA
}

/// A bit for each row that has a live cell.
#[inline]
pub(super) fn occupancy(rows: &SmallWindow) -> u16 {
    (0..16).fold(0, |all, y| all | u16::from(rows[y] != 0) << y)
}

/// The first live cell of some rows, in reading order.
#[inline]
pub(super) fn first_cell(rows: &SmallWindow) -> Option<(i64, i64)> {
    if rows.iter().fold(0, |any, row| any | row) == 0 {
        return None;
    }
    let y = occupancy(rows).trailing_zeros() as usize % 16;
    Some((rows[y].trailing_zeros().into(), y as i64))
}

/// The strips of the even tiles that hold part of `area`, and a bit for each such tile in a strip.
#[inline]
pub(super) fn tiles_of(area: Rect) -> (RangeInclusive<usize>, u64) {
    let index = |at: i64, size: i64| (at / size).clamp(0, SIDE as i64 - 1) as usize;
    let (top, bottom) = (index(area.y, TILE.1), index(area.bottom() - 1, TILE.1));
    (index(area.x, TILE.0)..=index(area.right() - 1, TILE.0), u64::MAX << top & u64::MAX >> (SIDE - 1 - bottom))
}

#[inline(always)]
fn run_with<S: Simd, L: Logic>(simd: S, logic: &L, words: &mut Words, lists: &mut Worklists) -> [[u32; RUN]; SLOTS] {
    let mut populations = [[0; RUN]; SLOTS];
    for generation in (0..RUN).step_by(2) {
        sweep::<S, L, true>(simd, logic, words, lists);
        sweep::<S, L, false>(simd, logic, words, lists);
        for (slot, populations) in populations.iter_mut().enumerate() {
            populations[generation] = sum(simd, &lists.totals[Parity::Odd as usize][slot]);
            populations[generation + 1] = sum(simd, &lists.totals[Parity::Even as usize][slot]);
        }
    }
    populations
}

#[inline(always)]
fn sum<S: Simd>(simd: S, lanes: &[u16; 16]) -> u32 {
    let pairs: u32x8<S> = u16x16::from_slice(simd, lanes).bitcast();
    ((pairs & 0xffff) + (pairs >> 16)).reduce_sum()
}
