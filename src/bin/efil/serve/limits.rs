//! What the server allows, and how it divides its memory so that no tab can starve another.

use efil::{Budget, Error, Result};

use crate::session::Common;

/// The tabs whose documents are held. An idle one makes way for a new one.
pub const MOST_TABS: usize = 8;
/// The questions being answered at once, for all tabs together.
pub const MOST_QUESTIONS: usize = 8;
/// The jobs of one tab that are running, or whose outcomes have not been collected.
pub const MOST_JOBS_OF_A_TAB: usize = 32;
/// The threads that draw frames and read requests.
pub const DRAWERS: usize = 2;

/// One for each tab and question, and two for each drawer.
const SHARES: u64 = (MOST_TABS + MOST_QUESTIONS + 2 * DRAWERS) as u64;
/// With less, a drawer's shares would not hold a frame.
const LEAST_MEMORY: u64 = 256 << 20;
const MOST_BODY_BYTES: u64 = 64 << 20;

pub struct Limits {
    flags: Common,
    share: u64,
}

impl Limits {
    pub fn new(flags: Common) -> Result<Limits> {
        let memory = flags.budget().memory();
        if memory < LEAST_MEMORY {
            return Err(Error::Invalid(format!("the server needs --memory of at least {}M", LEAST_MEMORY >> 20)));
        }
        Ok(Limits { flags, share: memory / SHARES })
    }

    pub fn question_budget(&self) -> Budget {
        self.flags.budget().with_memory(self.share)
    }

    /// For reading a pattern, running it, or searching for its ancestors. Snapshots have the rest of the tab's share.
    pub fn change_budget(&self) -> Budget {
        self.flags.budget().with_memory(self.share - self.snapshot_bytes())
    }

    pub fn snapshot_bytes(&self) -> u64 {
        self.share / 4
    }

    /// Of a request, and of a file to download. Each is held a few times over, as text and as bytes.
    pub fn body_bytes(&self) -> usize {
        MOST_BODY_BYTES.min(self.share / 4) as usize
    }
}
