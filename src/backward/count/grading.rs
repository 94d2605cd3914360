//! How a dense sweep tells parents apart by their live cells.
//!
//! A sweep counts the parents of each *degree*, which is a sum over live cells, and so over rows. A degree holds the
//! population, the overlap with the target, or both as two digits. If neither matters, every parent has degree 0.

use num_bigint::BigUint;

use crate::backward::problem::Problem;

#[derive(Clone, Copy)]
pub(super) struct Grading {
    /// What any live cell adds, which is more than the overlap can reach, or 0 if the population does not matter.
    pub per_cell: usize,
    /// The highest degree that a board can have.
    pub highest: usize,
    max_population: Option<usize>,
    max_overlap: Option<usize>,
}

impl Grading {
    pub fn new(problem: &Problem, cells: usize, by_population: bool) -> Self {
        let [max_population, max_overlap] =
            [problem.max_population(), problem.max_overlap()].map(|most| most.map(|most| most as usize));
        let overlapping = max_overlap.map_or(0, |_| problem.sites().filter(|&site| problem.overlaps(site)).count());
        let per_cell = if by_population || max_population.is_some() { overlapping + 1 } else { 0 };
        Self { per_cell, highest: per_cell * cells + overlapping, max_population, max_overlap }
    }

    pub fn is_idle(self) -> bool {
        self.highest == 0
    }

    /// The degree of a row, in which the cells of `overlap` are the target's.
    #[inline(always)]
    pub fn degree(self, row: usize, overlap: u32) -> usize {
        self.per_cell * row.count_ones() as usize + (row & overlap as usize).count_ones() as usize
    }

    /// Parents of this degree and higher break a limit.
    pub fn degrees(self) -> usize {
        match (self.max_population, self.max_overlap) {
            (Some(most), _) => (most + 1) * self.per_cell,
            (None, Some(most)) if self.per_cell == 0 => most + 1,
            _ => self.highest + 1,
        }
    }

    /// Whether parents of this degree keep the limits.
    pub fn admits(self, degree: usize) -> bool {
        let overlap = degree.checked_rem(self.per_cell).unwrap_or(degree);
        degree < self.degrees() && self.max_overlap.is_none_or(|most| overlap <= most)
    }

    /// Adds the parents that keep the limits to `tally`: by population, or all to its only entry.
    pub fn add_up(self, by_degree: impl IntoIterator<Item = BigUint>, mut tally: Vec<BigUint>) -> Vec<BigUint> {
        let by_population = tally.len() > 1;
        for (degree, parents) in by_degree.into_iter().enumerate().take(self.degrees()) {
            let population = degree.checked_div(self.per_cell).unwrap_or(0);
            if self.admits(degree) {
                tally[if by_population { population } else { 0 }] += parents;
            }
        }
        tally
    }
}
