//! A trace of a quadtree that is too large to expand, by HashLife a generation at a time.
//!
//! Islands cannot be listed, so it has settled only if it recurs as a whole.

use num_traits::ToPrimitive;

use super::answer::{Cycle, Trace};
use super::fate::Forecast;
use super::history::{RECENT, RecentPopulations};
use super::series::Series;
use super::traced::{Remaining, Remains, Traced};
use crate::forward::recurrence::CycleFinder;
use crate::forward::universe::{Engine, Universe};
use crate::{Budget, Error, Limit, Pattern, Result};

pub(super) struct TracedTree {
    universe: Universe,
    population: u64,
    /// It keeps a pattern, its population and its generation.
    finder: CycleFinder<(Pattern, u64, u64)>,
    /// The least period, once that is found.
    period: u64,
}

impl TracedTree {
    pub fn new(pattern: &Pattern) -> Result<TracedTree> {
        let universe = running(pattern)?;
        Ok(TracedTree { population: population(&universe)?, universe, finder: CycleFinder::new(4), period: 0 })
    }
}

impl Traced for TracedTree {
    fn population(&self) -> u64 {
        self.population
    }

    fn run(
        &mut self,
        history: &mut RecentPopulations,
        remaining: Remaining,
        budget: &Budget,
    ) -> Result<Option<Forecast>> {
        budget.check()?;
        self.universe.advance(1, &budget.quiet())?;
        self.population = population(&self.universe)?;
        history.extend(1, |latest| {
            latest.fill(self.population);
            Ok(())
        })?;
        let now = history.now();
        let is_back = |(kept, population, then): &(Pattern, u64, u64)| {
            let is_in_history = remaining.needs_proof || now - then < RECENT as u64;
            (is_in_history && *population == self.population)
                .then(|| kept.same_up_to_position(&self.universe.snapshot()))
        };
        let is_back = |kept: &_| is_back(kept).filter(|same| !matches!(same, Ok(false)));
        let Some((age, same)) = self.finder.look(now, is_back, || (self.universe.snapshot(), self.population, now))
        else {
            return Ok(None);
        };
        self.period = age;
        same.map(|_| Some(Forecast::Periodic(Series::new(now - age + 1, vec![history.since(now - age + 1).to_vec()]))))
    }

    fn finish(self: Box<Self>, pattern: &Pattern, trace: &mut Trace, budget: &Budget) -> Result<Remains> {
        let Some(lifespan) = trace.lifespan else { return Ok(Remains::Unknown) };
        let (period, budget) = (self.period, &budget.quiet().with_memory(budget.memory() / 2));
        drop(self);
        let (mut first, mut later, mut start) = (running(pattern)?, running(pattern)?, lifespan);
        first.advance(start, budget)?;
        later.advance(start + period, budget)?;
        while !first.snapshot().same_up_to_position(&later.snapshot())? {
            [&mut first, &mut later].into_iter().try_for_each(|universe| universe.advance(1, budget))?;
            start += 1;
        }
        let (from, to) = (first.bounds().unwrap_or_default(), later.bounds().unwrap_or_default());
        let displacement = (to.x - from.x).to_i64().zip((to.y - from.y).to_i64());
        (trace.settled, trace.cycle) =
            (Some(start), displacement.map(|displacement| Cycle { start, period, displacement }));
        Ok(Remains::Unknown)
    }
}

fn running(pattern: &Pattern) -> Result<Universe> {
    Universe::new(pattern)?.with_engine(Engine::HashLife)
}

fn population(universe: &Universe) -> Result<u64> {
    let too_many = || Error::gave_up(Limit::Reach, "a trace holds populations below 2^64; run gives any one of them");
    universe.population().to_u64().ok_or_else(too_many)
}
