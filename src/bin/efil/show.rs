//! `efil show`.

use std::path::PathBuf;

use efil::forward::{self, RunOptions};
use efil::render::{self, Drawing};
use efil::{BigUint, Error, Pattern, Result};

use crate::input::PatternInput;
use crate::output::{self, destination, is_standard};
use crate::session::{Outcome, Session};
use crate::style::Style;

/// The keys under `--json`.
pub const KEYS: &[&str] = &["generation", "population", "bbox", "width", "height", "frames", "scale"];

/// For the scale, the caption and the next prompt.
const SPARE_ROWS: u16 = 3;
const DEFAULT_ANIMATION: u8 = 100;

const EXAMPLES: &str = "\
Examples:
  efil show acorn --gens 5206
  efil show pulsar -o pulsar.svg
  efil show gosper-glider-gun --gens 120 -o gun.gif
  efil show acorn --gens 500 --colors ffd700,000080 --no-grid-lines -o acorn.html";

/// Draw a pattern in the terminal, or as a PNG, SVG, GIF or web page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
    /// The generation to draw, or an animation's last: 1000, 2^100, 1e30... [default: 0, or 100 for an animation]
    #[arg(long, value_name = "N", value_parser = forward::parse_generations, allow_negative_numbers = true)]
    gens: Option<BigUint>,
    /// Write a .png or .svg of generation N, or a .gif or .html of generations 0 to N
    #[arg(short, long, value_name = "FILE", value_parser = destination())]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let file = args.output.filter(|path| !is_standard(path));
    if session.flags.json && file.is_none() {
        return Err(Error::Invalid(
            "--json describes a picture, so it needs -o FILE; `run --json` describes a pattern".into(),
        ));
    }
    let (mut options, pattern) = (args.style.options()?, args.source.load(session)?);
    let Some(path) = file else { return draw(pattern, args.gens.unwrap_or_default(), session) };
    let moves = Drawing::Animation.suits(&path) && pattern.unspecified_cells().is_empty();
    options.generations = args.gens.unwrap_or(if moves { DEFAULT_ANIMATION.into() } else { BigUint::ZERO });
    let picture = render::save(&pattern, &path, &options, &session.budget)?;
    if session.flags.json {
        session.print_json(&picture)?;
    } else if Drawing::Animation.suits(&path) && BigUint::from(picture.frames) <= options.generations {
        session.note(format_args!("the animation has {} frames, evenly spaced over the generations", picture.frames));
    }
    Ok(Outcome::Answered)
}

fn draw(mut pattern: Pattern, generations: BigUint, session: &Session) -> Result<Outcome> {
    if generations != BigUint::ZERO {
        let mut options = RunOptions::default();
        options.generations = generations;
        pattern = forward::run(&pattern, &options, &session.budget)?.pattern;
    }
    if session.flags.symbols.is_some() {
        return output::print(&pattern, session).map(|()| Outcome::Answered);
    }
    let (columns, rows) = session.screen();
    let text = render::to_text(&pattern, columns.into(), rows.saturating_sub(SPARE_ROWS).into(), session.has_colour());
    let size = pattern.bounds().map_or(String::new(), |bounds| format!(" in {}x{}", bounds.width, bounds.height));
    let caption = format!(
        "generation {}, population {}{size}, {}",
        pattern.generation(),
        pattern.population(),
        setting(&pattern)
    );
    session.print(text + &caption)?;
    Ok(Outcome::Answered)
}

/// The rule, and the grid unless it is the plane.
pub fn setting(pattern: &Pattern) -> String {
    let (rule, grid) = (pattern.rule(), pattern.grid());
    if grid == efil::Grid::PLANE { rule.to_string() } else { format!("{rule}:{grid}") }
}
