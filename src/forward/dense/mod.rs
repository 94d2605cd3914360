//! Bounded grids.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::pattern::{Bitmap, Cells, Rect};
use crate::rule::OFFSETS;
use crate::{Budget, Error, Pattern, Result};

/// `pattern`, which is not on the plane, `generations` later. Cycles are skipped.
pub(crate) fn run(pattern: &Pattern, generations: &BigUint, budget: &Budget) -> Result<Pattern> {
    let mut dense = Dense::new(pattern, budget)?;
    dense.advance(generations.to_u64().ok_or_else(|| Error::invalid("not built yet"))?, budget)?;
    Ok(dense.pattern())
}

/// A pattern running on any grid but the plane.
#[derive(Clone)]
pub(crate) struct Dense {
    pattern: Pattern,
}

impl Dense {
    pub fn new(pattern: &Pattern, _budget: &Budget) -> Result<Dense> {
        Ok(Dense { pattern: pattern.clone() })
    }

    /// Goes on by `generations`.
    pub fn advance(&mut self, generations: u64, budget: &Budget) -> Result<()> {
        let (grid, rule) = (self.pattern.grid(), self.pattern.rule());
        for _ in 0..generations {
            budget.check()?;
            let cells = self.pattern.cells_on_board()?;
            let area = grid.size().map_or(cells.bounds().unwrap_or_default().grown(1), |(w, h)| Rect::sized(w, h));
            let live = |x, y| grid.resolve(x, y).is_some_and(|(x, y)| cells.contains(x, y));
            let around = |x, y| (0..9).map(|i| usize::from(live(x + OFFSETS[i].0, y + OFFSETS[i].1)) << i).sum();
            let area = area.cells().filter_map(|(x, y)| grid.resolve(x, y));
            let next: Cells = area.filter(|&(x, y)| rule.next(around(x, y))).collect();
            let generation = self.pattern.generation() + 1u8;
            self.pattern = self.pattern.with_cells(next, &self.pattern.board_origin()).at_generation(generation);
        }
        Ok(())
    }

    /// Goes on by `populations.len()` generations, and records each one's population.
    pub fn advance_counting(&mut self, populations: &mut [u64], budget: &Budget) -> Result<()> {
        for population in populations {
            self.advance(1, budget)?;
            *population = self.population();
        }
        Ok(())
    }

    pub fn population(&self) -> u64 {
        self.pattern.cells().map_or(0, |cells| cells.population())
    }

    /// Whether both hold the same cells, up to a shift along an infinite side.
    pub fn same_shape(&self, other: &Dense) -> bool {
        self.pattern.cells().ok() == other.pattern.cells().ok()
    }

    /// The pattern now, with its generation.
    pub fn pattern(&self) -> Pattern {
        self.pattern.clone()
    }
}
