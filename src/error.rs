//! Why a call has no answer.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call has no answer. Giving up is never a claim that no answer exists.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or text could not be understood.
    #[error("{}{cause}", place(file.as_deref(), *line))]
    #[non_exhaustive]
    Input {
        /// The file, if the text came from one.
        file: Option<String>,
        /// The line, counted from 1, if one is to blame.
        line: Option<usize>,
        /// What is wrong there.
        cause: String,
    },
    /// The request makes no sense, or asks for something unsupported.
    #[error("{0}")]
    Invalid(String),
    /// Reading or writing failed.
    #[error("{}{source}", place(file.as_deref(), None))]
    #[non_exhaustive]
    Io {
        /// The file, if it has a name.
        file: Option<String>,
        /// What the system said.
        source: io::Error,
    },
    /// The work was stopped, or was too large to start.
    #[error("{limit}: {known}")]
    #[non_exhaustive]
    GaveUp {
        /// What stopped it.
        limit: Limit,
        /// What is known so far, or what would be within reach.
        known: String,
    },
}

/// What made a call give up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// The budget's time ran out.
    Time,
    /// The work does not fit in the budget's memory.
    Memory,
    /// The question is beyond what efil's methods can answer.
    Reach,
    /// The budget was cancelled.
    Interrupted,
}

impl Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Limit::Time => "gave up on time",
            Limit::Memory => "gave up on memory",
            Limit::Reach => "gave up, as this is beyond reach",
            Limit::Interrupted => "interrupted",
        })
    }
}

fn place(file: Option<&str>, line: Option<usize>) -> String {
    match (file, line) {
        (Some(file), Some(line)) => format!("{file}, line {line}: "),
        (Some(file), None) => format!("{file}: "),
        (None, Some(line)) => format!("line {line}: "),
        (None, None) => String::new(),
    }
}

impl Error {
    /// What made the call give up, or `None` for any other error.
    pub fn limit(&self) -> Option<Limit> {
        match self {
            Error::GaveUp { limit, .. } => Some(*limit),
            _ => None,
        }
    }

    /// Names the file that an input or I/O error is about, unless it names one already.
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Error {
        if let Error::Input { file, .. } | Error::Io { file, .. } = &mut self {
            file.get_or_insert_with(|| path.as_ref().display().to_string());
        }
        self
    }

    pub(crate) fn invalid(cause: impl Display) -> Error {
        Error::Invalid(cause.to_string())
    }

    /// Bad input for which no single line is to blame.
    pub(crate) fn input(cause: impl Display) -> Error {
        Error::Input { file: None, line: None, cause: cause.to_string() }
    }

    pub(crate) fn at_line(line: usize, cause: impl Display) -> Error {
        Error::Input { file: None, line: Some(line), cause: cause.to_string() }
    }

    /// An [`Error::GaveUp`], for a front end that has limits of its own.
    pub fn gave_up(limit: Limit, known: impl Display) -> Error {
        Error::GaveUp { limit, known: known.to_string() }
    }

    /// Replaces what a call that gave up says is known. Other errors pass through.
    pub(crate) fn knowing(self, known: impl Display) -> Error {
        match self {
            Error::GaveUp { limit, .. } => Error::gave_up(limit, known),
            other => other,
        }
    }
}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Error {
        Error::Io { file: None, source }
    }
}

/// Quotes a user's text for a message: short, and with nothing that a terminal would obey.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::from('`');
    for c in text.chars().take(LONGEST) {
        if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown + if text.chars().nth(LONGEST).is_some() { "...`" } else { "`" }
}
