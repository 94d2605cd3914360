//! What a trace needs of a running pattern, whatever its grid.

use super::answer::Cycle;
use super::history::RecentPopulations;
use super::series::Series;
use crate::{Budget, Pattern, Result};

/// What is left of a trace.
#[derive(Clone, Copy)]
pub(super) struct Remaining {
    /// The generations left to the goal, at least 1.
    pub most: u64,
    /// Whether settling is the question, or only a short cut.
    pub needs_proof: bool,
}

pub(super) trait Traced {
    fn population(&self) -> u64;

    /// Adds some generations to `history`, and returns the population's series once that is shown.
    fn run(&mut self, history: &mut RecentPopulations, remaining: Remaining, budget: &Budget)
    -> Result<Option<Series>>;

    /// Whether the pattern, which has been shown to settle, recurs as a whole.
    fn recurs(&self) -> bool;

    /// Its cycle, if it [`Traced::recurs`]. It began as `pattern`, and its population has this `lifespan`.
    fn cycle(self: Box<Self>, pattern: &Pattern, lifespan: u64, budget: &Budget) -> Result<Option<Cycle>>;
}
