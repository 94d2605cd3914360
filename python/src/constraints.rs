//! Constraints on an ancestor, as `efil._constraints` hands them over, and pictures of forced cells.

use std::path::PathBuf;

use efil::backward::Constraints;
use efil::render::{self, PictureFormat, PictureOptions};
use efil::{Budget, Error, Result};
use pyo3::prelude::*;

use crate::call::raise;
use crate::pattern::NativePattern;

/// In pixels.
const NOTEBOOK_SIZE: u32 = 480;

#[derive(FromPyObject)]
pub struct ConstraintRequest {
    native_given: Option<Py<NativePattern>>,
    symmetry: Option<String>,
    max_population: Option<u64>,
    max_overlap: Option<u64>,
}

impl ConstraintRequest {
    pub fn parse(&self) -> Result<Constraints> {
        let mut constraints = Constraints::default();
        constraints.given = self.native_given.as_ref().map(|given| given.get().0.clone());
        constraints.symmetry = self.symmetry.as_deref().map(str::parse).transpose()?;
        (constraints.max_population, constraints.max_overlap) = (self.max_population, self.max_overlap);
        Ok(constraints)
    }
}

fn greying(undecided: &NativePattern) -> PictureOptions {
    let mut options = PictureOptions::default();
    options.greyed = Some(undecided.0.clone());
    options
}

#[pyfunction]
pub fn save_forced(py: Python<'_>, pattern: &NativePattern, undecided: &NativePattern, path: PathBuf) -> PyResult<()> {
    if render::is_animation(&path) {
        return Err(raise(Error::Invalid("forced cells are drawn as .png or .svg".into())));
    }
    py.detach(|| render::save(&pattern.0, &path, &greying(undecided), &Budget::default())).map(drop).map_err(raise)
}

#[pyfunction]
pub fn forced_svg(pattern: &NativePattern, undecided: &NativePattern) -> PyResult<String> {
    let (mut options, mut text) = (greying(undecided), Vec::new());
    options.size = NOTEBOOK_SIZE;
    render::write(&pattern.0, PictureFormat::Svg, &options, &mut text, &Budget::default()).map_err(raise)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
