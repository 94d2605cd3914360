//! `count`, `back`, `eden` and `reverse`.

use std::path::PathBuf;

use efil::backward::{self, Ancestor, BackOptions, CountOptions, EdenOptions, Forced, Scope};
use efil::{Error, Result};
use pyo3::prelude::*;
use serde_json::json;

use crate::call::{Limits, json, raise, seconds};
use crate::constraints::ConstraintRequest;
use crate::pattern::NativePattern;

/// `window` and `margin`.
pub type Reach = (bool, Option<u32>);

/// An ancestor's pattern, population and mismatches.
type Found = (NativePattern, u64, u64);

pub fn scope(reach: Reach) -> Result<Scope> {
    match reach {
        (true, Some(_)) => Err(Error::Invalid("window and margin exclude each other".into())),
        (true, None) => Ok(Scope::Window),
        (false, margin) => Ok(margin.map_or(Scope::Auto, Scope::Margin)),
    }
}

fn found(Ancestor { pattern, population, mismatches, .. }: Ancestor) -> Found {
    (NativePattern(pattern), population, mismatches)
}

#[derive(FromPyObject)]
pub struct CountRequest {
    reach: Reach,
    by_population: bool,
    shard: Option<String>,
    checkpoint: Option<PathBuf>,
}

#[pyfunction]
pub fn count(
    py: Python<'_>,
    pattern: &NativePattern,
    constraints: ConstraintRequest,
    request: CountRequest,
    limits: Limits,
) -> PyResult<String> {
    limits.call(py, |budget| {
        let mut options = CountOptions::default();
        (options.scope, options.by_population) = (scope(request.reach)?, request.by_population);
        options.shard = request.shard.map(|shard| shard.parse()).transpose()?;
        (options.checkpoint, options.constraints) = (request.checkpoint, constraints.parse()?);
        json(&backward::count(&pattern.0, &options, budget)?)
    })
}

#[pyfunction]
pub fn merge_counts(shards: Vec<String>) -> PyResult<String> {
    backward::merge_counts(&shards).and_then(|count| json(&count)).map_err(raise)
}

#[derive(FromPyObject)]
pub struct BackRequest {
    gens: usize,
    reach: Reach,
    limit: Option<u64>,
    all: bool,
    fewest: bool,
    closest: bool,
    constraints: ConstraintRequest,
    forced: bool,
    clues: bool,
    seed: u64,
    random: bool,
}

/// The forced cells, the undecided ones and the clues.
type Grids = [Option<NativePattern>; 3];

/// The rest of the result as JSON, the ancestors, the grids, and the deepest ancestor on the way with its depth.
type Searched = (String, Vec<Found>, Grids, Option<(usize, Found)>);

#[pyfunction]
pub fn back(py: Python<'_>, pattern: &NativePattern, request: BackRequest, limits: Limits) -> PyResult<Searched> {
    limits.call(py, |budget| {
        let BackRequest { gens, reach, limit, all, fewest, closest, constraints, forced, clues, seed, random } =
            request;
        let mut options = BackOptions::default();
        (options.generations, options.scope, options.limit) = (gens, scope(reach)?, limit);
        (options.all, options.fewest, options.closest, options.random) = (all, fewest, closest, random);
        (options.constraints, options.forced, options.clues, options.seed) =
            (constraints.parse()?, forced, clues, seed);
        let mut ancestry = backward::back(&pattern.0, &options, budget)?;
        let ancestors = std::mem::take(&mut ancestry.ancestors);
        let deepest = ancestry.deepest.take().map(|deepest| (deepest.generations, found(deepest.ancestor)));
        let mut rest = json!(ancestry);
        rest["known"] = json!(ancestry.known);
        let forced = ancestry.forced.as_ref();
        let grids = [forced.map(Forced::pattern), forced.map(Forced::undecided), ancestry.clues.as_ref()];
        let grids = grids.map(|grid| grid.cloned().map(NativePattern));
        Ok((rest.to_string(), ancestors.into_iter().map(found).collect(), grids, deepest))
    })
}

#[pyfunction]
pub fn nearest(py: Python<'_>, pattern: &NativePattern, gens: usize, time: f64, limits: Limits) -> PyResult<Found> {
    limits.call(py, |budget| backward::nearest(&pattern.0, gens, seconds(time)?, budget).map(found))
}

/// The verdict, the parent and the orphan.
#[pyfunction]
pub fn eden(
    py: Python<'_>,
    pattern: &NativePattern,
    window: bool,
    proof: Option<PathBuf>,
    shrink: bool,
    limits: Limits,
) -> PyResult<(String, Option<NativePattern>, Option<NativePattern>)> {
    limits.call(py, |budget| {
        let mut options = EdenOptions::default();
        (options.window, options.proof, options.shrink) = (window, proof, shrink);
        let eden = backward::eden(&pattern.0, &options, budget)?;
        let rest =
            json!({"verdict": eden.verdict, "padding": eden.padding, "gave_up": eden.gave_up, "known": eden.known});
        Ok((rest.to_string(), eden.parent.map(NativePattern), eden.orphan.map(NativePattern)))
    })
}
