//! One generation of a stack of rows, in SIMD.

use fearless_simd::{Level, prelude::*};

use super::layout::RowLayout;
use crate::forward::kernel::{Kernel, Logic, with_logic};
use crate::rule::Rule;
use crate::simd::dispatch;

#[derive(Clone)]
pub(super) struct RowStepper {
    pub layout: RowLayout,
    pub masks: Vec<u64>,
    /// Whether each row's ends are joined to each other.
    pub joined: bool,
    kernel: Kernel,
    level: Level,
}

/// The number of words in a vector.
pub(super) fn lanes(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::u64s::LEN
    }
    dispatch!(level, simd => of(simd))
}

impl RowStepper {
    pub fn new(layout: RowLayout, joined: bool, rule: &Rule, level: Level) -> RowStepper {
        RowStepper { layout, masks: layout.masks(), joined, kernel: Kernel::new(rule), level }
    }

    /// Steps `source`, whose rows are sealed, into `target`, which lacks its first and last row, and seals those.
    pub fn step(&self, source: &[u64], target: &mut [u64]) {
        with_logic!(&self.kernel, self.level, |simd, logic| self.step_with(simd, logic, source, target));
    }

    #[inline(always)]
    fn step_with<S: Simd, L: Logic>(&self, simd: S, logic: &L, source: &[u64], target: &mut [u64]) {
        let (layout, lanes) = (self.layout, S::u64s::LEN);
        let stride = layout.stride;
        let sweep = layout.sweep_rows * stride;
        for (index, target) in target.chunks_mut(sweep).enumerate() {
            let source = &source[index * sweep..][..target.len() + 2 * stride];
            for column in (0..layout.words).step_by(lanes) {
                sweep_column(simd, logic, source, target, stride, column);
            }
            for row in target.chunks_exact_mut(stride) {
                layout.seal_plainly(row, self.joined);
            }
        }
    }

    pub fn population(&self, rows: &[u64]) -> u64 {
        dispatch!(self.level, simd => self.population_with(simd, rows))
    }

    #[inline(always)]
    fn population_with<S: Simd>(&self, simd: S, rows: &[u64]) -> u64 {
        let lanes = S::u64s::LEN;
        let mut sums = S::u64s::splat(simd, 0);
        for row in rows.chunks_exact(self.layout.stride) {
            for (words, masks) in row[1..].chunks_exact(lanes).zip(self.masks.chunks_exact(lanes)) {
                sums += (S::u64s::from_slice(simd, words) & S::u64s::from_slice(simd, masks)).count_ones();
            }
        }
        sums.as_slice().iter().sum()
    }
}

/// Steps one vector of each row, from the top down.
#[inline(always)]
fn sweep_column<S: Simd, L: Logic>(
    simd: S,
    logic: &L,
    source: &[u64],
    target: &mut [u64],
    stride: usize,
    column: usize,
) {
    let lanes = S::u64s::LEN;
    macro_rules! row {
        ($row:expr) => {{
            let words = &$row[column..column + lanes + 2];
            let west = S::u64s::from_slice(simd, &words[..lanes]);
            logic.row(west, S::u64s::from_slice(simd, &words[1..=lanes]), S::u64s::from_slice(simd, &words[2..]))
        }};
    }
    let (first, rest) = source.split_at(2 * stride);
    let (mut above, mut middle) = (row!(first), row!(first[stride..]));
    // Two rows a turn need no moves between registers, and equal chunks let the compiler hoist its bounds checks.
    for (source, target) in rest.chunks_exact(2 * stride).zip(target.chunks_exact_mut(2 * stride)) {
        let (upper, lower) = (row!(source), row!(source[stride..]));
        let [first, second] = logic.next([above, middle, upper, lower]);
        first.store_slice(&mut target[column + 1..][..lanes]);
        second.store_slice(&mut target[stride + column + 1..][..lanes]);
        (above, middle) = (upper, lower);
    }
    if !target.len().is_multiple_of(2 * stride) {
        let last = target.len() - stride;
        let below = row!(rest[last..]);
        logic.next([above, middle, below, below])[0].store_slice(&mut target[last + column + 1..][..lanes]);
    }
}
