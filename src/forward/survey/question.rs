//! What a survey asks, as it is stored.

use serde::{Deserialize, Serialize};

use super::options::{Rank, Seeds, SurveyOptions};
use crate::forward::trace::Goal;
use crate::job::Parameters;
use crate::pattern::soup::SoupSymmetry;
use crate::{Error, Result};

/// Changes whenever stored results would mean something else, or shards would be dealt otherwise.
/// [`migration`](super::migration) says what earlier versions lack.
pub(super) const VERSION: u32 = 3;

/// Everything that a result depends on. Shards and checkpoints store it, and must agree on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SurveyQuestion {
    pub version: u32,
    pub seeds: Seeds,
    pub rule: String,
    pub grid: String,
    pub(super) until: Goal,
    pub rank: Rank,
    pub top: usize,
    pub census: Option<bool>,
    pub symmetry: Option<String>,
    pub replay: Option<u64>,
}

impl SurveyQuestion {
    pub fn new(seeds: &Seeds, options: &SurveyOptions) -> Result<SurveyQuestion> {
        let (width, height) = options.symmetry.size(seeds.size());
        let max_population = 100_000 + u64::from(width) * u64::from(height);
        let until = Goal::new(options.generations, options.max_generations, options.max_population, max_population)?;
        if matches!(options.rank, Rank::Lifespan | Rank::Settled) && options.generations.is_some() {
            return Err(Error::invalid(
                "this ranking needs each seed to run until it settles, and not to a given generation",
            ));
        }
        if options.census && options.generations.is_some() {
            return Err(Error::invalid(
                "a census needs each seed to run until it settles, and not to a given generation",
            ));
        }
        if options.replay.is_some() && options.shard.is_some() {
            return Err(Error::invalid("a replay is of one seed, which cannot be split into shards"));
        }
        let symmetry = (options.symmetry != SoupSymmetry::default()).then(|| options.symmetry.to_string());
        Ok(SurveyQuestion {
            version: VERSION,
            seeds: seeds.clone(),
            rule: options.rule.to_string(),
            grid: options.grid.to_string(),
            until,
            rank: options.rank,
            top: options.top,
            census: options.census.then_some(true),
            symmetry,
            replay: options.replay,
        })
    }

    /// Whether the table's seeds get their `settled` and `cycle` only at the end. Most seeds that enter it leave again,
    /// but a ranking by `settled` needs that at once, and a long table is better shared among the threads.
    pub(super) fn completes_table_last(&self) -> bool {
        self.rank != Rank::Settled && self.top <= 100
    }
}

impl Parameters for SurveyQuestion {
    const COMMAND: &'static str = "survey";
    const CHECKPOINT_VERSION: u32 = 2;

    fn difference(&self, other: &SurveyQuestion) -> Option<&'static str> {
        let differences = [
            (self.census != other.census, "whether there is a census"),
            (self.symmetry != other.symmetry, "the symmetry"),
            (self.replay != other.replay, "the seed to replay"),
            (self.seeds != other.seeds, "the seeds"),
            (self.rule != other.rule, "the rule"),
            (self.grid != other.grid, "the grid"),
            (self.until != other.until, "the generations or their limits"),
            (self.rank != other.rank, "the ranking"),
            (self.top != other.top, "the length of the table"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}
