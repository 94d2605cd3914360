//! `efil back`.

use std::io::{self, Write};
use std::path::PathBuf;

use efil::backward::{self, Ancestor, Ancestry, BackOptions, Deepest, Status, Uniformity};
use efil::format::Format;
use efil::{Pattern, Result, render};

use crate::back_grids;
use crate::constraints::{ConstraintFlags, scope};
use crate::input::PatternInput;
use crate::numbers::{positive, whole};
use crate::output::{AnswerFile, destination, is_standard, print};
use crate::session::{Outcome, Session};

/// The keys under `--json`.
pub const KEYS: &[&str] = &["ancestors", "status", "margin", "optimal", "deepest", "forced", "clues", "uniform"];

const EXAMPLES: &str = "\
Examples:
  efil back glider                             A parent
  efil back glider --gens 3 -o story.gif       An ancestor, turning into the glider
  efil back block --grid torus:5x5 --all       Every parent on a small torus
  efil back glider --random --limit 10         Ten parents, each as likely as any other
  efil back beehive --fewest                   The parent with the fewest cells
  efil back beehive --symmetry C2              A parent that a half turn leaves as it is
  efil back block --max-population 3 --forced  What all parents of three cells share
  efil back picture.png --closest --timeout 30 A board that comes near a picture

The exit code is 1 if it is proved that there is no ancestor.";

/// Find a pattern's ancestors, or prove that there are none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
    /// How many generations to go back
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = positive::<u32>)]
    gens: u32,
    /// Match the pattern only inside its box, whatever happens outside
    #[arg(long, conflicts_with = "margin")]
    window: bool,
    /// Keep ancestors within this many cells of the box [default: any size; 1 when ancestors are listed or compared]
    #[arg(long, value_name = "M", value_parser = whole::<u32>)]
    margin: Option<u32>,
    /// List up to this many ancestors
    #[arg(long, value_name = "N", value_parser = positive::<u64>)]
    #[arg(conflicts_with_all = ["all", "closest", "output"])]
    limit: Option<u64>,
    /// List every ancestor
    #[arg(long, conflicts_with_all = ["closest", "output"])]
    all: bool,
    /// Look for the fewest live cells, until that is proved or time runs out; with --all, list all that have so few
    #[arg(long)]
    fewest: bool,
    /// Give the nearest miss if there is no ancestor, or time runs out
    #[arg(long)]
    closest: bool,
    /// Show the cells on which all ancestors agree as O or ., and the rest as ?; -o saves them as text or a picture
    #[arg(long, conflicts_with_all = ["limit", "all", "closest", "clues"])]
    forced: bool,
    /// Make a puzzle: a grid for --given under which one ancestor is the only one, and every clue is needed
    #[arg(long, conflicts_with_all = ["limit", "all", "closest"])]
    clues: bool,
    /// Draw a parent uniformly at random, or --limit independent ones
    #[arg(long, conflicts_with_all = ["all", "fewest", "closest", "forced", "clues"])]
    random: bool,
    /// Decides whatever is left to chance
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = whole::<u64>)]
    seed: u64,
    /// Save the ancestor, in the format of the extension; a .gif shows it turning into the pattern, and - prints it
    #[arg(short, long, value_name = "FILE", value_parser = destination())]
    output: Option<PathBuf>,
    #[command(flatten)]
    constraints: ConstraintFlags,
}

