//! What a pattern settles into: its objects, with their figures.
//!
//! A trace leaves parts that never meet, each with its period. A part may still be several objects, and is divided
//! until none can be.

mod answer;
pub(crate) mod board;
pub(crate) mod object;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use answer::{Census, CensusOptions, Edge, Emitted, Object, ObjectKind, RuleRange};

use crate::forward::objects::{Classifier, code};
use crate::forward::trace::{Cycle, Emitter, Island, Remains, TraceOptions, settle};
use crate::pattern::Rect;
use crate::{Budget, Error, Limit, Pattern, Result};

/// The most cells, summed over all phases, that are compared for the apgcode of a whole pattern: some seconds' work.
const MOST_COMPARED: u64 = 1 << 24;

/// Runs a pattern until it is shown to have settled or to grow linearly, and lists its objects.
///
/// A census that is stopped by a limit or by the budget is still returned, with what is known and
/// [`Census::gave_up`] set.
///
/// ```
/// let r_pentomino = efil::format::load("r-pentomino", &Default::default())?;
/// let found = efil::forward::census(&r_pentomino, &Default::default(), &efil::Budget::default())?;
/// let commonest: Vec<_> = found.objects.iter().map(|object| (object.name, object.count)).take(2).collect();
/// assert_eq!(commonest, [(Some("block"), 8), (Some("glider"), 6)]);
/// # Ok::<(), efil::Error>(())
/// ```
pub fn census(pattern: &Pattern, options: &CensusOptions, budget: &Budget) -> Result<Census> {
    let CensusOptions { max_generations, max_population } = *options;
    let (trace, remains) =
        settle(pattern, &TraceOptions { max_generations, max_population, ..Default::default() }, budget)?;
    let mut census = Census {
        known: trace.known(),
        keeps_growing: trace.keeps_growing,
        summary: trace.summary.unwrap_or_default(),
        objects: Vec::new(),
        apgcode: None,
        lifespan: trace.lifespan,
        settled: trace.settled,
        cycle: trace.cycle,
        growth: trace.growth,
        final_generation: trace.final_generation,
        final_population: trace.final_population,
        gave_up: trace.gave_up,
    };
    if census.gave_up.is_none() {
        match identify(pattern, remains, &mut census, budget) {
            Err(Error::GaveUp { limit, known }) => {
                (census.gave_up, census.known) = (Some(limit), format!("its objects are not all known: {known}"));
            }
            other => other?,
        }
    }
    Ok(census)
}

/// Fills in the objects of `pattern`, which has left `remains`, and the code of the whole.
fn identify(pattern: &Pattern, remains: Remains, census: &mut Census, budget: &Budget) -> Result<()> {
    let (rule, mut classifier, mut entries) = (pattern.rule(), Classifier::new(&pattern.rule()), Vec::<Object>::new());
    let mut least = Rect::default();
    let mut of_cells =
        |cells: &[(i64, i64)], period| budget.check().and_then(|()| classifier.settled_objects(cells, period, budget));
    let found = match remains {
        // Growth that is only observed has no known parts.
        Remains::Unknown if census.growth.is_some() => Vec::new(),
        Remains::Unknown => return Err(Error::gave_up(Limit::Reach, "the pattern is too large to expand")),
        Remains::Whole { cells, period, shift } => {
            board::objects(pattern, (cells, period, shift), &mut classifier, budget)?
        }
        Remains::Islands(islands) => {
            least = least_bounds(&islands);
            islands.iter().map(|island| of_cells(&island.cells, island.period)).collect::<Result<_>>()?
        }
        Remains::Growing(machinery) => {
            let others =
                machinery.others.iter().map(|cells| of_cells(cells, machinery.period)).collect::<Result<_>>()?;
            for engine in &machinery.engines {
                let emitter = Emitter::new(engine, machinery.period, &rule, &mut classifier, budget)?;
                let entry = Object::growing(&emitter, &engine.cells, classifier.heading(emitter.shift), rule);
                match entries.iter_mut().find(|known| {
                    (known.period, known.displacement, &known.emits) == (entry.period, entry.displacement, &entry.emits)
                }) {
                    Some(known) => known.count += 1,
                    None => entries.push(entry),
                }
            }
            others
        }
    };
    let mut counts = BTreeMap::new();
    for kind in found.iter().flat_map(|objects| objects.iter()) {
        // Objects that are too large for a string share a code, and those that need an edge have none.
        counts.entry((kind.apgcode.is_none(), &kind.apgcode, kind.period, kind.displacement)).or_insert((kind, 0)).1 +=
            1;
    }
    for (done, (kind, count)) in (0..).zip(counts.values()) {
        budget.progress("measuring objects", done, Some(counts.len() as u64));
        entries.push(Object::periodic(kind, *count, pattern, budget)?);
    }
    entries.sort_by_key(|object| (object.emits.is_none(), Reverse(object.count)));
    census.objects = entries;
    if let Some(Cycle { start: 0, period, displacement }) = census.cycle.filter(|_| pattern.grid().is_plane()) {
        let cells = pattern.cells()?;
        if code::is_too_large(least) {
            census.apgcode = Some(code::oversized(period, displacement, cells.population()));
        } else if period <= 2 || period.saturating_mul(cells.population()) <= MOST_COMPARED {
            census.apgcode = Some(classifier.code(&cells, period, displacement, budget)?.apgcode);
        }
    }
    Ok(())
}

/// A box that is no larger than the bounds of any phase of `islands`, which all move alike.
fn least_bounds(islands: &[Island]) -> Rect {
    // A ship lags its mean motion by up to one shift.
    let homes = || islands.iter().map(|island| island.bounds.grown(island.shift.0.abs().max(island.shift.1.abs())));
    let span = |sides: fn(Rect) -> (i64, i64)| {
        let (last_start, first_end) = (homes().map(|at| sides(at).0).max(), homes().map(|at| sides(at).1).min());
        last_start.zip(first_end).map_or(0, |(start, end)| (start - end).max(0))
    };
    Rect::sized(span(|at| (at.x, at.right())), span(|at| (at.y, at.bottom())))
}

#[cfg(test)]
mod tests;
