//! David Bell's dbLife: comments after `!`, then rows of `.` and `O` in which a symbol may follow a count.
//!
//! A line such as `5k10h@!` comes before the rows, and moves their corner up (`k`) and left (`h`).

use super::canvas::Canvas;
use super::draft::Draft;
use super::excerpt::{Excerpt, with_line};
use super::limits::MAX_SIDE;
use crate::error::{Error, Result, quoted};

pub(super) fn is_dblife(source: Excerpt<'_>) -> bool {
    let is_counted = |row: &str| {
        row.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'O'))
            && row.contains('O')
            && row.as_bytes().windows(2).any(|pair| matches!(pair, [b'2'..=b'9', b'.' | b'O']))
    };
    let mut rows = source.content().map(|line| line.text.trim());
    // Plaintext spells every cell out, so a stray digit in it leaves some `OO` or `..` that dbLife would have counted.
    let is_spelt_out = |row: &str| row.contains("OOO") || row.contains("...");
    rows.clone().next().is_some_and(is_move)
        || (source.text.trim_start().starts_with('!') && !rows.clone().any(is_spelt_out) && rows.any(is_counted))
}

fn is_move(line: &str) -> bool {
    let moves = line.strip_suffix("@!").or(line.strip_suffix('@'));
    moves.is_some_and(|moves| {
        moves.ends_with(['h', 'j', 'k', 'l']) && moves.bytes().all(|byte| b"0123456789hjkl".contains(&byte))
    })
}

pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let (mut canvas, mut has_rows) = (Canvas::new(draft.meter), false);
    for line in source.before(source.text.trim_end().len()).lines() {
        let text = line.text.trim();
        let done = match text.strip_prefix('!') {
            Some(comment) => draft.title(comment, line.number),
            None if text.is_empty() && !has_rows => Ok(()),
            None if is_move(text) && !has_rows => {
                corner(text).map(|(x, y)| draft.position = Some((x.into(), y.into())))
            }
            None => {
                has_rows = true;
                row(text, &mut canvas)
            }
        };
        done.map_err(|error| with_line(error, || line.number))?;
    }
    draft.written = canvas.extent();
    draft.cells = canvas.finish();
    Ok(())
}

/// Each symbol of a line, with its count.
fn runs(text: &str) -> impl Iterator<Item = Result<(u64, char)>> {
    text.split_inclusive(|symbol: char| !symbol.is_ascii_digit()).map(|run| {
        let (digits, symbol) = run.split_at(run.trim_end_matches(|symbol: char| !symbol.is_ascii_digit()).len());
        let Some(symbol) = symbol.chars().next() else {
            return Err(Error::input(format!("the count {} has no symbol after it", quoted(digits))));
        };
        let count = if digits.is_empty() { Some(1) } else { digits.parse().ok().filter(|&count| count <= MAX_SIDE) };
        Ok((count.ok_or_else(|| Error::input(format!("a count is past the limit of {MAX_SIDE}")))?, symbol))
    })
}

fn corner(moves: &str) -> Result<(i128, i128)> {
    runs(moves).try_fold((0, 0), |(x, y), run| {
        let (count, symbol) = run?;
        let along = |forward, back| i128::from(count) * (i128::from(symbol == forward) - i128::from(symbol == back));
        Ok((x + along('l', 'h'), y + along('j', 'k')))
    })
}

fn row(text: &str, canvas: &mut Canvas) -> Result<()> {
    for run in runs(text) {
        match run? {
            (count, symbol @ ('.' | 'O')) => canvas.run(symbol == 'O', count)?,
            (_, other) => {
                let other = quoted(&other.to_string());
                return Err(Error::input(format!("dbLife's command {other} is not supported among the rows")));
            }
        }
        canvas.tick(4)?;
    }
    canvas.next_row(1)
}
