//! The parser of JSON, and of lists as Python, NumPy, C, JavaScript and MATLAB write them.
//!
//! Any kind of bracket makes a list, commas may be missing, a bare word is a string, and `array(...)` is its argument.

use super::item::{Item, entry_bytes};
use crate::error::{Error, Result, quoted};
use crate::format::draft::Draft;
use crate::format::excerpt::Excerpt;
use crate::format::limits::MAX_NESTING;
use crate::format::table::Scalar;
use crate::format::text_grid;

/// The starts of the names of functions that leave their first argument as it is, such as `np.array` and `int64`.
const CONVERSIONS: [&str; 12] =
    ["array", "asarray", "matrix", "tensor", "list", "set", "frozenset", "tuple", "int", "uint", "float", "bool"];

pub(super) fn is_comment(text: &str) -> bool {
    let is_words =
        |rest: &str| rest.trim_start_matches(['#', ' ']).chars().take_while(|c| c.is_alphabetic()).count() > 1;
    text.starts_with("//") || text.starts_with('!') || text.strip_prefix('#').is_some_and(is_words)
}

/// Where a list starts in `line`: at its start, or after something like `board =`.
pub(super) fn find_list(line: &str) -> Option<usize> {
    let opens = |text: &str| {
        let inside = text[call_length(text).unwrap_or(0)..].trim_start_matches(['[', '(', '{', ' ', '\t']);
        let word = word(inside);
        // A title may be in brackets too.
        let is_prose = word.chars().any(|symbol| symbol.is_alphabetic() && !text_grid::is_cell(symbol))
            && word.starts_with(char::is_alphabetic)
            && constant(word).is_none()
            && call_length(inside).is_none()
            && !is_key(inside);
        inside.len() < text.len() && !is_prose
    };
    let after = |mark| line.split_once(mark).map(|(_, value)| value);
    // A title such as `Size: (9, 9)` starts no list.
    let labelled = after(':').filter(|value| !value.trim_start().starts_with('('));
    let mut values = [Some(line), after('='), labelled].into_iter().flatten().map(str::trim_start);
    values.find(|text| opens(text)).map(|text| line.len() - text.len())
}

fn word(text: &str) -> &str {
    &text[..text.find(|symbol: char| symbol.is_whitespace() || "[](){},;:=\"'".contains(symbol)).unwrap_or(text.len())]
}

/// The length of `np.array(` or the like at the start of `text`.
fn call_length(text: &str) -> Option<usize> {
    let (name, own_name) = (word(text), word(text).rsplit('.').next()?);
    let is_call = text[name.len()..].starts_with('(') && CONVERSIONS.iter().any(|known| own_name.starts_with(known));
    is_call.then_some(name.len() + 1)
}

fn constant(word: &str) -> Option<Scalar> {
    let name = word.strip_prefix("np.").unwrap_or(word).trim_end_matches('_');
    let constants = [("true", Some(true)), ("false", Some(false)), ("null", None), ("none", None)];
    let (_, flag) = constants.into_iter().find(|(spelling, _)| name.eq_ignore_ascii_case(spelling))?;
    Some(flag.map_or(Scalar::Null, Scalar::Flag))
}

/// The length of the string that starts `text`, with its quotes.
fn string_length(text: &str) -> Option<usize> {
    let quote = text.bytes().next().filter(|quote| b"\"'".contains(quote))?;
    let mut is_escaped = false;
    let mut ends = |byte: u8| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = !was_escaped && byte == b'\\';
        !was_escaped && byte == quote
    };
    text.bytes().skip(1).take_while(|&byte| byte != b'\n').position(&mut ends).map(|inside| inside + 2)
}

fn is_key(text: &str) -> bool {
    text[string_length(text).unwrap_or(word(text).len())..].trim_start().starts_with([':', '='])
}

/// The value in `source`, or a list of the values if there are several, and whether it has tuples, as coordinates do.
pub(super) fn parse(source: Excerpt<'_>, draft: &mut Draft) -> Result<(Item, bool)> {
    let count = |wanted: &[u8]| source.text.bytes().filter(|byte| wanted.contains(byte)).take(2).count();
    let is_flat = count(b"[{") == 1 && count(b"\"'(:=") == 0;
    let mut parser = Parser { source, rest: source.text, draft, is_flat, has_tuples: false };
    Ok((parser.list(None, 0)?, parser.has_tuples))
}

struct Parser<'a, 'd> {
    source: Excerpt<'a>,
    rest: &'a str,
    draft: &'a mut Draft<'d>,
    /// Whether one pair of brackets holds all the rows, with line ends or semicolons between them.
    is_flat: bool,
    /// Whether the last round bracket stood alone, or inside a bracket of another kind.
    has_tuples: bool,
}

