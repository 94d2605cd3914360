//! A whole sweep of the frontier, kept so that it can be read backwards from any rank to the ancestor that has it.

use num_bigint::BigUint;

use super::states::{StateKey, StateList};
use crate::backward::problem::{Site, in_order};

/// One change to the list of states.
pub(super) enum Change {
    /// A cell joined at this bit of the keys. If it is live it added `increment`, and stands for these earliest cells.
    Add { bit: u32, increment: StateKey, sites: Vec<Site> },
    /// The cell at this bit, which is the highest, was summed out of this list.
    Drop { bit: u32, before: StateList },
}

#[derive(Default)]
pub(crate) struct Diagram {
    pub(super) changes: Vec<Change>,
    /// The keys at the end, with their ways.
    pub(super) ends: Vec<(StateKey, BigUint)>,
    /// The cells that are given live.
    pub(super) given: Vec<Site>,
    pub(super) bytes: u64,
}

impl Diagram {
    pub(crate) fn count(&self) -> BigUint {
        self.ends.iter().map(|(_, ways)| ways).sum()
    }

    /// The live cells of the ancestor with a rank below the count.
    pub(crate) fn ancestor(&self, mut rank: BigUint) -> Vec<Site> {
        let mut is_past = |ways: &BigUint| (rank >= *ways).then(|| rank -= ways).is_some();
        let mut key = self.ends.iter().find(|(_, ways)| !is_past(ways)).expect("the rank is below the count").0;
        let mut live = self.given.clone();
        for change in self.changes.iter().rev() {
            match change {
                Change::Drop { bit, before } => key |= StateKey::from(is_past(&before.ways_to(key))) << bit,
                Change::Add { bit, increment, sites } => {
                    if key >> bit & 1 == 1 {
                        key -= increment;
                        live.extend(sites);
                    }
                    let low = (1 << bit) - 1;
                    key = key & low | key >> 1 & !low;
                }
            }
        }
        in_order(live.into_iter())
    }
}
