//! What a population comes to: the part of a trace that a survey works out for every seed.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::answer::{Growth, Trace};
use super::goal::Goal;
use super::linear::LinearSeries;
use super::series::Series;
use crate::{Budget, Error, Limit, Result};

/// Is told the populations of consecutive generations, and the first of those generations.
pub(super) struct Observer<'a> {
    pub see: &'a mut dyn FnMut(u64, &[u64]) -> Result<()>,
    /// How many samples will do once the future is known, or `None` if every generation is wanted.
    pub samples: Option<u64>,
}

/// A population's future, proved.
pub(crate) enum Forecast {
    Periodic(Series),
    Linear(LinearSeries),
}

/// The fields are those of a [`Trace`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Fate {
    pub peak_generation: Option<u64>,
    pub peak_population: u64,
    pub final_generation: u64,
    pub final_population: u64,
    pub lifespan: Option<u64>,
    pub period: Option<u64>,
    pub growth: Option<Growth>,
    pub gave_up: Option<Limit>,
    /// If there is a lifespan, a generation by which the cells have settled too.
    pub settled_by: u64,
    /// Kept only for a lifespan of 0, when the series may have begun before the trace did.
    series: Option<Arc<Series>>,
}

impl Fate {
    /// The fate of a pattern that was to be followed as far as these `populations` go.
    pub fn ending(populations: &[u64]) -> Fate {
        let mut fate = Fate { peak_generation: Some(0), ..Fate::default() };
        fate.see(0, populations);
        fate
    }

    /// The fate of a pattern that has these `populations`, short of `goal`, and then those of `lap` again and again.
    pub fn repeating(populations: &[u64], lap: Vec<u64>, goal: Goal, budget: &Budget) -> Result<Fate> {
        let series = Series::new(populations.len() as u64, vec![lap]);
        let Goal::Generation(end) = goal else { return Fate::settling(populations, series).with_peak(budget) };
        let (mut fate, nobody) =
            (Fate::ending(populations), &mut Observer { see: &mut |_, _| Ok(()), samples: Some(1) });
        fate.extrapolate(&Forecast::Periodic(series), end, nobody, budget).map(|()| fate)
    }

    /// `populations` run from generation 0 at least to the one before the series starts. The peak is only that up to
    /// the lifespan, until [`Fate::with_peak`].
    pub(super) fn settling(populations: &[u64], series: Series) -> Fate {
        let lifespan = series.onset(populations);
        let mut fate = Fate::ending(&populations[..lifespan as usize]);
        fate.see(lifespan, &[series.at(lifespan)]);
        let (period, settled_by) = (series.period(), series.start);
        Fate { lifespan: Some(lifespan), period, settled_by, series: Some(Arc::new(series)), ..fate }
    }

    /// Takes in the populations after the lifespan.
    pub(super) fn with_peak(mut self, budget: &Budget) -> Result<Fate> {
        if let Some(series) = self.series.take() {
            match series.peak(self.final_generation, budget) {
                Ok(peak) => self.see_peak(peak),
                Err(error) => self.gave_up = Some(error.limit().ok_or(error)?),
            }
            self.series = (self.final_generation == 0).then_some(series);
        }
        Ok(self)
    }

    /// The fate of a pattern that has these `populations`, and then becomes this one's pattern. Growth is passed on
    /// as it is, so its start does not count from the right generation.
    pub fn preceded_by(&self, populations: &[u64], budget: &Budget) -> Result<Fate> {
        let lead = populations.len() as u64;
        if let Some(series) = &self.series {
            let mut series = Series::clone(series);
            series.start += lead;
            let populations: Vec<u64> =
                populations.iter().copied().chain((lead..=series.start).map(|at| series.at(at))).collect();
            return Fate { gave_up: self.gave_up, ..Fate::settling(&populations, series) }.with_peak(budget);
        }
        let mut fate = Fate::ending(populations);
        fate.see_peak((self.peak_population, self.peak_generation.and_then(|at| at.checked_add(lead))));
        Ok(Fate {
            peak_generation: fate.peak_generation,
            peak_population: fate.peak_population,
            final_generation: lead + self.final_generation,
            lifespan: self.lifespan.map(|lifespan| lead + lifespan),
            settled_by: lead + self.settled_by,
            series: None,
            ..*self
        })
    }

