//! What stands above a text grid: titles, comments, a size line and column names.
//!
//! A damaged first row must not pass for a title, so a line is one only if it is unlike the rows below.

use crate::error::{Error, Result};
use crate::format::draft::{Draft, labelled_rule};
use crate::format::limits::MAX_SIDE;
use crate::format::options::Meaning;

use super::layout::Separator;
use super::row::{BLANK, Row};
use super::symbols::{self, Alphabet};

/// A line that gives a side stands within this many of the top.
const LONGEST_HEADING: usize = 32;

/// A line of two numbers: the grid's sides, in either order.
pub(super) struct Size {
    line: usize,
    sides: (usize, usize),
}

impl Size {
    /// The grid's width and height, given those that its rows reach.
    pub fn check(&self, (width, height): (usize, usize), rows: &[Row]) -> Result<(usize, usize)> {
        let (a, b) = self.sides;
        let is_ragged = rows.iter().any(|row| row.width() < width);
        let fits = |&(w, h): &(usize, usize)| h == height && (w == width || (is_ragged && w > width));
        [(a, b), (b, a)].into_iter().find(fits).ok_or_else(|| {
            Error::at_line(
                self.line,
                format!("the size line says {a} by {b}, but the grid is {width} wide and {height} high"),
            )
        })
    }
}

/// The symbols of the lowest rows, which are the least likely to be titles.
pub(super) fn likely_alphabet(rows: &[Row], meaning: Meaning) -> Alphabet {
    let mut alphabet = Alphabet::given(meaning);
    for row in rows.iter().rev().filter(|row| row.filled().all(symbols::is_cell)) {
        for symbol in row.filled() {
            if !alphabet.has(symbol) {
                alphabet.admit(symbol);
            }
        }
        if alphabet.dead.is_some() && alphabet.live.is_some() {
            break;
        }
    }
    alphabet
}

/// Moves titles and comments from `rows` to `draft`, and returns the size line if there is one.
pub(super) fn remove(
    rows: &mut Vec<Row>,
    separator: Separator,
    plaintext: bool,
    draft: &mut Draft,
) -> Result<Option<Size>> {
    let alphabet = likely_alphabet(rows, draft.meaning);
    let Some(last) = rows.iter().rfind(|row| !row.is_blank()) else { return Ok(None) };
    let width = last.filled().count();
    let (mut start, mut size, mut has_index, mut sides_end) = (0, None, false, 0);
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_blank()) {
        draft.meter.tick(row.text.len() + 16)?;
        let is_last = row.line == last.line;
        let is_like_rows = row.filled().all(|symbol| alphabet.has(symbol));
        if row.line <= sides_end {
            // The second of two sides.
        } else if row.text.trim() == "#" && rows.get(index + 1).is_some_and(|next| is_comment(next, &alphabet)) {
            // An empty line of a comment.
        } else if is_comment(row, &alphabet) {
            draft.hash_line(row.text.trim(), row.line)?;
        } else if is_last || (is_like_rows && row.filled().count() == width) {
            break;
        } else if let Some(corner_is_empty) = column_numbers(row, separator) {
            draft.leave_unread("its column numbers");
            has_index = corner_is_empty || row.width() + 1 == width;
        } else if let Some(line) =
            (index < LONGEST_HEADING).then(|| lone_sides(&rows[index..], &alphabet, width)).flatten()
        {
            draft.leave_unread("its size line");
            sides_end = line;
        } else if let Some(sides) = sides(row.text).filter(|_| size.is_none() && width != 2 || !is_like_rows) {
            size = Some(Size { line: row.line, sides });
        } else if is_title(row, &alphabet, separator, width) {
            has_index |= separator.is_in(row.text) && row.symbols.starts_with(BLANK);
            if !row.text.starts_with("sep=") {
                draft.title(row.text.trim_end_matches([',', ';']), row.line)?;
            }
        } else {
            break;
        }
        start = index + 1;
    }
    // In plaintext, an empty line is a row even at the top.
    if !plaintext || start > 0 {
        start += rows[start..].iter().take_while(|row| row.is_blank() && !separator.is_in(row.text)).count();
    }
    rows.drain(..start);
    for row in rows.extract_if(.., |row| is_comment(row, &alphabet)) {
        draft.comment_or_rule(row.text.trim().trim_start_matches('#'), || row.line)?;
    }
    if has_index {
        remove_index(rows, separator);
    }
    Ok(size)
}

