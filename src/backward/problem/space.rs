//! Which cells are neighbours, and how they step: a rule on a grid, with no board laid out.
//!
//! Away from the edges whole leaves are worked on at once. At an edge the grid is asked about each cell, so every
//! topology is served alike. A symmetry can be folded in as more edges: only one cell of each orbit is then kept.

use rustc_hash::FxHashSet;

use super::cell_set::{BLOCK, CellSet, LEFT_COLUMN, Position, cells_of, leaf_of, leaves_in, part_in, square};
use super::orbits::Orbits;
use super::stepper::{Stepper, shifts};
use crate::grid::Topology;
use crate::pattern::{Cells, Rect};
use crate::{Grid, Rule};

const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;
/// For each step of [`BLOCK`], the cells of a leaf that touch the leaf that way.
const TOUCHING: [u64; 9] = [1, 0xff, 0x80, LEFT_COLUMN, !0, RIGHT_COLUMN, 1 << 56, 0xff << 56, 1 << 63];

#[derive(Clone, Debug)]
pub(crate) struct Space {
    pub rule: Rule,
    pub grid: Grid,
    pub stepper: Stepper,
    /// The grid's cells. An infinite side is longer than any pattern.
    pub board: Rect,
    pub(super) fold: Option<Orbits>,
}

impl Space {
    pub(crate) fn new(rule: Rule, grid: Grid) -> Self {
        let span = |side: Option<u64>| side.map_or((-4 * Cells::REACH, 8 * Cells::REACH), |side| (0, side as i64));
        let ((x, width), (y, height)) = (span(grid.width()), span(grid.height()));
        Self { rule, grid, stepper: Stepper::new(rule), board: Rect { x, y, width, height }, fold: None }
    }

    /// `rect`, stretched or cut to the whole of each finite side.
    pub(crate) fn fitted(&self, rect: Rect) -> Rect {
        let (x, width) = self.grid.width().map_or((rect.x, rect.width), |width| (0, width as i64));
        let (y, height) = self.grid.height().map_or((rect.y, rect.height), |height| (0, height as i64));
        Rect { x, y, width, height }
    }

    /// Whether a rectangle crosses no edge.
    #[inline]
    pub(crate) fn holds(&self, rect: Rect) -> bool {
        self.board.contains(rect.x, rect.y)
            && self.board.contains(rect.right() - 1, rect.bottom() - 1)
            && self.fold.as_ref().is_none_or(|fold| fold.are_leaders(rect))
    }

    /// The cells of a leaf that are inside the edges.
    #[inline]
    pub(crate) fn inside(&self, leaf: Position) -> u64 {
        let on_board = part_in(leaf, self.board);
        match &self.fold {
            Some(fold) if !fold.are_leaders(Rect { x: 8 * leaf.0, y: 8 * leaf.1, width: 8, height: 8 }) => {
                cells_of(leaf, on_board).filter(|&at| fold.leader(at) == at).map(|at| leaf_of(at).1).sum()
            }
            _ => on_board,
        }
    }

    /// The cell that is seen at a position, or `None` beyond a wall. Beyond a corner of a twisted grid, it is merely some cell.
    #[inline]
    pub(crate) fn resolve(&self, (x, y): Position) -> Option<Position> {
        let at = if self.board.contains(x, y) { (x, y) } else { self.beyond((x, y))? };
        Some(self.fold.as_ref().map_or(at, |fold| fold.leader(at)))
    }

    /// The cells that are kept of a pattern on the whole grid.
    pub(crate) fn folded(&self, cells: &CellSet) -> CellSet {
        CellSet::of_leaves(cells.leaves().map(|(leaf, bits)| (leaf, bits & self.inside(leaf))))
    }

    /// The pattern on the whole grid that these cells stand for.
    pub(crate) fn unfolded(&self, cells: &CellSet) -> CellSet {
        self.fold.as_ref().map_or_else(|| cells.clone(), |fold| fold.closure(cells))
    }

    fn beyond(&self, (x, y): Position) -> Option<Position> {
        // A grid answers for one step beyond an edge. Only a sphere's formula does not hold further out.
        let side = self.board.width;
        let fold = |at: i64| if at < 0 { -1 - at } else { 2 * side - 1 - at };
        let folded = match [x, y].map(|at| (0..side).contains(&at)) {
            _ if self.grid.topology() != Topology::Sphere => None,
            [true, false] => Some((fold(y), x)),
            [false, true] => Some((y, fold(x))),
            _ => None,
        };
        folded.filter(|&(x, y)| self.board.contains(x, y)).or_else(|| self.grid.resolve(x, y))
    }

    #[inline]
    pub(crate) fn block(&self, (x, y): Position) -> [Option<Position>; 9] {
        BLOCK.map(|(dx, dy)| self.resolve((x + dx, y + dy)))
    }

