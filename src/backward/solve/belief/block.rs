//! One block's belief, and the messages that it sends.
//!
//! A block's state weighs the product of the messages from its four sides, or nothing if it is not allowed.
//! The reply to each side is the belief in that overlap, without what the side itself said, and divided by the
//! fourth root of the belief in each corner, which four messages would otherwise count over again.
//!
//! The eight states of the top row are the lanes of a vector.

use std::array::from_fn;

use fearless_simd::{Simd, f32x8, prelude::*};

use super::graph::AllowedStates;
use super::states::{CORNERS_OF, CORNERS_ON, OVERLAPS};

/// The logarithm of each state's weight, in steps of [`STEP`] bits, from [`FLOOR`] to 0.
pub(super) type Message = [i16; OVERLAPS];
pub(super) const STEP: f32 = 1.0 / 1024.0;
/// Left to sink further, messages that circle in a tight place come to rule out real parents.
const FLOOR: f32 = -10.0;

/// The share of its change that a message takes in one update. Undamped, they swing.
const DAMPING: f32 = 0.7;

/// What a block is told and has said.
#[derive(Clone)]
pub(super) struct Exchange<'a> {
    pub(super) allowed: &'a AllowedStates,
    /// All zeros from a side with no link.
    pub(super) received: [Message; 4],
    pub(super) sent: [Message; 4],
    pub(super) is_linked: [bool; 4],
}

/// The chances of a block's states, and of those of its sides and corners.
pub(crate) struct Belief {
    pub(crate) states: [f32; 512],
    pub(crate) sides: [[f32; OVERLAPS]; 4],
    pub(crate) corners: [[f32; 16]; 4],
    pub(crate) is_linked: [bool; 4],
    /// The logarithm of the weights' sum, in bits, before they were made chances.
    total: f32,
}

