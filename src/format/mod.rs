//! Reading and writing patterns.

use std::borrow::Cow;

use crate::{Error, Pattern, Result};

/// What overrides a file's own say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A rule, perhaps with a grid.
    pub rule: Option<String>,
    /// A grid.
    pub grid: Option<String>,
    /// The width to scale a picture to.
    pub width: Option<u32>,
}

/// Reads a file, standard input (`-`), a built-in name, an apgcode or inline RLE.
pub fn load(_source: &str, _options: &ReadOptions) -> Result<Pattern> {
    Err(Error::invalid("not built yet"))
}

/// The text of a file.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    Ok(String::from_utf8_lossy(bytes))
}

impl Pattern {
    /// The pattern as RLE.
    pub fn to_rle(&self) -> Result<String> {
        Err(Error::invalid("not built yet"))
    }
}
