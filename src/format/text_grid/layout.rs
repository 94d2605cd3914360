//! How a text grid is laid out: its separators, indentation, blank lines and ragged ends.

use crate::error::{Error, Result};

use super::row::{BLANK, INVALID, Row};
use super::symbols::{self, Alphabet};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// A character a cell. Spaces are kept, since only the whole grid tells what they mean.
    None,
    /// Numbers with spaces between them.
    Spaces,
    Mark(char),
}

impl Separator {
    pub fn of(lines: &[(usize, &str)]) -> Self {
        let content = || lines.iter().map(|&(_, text)| text).filter(|text| !text.trim().is_empty());
        // Titles come first, so the last line is the surest sample of a row.
        let Some(last) = content().next_back() else { return Self::None };
        let is_usual =
            |mark| last.contains(mark) || 2 * content().filter(|text| text.contains(mark)).count() > content().count();
        if let Some(mark) = [',', ';', '|'].into_iter().find(|&mark| is_usual(mark)) {
            return Self::Mark(mark);
        }
        let is_number = |field: &str| matches!(symbols::of_field(field), Some('0' | '1' | symbols::FULL));
        // A printed data frame numbers its columns, and its rows in front.
        let has_row_numbers = |field: &str| {
            field.parse::<usize>().is_ok() && content().any(|text| text.split_whitespace().take(3).eq(["0", "1", "2"]))
        };
        let is_numbered = |(column, field): (usize, &str)| is_number(field) || (column == 0 && has_row_numbers(field));
        let tabs_indent = last.trim().chars().count() > 1 && !last.trim().contains('\t');
        if is_usual('\t') && !tabs_indent {
            Self::Mark('\t')
        } else if last.split_whitespace().count() > 1 && last.split_whitespace().enumerate().all(is_numbered) {
            Self::Spaces
        } else {
            Self::None
        }
    }

    pub fn is_in(self, text: &str) -> bool {
        matches!(self, Self::Mark(mark) if text.contains(mark))
    }

    pub fn fields(self, text: &str) -> impl Iterator<Item = &str> + Clone {
        let mark = if let Self::Mark(mark) = self { Some(mark) } else { None };
        let fields = text.split(move |symbol: char| mark.map_or(symbol.is_whitespace(), |mark| symbol == mark));
        fields.filter(move |field| mark.is_some() || !field.is_empty())
    }

    /// One symbol for each cell of a line.
    pub fn cut(self, text: &str) -> String {
        match self {
            Self::None => text.trim_end().replace(char::is_whitespace, " "),
            _ => self.fields(text).map(|field| symbols::of_field(field).unwrap_or(INVALID)).collect(),
        }
    }

    /// The first field of a line that is no symbol.
    pub fn invalid_field(self, text: &str) -> &str {
        self.fields(text).find(|field| symbols::of_field(field).is_none()).unwrap_or(text).trim()
    }
}

/// Leaves exactly the grid's cells in `rows`.
pub(super) fn square_up(rows: &mut Vec<Row>, separator: Separator, alphabet: &Alphabet) -> Result<()> {
    // With no symbol for dead cells, blanks are the dead cells.
    let Some(dead) = alphabet.dead else {
        if separator != Separator::None {
            rows.retain(|row| !row.is_blank() || separator.is_in(row.text));
        }
        return Ok(());
    };
    let spaced = match separator {
        Separator::None => remove_spaces(rows, dead)?,
        _ => true,
    };
    let is_table = separator != Separator::None || dead == '0';
    if is_table || (spaced && is_rectangle(rows)) {
        rows.retain(|row| !row.is_blank());
    }
    if is_table {
        remove_empty_edges(rows);
        check_table(rows, Some(dead))?;
    }
    Ok(())
}

/// Puts back the spaces that were trimmed from around a grid whose dead cells are spaces. `lines` are all of the text's.
///
/// A line of spaces is a row if it is as long as the others. Spaces at the ends of rows are cells if there is such a
/// row, or if they make all rows equally long. Otherwise they were left there by accident.
pub(super) fn restore_border<'a>(rows: &mut Vec<Row<'a>>, lines: &[(usize, &'a str)]) {
    let (Some(first), Some(last)) = (rows.first().map(|row| row.line), rows.last().map(|row| row.line)) else { return };
    let (width, height) = (rows.iter().map(Row::width).max().unwrap_or(0), rows.len());
    let is_border = |(_, text): &&(usize, &str)| text.len() >= width && text.bytes().all(|byte| byte == b' ');
    let as_row = |&(line, text): &(usize, &'a str)| Row { line, text, symbols: String::new() };
    let above = lines.iter().rev().skip_while(|line| line.0 >= first).take_while(is_border);
    rows.splice(..0, above.map(as_row));
    rows.extend(lines.iter().skip_while(|line| line.0 <= last).take_while(is_border).map(as_row));
    let lengths = || rows.iter().map(|row| row.text.chars().count()).filter(|&length| length > 0);
    if rows.len() > height || lengths().min() == lengths().max() {
        rows.iter_mut().for_each(|row| row.symbols = row.text.replace(char::is_whitespace, " "));
    }
}

fn is_rectangle(rows: &[Row]) -> bool {
    let mut widths = rows.iter().map(|row| row.filled().count()).filter(|&width| width > 0);
    widths.next().is_none_or(|first| widths.all(|width| width == first))
}

/// Removes indentation and spaces between cells, and says whether there were any of the latter.
fn remove_spaces(rows: &mut [Row], dead: char) -> Result<bool> {
    let spaced = rows.iter().any(|row| row.symbols.trim().contains(BLANK));
    let in_step = |row: &Row, model: &Row| {
        row.symbols.chars().zip(model.symbols.chars()).all(|(a, b)| (a == BLANK) == (b == BLANK))
    };
    let widest = rows.iter().max_by_key(|row| row.width()).expect("there are rows");
    if let Some(row) = rows.iter().find(|row| !in_step(row, widest)).filter(|_| !is_rectangle(rows)) {
        return Err(Error::at_line(
            row.line,
            format!("spaces are uneven, so they may be dead cells or padding; write `{dead}` for every dead cell"),
        ));
    }
    for row in rows {
        row.symbols.retain(|symbol| symbol != BLANK);
    }
    Ok(spaced)
}

/// Removes the columns that a separator at the start or end of every row leaves.
fn remove_empty_edges(rows: &mut [Row]) {
    let margin = |row: &Row| row.symbols.len() - row.symbols.trim_start().len();
    let left = rows.iter().map(margin).min().unwrap_or(0);
    for row in rows {
        row.symbols = row.symbols[left..].trim_end().to_owned();
    }
}

/// A table spells out every cell, so a gap in one is lost data, unless it has no other symbol for a `dead` cell.
pub(super) fn check_table(rows: &[Row], dead: Option<char>) -> Result<()> {
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    for row in rows {
        if let Some((column, dead)) = row.symbols.chars().position(|symbol| symbol == BLANK).zip(dead) {
            let column = column + 1;
            return Err(Error::at_line(
                row.line,
                format!("column {column} is empty; write `{dead}` for a dead cell or `?` for an unspecified one"),
            ));
        } else if row.width() < width {
            return Err(Error::at_line(
                row.line,
                format!("this row has {} cells, and the longest has {width}", row.width()),
            ));
        }
    }
    Ok(())
}
