//! What a survey finds.

use serde::{Deserialize, Serialize};

use super::question::SurveyQuestion;
use crate::forward::trace::Trace;
use crate::job::Part;
use crate::{Limit, Shard};

/// A seed that a survey lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seed {
    /// Its index among the survey's [`Seeds`](super::Seeds): the lowest of those that are alike.
    pub index: u64,
    /// Its cells, rule and grid.
    pub rle: String,
    /// What became of it.
    #[serde(flatten)]
    pub trace: Trace,
}

/// A kind of object in a survey's census.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Find {
    /// Catagolue's code for it, unless it depends on the edge of a bounded grid.
    pub apgcode: Option<String>,
    /// What it is, if it has no code. Such objects are tallied by their period alone.
    pub description: Option<String>,
    /// Its common name, which is also a built-in pattern.
    pub name: Option<String>,
    /// How many there are, over all seeds.
    pub count: u64,
    /// The lowest few indices of the seeds that make it. In a box, one stands for all that are alike.
    pub seeds: Vec<u64>,
}

/// The unsettled seeds of a survey that grow at one rate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GrowthCount {
    /// The period of their [`Growth`](crate::forward::Growth).
    pub period: u64,
    /// The cells that they gain in it.
    pub cells: u64,
    /// Whether their growth is proved, or only observed.
    pub proved: bool,
    /// How many seeds there are.
    pub count: u64,
    /// The lowest few of their indices.
    pub seeds: Vec<u64>,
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
    /// The objects of the settled seeds, the commonest first and then by apgcode, if a census was asked for.
    #[serde(default)]
    pub census: Option<Vec<Find>>,
    /// The unsettled seeds that grow linearly, by their growth and the commonest first, unless there is a last generation.
    pub growth: Option<Vec<GrowthCount>>,
    /// Which part this is, if it is only a part.
    pub shard: Option<Shard>,
    /// What stopped the survey short, if anything did. It then covers only the seeds done so far.
    pub gave_up: Option<Limit>,
    #[serde(rename = "survey")]
    pub(super) question: SurveyQuestion,
    pub(super) checksum: Option<String>,
}

impl Part for Survey {
    type Parameters = SurveyQuestion;

    fn parameters(&self) -> &SurveyQuestion {
        &self.question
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
