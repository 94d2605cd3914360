//! A shard's result, and the checks before results are joined.

use serde::Serialize;

use super::checksum;
use super::parameters::Parameters;
use super::shard::Shard;
use crate::error::{Error, Result};

/// A result that may be one shard's. Its JSON has the key `checksum`.
pub(crate) trait Part: Serialize + Sized {
    type Parameters: Parameters;

    fn parameters(&self) -> &Self::Parameters;

    /// `None` if the job was not split.
    fn shard(&self) -> Option<Shard>;

    /// Whether all of its work was done.
    fn is_finished(&self) -> bool;

    /// The checksum that it carries. Shards from before there were checksums have none.
    fn checksum(&self) -> Option<&str>;

    /// The checksum that it should carry: none, unless it is a shard.
    fn due_checksum(&self) -> Option<String> {
        self.shard().map(|_| checksum::of_result(self))
    }

    /// Fails if it is unfinished, or has changed since its checksum was taken.
    fn verify(&self) -> Result<()> {
        let fault = match self.checksum() {
            _ if !self.is_finished() => "unfinished",
            Some(carried) if carried != checksum::of_result(self) => "damaged, as its checksum shows",
            _ => return Ok(()),
        };
        Err(Error::input(format!("shard {} is {fault}: run it again", name(self))))
    }
}

fn name(part: &impl Part) -> Shard {
    part.shard().unwrap_or(Shard::WHOLE)
}

/// Fails unless `parts` are all the shards of one job, each once, finished and undamaged.
pub(crate) fn check_parts<P: Part>(parts: &[P]) -> Result<()> {
    for part in parts {
        part.verify().map_err(Error::invalid)?;
        if let Some(what) = parts[0].parameters().difference(part.parameters()) {
            let (first, other) = (name(&parts[0]), name(part));
            return Err(Error::invalid(format!("shards {first} and {other} are mismatched: they differ in {what}")));
        }
    }
    Shard::check_complete(&Vec::from_iter(parts.iter().map(name)))
}
