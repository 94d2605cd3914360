//! What the writers share: the box that is written, and the cells in it, a part at a time.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::limits::{MAX_GRID_ROWS, MAX_SIDE, MAX_WRITTEN_GRID_CELLS};
use crate::Pattern;
use crate::error::{Error, Limit, Result};
use crate::meter::Meter;
use crate::pattern::{Body, Cells, Point};

const TOO_LARGE: &str = "the pattern is too large to write cell by cell; save it as a macrocell file (.mc)";

/// A cell of a row that is written in full. Dead is 0 and live is 1.
pub(super) const UNSPECIFIED: u8 = 2;

/// The box that is written: the board along a grid's finite sides, and the pattern's own along the others.
pub(super) struct Layout<'a> {
    pattern: &'a Pattern,
    meter: &'a Meter<'a>,
    pub corner: Point,
    pub width: u64,
    pub height: u64,
    /// Where the pattern's own box starts in this one.
    pub shift: (i64, i64),
}

impl<'a> Layout<'a> {
    /// Gives up on a pattern that is too large to write cell by cell.
    pub fn of(pattern: &'a Pattern, meter: &'a Meter<'a>) -> Result<Self> {
        let too_large = || Error::gave_up(Limit::Reach, TOO_LARGE);
        let side = |board: Option<u64>, own: &BigUint| {
            board.or(own.to_u64().filter(|&side| side <= MAX_SIDE)).ok_or_else(too_large)
        };
        let (grid, frame) = (pattern.grid(), pattern.frame());
        let (width, height) = (side(grid.width(), &frame.width)?, side(grid.height(), &frame.height)?);
        if !pattern.is_expandable() {
            return Err(too_large());
        }
        let on_board = pattern.frame_on_board()?;
        Ok(Layout { pattern, meter, corner: pattern.board_origin(), width, height, shift: (on_board.x, on_board.y) })
    }

    /// Like [`Layout::of`], for the `format` that spells out every cell, and so needs one at least.
    pub fn in_full(pattern: &'a Pattern, meter: &'a Meter<'a>, format: &str) -> Result<Self> {
        let layout = Layout::of(pattern, meter)?;
        let (width, height) = (layout.width.max(1), layout.height.max(1));
        if width.saturating_mul(height) > MAX_WRITTEN_GRID_CELLS || height > MAX_GRID_ROWS as u64 {
            let known =
                format!("a box of {width}x{height} cells is too large for {format}; save the pattern as .rle or .mc");
            return Err(Error::gave_up(Limit::Reach, known));
        }
        meter.hold(2 * width)?;
        Ok(Layout { width, height, ..layout })
    }

    /// Visits the live cells, counted from the top left of the pattern's box, in bands of whole rows from the top.
    pub fn bands(&self, mut visit: &mut dyn FnMut(&Cells) -> Result<()>) -> Result<()> {
        match self.pattern.body() {
            Body::Cells(cells) => visit(cells),
            Body::Tree(tree) => tree.bands(&self.pattern.frame().corner(), self.meter, &mut visit),
        }
    }

    /// Visits every row of a layout that is [`Layout::in_full`], as a byte a cell.
    pub fn rows(&self, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let placed = |(x, y)| ((x + self.shift.0) as usize, (y + self.shift.1) as u64);
        let mut unspecified = self.pattern.unspecified().iter().map(placed).peekable();
        let (mut row, mut done) = (vec![0; self.width as usize], 0);
        let mut finish_rows_above = |end: u64, row: &mut [u8]| {
            while done < end {
                while let Some((x, _)) = unspecified.next_if(|cell| cell.1 == done) {
                    row[x] = UNSPECIFIED;
                }
                self.meter.tick(row.len())?;
                visit(row)?;
                row.fill(0);
                done += 1;
            }
            Ok(())
        };
        self.bands(&mut |band| {
            band.iter().map(placed).try_for_each(|(x, y)| finish_rows_above(y, &mut row).map(|()| row[x] = 1))
        })?;
        finish_rows_above(self.height, &mut row)
    }
}
