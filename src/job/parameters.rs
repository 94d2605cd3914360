//! What identifies a long job.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Everything that a job's result depends on. Checkpoints and shards store it, and must agree on it.
pub(crate) trait Parameters: Serialize + DeserializeOwned {
    /// The command that runs it, which starts the names of its checkpoint's files.
    const COMMAND: &'static str;

    /// What messages call one such job.
    const NOUN: &'static str = Self::COMMAND;

    /// Of its checkpoints. It must change when a saved state would mean something else.
    const CHECKPOINT_VERSION: u32;

    /// What differs between two jobs, if anything, such as "the rule".
    fn difference(&self, other: &Self) -> Option<&'static str>;
}
