//! `run`, `trace`, `census` and `survey`.

use std::io::Write;
use std::path::Path;

use efil::forward::{self, CensusOptions, RunOptions, Seeds, SurveyOptions, TraceOptions};
use efil::render::Curve;
use efil::{Pattern, file};
use pyo3::prelude::*;

use crate::call::{Answer, Call, answer};
use crate::pattern::NativePattern;
use crate::raised::{Result, invalid};

#[pyfunction]
pub fn run(call: &Call) -> Result<NativePattern> {
    let mut options = RunOptions::default();
    options.generations = call.get("gens")?;
    options.engine = call.get("engine")?;
    let start = call.pattern()?;
    Ok(NativePattern(call.run(|budget| forward::run(&start, &options, budget))?.pattern))
}

/// `gens`, `max_gens` and `max_population`.
fn until(call: &Call) -> Result<(Option<u64>, Option<u64>, Option<u64>)> {
    match (call.get_if_any("gens")?, call.get_if_any("max_gens")?, call.get_if_any("max_population")?) {
        until @ ((None, ..) | (_, None, None)) => Ok(until),
        _ => Err(invalid("max_gens and max_population limit the search for a lifespan, so they exclude gens")),
    }
}

fn trace_options(call: &Call, outline: bool) -> Result<TraceOptions> {
    let mut options = TraceOptions::default();
    (options.generations, options.max_generations, options.max_population) = until(call)?;
    options.outline = outline;
    Ok(options)
}

fn title(pattern: &Pattern) -> &str {
    pattern.name().unwrap_or("Population")
}

/// Does `work`, with a file to write if there is a `path`.
fn with_file<T>(path: Option<&Path>, work: impl FnOnce(Option<&mut dyn Write>) -> efil::Result<T>) -> efil::Result<T> {
    match path {
        Some(path) => file::write(path, |file| work(Some(file))),
        None => work(None),
    }
}

/// The trace, and the pattern that it starts from.
#[pyfunction]
pub fn trace(call: &Call) -> Result<(Answer, NativePattern)> {
    let (csv, plot) = (call.output("csv")?, call.output("plot")?);
    plot.as_deref().map(Curve::check_path).transpose()?;
    let (options, start) = (trace_options(call, csv.is_none())?, call.pattern()?);
    let trace = call.run(|budget| {
        let mut curve = Curve::new();
        let trace = with_file(csv.as_deref(), |mut csv| {
            csv.iter_mut().try_for_each(|csv| writeln!(csv, "generation,population"))?;
            forward::trace_with(&start, &options, budget, |generation, population| {
                curve.record(generation, population);
                Ok(csv.iter_mut().try_for_each(|csv| writeln!(csv, "{generation},{population}"))?)
            })
        })?;
        plot.map(|path| curve.save(&path, title(&start))).transpose()?;
        Ok(trace)
    })?;
    Ok((answer(&trace)?, NativePattern(start)))
}

/// Runs `start` again, and passes each generation and its population to `record`.
fn retrace(call: &Call, start: &Pattern, outline: bool, mut record: impl FnMut(u64, u64) + Send) -> Result<()> {
    let options = trace_options(call, outline)?;
    let each = |generation, population| {
        record(generation, population);
        Ok(())
    };
    call.run(|budget| forward::trace_with(start, &options, budget, each)).map(drop)
}

#[pyfunction]
pub fn trace_svg(call: &Call, start: &NativePattern) -> Result<String> {
    let mut curve = Curve::new();
    retrace(call, &start.0, true, |generation, population| curve.record(generation, population))?;
    Ok(curve.to_svg(title(&start.0)))
}

/// Each generation's population, as eight bytes in this machine's order.
#[pyfunction]
pub fn populations(call: &Call, start: &NativePattern) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    retrace(call, &start.0, false, |_, population| bytes.extend(population.to_ne_bytes()))?;
    Ok(bytes)
}

/// The census, and each object's pattern.
#[pyfunction]
pub fn census(call: &Call) -> Result<(Answer, Vec<NativePattern>)> {
    let mut options = CensusOptions::default();
    (_, options.max_generations, options.max_population) = until(call)?;
    let start = call.pattern()?;
    let census = call.run(|budget| forward::census(&start, &options, budget))?;
    Ok((answer(&census)?, census.objects.into_iter().map(|object| NativePattern(object.pattern)).collect()))
}

#[pyfunction]
pub fn survey(call: &Call) -> Result<Answer> {
    let (width, height) = call.get("size")?;
    let seeds = match call.get("soups")? {
        Some(count) => Seeds::Soups { count, width, height, seed: call.get("seed")?, density: call.get("density")? },
        None => Seeds::Box { width, height },
    };
    let mut options = SurveyOptions::default();
    (options.generations, options.max_generations, options.max_population) = until(call)?;
    options.symmetry = call.get("symmetry")?;
    options.census = call.get("census")?;
    options.replay = call.get("replay")?;
    options.rank = call.get("rank")?;
    options.top = call.get::<u32>("top")? as usize;
    (options.shard, options.checkpoint) = (call.get("shard")?, call.get("checkpoint")?);
    let (width, height) = options.symmetry.size((width, height));
    let setting = call.overriding(Pattern::from_fn(width, height, |_, _| Some(false))?)?;
    (options.rule, options.grid) = (setting.rule(), setting.grid());
    let csv = call.output("csv")?;
    answer(&call.run(|budget| {
        with_file(csv.as_deref(), |csv| match csv {
            Some(csv) => forward::survey_with_csv(&seeds, &options, budget, csv),
            None => forward::survey(&seeds, &options, budget),
        })
    })?)
}
