//! Decoded text that knows its line numbers.

use std::fmt::Display;

use crate::error::Error;

/// A stretch of a file's text, and the number of the line on which it starts.
#[derive(Clone, Copy)]
pub(super) struct Excerpt<'a> {
    pub text: &'a str,
    pub first_line: usize,
}

/// One line of an [`Excerpt`], without its line end.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub number: usize,
    /// Where the line starts in the excerpt, in bytes.
    pub offset: usize,
}

impl<'a> Excerpt<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, first_line: 1 }
    }

    pub fn lines(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let mut next = 0;
        self.text.split_terminator('\n').zip(self.first_line..).map(move |(text, number)| {
            let offset = next;
            next += text.len() + 1;
            Line { text, number, offset }
        })
    }

    /// The lines that are neither blank nor comments.
    pub fn content(self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.lines().filter(|line| {
            let text = line.text.trim_start();
            !(text.is_empty() || text.starts_with(['#', '!']) || text.starts_with("//"))
        })
    }

    /// The number of the line that holds the byte at `offset`.
    pub fn line_at(self, offset: usize) -> usize {
        self.first_line + memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count()
    }

    pub fn before(self, offset: usize) -> Self {
        Self { text: &self.text[..offset], ..self }
    }

    pub fn after(self, offset: usize) -> Self {
        Self { text: &self.text[offset..], first_line: self.line_at(offset) }
    }

    pub fn error(self, offset: usize, cause: impl Display) -> Error {
        Error::at_line(self.line_at(offset), cause)
    }
}

impl Line<'_> {
    pub fn error(self, cause: impl Display) -> Error {
        Error::at_line(self.number, cause)
    }
}

/// Names the line that an input error is about, unless it names one already. `number` is asked only then.
pub(super) fn with_line(mut error: Error, number: impl FnOnce() -> usize) -> Error {
    if let Error::Input { line, .. } = &mut error {
        line.get_or_insert_with(number);
    }
    error
}

/// What follows `prefix` in `text`, whatever its case.
pub(super) fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// What precedes `suffix` in `text`, whatever its case.
pub(super) fn strip_suffix_any_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    tail.eq_ignore_ascii_case(suffix).then_some(rest)
}
