//! What a search for ancestors is asked.

use crate::backward::problem::{Constraints, Scope};

/// What [`back`](super::back) gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// One ancestor.
    #[default]
    One,
    /// One ancestor, or the nearest miss if there is none or none is found in time.
    Closest,
    /// Up to this many ancestors.
    Several(u64),
    /// Every ancestor.
    All,
    /// This many independent ancestors, drawn at random.
    Random(u64),
    /// The cells on which all ancestors agree, as [`Ancestry::forced`](super::Ancestry::forced).
    Forced,
    /// A puzzle whose only solution is the ancestor, as [`Ancestry::clues`](super::Ancestry::clues).
    Clues,
}

/// What [`back`](super::back) looks for. The default is one compact, sparse parent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BackOptions {
    /// How many generations to go back, from 1 to 1000.
    pub generations: usize,
    /// Where an ancestor may lie.
    pub scope: Scope,
    /// What the earliest generation must meet.
    pub constraints: Constraints,
    /// What to give.
    pub goal: Goal,
    /// Keep to the ancestors with the fewest live cells. They are sought until that is proved or the budget runs out.
    pub fewest: bool,
    /// Decides whatever is left to chance. Seed 0 gives the most natural ancestor, and others give other ones.
    pub seed: u64,
    /// How many clues a puzzle gets beyond those that it needs, to make it easier.
    pub spare_clues: usize,
}

impl Default for BackOptions {
    fn default() -> Self {
        Self {
            generations: 1,
            scope: Scope::Auto,
            constraints: Constraints::default(),
            goal: Goal::One,
            fewest: false,
            seed: 0,
            spare_clues: 0,
        }
    }
}
