//! Improves part of a draft with the SAT solver, asking each time for one fewer than it has.

use super::draft::Draft;
use crate::backward::problem::{Site, Want};
use crate::backward::sat::{Answer, Formula, Lit, Solver, Sum, Turn};
use crate::pattern::Rect;
use crate::{Budget, Error, Limit, Result};

/// A sum of `n` terms up to `k` takes about `2nk` clauses. Past this, solving is hopeless anyway.
const LARGEST_SUM: usize = 1 << 21;

/// What to have fewer of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Mismatches, with no new ones: much the easier question.
    Mend,
    /// Mismatches, wherever they fall.
    Closest,
    /// Live cells, with no new mismatches.
    Fewest,
}

pub(super) struct Descent {
    formula: Formula,
    goal: Goal,
    counted: Vec<Site>,
    sum: Sum,
    /// The lowest count reached.
    lowest: usize,
}

impl Descent {
    /// Leaves the cells outside `open` as they are in the draft, which must then keep them so.
    pub(super) fn new(draft: &Draft, open: Rect, goal: Goal, budget: &Budget) -> Result<Self> {
        let problem = draft.problem;
        let sites: Vec<Site> = problem.sites_in(open).into_iter().filter(|&site| problem.is_free(site)).collect();
        let mut affected = draft.affected(&sites);
        affected.retain(|&site| problem.want(site) != Want::Any);
        let mut counted = match goal {
            Goal::Mend => affected.iter().copied().filter(|&site| draft.is_wrong(site)).collect(),
            Goal::Closest => affected.clone(),
            Goal::Fewest => sites.clone(),
        };
        let lowest = count(draft, goal, &counted);
        if counted.len() * (lowest + 1) > LARGEST_SUM {
            return Err(Error::gave_up(Limit::Reach, "the board is too large to prove an answer the best"));
        }
        let mut formula = Formula::new(problem, Solver::new(), sites);
        let mut terms: Vec<(Site, Lit)> = if goal == Goal::Fewest { formula.unknowns.clone() } else { Vec::new() };
        for site in affected {
            let mut guard = Lit::TRUE;
            if goal != Goal::Fewest && counted.binary_search(&site).is_ok() {
                guard = formula.solver.variable();
                formula.solver.suggest(guard);
                terms.push((site, !guard));
            }
            formula.require(problem, site, guard, &|site| draft.is_live(0, site));
            formula.solver.check(budget)?;
        }
        // Partial sums over compact areas say more than those over thin rows.
        let board = problem.board();
        terms.sort_by_cached_key(|&(site, _)| {
            let (x, y) = problem.position(site);
            (0..31).fold(0, |key, bit| key | ((x - board.x) >> bit & 1 | ((y - board.y) >> bit & 1) << 1) << (2 * bit))
        });
        let lits: Vec<Lit>;
        (counted, lits) = terms.into_iter().unzip();
        let sum = Sum::of(&lits, lowest.max(1), &mut formula.solver, budget)?;
        Ok(Self { formula, goal, counted, sum, lowest })
    }

    /// Improves the draft until a step takes more conflicts than given, or the turn is over.
    /// Returns whether it has been proved that nothing better is left.
    pub(super) fn descend(&mut self, draft: &mut Draft, conflicts: u64, turn: &Turn) -> bool {
        loop {
            self.lowest = self.lowest.min(count(draft, self.goal, &self.counted));
            if self.lowest == 0 {
                return true;
            }
            self.formula.solver.add([!self.sum.at_least(self.lowest)]);
            self.formula.suggest(|generation, site| draft.is_live(generation, site));
            match self.formula.solver.solve(&[], conflicts, turn) {
                Answer::Satisfiable => draft.adopt_cells(&self.formula.states()),
                answer => return answer == Answer::Unsatisfiable,
            }
            self.lowest -= 1;
        }
    }
}

fn count(draft: &Draft, goal: Goal, counted: &[Site]) -> usize {
    let counts = |site: Site| if goal == Goal::Fewest { draft.is_live(0, site) } else { draft.is_wrong(site) };
    counted.iter().filter(|&&site| counts(site)).count()
}

/// One descent, in a window small enough that failing to set it up is no loss.
pub(super) fn improve(draft: &mut Draft, open: Rect, goal: Goal, conflicts: u64, turn: &Turn) {
    if let Ok(mut descent) = Descent::new(draft, open, goal, turn.budget()) {
        descent.descend(draft, conflicts, turn);
    }
}
