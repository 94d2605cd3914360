//! Ancestors as users ask for them.
//!
//! The search finds one. From that one, `list` finds the others, `forced` what they share, and `clues` a puzzle.
//! `random` draws ancestors instead, and `tree` serves quadtrees that are too large to expand.

mod answer;
mod clues;
mod forced;
mod list;
mod options;
mod random;
pub(super) mod tree;

use std::time::Duration;

pub(crate) use answer::rle_of;
pub use answer::{Ancestor, Ancestry, Deepest, Status};
pub use forced::{Certainty, Forced};
pub use options::{BackOptions, Goal};

use super::problem::{CellSet, Constraints, Problem, Question, Region, Scope, Target, check_generations, dated_back};
use super::search::{Aim, Finding, search};
use super::solve::halftone::{self, Halftone};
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
        Err(error) => ancestry.cut_short(error),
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
        match tree::find(pattern, generations, budget) {
            tree::TreeFinding::Found(ancestor) => {
                (ancestry.status, ancestry.margin) = (Status::Found, tree::overhang(pattern, &ancestor.pattern));
                return found(ancestor);
            }
            // A near miss needs the cells.
            _ if goal == Goal::Closest => {}
            tree::TreeFinding::Orphan(_) => return ancestry.refute(),
            tree::TreeFinding::GaveUp(error, deepest) => return ancestry.give_up(error, deepest, generations),
        }
    }
    let target = Target::new(pattern, generations)?;
    if let Goal::Random(count) = goal {
        return random::draw(&target, options, count, budget, ancestry, found);
    }
    let question = target.question(ancestry.margin.map_or(options.scope, Scope::Margin), constraints, budget)?;
    if !matches!(goal, Goal::One | Goal::Closest) {
        // What follows the search needs a board, so one that is too large is refused first.
        let problem = Problem::new(question.clone(), budget)?;
        if !fewest && list::by_counting(&target, &problem, goal, budget, ancestry, found)? {
            return Ok(());
        }
    }
    let aim = if goal == Goal::Closest { Aim::Closest } else { Aim::Ancestor };
    let (best, optimal) = match search(&question, aim, fewest, seed, budget)? {
        Finding::Answer(best, optimal) => (best, optimal),
        Finding::Refuted(_) => return ancestry.refute(),
        Finding::GaveUp(error, deepest) => {
            let verified = |(depth, cells)| Deepest {
                generations: depth,
                ancestor: Ancestor::verified(&target, &question, &cells, depth),
            };
            return ancestry.give_up(error, deepest.map(verified), generations);
        }
    };
    (ancestry.status, ancestry.optimal) = (if best.mismatches == 0 { Status::Found } else { Status::Closest }, optimal);
    if question.is_any_size() {
        ancestry.margin = Some(question.overhang(&best.cells));
    }
    match goal {
        Goal::One | Goal::Closest => found(Ancestor::of(&target, &best, generations)),
        _ => compare(&target, question, best.cells, options, budget, ancestry, found),
    }
}

/// Answers a goal that is about all the ancestors, given one of them.
fn compare(
    target: &Target,
    mut question: Question,
    known: CellSet,
    options: &BackOptions,
    budget: &Budget,
    ancestry: &mut Ancestry,
    found: &mut dyn FnMut(Ancestor) -> Result<()>,
) -> Result<()> {
    if options.goal == Goal::Clues {
        let bare = Constraints { given: None, ..options.constraints.clone() }.pose(target, options.scope, budget)?;
        let puzzle = clues::puzzle(target, &question, &bare, known, options, budget)?;
        ancestry.clues = Some(puzzle.clues);
        found(Ancestor::exact(target, &question, &puzzle.solution))?;
        return puzzle.stop.map_or(Ok(()), Err);
    }
    found(Ancestor::exact(target, &question, &known))?;
    if ancestry.optimal == Some(false) {
        let limit = budget.check().err().and_then(|error| error.limit()).unwrap_or(Limit::Reach);
        let known = format!("one ancestor has {} live cell(s), but that is not proved the fewest", known.population());
        return Err(Error::gave_up(limit, known));
    } else if options.fewest {
        question.max_population = Some(known.population());
    }
    let problem = Problem::new(question, budget)?;
    if options.goal == Goal::Forced {
        let (map, stop) = forced::forced(target, &problem, &known, budget);
        ancestry.forced = Some(map);
        return stop.map_or(Ok(()), Err);
    }
    let limit = if let Goal::Several(limit) = options.goal { Some(limit) } else { None };
    list::list(&problem, &known, limit, budget, |cells| found(Ancestor::exact(target, problem.question(), &cells)))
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
        Finding::Answer(best, _) => Ok(Ancestor::of(&target, &best, generations)),
        _ => unreachable!("a guess under no constraints always has an answer"),
    }
}

#[cfg(test)]
mod tests;
