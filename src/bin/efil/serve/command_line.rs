//! The command line that gives the same answer as the page.

use std::fmt::Display;

use efil::{Grid, Pattern, Rule};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A pattern with more live cells, or a longer spelling, is better kept in a file.
const MOST_INLINE_CELLS: u32 = 400;
const MOST_INLINE_BYTES: usize = 600;
/// With more live cells than this, a pattern may fit only a macrocell file.
const MOST_RLE_CELLS: u32 = 10_000_000;

/// What a question found, and how to ask it of the command.
pub struct Answer {
    pub value: Value,
    pub command: Option<CommandLine>,
}

impl Answer {
    pub fn new(value: Value, command: CommandLine) -> Answer {
        Answer { value, command: Some(command) }
    }
}

impl From<Value> for Answer {
    fn from(value: Value) -> Answer {
        Answer { value, command: None }
    }
}

/// The pattern that a command or a file is about.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum About {
    #[default]
    Board,
    Start,
}

#[derive(Serialize)]
pub struct CommandLine {
    pub line: String,
    /// The stem and extension of the file that it reads, if the pattern is too large for the line.
    pub file: Option<(About, &'static str)>,
}

/// A command about the board on show.
pub fn of_board(verb: &str, pattern: &Pattern, flags: impl Display) -> CommandLine {
    spelt(verb, pattern, (About::Board, "board"), &flags)
}

/// A command about the start of the timeline.
pub fn of_start(verb: &str, pattern: &Pattern, flags: impl Display) -> CommandLine {
    spelt(verb, pattern, (About::Start, "start"), &flags)
}

fn spelt(verb: &str, pattern: &Pattern, (about, stem): (About, &str), flags: &dyn Display) -> CommandLine {
    let is_grid_of_text = !pattern.unspecified_cells().is_empty();
    let is_vast = pattern.population() > MOST_RLE_CELLS.into()
        || pattern.frame().width.bits() > 32
        || pattern.frame().height.bits() > 32;
    let extension = if is_grid_of_text {
        "cells"
    } else if is_vast {
        "mc"
    } else {
        "rle"
    };
    let inline = inline(pattern, is_grid_of_text);
    let file = inline.is_none().then_some((about, extension));
    let mut words = vec![inline.unwrap_or_else(|| format!("{stem}.{extension}"))];
    if is_grid_of_text {
        words.extend((pattern.rule() != Rule::LIFE).then(|| format!("--rule '{}'", pattern.rule())));
        words.extend((pattern.grid() != Grid::PLANE).then(|| format!("--grid '{}'", pattern.grid())));
    }
    CommandLine { line: format!("efil {verb} {} {flags}", words.join(" ")).trim_end().into(), file }
}

/// The pattern in quotes. Its name and comments are left out, so that no text from a file reaches a shell.
fn inline(pattern: &Pattern, is_grid_of_text: bool) -> Option<String> {
    let cells = match pattern.grid().width().zip(pattern.grid().height()) {
        Some((width, height)) => (width * height).into(),
        None => &pattern.frame().width * &pattern.frame().height,
    };
    if pattern.population() > MOST_INLINE_CELLS.into() || (is_grid_of_text && cells > MOST_INLINE_BYTES.into()) {
        return None;
    }
    let text = if is_grid_of_text { pattern.to_plaintext() } else { pattern.to_rle() }.ok()?;
    let is_position = |line: &str| line.starts_with("#CXRLE ") && !line.contains('\'');
    let is_note = |line: &str| line.starts_with('#') || (is_grid_of_text && line.starts_with('!'));
    let lines: Vec<&str> = text.lines().filter(|line| is_position(line) || !is_note(line)).collect();
    let ending = if lines.len() == 1 { "\\n" } else { "" };
    Some(format!("'{}{ending}'", lines.join("\\n"))).filter(|quoted| quoted.len() <= MOST_INLINE_BYTES)
}
