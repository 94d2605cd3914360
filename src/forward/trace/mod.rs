//! A pattern's population, generation by generation: its peak, its end, and when it settles.

mod answer;
mod board;
mod envelope;
mod goal;
mod history;
mod peak;
mod plane;
mod proof;
mod series;
mod stretches;
mod traced;
mod tracer;
mod tree;
mod whole;

pub use answer::{Cycle, Trace};
use board::TracedBoard;
pub(crate) use envelope::Island;
pub(crate) use goal::Goal;
pub use goal::TraceOptions;
pub(crate) use plane::Plane;
use traced::Traced;
use tracer::Observer;
pub(crate) use tracer::{Fate, Tracer};
use tree::TracedTree;
pub(crate) use whole::Recurrence;

use crate::pattern::Body;
use crate::{Budget, Limit, Pattern, Result};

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
    let mut traced: Box<dyn Traced> = if pattern.grid().is_plane() {
        match (Plane::holding(pattern, budget), pattern.body()) {
            (Err(error), Body::Tree(_)) if matches!(error.limit(), Some(Limit::Reach | Limit::Memory)) => {
                Box::new(TracedTree::new(pattern)?)
            }
            (plane, _) => Box::new(plane?),
        }
    } else {
        Box::new(TracedBoard::new(pattern, budget)?)
    };
    let goal = options.goal(traced.population())?;
    let Fate { mut trace, recurs, .. } = Tracer::default().follow(&mut *traced, goal, observer, budget)?;
    if recurs {
        match traced.cycle(pattern, trace.final_generation, budget) {
            Ok(cycle) => trace.cycle = cycle,
            Err(error) => trace.gave_up = Some(error.limit().ok_or(error)?),
        }
    }
    Ok(trace)
}

#[cfg(test)]
mod tests;
