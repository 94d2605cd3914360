//! A count as it is handed out, and the joining of shards.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use super::job::{Counts, Fingerprint, VERSION};
use crate::job::{Part, check_parts};
use crate::{Result, Shard};

/// The exact number of a pattern's parents, or of those in one shard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// The number of parents.
    #[serde(with = "crate::decimal")]
    pub count: BigUint,
    /// How far from the box the parents may lie; `None` for a window and on a bounded grid.
    pub margin: Option<u32>,
    /// If asked for, each population that a parent has, in increasing order.
    pub by_population: Option<Vec<PopulationCount>>,
    /// Whether other shards have the rest of the parents.
    pub partial: bool,
    /// The shard that was counted, if the count was split.
    pub shard: Option<Shard>,
    /// A shard's fingerprint of the question.
    problem: Option<Fingerprint>,
    /// The version of a shard's split.
    version: Option<u32>,
    checksum: Option<String>,
}

impl Part for Count {
    type Parameters = Fingerprint;

    fn parameters(&self) -> &Fingerprint {
        self.problem.as_ref().expect("only shards are joined")
    }

    fn shard(&self) -> Option<Shard> {
        self.shard
    }

    fn is_finished(&self) -> bool {
        true
    }

    fn checksum(&self) -> Option<&str> {
        self.checksum.as_deref()
    }
}

/// The parents that have one number of live cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PopulationCount {
    /// The number of live cells.
    pub population: u64,
    /// The number of such parents.
    #[serde(with = "crate::decimal")]
    pub count: BigUint,
}

impl Count {
    pub(super) fn new(tally: Counts, by_population: bool, margin: Option<u32>) -> Count {
        let count = tally.iter().sum();
        let by_population = by_population.then(|| occurring((0..).zip(tally)));
        Count {
            count,
            margin,
            by_population,
            partial: false,
            shard: None,
            problem: None,
            version: None,
            checksum: None,
        }
    }

    pub(super) fn into_shard(self, shard: Shard, problem: Fingerprint) -> Count {
        let (problem, version) = (Some(problem), Some(VERSION));
        let part = Count { partial: shard.count() > 1, shard: Some(shard), problem, version, ..self };
        Count { checksum: part.due_checksum(), ..part }
    }

    /// Reads a shard's JSON, or says what it is instead.
    pub(crate) fn from_shard(object: serde_json::Value) -> Result<Count, String> {
        if !object["gave_up"].is_null() {
            return Err("is of a count that gave up; run that shard again".into());
        }
        if let Some(version) = object["version"].as_u64().filter(|&version| version != u64::from(VERSION)) {
            return Err(format!("is mismatched: it has version {version}, and efil reads version {VERSION}"));
        }
        let part: Count = serde_json::from_value(object).map_err(malformed)?;
        let is_shard = part.shard.is_some() && part.problem.is_some() && part.version.is_some();
        if is_shard { Ok(part) } else { Err("is not a shard of a count".into()) }
    }

    /// Adds up what [`Count::from_shard`] has read.
    pub(crate) fn merge(parts: &[Count]) -> Result<Count> {
        check_parts(parts)?;
        let mut populations = BTreeMap::<_, BigUint>::new();
        for entry in parts.iter().flat_map(|part| part.by_population.iter().flatten()) {
            *populations.entry(entry.population).or_default() += &entry.count;
        }
        let (first, counts) = (&parts[0], parts.iter().map(|part| part.count.clone()).collect());
        let by_population = first.by_population.is_some().then(|| occurring(populations));
        Ok(Count { by_population, ..Count::new(counts, false, first.margin) })
    }
}

fn malformed(error: serde_json::Error) -> String {
    format!("is not the JSON output of a count: {error}")
}

fn occurring(counts: impl IntoIterator<Item = (u64, BigUint)>) -> Vec<PopulationCount> {
    let counts = counts.into_iter().filter(|(_, count)| !count.is_zero());
    counts.map(|(population, count)| PopulationCount { population, count }).collect()
}

/// A tally as it is kept in a checkpoint.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedCounts(Vec<Decimal>);

#[derive(Clone, Serialize, Deserialize)]
struct Decimal(#[serde(with = "crate::decimal")] BigUint);

impl SavedCounts {
    pub(super) fn new(tally: &Counts) -> Self {
        Self(tally.iter().cloned().map(Decimal).collect())
    }

    pub(super) fn add(&mut self, tally: Counts) {
        self.0.iter_mut().zip(tally).for_each(|(sum, count)| sum.0 += count);
    }

    pub(super) fn into_tally(self) -> Counts {
        self.0.into_iter().map(|number| number.0).collect()
    }
}
