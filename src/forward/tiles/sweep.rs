//! The inner loop: one generation of the tiles that are due.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x8};

use super::halves::{self, EDITED, Reach};
use super::rows::{TileRows, lined_up, margin, population};
use super::store::{Links, TileIndex};
use crate::forward::kernel::{Kernel, Logic, with_logic};

/// What every thread reads during one generation.
pub(super) struct Previous<'a> {
    pub level: Level,
    pub kernel: &'a Kernel,
    /// Whether the links point east and south, as they do from an even generation.
    pub forward: bool,
    pub counting: bool,
    pub rows: &'a [TileRows],
    pub links: &'a [Links],
    pub reaches: &'a [Reach],
}

/// One thread's share of a generation: the tiles from `first` on, where `first` is a multiple of 64.
pub(super) struct Share<'a> {
    pub first: usize,
    /// A bit for each tile of the share, cleared as the tile is stepped.
    pub due: &'a mut [u64],
    /// The tiles as they were a generation before the previous one, to be overwritten.
    pub rows: &'a mut [TileRows],
    pub populations: &'a mut [u16],
    pub reaches: &'a mut [Reach],
    /// A bit for each tile of the plane, set if it must be stepped in the next generation.
    pub woken: &'a mut [u64],
    /// Tiles that woke a neighbour that does not exist, with which of their links they woke.
    pub spilled: &'a mut Vec<(TileIndex, [bool; 3])>,
}

/// What a share amounted to.
#[derive(Clone, Copy, Default)]
pub(super) struct Swept {
    pub tiles: u64,
    /// The rise in population over two generations, if counting.
    pub growth: i64,
}

#[inline]
pub(super) fn sweep(previous: &Previous, share: &mut Share) -> Swept {
    let Previous { kernel, level, .. } = *previous;
    if previous.forward {
        with_logic!(kernel, level, |simd, logic| sweep_with::<_, _, true>(simd, logic, previous, share))
    } else {
        with_logic!(kernel, level, |simd, logic| sweep_with::<_, _, false>(simd, logic, previous, share))
    }
}

#[inline(always)]
fn sweep_with<S: Simd, L: Logic, const FORWARD: bool>(
    simd: S,
    logic: &L,
    previous: &Previous,
    share: &mut Share,
) -> Swept {
    let (first, due, targets, woken) = (share.first, &mut *share.due, &mut *share.rows, &mut *share.woken);
    let (rows, counting) = (previous.rows, previous.counting);
    let (links, populations) = (&previous.links[..rows.len()], &mut share.populations[..targets.len()]);
    let mut swept = Swept::default();
    for (word, due) in due.iter_mut().enumerate() {
        if *due == 0 {
            continue;
        }
        let (mut waiting, mut changed) = (std::mem::take(due), 0);
        swept.tiles += u64::from(waiting.count_ones());
        while waiting != 0 {
            let bit = waiting.trailing_zeros();
            waiting &= waiting - 1;
            let local = 64 * word + bit as usize;
            let (own, linked) = (&rows[first + local], links[first + local]);
            let [beside, level, diagonal] = linked;
            let around = [own, &rows[beside as usize], &rows[level as usize], &rows[diagonal as usize]];
            let target = &mut targets[local];
            let (is_changed, wakes) = if L::IS_COSTLY {
                let reach = |tile: usize, reader: usize| previous.reaches[tile][reader];
                let strips = reach(first + local, 0)
                    | reach(beside as usize, 1)
                    | reach(level as usize, 2)
                    | reach(diagonal as usize, 3);
                // An edit is overwritten even if what is read has not changed.
                let strips = if share.reaches[local] == EDITED { u8::MAX } else { strips };
                let reach @ [own, beside, level, diagonal] = match halves::window_over(strips) {
                    Some(first) => halves::step::<S, L, FORWARD>(simd, logic, around, first, target),
                    None => halves::reach::<S, FORWARD>(step::<S, L, FORWARD>(simd, logic, around, target)),
                };
                share.reaches[local] = reach;
                (own != 0, [beside != 0, level != 0, diagonal != 0])
            } else {
                let [upper, lower] = step::<S, L, FORWARD>(simd, logic, around, target);
                let (edge, margin) = (if FORWARD { lower[7] } else { upper[0] }, margin(FORWARD));
                (any(simd, upper | lower), [any(simd, (upper | lower) & margin), edge != 0, edge & margin != 0])
            };
            if counting {
                let population = population(target.vectors(simd));
                swept.growth += i64::from(population) - i64::from(populations[local]);
                populations[local] = population;
            }
            let bits = [wake(wakes[0], beside), wake(wakes[1], level), wake(wakes[2], diagonal)];
            changed |= u64::from(is_changed) << bit;
            // Tile 0 stands for those that do not exist.
            let is_spilled = if woken.len() == 1 {
                // In memory, each of a small pattern's wakes would wait for the one before.
                let all = bits[0] | bits[1] | bits[2];
                changed |= all;
                all & 1 != 0
            } else {
                for (tile, bit) in linked.into_iter().zip(bits) {
                    woken[tile as usize / 64] |= bit;
                }
                woken[0] & 1 != 0
            };
            if is_spilled {
                woken[0] &= !1;
                share.spilled.push(((first + local) as TileIndex, bits.map(|bit| bit != 0)));
            }
        }
        woken[first / 64 + word] |= changed;
    }
    woken[0] &= !1;
    swept
}

