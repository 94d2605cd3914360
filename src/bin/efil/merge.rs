//! `efil merge`.

use std::path::{Path, PathBuf};

use efil::forward::Survey;
use efil::{Error, Result, backward};
use serde_json::Value;

use crate::session::{Outcome, Session};

const EXAMPLES: &str = "\
Examples:
  efil survey --box 4x4 --shard 1/2 --json > 1.json
  efil survey --box 4x4 --shard 2/2 --json > 2.json
  efil merge 1.json 2.json";

/// Join the shards of a survey or a count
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
    let (mut surveys, mut counts) = (Vec::new(), Vec::new());
    for path in &args.files {
        let bytes = crate::input::read(path, session)?;
        if bytes.trim_ascii().is_empty() {
            return Err(refusal(path, "it is empty"));
        }
        for shard in serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>() {
            let shard = shard.map_err(|error| refusal(path, error))?;
            match (shard.get("survey"), shard.get("count")) {
                (Some(_), _) => surveys.push(serde_json::from_value(shard).map_err(|error| refusal(path, error))?),
                (_, Some(_)) => counts.push(shard.to_string()),
                _ => return Err(refusal(path, "it has neither of the keys `survey` and `count`")),
            }
        }
    }
    match (surveys.is_empty(), counts.is_empty()) {
        (false, true) => crate::survey::print(&Survey::merge(&surveys)?, session).map(|()| Outcome::Answered),
        (true, false) => crate::count::print(&backward::merge_counts(&counts)?, session),
        _ => Err(Error::Invalid("the shards are mismatched: some are of a survey, and some of a count".into())),
    }
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("{}: not the --json output of a shard: {cause}", path.display()))
}
