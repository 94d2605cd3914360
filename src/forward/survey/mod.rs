//! Tracing every seed in a box, or many random soups, and ranking them.

pub(crate) mod batch;
mod boxes;
mod checkpoint;
mod driver;
mod job;
mod rows;
mod soups;
mod tally;

use std::io::Write;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use self::job::{Job, Source};
use self::tally::Tally;

use crate::error::quoted;
use crate::forward::trace::Trace;
use crate::job::{Part, check_parts};
use crate::{Budget, Error, Grid, Limit, Result, Rule, Shard};

/// The seeds of a survey.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Seeds {
    /// Every pattern in a box of at most 48 cells. In a seed's index, bit `y * width + x` is the cell (x, y).
    Box {
        /// The box's columns.
        width: u32,
        /// The box's rows.
        height: u32,
    },
    /// Random patterns with indices from 0, each of which depends only on its index and on the fields here.
    /// At 16x16 and density 0.5 they are Catagolue's.
    Soups {
        /// How many soups there are.
        count: u64,
        /// A soup's columns, at most 4096.
        width: u32,
        /// A soup's rows, at most 4096.
        height: u32,
        /// Any text.
        seed: String,
        /// The chance that a cell lives, from 0 to 1.
        density: f64,
    },
}

impl Seeds {
    /// A seed's width and height.
    pub fn size(&self) -> (u32, u32) {
        let (Seeds::Box { width, height } | Seeds::Soups { width, height, .. }) = self;
        (*width, *height)
    }
}

/// What a survey's table is sorted by, the greatest first. It is read from `peak`, `final` or `lifespan`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rank {
    /// The peak population.
    #[default]
    Peak,
    /// The final population.
    Final,
    /// The lifespan.
    Lifespan,
}

impl FromStr for Rank {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rank> {
        match text {
            "peak" => Ok(Rank::Peak),
            "final" => Ok(Rank::Final),
            "lifespan" => Ok(Rank::Lifespan),
            _ => Err(Error::invalid(format!("{} is not a ranking: use peak, final or lifespan", quoted(text)))),
        }
    }
}

/// How [`survey`] runs and ranks its seeds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SurveyOptions {
    /// The rule. The default is B3/S23.
    pub rule: Rule,
    /// The grid, in the middle of which each seed is put. The default is the plane.
    pub grid: Grid,
    /// The last generation. With `None`, each seed runs to its lifespan.
    pub generations: Option<u64>,
    /// A seed is unsettled if not shown to settle within this many generations. The default is 100,000.
    pub max_generations: Option<u64>,
    /// A seed is unsettled once its population passes this. The default is 100,000 plus the cells in its box.
    pub max_population: Option<u64>,
    /// What the table is sorted by.
    pub rank: Rank,
    /// The most seeds in the table. The default is 10.
    pub top: usize,
    /// Do only this part, for [`Survey::merge`] to join with the others.
    pub shard: Option<Shard>,
    /// A folder in which to save progress, and from which to resume.
    pub checkpoint: Option<PathBuf>,
}

impl Default for SurveyOptions {
    fn default() -> SurveyOptions {
        SurveyOptions {
            rule: Rule::LIFE,
            grid: Grid::PLANE,
            generations: None,
            max_generations: None,
            max_population: None,
            rank: Rank::Peak,
            top: 10,
            shard: None,
            checkpoint: None,
        }
    }
}

/// A seed that a survey lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seed {
    /// Its index among the survey's [`Seeds`]: the lowest of those that are alike.
    pub index: u64,
    /// Its cells, rule and grid.
    pub rle: String,
    /// What became of it.
    #[serde(flatten)]
    pub trace: Trace,
}

/// What became of a survey's seeds. It is the same whatever the threads, shards and checkpoints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Survey {
    /// How many seeds the totals cover, the unsettled included.
    pub seeds: u64,
    /// How many died out.
    pub extinct: u64,
    /// The sum of the final populations, of all but the unsettled.
    pub total_final_population: u64,
    /// How many were not shown to settle within the limits.
    pub unsettled: u64,
    /// The best, with one entry for seeds that are alike up to symmetry. The lowest index wins a tie.
    pub top: Vec<Seed>,
    /// The unsettled, by index. In a box, one entry stands for all that are alike.
    pub unsettled_seeds: Vec<Seed>,
    /// Which part this is, if it is only a part.
    pub shard: Option<Shard>,
    /// What stopped the survey short, if anything did. It then covers only the seeds done so far.
    pub gave_up: Option<Limit>,
    #[serde(rename = "survey")]
    job: Job,
    checksum: Option<String>,
}

impl Part for Survey {
    type Question = Job;

    fn question(&self) -> &Job {
        &self.job
    }

    fn shard(&self) -> Option<Shard> {
        self.shard
    }

    fn is_finished(&self) -> bool {
        self.gave_up.is_none()
    }

    fn checksum(&self) -> Option<&str> {
        self.checksum.as_deref()
    }
}

impl Survey {
    /// Joins all the shards of one survey, in any order, into what a single run gives.
    /// Fails if any is missing, repeated, unfinished, damaged or of another survey.
    pub fn merge(shards: &[Survey]) -> Result<Survey> {
        check_parts(shards)?;
        let source = Source::new(&shards[0].job)?;
        let mut tally = Tally::new(shards[0].job.clone(), None, &source);
        shards.iter().try_for_each(|part| tally.absorb(part))?;
        let (whole, wanted) = (tally.survey(), source.count());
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
    driver::run(seeds, options, None, budget)
}

/// Like [`survey`], and writes a header and a row for every seed to `csv`.
///
/// With a checkpoint, the rows gather in its folder and are written at the end, so that a resumed survey has them all.
pub fn survey_with_csv(seeds: &Seeds, options: &SurveyOptions, budget: &Budget, csv: &mut dyn Write) -> Result<Survey> {
    driver::run(seeds, options, Some(csv), budget)
}

#[cfg(test)]
mod tests;
