//! A pattern's population, generation by generation: its peak, its end, and when it settles.

mod board;
mod cycle;
mod envelope;
mod fleet;
mod flight;
mod history;
mod orbit;
mod plane;
mod proof;
mod tracer;

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use board::Board;
pub(crate) use plane::Plane;
use tracer::{Course, Observer};
pub(crate) use tracer::{Fate, Goal, Tracer};

use crate::forward::tiles::Tiles;
use crate::{Budget, Limit, Pattern, Result};

/// How far [`trace`] follows a pattern.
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
    /// Once the population is shown to repeat, tell the observer of [`trace_with`] only of a few thousand evenly
    /// spaced periods. That is enough for a plot, and takes no longer for 10^18 generations than for a million.
    pub outline: bool,
}

impl TraceOptions {
    /// Over three times the lifespan of Lidka, and a few seconds' work for a gun.
    pub const DEFAULT_MAX_GENERATIONS: u64 = 100_000;
}

/// What became of a population. Generations count from the pattern as given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// The first generation of greatest population, up to the final one.
    pub peak_generation: u64,
    /// The population then.
    pub peak_population: u64,
    /// The generation asked for, or the lifespan, or as far as the trace came before giving up.
    pub final_generation: u64,
    /// The population then.
    pub final_population: u64,
    /// The first generation from which the population is periodic for ever, if that was asked for and shown.
    pub lifespan: Option<u64>,
    /// The population's least period from then on.
    pub period: Option<u64>,
    /// What stopped the trace short, if anything did.
    pub gave_up: Option<Limit>,
}

impl Trace {
    fn starting(population: u64) -> Trace {
        let (peak_population, final_population) = (population, population);
        let (lifespan, period, gave_up) = (None, None, None);
        Trace { peak_generation: 0, peak_population, final_generation: 0, final_population, lifespan, period, gave_up }
    }

    /// Takes in the populations from generation `first` on.
    fn see(&mut self, first: u64, populations: &[u64]) {
        for (offset, &population) in (0..).zip(populations) {
            if population > self.peak_population {
                (self.peak_generation, self.peak_population) = (first + offset, population);
            }
            (self.final_generation, self.final_population) = (first + offset, population);
        }
    }
}

impl Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "peak {} at {}, ", self.peak_population, self.peak_generation)?;
        let name = if self.gave_up.is_some() { "so far; last" } else { "final" };
        write!(f, "{name} {} at {}", self.final_population, self.final_generation)?;
        self.lifespan.iter().try_for_each(|lifespan| write!(f, ", lifespan {lifespan}"))?;
        self.period.iter().try_for_each(|period| write!(f, ", period {period}"))
    }
}

/// Follows a pattern's population for some generations, or until it is shown to be periodic for ever.
///
/// A trace that is stopped by a limit or by the budget is still returned, as far as it came, with
/// [`Trace::gave_up`] set.
///
/// ```
/// use efil::forward::{TraceOptions, trace};
/// let rows = [".##", "##.", ".#."];
/// let r_pentomino = efil::Pattern::from_fn(3, 3, |x, y| Some(rows[y as usize].as_bytes()[x as usize] == b'#'))?;
/// let found = trace(&r_pentomino, &TraceOptions::default(), &efil::Budget::default())?;
/// assert_eq!((found.lifespan, found.peak_population, found.final_population), (Some(1103), 319, 116));
/// # Ok::<(), efil::Error>(())
/// ```
pub fn trace(pattern: &Pattern, options: &TraceOptions, budget: &Budget) -> Result<Trace> {
    trace_with(pattern, &TraceOptions { outline: true, ..options.clone() }, budget, |_, _| Ok(()))
}

/// Like [`trace`], and calls `observe(generation, population)` for each generation in turn, up to the final one.
/// An error from `observe` ends the trace.
pub fn trace_with(
    pattern: &Pattern,
    options: &TraceOptions,
    budget: &Budget,
    mut observe: impl FnMut(u64, u64) -> Result<()>,
) -> Result<Trace> {
    /// More than a plot has columns.
    const SAMPLES: u64 = 4096;
    pattern.require_specified()?;
    let see = &mut |first: u64, populations: &[u64]| {
        (0..).zip(populations).try_for_each(|(offset, &population)| observe(first + offset, population))
    };
    let observer = &mut Observer { see, samples: options.outline.then_some(SAMPLES) };
    if pattern.grid().is_plane() {
        let tiles = Tiles::new(&*pattern.cells()?, &pattern.rule(), budget)?;
        follow(Plane::new(tiles, &pattern.rule()), options, observer, budget)
    } else {
        follow(Board::new(pattern, budget)?, options, observer, budget)
    }
}

fn follow(mut course: impl Course, options: &TraceOptions, observer: &mut Observer, budget: &Budget) -> Result<Trace> {
    let max_population = 1_000_000 + 10 * course.population();
    let goal = Goal::new(options.generations, options.max_generations, options.max_population, max_population)?;
    Ok(Tracer::default().follow(&mut course, goal, observer, budget)?.trace)
}

#[cfg(test)]
mod tests;
