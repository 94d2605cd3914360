//! NumPy arrays of boards, read and written where they lie.
//!
//! The stable ABI of Python 3.10 has no buffer protocol, so the cells are reached by their address. Copying them in
//! through `bytes` instead takes longer than stepping 100,000 boards of 25x25 five times does.
#![expect(unsafe_code)]

use efil::{Grid, Pattern};
use pyo3::prelude::*;

use crate::call::Call;
use crate::raised::{Result, invalid};

/// A contiguous array of bytes with the shape `(N, H, W)`.
pub struct Boards<'py> {
    array: Bound<'py, PyAny>,
    shape: (usize, usize, usize),
    address: *mut u8,
}

impl<'py> FromPyObject<'_, 'py> for Boards<'py> {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array = array.py().import("numpy")?.call_method1("ascontiguousarray", (array, "u1"))?;
        let (address, _read_only): (usize, bool) = array.getattr("__array_interface__")?.get_item("data")?.extract()?;
        let shape = array.getattr("shape")?.extract()?;
        Ok(Boards { array, shape, address: std::ptr::with_exposed_provenance_mut(address) })
    }
}

impl<'py> Boards<'py> {
    fn len(&self) -> usize {
        self.shape.0 * self.shape.1 * self.shape.2
    }

    pub fn cells(&self) -> &[u8] {
        // SAFETY: this is a plain, contiguous NumPy array of so many bytes, whose address is never null. NumPy neither
        // frees nor resizes an array while it is held. As with NumPy's own functions, no other thread may write to it.
        unsafe { std::slice::from_raw_parts(self.address, self.len()) }
    }

    /// A new array `(copies, N, H, W)`, all dead until `fill` writes it.
    pub fn new_alike(&self, copies: usize, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Bound<'py, PyAny>> {
        let (count, height, width) = self.shape;
        let shape = (count * copies, height, width);
        let new: Boards<'_> = self.array.py().import("numpy")?.call_method1("zeros", (shape, "u1"))?.extract()?;
        // SAFETY: as in `cells`, and nothing else has seen this array.
        fill(unsafe { std::slice::from_raw_parts_mut(new.address, new.len()) })?;
        Ok(new.array.call_method1("reshape", (copies, count, height, width))?)
    }

    /// An empty board with the call's rule and grid. That is a torus unless either names another.
    pub fn setting(&self, call: &Call) -> Result<Pattern> {
        let (height, width) = (self.shape.1 as u64, self.shape.2 as u64);
        let board = Pattern::from_fn(0, 0, |_, _| None)?.cropped(0, 0, width, height)?;
        let setting = call.overriding(board.with_grid(Grid::torus(width, height)?)?)?;
        let grid = setting.grid();
        if (grid.width(), grid.height()) != (Some(width), Some(height)) {
            return Err(invalid(format!(
                "the grid {grid} is not the boards' size, {width}x{height}; `torus` and `walled` take theirs"
            )));
        }
        Ok(setting)
    }
}
