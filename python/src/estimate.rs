//! `estimate`.

use efil::backward::{self, EstimateOptions, Region};
use efil::file;
use efil::render::{self, Drawing};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::call::Call;
use crate::pattern::rectangle;
use crate::raised::Result;

#[pyfunction]
pub fn estimate(call: &Call) -> Result<Answer> {
    let (is_mapped, path) = match call.get::<bool>("map") {
        Ok(is_mapped) => (is_mapped, None),
        Err(_) => call.output("map").map(|path| (path.is_some(), path))?,
    };
    path.as_deref().map(|path| Drawing::Map.extension(path)).transpose()?;
    let mut options = EstimateOptions::default();
    options.scope = call.scope()?;
    options.given = call.given()?;
    options.seed = call.get("seed")?;
    options.map = is_mapped;
    let target = call.target()?;
    let estimate = call.run(|budget| {
        let estimate = backward::estimate(&target, &options, budget)?;
        if let (Some(path), Some(chances)) = (&path, &estimate.chances) {
            file::write(path, |out| render::write_map(chances, path, &Default::default(), out))?;
        }
        Ok(estimate)
    })?;
    let chances = estimate.chances.as_ref();
    Answer::partial(&estimate)?
        .with("covers", Region::of(target.grid(), options.scope).to_string())?
        .with("region", chances.map(|chances| rectangle(chances.bounds.clone())))?
        .with("chances", chances.map(|chances| Vec::from_iter(chances.values.iter().flat_map(|at| at.to_ne_bytes()))))
}
