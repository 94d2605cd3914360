//! Ancestors as users ask for them.
//!
//! The search finds one. From that one, `list` finds the others, `forced` what they share, and `clues` a puzzle.
//! `tree` serves quadtrees that are too large to expand.

mod answer;
mod clues;
mod forced;
mod list;
mod options;
pub(super) mod tree;

use std::time::Duration;

pub(crate) use answer::rle_of;
pub use answer::{Ancestor, Ancestry, Deepest, Status};
pub use forced::{Certainty, Forced};
pub use options::{BackOptions, Goal};

use super::count::draw_each;
use super::problem::{CellSet, Constraints, Problem, Question, Region, Scope, Target, check_generations, dated_back};
use super::search::{Aim, Finding, search};
use super::solve::Candidate;
use super::solve::halftone::{self, Halftone};
use super::solve::stepwise::TreeFailure;
use crate::pattern::Body;
use crate::{Budget, Error, Limit, Pattern, Result};

/// Roughly what an ancestor takes in a list, besides its cells, with room for a caller such as Python to convert it.
const ANCESTOR_BYTES: u64 = 2048;

/// Finds ancestors of `pattern`, or proves that it has none.
///
/// A [photograph](Pattern::is_photo) gets a board that comes to look like it, if only one is asked for, in any place.
/// Any other ancestor has been run forward and compared with the pattern. Running out of budget is not an
/// error: the result says so in [`Ancestry::gave_up`], and holds what was found until then.
///
/// ```
/// use efil::backward::{BackOptions, Status, back};
/// let blinker = efil::Pattern::from_fn(3, 1, |_, _| Some(true))?;
/// let mut options = BackOptions::default();
/// options.fewest = true;
/// let found = back(&blinker, &options, &efil::Budget::default())?;
/// assert_eq!((found.status, found.optimal), (Status::Found, Some(true)));
/// assert_eq!(found.ancestors[0].population, 3);
/// # Ok::<(), efil::Error>(())
/// ```
pub fn back(pattern: &Pattern, options: &BackOptions, budget: &Budget) -> Result<Ancestry> {
    let (mut ancestors, mut bytes) = (Vec::new(), 0);
    let ancestry = back_each(pattern, options, budget, |ancestor| {
        bytes += ANCESTOR_BYTES + if let Body::Cells(cells) = ancestor.pattern.body() { cells.bytes() } else { 0 };
        ancestors.push(ancestor);
        budget.afford(bytes, "the list of ancestors")
    })?;
    Ok(Ancestry { ancestors, ..ancestry })
}

/// Like [`back`], but hands each ancestor to `found` at once, and keeps none. An error from `found` ends the search.
pub fn back_each(
    pattern: &Pattern,
    options: &BackOptions,
    budget: &Budget,
    mut found: impl FnMut(Ancestor) -> Result<()>,
) -> Result<Ancestry> {
    let is_one = matches!(options.goal, Goal::One | Goal::Closest) && !options.fewest;
    let region = if is_one { Region::of_one } else { Region::of };
    let mut ancestry = Ancestry::unknown(region(pattern.grid(), options.scope));
    match answer(pattern, options, budget, &mut ancestry, &mut found) {
        Ok(()) => Ok(ancestry),
        Err(Error::GaveUp { limit, known }) => Ok(Ancestry { gave_up: Some(limit), known: Some(known), ..ancestry }),
        Err(error) => Err(error),
    }
}

