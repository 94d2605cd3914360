//! One of several deterministic parts of a long job.

use std::fmt::{self, Display};
use std::str::FromStr;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};

/// Part I of N, written `I/N` and counted from 1. The N parts cover a job exactly once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// The whole job.
    pub(crate) const WHOLE: Shard = Shard { number: 1, count: 1 };

    /// Part `number` of `count`, counted from 1.
    pub(crate) fn new(number: u32, count: u32) -> Result<Shard> {
        if (1..=count).contains(&number) {
            Ok(Shard { number, count })
        } else {
            Err(Error::invalid(format!("there is no shard {number}/{count}: shards run from 1/N to N/N")))
        }
    }

    /// Which part this is, from 1.
    pub(crate) fn number(self) -> u32 {
        self.number
    }

    /// How many parts there are.
    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// Whether a unit of work belongs here. Units are dealt in turn, so neighbours of like cost spread out.
    pub(crate) fn owns(self, unit: u64) -> bool {
        unit % u64::from(self.count) == u64::from(self.number - 1)
    }

    /// How many of `units` units belong here.
    pub(crate) fn share(self, units: u64) -> u64 {
        units.saturating_sub(u64::from(self.number - 1)).div_ceil(u64::from(self.count))
    }

    /// The `nth` unit that belongs here, counted from 0.
    pub(crate) fn unit(self, nth: u64) -> u64 {
        u64::from(self.number - 1) + nth * u64::from(self.count)
    }

    /// Fails unless `shards` are all the parts of one split, once each.
    pub(super) fn check_complete(shards: &[Shard]) -> Result<()> {
        let first = *shards.first().ok_or_else(|| Error::invalid("there are no shards to merge"))?;
        let mut seen = FxHashSet::default();
        if let Some(other) = shards.iter().find(|shard| shard.count != first.count) {
            return Err(Error::invalid(format!("shards {first} and {other} are mismatched: the splits differ")));
        } else if let Some(again) = shards.iter().find(|shard| !seen.insert(shard.number)) {
            return Err(Error::invalid(format!("shard {again} is repeated")));
        }
        match (1..=first.count).find(|number| !seen.contains(number)) {
            Some(number) => Err(Error::invalid(format!("shard {number}/{} is missing", first.count))),
            None => Ok(()),
        }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let numbers = text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        let (number, count) =
            numbers.ok_or_else(|| Error::invalid(format!("{} is not a shard such as 3/8", quoted(text))))?;
        Shard::new(number, count)
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Shard> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_split_is_complete() {
        let check = |text: &str| {
            Shard::check_complete(&Vec::from_iter(text.split_whitespace().map(|word| word.parse().unwrap())))
        };
        assert!(check("2/3 1/3 3/3").is_ok());
        for (shards, fault) in [("1/3 3/3", "2/3 is missing"), ("1/2 1/2", "repeated"), ("1/2 2/3", "mismatched")] {
            assert!(check(shards).unwrap_err().to_string().contains(fault));
        }
        assert!("0/3".parse::<Shard>().is_err() && "4/3".parse::<Shard>().is_err());
    }
}
