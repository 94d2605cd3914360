//! A board of each kind that an atlas counts.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

/// What a board is an example of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ExampleKind {
    /// It has no parent.
    GardenOfEden,
    /// No board has more parents.
    MostParents,
    /// It is on a cycle.
    Cycle,
}

/// One board of a kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Example {
    /// What it is an example of.
    pub kind: ExampleKind,
    /// Its number of parents.
    pub parents: u64,
    /// The period of its cycle, if it is the example of one.
    pub period: Option<u64>,
    /// Its number of live cells.
    pub population: u32,
    /// The board, with its rule and grid.
    pub rle: String,
}

/// Less is better: few cells, but the empty board last, since it shows nothing.
pub(super) fn plainness(population: u32) -> u32 {
    population.wrapping_sub(1)
}

/// Keeps the best of each kind and period. Which that is does not depend on their order.
pub(super) fn keep_best(examples: &mut Vec<Example>) {
    examples.sort_by_cached_key(|example| {
        let parents = if example.kind == ExampleKind::MostParents { example.parents } else { 0 };
        (example.kind, example.period, Reverse(parents), plainness(example.population), example.rle.clone())
    });
    examples.dedup_by_key(|example| (example.kind, example.period));
}
