//! How far a trace goes.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How far [`trace`](super::trace) follows a pattern.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TraceOptions {
    /// The last generation. With `None`, it is the lifespan.
    pub generations: Option<u64>,
    /// Give up on the lifespan after this many generations. The default is 100,000.
    pub max_generations: Option<u64>,
    /// Give up on the lifespan once the population passes this. The default is a million plus ten times the
    /// population at the start.
    pub max_population: Option<u64>,
    /// Once the population is shown to repeat, tell the observer of [`trace_with`](super::trace_with) only of a few thousand evenly
    /// spaced periods. That is enough for a plot, and takes no longer for 10^18 generations than for a million. It is also told
    /// of the generations up to a peak that comes after the final one.
    pub outline: bool,
}

impl TraceOptions {
    /// Over three times the lifespan of Lidka, and a few seconds' work for a gun.
    pub const DEFAULT_MAX_GENERATIONS: u64 = 100_000;

    /// The goal for a pattern that starts with `population` cells.
    pub(crate) fn goal(&self, population: u64) -> Result<Goal> {
        Goal::new(
            self.generations,
            self.max_generations,
            self.max_population,
            population.saturating_mul(10).saturating_add(1_000_000),
        )
    }
}

impl From<Goal> for TraceOptions {
    fn from(goal: Goal) -> TraceOptions {
        match goal {
            Goal::Generation(last) => TraceOptions { generations: Some(last), ..TraceOptions::default() },
            Goal::Lifespan { max_generations, max_population } => TraceOptions {
                max_generations: Some(max_generations),
                max_population: Some(max_population),
                ..TraceOptions::default()
            },
        }
    }
}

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

    pub fn last_generation(self) -> u64 {
        let (Goal::Generation(last) | Goal::Lifespan { max_generations: last, .. }) = self;
        last
    }

    /// The goal for a pattern that is known to settle within this one. Another engine may take longer to prove it.
    pub fn relaxed(self) -> Goal {
        Goal::Lifespan { max_generations: self.last_generation().saturating_mul(2).max(1024), max_population: u64::MAX }
    }

    /// What is left of the goal after `generations`, if anything.
    pub fn after(mut self, generations: u64) -> Option<Goal> {
        let (Goal::Generation(last) | Goal::Lifespan { max_generations: last, .. }) = &mut self;
        *last = last.checked_sub(generations).filter(|&left| left > 0)?;
        Some(self)
    }
}
