//! Tracing every seed in a box, or many random soups, ranking them, and taking their census.

mod answer;
mod arena;
pub(crate) mod batch;
mod boxes;
mod checkpoint;
mod driver;
mod finds;
mod follower;
mod migration;
mod options;
mod question;
mod rows;
mod seed_set;
mod small;
mod tally;
mod worker;

use std::io::Write;

pub use self::answer::{Find, GrowthCount, Seed, Survey};
pub use self::options::{Rank, Seeds, SurveyOptions};
use self::question::{SurveyQuestion, VERSION};
use self::seed_set::SeedSet;
use self::tally::SurveyTally;
use crate::job::check_parts;
pub use crate::pattern::soup::SoupSymmetry;
use crate::{Budget, Error, Result};

impl Survey {
    /// Joins all the shards of one survey, in any order, into what a single run gives.
    /// Fails if any is missing, repeated, unfinished, damaged or of another survey.
    ///
    /// What an earlier release got wrong in a shard is worked out again, within `budget`.
    pub(crate) fn merge(shards: &[Survey], budget: &Budget) -> Result<Survey> {
        check_parts(shards)?;
        let question = SurveyQuestion { version: VERSION, ..shards[0].question.clone() };
        let seeds = SeedSet::new(&question)?;
        let mut tally = SurveyTally::new(question.clone(), None, &seeds);
        for stored in shards {
            let part = match migration::updated(stored.clone(), false, budget)? {
                Some(part) => part,
                None => driver::run(question.clone(), stored.shard, None, None, budget)?,
            };
            if let Some(limit) = part.gave_up {
                return Err(Error::gave_up(limit, "a shard of an earlier release was still being run again"));
            }
            tally.absorb(&part)?;
        }
        let (whole, wanted) = (tally.into_survey(), seeds.count());
        if whole.seeds != wanted {
            return Err(Error::invalid(format!(
                "the shards are damaged: they cover {} of {wanted} seeds",
                whole.seeds
            )));
        }
        Ok(whole)
    }
}

/// Traces each of `seeds`, and returns totals and the best.
///
/// A survey that is stopped by the budget is still returned, as far as it came, with [`Survey::gave_up`] set.
///
/// ```
/// use efil::forward::{Rank, Seeds, SurveyOptions, survey};
/// let mut options = SurveyOptions::default();
/// options.rank = Rank::Lifespan;
/// let found = survey(&Seeds::Box { width: 3, height: 3 }, &options, &efil::Budget::default())?;
/// assert_eq!(found.seeds, 512);
/// assert!(found.top.iter().any(|seed| seed.trace.lifespan == Some(1103)));
/// # Ok::<(), efil::Error>(())
/// ```
pub fn survey(seeds: &Seeds, options: &SurveyOptions, budget: &Budget) -> Result<Survey> {
    driver::run(SurveyQuestion::new(seeds, options)?, options.shard, options.checkpoint.as_deref(), None, budget)
}

/// Like [`survey`], and writes a header and a row for every seed to `csv`.
///
/// With a checkpoint, the rows gather in its folder and are written at the end, so that a resumed survey has them all.
pub fn survey_with_csv(seeds: &Seeds, options: &SurveyOptions, budget: &Budget, csv: &mut dyn Write) -> Result<Survey> {
    driver::run(SurveyQuestion::new(seeds, options)?, options.shard, options.checkpoint.as_deref(), Some(csv), budget)
}

#[cfg(test)]
mod tests;
