//! Mirek's Cellebration (`.mcl`): settings on lines that start with `#`, and RLE's runs on those that start with `#L`.

use super::canvas::Canvas;
use super::draft::Draft;
use super::excerpt::{Excerpt, strip_prefix_any_case};
use super::rle;
use super::rule_text::States;
use crate::Grid;
use crate::error::{Error, Result, quoted};

pub(super) fn is_header(line: &str) -> bool {
    strip_prefix_any_case(line, "#mcell").is_some()
}

pub(super) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let source = draft.first_pattern(source, is_header)?;
    draft.leave_unread("MCell's settings");
    let (mut rule, mut board, mut wraps, mut has_ages) = (None, None, false, true);
    // Every other line is left empty, so that the runs keep their line numbers.
    draft.meter.hold(source.text.len() as u64)?;
    let mut runs = String::new();
    for line in source.lines() {
        draft.meter.tick(line.text.len() + 1)?;
        let text = line.text.trim();
        let (tag, value) = text.split_once([' ', '\t']).map_or((text, ""), |(tag, value)| (tag, value.trim()));
        match &tag.to_ascii_uppercase()[..] {
            // A letter up to `j` raises the next state by a multiple of 24, which leaves a live cell live.
            "#L" => runs.extend(value.chars().filter(|symbol| !(has_ages && ('a'..='j').contains(symbol)))),
            "#GAME" if value.eq_ignore_ascii_case("life") => {}
            "#GAME" if value.eq_ignore_ascii_case("generations") => has_ages = false,
            "#GAME" => return Err(line.error(format!("MCell's game {} is not supported, only Life", quoted(value)))),
            "#RULE" | "#GOLLY" => rule = Some((value, line.number)),
            "#BOARD" => board = Some((value, line.number)),
            "#WRAP" => wraps = value != "0",
            "#DIV" if value.to_ascii_lowercase().contains("act=1") => {
                return Err(line.error("MCell's diversities (`#DIV`), which add or remove cells, are not supported"));
            }
            "#D" => draft.comment(value)?,
            "#N" => draft.hash_line(text, line.number)?,
            _ if text.is_empty() || text.starts_with('#') => {}
            _ => return Err(line.error(format!("expected `#L` before MCell's cells, not {}", quoted(text)))),
        }
        runs.push('\n');
    }
    if let Some((rule, line)) = rule {
        draft.set_rule(rule, line)?;
    }
    if runs.trim().is_empty() && rule.is_none() {
        return Err(Error::input("this MCell file has neither a rule nor cells"));
    }
    // In the game of Life, a state is only a cell's age.
    let (states, mut canvas) = (if has_ages { States::Ages } else { States::Two }, Canvas::new(draft.meter));
    rle::read_runs(Excerpt { text: &runs, ..source }, states, &mut canvas)?;
    draft.declared = Some(canvas.extent());
    draft.cells = canvas.finish();
    let Some((size, line)) = board else { return Ok(()) };
    let grid = format!("{}:{size}", if wraps { "torus" } else { "walled" });
    if let (Ok(grid), Some(bounds)) = (grid.parse::<Grid>(), draft.cells.bounds()) {
        // Golly moves the cells by half of their bounds, which it rounds one way on an odd board and the other on an even.
        let shift = |length: i64, side: Option<u64>| -((length - side.unwrap_or(0) as i64 % 2) / 2);
        draft.position = Some((shift(bounds.width, grid.width()).into(), shift(bounds.height, grid.height()).into()));
        draft.declared = None;
    }
    draft.set_grid(&grid, line)
}
