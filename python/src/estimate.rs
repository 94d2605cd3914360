//! `estimate`.

use efil::backward::{self, EstimateOptions, Region};
use efil::file;
use efil::render::{self, MapFormat};
use pyo3::prelude::*;

use crate::call::{Answer, Call, answer, covering};
use crate::pattern::{Rectangle, rectangle};
use crate::raised::Result;

/// The region, and its chances as 32-bit floats.
type Map = Option<(Rectangle, Vec<u8>)>;

#[pyfunction]
pub fn estimate(call: &Call) -> Result<(Answer, Map)> {
    let (is_mapped, path) = match call.get::<bool>("map") {
        Ok(is_mapped) => (is_mapped, None),
        Err(_) => call.output("map").map(|path| (path.is_some(), path))?,
    };
    let format = path.as_deref().map(MapFormat::of).transpose()?;
    let mut options = EstimateOptions::default();
    options.scope = call.scope()?;
    options.given = call.given()?;
    options.seed = call.get("seed")?;
    options.map = is_mapped;
    let target = call.target()?;
    let estimate = call.run(|budget| {
        let estimate = backward::estimate(&target, &options, budget)?;
        if let (Some(path), Some(format), Some(chances)) = (&path, format, &estimate.chances) {
            file::write(path, |out| render::write_map(chances, format, &Default::default(), out))?;
        }
        Ok(estimate)
    })?;
    let map = estimate.chances.as_ref().map(|chances| {
        (rectangle(chances.bounds().clone()), chances.values().iter().flat_map(|chance| chance.to_ne_bytes()).collect())
    });
    Ok((answer(&covering(&estimate, Region::of(target.grid(), options.scope)))?, map))
}