    /// The cells of a rectangle, which may cross joined edges.
    pub(crate) fn mask(&self, rect: Rect) -> CellSet {
        match self.holds(rect) {
            true => CellSet::of_leaves(leaves_in(rect).map(|leaf| (leaf, part_in(leaf, rect)))),
            false => rect.cells().filter_map(|cell| self.resolve(cell)).collect(),
        }
    }

    #[inline]
    fn is_inner(&self, (x, y): Position) -> bool {
        self.holds(Rect { x: 8 * x - 1, y: 8 * y - 1, width: 10, height: 10 })
    }

    /// The leaves with a cell that is one of the given ones, or next to one.
    pub(crate) fn affected(&self, cells: impl IntoIterator<Item = (Position, u64)>) -> FxHashSet<Position> {
        let cells = cells.into_iter();
        let mut leaves = FxHashSet::with_capacity_and_hasher(2 * cells.size_hint().0, Default::default());
        cells.for_each(|(leaf, bits)| self.add_affected(leaf, bits, &mut leaves));
        leaves
    }

    fn add_affected(&self, (x, y): Position, bits: u64, leaves: &mut FxHashSet<Position>) {
        let (bits, inner) = match self.is_inner((x, y)) {
            true => (bits, !0),
            false if self.fold.is_some() => (bits & self.inside((x, y)), 0),
            false => (bits & self.inside((x, y)), part_in((x, y), self.board.grown(-1))),
        };
        let touched = BLOCK.iter().zip(TOUCHING).filter(|(_, touching)| bits & inner & touching != 0);
        leaves.extend(touched.map(|((dx, dy), _)| (x + dx, y + dy)));
        for cell in cells_of((x, y), bits & !inner) {
            leaves.extend(self.block(cell).into_iter().flatten().map(|near| leaf_of(near).0));
        }
    }

    /// The given leaves and those around them.
    pub(crate) fn around(&self, leaves: impl IntoIterator<Item = Position>) -> FxHashSet<Position> {
        self.affected(leaves.into_iter().map(|leaf| (leaf, !0)))
    }

    /// A leaf one generation on, given every leaf as it is now.
    #[inline]
    pub(crate) fn child(&self, leaf: Position, read: impl Fn(Position) -> u64) -> u64 {
        self.apply(leaf, read, |block| self.stepper.words(block))
    }

    /// What `logic` makes of the 3x3 block of each cell of a leaf.
    #[inline]
    fn apply(&self, (x, y): Position, read: impl Fn(Position) -> u64, logic: impl Fn([u64; 9]) -> u64) -> u64 {
        let mut near = BLOCK.map(|(dx, dy)| read((x + dx, y + dy)));
        if self.is_inner((x, y)) {
            return logic(shifts(near));
        }
        // The cells just past an edge are filled in with those that are seen there.
        for at in
            (Rect { x: 8 * x - 1, y: 8 * y - 1, width: 10, height: 10 }).intersection(&self.board.grown(1)).cells()
        {
            let seen = self.resolve(at).filter(|&seen| seen != at);
            if seen.map(leaf_of).is_some_and(|(leaf, bit)| read(leaf) & bit != 0) {
                let (leaf, bit) = leaf_of(at);
                near[(4 + 3 * (leaf.1 - y) + leaf.0 - x) as usize] |= bit;
            }
        }
        logic(shifts(near)) & self.inside((x, y))
    }

    pub(crate) fn step(&self, cells: &CellSet) -> CellSet {
        let leaves = self.affected(cells.leaves()).into_iter();
        CellSet::of_leaves(leaves.map(|leaf| (leaf, self.child(leaf, |near| cells.leaf(near)))))
    }

    /// The cells within so many steps of the given ones.
    pub(crate) fn spread(&self, cells: &CellSet, steps: usize) -> CellSet {
        let any = |block: [u64; 9]| block.into_iter().fold(0, |any, word| any | word);
        (0..steps).fold(cells.clone(), |cells, _| {
            let leaves = self.affected(cells.leaves()).into_iter();
            CellSet::of_leaves(leaves.map(|leaf| (leaf, self.apply(leaf, |near| cells.leaf(near), any))))
        })
    }

    /// Removes the cells that are at most so many steps from a cell, and adds them to `taken`.
    pub(crate) fn take_near(&self, cells: &mut CellSet, cell: Position, steps: i64, taken: &mut Vec<Position>) {
        if steps == 0 || self.holds(square(cell, steps)) {
            return cells.take(square(cell, steps), taken);
        }
        self.block(cell).into_iter().flatten().for_each(|near| self.take_near(cells, near, steps - 1, taken));
    }

    /// The cells in groups, no two of which have a block in common.
    pub(crate) fn groups(&self, cells: &CellSet) -> Vec<Vec<Position>> {
        cells.clone().groups(cells.cells(), |left, cell, group| self.take_near(left, cell, 2, group))
    }
}
