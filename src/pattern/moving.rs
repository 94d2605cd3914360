//! Moving and turning a pattern.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::body::{Body, Pattern};
use super::bounds::{Bounds, Point};
use super::cells::{Cells, CellsBuilder, Rect, bits_between};
use crate::error::Result;
use crate::grid::{Grid, Topology};
use crate::symmetry::Symmetry;

impl Pattern {
    /// The pattern and its box, moved right by `dx` and down by `dy`.
    ///
    /// On a torus, cells that leave by one edge come back by the other, and the box then spans the board. On any other
    /// bounded grid it fails if a cell would leave.
    ///
    /// ```
    /// let cell = efil::Pattern::from_cells([(1, 2)])?;
    /// assert!(cell.translated(10, -3)?.contains(11, -1));
    /// # Ok::<(), efil::Error>(())
    /// ```
    pub fn translated(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Pattern> {
        let shift = (dx.into(), dy.into());
        if let Body::Tree(tree) = &self.body {
            return Ok(self.with_tree(tree.translated(&shift)?));
        }
        let mut moved = self.clone();
        moved.frame.x += &shift.0;
        moved.frame.y += &shift.1;
        match self.grid.topology() {
            Topology::Torus { shift_x, shift_y } if moved.on_board(&moved.frame) != moved.frame => {
                self.carried_round(shift, (shift_x, shift_y))
            }
            _ => moved.placed_on(self.grid),
        }
    }

    /// The pattern and its box, turned or mirrored about the cell (0, 0). The rule stays as it is.
    ///
    /// A bounded board turns with its cells, about its own centre, so a quarter turn exchanges its width and height.
    ///
    /// ```
    /// let cell = efil::Pattern::from_cells([(5, 0)])?;
    /// assert!(cell.transformed(efil::Symmetry::ROTATE_CW)?.contains(0, 5));
    /// # Ok::<(), efil::Error>(())
    /// ```
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Pattern> {
        let cells = match &self.body {
            Body::Cells(cells) => cells,
            Body::Tree(tree) => return Ok(self.with_tree(tree.transformed(symmetry)?)),
        };
        // An even side's centre lies half a cell before 0.
        let start = |negated: bool, start: &BigInt, end: BigInt, side: Option<u64>| match negated {
            true => side.map_or(1, |side| side % 2) - end,
            false => start.clone(),
        };
        let (right, bottom) = self.frame.end();
        let (x, y) = symmetry.reorder(
            start(symmetry.negate_x, &self.frame.x, right, self.grid.width()),
            start(symmetry.negate_y, &self.frame.y, bottom, self.grid.height()),
        );
        let (width, height) = self.size()?;
        let image = |cells: &Cells| cells.transformed_in(Rect::sized(width, height), symmetry);
        let (body, unspecified) = (Body::Cells(Arc::new(image(cells))), image(&self.unspecified));
        let (width, height) = symmetry.reorder(self.frame.width.clone(), self.frame.height.clone());
        let turned = Pattern::bare(body, Bounds { x, y, width, height }).with_unspecified(unspecified);
        Ok(Pattern { grid: turned_grid(self.grid, symmetry)?, ..self.with_metadata(turned) })
    }

    /// The part of `rect` that lies on the grid.
    pub(super) fn on_board(&self, rect: &Bounds) -> Bounds {
        rect.intersection(&self.spanning_board(rect))
    }

    /// `rect`, stretched or cut to the whole of each finite side.
    fn spanning_board(&self, rect: &Bounds) -> Bounds {
        let along = |edge: i64, side: Option<u64>, start: &BigInt, length: &BigUint| {
            side.map_or_else(|| (start.clone(), length.clone()), |side| (edge.into(), side.into()))
        };
        let (left, top) = self.grid.corner();
        let (x, width) = along(left, self.grid.width(), &rect.x, &rect.width);
        let (y, height) = along(top, self.grid.height(), &rect.y, &rect.height);
        Bounds { x, y, width, height }
    }

    /// Moves the cells on a torus, where each lap along one side adds a `twist` along the other.
    fn carried_round(&self, (dx, dy): Point, twist: (i64, i64)) -> Result<Pattern> {
        let (width, height) = (self.grid.width(), self.grid.height());
        let laps = |shift: &BigInt, side: Option<u64>| side.map_or(BigInt::ZERO, |side| shift.div_floor(&side.into()));
        let (dx, dy) = (&dx + laps(&dy, height) * twist.0, &dy + laps(&dx, width) * twist.1);
        // The cells move along a finite side, and the box along an infinite one.
        let split = |shift: BigInt, side: Option<u64>| match side {
            Some(side) => (shift.mod_floor(&side.into()).to_i64().expect("a side is short"), BigInt::ZERO),
            None => (0, shift),
        };
        let ((dx, box_dx), (dy, box_dy)) = (split(dx, width), split(dy, height));
        let mut frame = self.spanning_board(&self.frame);
        frame.x += box_dx;
        frame.y += box_dy;
        let from = self.frame_on_board()?;
        let carried = |cells: &Cells| {
            let mut carried = CellsBuilder::default();
            for (x, y, mut word) in cells.words() {
                while word != 0 {
                    let skipped = word.trailing_zeros();
                    let (x, y) = (from.x + x + i64::from(skipped) + dx, from.y + y + dy);
                    let (x, y) = self.grid.resolve(x, y).expect("a torus has no outside");
                    let before_edge = word >> skipped & bits_between(0, width.map_or(64, |width| width as i64 - x));
                    carried.bits(x, y, before_edge);
                    word ^= before_edge << skipped;
                }
            }
            carried.finish()
        };
        let moved = Pattern::bare(Body::Cells(Arc::new(carried(&*self.cells()?))), frame);
        Ok(self.with_metadata(moved.with_unspecified(carried(&self.unspecified))))
    }
}

/// The board after a turn. Golly's notation has no mirror image of a sphere or of a Klein bottle's shift, so these stay.
fn turned_grid(grid: Grid, symmetry: Symmetry) -> Result<Grid> {
    let topology = match grid.topology() {
        Topology::Torus { shift_x, shift_y } => {
            let sign = if symmetry.negate_x == symmetry.negate_y { 1 } else { -1 };
            let (shift_x, shift_y) = symmetry.reorder(sign * shift_x, sign * shift_y);
            Topology::Torus { shift_x, shift_y }
        }
        Topology::Klein { mirrors_x, shifted } => {
            Topology::Klein { mirrors_x: mirrors_x ^ symmetry.transpose, shifted }
        }
        other => other,
    };
    let (width, height) = symmetry.reorder(grid.width().unwrap_or(0), grid.height().unwrap_or(0));
    Grid::new(topology, width, height)
}
