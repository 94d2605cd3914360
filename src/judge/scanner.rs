//! A contest's input as words, each with its line.

use std::fmt::Display;

use crate::error::{Error, Result, quoted};

/// A place in text that [`crate::format::text_of`] gave. It is cheap to copy, so that input can be read twice.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    rest: &'a str,
    /// The line of the last word, from 1.
    line: usize,
    /// The case being read, from 1, for messages. It is 0 before the first.
    pub case: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { rest: text, line: 1, case: 0 }
    }

    /// Whether only white space, or an old end-of-file mark, is left.
    pub fn is_finished(&self) -> bool {
        self.rest.chars().all(is_blank)
    }

    /// The next word. `what` names it, should the input end first.
    #[inline(always)]
    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        // Nearly every word is ASCII, and has one space or line end on each side.
        if let [before @ (b' ' | b'\n'), bytes @ ..] = self.rest.as_bytes()
            && let Some(length @ 1..) = bytes.iter().position(|byte| !byte.is_ascii_graphic())
            && bytes[length].is_ascii_whitespace()
        {
            self.line += usize::from(*before == b'\n');
            let word;
            (word, self.rest) = self.rest[1..].split_at(length);
            return Ok(word);
        }
        self.any_word(what)
    }

    fn any_word(&mut self, what: &str) -> Result<&'a str> {
        let text = self.rest.trim_start_matches(is_blank);
        if text.is_empty() {
            return Err(self.error(format!("the input is cut off before {what}")));
        }
        self.line += self.rest.bytes().take(self.rest.len() - text.len()).filter(|&byte| byte == b'\n').count();
        let word;
        (word, self.rest) = text.split_at(text.find(is_blank).unwrap_or(text.len()));
        Ok(word)
    }

    /// The next word, as a whole number.
    #[inline]
    pub fn number(&mut self, what: &str) -> Result<usize> {
        let word = self.word(what)?;
        word.parse().map_err(|_| self.error(format!("expected {what}, a whole number, and found {}", quoted(word))))
    }

    /// An error that names the case, and the line of the last word.
    #[cold]
    pub fn error(&self, cause: impl Display) -> Error {
        match self.case {
            0 => Error::at_line(self.line, cause),
            case => Error::at_line(self.line, format!("case {case}: {cause}")),
        }
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{1a}'
}
