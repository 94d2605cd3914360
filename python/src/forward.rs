//! `run`, `trace` and `survey`.

use std::io::Write;
use std::path::{Path, PathBuf};

use efil::forward::{self, RunOptions, Seeds, Survey, SurveyOptions, TraceOptions};
use efil::render::Curve;
use efil::{BigUint, Error, Pattern, Result, file};
use pyo3::prelude::*;

use crate::call::{Limits, json, raise};
use crate::pattern::NativePattern;

#[pyfunction]
pub fn parse_generations(text: &str) -> PyResult<BigUint> {
    forward::parse_generations(text).map_err(raise)
}

#[pyfunction]
pub fn run(
    py: Python<'_>,
    pattern: &NativePattern,
    gens: BigUint,
    engine: &str,
    limits: Limits,
) -> PyResult<NativePattern> {
    limits.call(py, |budget| {
        let mut options = RunOptions::default();
        (options.generations, options.engine) = (gens, engine.parse()?);
        Ok(NativePattern(forward::run(&pattern.0, &options, budget)?.pattern))
    })
}

/// `gens`, `max_gens` and `max_population`.
pub type Until = (Option<u64>, Option<u64>, Option<u64>);

fn trace_options(until: Until, outline: bool) -> TraceOptions {
    let mut options = TraceOptions::default();
    (options.generations, options.max_generations, options.max_population) = until;
    options.outline = outline;
    options
}

fn title(pattern: &Pattern) -> &str {
    pattern.name().unwrap_or("Population")
}

/// Does `work`, with a file to write if there is a `path`.
fn with_file<T>(path: Option<&Path>, work: impl FnOnce(Option<&mut dyn Write>) -> Result<T>) -> Result<T> {
    match path {
        Some(path) => file::write(path, |file| work(Some(file))),
        None => work(None),
    }
}

#[pyfunction]
pub fn trace(
    py: Python<'_>,
    pattern: &NativePattern,
    until: Until,
    csv: Option<PathBuf>,
    plot: Option<PathBuf>,
    limits: Limits,
) -> PyResult<String> {
    limits.call(py, |budget| {
        plot.as_deref().map(Curve::check_path).transpose()?;
        let (options, mut curve) = (trace_options(until, csv.is_none()), Curve::new());
        let trace = with_file(csv.as_deref(), |mut csv| {
            csv.iter_mut().try_for_each(|csv| writeln!(csv, "generation,population"))?;
            forward::trace_with(&pattern.0, &options, budget, |generation, population| {
                curve.record(generation, population);
                Ok(csv.iter_mut().try_for_each(|csv| writeln!(csv, "{generation},{population}"))?)
            })
        })?;
        plot.map(|path| curve.save(&path, title(&pattern.0))).transpose()?;
        json(&trace)
    })
}

#[pyfunction]
pub fn trace_svg(py: Python<'_>, pattern: &NativePattern, gens: u64, limits: Limits) -> PyResult<String> {
    limits.call(py, |budget| {
        let mut curve = Curve::new();
        forward::trace_with(&pattern.0, &trace_options((Some(gens), None, None), true), budget, |at, population| {
            curve.record(at, population);
            Ok(())
        })?;
        Ok(curve.to_svg(title(&pattern.0)))
    })
}

/// Each generation's population, as eight bytes in this machine's order.
#[pyfunction]
pub fn populations(py: Python<'_>, pattern: &NativePattern, gens: u64, limits: Limits) -> PyResult<Vec<u8>> {
    limits.call(py, |budget| {
        let mut bytes = Vec::new();
        forward::trace_with(&pattern.0, &trace_options((Some(gens), None, None), false), budget, |_, population| {
            bytes.extend(population.to_ne_bytes());
            Ok(())
        })?;
        Ok(bytes)
    })
}

#[derive(FromPyObject)]
pub struct SurveyRequest {
    size: (u32, u32),
    /// The count, seed and density, unless every seed of the box is wanted.
    soups: Option<(u64, String, f64)>,
    until: Until,
    rule: Option<String>,
    grid: Option<String>,
    rank: String,
    top: usize,
    csv: Option<PathBuf>,
    shard: Option<String>,
    checkpoint: Option<PathBuf>,
    census: bool,
    symmetry: String,
    replay: Option<u64>,
}

#[pyfunction]
pub fn survey(py: Python<'_>, request: SurveyRequest, limits: Limits) -> PyResult<String> {
    limits.call(py, |budget| {
        let SurveyRequest {
            size: (width, height), soups, until, rule, grid, rank, top, csv, shard, checkpoint, ..
        } = request;
        let seeds = match soups {
            Some((count, seed, density)) => Seeds::Soups { count, width, height, seed, density },
            None => Seeds::Box { width, height },
        };
        let mut options = SurveyOptions::default();
        (options.census, options.symmetry, options.replay) =
            (request.census, request.symmetry.parse()?, request.replay);
        let (width, height) = options.symmetry.size((width, height));
        let setting = Pattern::from_fn(width, height, |_, _| Some(false))?;
        let setting = setting.with_overrides(rule.as_deref(), grid.as_deref())?;
        (options.generations, options.max_generations, options.max_population) = until;
        (options.rule, options.grid, options.rank, options.top) = (setting.rule(), setting.grid(), rank.parse()?, top);
        (options.shard, options.checkpoint) = (shard.map(|shard| shard.parse()).transpose()?, checkpoint);
        json(&with_file(csv.as_deref(), |csv| match csv {
            Some(csv) => forward::survey_with_csv(&seeds, &options, budget, csv),
            None => forward::survey(&seeds, &options, budget),
        })?)
    })
}

#[pyfunction]
pub fn merge_surveys(py: Python<'_>, shards: Vec<String>) -> PyResult<String> {
    let read = |text: &String| serde_json::from_str(text).map_err(|error| Error::Invalid(error.to_string()));
    py.detach(|| json(&Survey::merge(&shards.iter().map(read).collect::<Result<Vec<_>>>()?, &Default::default())?))
        .map_err(raise)
}
