//! Following a population to a given generation or to its lifespan, on any grid.

use std::sync::Arc;

use super::answer::Trace;
use super::board::TracedBoard;
use super::goal::Goal;
use super::history::RecentPopulations;
use super::plane::Plane;
use super::series::Series;
use super::traced::{Remaining, Traced};
use crate::{Budget, Error, Limit, Pattern, Result};

/// Is told the populations of consecutive generations, and the first of those generations.
pub(super) struct Observer<'a> {
    pub see: &'a mut dyn FnMut(u64, &[u64]) -> Result<()>,
    /// How many samples will do once the population repeats, or `None` if every generation is wanted.
    pub samples: Option<u64>,
}

/// A trace, with what it takes to extend it into the past.
#[derive(Clone, Debug)]
pub(crate) struct Fate {
    /// It has no cycle, since finding one's start takes a second run.
    pub trace: Trace,
    /// Whether the pattern was shown to settle, and may recur as a whole.
    pub recurs: bool,
    /// Kept only for a lifespan of 0, when the series may have begun before the trace did.
    series: Option<Arc<Series>>,
}

impl Fate {
    /// The fate of a pattern that has these `populations`, and then becomes this one's pattern.
    pub fn preceded_by(&self, populations: &[u64], budget: &Budget) -> Result<Fate> {
        let (lead, later) = (populations.len() as u64, &self.trace);
        let mut trace = Trace::starting(populations[0]);
        if let Some(series) = &self.series {
            let mut series = Series::clone(series);
            series.start += lead;
            let populations: Vec<u64> =
                populations.iter().copied().chain((lead..=series.start).map(|at| series.at(at))).collect();
            let fate = Fate::settled(&populations, series, self.recurs, budget)?;
            return Ok(Fate { trace: Trace { gave_up: later.gave_up.or(fate.trace.gave_up), ..fate.trace }, ..fate });
        }
        trace.see(0, populations);
        trace.see_peak((later.peak_population, later.peak_generation.and_then(|at| at.checked_add(lead))));
        trace.see(lead + later.final_generation, &[later.final_population]);
        let lifespan = later.lifespan.map(|lifespan| lead + lifespan);
        let trace = Trace { lifespan, period: later.period, gave_up: later.gave_up, ..trace };
        Ok(Fate { trace, recurs: self.recurs, series: None })
    }

    /// The fate of a pattern that was to be followed as far as these `populations` go.
    pub fn ending(populations: &[u64]) -> Fate {
        let mut trace = Trace::starting(populations[0]);
        trace.see(0, populations);
        Fate { trace, recurs: false, series: None }
    }

    /// The fate of a pattern that has these `populations`, short of `goal`, and then those of `lap` again and again.
    pub fn repeating(populations: &[u64], lap: Vec<u64>, recurs: bool, goal: Goal, budget: &Budget) -> Result<Fate> {
        let series = Series::new(populations.len() as u64, vec![lap]);
        let Goal::Generation(end) = goal else { return Fate::settled(populations, series, recurs, budget) };
        let mut fate = Fate::ending(populations);
        extrapolate(
            &series,
            end,
            &mut fate.trace,
            &mut Observer { see: &mut |_, _| Ok(()), samples: Some(1) },
            budget,
        )?;
        Ok(fate)
    }

    /// `populations` run from generation 0 at least to the one before the series's start.
    fn settled(populations: &[u64], series: Series, recurs: bool, budget: &Budget) -> Result<Fate> {
        let (lifespan, period) = (series.onset(populations), series.period());
        let mut trace = Trace::starting(populations[0]);
        trace.see(0, &populations[..lifespan as usize]);
        trace.see(lifespan, &[series.at(lifespan)]);
        match series.peak(lifespan, budget) {
            Ok(peak) => trace.see_peak(peak),
            Err(error) => trace.gave_up = Some(error.limit().ok_or(error)?),
        }
        let series = (lifespan == 0).then(|| Arc::new(series));
        Ok(Fate { trace: Trace { lifespan: Some(lifespan), period, ..trace }, recurs, series })
    }
}

/// Follows one pattern after another, keeping its memory.
#[derive(Default)]
pub(crate) struct Tracer {
    history: RecentPopulations,
}

impl Tracer {
    /// Follows the pattern on `plane` to `goal`. Passing a limit of the goal is a fate, and not an error.
    pub fn fate_on_plane(&mut self, plane: &mut Plane, goal: Goal, budget: &Budget) -> Result<Fate> {
        self.fate(plane, goal, budget)
    }

