//! The choice of engine that a caller can make.

use std::str::FromStr;

use crate::error::{Error, Result, quoted};

/// How to step a pattern. All engines give the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Watches the run, and changes engine when that pays.
    #[default]
    Auto,
    /// Steps every generation, where anything is changing. Quickest for chaos, and for short runs.
    Tiles,
    /// Never works out the same square twice. Quickest for regular patterns, and for long runs. Only on the plane.
    HashLife,
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Engine> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Ok(Engine::Auto),
            "tiles" => Ok(Engine::Tiles),
            "hashlife" => Ok(Engine::HashLife),
            _ => Err(Error::invalid(format!("{} is not an engine: choose auto, tiles or hashlife", quoted(text)))),
        }
    }
}
