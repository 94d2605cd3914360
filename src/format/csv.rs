//! Writing a grid as CSV, with no header. It is read as any other text grid is.

use std::io::{self, Write};

use super::layout::Layout;
use crate::Pattern;
use crate::error::{Error, Result};
use crate::meter::Meter;

pub(super) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let layout = Layout::in_full(pattern, meter, "CSV")?;
    let mut table = csv::Writer::from_writer(out);
    layout.rows(|row| {
        let fields = row.iter().map(|&state| ["0", "1", "?"][usize::from(state)]);
        table.write_record(fields).map_err(|error| Error::from(io::Error::from(error)))
    })?;
    Ok(table.flush()?)
}
