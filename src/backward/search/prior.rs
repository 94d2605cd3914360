//! What a rule's patterns tend to look like, learnt by running a few soups.
//!
//! Parents that resemble evolved soup are sparse, and usually have parents of their own.

use crate::Symmetry;
use crate::backward::belief::states::{left_columns, overlaps};
use crate::backward::problem::Fates;

const SIDE: usize = 64;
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
    pub(super) fn of(fates: &Fates) -> Self {
        let counts = symmetric(fates, count_blocks(fates));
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

fn count_blocks(fates: &Fates) -> [f32; 512] {
    let mut counts = [SMOOTHING; 512];
    let mut random = fastrand::Rng::with_seed(0);
    for density in DENSITIES {
        let mut rows: [u64; SIDE] =
            std::array::from_fn(|_| (0..SIDE).fold(0, |row, x| row | u64::from(random.f32() < density) << x));
        for age in 0..=AGE {
            rows = std::array::from_fn(|y| {
                let near = [0, 1, 2].map(|dy| rows[(y + dy) % SIDE]);
                (0..SIDE as u32).fold(0, |row, x| {
                    let [top, middle, bottom] = near.map(|row| row.rotate_right(x) as usize & 7);
                    let block = top | middle << 3 | bottom << 6;
                    if age == AGE {
                        counts[block] += 1.0;
                    }
                    row | u64::from(fates[block]) << x
                })
            });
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
