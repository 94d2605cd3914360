//! Saving a pattern in a file, which may be the one that the question came from.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::write::{Format, write};
use crate::error::{Error, Result};
use crate::pattern::{Detail, Source};
use crate::{Budget, Pattern, file};

/// A file in which an answer will be saved. It is made before the work, so that a refusal costs no time.
///
/// The answer may replace the file that the input was read from, and then keeps that file's name and comments. If the
/// file holds anything else that would be lost, it is refused.
///
/// ```
/// use efil::format::{self, Destination, Input};
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("board.json");
/// std::fs::write(&path, r#"{"cells": [[1, 1, 1]], "score": 7}"#)?;
/// let board = format::open(Input::File(&path), &Default::default(), &Default::default())?;
/// assert!(Destination::new(&path, &board).unwrap_err().to_string().contains("would lose the key `score`"));
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    format: Format,
    replaced: Option<Arc<Source>>,
}

impl Destination {
    /// The file at `path`, in the format that its extension asks for, for an answer about `input`.
    pub fn new(path: &Path, input: &Pattern) -> Result<Destination> {
        Destination::in_format(path, Format::of(path)?, input)
    }

    /// Like [`Destination::new`], whatever the extension.
    pub fn in_format(path: &Path, format: Format, input: &Pattern) -> Result<Destination> {
        let replaced = input.source_at(path);
        if let Some(loss) = replaced.as_deref().and_then(|source| loss(source, format)) {
            let path = path.display();
            return Err(Error::invalid(format!("{path}: replacing this file would lose {loss}; name another file")));
        }
        Ok(Destination { path: path.into(), format, replaced })
    }

    /// Whether this is the input's own file, which an unfinished answer must leave alone.
    pub fn is_input(&self) -> bool {
        self.replaced.is_some()
    }

    /// Writes the file, whole or not at all, and packed if its name ends in `.gz`.
    /// Returns the format's [caution](Format::caution), if it has one.
    pub fn save(&self, answer: &Pattern, budget: &Budget) -> Result<Option<String>> {
        let mut answer = answer.clone();
        if let Some(source) = &self.replaced {
            answer.name = source.name.clone().or(answer.name);
            if !answer.comments.starts_with(&source.comments) {
                answer.comments.splice(..0, source.comments.iter().cloned());
            }
        }
        file::write(&self.path, |out| {
            if self.path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("gz")) {
                return write(&answer, self.format, out, budget);
            }
            let mut packed = BufWriter::new(GzEncoder::new(out, Compression::default()));
            write(&answer, self.format, &mut packed, budget)?;
            Ok(packed.into_inner().map_err(|error| error.into_error())?.finish()?.flush()?)
        })?;
        Ok(self.format.caution(&answer))
    }
}

/// What `source` would lose if a file in `format` took its place.
fn loss(source: &Source, format: Format) -> Option<&str> {
    let held = match format {
        Format::Csv | Format::Npy | Format::Grid(_) => Detail::Cells,
        Format::Plaintext => Detail::Notes,
        Format::Life106 => Detail::Position,
        Format::Rle | Format::Macrocell | Format::Json => Detail::Generation,
    };
    source.unread.as_deref().or((source.detail > held).then_some(match source.detail {
        Detail::Cells | Detail::Notes => "its title, comments or rule",
        Detail::Position => "its cells' coordinates",
        Detail::Generation => "its generation",
    }))
}

/// Saves a pattern in the [`Destination`] at `path`.
pub fn save_within(pattern: &Pattern, path: &Path, budget: &Budget) -> Result<()> {
    Destination::new(path, pattern)?.save(pattern, budget).map(drop)
}
