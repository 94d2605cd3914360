//! Following a population to a given generation or to its lifespan, on any grid.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::cycle::Cycle;
use super::history::History;
use super::plane::Plane;
use super::{Trace, TraceOptions};
use crate::{Budget, Error, Limit, Pattern, Result};

/// How far to follow a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Goal {
    Generation(u64),
    /// Until it is shown to have settled, unless it first passes either limit.
    Lifespan {
        max_generations: u64,
        max_population: u64,
    },
}

impl Goal {
    /// The goal that a user's options ask for.
    pub fn new(
        generations: Option<u64>,
        max_generations: Option<u64>,
        max_population: Option<u64>,
        default_max_population: u64,
    ) -> Result<Goal> {
        match (generations, max_generations.or(max_population)) {
            (Some(_), Some(_)) => Err(Error::invalid("limits on a lifespan do not apply to a given generation")),
            (Some(end), None) => Ok(Goal::Generation(end)),
            (None, _) => Ok(Goal::Lifespan {
                max_generations: max_generations.unwrap_or(TraceOptions::DEFAULT_MAX_GENERATIONS),
                max_population: max_population.unwrap_or(default_max_population),
            }),
        }
    }

    fn last_generation(self) -> u64 {
        let (Goal::Generation(last) | Goal::Lifespan { max_generations: last, .. }) = self;
        last
    }

    /// What is left of the goal after `generations`, if anything.
    pub fn after(mut self, generations: u64) -> Option<Goal> {
        let (Goal::Generation(last) | Goal::Lifespan { max_generations: last, .. }) = &mut self;
        *last = last.checked_sub(generations).filter(|&left| left > 0)?;
        Some(self)
    }
}

/// What a course is asked for next.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    /// The generations left to the goal, at least 1.
    pub most: u64,
    /// Whether settling is the question, or only a short cut.
    pub needs_proof: bool,
}

/// A pattern running on some grid.
pub(super) trait Course {
    fn population(&self) -> u64;

    /// Adds some generations to `history`, and returns the population's cycle once that is shown.
    fn run(&mut self, history: &mut History, leg: Leg, budget: &Budget) -> Result<Option<Cycle>>;
}

/// Is told the populations of consecutive generations, and the first of those generations.
pub(super) struct Observer<'a> {
    pub see: &'a mut dyn FnMut(u64, &[u64]) -> Result<()>,
    /// How many samples will do once the population repeats, or `None` if every generation is wanted.
    pub samples: Option<u64>,
}

/// A trace, with what it takes to extend it into the past.
#[derive(Clone, Debug)]
pub(crate) struct Fate {
    pub trace: Trace,
    /// Kept only for a lifespan of 0, when the cycle may have begun before the trace did.
    cycle: Option<Arc<Cycle>>,
}

impl Fate {
    /// The fate of a pattern that has these `populations`, and then becomes this one's pattern.
    pub fn preceded_by(&self, populations: &[u64]) -> Fate {
        let (lead, later) = (populations.len() as u64, &self.trace);
        let mut trace = Trace::starting(populations[0]);
        if let Some(cycle) = &self.cycle {
            let mut cycle = Cycle::clone(cycle);
            cycle.start += lead;
            let populations: Vec<u64> =
                populations.iter().copied().chain((lead..=cycle.start).map(|at| cycle.at(at))).collect();
            return Fate::settled(&populations, cycle);
        }
        trace.see(0, populations);
        trace.see(lead + later.peak_generation, &[later.peak_population]);
        trace.see(lead + later.final_generation, &[later.final_population]);
        let lifespan = later.lifespan.map(|lifespan| lead + lifespan);
        Fate { trace: Trace { lifespan, period: later.period, gave_up: later.gave_up, ..trace }, cycle: None }
    }

    /// `populations` run from generation 0 at least to the cycle's start.
    fn settled(populations: &[u64], cycle: Cycle) -> Fate {
        let (lifespan, period) = (cycle.onset(populations), cycle.period());
        let mut trace = Trace::starting(populations[0]);
        trace.see(0, &populations[..=lifespan as usize]);
        let gave_up = period.is_none().then_some(Limit::Reach);
        let cycle = (lifespan == 0).then(|| Arc::new(cycle));
        Fate { trace: Trace { lifespan: Some(lifespan), period, gave_up, ..trace }, cycle }
    }
}

/// Follows one pattern after another, keeping its memory.
#[derive(Default)]
pub(crate) struct Tracer {
    history: History,
}

impl Tracer {
    /// Follows the pattern on `plane` to `goal`. Passing a limit of the goal is a fate, and not an error.
    pub fn fate_on_plane(&mut self, plane: &mut Plane, goal: Goal, budget: &Budget) -> Result<Fate> {
        self.fate(plane, goal, budget)
    }

