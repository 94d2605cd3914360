//! Universes, which `efil.Universe` wraps.

use efil::forward::Universe;
use efil::{BigInt, BigUint};
use pyo3::prelude::*;

use crate::call::Call;
use crate::pattern::{NativePattern, Rectangle, Wrapped, made, rectangle};
use crate::raised::Result;

/// A step of at most this many generations times live cells is over before a thread for it would have started.
const QUICK_WORK: u32 = 1 << 18;
/// A pattern may grow, so only so many generations are surely quick.
const QUICK_GENERATIONS: u8 = 16;

#[pyclass(module = "efil._native")]
pub struct NativeUniverse {
    universe: Universe,
    /// Whether its cost follows its population, which a bounded board's does not.
    is_sparse: bool,
}

#[pymethods]
impl NativeUniverse {
    #[new]
    fn new(pattern: &NativePattern, engine: &str) -> Result<Self> {
        let universe = Universe::new(&pattern.0)?.with_engine(engine.parse()?)?;
        let grid = pattern.0.grid();
        let is_small =
            grid.width().zip(grid.height()).is_some_and(|(width, height)| width * height <= QUICK_WORK.into());
        Ok(Self { universe, is_sparse: is_small || grid == efil::Grid::PLANE })
    }

    fn advance(&mut self, call: &Call) -> Result<()> {
        let gens: BigUint = call.get("gens")?;
        let Self { universe, is_sparse } = self;
        match u8::try_from(&gens) {
            Ok(few) if few <= QUICK_GENERATIONS && *is_sparse && universe.population() * few <= QUICK_WORK.into() => {
                call.run_briefly(|budget| universe.advance(few.into(), budget))
            }
            _ => call.run(|budget| universe.advance_to(&(universe.generation() + gens), budget)),
        }
    }

    fn generation(&self) -> BigUint {
        self.universe.generation()
    }

    fn population(&self) -> BigUint {
        self.universe.population()
    }

    fn bounds(&self) -> Option<Rectangle> {
        self.universe.bounds().map(rectangle)
    }

    fn window(&self, py: Python<'_>, x: BigInt, y: BigInt, width: BigInt, height: BigInt) -> Result<Wrapped> {
        made(py, || self.universe.window(x, y, width, height))
    }

    fn snapshot(&self, py: Python<'_>) -> Wrapped {
        Wrapped(py.detach(|| self.universe.snapshot()))
    }

    fn set_cells(&mut self, py: Python<'_>, cells: Vec<(BigInt, BigInt, bool)>) -> Result<()> {
        Ok(py.detach(|| self.universe.set_cells(cells))?)
    }
}
