//! Finding ancestors.
//!
//! A `finder` guesses by belief propagation (`guess`, `network`, `block`, `prior`, `tuning`) and repairs its
//! `draft` locally (`anneal`, `descent`). A `prover` decides whole formulas. The two `race`, in `stages` if the question is deep, and
//! `polish` then makes the answer sparser or the miss nearer.

mod anneal;
mod answer;
mod block;
mod descent;
mod draft;
mod finder;
mod guess;
mod list;
mod network;
mod options;
mod particular;
mod polish;
mod prior;
mod prover;
mod race;
mod stages;
mod tuning;

use std::time::Duration;

pub use answer::{Ancestor, Ancestry, Deepest, Status};
use draft::{Draft, Readers};
use finder::Finder;
use list::list;
pub use options::BackOptions;
use prior::Prior;
pub(crate) use race::{Ending, Findings};

use super::problem::{Scope, Target};
use super::sat::Turn;
use crate::{Budget, Pattern, Result};
#[cfg(test)]
use {super::problem::Site, crate::Limit};

/// Roughly what an ancestor takes in a list, besides its cells.
const ANCESTOR_BYTES: u64 = 1024;

/// Finds ancestors of `pattern`, or proves that it has none.
///
/// Every ancestor has been run forward and compared with the pattern. Running out of budget is not an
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
        bytes += ANCESTOR_BYTES + ancestor.pattern.cells()?.bytes();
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
    options.check()?;
    if options.is_particular() {
        return particular::each(pattern, options, back, budget, found);
    }
    let unknown = |margin, error| Ancestry::new(Status::Unknown, margin).cut_short(error);
    let target = match Target::new(pattern, options.generations) {
        Ok(target) => target,
        Err(error) => return unknown(None, error),
    };
    let is_any_size = options.scope == Scope::Auto && !options.lists() && !options.fewest;
    let margin = target.margin(options.scope).filter(|_| !is_any_size);
    let (findings, optimal) = match search(&target, margin.map_or(options.scope, Scope::Margin), options, budget) {
        Ok(searched) => searched,
        Err(error) => return unknown(margin, error),
    };
    let Findings { ending, problem, best } = findings;
    let (status, ancestor) = match ending {
        Ending::Found => (Status::Found, Ancestor::exact(&target, &problem, &best)),
        _ if options.closest => (Status::Closest, Ancestor::checked(&target, &problem, &best)),
        Ending::Refuted(_) => return Ok(Ancestry::new(Status::None, margin)),
        Ending::GaveUp(error) => return unknown(margin, error),
    };
    let needed = (is_any_size && !target.is_bounded()).then(|| target.overhang(&problem, best.iter().copied()));
    let ancestry = Ancestry { optimal, ..Ancestry::new(status, margin.or(needed)) };
    let listed = found(ancestor).and_then(|()| match options.lists() {
        true => list(&target, &problem, &best, options.limit, budget, found),
        false => Ok(()),
    });
    match listed {
        Ok(()) => Ok(ancestry),
        Err(error) => ancestry.cut_short(error),
    }
}

/// Finds and polishes one ancestor, or the best miss, and says whether it is optimal if that was asked.
/// Here [`Scope::Auto`] means any size.
pub(crate) fn search(
    target: &Target,
    scope: Scope,
    options: &BackOptions,
    budget: &Budget,
) -> Result<(Findings, Option<bool>)> {
    budget.install(|| {
        let prior = Prior::of(&target.fates());
        let is_patient = !options.closest || budget.remaining().is_some();
        let mut shortcut = if target.generations() > 1 { stages::rewind(target, scope, budget)? } else { None };
        if shortcut.is_none() && target.generations() > race::DEEP {
            shortcut = stages::search(target, scope, &prior, budget)?;
        }
        let mut findings = match shortcut {
            Some(findings) => findings,
            None => race::race(target, scope, is_patient, &prior, budget)?,
        };
        let optimal = match findings.ending {
            Ending::Found => polish::sparsest(&mut findings, target, options.fewest, &prior, budget),
            Ending::Refuted(_) if options.closest => {
                Some(polish::closest(&mut findings, target, scope, &prior, budget))
            }
            _ => options.closest.then_some(false),
        };
        Ok((findings, optimal))
    })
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
    let turn = Turn::new(budget).part(time);
    let target = Target::new(pattern, generations)?;
    let problem = target.within(target.frame().grown(generations as i64), budget)?;
    let readers = Readers::new(&problem, budget)?;
    let prior = Prior::of(problem.fates());
    let mut finder = Finder::new(Draft::of(&problem, &readers, &[]), &prior);
    budget.install(|| {
        finder.open(budget.threads(), &turn);
        finder.work(budget.threads(), &turn);
    });
    Ok(Ancestor::checked(&target, &problem, &finder.draft.live_sites()))
}

#[cfg(test)]
mod tests;
