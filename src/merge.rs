//! Joining the shards of any job, from the JSON that the command prints.

use std::fmt::Display;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::atlas::Atlas;
use crate::backward::{Count, Found};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::forward::Survey;
use crate::job::Part;

/// Gathers the shards of one job, of whatever kind, and joins them.
///
/// ```
/// use efil::forward::{Seeds, SurveyOptions, survey};
/// use efil::{Budget, Merge, Merged};
///
/// let (mut merge, mut options) = (Merge::default(), SurveyOptions::default());
/// for shard in ["1/2", "2/2"] {
///     options.shard = Some(shard.parse()?);
///     let part = survey(&Seeds::Box { width: 3, height: 2 }, &options, &Budget::default())?;
///     merge.add(&serde_json::to_string(&part)?)?;
/// }
/// assert!(matches!(merge.finish(&Budget::default())?, Merged::Survey(whole) if whole.seeds == 64));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Merge {
    atlases: Vec<Atlas>,
    counts: Vec<Count>,
    searches: Vec<Found>,
    surveys: Vec<Survey>,
}

/// What a job gives when it is not split. It serializes as the result inside does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Merged {
    /// The sum of a count's shards.
    Count(Count),
    /// A whole survey.
    Survey(Survey),
    /// A whole atlas.
    Atlas(Atlas),
    /// A whole search for periodic patterns.
    Found(Found),
}

impl Merge {
    /// Adds the shards in `text`, which is one or more JSON objects. Fails if one is damaged or unfinished.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Err(not_a_shard("it is empty"));
        }
        let mut objects = serde_json::Deserializer::from_slice(text.as_bytes()).into_iter();
        while let (start, Some(keys)) = (objects.byte_offset(), objects.next()) {
            let keys: FxHashMap<String, IgnoredAny> = keys.map_err(not_a_shard)?;
            let shard = &text.as_bytes()[start..objects.byte_offset()];
            if keys.contains_key("survey") {
                self.surveys.push(verified(parse(shard)?)?);
            } else if keys.contains_key("find") {
                self.searches.push(verified(parse(shard)?)?);
            } else if keys.contains_key("count") {
                let count = Count::from_shard(parse(shard)?).map_err(|fault| Error::input(format!("this {fault}")))?;
                self.counts.push(verified(count)?);
            } else if keys.contains_key("atlas") {
                self.atlases.push(verified(parse(shard)?)?);
            } else {
                return Err(not_a_shard("it has none of the keys `survey`, `find`, `count` and `atlas`"));
            }
        }
        Ok(())
    }

    /// Fails if any shard is missing, repeated, unfinished or of another job.
    pub fn finish(self, budget: &Budget) -> Result<Merged> {
        match (&self.counts[..], &self.surveys[..], &self.atlases[..], &self.searches[..]) {
            (counts, [], [], []) => Count::merge(counts).map(Merged::Count),
            ([], surveys, [], []) => Survey::merge(surveys, budget).map(Merged::Survey),
            ([], [], [], searches) => Found::merge(searches).map(Merged::Found),
            ([], [], atlases, []) => Atlas::merge(atlases).map(Merged::Atlas),
            _ => Err(Error::invalid("the shards are mismatched: they are of different commands")),
        }
    }
}

/// From bytes, as checkpoints are read, so that each result has one reader.
fn parse<T: DeserializeOwned>(shard: &[u8]) -> Result<T> {
    serde_json::from_slice(shard).map_err(not_a_shard)
}

fn verified<P: Part>(part: P) -> Result<P> {
    part.verify().map(|()| part)
}

fn not_a_shard(cause: impl Display) -> Error {
    Error::input(format!("not the JSON of a shard: {cause}"))
}
