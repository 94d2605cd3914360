//! `efil estimate`.

use std::path::{Path, PathBuf};

use efil::backward::{self, EstimateOptions, Region};
use efil::render::{self, Drawing};
use efil::{Partial, Result};

use crate::constraints::{GivenFlag, ScopeFlags, load_given, scope};
use crate::input::PatternInput;
use crate::numbers::whole;
use crate::output::{self, drawing, is_standard};
use crate::session::{Outcome, Session};
use crate::style::Style;

/// The keys under `--json`.
pub const KEYS: &[&str] = &["status", "log10", "low", "high", "margin"];

const EXAMPLES: &str = "\
Examples:
  efil estimate glider --grid torus:25x25                About how many boards step to this one
  efil estimate pulsar --margin 3 --timeout 30           A narrower interval, for half a minute's work
  efil estimate glider --grid torus:12x12 --map map.png  Each cell's chance of being live in a parent

The answer is a power of ten, with a 95% interval. `none` is proved. `unknown` has exit code 3.";

/// Estimate how many parents a pattern has, on a board of any size
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
    #[command(flatten)]
    room: ScopeFlags,
    /// Another seed gives an independent estimate
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = whole::<u64>)]
    seed: u64,
    /// Save each cell's chance of being live in a parent, as .png, .svg or .csv; - prints the CSV
    #[arg(long, value_name = "FILE", value_parser = drawing(Drawing::Map))]
    map: Option<PathBuf>,
    #[command(flatten)]
    given: GivenFlag,
    #[command(flatten)]
    style: Style,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let map = args.map.as_deref();
    let style = args.style.options()?;
    let target = args.source.load(session)?;
    let mut options = EstimateOptions::default();
    options.scope = scope(args.room.window, args.room.margin);
    (options.given, options.seed, options.map) = (load_given(&args.given.given, session)?, args.seed, map.is_some());
    let estimate = backward::estimate(&target, &options, &session.budget)?;

    if session.flags.json {
        session.print_json(&estimate)?;
    } else if map.is_some_and(is_standard) {
        session.note(&estimate);
    } else {
        session.print(&estimate)?;
    }
    if !session.flags.json {
        session.note(Region::of(target.grid(), options.scope));
    }
    match (map, &estimate.chances) {
        (Some(path), Some(chances)) => {
            let name = if is_standard(path) { Path::new("map.csv") } else { path };
            output::write(path, session, |out| render::write_map(chances, name, &style, out))?
        }
        (Some(_), None) => session.note("with no estimate, no map was written"),
        (None, _) => {}
    }
    estimate.finished().map(|()| Outcome::Answered)
}
