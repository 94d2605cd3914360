//! Conway's Reverse Game of Life 2020.

use std::io::Write;
use std::time::Duration;

use crate::{Budget, Error, Result};

/// Answers each board of `input` on `output`.
pub fn reverse(_input: &[u8], _per_board: Duration, _output: &mut dyn Write, _budget: &Budget) -> Result<()> {
    Err(Error::invalid("not built yet"))
}
