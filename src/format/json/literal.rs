//! Lists as Python, NumPy, C, JavaScript and MATLAB write them, translated into JSON line for line.
//!
//! Every kind of bracket becomes a list, commas are supplied, bare words become strings, and `array(...)` goes.

use crate::error::{Result, quoted};
use crate::format::draft::Draft;
use crate::format::excerpt::Excerpt;
use crate::format::limits::MAX_NESTING;
use crate::format::text_grid;

/// The starts of the names of functions that leave their first argument as it is, such as `np.array` and `int64`.
const CONVERSIONS: [&str; 12] =
    ["array", "asarray", "matrix", "tensor", "list", "set", "frozenset", "tuple", "int", "uint", "float", "bool"];

pub(super) struct Json {
    pub text: String,
    /// Whether round brackets stood inside brackets of another kind or on their own, as coordinates' do.
    pub has_tuples: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    List(char),
    Object,
    Call,
}

struct Translator<'a> {
    source: Excerpt<'a>,
    rest: &'a str,
    json: String,
    open: Vec<Open>,
    /// Whether a value has just ended, so that a comma must come before another.
    is_after_value: bool,
    /// Whether one pair of brackets holds all the rows, with line ends or semicolons between them.
    is_flat: bool,
    is_row_ended: bool,
    outermost_values: usize,
    has_tuples: bool,
}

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

fn constant(word: &str) -> Option<&'static str> {
    let name = word.strip_prefix("np.").unwrap_or(word).trim_end_matches('_');
    let constants = [("true", "true"), ("false", "false"), ("null", "null"), ("none", "null")];
    constants.into_iter().find_map(|(spelling, json)| name.eq_ignore_ascii_case(spelling).then_some(json))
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

pub(super) fn as_json(source: Excerpt<'_>, draft: &mut Draft) -> Result<Json> {
    let count = |wanted: &[u8]| source.text.bytes().filter(|byte| wanted.contains(byte)).take(2).count();
    let is_flat = count(b"[{") == 1 && count(b"\"'(:=") == 0;
    let mut translator = Translator {
        source,
        rest: source.text,
        // The space becomes a bracket if several lists stand side by side.
        json: String::from(" "),
        open: Vec::new(),
        is_after_value: false,
        is_flat,
        is_row_ended: false,
        outermost_values: 0,
        has_tuples: false,
    };
    while let Some(symbol) = translator.rest.chars().next() {
        let length = translator.take(symbol, draft)?;
        translator.rest = &translator.rest[length..];
        draft.meter.tick_using(2 + length, || translator.json.len() as u64)?;
    }
    let Translator { mut json, open, outermost_values, has_tuples, .. } = translator;
    if !open.is_empty() {
        return Err(source.error(source.text.trim_end().len(), "the list is cut off: a bracket is never closed"));
    } else if outermost_values > 1 {
        json.replace_range(..1, "[");
        json.push(']');
    }
    draft.meter.hold(json.len() as u64)?;
    Ok(Json { text: json, has_tuples })
}

