//! Life 1.05, which has blocks of rows, and Life 1.06, which lists coordinates. As in Golly, one reader takes both.

use std::io::Write;

use num_traits::ToPrimitive;

use super::draft::{self, Draft};
use super::limits::MAX_SIDE;
use super::notes;
use super::rule_text::RuleText;
use super::source::{Line, Source, strip_prefix_any_case};
use crate::error::{Error, Limit, Result, quoted};
use crate::pattern::{CellsBuilder, Point};
use crate::{Pattern, Rule};

/// About a gigabyte of text.
const MOST_WRITTEN_CELLS: u64 = 1 << 26;

pub(super) fn read(source: Source<'_>, draft: &mut Draft) -> Result<()> {
    let mut cells = CellsBuilder::default();
    // Cells count from the first position given, which may be far out on the plane.
    let mut origin: Option<Point> = None;
    let mut next_row = None;
    for line in source.lines() {
        let text = line.text.trim();
        let (tag, rest) = text.split_at_checked(2).unwrap_or((text, ""));
        if let Some(version) = strip_prefix_any_case(text, "#life") {
            if !matches!(version.trim(), "1.05" | "1.06") {
                return Err(line.fault(format!(
                    "expected `#Life 1.05` or `#Life 1.06` on a line of its own, not {}",
                    quoted(text)
                )));
            }
            continue;
        }
        match tag {
            "" => {}
            "#P" if rest.is_empty() => next_row = Some(nearby(Point::default(), &mut origin, line)?),
            "#P" => next_row = Some(nearby(draft::point(rest, line.number)?, &mut origin, line)?),
            "#N" if rest.is_empty() => {}
            "#R" => draft.set_rule(rest, line.number)?,
            "#D" if draft::labelled(rest, "name").is_some() => draft.remark(rest, line.number)?,
            _ if text.starts_with('#') => draft.hash_line(text, line.number)?,
            _ if text.starts_with(['.', '*', 'O', 'o']) => {
                let (left, y) = next_row.map_or_else(|| nearby(Point::default(), &mut origin, line), Ok)?;
                for (symbol, x) in text.chars().zip(left..) {
                    match symbol {
                        '.' => {}
                        '*' | 'O' | 'o' => cells.bits(x, y, 1),
                        _ => {
                            return Err(line.fault(format!(
                                "unknown symbol {} in a row of `.` and `*`",
                                quoted(&symbol.to_string())
                            )));
                        }
                    }
                }
                next_row = Some((left, y + 1));
            }
            _ => {
                let (x, y) = nearby(draft::point(text, line.number)?, &mut origin, line)?;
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
        .ok_or_else(|| line.fault(format!("cells are further apart than the limit of {MAX_SIDE}")))
}

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write) -> Result<()> {
    if pattern.population() > MOST_WRITTEN_CELLS.into() {
        let known =
            format!("Life 1.06 is written for up to {MOST_WRITTEN_CELLS} cells; save the pattern as .rle or .mc");
        return Err(Error::gave_up(Limit::Reach, known));
    }
    let cells = super::write::cells(pattern)?;
    writeln!(out, "#Life 1.06")?;
    notes::write(pattern, ["#D Name: ", "#D Author: ", "#D "], out)?;
    if pattern.rule() != Rule::LIFE || !pattern.grid().is_plane() {
        writeln!(out, "#R {}", RuleText::join(pattern.rule(), pattern.grid()))?;
    }
    let frame = pattern.frame();
    for (x, y) in cells.iter() {
        writeln!(out, "{} {}", &frame.x + x, &frame.y + y)?;
    }
    Ok(())
}
