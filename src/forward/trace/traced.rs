//! What a trace needs of a running pattern, whatever its grid.

use super::answer::Cycle;
use super::history::History;
use super::rhythm::Rhythm;
use crate::{Budget, Pattern, Result};

/// What a running pattern is asked for next.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    /// The generations left to the goal, at least 1.
    pub most: u64,
    /// Whether settling is the question, or only a short cut.
    pub needs_proof: bool,
}

pub(super) trait Traced {
    fn population(&self) -> u64;

    /// Adds some generations to `history`, and returns the population's rhythm once that is shown.
    fn run(&mut self, history: &mut History, leg: Leg, budget: &Budget) -> Result<Option<Rhythm>>;

    /// Whether the pattern, which has been shown to settle, recurs as a whole.
    fn recurs(&self) -> bool;

    /// Its cycle, if it [`Traced::recurs`]. It began as `pattern`, and its population has this `lifespan`.
    fn cycle(self, pattern: &Pattern, lifespan: u64, budget: &Budget) -> Result<Option<Cycle>>;
}