impl Translator<'_> {
    /// Translates what starts with `symbol`, and returns its length.
    fn take(&mut self, symbol: char, draft: &mut Draft) -> Result<usize> {
        let (rest, source) = (self.rest, self.source);
        let fault = |cause: String| source.error(source.text.len() - rest.len(), cause);
        match symbol {
            '\n' | ';' => {
                self.is_row_ended = self.is_flat && self.is_after_value && !self.open.is_empty();
                self.json.extend(Some(symbol).filter(|&symbol| symbol == '\n'));
            }
            ',' if self.open.last() == Some(&Open::Call) => return self.skip_arguments().map_err(fault),
            ',' if rest[1..].trim_start_matches(' ').starts_with(',') && !self.open.is_empty() => {
                return Err(fault("a value is missing between two commas".into()));
            }
            _ if symbol == ',' || symbol.is_whitespace() => {}
            ':' | '=' if self.open.last() == Some(&Open::Object) => {
                self.json.push(':');
                self.is_after_value = false;
            }
            '[' | '(' | '{' => {
                if symbol == '(' {
                    self.has_tuples = self.open.last() != Some(&Open::List('('));
                }
                let is_object = symbol == '{' && is_key(rest[1..].trim_start());
                self.begin(if is_object { Open::Object } else { Open::List(symbol) }).map_err(fault)?;
            }
            ']' | ')' | '}' => self.end(symbol).map_err(fault)?,
            '#' | '/' | '!' if is_comment(rest) => {
                let comment = rest.lines().next().unwrap_or_default();
                let line = || source.line_at(source.text.len() - rest.len());
                draft.comment_or_rule(comment.trim_start_matches(['#', '/', '!']), line)?;
                return Ok(comment.len());
            }
            _ => return self.value().map_err(fault),
        }
        Ok(symbol.len_utf8())
    }

    fn start_value(&mut self) {
        if std::mem::take(&mut self.is_row_ended) {
            self.json.push_str("],[");
            self.outermost_values += 1;
        } else if self.is_after_value {
            self.json.push(',');
        }
        self.outermost_values += usize::from(self.open.iter().all(|&open| open == Open::Call));
    }

    fn begin(&mut self, open: Open) -> Result<(), String> {
        if self.open.len() == MAX_NESTING {
            return Err(format!("brackets are nested past the limit of {MAX_NESTING}"));
        } else if open != Open::Call {
            self.start_value();
            self.json.push(if open == Open::Object { '{' } else { '[' });
            self.is_after_value = false;
        }
        self.open.push(open);
        Ok(())
    }

    fn end(&mut self, bracket: char) -> Result<(), String> {
        match (self.open.pop(), bracket) {
            (Some(Open::Call), ')') => return Ok(()),
            (Some(Open::Object), '}') => self.json.push('}'),
            (Some(Open::List('[')), ']') | (Some(Open::List('(')), ')') | (Some(Open::List('{')), '}') => {
                self.json.push(']');
            }
            _ => return Err(format!("this `{bracket}` closes no bracket of its kind")),
        }
        (self.is_after_value, self.is_row_ended) = (true, false);
        Ok(())
    }

    /// Passes over `, dtype=uint8` and the like, up to the call's closing bracket.
    fn skip_arguments(&mut self) -> Result<usize, String> {
        let mut depth = 1;
        let end = self.rest.bytes().position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        let arguments = &self.rest[..end.ok_or("the list is cut off: a bracket is never closed")?];
        if arguments.trim_start_matches([',', ' ', '\n']).starts_with(|symbol: char| !symbol.is_alphabetic()) {
            return Err(format!("expected only settings such as `dtype` after the array, not {}", quoted(arguments)));
        }
        self.json.extend(arguments.matches('\n'));
        Ok(arguments.len())
    }

    /// Translates a string, a number or a word, and returns its length.
    fn value(&mut self) -> Result<usize, String> {
        let (rest, word) = (self.rest, word(self.rest));
        let length = string_length(rest).unwrap_or(word.len());
        if let Some(length) = word.starts_with(char::is_alphabetic).then(|| call_length(rest)).flatten() {
            return self.begin(Open::Call).map(|()| length);
        } else if length == 0 || self.open.is_empty() || rest[length..].starts_with('(') {
            return Err(format!("expected a list's values, not {}", quoted(rest.lines().next().unwrap_or_default())));
        }
        self.start_value();
        self.is_after_value = true;
        let is_key = self.open.last() == Some(&Open::Object) && is_key(rest);
        let digits = word.strip_prefix('-').unwrap_or(word);
        let is_whole = matches!(digits.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) && word.parse::<i64>().is_ok();
        // Other numbers stay strings, so that none loses digits and `010` may be a row.
        let (text, is_string) = match constant(word) {
            _ if rest.starts_with('"') => (&rest[..length], false),
            _ if rest.starts_with('\'') => (&rest[1..length - 1], true),
            Some(constant) if !is_key => (constant, false),
            _ => (word, is_key || !is_whole),
        };
        if is_string {
            self.json.push_str(&serde_json::to_string(text).expect("any text has a JSON form"));
        } else {
            self.json.push_str(text);
        }
        Ok(length)
    }
}