    /// A trace that says nothing of the cells.
    pub fn trace(&self) -> Trace {
        let Fate { peak_generation, peak_population, final_generation, final_population, .. } = *self;
        let Fate { lifespan, period, growth, gave_up, .. } = *self;
        Trace {
            peak_generation,
            peak_population,
            final_generation,
            final_population,
            lifespan,
            period,
            growth,
            gave_up,
            ..Trace::default()
        }
    }

    /// Takes in the populations from generation `first` on.
    pub(super) fn see(&mut self, first: u64, populations: &[u64]) {
        let Some((&last, &peak)) = populations.last().zip(populations.iter().max()) else { return };
        if peak > self.peak_population {
            let offset = populations.iter().take_while(|&&population| population < peak).count();
            (self.peak_generation, self.peak_population) = (Some(first + offset as u64), peak);
        }
        (self.final_generation, self.final_population) = (first + (populations.len() as u64 - 1), last);
    }

    /// Takes in a peak that comes after all that has been seen.
    fn see_peak(&mut self, (population, generation): (u64, Option<u64>)) {
        if population > self.peak_population {
            (self.peak_population, self.peak_generation) = (population, generation);
        }
    }

    /// Tells the observer of the generations after the lifespan up to `end`, if there are any.
    pub(super) fn outline_to(mut self, end: u64, observer: &mut Observer, budget: &Budget) -> Result<()> {
        let Some(series) = self.series.take().filter(|_| end > self.final_generation) else { return Ok(()) };
        let shown = self.sample(&|generation| series.at(generation), u64::MAX, end..=end, end, observer, budget);
        shown.or_else(|error| error.limit().map(drop).ok_or(error))
    }

    /// Goes on to generation `end` by the `forecast`, without running anything.
    pub(super) fn extrapolate(
        &mut self,
        forecast: &Forecast,
        end: u64,
        observer: &mut Observer,
        budget: &Budget,
    ) -> Result<()> {
        /// A longer period is not scanned for its peak, if that can be worked out.
        const LONGEST_SCAN: u64 = 1 << 20;
        match forecast {
            Forecast::Periodic(series) => {
                let period = series.period().unwrap_or(u64::MAX);
                let peak = (period > LONGEST_SCAN).then(|| series.peak(series.start, budget).ok()).flatten();
                let may_peak = match peak {
                    Some((_, Some(generation))) if generation <= end => generation..=generation,
                    _ => 0..=series.start.saturating_add(period),
                };
                self.sample(&|generation| series.at(generation), period, may_peak, end, observer, budget)
            }
            Forecast::Linear(series) => {
                let last_period = end.saturating_sub(series.period())..=end;
                if last_period.clone().any(|generation| series.at(generation) > u64::MAX.into()) {
                    return Err(Error::gave_up(Limit::Reach, "the population passes 2^64"));
                }
                self.sample(
                    &|generation| series.at(generation) as u64,
                    series.period(),
                    last_period,
                    end,
                    observer,
                    budget,
                )
            }
        }
    }

    /// Sees each generation in which the population `may_peak`, and as many others up to `end` as the observer wants.
    fn sample(
        &mut self,
        population: &dyn Fn(u64) -> u64,
        period: u64,
        may_peak: RangeInclusive<u64>,
        end: u64,
        observer: &mut Observer,
        budget: &Budget,
    ) -> Result<()> {
        /// The generations worked out at a time, and the most in one sample.
        const STRETCH: u64 = 256;
        let (first, last) = if observer.samples.is_some() { may_peak.into_inner() } else { (0, end) };
        let gap = (end - self.final_generation).div_ceil(observer.samples.unwrap_or(1));
        let mut populations = Vec::new();
        while self.final_generation < end {
            let now = self.final_generation;
            let (stride, most) = match now + 1 {
                next if next < first => (gap.min(first - next), period),
                next if next <= last => (STRETCH.min(last - now), STRETCH),
                _ => (gap, period),
            };
            let stop = now + stride.min(end - now);
            let start = stop - (most.min(STRETCH).min(stop - now) - 1);
            populations.clear();
            populations.extend((start..=stop).map(population));
            self.see(start, &populations);
            (observer.see)(start, &populations)?;
            if populations.len() as u64 == STRETCH {
                budget.check()?;
                budget.progress("tracing", stop, Some(end));
            }
        }
        Ok(())
    }
}
