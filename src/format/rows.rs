//! Writing a grid with a line for each row: plaintext (`.cells`), CSV, or two chosen symbols. All are read as any other text grid is.

use std::io::Write;
use std::str::FromStr;

use super::layout::Layout;
use super::notes;
use super::rule_text::RuleText;
use crate::Pattern;
use crate::error::{Error, Result, quoted};
use crate::meter::Meter;

/// The characters for a dead and a live cell, read from text such as `.#`.
///
/// ```
/// use efil::format::{self, Format};
/// let (glider, mut text) = (format::load("glider", &Default::default())?, Vec::new());
/// format::write(&glider, Format::Grid("-#".parse()?), &mut text, &Default::default())?;
/// assert_eq!(text, b"-#-\n--#\n###\n");
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols([char; 2]);

impl From<Symbols> for [char; 2] {
    fn from(symbols: Symbols) -> [char; 2] {
        symbols.0
    }
}

impl FromStr for Symbols {
    type Err = Error;

    fn from_str(text: &str) -> Result<Symbols> {
        match Vec::from_iter(text.chars())[..] {
            [dead, live] if dead != live && !text.contains(|symbol: char| symbol == '?' || symbol.is_control()) => {
                Ok(Symbols([dead, live]))
            }
            _ => Err(Error::invalid(format!(
                "expected two symbols other than `?`, for dead and then live, as in `.#`, not {}",
                quoted(text)
            ))),
        }
    }
}

pub(super) fn write_grid(pattern: &Pattern, symbols: Symbols, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    write_lines(&Layout::in_full(pattern, meter, "a plain grid")?, symbols.0, "", out)
}

pub(super) fn write_plaintext(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let layout = Layout::in_full(pattern, meter, "plaintext")?;
    if notes::must_state_rule(pattern) {
        writeln!(out, "!Rule: {}", RuleText::join(pattern.rule(), pattern.grid()))?;
    }
    notes::write(pattern, ["!Name: ", "!Author: ", "! "], out)?;
    write_lines(&layout, ['.', 'O'], "", out)
}

pub(super) fn write_csv(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    write_lines(&Layout::in_full(pattern, meter, "CSV")?, ['0', '1'], ",", out)
}

fn write_lines(layout: &Layout, [dead, live]: [char; 2], separator: &str, out: &mut dyn Write) -> Result<()> {
    let mut line = String::new();
    layout.rows(&mut |row| {
        line.clear();
        for &state in row {
            line.push([dead, live, '?'][usize::from(state)]);
            line.push_str(separator);
        }
        Ok(writeln!(out, "{}", &line[..line.len() - separator.len()])?)
    })
}
