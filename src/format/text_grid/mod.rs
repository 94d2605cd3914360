//! Plaintext (`.cells`) and every other grid drawn in text: packed, spaced or CSV.
//!
//! Reading goes in steps. Lines are cut into one symbol a cell, the heading (titles, a size line, column
//! names) is set apart, the remaining rows are squared up, and their two symbols are told apart.

mod heading;
mod layout;
mod row;
mod symbols;

use super::canvas::Canvas;
use super::draft::{Draft, labelled};
use super::excerpt::Excerpt;
use super::limits::MAX_GRID_ROWS;
use crate::error::{Error, Result};
use crate::meter::Meter;
use crate::pattern::Cells;
use layout::Separator;
pub(super) use row::Row;
use row::{BLANK, INVALID};
use symbols::{Alphabet, UNKNOWN};
pub(super) use symbols::{is_cell, of_field as symbol_of};

pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let meter = draft.meter;
    let plaintext = source.text.trim_start().starts_with('!');
    let (mut lines, mut has_content) = (Vec::new(), false);
    for line in source.lines() {
        meter.tick_using(line.text.len() + 1, || size_of_val(&lines[..]) as u64)?;
        match line.text.trim_start().strip_prefix('!') {
            Some(comment) if has_content && draft.name.is_some() && labelled(comment, "name").is_some() => {
                draft.leave_pattern(line.number);
                break;
            }
            Some(comment) => {
                draft.title(comment, line.number)?;
                lines.truncate(if has_content { lines.len() } else { 0 });
            }
            None => {
                has_content |= !line.text.trim().is_empty();
                lines.push((line.number, line.text));
            }
        }
        if lines.len() > MAX_GRID_ROWS {
            return Err(line.error(format!("a text grid is past the limit of {MAX_GRID_ROWS} rows")));
        }
    }
    let separator = Separator::of(&lines);
    let mut rows = Vec::new();
    for &(line, text) in &lines {
        // A row has its symbols and its place in two lists, and a copy of the symbols is made on the way.
        meter.afford(2 * text.len() as u64)?;
        let symbols = separator.cut(text);
        meter.hold((symbols.capacity() + 2 * size_of::<Row>()) as u64)?;
        meter.tick(text.len())?;
        rows.push(Row { line, text, symbols });
    }
    while rows.last().is_some_and(|row| row.is_blank() && !separator.is_in(row.text)) {
        rows.pop();
    }
    let size = heading::remove(&mut rows, separator, plaintext, draft)?;
    if rows.is_empty() {
        return Err(Error::input("no cells found: there are only titles and comments"));
    }
    if let Some(row) = rows.iter().find(|row| row.symbols.contains(INVALID)) {
        return Err(
            heading::likely_alphabet(&rows, draft.meaning).unknown_symbol(row.line, separator.invalid_field(row.text))
        );
    }
    let alphabet = Alphabet::of(&rows, plaintext, draft.meaning, meter)?;
    layout::square_up(&mut rows, separator, &alphabet)?;
    if alphabet.dead.is_none() && separator == Separator::None {
        layout::restore_border(&mut rows, &lines);
    }
    if size.is_some() {
        draft.leave_unread("its size line");
    }
    if plaintext && rows.iter().any(|row| !row.filled().all(|symbol| alphabet.has(symbol))) {
        draft.leave_unread("the marks on its cells");
    }
    let found = (rows.iter().map(Row::width).max().unwrap_or(0), rows.len());
    let size = size.map_or(Ok(found), |size| size.check(found, &rows))?;
    finish(&rows, size, &alphabet, draft)
}

/// Reads rows that another format has cut into cells. Only `packed` ones, which were strings, may be ragged.
pub(super) fn read_rows(mut rows: Vec<Row>, packed: bool, draft: &mut Draft) -> Result<()> {
    let alphabet = Alphabet::of(&rows, false, draft.meaning, draft.meter)?;
    if packed {
        layout::square_up(&mut rows, Separator::None, &alphabet)?;
    } else {
        layout::check_table(&rows, alphabet.dead)?;
    }
    match rows.iter().map(Row::width).max() {
        Some(width @ 1..) => finish(&rows, (width, rows.len()), &alphabet, draft),
        _ => Err(Error::input("no cells found: the rows are empty")),
    }
}

fn finish(rows: &[Row], (width, height): (usize, usize), alphabet: &Alphabet, draft: &mut Draft) -> Result<()> {
    draft.declared = Some((width as u64, height as u64));
    let is_live = |symbol| symbol != BLANK && symbol != UNKNOWN && Some(symbol) != alphabet.dead;
    draft.cells = paint(rows, draft.meter, is_live)?;
    if rows.iter().any(|row| row.symbols.contains(UNKNOWN)) {
        draft.unspecified = paint(rows, draft.meter, |symbol| symbol == UNKNOWN)?;
    }
    Ok(())
}

fn paint(rows: &[Row], meter: &Meter, wanted: impl Fn(char) -> bool) -> Result<Cells> {
    let mut canvas = Canvas::new(meter);
    rows.iter().try_for_each(|row| canvas.row(row.symbols.chars().map(&wanted)))?;
    Ok(canvas.finish())
}
