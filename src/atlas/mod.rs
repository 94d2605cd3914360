//! Every board of a small bounded grid at once: its parents, its cycle, and how long it takes to get there.
//!
//! Boards are divided into `buckets` by their first lines. For each bucket, the `counter` steps just the boards that lead
//! into it (`parents`, `stepper`), and follows those that were reached to their `cycles`. Nothing is held for all boards,
//! so memory stays small, and buckets are independent units for threads, shards and checkpoints.

mod answer;
mod buckets;
mod counter;
mod cycles;
mod examples;
mod parents;
mod stepper;
mod tally;

use std::path::PathBuf;

pub use answer::{Atlas, ParentCount, Period, Transient};
pub use examples::{Example, ExampleKind};

use crate::budget::Budget;
use crate::error::{Error, Limit, Result};
use crate::grid::Grid;
use crate::job::{Checkpoint, Shard, in_order};
use crate::pattern::{Pattern, Point, Rect};
use crate::rule::Rule;
use answer::Subject;
use counter::{BucketCounter, Counted};
use stepper::{MOST_CELLS, WordStepper};
use tally::Figures;

const STATE: &str = "state";

/// How [`atlas`] divides and keeps its work.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AtlasOptions {
    /// Do only this part, for [`Atlas::merge`].
    pub shard: Option<Shard>,
    /// Keep progress in this folder, and resume from it.
    pub checkpoint: Option<PathBuf>,
}

/// Counts the parents and finds the cycle of every board on a bounded grid of at most 36 cells.
///
/// ```
/// use efil::{Budget, Grid, Rule};
/// let atlas = efil::atlas::atlas(Rule::LIFE, Grid::torus(4, 4)?, &Default::default(), &Budget::default())?;
/// assert_eq!((atlas.boards, atlas.longest_transient.unwrap().generations), (65_536, 9));
/// # Ok::<(), efil::Error>(())
/// ```
pub fn atlas(rule: Rule, grid: Grid, options: &AtlasOptions, budget: &Budget) -> Result<Atlas> {
    let (width, height) =
        grid.size().ok_or_else(|| Error::invalid("an atlas needs a bounded grid, such as torus:5x5"))?;
    let cells = (width * height) as u64;
    if cells > MOST_CELLS {
        let known = format!("a {width}x{height} grid has {cells} cells, and an atlas takes at most {MOST_CELLS}");
        return Err(Error::gave_up(Limit::Reach, known));
    }
    let stepper = WordStepper::new(grid, (width, height), rule);
    let needed = 2 * BucketCounter::bytes(&stepper);
    budget.afford(needed, "this atlas")?;
    let threads = (budget.memory() / needed).min(budget.threads() as u64);

    let (subject, shard) =
        (Subject::new(rule.to_string(), grid.to_string(), cells as u32), options.shard.unwrap_or(Shard::WHOLE));
    let checkpoint = Checkpoint::open(options.checkpoint.as_deref(), subject.clone(), shard, budget)?;
    let buckets = buckets::all(&stepper);
    let total = shard.share(buckets.len() as u64);
    let mut state: (u64, Figures) = checkpoint.load(STATE)?.unwrap_or_default();
    let first = state.0;

    let blank = Pattern::new(Default::default(), &Point::default(), Rect::default()).with_rule(rule).placed_on(grid)?;
    let start = |budget| {
        let (mut counter, buckets) = (BucketCounter::new(&stepper, budget), &buckets);
        move |piece| counter.count(buckets[shard.unit(first + piece) as usize])
    };
    let take = |_, Counted { mut tally, latest, examples }| {
        let rle = |board| blank.with_cells(stepper.cells(board), &blank.board_origin()).to_rle();
        for (example, board) in examples {
            tally.examples.push(Example { rle: rle(board)?, ..example });
        }
        let record = state.1.longest.as_ref().map_or(0, |longest| longest.0);
        if let Some(latest) = latest.filter(|&(generations, _)| generations >= record) {
            tally.longest = Some((latest.0, rle(BucketCounter::witness(&stepper, latest, budget)?)?));
        }
        state.0 += 1;
        state.1.add(tally);
        budget.progress("buckets of boards", state.0, Some(total));
        checkpoint.note(STATE, &state, Ok(()))
    };
    let outcome = in_order(total.saturating_sub(first), &budget.clone().with_threads(threads as usize), start, take);
    checkpoint.save(STATE, &state)?;
    outcome.map_err(|error| match error.limit() {
        Some(Limit::Memory) => error,
        _ => checkpoint.stopped(error, state.0 as f64 / total as f64),
    })?;
    Ok(Atlas::new(state.1, subject, options.shard))
}

#[cfg(test)]
mod tests;
