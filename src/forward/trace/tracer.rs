//! Following a population to a given generation or until its future is known, on any grid.

use super::fate::{Fate, Forecast, Observer};
use super::goal::Goal;
use super::history::RecentPopulations;
use super::linear::LinearSeries;
use super::traced::{Remaining, Traced};
use crate::{Budget, Error, Limit, Result};

/// Growth that is not proved is reported only after this many generations. Many soups grow steadily for a while.
const LEAST_OBSERVED: u64 = 1024;

/// Follows one pattern after another, keeping its memory.
#[derive(Default)]
pub(crate) struct Tracer {
    history: RecentPopulations,
}

impl Tracer {
    /// Follows `traced` to `goal`. Passing a limit of the goal is a fate, and running out of budget is an error.
    pub fn fate(&mut self, traced: &mut dyn Traced, goal: Goal, budget: &Budget) -> Result<Fate> {
        let nobody = &mut Observer { see: &mut |_, _| Ok(()), samples: Some(1) };
        let fate = self.follow(traced, goal, nobody, budget)?.with_peak(budget)?;
        match fate.gave_up {
            None | Some(Limit::Reach) => Ok(fate),
            Some(limit) => Err(Error::gave_up(limit, "no answer yet")),
        }
    }

    /// Follows `traced` to `goal`. If that has to be given up, the fate says so and holds what is known.
    pub(super) fn follow(
        &mut self,
        traced: &mut dyn Traced,
        goal: Goal,
        observer: &mut Observer,
        budget: &Budget,
    ) -> Result<Fate> {
        self.history.restart(traced.population());
        let limit = |error: Error| error.limit().ok_or(error);
        let Goal::Lifespan { max_generations, max_population } = goal else {
            let mut fate = Fate::ending(self.history.since(0));
            let stop = self.run_to(traced, goal.last_generation(), &mut fate, observer, budget).err();
            fate.gave_up = stop.map(limit).transpose()?;
            return Ok(fate);
        };
        let forecast = self.forecast(traced, max_generations, max_population, budget);
        let populations = self.history.since(0);
        let fate = match forecast {
            Ok(Some(Forecast::Periodic(series))) => Fate::settling(populations, series),
            Ok(Some(Forecast::Linear(series))) => {
                let growth = series.growth(populations, true);
                let mut fate = Fate::ending(&populations[..=(growth.start + growth.period) as usize]);
                fate.growth = Some(growth);
                fate
            }
            stop => {
                let mut fate = Fate::ending(populations);
                let may_grow = traced.has_room_to_grow() && fate.final_generation >= LEAST_OBSERVED;
                let observed = may_grow.then(|| LinearSeries::apparent(0, populations)).flatten();
                fate.growth = observed.map(|series| series.growth(populations, false));
                fate.gave_up = stop.err().map(limit).transpose()?.or(fate.growth.is_none().then_some(Limit::Reach));
                fate
            }
        };
        (observer.see)(0, &populations[..=fate.final_generation as usize])?;
        Ok(fate)
    }

    /// Whether the latest pattern has grown large, by half or more each time that its generations doubled.
    pub(super) fn keeps_growing(&self) -> bool {
        /// No known methuselah of Life's soups has this many cells.
        const LARGE: u64 = 10_000;
        let [quarter, half, whole] = [4, 2, 1].map(|part| self.history.since(self.history.now() / part)[0]);
        whole > LARGE && 2 * whole > 3 * half && 2 * half > 3 * quarter
    }

    /// The population's future, if it is proved by generation `end` and before the population passes `most`.
    fn forecast(&mut self, traced: &mut dyn Traced, end: u64, most: u64, budget: &Budget) -> Result<Option<Forecast>> {
        let history = &mut self.history;
        while history.now() < end && history.latest() <= most {
            let remaining = Remaining { most: end - history.now(), needs_proof: true };
            if let Some(forecast) = traced.run(history, remaining, budget)? {
                return Ok(Some(forecast));
            }
            budget.afford(16 * history.now(), "every generation's population")?;
            budget.progress("running until it settles", history.now(), None);
        }
        Ok(None)
    }

    fn run_to(
        &mut self,
        traced: &mut dyn Traced,
        end: u64,
        fate: &mut Fate,
        observer: &mut Observer,
        budget: &Budget,
    ) -> Result<()> {
        let history = &mut self.history;
        (observer.see)(0, history.since(0))?;
        while history.now() < end {
            let next = history.now() + 1;
            let result = traced.run(history, Remaining { most: end - history.now(), needs_proof: false }, budget);
            fate.see(next, history.since(next));
            (observer.see)(next, history.since(next))?;
            if let Some(forecast) = result? {
                return fate.extrapolate(&forecast, end, observer, budget);
            }
            history.forget();
            budget.progress("tracing", history.now(), Some(end));
        }
        Ok(())
    }
}
