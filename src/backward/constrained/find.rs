//! Finds one ancestor under constraints, or proves that there is none.
//!
//! The solver works in rounds of doubling effort. The search without constraints is much quicker on large boards, so
//! its ancestor is taken if it happens to fit, and is otherwise where the solver starts.
//!
//! When any size will do, the margin widens. "None" then rests on a window: the part of an ancestor that lies in a
//! patch about the same centre meets every constraint too, so a window with no such patch rules out all sizes.

use std::time::{Duration, Instant};

use super::thin::{Effort, thin};
use crate::backward::problem::{Constraints, Problem, Scope, Site, Target};
use crate::backward::sat::{Answer, Formula, Solver, Turn};
use crate::pattern::{Cells, Rect};
use crate::{Budget, Error, Limit, Result};

const FIRST_CONFLICTS: u64 = 4000;
/// The solver alone settles most boards of up to this many cells in its first round.
const SMALL_AREA: usize = 400;
/// The least time for a hint. Later tries take as long as all that went before.
const FIRST_HINT_TIME: Duration = Duration::from_secs(2);
/// A margin this much wider than the generations is almost always enough, and is only left on proof that it must be.
const ROOM: i64 = 3;
/// The widest margin tried, beyond the generations and the given grid.
const MOST_ROOM: i64 = 32;

/// What a search without constraints came to.
pub(crate) enum Hint {
    /// In the target's coordinates.
    Ancestor(Cells),
    /// It proved that there is no ancestor.
    None,
    Unknown,
}

/// An ancestor, and the problem in which it lies.
pub(crate) struct Chosen {
    pub problem: Problem,
    /// In order.
    pub live: Vec<Site>,
    /// Whether it is proved to have the fewest cells, if that was asked.
    pub optimal: Option<bool>,
}

/// A problem, and its formula once that is needed.
struct Attempt {
    problem: Problem,
    formula: Option<Formula>,
}

impl Attempt {
    fn new(problem: Problem) -> Attempt {
        Attempt { problem, formula: None }
    }

    fn formula(&mut self, budget: &Budget) -> Result<(&Problem, &mut Formula)> {
        let formula = match self.formula.take() {
            Some(formula) => formula,
            None => Formula::whole(&self.problem, Solver::new(), budget)?,
        };
        Ok((&self.problem, self.formula.insert(formula)))
    }

    /// The part of `cells` that may be live.
    fn sites(&self, cells: &Cells) -> Vec<Site> {
        cells.cropped(self.problem.free()).iter().filter_map(|(x, y)| self.problem.site(x, y)).collect()
    }

    fn work(&mut self, hint: Option<&Cells>, conflicts: u64, budget: &Budget) -> Result<Answer> {
        let start = hint.map(|hint| self.sites(hint));
        let (problem, formula) = self.formula(budget)?;
        formula.solver.check(budget)?;
        if let Some(start) = start {
            formula.start_from(problem, &start);
        }
        Ok(formula.solver.solve(&[], conflicts, &Turn::new(budget)))
    }

    /// Thins `live`, or else the ancestor that the solver has just found.
    fn finish(mut self, live: Option<Vec<Site>>, fewest: bool, budget: &Budget) -> Result<Chosen> {
        let effort = if fewest { Effort::Proof } else { Effort::Tidy };
        let (mut live, needs_thinning) = match (live, &mut self.formula) {
            (Some(live), _) => (live, fewest),
            (None, formula) => (formula.as_mut().expect("the solver has run").ancestor(&self.problem), true),
        };
        // Whatever stops the thinning, the ancestor is still an answer.
        let is_least = needs_thinning
            && effort.suits(&self.problem, &live)
            && self
                .formula(budget)
                .and_then(|(problem, formula)| thin(problem, formula, &mut live, effort, budget))
                .unwrap_or(false);
        assert!(self.problem.admits(&live), "the search found an ancestor that breaks a constraint");
        Ok(Chosen { problem: self.problem, live, optimal: fewest.then_some(is_least) })
    }
}