    /// Like [`Tracer::fate_on_plane`], for a pattern on a bounded grid.
    pub fn fate_on_board(&mut self, pattern: &Pattern, goal: Goal, budget: &Budget) -> Result<Fate> {
        self.fate(&mut Board::new(pattern, budget)?, goal, budget)
    }

    fn fate(&mut self, course: &mut impl Course, goal: Goal, budget: &Budget) -> Result<Fate> {
        let fate = self.follow(course, goal, &mut Observer { see: &mut |_, _| Ok(()), samples: Some(1) }, budget)?;
        match fate.trace.gave_up {
            None | Some(Limit::Reach) => Ok(fate),
            Some(limit) => Err(Error::gave_up(limit, "no answer yet")),
        }
    }

    /// Follows `course` to `goal`. If that has to be given up, the fate says so and holds what is known.
    pub(super) fn follow(
        &mut self,
        course: &mut impl Course,
        goal: Goal,
        observer: &mut Observer,
        budget: &Budget,
    ) -> Result<Fate> {
        self.history.restart(course.population());
        let mut trace = Trace::starting(course.population());
        let limit = |error: Error| error.limit().ok_or(error);
        let Goal::Lifespan { max_generations, max_population } = goal else {
            let stop = self.run_to(course, goal.last_generation(), &mut trace, observer, budget).err();
            return Ok(Fate { trace: Trace { gave_up: stop.map(limit).transpose()?, ..trace }, cycle: None });
        };
        let fate = match self.settle(course, max_generations, max_population, budget) {
            Ok(Some(cycle)) => Fate::settled(self.history.since(0), cycle),
            stop => {
                trace.see(0, self.history.since(0));
                trace.gave_up = Some(stop.err().map_or(Ok(Limit::Reach), limit)?);
                Fate { trace, cycle: None }
            }
        };
        (observer.see)(0, &self.history.since(0)[..=fate.trace.final_generation as usize])?;
        Ok(fate)
    }

    /// The population's cycle, if it is shown by generation `end` and before the population passes `most`.
    fn settle(&mut self, course: &mut impl Course, end: u64, most: u64, budget: &Budget) -> Result<Option<Cycle>> {
        let history = &mut self.history;
        while history.now() < end && history.latest() <= most {
            if let Some(cycle) = course.run(history, Leg { most: end - history.now(), needs_proof: true }, budget)? {
                return Ok(Some(cycle));
            }
            budget.afford(16 * history.now(), "every generation's population")?;
            budget.progress("running until it settles", history.now(), None);
        }
        Ok(None)
    }

    fn run_to(
        &mut self,
        course: &mut impl Course,
        end: u64,
        trace: &mut Trace,
        observer: &mut Observer,
        budget: &Budget,
    ) -> Result<()> {
        let history = &mut self.history;
        (observer.see)(0, history.since(0))?;
        while history.now() < end {
            let next = history.now() + 1;
            let result = course.run(history, Leg { most: end - history.now(), needs_proof: false }, budget);
            trace.see(next, history.since(next));
            (observer.see)(next, history.since(next))?;
            if let Some(cycle) = result? {
                return coast(&cycle, end, trace, observer, budget);
            }
            history.forget();
            budget.progress("tracing", history.now(), Some(end));
        }
        Ok(())
    }
}

/// Takes a trace that has entered `cycle` on to generation `end`, without running anything.
fn coast(cycle: &Cycle, end: u64, trace: &mut Trace, observer: &mut Observer, budget: &Budget) -> Result<()> {
    /// The generations worked out at a time, and the most in one sample.
    const STRETCH: u64 = 256;
    let period = cycle.period().unwrap_or(u64::MAX);
    // The peak is within the first period.
    let wanted = if observer.samples.is_some() { cycle.start.saturating_add(period) } else { end };
    let gap = (end - trace.final_generation).div_ceil(observer.samples.unwrap_or(1));
    let mut populations = Vec::new();
    while trace.final_generation < end {
        let (now, left) = (trace.final_generation, end - trace.final_generation);
        let (last, count) = match now < wanted {
            true => (now + STRETCH.min(wanted - now).min(left), STRETCH.min(wanted - now).min(left)),
            false => (now + gap.min(left), period.min(STRETCH).min(gap).min(left)),
        };
        populations.clear();
        populations.extend((last - (count - 1)..=last).map(|generation| cycle.at(generation)));
        trace.see(last - (count - 1), &populations);
        (observer.see)(last - (count - 1), &populations)?;
        if count == STRETCH {
            budget.check()?;
            budget.progress("tracing", last, Some(end));
        }
    }
    Ok(())
}
