//! `efil estimate`.

use std::path::{Path, PathBuf};

use efil::Result;
use efil::backward::{self, EstimateOptions, Region};
use efil::render::{self, MapFormat};

use crate::constraints::{GivenFlag, scope};
use crate::input::PatternInput;
use crate::numbers::whole;
use crate::output::{self, destination, is_standard};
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
    /// On the plane, estimate the parents within M cells of the box [default: 1]
    #[arg(long, value_name = "M", value_parser = whole::<u32>)]
    margin: Option<u32>,
    /// On the plane, match only the box: parents are one cell larger on each side
    #[arg(long, conflicts_with = "margin")]
    window: bool,
    /// Another seed gives an independent estimate
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = whole::<u64>)]
    seed: u64,
    /// Save each cell's chance of being live in a parent, as .png, .svg or .csv; - prints the CSV
    #[arg(long, value_name = "FILE", value_parser = destination())]
    map: Option<PathBuf>,
    #[command(flatten)]
    given: GivenFlag,
    #[command(flatten)]
    style: Style,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let format = |path: &Path| if is_standard(path) { Ok(MapFormat::Csv) } else { MapFormat::of(path) };
    let map = args.map.as_deref().map(|path| format(path).map(|format| (path, format))).transpose()?;
    let style = args.style.options()?;
    let target = args.source.load(session)?;
    let mut options = EstimateOptions::default();
    options.scope = scope(args.window, args.margin);
    (options.given, options.seed, options.map) = (args.given.load(session)?, args.seed, map.is_some());
    let estimate = backward::estimate(&target, &options, &session.budget)?;

    if session.flags.json {
        session.print_json(&estimate)?;
    } else if map.is_some_and(|(path, _)| is_standard(path)) {
        session.note(&estimate);
    } else {
        session.print(&estimate)?;
    }
    if !session.flags.json {
        session.note(Region::of(target.grid(), options.scope));
    }
    match (map, &estimate.chances) {
        (Some((path, format)), Some(chances)) => {
            output::write(path, session, |out| render::write_map(chances, format, &style, out))?
        }
        (Some(_), None) => session.note("with no estimate, no map was written"),
        (None, _) => {}
    }
    Ok(estimate.gave_up.map_or(Outcome::Answered, |limit| Outcome::GaveUp(limit, estimate.known.unwrap_or_default())))
}
