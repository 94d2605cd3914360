//! `efil run`.

use std::path::PathBuf;

use efil::format::{self, Format};
use efil::forward::{self, Engine, RunOptions};
use efil::{BigUint, Result};

use crate::input::PatternInput;
use crate::output::{self, destination, is_standard};
use crate::session::{Outcome, Session};

/// The keys under `--json`.
pub const KEYS: &[&str] = &["generation", "population", "bbox"];

const EXAMPLES: &str = "\
Examples:
  efil run acorn --gens 5206
  efil run gosper-glider-gun --gens 1e30 --json
  efil run gosper-glider-gun --gens 2^100 -o far.mc";

/// Run a pattern forward, and print it as RLE
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
    /// How many generations: 1000, 2^100, 1e30...
    #[arg(long, value_name = "N", value_parser = forward::parse_generations, allow_negative_numbers = true)]
    gens: BigUint,
    /// Write the pattern to a .rle, .cells, .lif, .mc, .json, .csv or .npy file, perhaps with .gz; only .mc holds huge ones
    #[arg(short, long, value_name = "FILE", value_parser = destination())]
    output: Option<PathBuf>,
    /// auto, tiles or hashlife; all give the same answer
    #[arg(long, default_value = "auto")]
    engine: Engine,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let start = args.source.load(session)?;
    let file = args
        .output
        .filter(|path| !is_standard(path))
        .map(|path| output::pattern_file(&path, &start, session))
        .transpose()?;
    let mut options = RunOptions::default();
    (options.generations, options.engine) = (args.gens, args.engine);
    let run = forward::run(&start, &options, &session.budget)?;
    // A plain grid has no position, so with nothing to run it keeps its dead border.
    let end =
        if session.flags.symbols.is_some() && options.generations == BigUint::ZERO { &start } else { &run.pattern };
    let caution = match file {
        Some(file) => file.save(end, &session.budget)?,
        None if session.flags.json => None,
        None => {
            let format = session.flags.symbols.map_or(Format::Rle, Format::Grid);
            output::write("-".as_ref(), session, |out| format::write(end, format, out, &session.budget))?;
            format.caution(end)
        }
    };
    caution.into_iter().for_each(|caution| session.note(caution));
    if session.flags.json {
        session.print_json(&run)?;
    }
    Ok(Outcome::Answered)
}
