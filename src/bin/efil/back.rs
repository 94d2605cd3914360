//! `efil back`.

use std::path::PathBuf;

use efil::backward::{self, Ancestry, BackOptions, Deepest, Goal, Scope, Status, Uniformity};
use efil::render::{Drawing, Puzzle};
use efil::{Limit, Partial, Pattern, Result, render};

use crate::constraints::{ConstraintFlags, scope};
use crate::input::PatternInput;
use crate::numbers::{positive, whole};
use crate::output::{AnswerFile, destination, is_standard, print};
use crate::session::{Outcome, Session};
use crate::style::Style;
use crate::{back_grids, back_list};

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
  efil back photo.jpg --gens 3 -o photo.gif    A board that turns into a photograph
  efil back text:HI --gens 3 -o hi.html        A greeting that plays in any browser
  efil back glider --clues -o puzzle.html      A puzzle that checks itself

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
    /// Give the puzzle this many more clues than it needs
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole::<usize>, requires = "clues")]
    spare: usize,
    /// Save the puzzle as a sheet to print (.svg), or as a page that checks itself (.html)
    #[arg(long, value_name = "FILE", value_parser = destination(), requires = "clues")]
    sheet: Option<PathBuf>,
    /// Draw an ancestor uniformly at random, or --limit independent ones
    #[arg(long, conflicts_with_all = ["all", "fewest", "closest", "forced", "clues"])]
    random: bool,
    /// Decides whatever is left to chance; each seed gives another ancestor
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = whole::<u64>)]
    seed: u64,
    /// Save the ancestor, in the format of the extension; a .gif or .html shows it turning into the pattern, and - prints it
    #[arg(short, long, value_name = "FILE", value_parser = destination())]
    output: Option<PathBuf>,
    #[command(flatten)]
    constraints: ConstraintFlags,
    #[command(flatten)]
    style: Style,
}

impl Args {
    fn goal(&self) -> Goal {
        let flags = [
            (self.random, Goal::Random(self.limit.unwrap_or(1))),
            (self.all, Goal::All),
            (self.closest, Goal::Closest),
            (self.forced, Goal::Forced),
            (self.clues, Goal::Clues),
        ];
        let flagged = flags.into_iter().find_map(|(is_given, goal)| is_given.then_some(goal));
        flagged.or(self.limit.map(Goal::Several)).unwrap_or_default()
    }
}

