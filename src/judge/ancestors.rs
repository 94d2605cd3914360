//! The Game of Efil.

use std::io::Write;

use crate::{Budget, Error, Result};

/// Answers each case of `input` on `output`.
pub fn ancestors(_input: &[u8], _output: &mut dyn Write, _budget: &Budget) -> Result<()> {
    Err(Error::invalid("not built yet"))
}
