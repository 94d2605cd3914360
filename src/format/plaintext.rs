//! Writing plaintext (`.cells`), the one format that holds `?`. It is read as any other text grid is.

use std::io::Write;

use super::draft::labelled_rule;
use super::notes;
use super::rule_text::RuleText;
use super::write::Layout;
use crate::error::{Error, Limit, Result};
use crate::{Pattern, Rule};

const MOST_CELLS: u64 = 1 << 28;

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    let layout = Layout::of(pattern)?;
    // A grid needs a cell to be read at all.
    let (width, height) = (layout.width.max(1), layout.height.max(1));
    if width.saturating_mul(height) > MOST_CELLS || height > super::limits::MAX_GRID_ROWS as u64 {
        let known =
            format!("a box of {width}x{height} cells is too large for plaintext; save the pattern as .rle or .mc");
        return Err(Error::gave_up(Limit::Reach, known));
    }
    // The first rule given wins, so that no comment can pass for one.
    let has_rival = pattern.comments.iter().any(|comment| labelled_rule(comment).is_some());
    if pattern.rule() != Rule::LIFE || !pattern.grid().is_plane() || has_rival {
        writeln!(out, "!Rule: {}", RuleText::join(pattern.rule(), pattern.grid()))?;
    }
    notes::write(pattern, ["!Name: ", "!Author: ", "! "], out)?;

    let cells = super::write::cells(pattern)?;
    let placed = |(x, y)| (x + layout.shift.0, y + layout.shift.1);
    let mut live = cells.iter().map(placed).peekable();
    let mut unspecified = pattern.unspecified().iter().map(placed).peekable();
    let mut row = vec![b'\n'; width as usize + 1];
    for y in 0..height as i64 {
        row[..width as usize].fill(b'.');
        while let Some((x, _)) = live.next_if(|cell| cell.1 == y) {
            row[x as usize] = b'O';
        }
        while let Some((x, _)) = unspecified.next_if(|cell| cell.1 == y) {
            row[x as usize] = b'?';
        }
        out.write_all(&row)?;
    }
    Ok(())
}