/// The lanes that each byte of [`AllowedStates`] keeps.
static LANES: [[f32; 8]; 256] = {
    let mut lanes = [[0.0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        lanes[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as f32;
        index += 1;
    }
    lanes
};

/// 2 to a message's power, to five digits, in a form that vectorises.
#[inline(always)]
fn weight(log: i16) -> f32 {
    let log = i32::from(log);
    let (whole, part) = (log >> 10, (log & 1023) as f32 * STEP);
    let power = 1.0 + part * (0.693_018_6 + part * (0.241_404_5 + part * (0.052_073_8 + part * 0.013_493_6)));
    f32::from_bits(power.to_bits().wrapping_add((whole << 23) as u32))
}

/// The logarithm in bits, to five places, in a form that vectorises. That of 0 is -127.
#[inline(always)]
fn log2(x: f32) -> f32 {
    let (whole, part) = ((x.to_bits() >> 23) as i32 - 127, f32::from_bits(x.to_bits() & 0x7f_ffff | 127 << 23) - 1.0);
    let tail = 0.415_412_6 + part * (-0.194_408_2 + part * 0.045_878_7);
    whole as f32 + part * (1.441_825_5 + part * (-0.708_682_1 + part * tail))
}

/// Folds an array lane by lane, and then across the lanes.
#[inline(always)]
fn sum<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let mut sums = f32x8::splat(simd, 0.0);
    for values in values.chunks_exact(8) {
        sums += f32x8::from_slice(simd, values);
    }
    sums.reduce_sum()
}

/// The sums of neighbouring lanes, of one vector and then the other.
#[inline(always)]
fn pair_sums<S: Simd>(first: f32x8<S>, second: f32x8<S>) -> f32x8<S> {
    first.unzip_low(second) + first.unzip_high(second)
}

impl Belief {
    /// The block must allow some state.
    #[inline(always)]
    pub(super) fn of<S: Simd>(simd: S, exchange: &Exchange) -> Belief {
        let mut heard = [[0.0; OVERLAPS]; 4];
        for (heard, &log) in heard.as_flattened_mut().iter_mut().zip(exchange.received.as_flattened()) {
            *heard = weight(log);
        }
        let zero = f32x8::splat(simd, 0.0);
        let (mut left, mut right) = ([zero; 16], [zero; 16]);
        for rows in 0..16 {
            left[rows] = f32x8::from_fn(
                simd,
                #[inline(always)]
                |top| heard[2][4 * rows + (top & 3)],
            );
            right[rows] = f32x8::from_fn(
                simd,
                #[inline(always)]
                |top| heard[3][4 * rows + (top >> 1)],
            );
        }
        let (mut states, mut sides) = ([0.0; 512], [[0.0; OVERLAPS]; 4]);
        let (mut top_sums, mut left_sums, mut right_sums) = ([zero; 8], [zero; 16], [zero; 16]);
        for bottom in 0..8 {
            let mut weights = [zero; 8];
            for middle in 0..8 {
                let (rows, on_left, on_right) =
                    (8 * bottom + middle, 4 * (bottom & 3) + (middle & 3), 4 * (bottom >> 1) + (middle >> 1));
                let weight = f32x8::from_slice(simd, &LANES[usize::from(exchange.allowed[rows])])
                    * (f32x8::from_slice(simd, &heard[0][8 * middle..][..8]) * heard[1][rows])
                    * (left[on_left] * right[on_right]);
                weight.store_slice(&mut states[8 * rows..][..8]);
                weights[middle] = weight;
                top_sums[middle] += weight;
                left_sums[on_left] += weight;
                right_sums[on_right] += weight;
            }
            let [a, b, c, d, e, f, g, h] = weights;
            let sums =
                pair_sums(pair_sums(pair_sums(a, b), pair_sums(c, d)), pair_sums(pair_sums(e, f), pair_sums(g, h)));
            sums.store_slice(&mut sides[1][8 * bottom..][..8]);
        }
        for rows in 0..8 {
            top_sums[rows].store_slice(&mut sides[0][8 * rows..][..8]);
            pair_sums(right_sums[2 * rows], right_sums[2 * rows + 1]).store_slice(&mut sides[3][8 * rows..][..8]);
        }
        for rows in 0..16 {
            let (dead, live) = left_sums[rows].split();
            (dead + live).store_slice(&mut sides[2][4 * rows..][..4]);
        }
        let total = sum(simd, &sides[0]);
        let scale = total.recip();
        for chance in sides.as_flattened_mut() {
            *chance *= scale;
        }
        for chance in &mut states {
            *chance *= scale;
        }
        let mut corners = [[0.0; 16]; 4];
        for column in 0..2 {
            let side = &sides[2 + column];
            for state in 0..16 {
                corners[column][state] = (side[state] + side[state + 16]) + (side[state + 32] + side[state + 48]);
                corners[2 + column][state] =
                    (side[4 * state] + side[4 * state + 1]) + (side[4 * state + 2] + side[4 * state + 3]);
            }
        }
        Belief { states, sides, corners, is_linked: exchange.is_linked, total: log2(total) }
    }

    /// Whether four blocks share a corner. At a wall, fewer do, and it is no region of its own.
    #[inline(always)]
    pub(crate) fn is_shared(&self, corner: usize) -> bool {
        self.is_linked[corner / 2] && self.is_linked[2 + corner % 2]
    }

    /// The chance that the centre is live.
    pub(crate) fn centre(&self) -> f32 {
        self.corners[0][8..].iter().sum::<f32>().min(1.0)
    }

    /// The block's next messages, and how far each is from rest, in bits on average.
    #[inline(always)]
    pub(super) fn reply<S: Simd>(&self, simd: S, exchange: &Exchange) -> ([Message; 4], [f32; 4]) {
        let mut divisors = [[0.0; 16]; 4];
        for (corner, divisors) in divisors.iter_mut().enumerate() {
            let power = if self.is_shared(corner) { 0.25 } else { 0.0 };
            for (divisor, &chance) in divisors.iter_mut().zip(&self.corners[corner]) {
                *divisor = power * log2(chance);
            }
        }
        let (mut messages, mut residual) = (exchange.sent, [0.0; 4]);
        for side in (0..4).filter(|&side| self.is_linked[side]) {
            let (chances, [first, second]) = (&self.sides[side], CORNERS_ON[side]);
            let mut logs = match side / 2 {
                0 => spread::<0>(&divisors[first], &divisors[second]),
                _ => spread::<1>(&divisors[first], &divisors[second]),
            };
            for (state, log) in logs.iter_mut().enumerate() {
                let reply = log2(chances[state]) - f32::from(exchange.received[side][state]) * STEP - *log;
                *log = if chances[state] > 0.0 { reply } else { f32::MIN };
            }
            normalise(simd, &mut logs);
            let mut changes = [0.0; OVERLAPS];
            for (state, log) in logs.iter_mut().enumerate() {
                let old = f32::from(exchange.sent[side][state]) * STEP;
                changes[state] = *log - old;
                *log = old + DAMPING * changes[state];
            }
            let mean = weighted(simd, chances, &changes);
            for change in &mut changes {
                *change = (*change - mean).abs();
            }
            residual[side] = weighted(simd, chances, &changes);
            normalise(simd, &mut logs);
            for (message, log) in messages[side].iter_mut().zip(logs) {
                // Adding 1.5 x 2^23 leaves the nearest integer in the lowest bits.
                *message = (log / STEP + 12_582_912.0).to_bits() as i16;
            }
        }
        (messages, residual)
    }

    /// The block's share of Kikuchi's entropy, in bits, once the messages are at rest.
    #[inline(always)]
    pub(super) fn entropy<S: Simd>(&self, simd: S, exchange: &Exchange) -> f32 {
        let mut entropy = self.total;
        for side in (0..4).filter(|&side| self.is_linked[side]) {
            let mut logs = [0.0; OVERLAPS];
            for (state, log) in logs.iter_mut().enumerate() {
                let both = f32::from(exchange.received[side][state]) + f32::from(exchange.sent[side][state]);
                *log = log2(self.sides[side][state]) - both * STEP;
            }
            entropy += weighted(simd, &self.sides[side], &logs) / 2.0;
        }
        for corner in (0..4).filter(|&corner| self.is_shared(corner)) {
            entropy -= weighted(simd, &self.corners[corner], &from_fn(|state| log2(self.corners[corner][state]))) / 4.0;
        }
        entropy
    }
}

/// For each state of an overlap of two rows (0) or two columns (1), the sum of its corners' entries.
#[inline(always)]
fn spread<const AXIS: usize>(first: &[f32; 16], second: &[f32; 16]) -> [f32; OVERLAPS] {
    let mut sums = [0.0; OVERLAPS];
    macro_rules! each_eight {
        ($($eight:literal)*) => {$(
            for state in 8 * $eight..8 * $eight + 8 {
                let [one, other] = CORNERS_OF[AXIS][state];
                sums[state] = first[usize::from(one)] + second[usize::from(other)];
            }
        )*};
    }
    each_eight!(0 1 2 3 4 5 6 7);
    sums
}

#[inline(always)]
fn weighted<S: Simd, const N: usize>(simd: S, chances: &[f32; N], values: &[f32; N]) -> f32 {
    let mut products = *values;
    for (product, chance) in products.iter_mut().zip(chances) {
        *product *= chance;
    }
    sum(simd, &products)
}

/// Shifts the greatest logarithm to 0, and raises the least to the floor.
#[inline(always)]
fn normalise<S: Simd>(simd: S, logs: &mut [f32; OVERLAPS]) {
    let mut greatest = f32x8::splat(simd, f32::MIN);
    for logs in logs.chunks_exact(8) {
        greatest = greatest.max(f32x8::from_slice(simd, logs));
    }
    let greatest = greatest.reduce_max();
    for logs in logs.chunks_exact_mut(8) {
        (f32x8::from_slice(simd, logs) - greatest).max(FLOOR).store_slice(logs);
    }
}
