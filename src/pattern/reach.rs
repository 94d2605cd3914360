//! The cells that a rectangle can affect within some generations, numbered, each with its neighbours.

use super::Rect;
use crate::Grid;
use crate::rule::OFFSETS;

/// A part of a grid on which a rectangle's cells can be stepped exactly. Its cells are numbered by rows.
pub(crate) struct Reach {
    /// In the board's coordinates.
    pub area: Rect,
    grid: Grid,
}

impl Reach {
    pub fn of(rect: Rect, generations: usize, grid: Grid) -> Reach {
        let mut area = rect.grown(generations as i64);
        let meets_edge =
            |start: i64, end: i64, side: Option<u64>| side.is_some_and(|side| start < 0 || end > side as i64);
        // What crosses a joined edge may come back anywhere along another.
        if meets_edge(area.x, area.right(), grid.width()) || meets_edge(area.y, area.bottom(), grid.height()) {
            (area.x, area.width) = grid.width().map_or((area.x, area.width), |side| (0, side as i64));
            (area.y, area.height) = grid.height().map_or((area.y, area.height), |side| (0, side as i64));
        }
        Reach { area, grid }
    }

    pub fn cells(&self) -> u64 {
        (self.area.width as u64).saturating_mul(self.area.height as u64)
    }

    pub fn number(&self, x: i64, y: i64) -> Option<usize> {
        self.area.contains(x, y).then(|| ((y - self.area.y) * self.area.width + x - self.area.x) as usize)
    }

    /// The cell that each bit of the neighbourhood of (x, y) stands for, or `None` where that is always dead.
    pub fn neighbours(&self, x: i64, y: i64) -> [Option<usize>; 9] {
        OFFSETS.map(|(dx, dy)| self.grid.resolve(x + dx, y + dy).and_then(|(x, y)| self.number(x, y)))
    }
}
