//! The flags by which a long job is divided and resumed.

use std::path::PathBuf;

use efil::Shard;

#[derive(clap::Args)]
pub struct Split {
    /// Do only part I of N, from 1/N to N/N; `efil merge` joins the parts' --json outputs
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Keep progress in this folder, and resume from it
    #[arg(long, value_name = "DIR")]
    pub checkpoint: Option<PathBuf>,
}