    /// Like [`Tracer::fate_on_plane`], for a pattern on a bounded grid.
    pub fn fate_on_board(&mut self, pattern: &Pattern, goal: Goal, budget: &Budget) -> Result<Fate> {
        self.fate(&mut TracedBoard::new(pattern, budget)?, goal, budget)
    }

    /// Like [`Tracer::fate_on_plane`], where running out of budget is a fate too.
    pub fn fate_so_far(&mut self, plane: &mut Plane, goal: Goal, budget: &Budget) -> Result<Fate> {
        self.unobserved(plane, goal, budget)
    }

    fn unobserved(&mut self, traced: &mut dyn Traced, goal: Goal, budget: &Budget) -> Result<Fate> {
        self.follow(traced, goal, &mut Observer { see: &mut |_, _| Ok(()), samples: Some(1) }, budget)
    }

    fn fate(&mut self, traced: &mut dyn Traced, goal: Goal, budget: &Budget) -> Result<Fate> {
        let fate = self.unobserved(traced, goal, budget)?;
        match fate.trace.gave_up {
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
        let mut trace = Trace::starting(traced.population());
        let limit = |error: Error| error.limit().ok_or(error);
        let Goal::Lifespan { max_generations, max_population } = goal else {
            let stop = self.run_to(traced, goal.last_generation(), &mut trace, observer, budget).err();
            trace.gave_up = stop.map(limit).transpose()?;
            return Ok(Fate { trace, recurs: false, series: None });
        };
        let fate = match self.settle(traced, max_generations, max_population, budget) {
            Ok(Some(series)) => Fate::settled(self.history.since(0), series, traced.recurs(), budget)?,
            stop => {
                trace.see(0, self.history.since(0));
                trace.gave_up = Some(stop.err().map_or(Ok(Limit::Reach), limit)?);
                Fate { trace, recurs: false, series: None }
            }
        };
        (observer.see)(0, &self.history.since(0)[..=fate.trace.final_generation as usize])?;
        Ok(fate)
    }

    /// The population's series, if it is shown by generation `end` and before the population passes `most`.
    fn settle(&mut self, traced: &mut dyn Traced, end: u64, most: u64, budget: &Budget) -> Result<Option<Series>> {
        let history = &mut self.history;
        while history.now() < end && history.latest() <= most {
            if let Some(series) =
                traced.run(history, Remaining { most: end - history.now(), needs_proof: true }, budget)?
            {
                return Ok(Some(series));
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
        trace: &mut Trace,
        observer: &mut Observer,
        budget: &Budget,
    ) -> Result<()> {
        let history = &mut self.history;
        (observer.see)(0, history.since(0))?;
        while history.now() < end {
            let next = history.now() + 1;
            let result = traced.run(history, Remaining { most: end - history.now(), needs_proof: false }, budget);
            trace.see(next, history.since(next));
            (observer.see)(next, history.since(next))?;
            if let Some(series) = result? {
                return extrapolate(&series, end, trace, observer, budget);
            }
            history.forget();
            budget.progress("tracing", history.now(), Some(end));
        }
        Ok(())
    }
}

/// Takes a trace that has entered `series` on to generation `end`, without running anything.
fn extrapolate(series: &Series, end: u64, trace: &mut Trace, observer: &mut Observer, budget: &Budget) -> Result<()> {
    /// The generations worked out at a time, and the most in one sample.
    const STRETCH: u64 = 256;
    let period = series.period().unwrap_or(u64::MAX);
    // The peak is within the first period.
    let wanted = if observer.samples.is_some() { series.start.saturating_add(period) } else { end };
    let gap = (end - trace.final_generation).div_ceil(observer.samples.unwrap_or(1));
    let mut populations = Vec::new();
    while trace.final_generation < end {
        let (now, left) = (trace.final_generation, end - trace.final_generation);
        let (last, count) = match now < wanted {
            true => (now + STRETCH.min(wanted - now).min(left), STRETCH.min(wanted - now).min(left)),
            false => (now + gap.min(left), period.min(STRETCH).min(gap).min(left)),
        };
        populations.clear();
        populations.extend((last - (count - 1)..=last).map(|generation| series.at(generation)));
        trace.see(last - (count - 1), &populations);
        (observer.see)(last - (count - 1), &populations)?;
        if count == STRETCH {
            budget.check()?;
            budget.progress("tracing", last, Some(end));
        }
    }
    Ok(())
}
