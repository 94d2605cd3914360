//! Patterns, which `efil.Pattern` wraps.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use efil::format::{self, Destination, Format};
use efil::render::{self, Drawing};
use efil::{BigInt, BigUint, Bounds, Error, Limit, Pattern, Symmetry};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyByteArray;

use crate::call::Call;
use crate::raised::{Result, invalid, warn};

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

/// A pattern that reaches Python as an `efil.Pattern`.
pub struct Wrapped(pub Pattern);

impl<'py> IntoPyObject<'py> for Wrapped {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static WRAP: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        WRAP.import(py, "efil._pattern", "wrap")?.call1((NativePattern(self.0),))
    }
}

#[pymethods]
impl NativePattern {
    #[staticmethod]
    fn read(call: &Call) -> Result<Self> {
        let mut options = call.setting()?;
        options.format = call.get("format")?;
        options.width = call.get("width")?;
        options.invert = call.get("invert")?;
        options.threshold = call.get("threshold")?;
        options.dither = call.get("dither")?;
        call.read("source", &options).map(Self)
    }

    #[staticmethod]
    fn from_array(py: Python<'_>, width: u32, height: u32, cells: &[u8]) -> Result<Self> {
        let state = |x: u32, y: u32| match cells.get(y as usize * width as usize + x as usize) {
            Some(&UNSPECIFIED) => None,
            state => Some(state == Some(&LIVE)),
        };
        Ok(Self(py.detach(|| Pattern::from_fn(width, height, state))?))
    }

    /// The cells of the whole board along each finite side, and of the box along each infinite one.
    fn to_array<'py>(&self, py: Python<'py>) -> Result<(u64, u64, Bound<'py, PyByteArray>)> {
        let (frame, grid) = (self.0.frame(), self.0.grid());
        let extent = |side: Option<u64>, start: &BigInt, length: &BigUint| match side {
            Some(side) => (side, i64::try_from(start + side / 2).unwrap_or(0)),
            None => (u64::try_from(length).unwrap_or(u64::MAX), 0),
        };
        let (width, left) = extent(grid.width(), &frame.x, &frame.width);
        let (height, top) = extent(grid.height(), &frame.y, &frame.height);
        if width.max(1).saturating_mul(height.max(1)) > MOST_ARRAY_CELLS {
            return Err(Error::gave_up(Limit::Reach, "an array holds at most 2^32 cells").into());
        }
        let live = self.0.live_cells()?;
        let bytes = PyByteArray::new_with(py, (width * height) as usize, |bytes| {
            for (cells, state) in [(live, LIVE), (self.0.unspecified_cells(), UNSPECIFIED)] {
                cells.into_iter().for_each(|(x, y)| bytes[((top + y) * width as i64 + left + x) as usize] = state);
            }
            Ok(())
        })?;
        Ok((width, height, bytes))
    }

    #[staticmethod]
    fn from_json(text: &str) -> Result<Self> {
        Ok(Self(serde_json::from_str(text)?))
    }

    fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.0)?)
    }

    fn to_text(&self, call: &Call, is_rle: bool) -> Result<String> {
        let rows = call.get_if_any("symbols")?.map_or(Format::Plaintext, Format::Grid);
        let (kind, mut text) = (if is_rle { Format::Rle } else { rows }, Vec::new());
        call.run(|budget| format::write(&self.0, kind, &mut text, budget))?;
        Ok(String::from_utf8(text).expect("the format is text"))
    }

    fn to_svg(&self, call: &Call) -> Result<String> {
        let (options, mut text) = (call.style()?, Vec::new());
        call.run_briefly(|budget| render::write(&self.0, "notebook.svg".as_ref(), &options, &mut text, budget))?;
        Ok(String::from_utf8(text).expect("SVG is text"))
    }

    fn save(&self, call: &Call) -> Result<()> {
        let (path, mut options) = (call.get::<PathBuf>("path")?, call.style()?);
        options.generations = call.get("gens")?;
        if options.greyed.is_some() {
            Drawing::Still.extension(&path)?;
        }
        if Drawing::Picture.suits(&path) {
            return call.run(|budget| render::save(&self.0, &path, &options, budget)).map(drop);
        } else if options.generations != BigUint::ZERO {
            return Err(invalid("gens applies only to a picture; save what `run` returns"));
        }
        let caution = call.run(|budget| Destination::new(&path, &self.0)?.save(&self.0, budget))?;
        Ok(caution.map_or(Ok(()), warn)?)
    }

    fn same_cells(&self, other: &Self) -> bool {
        self.0.same_cells(&other.0)
    }

    fn same_up_to_position(&self, py: Python<'_>, other: &Self) -> Result<bool> {
        Ok(py.detach(|| self.0.same_up_to_position(&other.0))?)
    }

    fn same_up_to_symmetry(&self, py: Python<'_>, other: &Self) -> Result<bool> {
        Ok(py.detach(|| self.0.same_up_to_symmetry(&other.0))?)
    }

    /// Depends only on the live cells, however they are held.
    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.0.population(), self.0.bounds()).hash(&mut hasher);
        self.0.iter().take(MOST_HASHED_CELLS).for_each(|cell| cell.hash(&mut hasher));
        hasher.finish()
    }

    #[staticmethod]
    fn from_cells(py: Python<'_>, cells: Vec<(BigInt, BigInt)>) -> Result<Wrapped> {
        made(py, || Pattern::from_cells(cells))
    }

    fn cells(&self) -> LiveCells {
        LiveCells(Box::new(self.0.iter()))
    }

    fn contains(&self, x: BigInt, y: BigInt) -> bool {
        self.0.contains(x, y)
    }

    fn translated(&self, py: Python<'_>, dx: BigInt, dy: BigInt) -> Result<Wrapped> {
        made(py, || self.0.translated(dx, dy))
    }

    fn transformed(&self, py: Python<'_>, orientation: &str) -> Result<Wrapped> {
        made(py, || self.0.transformed(orientation.parse()?))
    }

    fn orientations(&self, py: Python<'_>) -> Result<Vec<Wrapped>> {
        Symmetry::all().map(|symmetry| made(py, || self.0.transformed(symmetry))).collect()
    }

    fn cropped(&self, py: Python<'_>, x: BigInt, y: BigInt, width: BigInt, height: BigInt) -> Result<Wrapped> {
        made(py, || self.0.cropped(x, y, width, height))
    }

    /// `operator` is one of Python's for sets.
    fn combined(&self, py: Python<'_>, operator: char, other: &Self) -> Result<Wrapped> {
        let combine = match operator {
            '|' => Pattern::union,
            '&' => Pattern::intersection,
            '-' => Pattern::difference,
            _ => Pattern::symmetric_difference,
        };
        made(py, || combine(&self.0, &other.0))
    }

    fn islands(&self, py: Python<'_>, call: &Call) -> Result<Vec<Wrapped>> {
        let reach = call.get("reach")?;
        Ok(py.detach(|| self.0.islands(reach))?.into_iter().map(Wrapped).collect())
    }

    fn canonical(&self, py: Python<'_>) -> Result<Wrapped> {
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
pub fn made(py: Python<'_>, make: impl FnOnce() -> efil::Result<Pattern> + Send) -> Result<Wrapped> {
    Ok(Wrapped(py.detach(make)?))
}

pub fn rectangle(Bounds { x, y, width, height }: Bounds) -> Rectangle {
    (x, y, width, height)
}

#[pyfunction]
pub fn names() -> Vec<&'static str> {
    format::names().collect()
}
