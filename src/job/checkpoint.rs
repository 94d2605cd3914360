//! A folder in which a job keeps its progress, as states with names.
//!
//! Each file is a line of JSON (the version, the parameters and a state), perhaps some raw bytes, and the SHA-256 of
//! both. Files are replaced whole, so a kill leaves the previous state. Names end with the shard, so the shards of one
//! job can share a folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::Digest;

use super::checksum::Hashed;
use super::parameters::Parameters;
use super::rows::Rows;
use super::shard::Shard;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::file;

/// The least time between two saves, which is the most work that a kill loses if saving is quick.
const INTERVAL: Duration = Duration::from_secs(1);

/// Large states are saved rarely enough to average this many bytes a second, a tenth of a slow disk's.
const BYTES_PER_SECOND: f64 = 30e6;

/// After a save, the work goes on for at least this many times as long as the save took.
const WORK_PER_SAVE: u32 = 20;

/// The budget is checked whenever this much of a file has been verified.
const BYTES_PER_CHECK: u64 = 16 << 20;

const DIGEST_BYTES: u64 = 32;

#[derive(Serialize, Deserialize)]
struct Header<P, T> {
    version: u32,
    problem: P,
    state: T,
}

pub(crate) struct Checkpoint {
    /// `None` keeps nothing.
    folder: Option<PathBuf>,
    command: &'static str,
    noun: &'static str,
    version: u32,
    parameters: Value,
    difference: fn(&Value, &Value) -> serde_json::Result<Option<&'static str>>,
    shard: Shard,
    budget: Budget,
    /// When the last save ended, and how long it took.
    last_save: Mutex<(Instant, Duration)>,
    /// The least time between saves of a small state. `None` saves at every chance.
    pub interval: Option<Duration>,
}

impl Checkpoint {
    /// Without a folder, nothing is ever found, due or saved, so a job needs no second path for that.
    pub fn open<P: Parameters>(folder: Option<&Path>, parameters: P, shard: Shard, budget: &Budget) -> Result<Self> {
        if let Some(folder) = folder {
            fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
        }
        Ok(Self {
            folder: folder.map(Path::to_owned),
            command: P::COMMAND,
            noun: P::NOUN,
            version: P::CHECKPOINT_VERSION,
            parameters: serde_json::json!(parameters),
            difference: |stored, ours| Ok(P::deserialize(stored)?.difference(&P::deserialize(ours)?)),
            shard,
            budget: budget.clone(),
            last_save: Mutex::new((Instant::now(), Duration::ZERO)),
            interval: Some(INTERVAL),
        })
    }

