//! Pictures of forced cells.

use std::path::PathBuf;

use efil::Budget;
use efil::render::{self, PictureFormat, PictureOptions};
use pyo3::prelude::*;

use crate::pattern::NativePattern;
use crate::raised::{Result, invalid};

/// In pixels.
const NOTEBOOK_SIZE: u32 = 480;

fn greying(undecided: &NativePattern) -> PictureOptions {
    let mut options = PictureOptions::default();
    options.greyed = Some(undecided.0.clone());
    options
}

#[pyfunction]
pub fn save_forced(py: Python<'_>, pattern: &NativePattern, undecided: &NativePattern, path: PathBuf) -> Result<()> {
    if render::is_animation(&path) {
        return Err(invalid("forced cells are drawn as .png or .svg"));
    }
    py.detach(|| render::save(&pattern.0, &path, &greying(undecided), &Budget::default()))?;
    Ok(())
}

#[pyfunction]
pub fn forced_svg(pattern: &NativePattern, undecided: &NativePattern) -> Result<String> {
    let (mut options, mut text) = (greying(undecided), Vec::new());
    options.size = NOTEBOOK_SIZE;
    render::write(&pattern.0, PictureFormat::Svg, &options, &mut text, &Budget::default())?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
