//! Writing a pattern as a JSON object, with a line for each row.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serializer;
use serde_json::{Value, json};

use crate::Pattern;
use crate::error::Result;
use crate::format::layout::{Layout, UNSPECIFIED};
use crate::meter::Meter;

/// The value of the key `efil`.
pub(super) const VERSION: i64 = 1;

pub(in crate::format) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let layout = Layout::in_full(pattern, meter, "JSON")?;
    let settings = [
        ("efil", json!(VERSION)),
        ("name", json!(pattern.name())),
        ("comments", json!(pattern.comments)),
        ("rule", json!(pattern.rule().to_string())),
        ("grid", json!(pattern.grid().to_string())),
        ("generation", number(pattern.generation())),
        ("x", number(&layout.corner.0)),
        ("y", number(&layout.corner.1)),
        ("width", json!(layout.width)),
        ("height", json!(layout.height)),
    ];
    writeln!(out, "{{")?;
    settings.iter().try_for_each(|(key, value)| writeln!(out, "  \"{key}\": {value},"))?;
    let mut before = "  \"cells\": [\n    ";
    layout.rows(&mut |row| {
        out.write_all(std::mem::replace(&mut before, ",\n    ").as_bytes())?;
        let cells = row.iter().map(|&state| Some(state).filter(|&state| state != UNSPECIFIED));
        Ok(serde_json::Serializer::new(&mut *out).collect_seq(cells).map_err(io::Error::from)?)
    })?;
    Ok(writeln!(out, "\n  ]\n}}")?)
}

/// A number, or a string of its digits if readers that use floating point would round it.
fn number(value: &impl Display) -> Value {
    let digits = value.to_string();
    digits
        .parse::<i64>()
        .ok()
        .filter(|exact| exact.unsigned_abs() < 1 << f64::MANTISSA_DIGITS)
        .map_or(json!(digits), Value::from)
}
