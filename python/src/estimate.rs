//! `estimate`.

use std::path::PathBuf;

use efil::backward::{self, EstimateOptions};
use efil::render::{self, MapFormat};
use efil::{BigInt, file};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::json;

use crate::backward::{Reach, scope};
use crate::call::Limits;
use crate::constraints::ConstraintRequest;
use crate::pattern::NativePattern;

#[derive(FromPyObject)]
pub struct EstimateRequest {
    reach: Reach,
    constraints: ConstraintRequest,
    seed: u64,
    chances: bool,
    map: Option<PathBuf>,
}

/// The region's x, y, width and height, and its chances as 32-bit floats.
type Map<'py> = ((BigInt, BigInt, usize, usize), Bound<'py, PyBytes>);

#[pyfunction]
pub fn estimate<'py>(
    py: Python<'py>,
    pattern: &NativePattern,
    request: EstimateRequest,
    limits: Limits,
) -> PyResult<(String, Option<Map<'py>>)> {
    let estimate = limits.call(py, |budget| {
        let format = request.map.as_deref().map(MapFormat::of).transpose()?;
        let mut options = EstimateOptions::default();
        (options.scope, options.given) = (scope(request.reach)?, request.constraints.parse()?.given);
        (options.seed, options.map) = (request.seed, request.chances);
        let estimate = backward::estimate(&pattern.0, &options, budget)?;
        if let (Some(path), Some(format), Some(chances)) = (&request.map, format, &estimate.chances) {
            file::write(path, |out| render::write_map(chances, format, out))?;
        }
        Ok(estimate)
    })?;
    let mut rest = json!(estimate);
    rest["known"] = json!(estimate.known);
    let map = estimate.chances.map(|chances| {
        let region = (chances.bounds().x.clone(), chances.bounds().y.clone(), chances.width(), chances.height());
        (region, PyBytes::new(py, &chances.values().iter().flat_map(|chance| chance.to_ne_bytes()).collect::<Vec<_>>()))
    });
    Ok((rest.to_string(), map))
}
