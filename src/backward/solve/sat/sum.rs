//! Unary sums of literals (Bailleux and Boufkhad's totalizer).

use super::solver::{Lit, Solver};
use crate::{Budget, Result};

/// Literal `i` holds exactly when more than `i` of the terms do. Counting may stop at a cap.
pub(crate) struct Sum(Vec<Lit>);

impl Sum {
    /// Sums the terms up to `cap`. Terms that are near in the list should be near on the board.
    pub(crate) fn of(terms: &[Lit], cap: usize, solver: &mut Solver, budget: &Budget) -> Result<Self> {
        if terms.len() <= 1 {
            return Ok(Self(terms.to_vec()));
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (Self::of(left, cap, solver, budget)?, Self::of(right, cap, solver, budget)?);
        solver.check(budget)?;
        Ok(left.plus(&right, cap, solver))
    }

    /// Holds when at least `count` terms do; `count` must not pass the cap.
    pub(crate) fn at_least(&self, count: usize) -> Lit {
        count.checked_sub(1).map_or(Lit::TRUE, |index| self.0.get(index).copied().unwrap_or(Lit::FALSE))
    }

    fn plus(&self, other: &Self, cap: usize, solver: &mut Solver) -> Self {
        let length = (self.0.len() + other.0.len()).min(cap);
        let total = Self((0..length).map(|_| solver.variable()).collect());
        for i in 0..=self.0.len() {
            for j in (0..=other.0.len()).take_while(|j| i + j <= length) {
                solver.add([!self.at_least(i), !other.at_least(j), total.at_least(i + j)]);
                if i + j < length {
                    solver.add([self.at_least(i + 1), other.at_least(j + 1), !total.at_least(i + j + 1)]);
                }
            }
        }
        total
    }
}
