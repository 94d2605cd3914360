//! The figures of some boards, which add up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::examples::{Example, keep_best};

/// What an atlas counts, in the form that a checkpoint keeps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Figures {
    /// The boards that have each number of parents.
    pub parents: BTreeMap<u64, u64>,
    pub periods: BTreeMap<u64, Basin>,
    pub vanishing: u64,
    /// The longest transient, and of the boards noted for it the first in the order of their RLE.
    pub longest: Option<(u64, String)>,
    /// The first release's checkpoints have none.
    #[serde(default)]
    pub examples: Vec<Example>,
}

/// The boards that end in cycles of one period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Basin {
    pub boards: u64,
    pub on_cycles: u64,
    pub longest_transient: u64,
}

impl Basin {
    pub fn add(&mut self, other: Basin) {
        self.boards = self.boards.saturating_add(other.boards);
        self.on_cycles = self.on_cycles.saturating_add(other.on_cycles);
        self.longest_transient = self.longest_transient.max(other.longest_transient);
    }
}

impl Figures {
    /// Sums are at most 2^36 unless a shard is false, and then they saturate and fail the check of the total.
    pub fn add(&mut self, other: Figures) {
        for (parents, boards) in other.parents {
            let sum = self.parents.entry(parents).or_default();
            *sum = sum.saturating_add(boards);
        }
        for (period, basin) in other.periods {
            self.periods.entry(period).or_default().add(basin);
        }
        self.vanishing = self.vanishing.saturating_add(other.vanishing);
        self.examples.extend(other.examples);
        keep_best(&mut self.examples);
        let both = self.longest.take().into_iter().chain(other.longest);
        self.longest = both.min_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    }
}
