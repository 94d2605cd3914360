//! Cells laid down in reading order, a few at a time.

use super::limits::{MAX_LONG_RUN_CELLS, MAX_SIDE};
use crate::error::{Error, Result};
use crate::meter::Meter;
use crate::pattern::{Cells, CellsBuilder};

pub(super) struct Canvas<'a> {
    cells: CellsBuilder,
    x: u64,
    y: u64,
    /// The cells from the last multiple of 64 up to `x`.
    word: u64,
    long_run_cells: u64,
    /// The longest finished row, with its dead cells.
    widest: u64,
    meter: &'a Meter<'a>,
}

impl<'a> Canvas<'a> {
    pub fn new(meter: &'a Meter<'a>) -> Self {
        Canvas { cells: CellsBuilder::default(), x: 0, y: 0, word: 0, long_run_cells: 0, widest: 0, meter }
    }

    /// Counts the reader's `work`, and fails if that or the cells so far are past the budget.
    #[inline]
    pub fn tick(&self, work: usize) -> Result<()> {
        self.meter.tick_using(work, || self.cells.bytes())
    }

    /// Adds a whole row.
    pub fn row(&mut self, cells: impl Iterator<Item = bool>) -> Result<()> {
        for live in cells {
            self.append(live.into(), 1);
            if self.x.is_multiple_of(1 << 12) {
                self.tick(1 << 12)?;
            }
        }
        self.tick(self.x as usize % (1 << 12))?;
        self.next_row(1)
    }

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
    pub fn run(&mut self, live: bool, length: u64) -> Result<()> {
        if self.x + length > MAX_SIDE {
            return Err(Error::input(format!("a row is longer than the limit of {MAX_SIDE} cells")));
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
                return Err(Error::input(format!(
                    "a run of {length} takes the live cells in long runs past the limit of {MAX_LONG_RUN_CELLS}"
                )));
            }
            self.meter.tick_using(length as usize / 16, || self.cells.bytes() + length / 8)?;
        }
        for done in (0..length).step_by(64) {
            let part = (length - done).min(64) as u32;
            self.append(u64::MAX >> (64 - part), part);
        }
        Ok(())
    }

    /// Moves to the start of the row that is `down` below this one.
    pub fn next_row(&mut self, down: u64) -> Result<()> {
        self.flush();
        self.widest = self.widest.max(self.x);
        (self.x, self.y) = (0, self.y + down);
        if self.y > MAX_SIDE {
            return Err(Error::input(format!("there are more rows than the limit of {MAX_SIDE}")));
        }
        self.tick(2)
    }

    /// The width of the longest row, and the number of rows that were started.
    pub fn extent(&self) -> (u64, u64) {
        (self.widest.max(self.x), self.y + u64::from(self.x > 0))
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
