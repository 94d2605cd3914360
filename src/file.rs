//! Files that appear whole or not at all.
//!
//! A file is written beside its destination, and then renamed over it. What cannot be replaced without loss, such as
//! a pipe, a device or a stream that the process was given, is added to instead.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;
use tempfile::TempPath;

use crate::error::Result;

/// The path by which [`is_same`] knows standard input, even on a system that has no such path.
pub const STANDARD_INPUT: &str = "/dev/stdin";

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Writes a whole file through `fill`. If that fails, the file is left as it was.
///
/// A symbolic link stays, and its target is written. An existing file keeps its permissions.
///
/// ```
/// use std::io::Write;
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("note.txt");
/// efil::file::write(&path, |out| Ok(out.write_all(b"kept")?))?;
/// assert!(efil::file::write::<()>(&path, |_| Err(efil::Error::Invalid("no".into()))).is_err());
/// assert_eq!(std::fs::read(&path)?, b"kept");
/// # Ok::<(), efil::Error>(())
/// ```
pub fn write<T>(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> Result<T>) -> Result<T> {
    let (mut fill, mut result) = (Some(fill), None);
    let mut fill_once = |out: &mut BufWriter<File>| {
        result = fill.take().map(|fill| fill(out)).transpose()?;
        Ok(())
    };
    write_whole(path, &mut fill_once).map_err(|error| error.in_file(path))?;
    Ok(result.expect("the file was filled"))
}

/// The part of [`write()`] that is not generic, so that it is compiled only once.
fn write_whole(path: &Path, fill: &mut dyn FnMut(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
    let (file, replacement) = open(path)?;
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    out.flush()?;
    if let Some(Replacement { temporary, destination, _listed }) = replacement {
        out.get_ref().sync_all()?;
        temporary.persist(destination).map_err(io::Error::from)?;
    }
    Ok(())
}

/// Removes the temporary files of every [`write()`] under way, for a program that is about to exit without unwinding.
pub fn discard_unfinished() {
    // The caller may be an allocation that failed while this thread held the lock.
    for path in UNFINISHED.try_lock().iter().flat_map(|paths| paths.iter()) {
        let _ = fs::remove_file(path);
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Replacement {
    temporary: TempPath,
    destination: PathBuf,
    _listed: Listed,
}

/// Keeps a path among the unfinished ones while it lives.
struct Listed(PathBuf);

impl Listed {
    fn new(path: PathBuf) -> Listed {
        unfinished().push(path.clone());
        Listed(path)
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    let existing = fs::metadata(path).ok();
    let is_special = existing.as_ref().is_some_and(|file| !file.is_file());
    if !is_special && let Some(stream) = standard_stream(path) {
        return Ok((stream, None));
    }
    let destination = match if is_special { None } else { follow_links(path)? } {
        Some(destination) => destination,
        None => return Ok((File::options().append(true).open(path)?, None)),
    };
    if existing.is_some() {
        // Renaming would get round a file's being read-only.
        File::options().append(true).open(path)?;
    }
    let folder = destination.parent().unwrap_or(Path::new("."));
    let (file, temporary) =
        tempfile::Builder::new().prefix(".efil-").make_in(folder, |path| File::create_new(path))?.into_parts();
    let listed = Listed::new(temporary.to_path_buf());
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, Some(Replacement { temporary, destination, _listed: listed })))
}

/// Standard output or error, if it is redirected to `path`. Sharing its position keeps what is printed in order.
fn standard_stream(path: &Path) -> Option<File> {
    let file = Handle::from_path(path).ok()?;
    let stream = [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == file)?;
    stream.as_file().try_clone().ok()
}

/// Where `path` leads, whether or not a file is there yet. `None` if it names an open descriptor, as `/dev/fd/3` does,
/// or a device that is in no folder, as `NUL` does on Windows.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Some(folder) = path.parent().map(fs::canonicalize).transpose()? else { return Ok(None) };
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Whether writing to one path would replace the file that the other names, now or once it is written.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let path = follow_links(path).ok()?.filter(|path| !path.exists())?;
        let name = path.file_name()?;
        // The usual file systems of Windows and macOS ignore the case of letters.
        let is_folded = cfg!(any(windows, target_os = "macos"));
        let name = if is_folded { name.to_string_lossy().to_lowercase().into() } else { name.to_owned() };
        Some(fs::canonicalize(path.parent()?).ok()?.join(name))
    };
    match (regular_file(one), regular_file(other)) {
        (None, None) => place(one).is_some_and(|one| Some(one) == place(other)),
        (one, other) => one == other,
    }
}

fn regular_file(path: &Path) -> Option<Handle> {
    if path == Path::new(STANDARD_INPUT) {
        return Handle::stdin().ok().filter(|input| input.as_file().metadata().is_ok_and(|file| file.is_file()));
    }
    // Opening a pipe to compare it would wait for its other end.
    path.is_file().then(|| Handle::from_path(path).ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_the_same_before_a_file_is_written_just_as_after() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("sub")).unwrap();
        let [file, roundabout, capitals, other] =
            ["a.csv", "sub/../a.csv", "A.CSV", "b.csv"].map(|name| folder.path().join(name));
        let sameness = || [&roundabout, &capitals, &other].map(|path| is_same(&file, path));
        let before = sameness();
        fs::write(&file, "").unwrap();
        assert_eq!([before, sameness()], [[true, capitals.exists(), false]; 2]);
    }
}
