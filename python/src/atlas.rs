//! `atlas`.

use std::path::PathBuf;

use efil::Pattern;
use efil::atlas::AtlasOptions;
use efil::render::{Drawing, Plot};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::call::Call;
use crate::raised::Result;

#[pyfunction]
pub fn atlas(call: &Call) -> Result<Answer> {
    call.get::<Option<PathBuf>>("plot")?.map(|path| Drawing::Still.extension(&path)).transpose()?;
    let setting = call.overriding(Pattern::from_fn(0, 0, |_, _| None)?)?;
    let mut options = AtlasOptions::default();
    (options.shard, options.checkpoint) = (call.get("shard")?, call.get("checkpoint")?);
    Answer::of(&call.run(|budget| efil::atlas::atlas(setting.rule(), setting.grid(), &options, budget))?)
}

/// The plot of an atlas's JSON, as SVG. It is saved too if there is a `path`.
#[pyfunction]
pub fn plot_atlas(atlas: &str, path: Option<PathBuf>) -> Result<String> {
    let plot = Plot::of_atlas(&serde_json::from_str(atlas)?);
    path.map(|path| plot.save(&path)).transpose()?;
    Ok(plot.to_svg())
}