    /// Claims the whole folder for this job, unless another has it.
    pub fn claim(&self) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let claim = folder.join(format!("{}.checkpoint", self.command));
        if claim.exists() {
            return self.read(&claim).map(drop).map_err(|error| error.in_file(&claim));
        }
        write(&claim, &mut |out| self.write_header(&(), out))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).is_some_and(|path| path.exists())
    }

    /// Whether it is time to save a state of this size.
    pub fn is_due(&self, bytes: u64) -> bool {
        let writing = Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND);
        let wait = |took| self.interval.map_or(Duration::ZERO, |least| (least + writing).max(WORK_PER_SAVE * took));
        self.folder.is_some() && self.last_save.lock().is_ok_and(|last| last.0.elapsed() >= wait(last.1))
    }

    pub fn save(&self, name: &str, state: &impl Serialize) -> Result<()> {
        self.save_with(name, state, |_| Ok(()))
    }

    /// Saves `state`, and after it whatever `bytes` writes.
    pub fn save_with(
        &self,
        name: &str,
        state: &impl Serialize,
        bytes: impl Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let Some(path) = self.path(name) else { return Ok(()) };
        let began = Instant::now();
        write(&path, &mut |out| self.write_header(state, out).and_then(|()| bytes(out)))?;
        if let Ok(mut last) = self.last_save.lock() {
            *last = (Instant::now(), began.elapsed());
        }
        Ok(())
    }

    /// Saves `state` if that is due, or if `outcome` is a failure, which is then passed on.
    pub fn note(&self, name: &str, state: &impl Serialize, outcome: Result<()>) -> Result<()> {
        if outcome.is_err() || self.is_due(0) {
            self.save(name, state)?;
        }
        outcome
    }

    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.load_with(name)?.map(|(state, _)| state))
    }

    /// A saved state, and the bytes that follow it.
    pub fn load_with<T: DeserializeOwned>(&self, name: &str) -> Result<Option<(T, BufReader<File>)>> {
        let Some(path) = self.path(name).filter(|path| path.exists()) else { return Ok(None) };
        let (line, rest) = self.read(&path).map_err(|error| error.in_file(&path))?;
        let header: Header<IgnoredAny, T> = serde_json::from_slice(&line).map_err(|_| damaged().in_file(&path))?;
        Ok(Some((header.state, rest)))
    }

    /// Frees the space of a state that is no longer needed. Failing to is harmless.
    pub fn discard(&self, name: &str) {
        if let Some(path) = self.path(name) {
            let _ = fs::remove_file(path);
        }
    }

    /// This shard's rows, locked against a second run of it.
    pub fn rows(&self) -> Result<Option<Rows>> {
        self.file(self.command, "csv").map(Rows::open).transpose()
    }

    /// The path of this shard's file with the given start and extension.
    pub fn file(&self, stem: &str, extension: &str) -> Option<PathBuf> {
        let (number, count) = (self.shard.number(), self.shard.count());
        Some(self.folder.as_ref()?.join(format!("{stem}-{number}-of-{count}.{extension}")))
    }

    /// Fails unless the `stored` parameters are this job's.
    pub fn check_parameters(&self, stored: &Value) -> Result<()> {
        // Reading JSON may change a number's last bit, so ours are compared as they would be read.
        let ours = serde_json::from_slice(self.parameters.to_string().as_bytes());
        match ours.and_then(|ours| (self.difference)(stored, &ours)).map_err(|_| damaged())? {
            Some(what) => Err(Error::input(format!(
                "this checkpoint belongs to another {}, which differs in {what}; use another folder",
                self.noun
            ))),
            None => Ok(()),
        }
    }

    /// Says how far a job had come when it gave up, and how to go on.
    pub fn stopped(&self, error: Error, share: f64) -> Error {
        self.stopped_with(error, format_args!("the {} was {:.1}% done", self.command, 100.0 * share))
    }

    /// The same, for a job whose progress is no share.
    pub fn stopped_with(&self, error: Error, progress: impl std::fmt::Display) -> Error {
        let advice = match self.folder {
            Some(_) => "run it again with the same checkpoint to resume",
            None => "with a checkpoint it could be resumed",
        };
        error.knowing(format_args!("{progress}; {advice}"))
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        self.file(&format!("{}-{name}", self.command), "checkpoint")
    }

    fn write_header(&self, state: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, &Header { version: self.version, problem: &self.parameters, state })?;
        writeln!(out)
    }

    /// The line of JSON, and what follows it, of a file that is whole and of this job.
    fn read(&self, path: &Path) -> Result<(Vec<u8>, BufReader<File>)> {
        let file = File::open(path)?;
        let length = file.metadata()?.len().checked_sub(DIGEST_BYTES).ok_or_else(damaged)?;
        let (mut reader, mut hashed) = (BufReader::new(file), Hashed::new(io::sink()));
        let mut body = reader.by_ref().take(length);
        while io::copy(&mut body.by_ref().take(BYTES_PER_CHECK), &mut hashed)? == BYTES_PER_CHECK {
            self.budget.check()?;
        }
        let (mut digest, mut line) = (Vec::new(), Vec::new());
        reader.read_to_end(&mut digest)?;
        if hashed.hash.finalize()[..] != digest {
            return Err(damaged());
        }
        reader.rewind()?;
        reader.read_until(b'\n', &mut line)?;
        let Header::<Value, IgnoredAny> { version, problem, .. } =
            serde_json::from_slice(&line).map_err(|_| damaged())?;
        if version != self.version {
            let read = self.version;
            return Err(Error::input(format!("this checkpoint has version {version}, and efil reads version {read}")));
        }
        self.check_parameters(&problem).map(|()| (line, reader))
    }
}

/// Writes a file through `fill`, and ends it with its digest.
fn write(path: &Path, fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    file::write(path, |out| {
        let mut buffered = BufWriter::new(Hashed::new(out));
        fill(&mut buffered)?;
        let Hashed { sink, hash } = buffered.into_inner().map_err(io::IntoInnerError::into_error)?;
        Ok(sink.write_all(&hash.finalize())?)
    })
}

fn damaged() -> Error {
    Error::input("this checkpoint is damaged; delete it, and its work will be done again")
}
