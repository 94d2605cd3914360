//! `efil back`.

use efil::{Error, Result};

use crate::session::{Outcome, Session, Source};

/// The keys under `--json`.
pub const KEYS: &[&str] = &[];

/// Not built yet
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
}

pub fn main(args: Args, session: &Session) -> Result<Outcome> {
    session.load(&args.source)?;
    Err(Error::Invalid("not built yet".into()))
}
