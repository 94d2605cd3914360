//! Writing RLE.

use std::io::{self, Write};

use crate::format::layout::Layout;
use crate::format::notes;
use crate::format::rule_text::RuleText;
use crate::meter::Meter;
use crate::{Pattern, Result};

const LINE_LENGTH: usize = 70;
const BLOCK: usize = 1 << 16;

pub(in crate::format) fn write(pattern: &Pattern, out: &mut dyn Write, meter: &Meter) -> Result<()> {
    let layout = Layout::of(pattern, meter)?;
    let Layout { corner: (left, top), width, height, shift, .. } = &layout;
    // Golly honours this line only at the very top.
    writeln!(out, "#CXRLE Pos={left},{top} Gen={}", pattern.generation())?;
    notes::write(pattern, ["#N ", "#O ", "#C "], out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", RuleText::join(pattern.rule(), pattern.grid()))?;

    let mut lines = Lines { out, block: vec![0; BLOCK + 2 * LINE_LENGTH], end: 0, column: 0 };
    let (mut run_start, mut row) = (0, 0);
    let mut write_span = |(x, y, words): (i64, i64, &[u64])| {
        let (x, y) = (x + shift.0, y + shift.1);
        if y > row {
            lines.run((y - row) as u64, b'$')?;
            (run_start, row) = (0, y);
        }
        // Runs end where a cell differs from the one before it. A span has dead cells on both sides.
        let (mut carry, mut symbol) = (0, b'b');
        for (&word, word_x) in words.iter().chain(&[0]).zip((x..).step_by(64)) {
            let mut changes = word ^ (word << 1 | carry);
            carry = word >> 63;
            meter.tick(if changes == 0 { 1 } else { 16 })?;
            while changes != 0 {
                let at = word_x + i64::from(changes.trailing_zeros());
                if at > run_start {
                    lines.run((at - run_start) as u64, symbol)?;
                }
                (run_start, symbol) = (at, symbol ^ b'b' ^ b'o');
                changes &= changes - 1;
            }
        }
        Ok(())
    };
    layout.bands(&mut |band| band.spans().try_for_each(&mut write_span))?;
    lines.run(1, b'!')?;
    lines.out.write_all(&lines.block[..lines.end])?;
    Ok(lines.out.write_all(b"\n")?)
}

/// Runs gathered into lines, and lines into blocks.
struct Lines<'a> {
    out: &'a mut dyn Write,
    block: Vec<u8>,
    end: usize,
    column: usize,
}

impl Lines<'_> {
    #[inline]
    fn run(&mut self, count: u64, symbol: u8) -> io::Result<()> {
        let digits = if count < 10 { usize::from(count > 1) } else { count.ilog10() as usize + 1 };
        if self.column + digits >= LINE_LENGTH {
            self.break_line()?;
        }
        // Whether a count is 1 cannot be predicted, so its digit is stored anyway and then overwritten.
        if count < 10 {
            self.block[self.end] = b'0' + count as u8;
        } else {
            let mut rest = count;
            for digit in self.block[self.end..][..digits].iter_mut().rev() {
                (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
            }
        }
        self.block[self.end + digits] = symbol;
        self.end += digits + 1;
        self.column += digits + 1;
        Ok(())
    }

    fn break_line(&mut self) -> io::Result<()> {
        self.block[self.end] = b'\n';
        (self.end, self.column) = (self.end + 1, 0);
        if self.end >= BLOCK {
            self.out.write_all(&self.block[..std::mem::take(&mut self.end)])?;
        }
        Ok(())
    }
}
