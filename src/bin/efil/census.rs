//! `efil census`.

use std::io::Write;

use efil::forward::{self, Census, CensusOptions, Object};
use efil::{Limit, Partial, Result, render};

use crate::input::PatternInput;
use crate::numbers::whole;
use crate::session::{Outcome, Session};
use crate::trace::name_limits;

/// The keys under `--json`.
pub const KEYS: &[&str] = &[
    "summary",
    "objects",
    "apgcode",
    "lifespan",
    "settled",
    "cycle",
    "growth",
    "final_generation",
    "final_population",
];

const EXAMPLES: &str = "\
Examples:
  efil census r-pentomino
  efil census pulsar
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
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    max_gens: Option<u64>,
    /// Give up past this population [default: about 1e6]
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    max_population: Option<u64>,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let pattern = args.source.load(session)?;
    let mut options = CensusOptions::default();
    (options.max_generations, options.max_population) = (args.max_gens, args.max_population);
    let census = forward::census(&pattern, &options, &session.budget)?;
    if session.flags.json { session.print_json(&census) } else { print(&census, session) }?;
    if census.gave_up == Some(Limit::Reach) && census.lifespan.is_none() && !census.keeps_growing {
        name_limits(session);
    }
    census.finished().map(|()| Outcome::Answered)
}

fn print(census: &Census, session: &Session) -> Result<()> {
    let (mut out, Census { summary, final_population, objects, .. }) = (session.output(), census);
    writeln!(out, "{summary}")?;
    let total: u64 = objects.iter().map(|object| object.count).sum();
    if census.lifespan.is_some() && total > 1 {
        writeln!(out, "{total} objects, {final_population} cells.")?;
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
    for Object { apgcode, name, description, count, period, displacement: (dx, dy), .. } in objects {
        let (name, apgcode) = apgcode.as_deref().map_or((&**description, "-"), |code| (name.unwrap_or("-"), code));
        writeln!(table, "{count}\t{name}\t{period}\t({dx},{dy})\t{apgcode}")?;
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
    if let [only] = &objects[..] {
        figures(&mut out, only)?;
    }
    Ok(out.flush()?)
}

fn figures(out: &mut impl Write, object: &Object) -> Result<()> {
    let Some(((least, most), (width, height))) = object.populations.zip(object.size) else { return Ok(()) };
    let range = if least == most { String::new() } else { format!(" to {most}") };
    write!(out, "\npopulation {least}{range}, box {width}x{height}")?;
    if let Object { rotor: Some(rotor), stator: Some(stator), heat: Some(heat), .. } = object {
        write!(out, ", rotor {rotor}, stator {stator}, heat {heat:.2}")?;
    }
    writeln!(out)?;
    Ok(object
        .rules
        .iter()
        .try_for_each(|rules| writeln!(out, "works in the rules from {} to {}", rules.min, rules.max))?)
}

/// The lines of an object's picture, if a person is there to see it.
fn picture(object: &Object, session: &Session) -> Vec<String> {
    let text = session.is_watched().then(|| render::to_text(&object.pattern, PICTURE.0, PICTURE.1, false));
    text.iter().flat_map(|text| text.lines()).take(PICTURE.1).map(str::to_owned).collect()
}
