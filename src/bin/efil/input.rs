//! The pattern that a command works on, and how it is read.

use efil::format::{self, Input, ReadOptions};
use efil::{Pattern, Result};

use crate::session::Session;

#[derive(clap::Args)]
pub struct PatternInput {
    /// A file, - for standard input, a built-in name such as glider, an apgcode, or inline RLE
    #[arg(value_name = "PATTERN")]
    pub pattern: String,
    /// Scale a PNG pattern to this many cells across
    #[arg(long, value_name = "CELLS", value_parser = clap::value_parser!(u32).range(1..))]
    width: Option<u32>,
}

impl PatternInput {
    /// Reads the pattern, under `--rule` and `--grid`.
    pub fn load(&self, session: &Session) -> Result<Pattern> {
        let mut options = ReadOptions::default();
        (options.rule, options.grid) = (session.flags.rule.clone(), session.flags.grid.clone());
        options.width = self.width;
        format::open(Input::Argument(&self.pattern), &options, &session.budget)
    }
}