pub fn main(mut args: Args, session: &Session) -> Result<Outcome> {
    args.output.take_if(|path| is_standard(path));
    let forced_path = args.output.take_if(|_| args.forced);
    forced_path.as_deref().map(back_grids::check_forced_path).transpose()?;
    // A page from --clues is the puzzle, and not its solution.
    let is_page = |path: &mut PathBuf| matches!(Drawing::Sheet.extension(path), Ok("html"));
    let sheet = args.sheet.take().or_else(|| args.output.take_if(|path| args.clues && is_page(path)));
    sheet.as_deref().map(|path| Drawing::Sheet.extension(path)).transpose()?;
    let style = args.style.options()?;
    let target = args.source.load(session)?;
    let file = args.output.as_deref().map(|path| AnswerFile::new(path, &target, &style, session)).transpose()?;
    let mut options = BackOptions::default();
    options.generations = args.gens as usize;
    options.scope = scope(args.window, args.margin);
    (options.goal, options.fewest, options.seed) = (args.goal(), args.fewest, args.seed);
    options.spare_clues = args.spare;
    options.constraints = args.constraints.load(session)?;

    let (ancestry, listed) =
        if matches!(options.goal, Goal::Several(_) | Goal::All | Goal::Random(_)) && args.output.is_none() {
            back_list::print(&target, &options, session)?
        } else {
            let ancestry = backward::back(&target, &options, &session.budget)?;
            if session.flags.json {
                session.print_json(&ancestry)?;
            }
            (ancestry, 0)
        };
    let file = file.and_then(|file| file.unless_unfinished(ancestry.gave_up, session));
    let deepest = ancestry.deepest.as_ref().map(|Deepest { generations, ancestor, .. }| {
        let depth = format!("An ancestor {generations} generation(s) back. The search for {} gave up.", args.gens);
        (ancestor.pattern.clone().with_comment(&depth), *generations as u64)
    });
    let found = ancestry.ancestors.first().map(|ancestor| &ancestor.pattern);
    match (deepest.or(found.map(|found| (found.clone(), args.gens.into()))), &file) {
        (Some((answer, generations)), Some(file)) => file.save(&answer, generations, session)?,
        (Some((answer, _)), None) if !session.flags.json && !args.forced && !args.clues => print(&answer, session)?,
        _ => {}
    }
    if let Some((forced, path)) = ancestry.forced.as_ref().zip(forced_path.as_deref()) {
        back_grids::save_forced(forced, path, style.clone(), session)?;
    }
    if let (Some(path), Some(clues), Some(solution)) = (&sheet, &ancestry.clues, found) {
        Puzzle { target: &target, question: &options, clues, solution }.save(path, &style)?;
    }
    if !session.flags.json {
        if let Some(forced) = ancestry.forced.as_ref().filter(|_| forced_path.is_none()) {
            back_grids::print_forced(forced, session)?;
        } else if let Some(clues) = &ancestry.clues {
            back_grids::print_clues(clues, found.filter(|_| file.is_none()), session)?;
        } else if let Some(found) = found.filter(|_| !args.forced) {
            draw(session, if args.gens == 1 { "parent" } else { "ancestor" }, found, &target)?;
        }
        remark(&target, &options, &ancestry, listed, session);
        // A closed pipe interrupts, and must end quietly.
        if ancestry.status != Status::Unknown && ancestry.gave_up != Some(Limit::Interrupted) {
            session.note(ancestry.region);
        }
    }
    ancestry.finished()?;
    Ok(if ancestry.status == Status::None { Outcome::None } else { Outcome::Answered })
}

/// Draws a small answer beside its target, if a person is watching.
pub fn draw(session: &Session, label: &str, answer: &Pattern, target: &Pattern) -> Result<()> {
    if !session.is_watched() {
        return Ok(());
    }
    let columns = session.screen().0.into();
    let picture = render::side_by_side(&[(label, answer), ("target", target)], columns, session.has_colour());
    picture.map_or(Ok(()), |picture| session.print(format_args!("\n{}", picture.trim_end())))
}

/// Says on standard error what the RLE alone does not.
fn remark(target: &Pattern, options: &BackOptions, ancestry: &Ancestry, listed: u64, session: &Session) {
    let kind = match options.generations {
        1 => "parent".into(),
        generations => format!("ancestor {generations} generations back"),
    };
    let kind = if options.constraints.is_empty() { kind } else { format!("{kind} that meets the constraints") };
    let proved = if ancestry.optimal == Some(true) { "proved" } else { "not proved" };
    match (ancestry.status, ancestry.ancestors.first()) {
        (Status::None, _) => {
            let within = ancestry.margin.map(|margin| format!(" within margin {margin}")).unwrap_or_default();
            session.note(format_args!("there is no {kind}{within}"));
        }
        (Status::Closest, Some(_)) if target.is_photo() && options.scope == Scope::Auto && !options.fewest => {
            session.note("this is a photograph, so the answer comes to resemble it; --threshold asks for exact cells");
        }
        (Status::Closest, Some(miss)) => {
            session.note(format_args!("a near miss: {} cell(s) wrong, {proved} optimal", miss.mismatches));
        }
        (Status::Found, _) if ancestry.uniform == Some(Uniformity::Approximate) => {
            session.note("approximate: this board is beyond exact sampling, so the draws are only nearly uniform");
        }
        (Status::Found, Some(ancestor)) if options.fewest => {
            session.note(format_args!("{} live cell(s), {proved} optimal", ancestor.population));
        }
        (Status::Found, None) if session.is_watched() => session.note(format_args!("{listed} listed")),
        _ => {}
    }
}
