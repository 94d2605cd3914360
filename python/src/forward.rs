//! `run`, `trace`, `census` and `survey`.

use std::io::Write;
use std::path::Path;

use efil::forward::{self, CensusOptions, RunOptions, Seeds, SurveyOptions, TraceOptions};
use efil::render::{self, Curve, Drawing};
use efil::{Pattern, file};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::call::Call;
use crate::pattern::{NativePattern, Wrapped};
use crate::raised::{Result, invalid};

#[pyfunction]
pub fn run(call: &Call) -> Result<Wrapped> {
    let mut options = RunOptions::default();
    options.generations = call.get("gens")?;
    options.engine = call.get("engine")?;
    let start = call.pattern()?;
    Ok(Wrapped(call.run(|budget| forward::run(&start, &options, budget))?.pattern))
}

/// `gens`, `max_gens` and `max_population`.
fn until(call: &Call) -> Result<(Option<u64>, Option<u64>, Option<u64>)> {
    match (call.get_if_any("gens")?, call.get_if_any("max_gens")?, call.get_if_any("max_population")?) {
        until @ ((None, ..) | (_, None, None)) => Ok(until),
        _ => Err(invalid("max_gens and max_population limit the search for a lifespan, so they exclude gens")),
    }
}

fn trace_options(call: &Call) -> Result<TraceOptions> {
    let mut options = TraceOptions::default();
    (options.generations, options.max_generations, options.max_population) = until(call)?;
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

#[pyfunction]
pub fn trace(call: &Call) -> Result<Answer> {
    let (csv, plot) = (call.output("csv")?, call.output("plot")?);
    plot.as_deref().map(|path| Drawing::Still.extension(path)).transpose()?;
    let (options, start) = (trace_options(call)?, call.pattern()?);
    let trace = call.run(|budget| {
        let mut curve = plot.is_some().then(Curve::new);
        let trace = with_file(csv.as_deref(), |csv| render::trace_into(&start, &options, csv, curve.as_mut(), budget))?;
        plot.zip(curve).map(|(path, curve)| curve.plot(title(&start)).save(&path)).transpose()?;
        Ok(trace)
    })?;
    Answer::partial(&trace)?.with("pattern", Wrapped(start))
}

#[pyfunction]
pub fn trace_svg(call: &Call, start: &NativePattern) -> Result<String> {
    let (options, mut curve) = (trace_options(call)?, Curve::new());
    call.run(|budget| render::trace_into(&start.0, &options, None, Some(&mut curve), budget))?;
    Ok(curve.to_svg(title(&start.0)))
}

/// Each generation's population, as eight bytes in this machine's order.
#[pyfunction]
pub fn populations(call: &Call, start: &NativePattern) -> Result<Vec<u8>> {
    let (options, mut bytes) = (trace_options(call)?, Vec::new());
    let record = |_, population: u64| Ok(bytes.write_all(&population.to_ne_bytes())?);
    call.run(|budget| forward::trace_with(&start.0, &options, budget, record))?;
    Ok(bytes)
}

#[pyfunction]
pub fn census(call: &Call) -> Result<Answer> {
    let mut options = CensusOptions::default();
    (_, options.max_generations, options.max_population) = until(call)?;
    let start = call.pattern()?;
    let census = call.run(|budget| forward::census(&start, &options, budget))?;
    Answer::partial(&census)?
        .with("patterns", Vec::from_iter(census.objects.into_iter().map(|object| Wrapped(object.pattern))))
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
    Answer::partial(&call.run(|budget| {
        with_file(csv.as_deref(), |csv| match csv {
            Some(csv) => forward::survey_with_csv(&seeds, &options, budget, csv),
            None => forward::survey(&seeds, &options, budget),
        })
    })?)
}