/// Finds an ancestor, or gives `None` on proof that there is none. Here [`Scope::Auto`] means any size.
pub(crate) fn find(
    target: &Target,
    scope: Scope,
    constraints: &Constraints,
    fewest: bool,
    unconstrained: &dyn Fn(&Budget) -> Result<Hint>,
    budget: &Budget,
) -> Result<Option<Chosen>> {
    let (is_open, generations, frame) = (target.is_open(scope), target.generations() as i64, target.frame());
    let overhang = |rect: Rect| {
        let both = frame.union(&rect);
        (frame.x - both.x).max(frame.y - both.y).max(both.right() - frame.right()).max(both.bottom() - frame.bottom())
    };
    let least_margin = constraints.given_frame(target)?.map_or(0, overhang);
    let within = |margin: i64| {
        let scope = if is_open { Scope::Margin(u32::try_from(margin).unwrap_or(u32::MAX)) } else { scope };
        constraints.pose(target, scope, budget).map(Attempt::new)
    };
    let window =
        |padding: i64| constraints.bind(target, target.window(frame.grown(padding), budget)?).map(Attempt::new);
    let (mut margin, mut padding) = (least_margin.max(generations.min(ROOM)), (least_margin - generations).max(0));
    let (mut attempt, mut relaxed) = (within(margin)?, None);
    let (started, mut hint, mut conflicts) = (Instant::now(), None, FIRST_CONFLICTS);
    let share = &budget.clone().with_memory(budget.memory() / if is_open { 2 } else { 1 });
    loop {
        budget.check().map_err(|error| error.knowing("no ancestor that meets the constraints, and no proof yet"))?;
        if hint.is_none() && (conflicts > FIRST_CONFLICTS || attempt.problem.area() > SMALL_AREA) {
            let time = FIRST_HINT_TIME.max(started.elapsed());
            let memory = if attempt.formula.is_some() { budget.memory() / 4 } else { budget.memory() };
            match unconstrained(&budget.quiet().with_timeout(time).with_memory(memory))? {
                Hint::Ancestor(cells) => {
                    let needed = overhang(cells.bounds().unwrap_or(frame));
                    if is_open && needed > margin {
                        (margin, attempt) = (needed, within(needed)?);
                    }
                    hint = Some(cells);
                }
                Hint::None => return Ok(None),
                Hint::Unknown => {}
            }
        }
        let fits = |live: &Vec<Site>| attempt.problem.admits(live) && attempt.problem.mismatches(live) == 0;
        if let Some(live) = hint.as_ref().map(|hint| attempt.sites(hint)).filter(fits) {
            return attempt.finish(Some(live), fewest, budget).map(Some);
        }
        let is_cramped = match attempt.work(hint.as_ref(), conflicts, share)? {
            Answer::Satisfiable => return attempt.finish(None, fewest, budget).map(Some),
            Answer::Unsatisfiable if !is_open => return Ok(None),
            answer => answer == Answer::Unsatisfiable,
        };
        while is_open && padding <= margin {
            let mut patch = relaxed.take().map_or_else(|| window(padding), Ok)?;
            match patch.work(hint.as_ref(), conflicts, share)? {
                Answer::Satisfiable => padding += 1 + padding / 4,
                Answer::Unsatisfiable => return Ok(None),
                Answer::Undecided => {
                    relaxed = Some(patch);
                    break;
                }
            }
        }
        if is_cramped && margin >= least_margin + generations + MOST_ROOM {
            let known = format!("no ancestor within margin {margin} meets the constraints, but a larger one may");
            return Err(Error::gave_up(Limit::Reach, known));
        } else if is_open && (is_cramped || margin < generations + ROOM) {
            margin = (generations + ROOM).max(margin + margin / 2);
            attempt = within(margin)?;
        }
        conflicts = conflicts.saturating_mul(2);
    }
}
