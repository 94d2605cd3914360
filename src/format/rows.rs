//! Writing a grid with a line for each row: plaintext (`.cells`) and CSV. Both are read as any other text grid is.

use std::io::Write;

use super::layout::Layout;
use super::notes;
use super::rule_text::RuleText;
use crate::Pattern;
use crate::error::Result;
use crate::meter::Meter;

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
