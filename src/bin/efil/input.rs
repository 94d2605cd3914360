//! The pattern that a command works on, and how it is read.

use efil::format::{self, Input, ReadOptions};
use efil::{Pattern, Result};

use crate::numbers::positive;
use crate::session::Session;

const READING: &str = "Reading the pattern";

// The page sends the same flags, with the name of the file that it has read.
#[derive(clap::Args, Default, serde::Deserialize)]
#[serde(default)]
pub struct PatternInput {
    /// A file or picture, - for standard input, a built-in name such as glider, an apgcode, inline RLE, text:WORDS,
    /// random:WxH/SEED or soup:C1/SEED
    #[arg(value_name = "PATTERN")]
    #[serde(rename = "name")]
    pub pattern: String,
    /// Settle what has two readings: grid, grid:OX (dead, then live), coordinates, row-column, rle, json...
    #[arg(long, value_name = "NAME", help_heading = READING)]
    format: Option<String>,
    /// Scale a picture to this many cells across
    #[arg(long, value_name = "CELLS", value_parser = positive::<u32>, help_heading = READING)]
    width: Option<u32>,
    /// Make a picture's ground live, and its figure dead
    #[arg(long, help_heading = READING)]
    invert: bool,
    /// The brightness that parts figure from ground, from 0 to 1 or up to 255 [default: halfway]
    #[arg(long, value_name = "LEVEL", help_heading = READING)]
    threshold: Option<f64>,
    /// Turn a picture's greys into densities of cells
    #[arg(long, help_heading = READING)]
    dither: bool,
}

impl PatternInput {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.format, options.width) = (self.format.clone(), self.width);
        (options.invert, options.threshold, options.dither) = (self.invert, self.threshold, self.dither);
        options
    }

    /// Reads the pattern, under `--rule` and `--grid`.
    pub fn load(&self, session: &Session) -> Result<Pattern> {
        let mut options = self.options();
        (options.rule, options.grid) = (session.flags.rule.clone(), session.flags.grid.clone());
        let pattern = format::open(Input::Argument(&self.pattern), &options, &session.budget)?;
        pattern.caution().into_iter().for_each(|caution| session.note(caution));
        Ok(pattern)
    }
}
