//! What a pattern remembers of the input that it was read from, so that saving over that file loses nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Pattern;
use crate::file;

/// How much a file says besides its cells. A format that holds one of these holds those above it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Cells,
    /// A name, comments, a rule or a grid.
    Notes,
    Position,
    Generation,
}

/// Every pattern that is made from another shares its source.
#[derive(Debug)]
pub(crate) struct Source {
    pub file: Option<PathBuf>,
    pub name: Option<String>,
    pub comments: Vec<String>,
    pub detail: Detail,
    /// Something in the input that no pattern holds, as in "the key `score`".
    pub unread: Option<String>,
    /// The line on which a second pattern starts.
    pub second_pattern: Option<usize>,
}

impl Pattern {
    /// A warning for the user, if this is only the first of several patterns in its input.
    pub fn caution(&self) -> Option<String> {
        let line = self.source.as_ref()?.second_pattern?;
        Some(format!("only the first pattern is read; another starts on line {line}"))
    }

    /// The pattern's source, if writing to `path` would replace that.
    pub(crate) fn source_at(&self, path: &Path) -> Option<Arc<Source>> {
        let is_there = |source: &Arc<Source>| source.file.as_ref().is_some_and(|own| file::is_same(own, path));
        self.source.clone().filter(|source| path.is_file() && is_there(source))
    }
}
