//! Plaintext (`.cells`) and every other grid drawn in text: packed, spaced, CSV or a printed array.
//!
//! Reading goes in steps. Lines are cut into one symbol a cell, the heading (titles, a size line, column
//! names) is set apart, the remaining rows are squared up, and their two symbols are told apart.

mod heading;
mod layout;
mod row;
mod symbols;

use super::canvas::Canvas;
use super::draft::Draft;
use super::excerpt::Excerpt;
use super::limits::MAX_GRID_ROWS;
use crate::error::{Error, Result};
use crate::meter::Meter;
use crate::pattern::Cells;
use layout::Separator;
use row::{BLANK, Row, STRANGE};
use symbols::{Alphabet, UNKNOWN};

pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let meter = draft.meter;
    let plaintext = source.text.trim_start().starts_with('!');
    let (mut lines, mut has_content) = (Vec::new(), false);
    for line in source.lines() {
        meter.tick_using(line.text.len() + 1, || size_of_val(&lines[..]) as u64)?;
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
    let mut rows = Vec::new();
    for (line, text) in lines {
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
        return Err(Error::input(
            "no cells found: this is not RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode or a text grid",
        ));
    }
    if let Some(row) = rows.iter().find(|row| row.symbols.contains(STRANGE)) {
        return Err(heading::likely_alphabet(&rows).stranger(row.line, separator.strange_field(row.text)));
    }
    let alphabet = Alphabet::of(&rows, plaintext, meter)?;
    layout::square_up(&mut rows, separator, &alphabet)?;
    let found = (rows.iter().map(Row::width).max().unwrap_or(0), rows.len());
    let (width, height) = size.map_or(Ok(found), |size| size.check(found, &rows))?;
    draft.declared = Some((width as u64, height as u64));

    let is_live = |symbol| symbol != BLANK && symbol != UNKNOWN && Some(symbol) != alphabet.dead;
    draft.cells = paint(&rows, meter, is_live)?;
    if rows.iter().any(|row| row.symbols.contains(UNKNOWN)) {
        draft.unspecified = paint(&rows, meter, |symbol| symbol == UNKNOWN)?;
    }
    Ok(())
}

fn paint(rows: &[Row], meter: &Meter, wanted: impl Fn(char) -> bool) -> Result<Cells> {
    let mut canvas = Canvas::new(meter);
    rows.iter().try_for_each(|row| canvas.row(row.symbols.chars().map(&wanted)))?;
    Ok(canvas.finish())
}
