//! `efil eden`.

use std::path::PathBuf;

use efil::Result;
use efil::backward::{self, EdenOptions};

use crate::back::draw;
use crate::input::PatternInput;
use crate::session::{Outcome, Session};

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
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    let target = args.source.load(session)?;
    let mut options = EdenOptions::default();
    (options.window, options.proof, options.shrink) = (args.window, args.proof, args.shrink);
    let eden = backward::eden(&target, &options, &session.budget)?;
    if session.flags.json {
        session.print_json(&eden)?;
    } else if let Some(parent) = &eden.parent {
        let verdict =
            if args.window { "Not an orphan. A patch that gives it:" } else { "Not a Garden of Eden. A parent:" };
        session.print(format_args!("{verdict}\n{}", parent.to_rle()?.trim_end()))?;
        draw(session, "parent", parent, &target)?;
    } else if let (Some(orphan), Some(text)) = (&eden.orphan, eden.orphan_text()?) {
        let padding = eden.padding.map(|padding| format!(", with padding {padding}")).unwrap_or_default();
        session.print(format_args!("Garden of Eden. An orphan{padding}:\n{}", text.trim_end()))?;
        draw(session, "orphan", orphan, &target)?;
    } else {
        session.print("Unknown.")?;
    }
    if eden.parent.is_some() && options.proof.is_some() {
        session.note("no proof was written, since the parent is the evidence");
    }
    Ok(eden.gave_up.map_or(Outcome::Answered, |limit| Outcome::GaveUp(limit, eden.known.unwrap_or_default())))
}
