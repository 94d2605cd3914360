//! Files that appear whole or not at all.
//!
//! The command and the Python package compile this file too, so it names nothing but the crate's root.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

/// A file written beside its destination, which it replaces on [`AtomicFile::commit`] and never otherwise.
pub(crate) struct AtomicFile {
    writer: BufWriter<File>,
    /// `None` for a device or pipe, which cannot be replaced and is written directly.
    temporary: Option<TempPath>,
    destination: PathBuf,
}

impl AtomicFile {
    pub(crate) fn create(path: &Path) -> Result<AtomicFile> {
        AtomicFile::open(path).map_err(|error| Error::from(error).in_file(path))
    }

    fn open(path: &Path) -> io::Result<AtomicFile> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            let writer = BufWriter::new(File::options().write(true).open(path)?);
            return Ok(AtomicFile { writer, temporary: None, destination: path.into() });
        }
        // A symbolic link stays, and its target is replaced.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = destination.parent().unwrap_or(Path::new("."));
        let (file, temporary) =
            tempfile::Builder::new().prefix(".efil-").make_in(folder, |path| File::create_new(path))?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(AtomicFile { writer: BufWriter::new(file), temporary: Some(temporary), destination })
    }

    pub(crate) fn commit(self) -> Result<()> {
        let AtomicFile { mut writer, temporary, destination } = self;
        let finish = || -> io::Result<()> {
            writer.flush()?;
            if let Some(temporary) = temporary {
                writer.get_ref().sync_all()?;
                temporary.persist(&destination)?;
            }
            Ok(())
        };
        finish().map_err(|error| Error::from(error).in_file(&destination))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes a whole file through `fill`. If that fails, the file is left as it was.
pub(crate) fn write<T>(path: &Path, fill: impl FnOnce(&mut AtomicFile) -> Result<T>) -> Result<T> {
    let mut file = AtomicFile::create(path)?;
    let result = fill(&mut file).map_err(|error| error.in_file(path))?;
    file.commit().map(|()| result)
}
