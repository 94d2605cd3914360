//! Life 1.02 to 1.06, and Xlife, from which they come: blocks of rows, and lists of coordinates.
//!
//! As in Golly, one reader takes them all. Life 1.06, which only lists coordinates, is written.

use std::io::{self, Write};

use num_traits::ToPrimitive;

use super::draft::{self, Draft};
use super::excerpt::{Excerpt, Line, strip_prefix_any_case};
use super::layout::Layout;
use super::limits::MAX_SIDE;
use super::notes;
use super::rule_text::RuleText;
use crate::Pattern;
use crate::error::{Error, Limit, Result, quoted};
use crate::meter::Meter;
use crate::pattern::{CellsBuilder, Point};

/// About a gigabyte of text.
const MOST_WRITTEN_CELLS: u64 = 1 << 26;

pub(super) fn is_header(line: &str) -> bool {
    strip_prefix_any_case(line, "#life 1.0").is_some()
}

/// Whether a text with no header has Xlife's lines that start a block.
pub(super) fn has_blocks(source: Excerpt<'_>) -> bool {
    let starts_block = |text: &str| matches!(text, "#P" | "#R" | "#A") || text.starts_with("#P ") || is_inclusion(text);
    source.lines().any(|line| starts_block(line.text.trim()))
}

/// Whether a line is one such as `#I :name 10 10`, with which Xlife places a named block or another file.
fn is_inclusion(text: &str) -> bool {
    text.strip_prefix("#I ").is_some_and(|rest| rest.split_whitespace().skip(1).all(|word| word.parse::<i64>().is_ok()))
}

pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let source = draft.first_pattern(source, is_header)?;
    // Xlife counts an empty line within a block as a row. Golly, which reads files with a header, does not.
    let has_empty_rows = !is_header(source.text.trim_start());
    // Spaces in a row are dead cells, beyond those by which the line that starts its block is indented.
    let mut indent = 0;
    let (mut cells, meter) = (CellsBuilder::default(), draft.meter);
    // Cells count from the first position given, which may be far out on the plane.
    let mut origin: Option<Point> = None;
    let (mut next_row, mut shift) = (None, Point::default());
    for line in source.lines() {
        meter.tick_using(4 * line.text.len() + 1, || cells.bytes())?;
        let text = line.text.trim();
        let (tag, rest) = text.split_at_checked(2).unwrap_or((text, ""));
        let spaces = line.text.len() - line.text.trim_start().len();
        if text.starts_with('#') {
            indent = spaces;
        }
        if let Some(version) = strip_prefix_any_case(text, "#life") {
            if !matches!(version.trim(), "1.02" | "1.03" | "1.05" | "1.05b" | "1.06") {
                return Err(line.error(format!(
                    "expected `#Life` and 1.02, 1.03, 1.05 or 1.06 on a line of its own, not {}",
                    quoted(text)
                )));
            }
            continue;
        }
        let is_one_word = rest.starts_with(' ') && rest.split_whitespace().count() == 1;
        match tag {
            "" => next_row = next_row.map(|(left, y)| (left, y + i64::from(has_empty_rows))),
            "#P" if rest.is_empty() => next_row = Some(nearby(Point::default(), &mut origin, line)?),
            "#P" => next_row = Some(nearby(draft::point(rest, line.number)?, &mut origin, line)?),
            "#N" if rest.is_empty() && !draft.has_rule() => draft.set_rule("B3/S23", line.number)?,
            "#N" if rest.is_empty() => {}
            "#R" | "#A" if rest.is_empty() => shift = Point::default(),
            "#R" if draft::is_offset(rest) => shift = draft::point(rest, line.number)?,
            "#U" if is_one_word => draft.set_rule(rest, line.number)?,
            "#B" | "#I" if is_one_word || is_inclusion(text) => {
                return Err(line.error("Xlife's named blocks (`#B`) and inclusions (`#I`) are not supported"));
            }
            "#R" => draft.set_rule(rest, line.number)?,
            "#D" if draft::labelled(rest, "name").is_some() => draft.title(rest, line.number)?,
            _ if text.starts_with('#') => draft.hash_line(text, line.number)?,
            _ if text.starts_with(['.', '*', 'O', 'o']) => {
                let (left, y) = next_row.map_or_else(|| nearby(Point::default(), &mut origin, line), Ok)?;
                for (symbol, x) in text.chars().zip(left + spaces.saturating_sub(indent) as i64..) {
                    meter.tick_using(1, || cells.bytes())?;
                    match symbol {
                        '.' | ' ' => {}
                        '*' | 'O' | 'o' => cells.bits(x, y, 1),
                        _ => {
                            return Err(line.error(format!(
                                "unknown symbol {} in a row of `.` and `*`",
                                quoted(&symbol.to_string())
                            )));
                        }
                    }
                }
                next_row = Some((left, y + 1));
            }
            _ => {
                let (x, y) = draft::point(text, line.number)?;
                let (x, y) = nearby((x + &shift.0, y + &shift.1), &mut origin, line)?;
                cells.bits(x, y, 1);
            }
        }
    }
    (draft.cells, draft.position) = (cells.finish(), origin);
    Ok(())
}

/// Where `point` is from `origin`, which it becomes if there is none yet.
fn nearby(point: Point, origin: &mut Option<Point>, line: Line<'_>) -> Result<(i64, i64)> {
    let (left, top) = origin.get_or_insert_with(|| point.clone());
    let within = |distance: crate::BigInt| distance.to_i64().filter(|distance| distance.unsigned_abs() <= MAX_SIDE);
    (within(point.0 - &*left).zip(within(point.1 - &*top)))
        .ok_or_else(|| line.error(format!("cells are further apart than the limit of {MAX_SIDE}")))
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    if pattern.population() > MOST_WRITTEN_CELLS.into() {
        let known =
            format!("Life 1.06 is written for up to {MOST_WRITTEN_CELLS} cells; save the pattern as .rle or .mc");
        return Err(Error::gave_up(Limit::Reach, known));
    }
    let (layout, frame) = (Layout::of(pattern, meter)?, pattern.frame());
    writeln!(out, "#Life 1.06")?;
    write_notes(pattern, out)?;
    let work = 16 + (frame.x.bits() + frame.y.bits()) as usize;
    layout.bands(&mut |band| {
        band.iter().try_for_each(|(x, y)| {
            writeln!(out, "{} {}", &frame.x + x, &frame.y + y)?;
            meter.tick(work)
        })
    })
}

fn write_notes(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    notes::write(pattern, ["#D Name: ", "#D Author: ", "#D "], out)?;
    if notes::must_state_rule(pattern) {
        writeln!(out, "#R {}", RuleText::join(pattern.rule(), pattern.grid()))?;
    }
    Ok(())
}

/// Whether the lines above the cells hold two numbers, which a reader that skips no comments takes for a cell.
pub(super) fn has_numbers_in_notes(pattern: &Pattern) -> bool {
    let mut notes = Vec::new();
    write_notes(pattern, &mut notes).expect("memory takes any write");
    notes.split(|byte| !byte.is_ascii_digit()).filter(|number| !number.is_empty()).nth(1).is_some()
}
