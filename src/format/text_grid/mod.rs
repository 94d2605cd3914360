//! Plaintext (`.cells`) and every other grid drawn in text: packed, spaced, CSV or a printed array.
//!
//! Reading goes in steps. Lines are cut into one symbol a cell, the heading (titles, a size line, column
//! names) is set apart, the remaining rows are squared up, and their two symbols are told apart.

mod heading;
mod layout;
mod symbols;

use super::canvas::Canvas;
use super::draft::Draft;
use super::limits::MAX_GRID_ROWS;
use super::source::Source;
use crate::error::{Error, Result};
use crate::pattern::Cells;
use layout::Separator;
use symbols::{Alphabet, BLANK, UNKNOWN};

/// Stands in a row for a field that is no symbol.
const STRANGE: char = char::REPLACEMENT_CHARACTER;

struct Row<'a> {
    line: usize,
    text: &'a str,
    /// One character a cell.
    symbols: String,
}

impl Row<'_> {
    fn width(&self) -> usize {
        self.symbols.chars().count()
    }

    fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    fn filled(&self) -> impl Iterator<Item = char> + '_ {
        self.symbols.chars().filter(|&symbol| symbol != BLANK)
    }
}

pub(super) fn read(source: Source<'_>, draft: &mut Draft) -> Result<()> {
    let plaintext = source.text.trim_start().starts_with('!');
    let (mut lines, mut has_content) = (Vec::new(), false);
    for line in source.lines() {
        match line.text.trim_start().strip_prefix('!') {
            Some(comment) => {
                draft.remark(comment, line.number)?;
                lines.truncate(if has_content { lines.len() } else { 0 });
            }
            None => {
                has_content |= !line.text.trim().is_empty();
                lines.extend(layout::array_rows(line.text).take(MAX_GRID_ROWS + 1).map(|text| (line.number, text)));
            }
        }
        if lines.len() > MAX_GRID_ROWS {
            return Err(line.fault(format!("a text grid is past the limit of {MAX_GRID_ROWS} rows")));
        }
    }
    let separator = Separator::of(&lines);
    let mut rows: Vec<_> = lines.iter().map(|&(line, text)| Row { line, text, symbols: separator.cut(text) }).collect();
    while rows.last().is_some_and(|row| row.is_blank() && !separator.is_in(row.text)) {
        rows.pop();
    }
    let size = heading::remove(&mut rows, separator, plaintext, draft)?;
    if rows.is_empty() {
        return Err(Error::input(
            "no cells found: this is not RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode or a text grid",
        ));
    }
    if let Some(row) = rows.iter().find(|row| row.symbols.contains(STRANGE)) {
        return Err(heading::likely_alphabet(&rows).stranger(row.line, separator.strange_field(row.text)));
    }
    let alphabet = Alphabet::of(&rows, plaintext)?;
    layout::square_up(&mut rows, separator, &alphabet)?;
    let found = (rows.iter().map(Row::width).max().unwrap_or(0), rows.len());
    let (width, height) = size.map_or(Ok(found), |size| size.check(found, &rows))?;
    draft.declared = Some((width as u64, height as u64));

    let is_live = |symbol| symbol != BLANK && symbol != UNKNOWN && Some(symbol) != alphabet.dead;
    draft.cells = paint(&rows, is_live)?;
    if rows.iter().any(|row| row.symbols.contains(UNKNOWN)) {
        draft.unspecified = paint(&rows, |symbol| symbol == UNKNOWN)?;
    }
    Ok(())
}

fn paint(rows: &[Row], wanted: impl Fn(char) -> bool) -> Result<Cells> {
    let mut canvas = Canvas::default();
    for row in rows {
        for symbol in row.symbols.chars() {
            canvas.append(u64::from(wanted(symbol)), 1);
        }
        canvas.next_row(1).map_err(|cause| Error::at_line(row.line, cause))?;
    }
    Ok(canvas.finish())
}
