//! The inner loop of belief propagation: updates eight 3x3 blocks at once, one a lane.
//!
//! A block has 512 states; bit `3 * row + column` is a cell. It shares six cells with the block on
//! each side, and a message weighs the 64 states of those six, numbered in reading order. Messages
//! that circle a 2x2 corner would count its evidence again, so each is divided by a power of the
//! belief in its two corners. A power of 1/4 gives the fixed points of Kikuchi's approximation
//! (Yedidia, Freeman and Weiss's generalised belief propagation); a little less converges sooner.
//!
//! A positive float's bits are nearly its logarithm, so powers and quotients are integer work.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use crate::backward::solve::belief::states::{CORNERS_OF, CORNERS_ON, OVERLAPS, overlaps};

pub(super) const LANES: usize = 8;
/// Each message's greatest weight, and its range in bits. Together with [`MOST_ODDS`] they keep
/// every product clear of overflow and of subnormal floats, which are slow.
pub(super) const FULL_WEIGHT: f32 = 16384.0;
const WEIGHT_RANGE: i32 = 24;
/// The strongest log odds that a block may be given, in bits.
pub(super) const MOST_ODDS: f32 = 40.0;

/// What doubling a float adds to its bits.
const DOUBLING: i32 = 1 << 23;

/// What a block's states weigh before any message, and what becomes of their centres.
pub(super) struct Weights {
    pub(super) prior: [f32; 512],
    /// Whether the centre is dead and whether it is live a generation on, as 0 or 1.
    pub(super) fate: [[f32; 2]; 512],
    /// The power of a corner's belief that messages are divided by.
    pub(super) correction: f32,
}

/// Log odds, in bits, that the centre is live now and a generation on.
pub(super) struct Odds<S: Simd> {
    pub(super) centre: f32x8<S>,
    pub(super) child: f32x8<S>,
}

#[inline(always)]
fn bits<S: Simd>(x: f32x8<S>) -> i32x8<S> {
    x.bitcast()
}

#[inline(always)]
fn log_ratio<S: Simd>(live: f32x8<S>, dead: f32x8<S>) -> f32x8<S> {
    (bits(live) - bits(dead)).to_float::<f32x8<S>>() * (1.0 / DOUBLING as f32)
}

/// Weights for dead and for live with the given log odds.
#[inline(always)]
fn weights_of<S: Simd>(simd: S, odds: f32x8<S>) -> [f32x8<S>; 2] {
    let half: i32x8<S> = (odds * (DOUBLING / 2) as f32).to_int();
    let one = bits(f32x8::splat(simd, 1.0));
    [(one - half).bitcast(), (one + half).bitcast()]
}

