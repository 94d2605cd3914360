//! Questions about what the timeline's start becomes.

use std::time::Duration;

use efil::forward::{self, TraceOptions};
use efil::timeline::{History, Past};
use efil::{BigUint, Budget, Pattern, Result};
use serde_json::{Value, json};

use super::command_line::{self, Answer};
use super::wire::figure;

/// Nobody asked for the curve, so it gets only a moment, and only for a pattern that is quick to lay out.
const CURVE_TIME: Duration = Duration::from_millis(1500);
const MOST_CURVE_CELLS: u32 = 10_000_000;
/// The timeline is logarithmic, so the curve has about this many points each time the generation grows by e.
const CURVE_DENSITY: u64 = 64;
/// The kinds of object that the page lists.
const MOST_KINDS: usize = 200;

pub fn fate(start: &Pattern, budget: &Budget) -> Result<Answer> {
    let trace = forward::trace(start, &TraceOptions::default(), budget)?;
    Ok(Answer::new(json!(trace), command_line::of_start("trace", start, "")))
}

pub fn census(start: &Pattern, budget: &Budget) -> Result<Answer> {
    let census = forward::census(start, &Default::default(), budget)?;
    let kinds = census.objects.iter().take(MOST_KINDS);
    let objects: Vec<_> = kinds.map(|object| json!({ "object": object, "figure": figure(&object.pattern) })).collect();
    let unlisted = census.objects.len().saturating_sub(MOST_KINDS);
    let value = json!({ "objects": objects, "unlisted": unlisted, "gave_up": census.gave_up });
    Ok(Answer::new(value, command_line::of_start("census", start, "")))
}

/// Points `[generation, population]` from the deepest ancestor towards `horizon`, as far as a moment's work reaches.
pub fn curve(History { start, past }: &History, horizon: &BigUint, budget: &Budget) -> Result<Value> {
    let (budget, mut points) = (&budget.clone().with_timeout(CURVE_TIME), Vec::new());
    if start.population() > MOST_CURVE_CELLS.into() {
        return Ok(json!([]));
    }
    let mut options = TraceOptions::default();
    if let Some(Past { ancestor, depth }) = past {
        options.generations = Some(*depth as u64 - 1);
        forward::trace_with(ancestor, &options, budget, |generation, population| {
            points.push(json!([generation as i64 - *depth as i64, population]));
            Ok(())
        })?;
    }
    if !start.unspecified_cells().is_empty() {
        return Ok(points.into());
    }
    // The page's numbers are exact up to 2^53.
    (options.generations, options.outline) = (Some(u64::try_from(horizon).unwrap_or(u64::MAX).min(1 << 53)), true);
    let mut due = 0;
    forward::trace_with(start, &options, budget, |generation, population| {
        if generation >= due || Some(generation) == options.generations {
            points.push(json!([generation, population]));
            due = generation + 1 + generation / CURVE_DENSITY;
        }
        Ok(())
    })?;
    Ok(points.into())
}
