//! Writing plaintext (`.cells`). It is read as any other text grid is.

use std::io::Write;

use super::layout::Layout;
use super::notes;
use super::rule_text::RuleText;
use crate::Pattern;
use crate::error::Result;
use crate::meter::Meter;

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let layout = Layout::in_full(pattern, meter, "plaintext")?;
    if notes::must_state_rule(pattern) {
        writeln!(out, "!Rule: {}", RuleText::join(pattern.rule(), pattern.grid()))?;
    }
    notes::write(pattern, ["!Name: ", "!Author: ", "! "], out)?;
    let mut line = Vec::new();
    layout.rows(|row| {
        line.clear();
        line.extend(row.iter().map(|&state| b".O?"[usize::from(state)]).chain([b'\n']));
        Ok(out.write_all(&line)?)
    })
}
