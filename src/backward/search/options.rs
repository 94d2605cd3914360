//! What a search for ancestors is asked.

use crate::backward::problem::{Constraints, Scope};
use crate::{Error, Result};

/// What [`back`](super::back) looks for. The default is one compact, sparse parent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BackOptions {
    /// How many generations to go back, from 1 to 1000.
    pub generations: usize,
    /// Where an ancestor may lie.
    pub scope: Scope,
    /// List up to this many ancestors.
    pub limit: Option<u64>,
    /// List every ancestor.
    pub all: bool,
    /// Look for the ancestor with the fewest live cells, until that is proved or the budget runs out.
    /// A list, and forced cells, are then of all that have so few.
    pub fewest: bool,
    /// Settle for the nearest miss if there is no ancestor, or none is found in time.
    pub closest: bool,
    /// What the earliest generation must meet.
    pub constraints: Constraints,
    /// Find the cells on which all ancestors agree, for [`Ancestry::forced`](super::Ancestry::forced).
    pub forced: bool,
    /// Make a puzzle whose only solution is the ancestor, for [`Ancestry::clues`](super::Ancestry::clues).
    pub clues: bool,
    /// Draw one parent at random, or `limit` independent ones. Of the constraints, only given cells are allowed.
    pub random: bool,
    /// Decides whatever is left to chance.
    pub seed: u64,
}

impl Default for BackOptions {
    fn default() -> Self {
        Self {
            generations: 1,
            scope: Scope::Auto,
            limit: None,
            all: false,
            fewest: false,
            closest: false,
            constraints: Constraints::default(),
            forced: false,
            clues: false,
            random: false,
            seed: 0,
        }
    }
}

impl BackOptions {
    pub(super) fn lists(&self) -> bool {
        self.all || self.limit.is_some()
    }

    /// Whether more is asked than any ancestor, a list of them, or a single best one.
    pub(super) fn is_particular(&self) -> bool {
        !self.constraints.is_empty() || self.forced || self.clues || (self.fewest && self.lists())
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.limit == Some(0) {
            Err(Error::invalid("the limit must be at least 1"))
        } else if self.all && self.limit.is_some() {
            Err(Error::invalid("ask for all ancestors or for a limited number, not both"))
        } else if [self.lists(), self.closest, self.forced, self.clues].into_iter().filter(|&asked| asked).count() > 1 {
            Err(Error::invalid("ask for only one of a list, the closest miss, forced cells and clues"))
        } else if self.closest && !self.constraints.is_empty() {
            Err(Error::invalid("the closest miss cannot be sought under constraints"))
        } else {
            Ok(())
        }
    }
}
