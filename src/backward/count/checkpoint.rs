//! A folder in which a count keeps its progress.
//!
//! Each file is a line of JSON (the version, the problem's fingerprint and a state), perhaps some raw
//! bytes, and the SHA-256 of both. Files are replaced whole, so a kill leaves the previous state.
//! Names end with the shard, so the shards of one problem can share a folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::VERSION;
use crate::{Error, Result, Shard, file};

/// The file that claims a folder for one problem.
const CLAIM: &str = "count.checkpoint";

const INTERVAL: Duration = Duration::from_secs(1);

/// Large states are saved rarely enough to average this many bytes a second, a tenth of a slow disk's.
const BYTES_PER_SECOND: f64 = 30e6;

const DIGEST_BYTES: u64 = 32;

#[derive(Serialize, Deserialize)]
struct Header<T> {
    version: u32,
    problem: String,
    state: T,
}

pub(super) struct Checkpoint {
    /// `None` keeps nothing.
    folder: Option<PathBuf>,
    problem: String,
    shard: Shard,
    last_save: Mutex<Instant>,
    /// The least time between saves of a small state. `None` saves at every chance.
    pub(super) interval: Option<Duration>,
}

impl Checkpoint {
    /// Claims `folder` for the problem with this fingerprint, unless another has it.
    pub(super) fn open(folder: Option<&Path>, problem: &str, shard: Shard) -> Result<Self> {
        let last_save = Mutex::new(Instant::now());
        let checkpoint = Self {
            folder: folder.map(Path::to_owned),
            problem: problem.to_owned(),
            shard,
            last_save,
            interval: Some(INTERVAL),
        };
        if let Some(folder) = folder {
            fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
            let claim = folder.join(CLAIM);
            if checkpoint.read::<()>(&claim)?.is_none() {
                checkpoint.write(&claim, &(), |_| Ok(()))?;
            }
        }
        Ok(checkpoint)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.path(name).is_some_and(|path| path.exists())
    }

    /// Whether it is time to save a state of this size.
    pub(super) fn is_due(&self, bytes: u64) -> bool {
        let writing = Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND);
        let wait = self.interval.map_or(Duration::ZERO, |interval| interval + writing);
        self.folder.is_some() && self.last_save.lock().is_ok_and(|last| last.elapsed() >= wait)
    }

    pub(super) fn save(&self, name: &str, state: &impl Serialize) -> Result<()> {
        self.save_with(name, state, |_| Ok(()))
    }

    pub(super) fn save_with(
        &self,
        name: &str,
        state: &impl Serialize,
        bytes: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let Some(path) = self.path(name) else { return Ok(()) };
        self.write(&path, state, bytes)?;
        if let Ok(mut last) = self.last_save.lock() {
            *last = Instant::now();
        }
        Ok(())
    }

    /// Saves `state` if that is due, or if `outcome` is a failure, which is then passed on.
    pub(super) fn note(&self, name: &str, state: &impl Serialize, outcome: Result<()>) -> Result<()> {
        if outcome.is_err() || self.is_due(0) {
            self.save(name, state)?;
        }
        outcome
    }

    pub(super) fn load<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.load_with(name)?.map(|(state, _)| state))
    }

    /// A saved state, and the bytes that follow it.
    pub(super) fn load_with<T: DeserializeOwned>(&self, name: &str) -> Result<Option<(T, BufReader<File>)>> {
        self.path(name).map_or(Ok(None), |path| self.read(&path))
    }

    /// Frees the space of a state that is no longer needed. Failing to is harmless.
    pub(super) fn discard(&self, name: &str) {
        if let Some(path) = self.path(name) {
            let _ = fs::remove_file(path);
        }
    }

    /// Says how far a count had come when it gave up, and how to go on.
    pub(super) fn stopped(&self, error: Error, share: f64) -> Error {
        let advice = match self.folder {
            Some(_) => "run it again with the same --checkpoint to resume",
            None => "with --checkpoint it could be resumed",
        };
        error.knowing(format_args!("the count was {:.1}% done; {advice}", 100.0 * share))
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        let file = format!("count-{name}-{}-of-{}.checkpoint", self.shard.number(), self.shard.count());
        Some(self.folder.as_ref()?.join(file))
    }

    fn write(
        &self,
        path: &Path,
        state: &impl Serialize,
        bytes: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        file::write(path, |file| {
            let mut hashed = Hashed { sink: file, hash: Sha256::new() };
            let header = Header { version: VERSION, problem: self.problem.clone(), state };
            serde_json::to_writer(&mut hashed, &header).map_err(io::Error::from)?;
            writeln!(hashed)?;
            bytes(&mut hashed)?;
            Ok(hashed.sink.write_all(&hashed.hash.finalize())?)
        })
    }

    fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<(T, BufReader<File>)>> {
        match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => {
                opened.map_err(Error::from).and_then(|file| self.parse(file)).map(Some).map_err(|e| e.in_file(path))
            }
        }
    }

    fn parse<T: DeserializeOwned>(&self, file: File) -> Result<(T, BufReader<File>)> {
        let damaged = || Error::input("this checkpoint is damaged; delete it to count afresh");
        let length = file.metadata()?.len().checked_sub(DIGEST_BYTES).ok_or_else(damaged)?;
        let (mut reader, mut line) = (BufReader::new(file), Vec::new());
        let (mut hashed, mut digest) = (Hashed { sink: io::sink(), hash: Sha256::new() }, Vec::new());
        io::copy(&mut reader.by_ref().take(length), &mut hashed)?;
        reader.read_to_end(&mut digest)?;
        reader.rewind()?;
        reader.read_until(b'\n', &mut line)?;
        let header: Header<IgnoredAny> = serde_json::from_slice(&line).map_err(|_| damaged())?;
        if header.version != VERSION {
            let cause = format!("this checkpoint has version {}, and efil reads version {VERSION}", header.version);
            return Err(Error::input(cause));
        }
        if hashed.hash.finalize()[..] != digest {
            return Err(damaged());
        }
        if header.problem != self.problem {
            return Err(Error::input("this checkpoint belongs to another problem; use another folder"));
        }
        let header: Header<T> = serde_json::from_slice(&line).map_err(|_| damaged())?;
        Ok((header.state, reader))
    }
}

struct Hashed<W> {
    sink: W,
    hash: Sha256,
}

impl<W: Write> Write for Hashed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.sink.write(bytes)?;
        self.hash.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}
