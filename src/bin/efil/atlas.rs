//! `efil atlas`.

use std::io::Write;
use std::path::PathBuf;

use efil::atlas::{self, Atlas, AtlasOptions, ExampleKind, Period, Transient};
use efil::render::{Drawing, Plot};
use efil::{Pattern, Result};
use tabwriter::{Alignment, TabWriter};

use crate::console::Output;
use crate::output::{self, drawing, is_standard};
use crate::session::{Outcome, Session};
use crate::split::Split;

/// The keys under `--json`.
pub const KEYS: &[&str] = &[
    "boards",
    "gardens_of_eden",
    "vanishing",
    "parents",
    "periods",
    "longest_transient",
    "examples",
    "shard",
    "atlas",
    "checksum",
];

const EXAMPLES: &str = "\
Examples:
  efil atlas --grid torus:5x5 --examples
  efil atlas --grid walled:5x4 --rule HighLife --plot parents.svg
  efil atlas --grid torus:6x6 --checkpoint state

The grid has at most 36 cells.";

/// Count the Gardens of Eden, parents and cycles of every board on a small grid
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Draw how many boards have how many parents, in a .svg or .png file; - is SVG on standard output
    #[arg(long, value_name = "FILE", value_parser = drawing(Drawing::Still), conflicts_with = "shard")]
    plot: Option<PathBuf>,
    /// Also print a Garden of Eden, a board with the most parents, and a cycle of each period
    #[arg(long, conflicts_with = "shard")]
    examples: bool,
    #[command(flatten)]
    split: Split,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let (rule, grid) = (session.flags.rule.as_deref(), session.flags.grid.as_deref());
    let setting = Pattern::from_fn(0, 0, |_, _| None)?.with_overrides(rule, grid)?;
    let mut options = AtlasOptions::default();
    (options.shard, options.checkpoint) = (args.split.shard, args.split.checkpoint);
    let atlas = atlas::atlas(setting.rule(), setting.grid(), &options, &session.budget)?;
    if let Some(path) = args.plot {
        output::plot(&Plot::of_atlas(&atlas), &path, session)?;
        if is_standard(&path) {
            return Ok(Outcome::Answered);
        }
    }
    let outcome = print(&atlas, session)?;
    for example in atlas.examples.iter().flatten().filter(|_| args.examples && !session.flags.json) {
        let heading = match (example.kind, example.period) {
            (_, Some(period)) => format!("This board is on a cycle of period {period}"),
            (ExampleKind::GardenOfEden, _) => "This board is a Garden of Eden".into(),
            _ => format!("This board has the most parents, {}", example.parents),
        };
        session.print(format_args!("\n{heading}:"))?;
        output::print_rle(&example.rle, session)?;
    }
    Ok(outcome)
}

pub fn print(atlas: &Atlas, session: &Session) -> Result<Outcome> {
    if session.flags.json {
        return session.print_json(atlas).map(|()| Outcome::Answered);
    } else if let Some(shard) = atlas.shard {
        let advice = "`efil merge` joins the shards' --json outputs";
        session.print(format_args!("Partial: shard {shard} covers {} boards. {advice}.", atlas.boards))?;
        return Ok(Outcome::Answered);
    }
    let share = |boards: u64| format!("{:.2}%", 100.0 * boards as f64 / atlas.boards as f64);
    let mut out = TabWriter::new(Output).alignment(Alignment::Right);
    writeln!(out, "{} boards of {}", atlas.boards, atlas.setting())?;
    writeln!(out, "{} are Gardens of Eden ({})", atlas.gardens_of_eden, share(atlas.gardens_of_eden))?;
    writeln!(out, "{} end empty ({})", atlas.vanishing, share(atlas.vanishing))?;

    writeln!(out, "\nparents\tboards\tshare\t")?;
    // Thousands of counts occur, so the text groups them by powers of two.
    for rows in atlas.parents.chunk_by(|a, b| a.parents.leading_zeros() == b.parents.leading_zeros()) {
        let (least, most) = (rows[0].parents, rows[rows.len() - 1].parents);
        let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
        let boards = rows.iter().map(|row| row.boards).sum();
        writeln!(out, "{range}\t{boards}\t{}\t", share(boards))?;
    }
    writeln!(out, "\nperiod\tcycles\tboards that end there\tshare\tlongest transient\t")?;
    for Period { period, cycles, boards, longest_transient, .. } in &atlas.periods {
        writeln!(out, "{period}\t{cycles}\t{boards}\t{}\t{longest_transient}\t", share(*boards))?;
    }
    out.flush()?;
    if let Some(Transient { generations, rle, .. }) = &atlas.longest_transient {
        session
            .print(format_args!("\nThis board takes the longest, {generations} generations, to enter its cycle:"))?;
        output::print_rle(rle, session)?;
    }
    Ok(Outcome::Answered)
}