/// Fills in `ancestry` step by step, so that giving up keeps what is known.
fn answer(
    pattern: &Pattern,
    options: &BackOptions,
    budget: &Budget,
    ancestry: &mut Ancestry,
    found: &mut dyn FnMut(Ancestor) -> Result<()>,
) -> Result<()> {
    let BackOptions { generations, goal, fewest, seed, ref constraints, .. } = *options;
    if let Goal::Several(0) | Goal::Random(0) = goal {
        return Err(Error::invalid("the limit must be at least 1"));
    } else if fewest && matches!(goal, Goal::Random(_)) {
        return Err(Error::invalid(
            "random ancestors cannot also be the fewest; a bound on the population narrows them",
        ));
    }
    if let (Some(tones), Goal::One | Goal::Closest) = (&pattern.tones, goal)
        && (options.scope == Scope::Auto && constraints.is_empty() && !fewest)
    {
        check_generations(generations)?;
        let Halftone { cells, mismatches } = halftone::search(pattern, tones, generations, seed, budget)?;
        (ancestry.status, ancestry.optimal) = (Status::Closest, Some(false));
        let population = cells.population();
        let pattern = dated_back(pattern.with_cells(cells, &pattern.board_origin()), generations);
        return found(Ancestor { pattern, population, mismatches });
    }
    if ancestry.region == Region::Anywhere && constraints.is_empty() && tree::is_giant(pattern) {
        let mut deepest = None;
        match tree::find(pattern, generations, &mut deepest, budget) {
            Ok(ancestor) => {
                (ancestry.status, ancestry.margin) = (Status::Found, tree::overhang(pattern, &ancestor.pattern));
                return found(ancestor);
            }
            // A near miss needs the cells.
            _ if goal == Goal::Closest => {}
            Err(TreeFailure::Orphan(_)) => {
                ancestry.status = Status::None;
                return Ok(());
            }
            Err(TreeFailure::GaveUp(error)) => return Err(ancestry.give_up(error, deepest, generations)),
        }
    }
    let target = Target::new(pattern, generations)?;
    let question = target.question(ancestry.margin.map_or(options.scope, Scope::Margin), constraints, budget)?;
    if let Goal::One | Goal::Closest = goal {
        let best = find_one(&target, &question, options, budget, ancestry)?;
        return best.map_or(Ok(()), |best| found(Ancestor::of(&target, &best.cells, generations, best.mismatches)));
    }
    let problem = Problem::new(question.clone(), budget)?;
    let verified = |cells: &CellSet| Ancestor::verified(&target, &question, cells, generations);
    // A draw or a quick list needs no search, and proves that there is no ancestor if it gives none.
    let (mut given, mut uniform) = (0u64, None);
    let is_answered = match goal {
        Goal::Random(count) => {
            let drawn = draw_each(&problem, count, seed, budget, &mut |live, uniformity| {
                (given, uniform) = (given + 1, Some(uniformity));
                found(verified(&problem.cells_of(live)))
            });
            drawn.map(|()| true).map_err(|error| match error.limit() {
                Some(Limit::Time | Limit::Interrupted) => error.knowing(format_args!("{given} ancestor(s) drawn")),
                _ => error,
            })
        }
        Goal::Several(_) | Goal::All if !fewest => list::list(&target, &problem, None, goal, budget, &mut |ancestor| {
            given += 1;
            found(ancestor)
        }),
        _ => Ok(false),
    };
    if given > 0 || matches!(is_answered, Ok(true)) {
        (ancestry.status, ancestry.uniform) = (if given > 0 { Status::Found } else { Status::None }, uniform);
    }
    if is_answered? {
        return Ok(());
    }
    let Some(Candidate { cells: known, .. }) = find_one(&target, &question, options, budget, ancestry)? else {
        return Ok(());
    };
    if goal == Goal::Clues {
        let bare = Constraints { given: None, ..constraints.clone() }.pose(&target, options.scope, budget)?;
        let puzzle = clues::puzzle(&target, &question, &bare, known, options, budget)?;
        ancestry.clues = Some(puzzle.clues);
        found(verified(&puzzle.solution))?;
        return puzzle.stop.map_or(Ok(()), Err);
    }
    found(verified(&known))?;
    if ancestry.optimal == Some(false) {
        let limit = budget.check().err().and_then(|error| error.limit()).unwrap_or(Limit::Reach);
        let known = format!("one ancestor has {} live cell(s), but that is not proved the fewest", known.population());
        return Err(Error::gave_up(limit, known));
    }
    let problem = if fewest { problem.with_max_population(known.population()) } else { problem };
    if goal == Goal::Forced {
        let (map, stop) = forced::forced(&target, &problem, &known, budget);
        ancestry.forced = Some(map);
        return stop.map_or(Ok(()), Err);
    }
    list::list(&target, &problem, Some(&known), goal, budget, found).map(drop)
}

/// Searches for one ancestor, or the nearest miss, and notes how that ended. `None` if there is none.
fn find_one(
    target: &Target,
    question: &Question,
    options: &BackOptions,
    budget: &Budget,
    ancestry: &mut Ancestry,
) -> Result<Option<Candidate>> {
    let aim = if options.goal == Goal::Closest { Aim::Closest } else { Aim::Ancestor };
    match search(question, aim, options.fewest, options.seed, budget)? {
        Finding::Answer(best, optimal) => {
            ancestry.status = if best.mismatches == 0 { Status::Found } else { Status::Closest };
            ancestry.optimal = optimal;
            ancestry.margin = question.is_any_size().then(|| question.overhang(&best.cells)).or(ancestry.margin);
            Ok(Some(best))
        }
        Finding::Refuted(_) => {
            ancestry.status = Status::None;
            Ok(None)
        }
        Finding::GaveUp(error, deepest) => {
            let verified = |(generations, cells)| Deepest {
                generations,
                ancestor: Ancestor::verified(target, question, &cells, generations),
            };
            Err(ancestry.give_up(error, deepest.map(verified), question.generations))
        }
    }
}

/// The board that comes nearest to `pattern` after so many generations, as far as can be found in `time`.
///
/// Unlike [`back`] it spends nothing on proofs, which makes it the better choice for a short, fixed time.
/// It returns early with an exact ancestor, and with the best so far if the budget runs out.
/// On an infinite grid it keeps within a margin of the generations.
///
/// ```
/// use std::time::Duration;
/// let board = efil::Pattern::from_fn(3, 1, |_, _| Some(true))?.with_grid(efil::Grid::torus(25, 25)?)?;
/// let start = efil::backward::nearest(&board, 3, Duration::from_secs(10), &efil::Budget::default())?;
/// assert_eq!(start.mismatches, 0);
/// # Ok::<(), efil::Error>(())
/// ```
pub fn nearest(pattern: &Pattern, generations: usize, time: Duration, budget: &Budget) -> Result<Ancestor> {
    let target = Target::new(pattern, generations)?;
    let scope = if target.is_bounded() { Scope::Auto } else { Scope::Margin(generations as u32) };
    let question = target.question(scope, &Constraints::default(), budget)?;
    match search(&question, Aim::Guess, false, 0, &budget.clone().with_timeout(time))? {
        Finding::Answer(best, _) => Ok(Ancestor::of(&target, &best.cells, generations, best.mismatches)),
        _ => unreachable!("a guess under no constraints always has an answer"),
    }
}

#[cfg(test)]
mod tests;
