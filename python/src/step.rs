//! Stepping NumPy arrays of boards where they lie.
//!
//! The stable ABI of Python 3.10 has no buffer protocol, so the cells are reached by their address. Copying them in
//! through `bytes` instead takes longer than stepping 100,000 boards of 25x25 five times does.

use efil::forward::{StepOptions, step_boards};
use efil::{BigUint, Error, Grid, Pattern, Result};
use pyo3::prelude::*;

use crate::call::{Limits, raise};

/// So many cells times generations are over before a thread for them would have started.
const QUICK_WORK: u32 = 1 << 22;

/// `boards` has the shape `(N, H, W)`.
#[pyfunction]
#[expect(unsafe_code)]
pub fn step<'py>(
    boards: &Bound<'py, PyAny>,
    gens: BigUint,
    rule: Option<&str>,
    grid: Option<&str>,
    limits: Limits,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, numpy) = (boards.py(), boards.py().import("numpy")?);
    let boards = numpy.call_method1("ascontiguousarray", (boards, "u1"))?;
    let (count, height, width): (usize, usize, usize) = boards.getattr("shape")?.extract()?;
    let setting = setting(width, height, rule, grid).map_err(raise)?;
    let (length, stepped) = (count * height * width, numpy.call_method1("zeros", ((count, height, width), "u1"))?);
    let (from, to) = (address(&boards)?, address(&stepped)?);
    // SAFETY: both are plain, contiguous NumPy arrays of `length` bytes, whose addresses are never null. NumPy neither
    // frees nor resizes an array while this function holds it. Nothing else has seen `stepped`. As with NumPy's own
    // functions, no other thread may write to `boards` meanwhile.
    let (cells, room) =
        unsafe { (std::slice::from_raw_parts(from, length), std::slice::from_raw_parts_mut(to, length)) };

    let is_quick = (&gens + 1u8) * length <= QUICK_WORK.into();
    let mut options = StepOptions::default();
    (options.generations, options.rule) = (gens, setting.rule());
    let work = |budget: &_| step_boards(cells, room, setting.grid(), &options, budget);
    if is_quick { limits.call_briefly(py, work) } else { limits.call(py, work) }?;
    Ok(stepped)
}

fn address(array: &Bound<'_, PyAny>) -> PyResult<*mut u8> {
    let (address, _read_only): (usize, bool) = array.getattr("__array_interface__")?.get_item("data")?.extract()?;
    Ok(std::ptr::with_exposed_provenance_mut(address))
}

/// An empty board with the rule and the grid, which is a torus unless either names another.
fn setting(width: usize, height: usize, rule: Option<&str>, grid: Option<&str>) -> Result<Pattern> {
    let board = Pattern::from_fn(0, 0, |_, _| None)?.cropped(0, 0, width, height)?;
    let setting = board.with_grid(Grid::torus(width as u64, height as u64)?)?.with_overrides(rule, grid)?;
    let grid = setting.grid();
    if (grid.width(), grid.height()) != (Some(width as u64), Some(height as u64)) {
        let cause =
            format!("the grid {grid} is not the boards' size, {width}x{height}; `torus` and `walled` take theirs");
        return Err(Error::Invalid(cause));
    }
    Ok(setting)
}
