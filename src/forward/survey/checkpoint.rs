//! What a survey keeps in a checkpoint: its result so far, and its CSV's rows.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::answer::Survey;
use super::migration;
use super::question::SurveyQuestion;
use super::rows;
use crate::job::{Checkpoint, Mark, Rows};
use crate::{Budget, Error, Result, Shard};

const STATE: &str = "state";

#[derive(Serialize, Deserialize)]
pub(super) struct SavedState {
    /// How many of the shard's positions are in the result.
    pub done: u64,
    /// Of no bytes if the survey keeps no rows.
    rows: Mark,
    pub result: Survey,
}

/// Version 1 was plain JSON with no checksum, in a file of another name.
#[derive(Deserialize)]
struct FirstState {
    done: u64,
    row_bytes: u64,
    result: Survey,
}

pub(super) struct SavedSurvey {
    checkpoint: Checkpoint,
    pub rows: Rows,
    /// The file of version 1 from which this run resumed, until a newer state replaces it.
    outdated: Option<PathBuf>,
}

impl SavedSurvey {
    /// Opens or starts the checkpoint of `question` in `folder`, and returns what it holds.
    pub fn open(
        folder: &Path,
        question: &SurveyQuestion,
        shard: Shard,
        wants_rows: bool,
        budget: &Budget,
    ) -> Result<(SavedSurvey, Option<SavedState>)> {
        let checkpoint = Checkpoint::open(Some(folder), question.clone(), shard, budget)?;
        let mut rows = checkpoint.rows()?.expect("there is a folder");
        let outdated = checkpoint.file("survey", "json").filter(|path| !checkpoint.has(STATE) && path.exists());
        let state = match &outdated {
            Some(path) => Some(read_first_version(path, &checkpoint).map_err(|error| error.in_file(path))?),
            None => checkpoint.load::<SavedState>(STATE)?,
        };
        let had_rows = state.as_ref().is_some_and(|state| state.rows.bytes > 0);
        let state = match state {
            Some(SavedState { done, rows, result }) => {
                migration::updated(result, had_rows, budget)?.map(|result| SavedState { done, rows, result })
            }
            None => None,
        };
        let mark = state.as_ref().map_or(Mark::default(), |state| state.rows);
        if wants_rows && state.is_some() && mark.bytes == 0 {
            let cause = "the checkpoint was started without a CSV, so it lacks the earlier rows";
            return Err(Error::input(cause).in_file(folder));
        }
        rows.resume(mark, budget)?;
        if (wants_rows || had_rows) && state.is_none() {
            rows.append(rows::HEADER)?;
        }
        Ok((SavedSurvey { checkpoint, rows, outdated }, state))
    }

    pub fn keeps_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn is_due(&self) -> bool {
        self.checkpoint.is_due(0)
    }

    pub fn save(&mut self, done: u64, result: Survey) -> Result<()> {
        self.checkpoint.save(STATE, &SavedState { done, rows: self.rows.mark()?, result })?;
        if let Some(path) = self.outdated.take() {
            // If it stays, the newer state still comes first.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    /// Saves the state, and writes all the rows to `csv`.
    pub fn finish(&mut self, done: u64, result: Survey, csv: Option<&mut dyn Write>) -> Result<()> {
        self.save(done, result)?;
        csv.map_or(Ok(()), |csv| self.rows.copy_to(csv))
    }
}

fn read_first_version(path: &Path, checkpoint: &Checkpoint) -> Result<SavedState> {
    let FirstState { done, row_bytes, result } = serde_json::from_slice(&fs::read(path)?)
        .map_err(|error| Error::input(format!("this checkpoint is damaged: {error}")))?;
    checkpoint.check_parameters(&serde_json::json!(result.question))?;
    Ok(SavedState { done, rows: Mark { bytes: row_bytes, checksum: None }, result })
}