impl Parser<'_, '_> {
    fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.source.error((self.source.text.len() - self.rest.len()).min(self.source.text.trim_end().len()), cause)
    }

    /// Passes over spaces, commas and comments, and says whether a line or a semicolon was among them.
    fn skip_gap(&mut self) -> Result<bool> {
        let mut ends_row = false;
        while let Some(symbol) = self.rest.chars().next() {
            let (rest, source) = (self.rest, self.source);
            let mut length = symbol.len_utf8();
            match symbol {
                ',' if rest[1..].trim_start_matches(' ').starts_with(',')
                    && !rest.trim_matches([',', ' ', '\n']).is_empty() =>
                {
                    return Err(self.error("a value is missing between two commas"));
                }
                '\n' | ';' => ends_row = true,
                '#' | '/' | '!' if is_comment(rest) => {
                    length = rest.find('\n').unwrap_or(rest.len());
                    let line = || source.line_at(source.text.len() - rest.len());
                    self.draft.comment_or_rule(rest[..length].trim_start_matches(['#', '/', '!']), line)?;
                }
                _ if symbol == ',' || symbol.is_whitespace() => {}
                _ => break,
            }
            self.rest = &rest[length..];
            self.draft.meter.tick(2 + length)?;
        }
        Ok(ends_row)
    }

    /// Takes the bracket `close`, or the end of the text if that is `None`, and says whether it was there.
    fn closes(&mut self, close: Option<char>) -> Result<bool> {
        match self.rest.chars().next() {
            next if next == close => self.rest = &self.rest[usize::from(close.is_some())..],
            None => return Err(self.error("the list is cut off: a bracket is never closed")),
            Some(other @ (']' | ')' | '}')) => {
                return Err(self.error(format!("this `{other}` closes no bracket of its kind")));
            }
            Some(_) => return Ok(false),
        }
        Ok(true)
    }

    /// The values up to `close`. A list of one board is that board, and the whole text is its value if it has only one.
    fn list(&mut self, close: Option<char>, depth: usize) -> Result<Item> {
        let meter = self.draft.meter;
        let (mut list, mut rows, mut is_first) = (Item::List(Vec::new()), None, true);
        self.skip_gap()?;
        while !self.closes(close)? {
            let next = self.value(close, depth)?;
            let ends_row = self.skip_gap()?;
            let is_last = self.rest.chars().next() == close;
            if std::mem::take(&mut is_first) && is_last && (close.is_none() || matches!(next, Item::Table(_))) {
                return self.closes(close).map(|_| next);
            }
            list = list.extended(next, meter)?;
            if self.is_flat && close.is_some() && if is_last { rows.is_some() } else { ends_row } {
                let row = std::mem::replace(&mut list, Item::List(Vec::new()));
                rows = Some(rows.unwrap_or(Item::List(Vec::new())).extended(row, meter)?);
            }
        }
        Ok(rows.unwrap_or(list))
    }

    fn object(&mut self, depth: usize) -> Result<Item> {
        let mut entries = Vec::new();
        while !self.skip_gap().and_then(|_| self.closes(Some('}')))? {
            let key = self.scalar()?.to_string();
            self.draft.meter.hold(entry_bytes(&key))?;
            self.rest = self
                .rest
                .trim_start()
                .strip_prefix([':', '='])
                .ok_or_else(|| self.error("the JSON is malformed: expected `:`"))?;
            self.skip_gap()?;
            entries.push((key, self.value(Some('}'), depth)?));
        }
        Ok(Item::Object(entries))
    }

    /// The value that comes next, inside `depth` brackets, of which the last is closed by `outer`.
    fn value(&mut self, outer: Option<char>, depth: usize) -> Result<Item> {
        let call = self.rest.starts_with(char::is_alphabetic).then(|| call_length(self.rest)).flatten();
        let close = [('[', ']'), ('(', ')'), ('{', '}')]
            .into_iter()
            .find(|pair| self.rest.starts_with(pair.0))
            .map(|pair| pair.1);
        if call.is_none() && close.is_none() {
            let item = Item::Scalar(if depth == 0 { Err(self.unexpected()) } else { self.scalar() }?);
            return self.draft.meter.hold(item.bytes()).map(|()| item);
        } else if depth == MAX_NESTING {
            return Err(self.error(format!("brackets are nested past the limit of {MAX_NESTING}")));
        }
        self.rest = &self.rest[call.unwrap_or(1)..];
        if close == Some(')') {
            self.has_tuples = outer != close;
        }
        match close {
            Some('}') if is_key(self.rest.trim_start()) => self.object(depth + 1),
            Some(_) => self.list(close, depth + 1),
            None => {
                let argument = self.skip_gap().and_then(|_| self.value(None, depth + 1))?;
                self.skip_settings().map(|()| argument)
            }
        }
    }

    /// Passes over `, dtype=uint8` and the like, and the call's closing bracket.
    fn skip_settings(&mut self) -> Result<()> {
        let mut depth = 1;
        let end = self.rest.bytes().position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        let (settings, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if settings.trim_start_matches([',', ' ', '\n']).starts_with(|symbol: char| !symbol.is_alphabetic()) {
            return Err(
                self.error(format!("expected only settings such as `dtype` after the array, not {}", quoted(settings)))
            );
        }
        self.rest = rest;
        self.closes(Some(')')).map(drop)
    }

    /// A string, a number or a word. Only a plain integer becomes a number, so that no digit is lost and `010` may be a row.
    fn scalar(&mut self) -> Result<Scalar> {
        let (text, rest) = self.rest.split_at(string_length(self.rest).unwrap_or(word(self.rest).len()));
        let scalar = match text.strip_prefix('-').unwrap_or(text).as_bytes() {
            _ if text.is_empty() || rest.starts_with('(') => return Err(self.unexpected()),
            [b'"', ..] => Scalar::Text(
                serde_json::from_str(text)
                    .map_err(|_| self.error("the JSON is malformed: a string has a bad escape"))?,
            ),
            [b'\'', ..] => Scalar::Text(text[1..text.len() - 1].into()),
            [b'0'] | [b'1'..=b'9', ..] => text.parse().map_or_else(|_| Scalar::Text(text.into()), Scalar::Whole),
            _ => constant(text).unwrap_or_else(|| Scalar::Text(text.into())),
        };
        self.rest = rest;
        self.draft.meter.tick(6 + text.len()).map(|()| scalar)
    }

    fn unexpected(&self) -> Error {
        self.error(format!("expected a list's values, not {}", quoted(self.rest.lines().next().unwrap_or_default())))
    }
}
