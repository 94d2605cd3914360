//! `efil merge`.

use std::path::PathBuf;

use efil::{Error, Merge, Merged, Result};

use crate::session::{Outcome, Session};

const EXAMPLES: &str = "\
Examples:
  efil survey --box 4x4 --shard 1/2 --json > 1.json
  efil survey --box 4x4 --shard 2/2 --json > 2.json
  efil merge 1.json 2.json";

/// Join the shards of a survey, a count, an atlas or a find
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shards' --json outputs, one or more to a file, in any order; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    if session.flags.rule.is_some() || session.flags.grid.is_some() {
        return Err(Error::Invalid("shards carry their own rule and grid: drop --rule and --grid".into()));
    }
    let mut merge = Merge::default();
    for path in &args.files {
        merge.add(&efil::format::text(path, &session.budget)?).map_err(|error| error.in_file(path))?;
    }
    match merge.finish(&session.budget)? {
        Merged::Survey(survey) => crate::survey::print(&survey, session).map(|()| Outcome::Answered),
        Merged::Count(count) => crate::count::print(&count, session),
        Merged::Found(found) => crate::find::print(&found, session),
        Merged::Atlas(atlas) => crate::atlas::print(&atlas, session),
        _ => Err(Error::Invalid("this command cannot print shards of that kind".into())),
    }
}
