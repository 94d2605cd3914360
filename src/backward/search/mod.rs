//! Finding ancestors.
//!
//! `find` chooses the methods. The `stepwise` search goes back a generation at a time, with no board. On a board, a
//! `finder` guesses all generations at once by belief propagation (`guess`, `network`, `block`, `prior`, `tuning`) and
//! repairs its `draft` locally (`anneal`, `descent`), while a `prover` decides the whole question. These `race`, and
//! `polish` then makes the answer sparser or the miss nearer. `direct` is a solver for single generations, and
//! `giant` serves trees that are too large to expand.

mod anneal;
mod answer;
mod block;
mod descent;
mod direct;
mod draft;
mod find;
mod finder;
pub(super) mod giant;
mod guess;
mod list;
mod network;
mod options;
mod particular;
mod plain;
mod polish;
mod prior;
mod prover;
mod race;
mod random;
mod stepwise;
mod tuning;

use std::time::Duration;

pub(crate) use answer::rle_of;
pub use answer::{Ancestor, Ancestry, Deepest, Status};
use draft::{Draft, Readers};
pub(crate) use find::{Finding, Refutation, find};
use finder::Finder;
pub use options::BackOptions;
use prior::Prior;

use super::problem::Target;
use super::sat::Turn;
use crate::pattern::Body;
use crate::{Budget, Pattern, Result};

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
    found: impl FnMut(Ancestor) -> Result<()>,
) -> Result<Ancestry> {
    options.check()?;
    if options.random {
        return random::each(pattern, options, budget, found);
    }
    if options.is_particular() {
        return particular::each(pattern, options, back, budget, found);
    }
    plain::each(pattern, options, budget, found)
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
