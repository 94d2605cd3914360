//! Output that only grows, such as a CSV, kept beside a checkpoint.
//!
//! The file is only appended to. The job's saved state holds a [`Mark`] of it, and on resuming whatever lies past the
//! mark is cut off.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::error::{Error, Result};

/// How long the rows were when a state was saved.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub bytes: u64,
    /// The CRC-32 of those bytes, which is missing from states that predate checksums.
    pub checksum: Option<u32>,
}

pub(crate) struct Rows {
    path: PathBuf,
    /// Also the lock against a second run of the same shard.
    file: File,
    bytes: u64,
    checksum: Hasher,
}

impl Rows {
    /// Opens and locks the file. [`Rows::resume`] must follow.
    pub(super) fn open(path: PathBuf) -> Result<Rows> {
        // Windows will not shorten a file that was opened for appending.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(failed(&path))?;
        // Some cluster file systems have no locks, and the job goes ahead without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::input("another run is using this checkpoint").in_file(&path));
        }
        Ok(Rows { path, file, bytes: 0, checksum: Hasher::new() })
    }

    /// Verifies the rows up to `mark`, and drops the rest.
    pub fn resume(&mut self, mark: Mark, budget: &Budget) -> Result<()> {
        let checksum = self.read(mark, |_, is_last| if is_last { Ok(()) } else { budget.check() })?;
        (self.bytes, self.checksum) = (mark.bytes, checksum);
        self.file.set_len(mark.bytes).map_err(failed(&self.path))
    }

    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub fn append(&mut self, rows: &[u8]) -> Result<()> {
        self.file.seek(SeekFrom::Start(self.bytes)).map_err(failed(&self.path))?;
        self.bytes += rows.len() as u64;
        self.checksum.update(rows);
        self.file.write_all(rows).map_err(failed(&self.path))
    }

    /// Waits until the rows so far are on the disk, so that a state may name them.
    pub fn mark(&self) -> Result<Mark> {
        self.file.sync_data().map_err(failed(&self.path))?;
        Ok(Mark { bytes: self.bytes, checksum: Some(self.checksum.clone().finalize()) })
    }

    pub fn copy_to(&mut self, out: &mut dyn Write) -> Result<()> {
        self.read(self.mark()?, |bytes, _| Ok(out.write_all(bytes)?)).map(drop)
    }

    /// Hands the rows up to `mark` to `take`, in chunks and with whether each is the last.
    fn read(&mut self, mark: Mark, mut take: impl FnMut(&[u8], bool) -> Result<()>) -> Result<Hasher> {
        const CHUNK: u64 = 1 << 20;
        let damaged =
            |cause| Error::input(format!("this checkpoint is damaged: {cause}; delete its folder to start afresh"));
        if self.file.metadata().map_err(failed(&self.path))?.len() < mark.bytes {
            return Err(damaged("rows are missing").in_file(&self.path));
        }
        self.file.rewind().map_err(failed(&self.path))?;
        let (mut checksum, mut chunk, mut left) = (Hasher::new(), Vec::new(), mark.bytes);
        while left > 0 {
            chunk.resize(left.min(CHUNK) as usize, 0);
            self.file.read_exact(&mut chunk).map_err(failed(&self.path))?;
            left -= chunk.len() as u64;
            checksum.update(&chunk);
            take(&chunk, left == 0)?;
        }
        if mark.checksum.is_some_and(|marked| marked != checksum.clone().finalize()) {
            return Err(damaged("its rows have changed").in_file(&self.path));
        }
        Ok(checksum)
    }
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::from(error).in_file(path)
}
