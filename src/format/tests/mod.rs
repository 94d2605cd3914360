mod budgets;
mod built_in;
mod pictures;
mod reading;
mod round_trips;
mod samples;

use std::io;
use std::path::Path;

use super::*;
use crate::{Error, Pattern, Result};

fn try_read(text: impl AsRef<[u8]>) -> Result<Pattern> {
    parse(text.as_ref(), &ReadOptions::default())
}

/// The pattern's box as rows of `.`, `O` and `?`, with `/` between them.
fn rows(pattern: &Pattern) -> String {
    pattern.to_plaintext().unwrap().lines().filter(|line| !line.starts_with('!')).collect::<Vec<_>>().join("/")
}
