//! A survey's state on disk, from which it resumes after a kill.
//!
//! Each shard keeps two files, so a job array can share a folder. The state is replaced atomically. The CSV rows are
//! only appended to, and whatever lies past the length that the state records is cut off on resuming.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::job::Job;
use super::{Survey, rows};
use crate::{Error, Result, Shard, file};

/// The least time between two saves, which is the most work that a kill loses if saving is quick.
const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    /// How many of the shard's positions are in the result.
    pub done: u64,
    /// The length of the rows file, or 0 if the survey keeps no rows.
    row_bytes: u64,
    pub result: Survey,
}

pub(super) struct Checkpoint {
    state_path: PathBuf,
    rows_path: PathBuf,
    /// Also the lock against a second run of the same shard.
    rows: File,
    row_bytes: u64,
    save_at: Instant,
}

impl Checkpoint {
    /// Opens or starts the checkpoint of `job` in `folder`, and returns what it holds.
    pub fn open(folder: &Path, job: &Job, shard: Shard, wants_rows: bool) -> Result<(Checkpoint, Option<State>)> {
        let state_path = folder.join(format!("survey-{}-of-{}.json", shard.number(), shard.count()));
        let rows_path = state_path.with_extension("csv");
        let refuse = |cause: String| Error::input(cause).in_file(&state_path);
        fs::create_dir_all(folder).map_err(failed(folder))?;
        let rows = File::options().read(true).append(true).create(true).open(&rows_path).map_err(failed(&rows_path))?;
        // Some cluster file systems have no locks, and the survey goes ahead without.
        if let Err(TryLockError::WouldBlock) = rows.try_lock() {
            return Err(refuse("another survey is using this checkpoint".into()));
        }
        let state: Option<State> = match fs::read(&state_path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            bytes => serde_json::from_slice(&bytes.map_err(failed(&state_path))?)
                .map_err(|error| refuse(format!("the checkpoint is damaged, or of another version: {error}")))?,
        };
        // Reading JSON may change a density's last bit, so the job is compared as it would be read.
        let job = serde_json::to_vec(job).and_then(|job| serde_json::from_slice(&job)).map_err(Error::invalid)?;
        if let Some(what) = state.as_ref().and_then(|state| state.result.job.difference(&job)) {
            return Err(refuse(format!("the checkpoint is of another survey, which differs in {what}")));
        }
        let row_bytes = state.as_ref().map_or(0, |state| state.row_bytes);
        if wants_rows && state.is_some() && row_bytes == 0 {
            return Err(refuse("the checkpoint was started without --csv, so it lacks the earlier rows".into()));
        }
        if rows.metadata().map_err(failed(&rows_path))?.len() < row_bytes {
            return Err(Error::input("the checkpoint is damaged: rows are missing").in_file(&rows_path));
        }
        rows.set_len(row_bytes).map_err(failed(&rows_path))?;
        let mut checkpoint = Checkpoint { state_path, rows_path, rows, row_bytes, save_at: Instant::now() };
        if wants_rows && state.is_none() {
            checkpoint.append(rows::HEADER)?;
        }
        Ok((checkpoint, state))
    }

    pub fn keeps_rows(&self) -> bool {
        self.row_bytes > 0
    }

    pub fn append(&mut self, rows: &[u8]) -> Result<()> {
        self.row_bytes += rows.len() as u64;
        self.rows.write_all(rows).map_err(failed(&self.rows_path))
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.save_at
    }

    pub fn save(&mut self, done: u64, result: Survey) -> Result<()> {
        let start = Instant::now();
        self.rows.sync_data().map_err(failed(&self.rows_path))?;
        let state = State { done, row_bytes: self.row_bytes, result };
        file::write(&self.state_path, |file| Ok(serde_json::to_writer(file, &state).map_err(io::Error::from)?))?;
        self.save_at = Instant::now() + INTERVAL.max(50 * start.elapsed());
        Ok(())
    }

    pub fn copy_rows(&mut self, out: &mut dyn Write) -> Result<()> {
        self.rows.rewind().map_err(failed(&self.rows_path))?;
        io::copy(&mut self.rows, out)?;
        Ok(())
    }
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::from(error).in_file(path)
}