pub fn main(mut args: Args, session: &Session) -> Result<Outcome> {
    args.output.take_if(|path| is_standard(path));
    let forced_path = args.output.take_if(|_| args.forced);
    forced_path.as_deref().map(back_grids::check_forced_path).transpose()?;
    let target = args.source.load(session)?;
    let file = args.output.as_deref().map(|path| AnswerFile::new(path, &target)).transpose()?;
    let mut options = BackOptions::default();
    options.generations = args.gens as usize;
    options.scope = scope(args.window, args.margin);
    (options.limit, options.all, options.fewest, options.closest) = (args.limit, args.all, args.fewest, args.closest);
    (options.forced, options.clues, options.seed) = (args.forced, args.clues, args.seed);
    options.random = args.random;
    options.constraints = args.constraints.load(session)?;

    // A list can be longer than memory, so even its JSON is printed as it comes.
    let (mut output, mut count, mut last) = (session.output(), 0u64, None);
    let ancestry = backward::back_each(&target, &options, &session.budget, |ancestor| {
        if session.flags.json {
            output.write_all(if count == 0 { b"{\"ancestors\":[" } else { b"," })?;
            serde_json::to_writer(&mut output, &ancestor).map_err(io::Error::from)?;
        } else if args.output.is_none() && !args.forced && !args.clues {
            ancestor.pattern.write(Format::suited_to(&ancestor.pattern), &mut output)?;
        }
        (count, last) = (count + 1, Some(ancestor));
        Ok(output.flush()?)
    })?;
    drop(output);
    let file = file.and_then(|file| file.unless_unfinished(ancestry.gave_up, session));
    let deepest = ancestry.deepest.as_ref().map(|Deepest { generations, ancestor, .. }| {
        let depth = format!("An ancestor {generations} generation(s) back. The search for {} gave up.", args.gens);
        (ancestor.pattern.clone().with_comment(&depth), *generations as u64)
    });
    let held_back = last.as_ref().filter(|_| args.output.is_some());
    if let Some((answer, generations)) = deepest.or(held_back.map(|last| (last.pattern.clone(), args.gens.into()))) {
        match &file {
            Some(file) => file.save(&answer, generations, session)?,
            None if session.flags.json => {}
            None => print(&answer, session)?,
        }
    }
    if let Some((forced, path)) = ancestry.forced.as_ref().zip(forced_path.as_deref()) {
        back_grids::save_forced(forced, path)?;
    }

    if !session.flags.json {
        let is_list = args.all || args.limit.is_some();
        if let Some(forced) = ancestry.forced.as_ref().filter(|_| forced_path.is_none()) {
            back_grids::print_forced(forced, session)?;
        } else if let Some(clues) = &ancestry.clues {
            let solution = last.as_ref().filter(|_| args.output.is_none());
            back_grids::print_clues(clues, solution.map(|ancestor| &ancestor.pattern), session)?;
        } else if let Some(ancestor) = last.as_ref().filter(|_| !is_list && !args.forced) {
            draw(session, if args.gens == 1 { "parent" } else { "ancestor" }, &ancestor.pattern, &target)?;
        }
        remark(&args, &options, &ancestry, last.as_ref(), count, session);
    } else if count == 0 {
        session.print_json(&ancestry)?;
    } else {
        let mut rest = serde_json::to_value(&ancestry).map_err(io::Error::from)?;
        rest.as_object_mut().map(|keys| keys.shift_remove("ancestors"));
        session.print(rest.to_string().replacen('{', "],", 1))?;
    }
    Ok(match (ancestry.gave_up, ancestry.status) {
        (Some(limit), _) => Outcome::GaveUp(limit, ancestry.known.unwrap_or_default()),
        (None, Status::None) => Outcome::None,
        (None, _) => Outcome::Answered,
    })
}

/// Draws a small answer beside its target, if a person is watching.
pub fn draw(session: &Session, label: &str, answer: &Pattern, target: &Pattern) -> Result<()> {
    if !session.is_watched() {
        return Ok(());
    }
    let columns = ratatui::crossterm::terminal::size().map_or(80, |(columns, _)| columns.into());
    let picture = render::side_by_side(&[(label, answer), ("target", target)], columns, session.has_colour());
    picture.map_or(Ok(()), |picture| session.print(format_args!("\n{}", picture.trim_end())))
}

/// Says on standard error what the RLE alone does not.
fn remark(
    args: &Args,
    options: &BackOptions,
    ancestry: &Ancestry,
    last: Option<&Ancestor>,
    count: u64,
    session: &Session,
) {
    let kind = if args.gens == 1 { "parent".into() } else { format!("ancestor {} generations back", args.gens) };
    let kind = if options.constraints.is_empty() { kind } else { format!("{kind} that meets the constraints") };
    let within = ancestry.margin.map(|margin| format!(" within margin {margin}")).unwrap_or_default();
    let proved = if ancestry.optimal == Some(true) { "proved" } else { "not proved" };
    match (ancestry.status, last) {
        (Status::None, _) if ancestry.margin.is_some() => {
            session.note(format_args!("there is no {kind}{within}; a wider --margin may hold one"));
        }
        (Status::None, _) => session.note(format_args!("there is no {kind}")),
        (Status::Closest, Some(miss)) => {
            session.note(format_args!("a near miss: {} cell(s) wrong, {proved} optimal", miss.mismatches));
        }
        (Status::Found, _) if ancestry.uniform == Some(Uniformity::Approximate) => {
            session.note("approximate: this board is beyond exact sampling, so the draws are only nearly uniform");
        }
        (Status::Found, Some(ancestor)) if args.fewest => {
            session.note(format_args!("{} live cell(s), {proved} optimal{within}", ancestor.population));
        }
        (Status::Found, _) if (args.all || args.limit.is_some()) && session.is_watched() => {
            session.note(format_args!("{count} listed{within}"));
        }
        _ => {}
    }
}
