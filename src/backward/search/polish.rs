//! Makes a search's best draft sparser, or a closer miss.

use std::time::Duration;

use super::descent::{Descent, Goal};
use super::draft::{Draft, Readers};
use super::finder::{Finder, TOP_LEVEL};
use super::prior::Prior;
use super::prover::{FIRST_TURN, LONGEST_TURN, side_by_side};
use super::race::{DEEP, Findings, ROOM};
use super::stepwise::STALL;
use crate::backward::problem::{Scope, Target};
use crate::backward::sat::Turn;
use crate::{Budget, Result};

/// An ancestor this small is looked at cell by cell, so it is worth thinning by default.
const SMALL_POPULATION: i64 = 48;
/// The default effort: so many passes, of so many windows each.
const TIDY_PASSES: usize = 4;
const TIDY_WINDOWS: usize = 32;

/// Thins an ancestor. If the `fewest_cells` are asked for, says whether it is proved to have them.
pub(super) fn sparsest(
    findings: &mut Findings,
    target: &Target,
    fewest_cells: bool,
    prior: &Prior,
    budget: &Budget,
) -> Option<bool> {
    let is_optimal = resume(findings, prior, budget, |finder| {
        tidy(finder, target.population(), budget);
        fewest_cells && fewest(finder, budget)
    });
    fewest_cells.then_some(is_optimal)
}

/// Improves the near miss of a question that has no ancestor. Returns whether it is proved the closest.
pub(super) fn closest(findings: &mut Findings, target: &Target, scope: Scope, prior: &Prior, budget: &Budget) -> bool {
    let is_open = target.is_open(scope);
    let roomy = target.live_bounds().grown(target.generations() as i64 + ROOM).union(&findings.problem.free());
    if let Some(Ok(problem)) = is_open.then(|| target.within(roomy, budget)) {
        findings.best = problem.carried_over(&findings.problem, &findings.best);
        findings.problem = problem;
    }
    resume(findings, prior, budget, |finder| {
        // With any size allowed, the closest within one margin is not known to be the closest.
        let is_closest = close_in(finder, budget) && !is_open;
        is_closest || finder.draft.cost().mismatches == 1
    })
}

/// Works on a search's best draft again, if the budget allows.
fn resume(findings: &mut Findings, prior: &Prior, budget: &Budget, work: impl FnOnce(&mut Finder) -> bool) -> bool {
    let Ok(readers) = Readers::new(&findings.problem, budget) else { return false };
    let mut finder = Finder::new(Draft::of(&findings.problem, &readers, &findings.best), prior);
    let is_optimal = work(&mut finder);
    findings.best = finder.draft.live_sites();
    is_optimal
}

/// Thins an exact draft as far as comes cheaply. Guesses are sparse already; a solver's are not.
fn tidy(finder: &mut Finder, target_population: u64, budget: &Budget) {
    for _ in 0..TIDY_PASSES {
        let population = finder.draft.cost().population;
        let is_worthwhile = population <= SMALL_POPULATION || population as u64 > 2 * target_population;
        let windows = if is_worthwhile && finder.draft.problem.generations() <= DEEP { TIDY_WINDOWS } else { 0 };
        if !finder.thin(windows, 0, &Turn::new(budget)) {
            break;
        }
    }
}

/// Thins an exact draft. Returns whether it is proved to have the fewest cells.
fn fewest(finder: &mut Finder, budget: &Budget) -> bool {
    let mut level = 0;
    let thin = |finder: &mut Finder, _, turn: &Turn| {
        while level <= TOP_LEVEL && !turn.is_over() {
            level += u32::from(!finder.thin(usize::MAX, level, turn) && !turn.is_over());
        }
        level > TOP_LEVEL
    };
    optimise(finder, Goal::Fewest, budget, thin, |_, _| false)
}

/// Improves a draft of a problem that has no ancestor. Returns whether it is proved the closest.
fn close_in(finder: &mut Finder, budget: &Budget) -> bool {
    let mut before = finder.draft.cost().mismatches;
    let work = |finder: &mut Finder, workers, turn: &Turn| {
        while finder.draft.cost().mismatches > 1 && !turn.is_over() {
            finder.try_harder(workers, turn);
        }
        turn.end_if(finder.draft.cost().mismatches == 1);
        false
    };
    let is_enough = |mismatches: i64, length: Duration| {
        let gain = std::mem::replace(&mut before, mismatches) - mismatches;
        mismatches == 1 || (budget.remaining().is_none() && length >= STALL.0 && gain * STALL.1 < mismatches)
    };
    finder.draft.cost().mismatches == 1 || optimise(finder, Goal::Closest, budget, work, is_enough)
}

/// Runs `heuristic`, which says when it has nothing left to try, beside a descent over the whole
/// board. Returns whether the descent reached a proved optimum.
fn optimise(
    finder: &mut Finder,
    goal: Goal,
    budget: &Budget,
    mut heuristic: impl FnMut(&mut Finder, usize, &Turn) -> bool + Send,
    mut is_enough: impl FnMut(i64, Duration) -> bool,
) -> bool {
    let memory = 2 * finder.draft.share_of_memory();
    let mut descent: Result<Descent> =
        Descent::new(&finder.draft, finder.draft.problem.board(), goal, &budget.clone().with_memory(memory));
    let mut length = FIRST_TURN;
    while budget.check().is_ok() {
        if let Ok(descent) = &mut descent {
            let mut draft = finder.draft.clone();
            let descend = |turn: &Turn| {
                let is_optimal = descent.descend(&mut draft, u64::MAX, &turn.with_memory(memory));
                turn.end_if(is_optimal);
                is_optimal
            };
            let is_optimal =
                side_by_side(length, budget, |workers, turn| _ = heuristic(finder, workers, turn), descend);
            finder.draft.mix(&draft);
            if is_optimal {
                return true;
            }
        } else if heuristic(finder, budget.threads(), &Turn::new(budget).part(length)) {
            break;
        }
        if is_enough(finder.draft.cost().mismatches, length) {
            break;
        }
        length = LONGEST_TURN.min(2 * length);
    }
    false
}
