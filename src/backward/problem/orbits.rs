//! The cells that a symmetry makes equal. Each such set is an orbit, and one cell of it is its leader.

use super::cell_set::{CellSet, Position};
use super::symmetry_group::SymmetryGroup;
use crate::pattern::Rect;
use crate::{Grid, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orbits {
    pub group: SymmetryGroup,
    /// In half cells, as it may lie on an edge or a corner of a cell.
    pub centre: Position,
    /// The grid's side, along each axis on which images wrap round.
    sides: [Option<i64>; 2],
}

impl Orbits {
    /// The orbits about the centre of `rect`, unless the group would take cells to places between cells.
    pub(super) fn about(rect: Rect, group: SymmetryGroup, grid: Grid) -> Option<Orbits> {
        let wraps = grid.is_plain_torus() && (!group.needs_square() || grid.width() == grid.height());
        let sides = [grid.width(), grid.height()].map(|side| side.filter(|_| wraps).map(|side| side as i64));
        let centre = (2 * rect.x + rect.width - 1, 2 * rect.y + rect.height - 1);
        (!group.needs_square() || rect.width == rect.height).then_some(Orbits { group, centre, sides })
    }

    /// The shortest way from the centre to a cell, in half cells.
    #[inline]
    fn offset(&self, (x, y): Position) -> Position {
        let shortest =
            |offset: i64, side: Option<i64>| side.map_or(offset, |side| (offset + side).rem_euclid(2 * side) - side);
        (shortest(2 * x - self.centre.0, self.sides[0]), shortest(2 * y - self.centre.1, self.sides[1]))
    }

    #[inline]
    pub(super) fn image(&self, at: Position, symmetry: Symmetry) -> Position {
        let (dx, dy) = self.offset(at);
        let (dx, dy) = symmetry.apply(dx, dy);
        let wrapped = |at: i64, side: Option<i64>| side.map_or(at, |side| at.rem_euclid(side));
        (wrapped((self.centre.0 + dx) / 2, self.sides[0]), wrapped((self.centre.1 + dy) / 2, self.sides[1]))
    }

    /// A cell's images, starting with itself. One on an axis comes more than once.
    pub(crate) fn of(self, at: Position) -> impl Iterator<Item = Position> {
        self.group.members().iter().map(move |&symmetry| self.image(at, symmetry))
    }

    /// The image that comes first in reading order, as seen from the centre.
    pub(crate) fn leader(&self, at: Position) -> Position {
        let rank = |&image: &Position| (self.offset(image).1, self.offset(image).0);
        self.of(at).min_by_key(rank).expect("a group has its identity")
    }

    /// Whether a rectangle surely holds only leaders. They form a convex set, except where it wraps round.
    pub(super) fn are_leaders(&self, rect: Rect) -> bool {
        let (right, bottom) = (rect.right() - 1, rect.bottom() - 1);
        let (dx, dy) = self.offset((rect.x, rect.y));
        let is_whole = |start: i64, length: i64, side: Option<i64>| {
            side.is_none_or(|side| -side < start && start + 2 * (length - 1) < side)
        };
        is_whole(dx, rect.width, self.sides[0])
            && is_whole(dy, rect.height, self.sides[1])
            && [(rect.x, rect.y), (right, rect.y), (rect.x, bottom), (right, bottom)]
                .iter()
                .all(|&at| self.leader(at) == at)
    }

    /// The cells and all their images.
    pub(crate) fn closure(&self, cells: &CellSet) -> CellSet {
        cells.cells().flat_map(|at| self.of(at)).collect()
    }

    /// The part of a rectangle whose images all lie in it. It must span each side that wraps.
    pub(super) fn largest_part(&self, rect: Rect) -> Rect {
        let flat = Orbits { sides: [None; 2], ..*self };
        let part = self.group.members().iter().fold(rect, |part, &symmetry| {
            let [(x, y), (right, bottom)] =
                [(rect.x, rect.y), (rect.right() - 1, rect.bottom() - 1)].map(|corner| flat.image(corner, symmetry));
            let (width, height) = symmetry.reorder(rect.width, rect.height);
            part.intersection(&Rect { x: x.min(right), y: y.min(bottom), width, height })
        });
        let (x, width) = if self.sides[0].is_some() { (rect.x, rect.width) } else { (part.x, part.width) };
        let (y, height) = if self.sides[1].is_some() { (rect.y, rect.height) } else { (part.y, part.height) };
        Rect { x, y, width, height }
    }
}
