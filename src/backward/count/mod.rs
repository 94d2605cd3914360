//! The exact number of a pattern's parents.
//!
//! | Engine | Serves | Cost |
//! |---|---|---|
//! | `ring` | a torus | up to 16^width a row |
//! | `open` | walled grids, margins and windows | 4^width a row |
//! | `sparse` | the same, if wide and busy | the pairs of rows that are reached |
//! | `frontier` | every grid | the states that are reached |
//! | `listing` | every grid | the parents, through the SAT solver |
//!
//! All read one [`Problem`], and `choice` picks among them. Beyond their reach, `estimate` approximates the
//! count. `sample` draws random parents.

mod answer;
mod choice;
mod counting;
mod estimate;
mod frontier;
mod grading;
mod listing;
mod open;
mod prospect;
mod residues;
mod ring;
mod sample;
mod sparse;
mod strip;
mod variations;

use std::path::PathBuf;

use self::answer::SavedTally;
pub use self::answer::{Count, PopulationCount};
use self::counting::{Counting, is_torus};
pub use self::estimate::{Chances, Estimate, EstimateOptions, EstimateStatus, estimate};
pub use self::sample::Uniformity;
pub(crate) use self::sample::draw_each;
use super::problem::{Constraints, Scope, Target};
use crate::{Budget, Error, Pattern, Result, Shard};

/// The name of a finished count in a checkpoint.
const ANSWER: &str = "answer";

/// What [`count`] counts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CountOptions {
    /// Where parents may lie on the plane. The default is a margin of 1.
    pub scope: Scope,
    /// Which parents are counted. The default is all.
    pub constraints: Constraints,
    /// Whether to count the parents with each number of live cells as well.
    pub by_population: bool,
    /// On a torus, counts only this part of the parents. [`Merge`](crate::Merge) adds up the parts.
    pub shard: Option<Shard>,
    /// A folder in which progress is kept, and from which the same count resumes.
    pub checkpoint: Option<PathBuf>,
}

/// Counts the patterns that step to `pattern`, exactly.
///
/// Gives up at once on a board that is too large for the budget's memory, or that would take
/// over a day when the budget has no timeout.
///
/// ```
/// use efil::backward::{CountOptions, count};
/// use efil::{Budget, Grid, Pattern};
///
/// let rows = [".O.", "..O", "OOO"];
/// let glider = Pattern::from_fn(3, 3, |x, y| Some(rows[y as usize].as_bytes()[x as usize] == b'O'))?;
/// let parents = count(&glider.with_grid(Grid::torus(6, 6)?)?, &CountOptions::default(), &Budget::default())?;
/// assert_eq!(parents.count, 129_489u32.into());
/// # Ok::<(), efil::Error>(())
/// ```
pub fn count(pattern: &Pattern, options: &CountOptions, budget: &Budget) -> Result<Count> {
    let target = Target::new(pattern, 1)?;
    let problem = options.constraints.pose(&target, options.scope, budget)?;
    if options.shard.is_some() && !is_torus(&problem) {
        return Err(Error::invalid("only a count on a finite torus with no shift splits into shards"));
    }
    let job = Counting::new(
        &problem,
        options.by_population,
        options.shard.unwrap_or(Shard::WHOLE),
        options.checkpoint.as_deref(),
        budget,
    )?;
    let tally = match job.checkpoint.load::<SavedTally>(ANSWER)? {
        Some(saved) => saved.into_tally(),
        None => budget.install(|| choice::count(&job))?,
    };
    job.checkpoint.save(ANSWER, &SavedTally::new(&tally))?;
    for state in
        [ring::STATE, ring::BAND_STATE, open::STATE, frontier::PARTS, frontier::WALK].into_iter().chain(sparse::STATES)
    {
        job.checkpoint.discard(state);
    }
    let count = Count::new(tally, options.by_population, target.margin(options.scope));
    Ok(match options.shard {
        Some(shard) => count.into_shard(shard, job.checkpoint.question().clone()),
        None => count,
    })
}

#[cfg(test)]
mod tests;
