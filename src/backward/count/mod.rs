//! The exact number of a pattern's parents, or of its ancestors further back.
//!
//! | Engine | Serves | Cost |
//! |---|---|---|
//! | `torus` | a torus | up to 16^width a row |
//! | `open` | walled grids, margins and windows | 4^width a row |
//! | `sparse` | the same, if wide and busy | the pairs of rows that are reached |
//! | `frontier` | every grid | the states that are reached |
//! | `stepping` | up to 49 unknown cells, any number of generations back | 2^cells, over the symmetries |
//! | `parents` | several generations back | a count for each parent |
//! | `listing` | every grid | the parents, through the SAT solver |
//!
//! All read one [`Problem`], and `choice` picks among them, or `deep` beyond one generation. Beyond their reach, `estimate` approximates the
//! count. `select` lists and draws ancestors by these engines, and `sample` draws parents on wider boards.

mod answer;
mod choice;
mod deep;
mod estimate;
mod frontier;
mod grading;
mod job;
mod listing;
mod open;
mod parents;
mod periodic;
mod residues;
mod sample;
mod select;
mod sparse;
mod stepping;
mod strip;
mod torus;
mod variations;

use std::path::PathBuf;

use self::answer::SavedCounts;
pub use self::answer::{Count, PopulationCount};
pub use self::estimate::{Chances, Estimate, EstimateOptions, EstimateStatus, estimate};
use self::job::{CountJob, Fingerprint, is_torus};
pub(crate) use self::periodic::count_periodic;
pub use self::sample::Uniformity;
pub(crate) use self::sample::draw_each;
pub(crate) use self::select::{list_each, list_within, total};
use super::problem::{Constraints, Scope, Target};
use crate::{Budget, Error, Pattern, Result, Shard};

/// The name of a finished count in a checkpoint.
const ANSWER: &str = "answer";

/// What [`count`] counts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CountOptions {
    /// How many generations to go back, from 1 to 1000. The default is 1, which counts parents.
    pub generations: usize,
    /// Where parents may lie on the plane. The default is a margin of 1.
    pub scope: Scope,
    /// Which parents are counted. The default is all.
    pub constraints: Constraints,
    /// Whether to count the parents with each number of live cells as well.
    pub by_population: bool,
    /// On a torus, or more than one generation back, counts only this part. [`Merge`](crate::Merge) adds up the parts.
    pub shard: Option<Shard>,
    /// A folder in which progress is kept, and from which the same count resumes.
    pub checkpoint: Option<PathBuf>,
}

impl Default for CountOptions {
    fn default() -> Self {
        let (scope, constraints, by_population, shard, checkpoint) = Default::default();
        Self { generations: 1, scope, constraints, by_population, shard, checkpoint }
    }
}

/// Counts the patterns that step to `pattern`, in one generation or in several, exactly.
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
    let target = Target::new(pattern, options.generations)?;
    let problem = options.constraints.pose(&target, options.scope, budget)?;
    if options.shard.is_some() && options.generations == 1 && !is_torus(&problem) {
        return Err(Error::invalid("a count of parents splits into shards only on a finite torus with no shift"));
    }
    let job = CountJob::new(
        &problem,
        options.by_population,
        options.shard.unwrap_or(Shard::WHOLE),
        options.checkpoint.as_deref(),
        budget,
    )?;
    let tally = match job.checkpoint.load::<SavedCounts>(ANSWER)? {
        Some(saved) => saved.into_tally(),
        None => budget.install(|| choice::count(&job))?,
    };
    job.checkpoint.save(ANSWER, &SavedCounts::new(&tally))?;
    for state in [
        torus::STATE,
        torus::BAND_STATE,
        open::STATE,
        frontier::PARTS,
        stepping::STATE,
        parents::STATE,
        frontier::WHOLE_SWEEP,
    ]
    .into_iter()
    .chain(sparse::STATES)
    {
        job.checkpoint.discard(state);
    }
    let count = Count::new(tally, options.by_population, target.margin(options.scope));
    Ok(match options.shard {
        Some(shard) => count.into_shard(shard, Fingerprint::of(&problem, options.by_population)),
        None => count,
    })
}

/// Lengthens a buffer if it is too short. Buffers that never shrink can be written without a branch.
fn grow<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if length > buffer.capacity() {
        // Doubling would take memory that no budget has allowed for.
        buffer.reserve_exact(length + length / 64 - buffer.len());
    }
    buffer.resize(buffer.len().max(length), T::default());
}

/// The most cells on a frontier at once, given the last step that needs each step's cell.
fn frontier_width(needed_until: &[u32]) -> u32 {
    let mut leaving = vec![0; needed_until.len()];
    needed_until.iter().for_each(|&step| leaving[step as usize] += 1);
    leaving.iter().fold((0, 0), |(now, most), leaving| (now + 1 - leaving, most.max(now + 1))).1
}

#[cfg(test)]
mod tests;
