//! A survey's census, which does not depend on the order in which seeds are added.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::answer::Find;
use crate::{Error, Limit, Result, format};

/// How many of the lowest indices are kept for each kind of object.
pub(super) const SEEDS_KEPT: usize = 5;

/// For each apgcode, or each description of what has none, the count and the lowest indices.
#[derive(Clone, Default)]
pub(super) struct Finds(FxHashMap<String, (u64, Vec<u64>)>);

impl Finds {
    /// Adds `count` objects, which came from `seeds` among others.
    pub fn add(&mut self, apgcode: &str, count: u64, seeds: &[u64]) -> Result<()> {
        let (total, lowest) = match self.0.get_mut(apgcode) {
            Some(known) => known,
            None => self.0.entry(apgcode.to_owned()).or_default(),
        };
        for seed in seeds {
            if lowest.get(SEEDS_KEPT - 1).is_none_or(|last| seed < last)
                && let Err(place) = lowest.binary_search(seed)
            {
                lowest.insert(place, *seed);
                lowest.truncate(SEEDS_KEPT);
            }
        }
        raise(total, count)
    }

    pub fn absorb(&mut self, other: &Finds) -> Result<()> {
        other.0.iter().try_for_each(|(apgcode, (count, seeds))| self.add(apgcode, *count, seeds))
    }

    /// About the memory that it takes, with its copy in the result.
    pub fn bytes(&self) -> u64 {
        500 * self.0.len() as u64
    }

    /// The commonest first, and then by apgcode.
    pub fn list(&self) -> Vec<Find> {
        let find = |(label, (count, seeds)): (&String, &(u64, Vec<u64>))| {
            let (apgcode, description) =
                if label.contains(' ') { (None, Some(label.clone())) } else { (Some(label.clone()), None) };
            Find {
                apgcode,
                description,
                name: format::name_of(label).map(String::from),
                count: *count,
                seeds: seeds.clone(),
            }
        };
        let mut finds: Vec<_> = self.0.iter().collect();
        finds.sort_unstable_by_key(|&(label, &(count, _))| (Reverse(count), label));
        finds.into_iter().map(find).collect()
    }
}

/// Adds to a total, which must not overflow.
pub(super) fn raise(total: &mut u64, by: u64) -> Result<()> {
    let sum = total.checked_add(by).filter(|&sum| sum < u64::MAX);
    *total = sum.ok_or_else(|| Error::gave_up(Limit::Reach, "a total passes 2^64"))?;
    Ok(())
}
