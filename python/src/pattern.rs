//! Patterns, which `efil.Pattern` wraps.

use std::path::PathBuf;

use efil::format::{self, ReadOptions};
use efil::render::{self, PictureOptions};
use efil::{BigInt, BigUint, Bounds, Error, Limit, Pattern, Result};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::call::{GaveUp, Limits, json, raise};

/// How a cell is written in an array's bytes; anything else is dead.
const LIVE: u8 = 1;
const UNSPECIFIED: u8 = 2;
/// An array takes a byte a cell.
const MOST_ARRAY_CELLS: u64 = 1 << 32;

type Rectangle = (BigInt, BigInt, BigUint, BigUint);

#[pyclass(frozen, module = "efil._native")]
pub struct NativePattern(pub Pattern);

#[derive(FromPyObject)]
enum Source<'py> {
    Text(String),
    Contents(Bound<'py, pyo3::types::PyBytes>),
    Path(PathBuf),
}

#[pymethods]
impl NativePattern {
    #[staticmethod]
    fn read(
        py: Python<'_>,
        source: Source<'_>,
        rule: Option<String>,
        grid: Option<String>,
        width: Option<u32>,
    ) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        (options.rule, options.grid, options.width) = (rule, grid, width);
        let pattern = match &source {
            Source::Text(text) if text.contains('\n') => py.detach(|| format::parse(text.as_bytes(), &options)),
            Source::Text(text) => py.detach(|| format::load(text, &options)),
            Source::Contents(bytes) => {
                let bytes = bytes.as_bytes();
                py.detach(|| format::parse(bytes, &options))
            }
            Source::Path(path) => py.detach(|| format::read(path, &options)),
        };
        pattern.map(Self).map_err(raise)
    }

    #[staticmethod]
    fn from_array(py: Python<'_>, width: u32, height: u32, cells: &[u8]) -> PyResult<Self> {
        let state = |x: u32, y: u32| match cells.get(y as usize * width as usize + x as usize) {
            Some(&UNSPECIFIED) => None,
            state => Some(state == Some(&LIVE)),
        };
        py.detach(|| Pattern::from_fn(width, height, state)).map(Self).map_err(raise)
    }

    /// The cells of the whole board along each finite side, and of the box along each infinite one.
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<(u64, u64, Bound<'py, PyByteArray>)> {
        let (frame, grid) = (self.0.frame(), self.0.grid());
        let extent = |side: Option<u64>, start: &BigInt, length: &BigUint| match side {
            Some(side) => (side, i64::try_from(start + side / 2).unwrap_or(0)),
            None => (u64::try_from(length).unwrap_or(u64::MAX), 0),
        };
        let (width, left) = extent(grid.width(), &frame.x, &frame.width);
        let (height, top) = extent(grid.height(), &frame.y, &frame.height);
        if width.max(1).saturating_mul(height.max(1)) > MOST_ARRAY_CELLS {
            let message = format!("{}: an array holds at most 2^32 cells", Limit::Reach);
            return Err(GaveUp::new_err((message, "reach")));
        }
        let live = self.0.live_cells().map_err(raise)?;
        let bytes = PyByteArray::new_with(py, (width * height) as usize, |bytes| {
            for (cells, state) in [(live, LIVE), (self.0.unspecified_cells(), UNSPECIFIED)] {
                cells.into_iter().for_each(|(x, y)| bytes[((top + y) * width as i64 + left + x) as usize] = state);
            }
            Ok(())
        })?;
        Ok((width, height, bytes))
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        serde_json::from_str(text).map(Self).map_err(|error| raise(Error::Invalid(error.to_string())))
    }

    fn to_json(&self) -> PyResult<String> {
        json(&self.0).map_err(raise)
    }

    fn with_overrides(&self, rule: Option<&str>, grid: Option<&str>) -> PyResult<Self> {
        self.0.clone().with_overrides(rule, grid).map(Self).map_err(raise)
    }

    fn to_rle(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.0.to_rle()).map_err(raise)
    }

    fn to_plaintext(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.0.to_plaintext()).map_err(raise)
    }

    fn to_svg(&self, py: Python<'_>) -> String {
        py.detach(|| render::to_svg(&self.0))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, generations: BigUint, limits: Limits) -> PyResult<()> {
        limits.call(py, |budget| -> Result<()> {
            if render::is_picture(&path) {
                let mut options = PictureOptions::default();
                options.generations = generations;
                render::save(&self.0, &path, &options, budget).map(drop)
            } else if generations == BigUint::ZERO {
                format::save(&self.0, &path)
            } else {
                Err(Error::Invalid("gens applies only to a picture; save what `run` returns".into()))
            }
        })
    }

    fn same_cells(&self, other: &Self) -> bool {
        self.0.same_cells(&other.0)
    }

    fn population(&self) -> BigUint {
        self.0.population()
    }

    fn generation(&self) -> BigUint {
        self.0.generation().clone()
    }

    fn bounds(&self) -> Option<Rectangle> {
        self.0.bounds().map(rectangle)
    }

    fn frame(&self) -> Rectangle {
        rectangle(self.0.frame().clone())
    }

    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    fn grid(&self) -> String {
        self.0.grid().to_string()
    }

    fn name(&self) -> Option<&str> {
        self.0.name()
    }
}

fn rectangle(Bounds { x, y, width, height, .. }: Bounds) -> Rectangle {
    (x, y, width, height)
}

#[pyfunction]
pub fn names() -> Vec<&'static str> {
    format::names().collect()
}
