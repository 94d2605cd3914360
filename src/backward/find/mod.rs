//! Still lifes, oscillators and spaceships: the patterns that are their own ancestors.
//!
//! | Request | Goes to |
//! |---|---|
//! | A count of all that has period 1 or 2 in a plain box | the sweep in `count::periodic` |
//! | A box with an unbounded side | `solve::rows` |
//! | Any other | `solve::backtrack`, as `in_box` poses it |
//!
//! The last two are trees. One `driver` works through either, and has each solution run forward and named by `objects`.

mod answer;
mod driver;
mod in_box;
mod objects;
mod options;
mod search;

use num_bigint::BigUint;

pub use self::answer::{FindStatus, Found, FoundObject};
use self::answer::{Subject, Tally};
use self::driver::Driver;
pub use self::options::{FindGoal, FindOptions, FindSymmetry};
use self::search::Search;
use super::count::count_periodic;
use super::solve::rows::row_search;
use crate::grid::Topology;
use crate::job::Checkpoint;
use crate::{Budget, Error, Grid, Result, Rule, Shard};

/// The name of a finished sweep in a checkpoint.
const COUNT: &str = "count";

/// Finds or counts the patterns in a box that have a given period and shift.
///
/// A search that the budget stops is still returned, with what it has found and [`Found::gave_up`] set.
///
/// ```
/// use efil::backward::{FindOptions, find};
/// use efil::{Budget, Grid, Rule};
///
/// let mut options = FindOptions::default();
/// (options.period, options.shift, options.size) = (4, (1, 1), Some((5, 5)));
/// let found = find(Rule::LIFE, Grid::PLANE, &options, &Budget::default())?;
/// assert_eq!(found.objects[0].name.as_deref(), Some("glider"));
/// # Ok::<(), efil::Error>(())
/// ```
pub fn find(rule: Rule, grid: Grid, options: &FindOptions, budget: &Budget) -> Result<Found> {
    let search = Search::new(rule, grid, options)?;
    let (subject, shard) = (Subject::new(&search, options)?, options.shard.unwrap_or(Shard::WHOLE));
    let checkpoint = Checkpoint::open(options.checkpoint.as_deref(), subject.clone(), shard, budget)?;
    checkpoint.claim()?;
    let mut tally = Tally::default();
    let stop = match run(&search, shard, &checkpoint, &mut tally, budget) {
        Err(Error::GaveUp { limit, known }) => Some((limit, known)),
        outcome => outcome.map(|()| None)?,
    };
    Ok(Found::new(tally, subject, options.shard, stop))
}

fn run(search: &Search, shard: Shard, checkpoint: &Checkpoint, tally: &mut Tally, budget: &Budget) -> Result<()> {
    let is_plain =
        search.grid.topology() == Topology::Walled && search.grid.width().is_some() == search.grid.height().is_some();
    let is_free = search.constraints.is_empty() && search.max_population.is_none() && !search.glides();
    if search.goal == FindGoal::Count && search.period <= 2 && search.shift == (0, 0) && is_plain && is_free {
        // Each part of a sweep would cost as much as the whole, so one shard does it all.
        if shard.owns(0) {
            tally.count = sweep(search, checkpoint, budget)?;
        }
        return Ok(());
    }
    // Nothing is quicker than light, but on a torus it may seem so.
    if search.shift.0.abs().max(search.shift.1.abs()) > search.period && (search.is_endless() || search.grid.is_plane())
    {
        return Ok(());
    }
    let (tree, bytes) = match search.is_endless() {
        true => row_search(&search.course().0, budget)?,
        false => (Box::new(in_box::backtracking(search, budget)?) as _, 0),
    };
    let outcome;
    (*tally, outcome) =
        Driver::new(search, &*tree, &budget.clone().with_memory(budget.memory() - bytes)).run(shard, checkpoint);
    outcome
}

fn sweep(search: &Search, checkpoint: &Checkpoint, budget: &Budget) -> Result<BigUint> {
    if let Some(count) = checkpoint.load(COUNT)?.map(|tally: Tally| tally.count) {
        return Ok(count);
    }
    let dividing =
        |period| count_periodic(search.rule, search.size(), !search.grid.is_plane(), period, checkpoint, budget);
    let count = if search.period == 1 { dividing(1)? } else { dividing(2)? - dividing(1)? };
    checkpoint.save(COUNT, &Tally { count: count.clone(), ..Tally::default() })?;
    Ok(count)
}

#[cfg(test)]
mod tests;
