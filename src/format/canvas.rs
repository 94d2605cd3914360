//! Cells laid down in reading order, a few at a time.

use super::limits::{MAX_LONG_RUN_CELLS, MAX_SIDE};
use crate::pattern::{Cells, CellsBuilder};

#[derive(Default)]
pub(super) struct Canvas {
    cells: CellsBuilder,
    x: u64,
    y: u64,
    /// The cells from the last multiple of 64 up to `x`.
    word: u64,
    long_run_cells: u64,
}

impl Canvas {
    /// Adds `length` cells from `bits`, the lowest on the left. Only dead cells can be more than 64.
    #[inline]
    pub fn append(&mut self, bits: u64, length: u32) {
        let used = (self.x % 64) as u32;
        self.word |= bits << used;
        if used + length >= 64 {
            self.flush();
            self.word = bits >> 1 >> (63 - used);
        }
        self.x += u64::from(length);
    }

    /// Adds `length` cells of one state.
    pub fn run(&mut self, live: bool, length: u64) -> Result<(), String> {
        if self.x + length > MAX_SIDE {
            return Err(format!("a row is longer than the limit of {MAX_SIDE} cells"));
        }
        if !live {
            if self.x % 64 + length >= 64 {
                self.flush();
            }
            self.x += length;
            return Ok(());
        }
        if length > 64 {
            self.long_run_cells += length;
            if self.long_run_cells > MAX_LONG_RUN_CELLS {
                return Err(format!(
                    "a run of {length} takes the live cells in long runs past the limit of {MAX_LONG_RUN_CELLS}"
                ));
            }
        }
        for done in (0..length).step_by(64) {
            let part = (length - done).min(64) as u32;
            self.append(u64::MAX >> (64 - part), part);
        }
        Ok(())
    }

    /// Moves to the start of the row that is `down` below this one.
    pub fn next_row(&mut self, down: u64) -> Result<(), String> {
        self.flush();
        (self.x, self.y) = (0, self.y + down);
        if self.y > MAX_SIDE { Err(format!("there are more rows than the limit of {MAX_SIDE}")) } else { Ok(()) }
    }

    pub fn rows_started(&self) -> u64 {
        self.y + u64::from(self.x > 0)
    }

    pub fn finish(mut self) -> Cells {
        self.flush();
        self.cells.finish()
    }

    #[inline]
    fn flush(&mut self) {
        self.cells.word((self.x & !63) as i64, self.y as i64, std::mem::take(&mut self.word));
    }
}
