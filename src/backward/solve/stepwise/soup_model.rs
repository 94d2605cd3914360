//! How much a pattern looks like something that evolved, which is the best cheap sign that it has a long past.
//!
//! The measure is the pattern's cost in bits under a model of 4x4 squares, learnt by running soups. It tells far
//! more than the population does: a sparse but odd-looking parent seldom has a good parent itself.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::backward::problem::Stepper;
use crate::backward::problem::cell_set::{CellSet, Position};
use crate::backward::solve::per_rule::PerRule;
use crate::{Rule, Symmetry};

const SIDE: usize = 64;
/// So many soups are run, and looked at in these generations.
const SOUPS: usize = 32;
const AGES: RangeInclusive<usize> = 8..=40;
/// Added to every count. No square is ruled out, since a target need not have come from a soup.
const SMOOTHING: f32 = 0.3;
const LEAST_EMPTY: f32 = 0.125;
const PARTS_OF_A_BIT: f32 = 64.0;

/// What each square adds to a pattern's cost: its own, less what its neighbours also count. Bit `4 * y + x` is a cell.
pub(super) struct SoupModel(Box<[i16; 1 << 16]>);

impl SoupModel {
    pub(super) fn of(rule: Rule) -> Arc<Self> {
        static MODELS: PerRule<SoupModel> = PerRule::new();
        MODELS.get(rule, || Self::learn(rule))
    }

    fn learn(rule: Rule) -> Self {
        let mut counts = count_squares(&Stepper::new(rule));
        if rule.symmetries().len() == 8 {
            for mirror in [Symmetry::FLIP_X, Symmetry::FLIP_Y, Symmetry::TRANSPOSE] {
                let image = |bits: usize, from: usize| {
                    (0..8).fold(0, |image, at| image | (bits >> at & 1) << mirror.apply_in_square(4, from + at))
                };
                let halves: [[usize; 256]; 2] = [0, 8].map(|from| std::array::from_fn(|bits| image(bits, from)));
                counts = (0..1 << 16)
                    .map(|square| counts[square] + counts[halves[0][square & 255] | halves[1][square >> 8]])
                    .collect();
            }
        }
        counts.iter_mut().for_each(|count| *count += SMOOTHING);
        // Even where soups fill all space, a target lies in empty space, and more cells must not come free.
        counts[0] = counts[0].max(counts.iter().sum::<f32>() * LEAST_EMPTY);
        // Kikuchi's approximation, with the overlaps of three rows, of three columns and of both.
        let parts = [
            (0xffff, -1.0),
            (0x0fff, 0.5),
            (0xfff0, 0.5),
            (0x7777, 0.5),
            (0xeeee, 0.5),
            (0x0777, -0.25),
            (0x0eee, -0.25),
            (0x7770, -0.25),
            (0xeee0, -0.25),
        ];
        let mut costs = vec![0.0; 1 << 16];
        for (part, weight) in parts {
            let mut totals = vec![0.0f32; 1 << 16];
            counts.iter().enumerate().for_each(|(square, count)| totals[square & part] += count);
            totals.iter_mut().filter(|total| **total > 0.0).for_each(|total| *total = total.log2());
            costs.iter_mut().enumerate().for_each(|(square, cost)| *cost += weight * totals[square & part]);
        }
        let costs: Vec<i16> = costs.iter().map(|cost| ((cost - costs[0]) * PARTS_OF_A_BIT).round() as i16).collect();
        Self(costs.try_into().expect("there is a cost for each square"))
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

fn count_squares(stepper: &Stepper) -> Vec<f32> {
    let (mut counts, mut random) = (vec![0u32; 1 << 16], fastrand::Rng::with_seed(0));
    for soup in 0..SOUPS {
        let mut rows: [u64; SIDE] = std::array::from_fn(|_| {
            random.u64(..) & (random.u64(..) | if soup % 2 == 0 { !0 } else { random.u64(..) })
        });
        for age in 1..=*AGES.end() {
            rows = stepper.torus(&rows);
            for (y, x) in
                (0..SIDE).flat_map(|y| (0..64).step_by(8).map(move |x| (y, x))).filter(|_| AGES.contains(&age))
            {
                let band =
                    (0..4).fold(0, |band, dy| band | (rows[(y + dy) % SIDE].rotate_right(x) & 0xffff) << (16 * dy));
                (0..8).for_each(|x| counts[square_at(band, x)] += 1);
            }
        }
    }
    counts.into_iter().map(|count| count as f32).collect()
}
