//! What a rule's patterns tend to look like, learnt by counting small squares in a few soups.
//!
//! Parents that resemble evolved soup are sparse, and usually have parents of their own. That is a far better sign of a
//! long past than the population is.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::per_rule::PerRule;
use crate::backward::problem::{CellSet, Position, Stepper};
use crate::{Rule, Symmetry};

/// Added to every count. No square is ruled out, since a target need not have come from a soup.
const SMOOTHING: f32 = 0.3;
/// Even where soups fill all space, a target lies in empty space, and more cells must not come free.
const LEAST_EMPTY: f32 = 0.125;
const PARTS_OF_A_BIT: f32 = 64.0;

/// The model of 3x3 blocks that belief propagation starts from. Its soups are young, as they have only to lose their noise.
pub(super) struct Prior {
    /// Each block's share of a board's log probability, in bits.
    pub(super) blocks: Vec<f32>,
    /// The log odds that a cell is live.
    pub(super) live: f32,
}

impl Prior {
    pub(super) fn of(rule: Rule) -> Arc<Self> {
        static PRIORS: PerRule<Prior> = PerRule::new();
        PRIORS.get(rule, || {
            let counts = count_squares(rule, 3, 9, 4..=4);
            let [dead, live] = [0, 16]
                .map(|centre| (0..512).filter(|block| block & 16 == centre).map(|block| counts[block]).sum::<f32>());
            Self { blocks: kikuchi(&counts, 3), live: (live / dead).log2() }
        })
    }
}

/// The model of 4x4 squares that ranks drafts: what each square adds to a pattern's cost.
pub(super) struct SoupModel(Vec<i16>);

impl SoupModel {
    pub(super) fn of(rule: Rule) -> Arc<Self> {
        static MODELS: PerRule<SoupModel> = PerRule::new();
        MODELS.get(rule, || {
            let mut counts = count_squares(rule, 4, 32, 8..=40);
            counts[0] = counts[0].max(counts.iter().sum::<f32>() * LEAST_EMPTY);
            let shares = kikuchi(&counts, 4);
            Self(shares.iter().map(|share| ((shares[0] - share) * PARTS_OF_A_BIT).round() as i16).collect())
        })
    }

    pub(super) fn cost(&self, cells: &CellSet) -> i64 {
        self.cost_near(cells, cells)
    }

    /// The part of the cost that depends on the leaves of `near`. A grid's edges are ignored.
    pub(super) fn cost_near(&self, cells: &CellSet, near: &CellSet) -> i64 {
        let before = |((x, y), _): (Position, u64)| [(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)];
        let leaves: FxHashSet<Position> = near.leaves().flat_map(before).collect();
        leaves.into_iter().map(|leaf| self.cost_from(cells, leaf)).sum()
    }

    /// The squares whose top left cells are in a leaf.
    fn cost_from(&self, cells: &CellSet, (x, y): Position) -> i64 {
        let quad = [0, 1].map(|dy| [0, 1].map(|dx| cells.leaf((x + dx, y + dy)).to_le_bytes()));
        let rows: [u64; 11] =
            std::array::from_fn(|row| u64::from(quad[row / 8][0][row % 8]) | u64::from(quad[row / 8][1][row % 8]) << 8);
        let band = |rows: &[u64]| rows[0] | rows[1] << 16 | rows[2] << 32 | rows[3] << 48;
        let squares = rows
            .windows(4)
            .map(band)
            .filter(|&band| band != 0)
            .flat_map(|band| (0..8).map(move |x| square_at(band, x)));
        squares.map(|square| i64::from(self.0[square])).sum()
    }
}

/// The square at a column of four rows that lie 16 bits apart.
#[inline]
fn square_at(band: u64, x: u32) -> usize {
    ((band >> x & 0x000f_000f_000f_000f).wrapping_mul(0x0001_0010_0100_1000) >> 48) as usize
}

/// How often each square of side 3 or 4 is seen in so many soups, at these ages. Bit `side * y + x` is a cell.
fn count_squares(rule: Rule, side: usize, soups: usize, ages: RangeInclusive<usize>) -> Vec<f32> {
    let (mut counts, stepper, mut random) =
        (vec![0.0; 1 << (side * side)], Stepper::new(rule), fastrand::Rng::with_seed(0));
    let index = |square: usize| if side == 4 { square } else { square & 7 | square >> 1 & 0o70 | square >> 2 & 0o700 };
    for soup in 0..soups {
        // A half, three eighths or a quarter of the cells are live.
        let mut word = || random.u64(..);
        let mut rows = std::array::from_fn(|_| word() & [!0, word() | word(), word()][soup % 3]);
        for age in 1..=*ages.end() {
            rows = stepper.torus(&rows);
            for (y, x) in (0..64).flat_map(|y| (0..64).step_by(8).map(move |x| (y, x))).filter(|_| ages.contains(&age))
            {
                let band =
                    (0..4).fold(0, |band, dy| band | (rows[(y + dy) % 64].rotate_right(x) & 0xffff) << (16 * dy));
                (0..8).for_each(|x| counts[index(square_at(band, x))] += 1.0);
            }
        }
    }
    // Pooling the squares that the rule cannot tell apart is as good as more soups.
    for mirror in [Symmetry::FLIP_X, Symmetry::FLIP_Y, Symmetry::TRANSPOSE]
        .into_iter()
        .filter(|&mirror| rule.transformed(mirror) == rule)
    {
        let mut images = vec![0; counts.len()];
        for square in 1..counts.len() {
            images[square] =
                images[square & (square - 1)] | 1 << mirror.apply_in_square(side, square.trailing_zeros() as usize);
        }
        counts = images.iter().zip(&counts).map(|(&image, count)| count + counts[image]).collect();
    }
    counts.into_iter().map(|count| count + SMOOTHING).collect()
}

/// Each square's share of a board's log probability in Kikuchi's approximation: its own, less what its neighbours also count.
fn kikuchi(counts: &[f32], side: usize) -> Vec<f32> {
    let (all, first_column) = (counts.len() - 1, (counts.len() - 1) / ((1 << side) - 1));
    let rows = [(all, 1.0), (all >> side, -0.5), (all << side & all, -0.5)];
    let columns = [(all, 1.0), (all & !first_column, -0.5), (all & !(first_column << (side - 1)), -0.5)];
    let mut shares = vec![0.0; counts.len()];
    for (part, weight) in rows.iter().flat_map(|row| columns.map(|column| (row.0 & column.0, row.1 * column.1))) {
        let mut totals = vec![0.0f32; counts.len()];
        counts.iter().enumerate().for_each(|(square, count)| totals[square & part] += count);
        totals.iter_mut().filter(|total| **total > 0.0).for_each(|total| *total = total.log2());
        shares.iter_mut().enumerate().for_each(|(square, share)| *share += weight * totals[square & part]);
    }
    shares
}
