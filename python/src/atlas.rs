//! `atlas`.

use efil::Pattern;
use efil::atlas::AtlasOptions;
use efil::render::{self, Curve};
use pyo3::prelude::*;

use crate::call::Call;
use crate::raised::Result;

#[pyfunction]
pub fn atlas(call: &Call) -> Result<String> {
    let setting = call.overriding(Pattern::from_fn(0, 0, |_, _| None)?)?;
    let mut options = AtlasOptions::default();
    (options.shard, options.checkpoint) = (call.get("shard")?, call.get("checkpoint")?);
    let atlas = call.run(|budget| efil::atlas::atlas(setting.rule(), setting.grid(), &options, budget))?;
    Ok(serde_json::to_string(&atlas)?)
}

#[pyfunction]
pub fn atlas_svg(atlas: &str) -> Result<String> {
    Ok(render::atlas_svg(&serde_json::from_str(atlas)?))
}

/// With no atlas, only refuses a name that could not be written.
#[pyfunction]
pub fn save_atlas(atlas: Option<&str>, path: std::path::PathBuf) -> Result<()> {
    match atlas {
        Some(atlas) => Ok(render::save_atlas(&serde_json::from_str(atlas)?, &path)?),
        None => Ok(Curve::check_path(&path)?),
    }
}
