//! A pattern's population, generation by generation: its peak, and whether it settles or grows for ever.

mod answer;
mod board;
mod emitter;
mod envelope;
mod fate;
mod goal;
mod growth;
mod history;
mod linear;
mod peak;
mod plane;
mod proof;
mod series;
mod stretches;
pub(crate) mod summary;
mod traced;
mod tracer;
mod tree;
mod whole;

pub use answer::{Cycle, Growth, Trace};
pub(crate) use board::TracedBoard;
pub(crate) use emitter::Emitter;
pub(crate) use envelope::Island;
pub(crate) use fate::Fate;
use fate::Observer;
pub(crate) use goal::Goal;
pub use goal::TraceOptions;
pub(crate) use plane::Plane;
pub(crate) use traced::Remains;
use traced::Traced;
pub(crate) use tracer::Tracer;
use tree::TracedTree;
pub(crate) use whole::{Recurrence, Replay};

use crate::pattern::Body;
use crate::{Budget, Limit, Pattern, Result};

/// Follows a pattern's population for some generations, or until it is shown to be periodic or to grow linearly.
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
    let see = &mut |first: u64, populations: &[u64]| {
        (0..).zip(populations).try_for_each(|(offset, &population)| observe(first + offset, population))
    };
    let observer = &mut Observer { see, samples: options.outline.then_some(SAMPLES) };
    let (traced, tracer, fate) = follow(pattern, options, observer, budget)?;
    let peaked = fate.clone().with_peak(budget)?;
    // A plot should show the peak, even if it comes after the lifespan.
    if options.outline
        && let Some(peak) = peaked.peak_generation
    {
        fate.outline_to(peak, observer, budget)?;
    }
    match options.generations {
        Some(_) => Ok(peaked.trace()),
        None => Ok(complete(pattern, traced, &tracer, &peaked, budget)?.0),
    }
}

/// A trace until the pattern settles, with no care for its peak, and what the pattern then consists of.
pub(crate) fn settle(pattern: &Pattern, options: &TraceOptions, budget: &Budget) -> Result<(Trace, Remains)> {
    let (traced, tracer, fate) =
        follow(pattern, options, &mut Observer { see: &mut |_, _| Ok(()), samples: None }, budget)?;
    complete(pattern, traced, &tracer, &fate, budget)
}

fn follow(
    pattern: &Pattern,
    options: &TraceOptions,
    observer: &mut Observer,
    budget: &Budget,
) -> Result<(Box<dyn Traced>, Tracer, Fate)> {
    pattern.require_specified()?;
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
    let (goal, mut tracer) = (options.goal(traced.population())?, Tracer::default());
    let fate = tracer.follow(&mut *traced, goal, observer, budget)?;
    Ok((traced, tracer, fate))
}

/// Adds to a population's `fate` what there is to say of the cells.
fn complete(
    pattern: &Pattern,
    traced: Box<dyn Traced>,
    tracer: &Tracer,
    fate: &Fate,
    budget: &Budget,
) -> Result<(Trace, Remains)> {
    let mut trace = fate.trace();
    let is_known = trace.lifespan.is_some() || trace.growth.is_some();
    trace.keeps_growing = !is_known && traced.has_room_to_grow() && tracer.keeps_growing();
    let remains = if is_known { traced.finish(pattern, &mut trace, budget) } else { Ok(Remains::Unknown) };
    let (line, remains) =
        match remains.and_then(|remains| Ok((summary::of(pattern, &trace, &remains, budget)?, remains))) {
            Ok(described) => described,
            Err(error) => {
                trace.gave_up = Some(error.limit().ok_or(error)?);
                (summary::plainly(&trace), Remains::Unknown)
            }
        };
    Ok((Trace { summary: Some(line), ..trace }, remains))
}

#[cfg(test)]
mod tests;
