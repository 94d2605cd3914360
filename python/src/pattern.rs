//! Patterns, which `efil.Pattern` wraps.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use efil::format::{self, Format, Input, ReadOptions};
use efil::render::{self, PictureOptions};
use efil::{BigInt, BigUint, Bounds, Error, Limit, Pattern, Result, Symmetry};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::call::{GaveUp, Limits, json, raise};

/// How a cell is written in an array's bytes; anything else is dead.
const LIVE: u8 = 1;
const UNSPECIFIED: u8 = 2;
/// An array takes a byte a cell.
const MOST_ARRAY_CELLS: u64 = 1 << 32;
/// Enough to tell apart the patterns that people keep in sets, and few enough that a vast one hashes at once.
const MOST_HASHED_CELLS: usize = 1 << 12;

pub type Rectangle = (BigInt, BigInt, BigUint, BigUint);

#[pyclass(frozen, module = "efil._native")]
pub struct NativePattern(pub Pattern);

#[derive(FromPyObject)]
enum PatternSource<'py> {
    Text(String),
    Contents(Bound<'py, pyo3::types::PyBytes>),
    Path(PathBuf),
}

impl PatternSource<'_> {
    fn read(&self, py: Python<'_>, options: &ReadOptions, limits: &Limits) -> PyResult<NativePattern> {
        let input = match self {
            PatternSource::Text(text) if text.contains('\n') => Input::Typed(text),
            PatternSource::Text(text) => Input::Argument(text),
            PatternSource::Contents(bytes) => Input::Bytes(bytes.as_bytes()),
            PatternSource::Path(path) => Input::File(path),
        };
        limits.call(py, |budget| format::open(input, options, budget)).map(NativePattern)
    }
}

#[derive(FromPyObject)]
struct ReadRequest {
    rule: Option<String>,
    grid: Option<String>,
    format: Option<String>,
    width: Option<u32>,
    invert: bool,
    threshold: Option<f64>,
    dither: bool,
}

impl NativePattern {
    fn to_text(&self, py: Python<'_>, kind: Format, limits: &Limits) -> PyResult<String> {
        let mut text = Vec::new();
        limits.call(py, |budget| format::write(&self.0, kind, &mut text, budget))?;
        Ok(String::from_utf8(text).expect("the format is text"))
    }
}

#[pymethods]
impl NativePattern {
    #[staticmethod]
    fn read(py: Python<'_>, source: PatternSource<'_>, request: ReadRequest, limits: Limits) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        ReadRequest {
            rule: options.rule,
            grid: options.grid,
            format: options.format,
            width: options.width,
            invert: options.invert,
            threshold: options.threshold,
            dither: options.dither,
        } = request;
        source.read(py, &options, &limits)
    }

    #[staticmethod]
    fn read_given(py: Python<'_>, source: PatternSource<'_>) -> PyResult<Self> {
        let mut options = ReadOptions::default();
        options.given = true;
        source.read(py, &options, &Limits::default())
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
        self.to_text(py, Format::Rle, &Limits::default())
    }

    fn to_plaintext(&self, py: Python<'_>) -> PyResult<String> {
        self.to_text(py, Format::Plaintext, &Limits::default())
    }

    fn to_svg(&self, py: Python<'_>) -> String {
        py.detach(|| render::to_svg(&self.0))
    }

    /// Returns a warning, if the file deserves one.
    fn save(&self, py: Python<'_>, path: PathBuf, generations: BigUint, limits: Limits) -> PyResult<Option<String>> {
        limits.call(py, |budget| -> Result<_> {
            if render::is_picture(&path) {
                let mut options = PictureOptions::default();
                options.generations = generations;
                render::save(&self.0, &path, &options, budget).map(|_| None)
            } else if generations == BigUint::ZERO {
                format::save_within(&self.0, &path, budget)?;
                Ok(Format::of(&path)?.caution(&self.0))
            } else {
                Err(Error::Invalid("gens applies only to a picture; save what `run` returns".into()))
            }
        })
    }

    fn same_cells(&self, other: &Self) -> bool {
        self.0.same_cells(&other.0)
    }

    fn same_up_to_position(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        py.detach(|| self.0.same_up_to_position(&other.0)).map_err(raise)
    }

    fn same_up_to_symmetry(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        py.detach(|| self.0.same_up_to_symmetry(&other.0)).map_err(raise)
    }

    /// Depends only on the live cells, however they are held.
    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.0.population(), self.0.bounds()).hash(&mut hasher);
        self.0.iter().take(MOST_HASHED_CELLS).for_each(|cell| cell.hash(&mut hasher));
        hasher.finish()
    }

    #[staticmethod]
    fn from_cells(py: Python<'_>, cells: Vec<(BigInt, BigInt)>) -> PyResult<Self> {
        made(py, || Pattern::from_cells(cells))
    }

    fn cells(&self) -> LiveCells {
        LiveCells(Box::new(self.0.iter()))
    }

    fn contains(&self, x: BigInt, y: BigInt) -> bool {
        self.0.contains(x, y)
    }

    fn translated(&self, py: Python<'_>, dx: BigInt, dy: BigInt) -> PyResult<Self> {
        made(py, || self.0.translated(dx, dy))
    }

    fn transformed(&self, py: Python<'_>, orientation: &str) -> PyResult<Self> {
        made(py, || self.0.transformed(orientation.parse()?))
    }

    fn orientations(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        Symmetry::all().map(|symmetry| made(py, || self.0.transformed(symmetry))).collect()
    }

    fn cropped(&self, py: Python<'_>, x: BigInt, y: BigInt, width: BigInt, height: BigInt) -> PyResult<Self> {
        made(py, || self.0.cropped(x, y, width, height))
    }

    fn union(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        made(py, || self.0.union(&other.0))
    }

    fn intersection(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        made(py, || self.0.intersection(&other.0))
    }

    fn difference(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        made(py, || self.0.difference(&other.0))
    }

    fn symmetric_difference(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        made(py, || self.0.symmetric_difference(&other.0))
    }

    fn islands(&self, py: Python<'_>, reach: u32) -> PyResult<Vec<Self>> {
        Ok(py.detach(|| self.0.islands(reach)).map_err(raise)?.into_iter().map(Self).collect())
    }

    fn canonical(&self, py: Python<'_>) -> PyResult<Self> {
        made(py, || self.0.canonical())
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

#[pyclass(module = "efil._native")]
struct LiveCells(Box<dyn Iterator<Item = (BigInt, BigInt)> + Send + Sync>);

#[pymethods]
impl LiveCells {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<(BigInt, BigInt)>> {
        // `list` and its like run no Python code between cells, and a tree's cells may never end.
        py.check_signals().map(|()| self.0.next())
    }
}

/// Makes a pattern without holding the GIL.
fn made(py: Python<'_>, make: impl FnOnce() -> Result<Pattern> + Send) -> PyResult<NativePattern> {
    py.detach(make).map(NativePattern).map_err(raise)
}

pub fn rectangle(Bounds { x, y, width, height, .. }: Bounds) -> Rectangle {
    (x, y, width, height)
}

#[pyfunction]
pub fn names() -> Vec<&'static str> {
    format::names().collect()
}
