//! Stepping only the rows of a tile that may change, for rules whose logic costs more than finding those rows.
//!
//! What is awake in a tile is mostly one ship or one oscillator. A step notes which strips of four rows it changed,
//! and the next covers what those can reach with a window of 16 rows if it can.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x8};

use super::rows::{TileRows, lined_up, margin};
use crate::forward::kernel::Logic;

/// The strips that a tile's last step may change in the next, a bit each: in the tile itself, and in those that read
/// it from beside, from above or below, and from the diagonal. A tile that sleeps keeps them, which only wastes work.
pub(super) type Reach = [u8; 4];

/// The reach of a tile that was edited. No step gives it.
pub(super) const EDITED: Reach = [u8::MAX; 4];

/// The first strip of a window that holds all these `strips`, if there is one.
#[inline(always)]
pub(super) fn window_over(strips: u8) -> Option<usize> {
    let first = strips.trailing_zeros().min(4);
    (strips >> first < 16).then_some(first as usize)
}

/// Overwrites four strips of `target`, from the `first`, with the next generation of the first of `around`.
#[inline(always)]
pub(super) fn step<S: Simd, L: Logic, const FORWARD: bool>(
    simd: S,
    logic: &L,
    [own, beside, level, diagonal]: [&TileRows; 4],
    first: usize,
    target: &mut TileRows,
) -> Reach {
    let own = window::<S, FORWARD>(simd, own, level, first);
    let beside = window::<S, FORWARD>(simd, beside, diagonal, first);
    macro_rules! row {
        ($k:literal) => {
            lined_up::<S, L, FORWARD>(logic, own[$k], beside[$k])
        };
    }
    let next = logic.next([row!(0), row!(1), row!(2), row!(3)]);

    let cells = &mut target.0.as_flattened_mut()[first..];
    let changed = (next[0] ^ pair(simd, cells, 0, 16)) | (next[1] ^ pair(simd, cells, 8, 24));
    for (next, at) in next.into_iter().zip([0, 8]) {
        let (upper, lower) = next.split();
        upper.store_slice(&mut cells[at..at + 4]);
        lower.store_slice(&mut cells[at + 16..at + 20]);
    }
    let halves = |both: u8| [(both & 15) << first, both >> 4 << first];
    spread::<FORWARD>(halves(occupied(changed)), halves(occupied(changed & margin(FORWARD))))
}

/// The reach of a step of a whole tile, from the changes to the upper and to the lower two rows of each strip.
#[inline(always)]
pub(super) fn reach<S: Simd, const FORWARD: bool>([upper, lower]: [u32x8<S>; 2]) -> Reach {
    let margin = margin(FORWARD);
    spread::<FORWARD>([occupied(upper), occupied(lower)], [occupied(upper & margin), occupied(lower & margin)])
}

/// The reach of changes, given as the strips that have one in their upper and in their lower two rows.
#[inline(always)]
fn spread<const FORWARD: bool>(anywhere: [u8; 2], in_margin: [u8; 2]) -> Reach {
    // The next step goes the other way.
    let down = |[upper, lower]: [u8; 2]| match FORWARD {
        true => (upper | lower | lower << 1, lower >> 7),
        false => (upper | lower | upper >> 1, upper << 7),
    };
    let ((own, level), (beside, diagonal)) = (down(anywhere), down(in_margin));
    [own, beside, level, diagonal]
}

/// The six rows that each of four strips reads, from strip `first` on. Vector `k` has rows `k` and `k + 2` of them.
#[inline(always)]
fn window<S: Simd, const FORWARD: bool>(simd: S, own: &TileRows, other: &TileRows, first: usize) -> [u32x8<S>; 4] {
    let cells = &own.0.as_flattened()[first..];
    let at = if FORWARD { [0, 8, 16, 24, 1, 9] } else { [15, 23, 0, 8, 16, 24] };
    let [a, b, c, d] = [
        pair(simd, cells, at[0], at[2]),
        pair(simd, cells, at[1], at[3]),
        pair(simd, cells, at[2], at[4]),
        pair(simd, cells, at[3], at[5]),
    ];
    // The strip at the tile's end has read two wrong rows, in place of the other tile's.
    let lanes = u32x8::load_array(simd, if FORWARD { [9, 9, 9, 9, 9, 9, 9, 4] } else { [0, 9, 9, 9, 9, 9, 9, 9] });
    let is_beyond = lanes.simd_eq(first as u32);
    macro_rules! mended {
        ($rows:ident, $y:literal) => {
            is_beyond.select(u32x8::splat(simd, other.get($y)), $rows)
        };
    }
    if FORWARD { [a, b, mended!(c, 0), mended!(d, 1)] } else { [mended!(a, 30), mended!(b, 31), c, d] }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, cells: &[u32], low: usize, high: usize) -> u32x8<S> {
    u32x4::from_slice(simd, &cells[low..low + 4]).combine(u32x4::from_slice(simd, &cells[high..high + 4]))
}

/// A bit for each lane that is not zero.
#[inline(always)]
fn occupied<S: Simd>(rows: u32x8<S>) -> u8 {
    !(rows.simd_eq(0).to_bitmask() as u8)
}
