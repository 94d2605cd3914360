//! A survey's CSV: one row for each seed.

use std::io::{self, Write};

use crate::forward::trace::Trace;
use crate::pattern::Bitmap;

pub(super) const HEADER: &[u8] =
    b"index,peak_generation,peak_population,final_generation,final_population,lifespan,period,unsettled,rle\n";

/// The columns between the index and the RLE, which a class shares.
pub(super) fn figures(trace: &Trace) -> String {
    let Trace { peak_population, final_generation, final_population, .. } = trace;
    let [peak_generation, lifespan, period] = [trace.peak_generation, trace.lifespan, trace.period]
        .map(|known| known.map(|n| n.to_string()).unwrap_or_default());
    let unsettled = u8::from(trace.gave_up.is_some());
    format!("{peak_generation},{peak_population},{final_generation},{final_population},{lifespan},{period},{unsettled}")
}

/// Writes a row. Its RLE has no header and no line breaks, so it needs no quotes and can be pasted into a command.
pub(super) fn write(out: &mut Vec<u8>, index: u64, figures: &str, seed: &Bitmap) -> io::Result<()> {
    write!(out, "{index},{figures},")?;
    let mut run = |length: usize, symbol: u8| -> io::Result<()> {
        if length > 1 {
            write!(out, "{length}")?;
        }
        out.extend((length > 0).then_some(symbol));
        Ok(())
    };
    let mut last_row = 0;
    for y in 0..seed.height() {
        let mut x = 0;
        while let Some(start) = (x..seed.width()).find(|&x| seed.get(x, y)) {
            let end = (start..seed.width()).find(|&x| !seed.get(x, y)).unwrap_or(seed.width());
            run(y - last_row, b'$')?;
            run(start - x, b'b')?;
            run(end - start, b'o')?;
            (x, last_row) = (end, y);
        }
    }
    // A lone `!` would not be read as a pattern.
    out.write_all(if out.ends_with(b",") { b"b!\n" } else { b"!\n" })
}
