//! `efil trace`.

use std::path::PathBuf;

use efil::forward::TraceOptions;
use efil::render::{self, Curve, Drawing};
use efil::{Limit, Partial, Result};

use crate::input::PatternInput;
use crate::numbers::whole;
use crate::output::{self, destination, drawing, is_standard};
use crate::session::{Outcome, Session};

/// The keys under `--json`.
pub const KEYS: &[&str] = &[
    "summary",
    "peak_generation",
    "peak_population",
    "final_generation",
    "final_population",
    "lifespan",
    "period",
    "settled",
    "cycle",
    "growth",
];

const EXAMPLES: &str = "\
Examples:
  efil trace r-pentomino
  efil trace gosper-glider-gun
  efil trace acorn --gens 5206 --csv acorn.csv --plot acorn.svg";

/// Say what a pattern is: its peak, and when it settles or how it grows
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
    #[command(flatten)]
    until: Until,
    /// Write every generation's population; - is standard output
    #[arg(long, value_name = "FILE", value_parser = destination())]
    csv: Option<PathBuf>,
    /// Draw population against generation in a .svg or .png file; - is SVG on standard output
    #[arg(long, value_name = "FILE", value_parser = drawing(Drawing::Still))]
    plot: Option<PathBuf>,
}

/// How far to run a pattern.
#[derive(clap::Args)]
pub struct Until {
    /// The last generation: 321, 1e6, 2^40... [default: the lifespan]
    #[arg(long, value_name = "N", value_parser = whole::<u64>, allow_negative_numbers = true)]
    pub gens: Option<u64>,
    /// Stop looking for a lifespan after this many generations [default: 100000]
    #[arg(long, value_name = "N", value_parser = whole::<u64>, conflicts_with = "gens")]
    pub max_gens: Option<u64>,
    /// Stop looking for a lifespan past this population [default: about 1e6 for trace, 1e5 for survey]
    #[arg(long, value_name = "N", value_parser = whole::<u64>, conflicts_with = "gens")]
    pub max_population: Option<u64>,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let pattern = args.source.load(session)?;
    let has_output = !args.csv.iter().chain(&args.plot).any(|path| is_standard(path));
    let mut options = TraceOptions::default();
    let Until { gens, max_gens, max_population } = args.until;
    (options.generations, options.max_generations, options.max_population) = (gens, max_gens, max_population);

    let mut curve = (args.plot.is_some() || session.is_watched()).then(Curve::new);
    let trace = output::write_if(args.csv.as_deref(), session, |csv| {
        render::trace_into(&pattern, &options, csv, curve.as_mut(), &session.budget)
    })?;
    if let Some((path, curve)) = args.plot.zip(curve.as_ref()) {
        output::plot(&curve.plot(pattern.name().unwrap_or(&args.source.pattern)), &path, session)?;
    }
    if session.flags.json {
        session.print_json(&trace)?;
    } else if has_output {
        session.print(&trace)?;
        if let Some(curve) = curve.filter(|_| session.is_watched()) {
            session.print(curve.sparkline(session.screen().0.min(100).into()))?;
        }
    }
    if trace.gave_up == Some(Limit::Reach) && gens.is_none() && trace.lifespan.is_none() && !trace.keeps_growing {
        name_limits(session);
    }
    trace.finished().map(|()| Outcome::Answered)
}

/// The library's advice names no flag.
pub fn name_limits(session: &Session) {
    session.note("The limits are --max-gens and --max-population.");
}
