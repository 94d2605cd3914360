//! `efil eden`.

use std::path::PathBuf;

use efil::backward::{self, EdenOptions, Region};
use efil::{Error, Partial, Result};

use crate::back::draw;
use crate::constraints::scope;
use crate::input::PatternInput;
use crate::output::{AnswerFile, destination, is_standard, print};
use crate::session::{Outcome, Session};
use crate::style::Style;

/// The keys under `--json`.
pub const KEYS: &[&str] = &["verdict", "parent", "orphan", "padding"];

const EXAMPLES: &str = "\
Examples:
  efil eden glider                      It has a parent, which is shown
  efil eden orphan.rle --proof proof    Write a proof that drat-trim can check
  efil eden orphan.rle --shrink         Keep only the cells that matter

The exit code is 0 for either verdict, and 3 if there is none.";

/// Decide whether a pattern is a Garden of Eden, which has no parent
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    source: PatternInput,
    /// Ask about exactly the box, whatever happens outside it
    #[arg(long)]
    window: bool,
    /// If there is no parent, write formula.cnf, proof.drat and README.txt in this folder
    #[arg(long, value_name = "DIR")]
    proof: Option<PathBuf>,
    /// Drop cells from the orphan until no single one can go, and show it with ?
    #[arg(long)]
    shrink: bool,
    /// Save the parent or the orphan, in the format of the extension; - prints it alone, for a pipe
    #[arg(short, long, value_name = "FILE", value_parser = destination())]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    if args.proof.as_deref().is_some_and(is_standard) {
        return Err(Error::Invalid("a proof is three files, so --proof needs a folder and not -".into()));
    }
    let (style, target) = (args.style.options()?, args.source.load(session)?);
    let path = args.output.as_deref().filter(|path| !is_standard(path));
    let file = path.map(|path| AnswerFile::new(path, &target, &style, session)).transpose()?;
    let mut options = EdenOptions::default();
    (options.window, options.proof, options.shrink) = (args.window, args.proof, args.shrink);
    let eden = backward::eden(&target, &options, &session.budget)?;
    let file = file.and_then(|file| file.unless_unfinished(eden.gave_up, session));
    if let Some((file, evidence)) = file.as_ref().zip(eden.parent.as_ref().or(eden.orphan.as_ref())) {
        file.save(evidence, eden.parent.is_some().into(), session)?;
    }
    // With a pattern alone on standard output, the verdict goes to standard error.
    let is_piped = args.output.is_some() && path.is_none();
    let announce = |verdict: &str, print: &dyn Fn() -> Result<()>| match path.filter(|_| file.is_some()) {
        Some(path) => session.print(format_args!("{verdict} is in {}", path.display())),
        None if is_piped => {
            session.note(verdict);
            print()
        }
        None => session.print(format_args!("{verdict}:")).and_then(|()| print()),
    };
    if session.flags.json {
        session.print_json(&eden)?;
    } else if let Some(parent) = &eden.parent {
        let verdict =
            if args.window { "Not an orphan. A patch that gives it" } else { "Not a Garden of Eden. A parent" };
        announce(verdict, &|| print(parent, session))?;
        draw(session, "parent", parent, &target)?;
    } else if let (Some(orphan), Some(text)) = (&eden.orphan, eden.orphan_text()?) {
        let padding = eden.padding.map(|padding| format!(", with padding {padding}")).unwrap_or_default();
        announce(&format!("Garden of Eden. An orphan{padding}"), &|| match session.flags.symbols {
            Some(_) => print(orphan, session),
            None => session.print(text.trim_end()),
        })?;
        draw(session, "orphan", orphan, &target)?;
    } else if !is_piped {
        session.print("Unknown.")?;
    }
    if !session.flags.json && eden.parent.as_ref().or(eden.orphan.as_ref()).is_some() {
        session.note(Region::of_one(target.grid(), scope(args.window, None)));
    }
    if eden.parent.is_some() && options.proof.is_some() {
        session.note("no proof was written, since the parent is the evidence");
    }
    eden.finished().map(|()| Outcome::Answered)
}