/// Writes the messages that the blocks send, side after side, and returns their beliefs.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "the indices are cell states, and are used as such")]
pub(super) fn update<S: Simd>(
    simd: S,
    weights: &Weights,
    given: Odds<S>,
    received: &[[f32x8<S>; OVERLAPS]; 4],
    sent: &mut [f32; 4 * OVERLAPS * LANES],
) -> Odds<S> {
    let zero = f32x8::splat(simd, 0.0);
    let centre = weights_of(simd, given.centre);
    let child = weights_of(simd, given.child);
    let mut beliefs = [[zero; OVERLAPS]; 4];
    let mut fates = [zero; 2];
    // With the middle row and column fixed, the four corners' 16 states share 16 message entries.
    for cross in 0..32 {
        let base = (cross & 1) << 1 | (cross >> 1 & 7) << 3 | (cross >> 4) << 7;
        let own = centre[base >> 4 & 1];
        let given = [child[0] * own, child[1] * own];
        let first = overlaps(base);
        let mut sums = [[zero; 4]; 4];
        let mut fate_sums = [zero; 2];
        macro_rules! each_corner_state {
            ($($corners:literal)*) => {$({
                const CORNERS: usize = $corners;
                const BLOCK: usize = spread(CORNERS);
                const AT: [usize; 4] = overlaps(BLOCK);
                let block = (base + BLOCK) & 511;
                let fate = weights.fate[block];
                let belief = given[fate[1].to_bits() as usize >> 23 & 1] * weights.prior[block]
                    * (received[0][first[0] + AT[0]] * received[1][first[1] + AT[1]])
                    * (received[2][first[2] + AT[2]] * received[3][first[3] + AT[3]]);
                sums[0][CORNERS & 3] += belief;
                sums[1][CORNERS >> 2] += belief;
                sums[2][CORNERS & 1 | CORNERS >> 1 & 2] += belief;
                sums[3][CORNERS >> 1 & 1 | CORNERS >> 2 & 2] += belief;
                fate_sums[0] = belief.mul_add(fate[0], fate_sums[0]);
                fate_sums[1] = belief.mul_add(fate[1], fate_sums[1]);
            })*};
        }
        each_corner_state!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        for side in 0..4 {
            let offsets = if side < 2 { ROW_CORNERS[side] } else { COLUMN_CORNERS[side - 2] };
            for corners in 0..4 {
                beliefs[side][first[side] + offsets[corners]] += sums[side][corners];
            }
        }
        fates = [fates[0] + fate_sums[0], fates[1] + fate_sums[1]];
    }

    // The 2x2 corners, in reading order.
    let mut corners = [[zero; 16]; 4];
    for half in 0..2 {
        for rows in 0..16 {
            let pairs = (rows & 3) | (rows >> 2) << 3;
            let belief = &beliefs[half];
            corners[2 * half][rows] = (belief[pairs] + belief[pairs + 4]) + (belief[pairs + 32] + belief[pairs + 36]);
            let pairs = pairs << 1;
            corners[2 * half + 1][rows] = (belief[pairs] + belief[pairs + 1]) + (belief[pairs + 8] + belief[pairs + 9]);
        }
    }
    let mut states = [zero; 2];
    for rows in 0..16 {
        states[rows >> 3] += corners[0][rows];
    }
    let mut divisors = [[i32x8::splat(simd, 0); 16]; 4];
    for corner in 0..4 {
        for rows in 0..16 {
            let log: f32x8<S> = (bits(corners[corner][rows]) - 127 * DOUBLING).to_float();
            divisors[corner][rows] = (log * weights.correction).to_int();
        }
    }

    for side in 0..4 {
        let [first, second] = CORNERS_ON[side];
        let logs = &mut beliefs[side];
        let mut greatest = i32x8::splat(simd, i32::MIN);
        for state in 0..OVERLAPS {
            let [one, other] = CORNERS_OF[side / 2][state];
            let log = bits(logs[state])
                - bits(received[side][state])
                - (divisors[first][usize::from(one & 15)] + divisors[second][usize::from(other & 15)]);
            greatest = greatest.max(log);
            logs[state] = log.bitcast();
        }
        let least = greatest - WEIGHT_RANGE * DOUBLING;
        let scale = bits(f32x8::splat(simd, FULL_WEIGHT)) - greatest;
        for (state, log) in logs.iter().enumerate() {
            let weight: f32x8<S> = (bits(*log).max(least) + scale).bitcast();
            weight.store_slice(&mut sent[(side * OVERLAPS + state) * LANES..][..LANES]);
        }
    }
    Odds {
        centre: log_ratio(states[1], states[0]),
        // A rule may never give one of the fates.
        child: log_ratio(fates[1] + f32::MIN_POSITIVE, fates[0] + f32::MIN_POSITIVE),
    }
}

/// The block whose corner cells are the four given bits.
const fn spread(corners: usize) -> usize {
    corners & 1 | (corners & 2) << 1 | (corners & 4) << 4 | (corners & 8) << 5
}

/// What its two corner cells add to the state of the top and bottom, and left and right, overlaps.
const ROW_CORNERS: [[usize; 4]; 2] = [[0, 1, 4, 5], [0, 8, 32, 40]];
const COLUMN_CORNERS: [[usize; 4]; 2] = [[0, 1, 16, 17], [0, 2, 32, 34]];
