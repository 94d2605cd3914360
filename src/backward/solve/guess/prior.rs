//! What a rule's patterns tend to look like, learnt by running a few soups.
//!
//! Parents that resemble evolved soup are sparse, and usually have parents of their own.

use std::sync::Arc;

use crate::backward::problem::{Fates, Stepper};
use crate::backward::solve::belief::states::{left_columns, overlaps};
use crate::backward::solve::per_rule::PerRule;
use crate::{Rule, Symmetry};

/// Soups of these densities are run for [`AGE`] generations, after which their noise has gone.
const DENSITIES: [f32; 8] = [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6];
const AGE: usize = 4;
/// Added to every count. No block is ruled out, since a target need not have come from a soup.
const SMOOTHING: f32 = 0.35;

pub(super) struct Prior {
    /// Each 3x3 block's share of a board's log probability, in bits: its own, less what its
    /// neighbours also count.
    pub(super) blocks: [f32; 512],
    /// The log odds that a cell is live.
    pub(super) live: f32,
}

impl Prior {
    pub(super) fn of(rule: Rule) -> Arc<Self> {
        static PRIORS: PerRule<Prior> = PerRule::new();
        PRIORS.get(rule, || Self::learn(&Stepper::new(rule)))
    }

    fn learn(stepper: &Stepper) -> Self {
        let counts = symmetric(&stepper.fates, count_blocks(stepper));
        let total: f32 = counts.iter().sum();
        let corners = |block: usize| [0, 1, 3, 4].map(|shift| left_columns(block >> shift) & 15);
        let (mut sides, mut squares, mut live) = ([[0.0; 64]; 4], [[0.0; 16]; 4], 0.0);
        for (block, count) in counts.iter().enumerate() {
            for part in 0..4 {
                sides[part][overlaps(block)[part]] += count / total;
                squares[part][corners(block)[part]] += count / total;
            }
            live += (block >> 4 & 1) as f32 * count;
        }
        let blocks = std::array::from_fn(|block| {
            let shared = (0..4).map(|part| {
                f32::log2(sides[part][overlaps(block)[part]]) / 2.0
                    - f32::log2(squares[part][corners(block)[part]]) / 4.0
            });
            (counts[block] / total).log2() - shared.sum::<f32>()
        });
        Self { blocks, live: (live / (total - live)).log2() }
    }
}

fn count_blocks(stepper: &Stepper) -> [f32; 512] {
    let mut counts = [SMOOTHING; 512];
    let mut random = fastrand::Rng::with_seed(0);
    for density in DENSITIES {
        let soup = std::array::from_fn(|_| (0..64).fold(0, |row, x| row | u64::from(random.f32() < density) << x));
        let rows = (0..AGE).fold(soup, |rows, _| stepper.torus(&rows));
        for (y, x) in (0..64).flat_map(|y| (0..64).map(move |x| (y, x))) {
            counts[(0..3).map(|dy| (rows[(y + dy) % 64].rotate_right(x) as usize & 7) << (3 * dy)).sum::<usize>()] +=
                1.0;
        }
    }
    counts
}

/// Pools the counts of blocks that the rule cannot tell apart, which is as good as more soups.
fn symmetric(fates: &Fates, mut counts: [f32; 512]) -> [f32; 512] {
    for mirror in [Symmetry::FLIP_X, Symmetry::FLIP_Y, Symmetry::TRANSPOSE] {
        let image =
            |block: usize| (0..9).fold(0, |image, cell| image | (block >> cell & 1) << mirror.apply_in_square(3, cell));
        if (0..512).all(|block| fates[block] == fates[image(block)]) {
            counts = std::array::from_fn(|block| counts[block] + counts[image(block)]);
        }
    }
    counts
}
