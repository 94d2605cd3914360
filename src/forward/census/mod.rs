//! What a pattern settles into: its objects, separated and coded as Catagolue does.
//!
//! The proof that a pattern has settled leaves islands that never meet, each with its period. An island may still be
//! several objects, and is divided until no part can be.

mod answer;
mod classifier;
mod code;
mod division;
mod separate;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use answer::{Census, CensusOptions, Object};
pub(crate) use classifier::{Classifier, Objects};

use crate::forward::trace::{Cycle, Fate, Island, Plane, Recurrence, TraceOptions, Tracer};
use crate::pattern::{Point, Rect};
use crate::{Budget, Error, Grid, Limit, Pattern, Result, format};

/// Where a pattern has not settled, how long an island is given to come back: enough for the common oscillators.
const UNSETTLED_PATIENCE: u64 = 60;

/// The most cells, summed over all phases, that are compared for the apgcode of a whole pattern: some seconds' work.
const MOST_COMPARED: u64 = 1 << 24;

/// Runs a pattern on the plane until it is shown to have settled, and lists its objects.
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
    pattern.require_specified()?;
    require_plane(pattern.grid())?;
    let mut plane = Plane::holding(pattern, budget)?;
    let CensusOptions { max_generations, max_population } = *options;
    let limits = TraceOptions { max_generations, max_population, ..TraceOptions::default() };
    let goal = limits.goal(plane.tiles.population())?;
    let fate = Tracer::default().fate_so_far(&mut plane, goal, budget)?;
    let mut census = Census {
        objects: Vec::new(),
        apgcode: None,
        lifespan: fate.trace.lifespan,
        cycle: None,
        final_generation: fate.trace.final_generation,
        final_population: fate.trace.final_population,
        gave_up: fate.trace.gave_up,
    };
    if matches!(census.gave_up, None | Some(Limit::Reach))
        && let Err(error) = identify(pattern, plane, &fate, &mut census, budget)
    {
        census.gave_up = Some(error.limit().ok_or(error)?);
    }
    Ok(census)
}

/// Fails unless objects are defined on `grid`.
pub(crate) fn require_plane(grid: Grid) -> Result<()> {
    if grid.is_plane() {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "a census needs the plane: separation is not defined on the grid {grid}, where ash may lean on an edge or \
         reach round to itself; use the plane, or trace for the board's cycle"
    )))
}

/// Fills in the objects of the pattern on `plane`, and what there is to say of it as a whole.
fn identify(pattern: &Pattern, mut plane: Plane, fate: &Fate, census: &mut Census, budget: &Budget) -> Result<()> {
    let (generation, islands) = plane.islands(budget)?;
    drop(plane);
    let (mut classifier, mut counts) = (Classifier::new(&pattern.rule()), BTreeMap::new());
    for (done, island) in (0..).zip(&islands) {
        budget.check()?;
        budget.progress("naming objects", done, Some(islands.len() as u64));
        let patience = if census.lifespan.is_some() { island.period } else { UNSETTLED_PATIENCE };
        for kind in classifier.objects(&island.cells, patience, budget)?.as_deref().unwrap_or_default() {
            // Objects that are too large for a string share a code.
            counts.entry((kind.apgcode.clone(), kind.displacement)).or_insert_with(|| (kind.clone(), 0)).1 += 1;
        }
    }
    let objects = counts.into_iter().map(|((apgcode, displacement), (kind, count))| Object {
        name: format::name_of(&apgcode),
        apgcode,
        count,
        period: kind.period,
        displacement,
        pattern: Pattern::new(kind.cells.clone(), &Point::default(), Rect::default()).with_rule(pattern.rule()),
    });
    census.objects = objects.collect();
    census.objects.sort_by_key(|object| Reverse(object.count));
    if fate.recurs {
        census.cycle = Recurrence::of_islands(generation, &islands).cycle(pattern, census.final_generation, budget)?;
    }
    if let Some(Cycle { start: 0, period, displacement }) = census.cycle {
        let cells = pattern.cells()?;
        if code::is_too_large(least_bounds(&islands)) {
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
