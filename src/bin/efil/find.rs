//! `efil find`.

use efil::backward::{self, FindGoal, FindOptions, FindStatus, FindSymmetry, Found, FoundObject};
use efil::{Partial, Result};

use crate::constraints::load_given;
use crate::numbers::{positive, size, whole};
use crate::output;
use crate::session::{Outcome, Session};
use crate::split::Split;

/// The keys under `--json`.
pub const KEYS: &[&str] = &["status", "objects", "count", "optimal", "partial", "shard", "find", "tally", "checksum"];

const EXAMPLES: &str = "\
Examples:
  efil find --period 3 --box 7x7 --fewest                  The smallest oscillator of period 3 there
  efil find --period 3 --shift 0,-1 --box 16x5             A spaceship that moves up at c/3
  efil find --period 4 --shift 0,-2 --box 5x0              One of any length, 5 cells wide
  efil find --period 1 --box 8x8 --count                   How many still lifes?
  efil find --period 2 --grid torus:4x4 --most             The densest agar

Exit code 1 is a proof that there is none.";

/// Find or count still lifes, oscillators and spaceships
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("goal").args(["limit", "all", "fewest", "most", "count"]))]
pub struct Args {
    /// Come back after exactly P generations
    #[arg(long, value_name = "P", value_parser = whole::<u32>)]
    period: u32,
    /// Move this far right and down in a period
    #[arg(long, value_name = "DX,DY", default_value = "0,0", value_parser = shift, allow_hyphen_values = true)]
    shift: (i64, i64),
    /// Stay in this box for a period; a side of 0 is any length [default: the bounded grid, or the given one]
    #[arg(long = "box", value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,
    /// Have this symmetry about the centre: one of those of `efil back`, such as left-right, C2 or D8, or glide
    #[arg(long, value_name = "G")]
    symmetry: Option<FindSymmetry>,
    /// Start as this grid, in which ? is free, centred in the box
    #[arg(long, value_name = "FILE")]
    given: Option<String>,
    /// Have a phase with at most N live cells
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    max_population: Option<u64>,
    /// List up to N objects [default: 1]
    #[arg(long, value_name = "N", value_parser = positive::<u64>)]
    limit: Option<u64>,
    /// List every object
    #[arg(long)]
    all: bool,
    /// Find the object with fewest cells
    #[arg(long)]
    fewest: bool,
    /// Find the pattern with most cells, however many objects it has
    #[arg(long)]
    most: bool,
    /// Count the patterns, in every phase and place
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    split: Split,
}

fn shift(text: &str) -> Result<(i64, i64), &'static str> {
    let numbers = text.trim_matches(['(', ')']).split_once(',');
    numbers
        .and_then(|(dx, dy)| dx.trim().parse().ok().zip(dy.trim().parse().ok()))
        .ok_or("expected a shift such as 0,-1")
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let mut options = FindOptions::default();
    (options.period, options.shift, options.size) = (args.period, args.shift, args.size);
    (options.symmetry, options.max_population) = (args.symmetry, args.max_population);
    (options.shard, options.checkpoint) = (args.split.shard, args.split.checkpoint);
    options.given = load_given(&args.given, session)?;
    let goals = [
        (args.all, FindGoal::All),
        (args.fewest, FindGoal::Fewest),
        (args.most, FindGoal::Most),
        (args.count, FindGoal::Count),
    ];
    let goal = goals.into_iter().find_map(|(is_asked, goal)| is_asked.then_some(goal));
    options.goal = goal.or(args.limit.map(FindGoal::Limit)).unwrap_or_default();
    let (rule, grid) = options.setting(session.flags.rule.as_deref(), session.flags.grid.as_deref())?;
    print(&backward::find(rule, grid, &options, &session.budget)?, session)
}

pub fn print(found: &Found, session: &Session) -> Result<Outcome> {
    let is_none = found.status == FindStatus::None && found.count.is_none();
    if session.flags.json {
        session.print_json(found)?;
    } else {
        for (index, object) in found.objects.iter().enumerate() {
            if session.flags.symbols.is_none() {
                session.print(format_args!("#C {}", caption(object, found.optimal)))?;
            } else if index > 0 {
                session.print("")?;
            }
            output::print_rle(&object.rle, session)?;
        }
        if let Some(partial) = found.partial.as_ref().filter(|_| found.gave_up.is_some()) {
            session.print("#C The longest partial ship, which is no solution")?;
            output::print_rle(partial, session)?;
        }
        match (found.shard, &found.count) {
            (Some(shard), _) => {
                session.note(format_args!("this is only shard {shard}: `efil merge` joins the shards' --json outputs"))
            }
            (None, Some(count)) => session.print(count)?,
            (None, None) if is_none => session.note("there is none in this box"),
            (None, None) => {}
        }
    }
    found.finished()?;
    Ok(if is_none { Outcome::None } else { Outcome::Answered })
}

fn caption(object: &FoundObject, optimal: Option<bool>) -> String {
    let proved = optimal.map(|optimal| if optimal { "proved optimal" } else { "not proved optimal" });
    let cells = format!("{} cells", object.population);
    let parts = [object.name.as_deref(), object.apgcode.as_deref(), Some(&cells), proved];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
