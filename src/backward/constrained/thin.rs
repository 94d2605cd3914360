//! Makes an ancestor sparser under its constraints, by asking each time for fewer live cells than it has.

use crate::backward::problem::{Problem, Site};
use crate::backward::sat::{Answer, Formula, Turn};
use crate::{Budget, Result};

#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// As far as comes at once.
    Tidy,
    /// Until the least population is proved.
    Proof,
}

impl Effort {
    /// Whether the sum is small enough: it takes about two clauses for each free cell and each live one.
    pub fn suits(self, problem: &Problem, live: &[Site]) -> bool {
        let size = (problem.free().width * problem.free().height) as usize * (live.len() + 1);
        size <= match self {
            Effort::Tidy => 1 << 16,
            Effort::Proof => 1 << 21,
        }
    }

    fn conflicts(self) -> u64 {
        match self {
            Effort::Tidy => 1000,
            Effort::Proof => u64::MAX,
        }
    }
}

/// Returns whether `live` is proved to have the fewest cells. It is an ancestor whatever happens.
pub(super) fn thin(
    problem: &Problem,
    formula: &mut Formula,
    live: &mut Vec<Site>,
    effort: Effort,
    budget: &Budget,
) -> Result<bool> {
    let population = formula.population(problem, problem.sites(), live.len().max(1), budget)?;
    loop {
        formula.solver.add([!population.at_least(live.len())]);
        formula.start_from(problem, live);
        match formula.solver.solve(&[], effort.conflicts(), &Turn::new(budget)) {
            Answer::Satisfiable => *live = formula.ancestor(problem),
            answer => return Ok(answer == Answer::Unsatisfiable),
        }
    }
}
