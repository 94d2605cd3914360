//! Where a command's files go.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use efil::format::{self, Format};
use efil::{Pattern, Result, file};

pub use crate::destinations::is_standard;
use crate::session::Session;

/// A file to write. Its folder is checked at once, so that a mistyped name does not cost the user a long run.
pub fn destination() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.parent() {
        _ if path.is_dir() && !is_standard(&path) => Err("this is a folder"),
        Some(folder) if !folder.as_os_str().is_empty() && !folder.is_dir() => Err("its folder does not exist"),
        _ => Ok(path),
    })
}

/// Writes a whole file through `fill`, or standard output for `-`.
pub fn write<T>(path: &Path, session: &Session, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    if !is_standard(path) {
        return file::write(path, |out| fill(out));
    }
    let mut out = session.output();
    let result = fill(&mut out)?;
    Ok(out.flush().map(|()| result)?)
}

/// Writes a pattern in the format that `path` asks for, or as RLE on standard output for `-`.
/// Warns if another program would misread it.
pub fn write_pattern(pattern: &Pattern, path: &Path, session: &Session) -> Result<()> {
    let format = Format::of(path)?;
    if is_standard(path) {
        write(path, session, |out| format::write(pattern, format, out, &session.budget))?;
    } else {
        format::save_within(pattern, path, &session.budget)?;
    }
    format.caution(pattern).into_iter().for_each(|caution| session.note(caution));
    Ok(())
}

/// Does `work`, with somewhere to [`write()`] if there is a `path`.
pub fn write_if<T>(
    path: Option<&Path>,
    session: &Session,
    work: impl FnOnce(Option<&mut dyn Write>) -> Result<T>,
) -> Result<T> {
    match path {
        Some(path) => write(path, session, |out| work(Some(out))),
        None => work(None),
    }
}
