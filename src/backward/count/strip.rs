//! A problem as a list of wanted rows, which is how the dense sweeps read it.
//!
//! Bit `x` of a parent's row is its cell in column `x`. The rows run across the shorter side, so the
//! board, and its rule with it, may be transposed.

use crate::backward::problem::{Fates, Problem, Want};

/// A row of the target. On a torus bit `x` is column `x`. Otherwise it is column `x - 1`, since the
/// cells just outside the parents' rectangle may have to stay dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    /// The cells that must match.
    pub(super) care: u32,
    /// Those of them that must be live.
    pub(super) live: u32,
}

#[derive(PartialEq, Eq)]
pub(super) struct Strip {
    /// The cells in a parent's row.
    pub(super) width: usize,
    /// Unless the edges are joined, these include a row on each side of the parents' rectangle.
    pub(super) rows: Vec<Wanted>,
    fates: Fates,
}

impl Strip {
    /// Each way to sweep along a longer side of the free cells, reading `border` cells beyond them.
    pub(super) fn orientations(problem: &Problem, border: i64) -> Vec<Strip> {
        let free = problem.free();
        let strip = |transposed: bool| {
            let (width, height) = if transposed { (free.height, free.width) } else { (free.width, free.height) };
            let want = |column: i64, row: i64| {
                let (x, y) = if transposed { (row, column) } else { (column, row) };
                problem.site(free.x + x, free.y + y).map_or(Want::Any, |site| problem.want(site))
            };
            let row = |row| {
                let bits = |test: fn(Want) -> bool| {
                    (-border..width + border).rfold(0, |bits, column| 2 * bits + u32::from(test(want(column, row))))
                };
                Wanted { care: bits(|want| want != Want::Any), live: bits(|want| want == Want::Live) }
            };
            let fates = rearranged(problem.fates(), |x, y| if transposed { (y, x) } else { (x, y) });
            (width <= height).then(|| Strip {
                width: width as usize,
                rows: (-border..height + border).map(row).collect(),
                fates,
            })
        };
        [false, true].into_iter().filter_map(strip).collect()
    }

    pub(super) fn upside_down(&self) -> Strip {
        let rows = self.rows.iter().rev().copied().collect();
        Strip { width: self.width, rows, fates: rearranged(&self.fates, |x, y| (x, 2 - y)) }
    }

    /// The next state of the middle one of three cells in three rows.
    pub(super) fn next(&self, above: usize, middle: usize, below: usize) -> bool {
        self.fates[above | middle << 3 | below << 6]
    }

    /// Whether the rule is the same with left and right exchanged (`mirrors`), and up and down (`flips`).
    pub(super) fn rule_is_symmetric(&self, mirrors: bool, flips: bool) -> bool {
        let moved = |x, y| (if mirrors { 2 - x } else { x }, if flips { 2 - y } else { y });
        rearranged(&self.fates, moved) == self.fates
    }

    /// A guess at the bits in a count with open edges, as if each wanted cell were an independent condition.
    pub(super) fn likely_bits(&self) -> f64 {
        let live_share = live_share(&self.fates);
        let inside = |bits: u32| f64::from((bits >> 1 & ((1 << self.width) - 1)).count_ones());
        let row_bits = |row: &Wanted| {
            let (live, dead) = (inside(row.live), inside(row.care & !row.live));
            (self.width as f64 + live * live_share.log2() + dead * (1.0 - live_share).log2()).max(0.0)
        };
        self.rows[1..self.rows.len() - 1].iter().map(row_bits).sum()
    }
}

/// The share of blocks that give a live cell, kept above zero for its logarithm's sake.
pub(super) fn live_share(fates: &Fates) -> f64 {
    fates.iter().filter(|&&live| live).count().max(1) as f64 / 512.0
}

/// The rule that sees the cell at `(x, y)` of a block where `fates` sees the one at `moved(x, y)`.
fn rearranged(fates: &Fates, moved: impl Fn(usize, usize) -> (usize, usize)) -> Fates {
    let bits: [_; 9] = std::array::from_fn(|bit| moved(bit % 3, bit / 3)).map(|(x, y)| 3 * y + x);
    std::array::from_fn(|block| fates[(0..9).map(|bit| (block >> bit & 1) << bits[bit]).sum::<usize>()])
}
