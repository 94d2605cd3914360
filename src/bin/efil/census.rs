//! `efil census`.

use std::io::Write;

use efil::forward::{self, Census, CensusOptions, Object};
use efil::{Limit, Result, render};

use crate::input::PatternInput;
use crate::session::{Outcome, Session};
use crate::trace::{count, unsettled};

/// The keys under `--json`.
pub const KEYS: &[&str] = &["objects", "apgcode", "lifespan", "cycle", "final_generation", "final_population"];

const EXAMPLES: &str = "\
Examples:
  efil census r-pentomino
  efil census pattern.rle --rule HighLife --json";

/// The most characters across and down in the picture of an object.
const PICTURE: (usize, usize) = (16, 8);

/// Run a pattern until it settles, and name its objects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
    /// Give up if it has not settled after this many generations [default: 100000]
    #[arg(long, value_name = "N", value_parser = count)]
    max_gens: Option<u64>,
    /// Give up past this population [default: about 1e6]
    #[arg(long, value_name = "N", value_parser = count)]
    max_population: Option<u64>,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let pattern = args.source.load(session)?;
    let mut options = CensusOptions::default();
    (options.max_generations, options.max_population) = (args.max_gens, args.max_population);
    let census = forward::census(&pattern, &options, &session.budget)?;
    if session.flags.json { session.print_json(&census) } else { print(&census, session) }?;
    let Census { final_generation, final_population, lifespan, .. } = census;
    Ok(match (census.gave_up, lifespan) {
        (None, _) => Outcome::Answered,
        (Some(limit @ Limit::Reach), None) => {
            Outcome::GaveUp(limit, unsettled(final_generation, final_population, args.max_gens))
        }
        (Some(limit), None) => Outcome::GaveUp(limit, format!("not shown to settle by generation {final_generation}")),
        (Some(limit), Some(_)) => Outcome::GaveUp(limit, "it settles, but the census is unfinished".into()),
    })
}

fn print(census: &Census, session: &Session) -> Result<()> {
    let mut out = session.output();
    let Census { final_generation, final_population, objects, .. } = census;
    let total: u64 = objects.iter().map(|object| object.count).sum();
    let total = format!("{total} object{}", if total == 1 { "" } else { "s" });
    match (census.lifespan, census.gave_up) {
        (Some(_), Some(_)) if objects.is_empty() => writeln!(out, "Settles at generation {final_generation}.")?,
        (Some(_), _) => writeln!(out, "Settles at generation {final_generation}: {total}, {final_population} cells.")?,
        (None, _) => {
            write!(out, "Not settled at generation {final_generation}, with {final_population} cells.")?;
            if !objects.is_empty() {
                write!(out, " So far, {total} apart from the rest, which may yet be hit:")?;
            }
            writeln!(out)?;
        }
    }
    census.apgcode.iter().try_for_each(|apgcode| writeln!(out, "As a whole it is {apgcode}."))?;
    if objects.is_empty() {
        return Ok(out.flush()?);
    }
    let pictures: Vec<_> = objects.iter().map(|object| picture(object, session)).collect();
    let margin = pictures.iter().flatten().map(|line| line.chars().count() + 2).max().unwrap_or(0);
    let mut aligned = Vec::new();
    let mut table = tabwriter::TabWriter::new(&mut aligned);
    writeln!(table, "count\tname\tperiod\tdisplacement\tapgcode")?;
    for Object { apgcode, name, count, period, displacement: (dx, dy), .. } in objects {
        writeln!(table, "{count}\t{}\t{period}\t({dx},{dy})\t{apgcode}", name.unwrap_or("-"))?;
    }
    table.flush()?;
    let table = String::from_utf8_lossy(&aligned);
    let mut rows = table.lines();
    writeln!(out, "\n{:margin$}{}", "", rows.next().unwrap_or_default())?;
    for (row, picture) in rows.zip(&pictures) {
        writeln!(out, "{:margin$}{row}", picture.first().map_or("", String::as_str))?;
        if let [_, rest @ ..] = &picture[..] {
            rest.iter().try_for_each(|line| writeln!(out, "{line}"))?;
            writeln!(out)?;
        }
    }
    Ok(out.flush()?)
}

/// The lines of an object's picture, if a person is there to see it.
fn picture(object: &Object, session: &Session) -> Vec<String> {
    let text = session.is_watched().then(|| render::to_text(&object.pattern, PICTURE.0, PICTURE.1, false));
    text.iter().flat_map(|text| text.lines()).take(PICTURE.1).map(str::to_owned).collect()
}
