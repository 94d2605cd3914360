//! `efil count`.

use std::io::Write;

use efil::Result;
use efil::backward::{self, Count, CountOptions, Region};

use crate::constraints::{ConstraintFlags, ScopeFlags, scope};
use crate::input::PatternInput;
use crate::numbers::positive;
use crate::session::{Outcome, Session};
use crate::split::Split;

/// The keys under `--json`.
pub const KEYS: &[&str] = &["count", "margin", "by_population", "partial", "shard", "problem", "version", "checksum"];

const EXAMPLES: &str = "\
Examples:
  efil count glider --grid torus:6x6     Whole boards that step to this one
  efil count glider --gens 2             Grandparents within one cell of the box
  efil count block --margin 2            Patterns within two cells of the box that become a block and nothing else
  efil count block --window              Patches that give a block inside the box, whatever happens outside
  efil count pulsar --symmetry D8        Only the parents with all the symmetries of a square

Any board is within reach whose shorter side is up to 10 on a torus, or about 15 (with its margin) elsewhere.
A wider board is counted if it has few parents; `efil estimate` serves any size.
Further back, a board needs up to about 45 cells, or to be very narrow, or to have few parents.
A count splits into shards on a torus, or with --gens.";

/// Count a pattern's parents, or its ancestors further back, exactly
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
    /// How many generations to go back
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = positive::<u32>)]
    gens: u32,
    #[command(flatten)]
    room: ScopeFlags,
    /// Also count the parents with each number of live cells
    #[arg(long)]
    by_population: bool,
    #[command(flatten)]
    split: Split,
    #[command(flatten)]
    constraints: ConstraintFlags,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let mut options = CountOptions::default();
    options.generations = args.gens as usize;
    options.scope = scope(args.room.window, args.room.margin);
    (options.by_population, options.shard, options.checkpoint) =
        (args.by_population, args.split.shard, args.split.checkpoint);
    let pattern = args.source.load(session)?;
    options.constraints = args.constraints.load(session)?;
    let outcome = print(&backward::count(&pattern, &options, &session.budget)?, session)?;
    if !session.flags.json {
        session.note(Region::of(pattern.grid(), options.scope));
    }
    Ok(outcome)
}

/// Prints the count on a line of its own, and under it any table of populations.
pub fn print(count: &Count, session: &Session) -> Result<Outcome> {
    if session.flags.json {
        return session.print_json(count).map(|()| Outcome::Answered);
    }
    let mut output = session.output();
    match count.shard.filter(|_| count.partial) {
        Some(shard) => writeln!(output, "{} (partial: shard {shard})", count.count)?,
        None => writeln!(output, "{}", count.count)?,
    }
    if let Some(populations) = &count.by_population {
        writeln!(output, "population\tparents")?;
        populations.iter().try_for_each(|entry| writeln!(output, "{}\t{}", entry.population, entry.count))?;
    }
    output.flush()?;
    Ok(Outcome::Answered)
}
