//! The part of a grid that is stepped.
//!
//! Along a side that is infinite, or far longer than the pattern, only the pattern and a margin are stepped,
//! between walls. Nothing travels faster than a cell a generation, so those walls change nothing for as many
//! generations as the margin is wide. Then the window is fitted again.

use super::layout::low_bits;
use super::packed::BoardEdges;
use super::tuning::Tuning;
use crate::grid::{Grid, Topology};
use crate::pattern::{Cells, CellsBuilder, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    /// In the board's coordinates. On a torus it may hang over an edge.
    pub area: Rect,
    pub edges: BoardEdges,
    /// For how many generations the window holds, unless it is the whole grid.
    pub lifetime: Option<u64>,
}

impl Window {
    /// A window for live cells within `live`.
    pub fn fit(grid: &Grid, live: Rect, tuning: &Tuning) -> Window {
        let margin = (live.width.max(live.height) / 8).max(tuning.least_margin);
        let (wanted, walled, torus) = (live.grown(margin), grid.topology() == Topology::Walled, grid.is_plain_torus());
        let part = |start: i64, end: i64, side: Option<u64>| match side.map(|side| side as i64) {
            None => Some((start, end)),
            Some(side) if side < tuning.least_windowed_side || 2 * (end - start) > side => None,
            Some(side) if walled => Some((start.max(0), end.min(side))),
            Some(side) => (torus || (start >= 0 && end <= side)).then_some((start, end)),
        };
        let across = part(wanted.x, wanted.right(), grid.width());
        let down = part(wanted.y, wanted.bottom(), grid.height());
        let (edges, across, down) = if walled || torus || (across.is_some() && down.is_some()) {
            (BoardEdges::Plain { joined_x: torus && across.is_none(), joined_y: torus && down.is_none() }, across, down)
        } else {
            (BoardEdges::Twisted(*grid), None, None)
        };
        let whole = |side: Option<u64>| (0, side.unwrap_or(0) as i64);
        let ((x, right), (y, bottom)) = (across.unwrap_or(whole(grid.width())), down.unwrap_or(whole(grid.height())));
        let lifetime = across.or(down).map(|_| margin as u64);
        Window { area: Rect { x, y, width: right - x, height: bottom - y }, edges, lifetime }
    }

    /// `cells`, which count from `(x, y)` on the board, counted from the window's corner.
    pub fn take(&self, cells: Cells, (x, y): (i64, i64)) -> Cells {
        let Rect { width, height, .. } = self.area;
        wrapped(cells, (x - self.area.x, y - self.area.y), (Some(width as u64), Some(height as u64)))
    }
}

/// `cells` moved by `(dx, dy)`, and wrapped round each side that has a length.
pub(super) fn wrapped(cells: Cells, (dx, dy): (i64, i64), (width, height): (Option<u64>, Option<u64>)) -> Cells {
    let bounds = cells.bounds().unwrap_or_default();
    let inside = |start: i64, end: i64, side: Option<u64>| side.is_none_or(|side| start >= 0 && end <= side as i64);
    if inside(bounds.x + dx, bounds.right() + dx, width) && inside(bounds.y + dy, bounds.bottom() + dy, height) {
        return cells.translated(dx, dy);
    }
    let wrap = |at: i64, side: Option<u64>| side.map_or(at, |side| at.rem_euclid(side as i64));
    let mut result = CellsBuilder::default();
    for (mut x, y, mut word) in cells.words() {
        while word != 0 {
            let start = wrap(x + dx, width);
            let room = width.map_or(64, |width| (width as i64 - start).min(64));
            result.bits(start, wrap(y + dy, height), word & low_bits(room as usize));
            (x, word) = (x + room, word.checked_shr(room as u32).unwrap_or(0));
        }
    }
    result.finish()
}
