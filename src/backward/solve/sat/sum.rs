//! Unary sums of literals (Bailleux and Boufkhad's totalizer).

use super::solver::{Lit, Solver};
use crate::{Budget, Result};

/// Literal `i` holds exactly when more than `i` of the terms do. Counting may stop at a cap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sum(Vec<Lit>);

impl Sum {
    /// Sums the terms up to `cap`. Terms that are near in the list should be near on the board.
    pub(crate) fn of(terms: &[Lit], cap: usize, solver: &mut Solver, budget: &Budget) -> Result<Self> {
        if let [] | [_] = terms {
            return Ok(terms.first().map_or_else(Self::default, |&term| Self::single(term)));
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (Self::of(left, cap, solver, budget)?, Self::of(right, cap, solver, budget)?);
        solver.check(budget)?;
        Ok(left.plus(&right, cap, solver))
    }

    pub(super) fn single(term: Lit) -> Self {
        Self(if term == Lit::FALSE { Vec::new() } else { vec![term] })
    }

    /// Holds when at least `count` terms do; `count` must not pass the cap.
    pub(crate) fn at_least(&self, count: usize) -> Lit {
        count.checked_sub(1).map_or(Lit::TRUE, |index| self.0.get(index).copied().unwrap_or(Lit::FALSE))
    }

    pub(super) fn plus(&self, other: &Self, cap: usize, solver: &mut Solver) -> Self {
        let length = (self.0.len() + other.0.len()).min(cap);
        let (ours, theirs) = (self.certain(), other.certain());
        let mut lits = vec![Lit::TRUE; (ours + theirs).min(length)];
        if let Some(rest) = [(self, other), (other, self)]
            .into_iter()
            .find_map(|(known, rest)| (known.certain() == known.0.len()).then_some(rest))
        {
            lits.extend(rest.0[rest.certain()..].iter().take(length - lits.len()));
            return Self(lits);
        }
        lits.resize_with(length, || solver.variable());
        let total = Self(lits);
        for i in ours..=self.0.len() {
            for j in (theirs..=other.0.len()).take_while(|j| i + j <= length) {
                solver.add([!self.at_least(i), !other.at_least(j), total.at_least(i + j)]);
                if i + j < length {
                    solver.add([self.at_least(i + 1), other.at_least(j + 1), !total.at_least(i + j + 1)]);
                }
            }
        }
        total
    }

    /// How many terms are known to hold.
    fn certain(&self) -> usize {
        self.0.iter().take_while(|&&lit| lit == Lit::TRUE).count()
    }
}
