//! `efil judge`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use efil::{Error, Result, format, judge};

use crate::numbers::whole;
use crate::session::{self, Outcome, Session};

/// Answer a contest's input in the contest's format
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    contest: Contest,
    /// The input; - is standard input
    #[arg(global = true, default_value = "-")]
    file: PathBuf,
}

#[derive(clap::Subcommand)]
enum Contest {
    /// "The Game of Efil": count the parents of boards on a torus
    Ancestors,
    /// "The Game of Life" (ICPC Nanning 2017): find when each seed's population peaks
    Peak {
        /// The last generation
        #[arg(long, value_name = "N", default_value_t = 321, value_parser = whole::<u64>)]
        gens: u64,
    },
    /// Kaggle's "Conway's Reverse Game of Life 2020": find boards that come near the given ones
    Reverse {
        /// The time to spend on each board
        #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = session::seconds)]
        seconds_per_board: Duration,
    },
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    if session.flags.json || session.flags.rule.is_some() || session.flags.grid.is_some() {
        return Err(Error::Invalid("a contest fixes its format, rule and grid: drop --json, --rule and --grid".into()));
    }
    let (input, mut output, budget) = (format::text(&args.file, &session.budget)?, session.output(), &session.budget);
    let input = input.as_bytes();
    let answered = match args.contest {
        Contest::Ancestors => judge::ancestors(input, &mut output, budget),
        Contest::Peak { gens } => judge::peak(input, gens, &mut output, budget),
        Contest::Reverse { seconds_per_board } => judge::reverse(input, seconds_per_board, &mut output, budget),
    };
    output.flush()?;
    let name = if args.file == Path::new("-") { Path::new("standard input") } else { &args.file };
    answered.map_err(|error| if let Error::Input { .. } = error { error.in_file(name) } else { error })?;
    Ok(Outcome::Answered)
}
