//! The Game of Life, ICPC Nanning 2017.

use std::io::Write;

use crate::{Budget, Error, Result};

/// Answers each case of `input` on `output`.
pub fn peak(_input: &[u8], _generations: u64, _output: &mut dyn Write, _budget: &Budget) -> Result<()> {
    Err(Error::invalid("not built yet"))
}