/// Overwrites `target` with the next generation of a tile, from itself and its neighbours: beside it, above or below
/// it, and diagonal. Returns the changes to the upper and to the lower two of each four rows.
#[inline(always)]
fn step<S: Simd, L: Logic, const FORWARD: bool>(
    simd: S,
    logic: &L,
    around: [&TileRows; 4],
    target: &mut TileRows,
) -> [u32x8<S>; 2] {
    let [own, beside, level, diagonal] = around;
    macro_rules! inner {
        ($k:literal) => {
            lined_up::<S, L, FORWARD>(logic, load(simd, own, $k), load(simd, beside, $k))
        };
    }
    // The rows four further on, of which the last comes from the next tile.
    macro_rules! outer {
        ($k:literal) => {
            lined_up::<S, L, FORWARD>(
                logic,
                slide::<S, FORWARD>(load(simd, own, $k), load(simd, level, $k)),
                slide::<S, FORWARD>(load(simd, beside, $k), load(simd, diagonal, $k)),
            )
        };
    }
    let [a, b, c, d, e, f] = if FORWARD {
        [inner!(0), inner!(1), inner!(2), inner!(3), outer!(0), outer!(1)]
    } else {
        [outer!(2), outer!(3), inner!(0), inner!(1), inner!(2), inner!(3)]
    };
    let ([first, second], [third, fourth]) = (logic.next([a, b, c, d]), logic.next([c, d, e, f]));
    let upper = (first ^ load(simd, target, 0)) | (second ^ load(simd, target, 1));
    let lower = (third ^ load(simd, target, 2)) | (fourth ^ load(simd, target, 3));
    for (vector, rows) in [first, second, third, fourth].iter().zip(&mut target.0) {
        vector.store_slice(rows);
    }
    [upper, lower]
}

#[inline(always)]
fn load<S: Simd>(simd: S, rows: &TileRows, vector: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &rows.0[vector])
}

#[inline(always)]
fn slide<S: Simd, const FORWARD: bool>(own: u32x8<S>, other: u32x8<S>) -> u32x8<S> {
    if FORWARD { own.slide::<1>(other) } else { other.slide::<7>(own) }
}

#[inline(always)]
fn wake(woken: bool, tile: TileIndex) -> u64 {
    u64::from(woken) << (tile % 64)
}

#[inline(always)]
fn any<S: Simd>(simd: S, cells: u32x8<S>) -> bool {
    cells.simd_eq(u32x8::splat(simd, 0)).to_bitmask() != 0xff
}
