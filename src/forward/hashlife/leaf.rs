//! Leaves of 16x16 cells, and the base case that steps four of them at once.
//!
//! Word `k` of a leaf holds rows `k`, `k + 4`, `k + 8` and `k + 12`, from its low bits up, with a row's low bit on
//! the left. Four leaves so zip into four vectors of eight 32-cell rows in which a row's neighbours above and below
//! are the same lane of another vector, and a generation needs only two moves across lanes.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{prelude::*, u16x16, u32x4, u32x8};

use super::node::{Id, TableEntry, mix};
use super::region::read_at_once;
use crate::forward::kernel::Logic;
use crate::forward::tiles::step_alone;

pub(super) type LeafCells = [u64; 4];

pub(super) const LEAF_LEVEL: u32 = 4;

/// A leaf as its table holds it.
pub(super) type StoredLeaf = [AtomicU64; 4];

impl TableEntry for StoredLeaf {
    type Key = LeafCells;

    #[inline(always)]
    fn fill(&self, key: LeafCells) {
        (0..4).for_each(|at| self[at].store(key[at], Relaxed));
    }

    #[inline(always)]
    #[expect(unsafe_code)]
    fn key(&self) -> LeafCells {
        // SAFETY: see `TableEntry`.
        unsafe { read_at_once(self) }
    }

    #[inline(always)]
    fn same(&self, key: &LeafCells) -> bool {
        self.key() == *key
    }

    #[inline(always)]
    fn hash(key: &LeafCells) -> u64 {
        mix(mix(key[0], key[1]), mix(key[2], key[3]).rotate_left(32))
    }

    #[inline(always)]
    fn id(number: u32) -> Id {
        Id::leaf(number)
    }
}

/// The word and the bit at which row `y` of an 8x8 quarter starts.
fn place(quarter: usize, y: usize) -> (usize, usize) {
    let row = quarter / 2 * 8 + y;
    (row % 4, row / 4 * 16 + quarter % 2 * 8)
}

/// The leaf made of four 8x8 squares, in each of which bit `8 * y + x` is the cell (x, y).
pub(super) fn from_quarters(quarters: [u64; 4]) -> LeafCells {
    let mut leaf = [0; 4];
    for (quarter, bits) in quarters.into_iter().enumerate() {
        for (y, row) in bits.to_le_bytes().into_iter().enumerate() {
            let (word, bit) = place(quarter, y);
            leaf[word] |= u64::from(row) << bit;
        }
    }
    leaf
}

/// The inverse of [`from_quarters`].
pub(super) fn to_quarters(leaf: &LeafCells) -> [u64; 4] {
    std::array::from_fn(|quarter| {
        u64::from_le_bytes(std::array::from_fn(|y| {
            let (word, bit) = place(quarter, y);
            (leaf[word] >> bit) as u8
        }))
    })
}

/// The middle of the 32x32 square that four leaves make, up to 8 generations on.
#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    logic: &impl Logic,
    [nw, ne, sw, se]: [&LeafCells; 4],
    generations: u32,
) -> LeafCells {
    let (north, south) = (side_by_side(simd, nw, ne), side_by_side(simd, sw, se));
    let mut rows = [
        north[0].combine(south[0]),
        north[1].combine(south[1]),
        north[2].combine(south[2]),
        north[3].combine(south[3]),
    ];
    for _ in 0..generations {
        rows = step_alone(logic, rows);
    }
    let [a, b, c, d] = rows;
    bytemuck::cast(simd.narrow_u32x8(middle(a).combine(middle(b)), middle(c).combine(middle(d))).to_array())
}

#[inline(always)]
fn side_by_side<S: Simd>(simd: S, west: &LeafCells, east: &LeafCells) -> [u32x4<S>; 4] {
    let (west, east) =
        (u16x16::load_array(simd, bytemuck::cast(*west)), u16x16::load_array(simd, bytemuck::cast(*east)));
    let (low, high) = west.interleave(east);
    let ((a, b), (c, d)) = (low.bitcast::<u32x8<S>>().split(), high.bitcast::<u32x8<S>>().split());
    [a, b, c, d]
}

/// The four middle rows, with their middle 16 cells in the low bits.
#[inline(always)]
fn middle<S: Simd>(rows: u32x8<S>) -> u32x4<S> {
    let (north, south) = (rows >> 8).split();
    north.slide::<2>(south)
}
