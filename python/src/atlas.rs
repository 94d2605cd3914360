//! `atlas`.

use std::path::PathBuf;

use efil::atlas::{Atlas, AtlasOptions};
use efil::render::{self, Curve};
use efil::{Error, Pattern, Result};
use pyo3::prelude::*;

use crate::call::{Limits, json, raise};

#[derive(FromPyObject)]
pub struct AtlasRequest {
    rule: Option<String>,
    grid: String,
    shard: Option<String>,
    checkpoint: Option<PathBuf>,
}

#[pyfunction]
pub fn atlas(py: Python<'_>, request: AtlasRequest, limits: Limits) -> PyResult<String> {
    limits.call(py, |budget| {
        let setting =
            Pattern::from_fn(0, 0, |_, _| None)?.with_overrides(request.rule.as_deref(), Some(&request.grid))?;
        let mut options = AtlasOptions::default();
        (options.shard, options.checkpoint) =
            (request.shard.map(|shard| shard.parse()).transpose()?, request.checkpoint);
        json(&efil::atlas::atlas(setting.rule(), setting.grid(), &options, budget)?)
    })
}

fn read(text: &str) -> Result<Atlas> {
    serde_json::from_str(text).map_err(|error| Error::Invalid(error.to_string()))
}

#[pyfunction]
pub fn merge_atlases(shards: Vec<String>) -> PyResult<String> {
    let shards: Result<Vec<_>> = shards.iter().map(|text| read(text)).collect();
    shards.and_then(|shards| json(&Atlas::merge(&shards)?)).map_err(raise)
}

#[pyfunction]
pub fn atlas_svg(atlas: &str) -> PyResult<String> {
    read(atlas).map(|atlas| render::atlas_svg(&atlas)).map_err(raise)
}

/// With no atlas, only refuses a name that could not be written.
#[pyfunction]
pub fn save_atlas(atlas: Option<&str>, path: PathBuf) -> PyResult<()> {
    atlas.map_or_else(|| Curve::check_path(&path), |text| render::save_atlas(&read(text)?, &path)).map_err(raise)
}
