//! Putting a pattern on a grid.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::body::{Body, Pattern};
use super::bounds::{Bounds, Point};
use super::cells::{Cells, Rect};
use crate::error::{Error, Result};
use crate::grid::Grid;

impl Pattern {
    /// The pattern on `grid`. If that changes the grid, the box is centred on it.
    /// Fails if live or unspecified cells then lie outside.
    pub fn with_grid(self, grid: Grid) -> Result<Pattern> {
        if grid == self.grid {
            return Ok(self);
        }
        let centred = |side: &BigUint| -BigInt::from(side / 2u8);
        let corner = (centred(&self.frame.width), centred(&self.frame.height));
        self.moved_to(corner)?.placed_on(grid)
    }

    /// The pattern under a rule and on a grid that a user has typed.
    ///
    /// `rule` may name a grid too, as in `B3/S23:T30,20`. `grid` is read as a [`Grid`] is, and a bare `torus` or
    /// `walled` has the size of the box.
    pub fn with_overrides(mut self, rule: Option<&str>, grid: Option<&str>) -> Result<Pattern> {
        let mut parts = rule.into_iter().flat_map(|text| text.splitn(2, ':'));
        if let Some(rule) = parts.next() {
            self.rule = rule.parse()?;
        }
        let Some(text) = grid.or(parts.next()) else { return Ok(self) };
        let side = |side: &BigUint| side.to_u64().unwrap_or(u64::MAX);
        let natural = (side(&self.frame.width), side(&self.frame.height));
        self.with_grid(Grid::parse_or_size(text, Some(natural))?)
    }

    /// The pattern with the top left of its box at `corner`. Follow it with [`Pattern::placed_on`].
    pub(crate) fn moved_to(self, corner: Point) -> Result<Pattern> {
        let mut moved = self.expanded()?;
        (moved.frame.x, moved.frame.y) = corner;
        moved.grid = Grid::PLANE;
        Ok(moved)
    }

    /// The pattern on `grid`, where it lies now. Fails if live or unspecified cells lie outside.
    pub(crate) fn placed_on(mut self, grid: Grid) -> Result<Pattern> {
        let unspecified = self.unspecified.bounds().map(|rect| Bounds::new(&self.frame.corner(), rect));
        let fits = |start: &BigInt, length: &BigUint, edge: i64, side: Option<u64>| {
            side.is_none_or(|side| {
                *start >= edge.into() && start + BigInt::from(length.clone()) <= BigInt::from(edge) + side
            })
        };
        let (left, top) = grid.corner();
        for Bounds { x, y, width, height } in self.bounds().into_iter().chain(unspecified) {
            if !fits(&x, &width, left, grid.width()) || !fits(&y, &height, top, grid.height()) {
                return Err(Error::invalid(format!(
                    "the cells, {width}x{height} from ({x}, {y}), do not fit the grid {grid}, \
                     which starts at ({left}, {top})"
                )));
            }
        }
        self.grid = grid;
        if grid.is_plane() { Ok(self) } else { self.expanded() }
    }

    pub(super) fn expanded(mut self) -> Result<Pattern> {
        if let Body::Tree(_) = self.body {
            self.body = Body::Cells(Arc::new(self.cells()?.into_owned()));
        }
        Ok(self)
    }

    /// Where the box lies in the board's coordinates. Along an infinite side, the board's 0 is the box's edge.
    /// Only dead cells of the box can lie off the board.
    pub(crate) fn frame_on_board(&self) -> Result<Rect> {
        let ((width, height), (x, y)) = (self.size()?, self.board_origin());
        // Only an empty box can lie out of reach, and then its place does not matter.
        let near = |at: BigInt| at.to_i64().filter(|at| at.unsigned_abs() <= 4 * Cells::REACH as u64).unwrap_or(0);
        Ok(Rect { x: near(&self.frame.x - x), y: near(&self.frame.y - y), width, height })
    }

    /// Where the board's (0, 0) lies on the plane. Along an infinite side, that is the box's edge.
    pub(crate) fn board_origin(&self) -> Point {
        let (left, top) = self.grid.corner();
        (
            self.grid.width().map_or_else(|| self.frame.x.clone(), |_| left.into()),
            self.grid.height().map_or_else(|| self.frame.y.clone(), |_| top.into()),
        )
    }

    /// The live cells, counted from [`Pattern::board_origin`].
    pub(crate) fn cells_on_board(&self) -> Result<Cells> {
        let frame = self.frame_on_board()?;
        Ok(self.cells()?.into_owned().translated(frame.x, frame.y))
    }
}
