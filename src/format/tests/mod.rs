mod budgets;
mod built_in;
mod forms;
mod fuzz;
mod pictures;
mod reading;
mod round_trips;
mod samples;

use std::io;
use std::path::Path;

use super::*;
use crate::{Error, Pattern, Result};

const GLIDER: &str = ".O./..O/OOO";

#[track_caller]
fn reads(text: impl AsRef<[u8]>, expected: &str) -> Pattern {
    let shown = String::from_utf8_lossy(text.as_ref());
    let pattern = try_read(&text).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!(rows(&pattern), expected, "{shown:?}");
    pattern
}

#[track_caller]
fn refuses(text: impl AsRef<[u8]>, cause: &str) {
    let shown: String = String::from_utf8_lossy(text.as_ref()).chars().take(99).collect();
    match try_read(&text) {
        Err(error @ Error::Input { .. }) => assert!(error.to_string().contains(cause), "{shown:?}: {error}"),
        other => panic!("{shown:?}: {:?}", other.map(|pattern| rows(&pattern))),
    }
}

fn try_read(text: impl AsRef<[u8]>) -> Result<Pattern> {
    parse(text.as_ref(), &ReadOptions::default())
}

/// The pattern's box as rows of `.`, `O` and `?`, with `/` between them.
fn rows(pattern: &Pattern) -> String {
    pattern.to_plaintext().unwrap().lines().filter(|line| !line.starts_with('!')).collect::<Vec<_>>().join("/")
}