fn is_comment(row: &Row, alphabet: &Alphabet) -> bool {
    let Some(rest) = row.text.trim_start().strip_prefix('#') else { return false };
    let is_word = |symbol: char| symbol.is_alphabetic() && !alphabet.has(symbol);
    // A row with a stray letter still starts with cells, and a spreadsheet's `#N/A` is a damaged cell.
    let starts_like_text = rest.trim_start_matches(['#', ' ']).starts_with(|symbol| !alphabet.has(symbol));
    let cells = row.filled().filter(|&symbol| alphabet.has(symbol)).count();
    let is_mostly_cells = cells > 1 && 2 * cells > row.filled().count();
    (rest.contains(is_word) && starts_like_text && !is_mostly_cells) || (rest.trim().is_empty() && !alphabet.has('#'))
}

fn is_title(row: &Row, alphabet: &Alphabet, separator: Separator, width: usize) -> bool {
    let text = row.text.trim();
    let length = row.filled().count();
    let cells = row.filled().filter(|&symbol| alphabet.has(symbol)).count();
    if cells == 0 && text.chars().all(|symbol| "-=_~".contains(symbol)) {
        // A line drawn under a title.
        return true;
    }
    // A row in one unknown symbol is still a row.
    let mut letters = text.chars().filter(|&symbol| symbol.is_alphabetic() && !symbols::is_cell(symbol));
    let has_words = letters.next().is_some_and(|first| letters.any(|other| other != first));
    if labelled_rule(text).is_some() {
        return true;
    } else if separator != Separator::None && length == width {
        // Column names. A row of failed values, such as `NaN`, repeats itself.
        let mut names = separator.fields(text);
        let is_varied = names.next().is_some_and(|first| width == 1 || names.any(|name| name != first));
        return cells == 0 && is_varied && text.contains(char::is_alphabetic);
    }
    let is_number = length != width && cells == 0 && text.contains(|symbol: char| matches!(symbol, '2'..='9'));
    let starts_dead = row.filled().next() == alphabet.dead;
    (has_words || is_number) && !starts_dead && (2 * cells < length || (2 * cells == length && length + 1 < width))
}

/// Finds a size that is written one number to a line: the height alone, or both sides. Returns its last line.
fn lone_sides(rows: &[Row], alphabet: &Alphabet, width: usize) -> Option<usize> {
    // A ragged grid may have such a row, but a table may not.
    let side = |row: &Row| {
        let is_row =
            row.filled().all(|symbol| alphabet.has(symbol)) && (alphabet.dead != Some('0') || row.width() == width);
        let text = row.text.trim().trim_end_matches([',', ';']);
        text.parse::<usize>().ok().filter(|_| !is_row && !text.starts_with('0'))
    };
    let first = side(&rows[0])?;
    let mut below = rows[1..].iter().filter(|row| !row.is_blank()).peekable();
    let second = below.next_if(|row| side(row).is_some());
    let height = below.count();
    match second {
        Some(row) => [(width, height), (height, width)].contains(&(first, side(row)?)).then_some(row.line),
        None => (first == height).then_some(rows[0].line),
    }
}

/// The numbers of a line such as `8 15`, `8,15` or `15x8`.
fn sides(text: &str) -> Option<(usize, usize)> {
    let mut words = text.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let mut side = || words.next()?.parse().ok().filter(|&side: &usize| side > 0 && side as u64 <= MAX_SIDE);
    Some((side()?, side()?)).filter(|_| words.next().is_none())
}

/// Whether a line numbers the columns, as pandas does; if so, whether it leaves room for row numbers.
fn column_numbers(row: &Row, separator: Separator) -> Option<bool> {
    let fields = separator.fields(row.text);
    let corner_is_empty = fields.clone().next()?.trim_matches('"').is_empty();
    let numbers = fields.skip(corner_is_empty.into());
    (numbers.clone().nth(2).is_some() && is_numbering(numbers)).then_some(corner_is_empty)
}

fn is_numbering<'a>(fields: impl Iterator<Item = &'a str> + Clone) -> bool {
    let counts_from =
        |first: usize| fields.clone().zip(first..).all(|(field, n)| field.trim_matches([' ', '"']).parse() == Ok(n));
    counts_from(0) || counts_from(1)
}

fn remove_index(rows: &mut [Row], separator: Separator) {
    if is_numbering(rows.iter().filter_map(|row| separator.fields(row.text).next())) {
        for row in rows {
            row.symbols = row.symbols.chars().skip(1).collect();
        }
    }
}
