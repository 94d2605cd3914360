//! The setting of a question, with no board: the rule, the grid's edges, and which cells are free and must match.
//!
//! Depth 0 is the target, and depth 1 its parent. Away from the edges whole leaves are worked on at once. At an edge
//! the grid is asked about each cell, so every topology is served alike.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::likeness::Likeness;
use super::sheet::{At, BLOCK, LEFT_COLUMN, Sheet, cells_of, leaf_of, leaves_in, overlap, part_in, square};
use super::stepper::Stepper;
use crate::backward::problem::{Fates, Scope, Target, fates_of};
use crate::backward::search::direct::Table;
use crate::backward::search::prior::Prior;
use crate::grid::Topology;
use crate::pattern::{Cells, Rect};
use crate::{Grid, Rule};

const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;
/// For each step of [`BLOCK`], the cells of a leaf that touch the leaf that way.
const TOUCHING: [u64; 9] = [1, 0xff, 0x80, LEFT_COLUMN, !0, RIGHT_COLUMN, 1 << 56, 0xff << 56, 1 << 63];

/// Where an ancestor may lie.
#[derive(Clone, Copy)]
enum Room {
    Anywhere,
    /// The earliest generation is inside this.
    Inside(Rect),
    /// Only this much of the target must match.
    Window(Rect),
}

pub(crate) struct Space {
    pub(super) fates: Fates,
    pub(super) generations: usize,
    /// The target's box.
    pub(super) frame: Rect,
    room: Room,
    rule: Rule,
    stepper: Stepper,
    grid: Grid,
    /// The grid's cells. An infinite side is longer than any pattern.
    board: Rect,
    unspecified: Sheet,
    prior: OnceLock<Prior>,
    likeness: OnceLock<Likeness>,
    table: OnceLock<Arc<Table>>,
}

impl Space {
    pub(crate) fn of(target: &Target, scope: Scope) -> Self {
        let room = match scope {
            Scope::Auto => Room::Anywhere,
            Scope::Margin(margin) => Room::Inside(target.frame().grown(margin.into())),
            Scope::Window => Room::Window(target.frame()),
        };
        let space = Self::new(target.pattern().rule(), target.grid(), target.generations());
        Self { room, frame: target.frame(), unspecified: target.unspecified().into(), ..space }
    }

    /// A question about a whole grid, in which an ancestor may lie anywhere.
    pub(super) fn new(rule: Rule, grid: Grid, generations: usize) -> Self {
        let span = |side: Option<u64>| side.map_or((-4 * Cells::REACH, 8 * Cells::REACH), |side| (0, side as i64));
        let ((x, width), (y, height)) = (span(grid.width()), span(grid.height()));
        let (board, fates) = (Rect { x, y, width, height }, fates_of(rule));
        let (stepper, (unspecified, prior, likeness, table)) = (Stepper::new(rule, fates), Default::default());
        Self {
            fates,
            generations,
            frame: board,
            room: Room::Anywhere,
            rule,
            stepper,
            grid,
            board,
            unspecified,
            prior,
            likeness,
            table,
        }
    }

    /// A question about the parents of a window on the plane.
    pub(super) fn window(rule: Rule, frame: Rect) -> Self {
        Self { frame, room: Room::Window(frame), ..Self::new(rule, Grid::PLANE, 1) }
    }

    pub(super) fn is_window(&self) -> bool {
        matches!(self.room, Room::Window(_))
    }

    /// Whether the earliest generation may have these cells live.
    pub(crate) fn has_room_for(&self, cells: &Cells) -> bool {
        Sheet::from(cells).leaves().all(|(leaf, bits)| bits & !self.possible(leaf, self.generations) == 0)
    }

    /// Runs cells forward, and counts those that then differ from the target where it matters.
    pub(crate) fn mismatches(&self, cells: &Cells, generations: usize, target: &Cells) -> u64 {
        let mut last = (0..generations).fold(Sheet::from(cells), |cells, _| self.step(&cells));
        last.flip(&target.into());
        last.leaves().map(|(leaf, bits)| u64::from((bits & self.cared(leaf, 0)).count_ones())).sum()
    }

    pub(super) fn prior(&self) -> &Prior {
        self.prior.get_or_init(|| Prior::of(&self.fates))
    }

    pub(super) fn likeness(&self) -> &Likeness {
        self.likeness.get_or_init(|| Likeness::of(&self.stepper, self.rule.symmetries().len() == 8))
    }

    pub(super) fn table(&self) -> Arc<Table> {
        Arc::clone(self.table.get_or_init(|| Table::of(&self.fates)))
    }

    /// Whether a rectangle lies on the board, and so crosses no edge.
    #[inline]
    pub(super) fn holds(&self, rect: Rect) -> bool {
        self.board.contains(rect.x, rect.y) && self.board.contains(rect.right() - 1, rect.bottom() - 1)
    }

    /// Whether a rectangle is like any other of its size: clear of edges, of limits and of `?` cells.
    pub(super) fn is_plain(&self, rect: Rect, depth: usize) -> bool {
        self.holds(rect) && leaves_in(rect).all(|leaf| self.allowed(leaf, depth) & self.cared(leaf, depth - 1) == !0)
    }

    /// The cell that is seen at a position. Beyond a corner of a twisted grid, it is merely some cell.
    #[inline]
    pub(super) fn resolve(&self, (x, y): At) -> Option<At> {
        if self.board.contains(x, y) { Some((x, y)) } else { self.beyond((x, y)) }
    }

    fn beyond(&self, (x, y): At) -> Option<At> {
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
    pub(super) fn block(&self, (x, y): At) -> [Option<At>; 9] {
        BLOCK.map(|(dx, dy)| self.resolve((x + dx, y + dy)))
    }

    /// The cells of a rectangle, which may cross joined edges.
    pub(super) fn mask(&self, rect: Rect) -> Sheet {
        match self.holds(rect) {
            true => Sheet::of_leaves(leaves_in(rect).map(|leaf| (leaf, part_in(leaf, rect)))),
            false => rect.cells().filter_map(|cell| self.resolve(cell)).collect(),
        }
    }

    /// The cells of a leaf that any ancestor can have live at a depth.
    pub(super) fn possible(&self, leaf: At, depth: usize) -> u64 {
        self.within(leaf, depth, self.generations - depth)
    }

    /// The cells of a leaf that the search lets be live at a depth. A pattern seldom grows at over half the speed of light.
    pub(super) fn allowed(&self, leaf: At, depth: usize) -> u64 {
        self.within(leaf, depth, self.generations.saturating_sub(depth).div_ceil(2))
    }

    fn within(&self, leaf: At, depth: usize, growth: usize) -> u64 {
        part_in(leaf, self.board)
            & match self.room {
                Room::Anywhere => !0,
                Room::Inside(region) => part_in(leaf, region.grown(growth as i64)),
                Room::Window(window) => part_in(leaf, window.grown(depth as i64)),
            }
    }

    /// The cells of a leaf that must come out right at a depth.
    #[inline]
    pub(super) fn cared(&self, leaf: At, depth: usize) -> u64 {
        let matched = if let Room::Window(window) = self.room { part_in(leaf, window.grown(depth as i64)) } else { !0 };
        if depth == 0 { matched & !self.unspecified.leaf(leaf) } else { matched }
    }

    #[inline]
    fn is_inner(&self, (x, y): At) -> bool {
        self.holds(Rect { x: 8 * x - 1, y: 8 * y - 1, width: 10, height: 10 })
    }

    /// The leaves with a cell that is one of the given ones, or next to one.
    pub(super) fn affected(&self, cells: impl IntoIterator<Item = (At, u64)>) -> FxHashSet<At> {
        let cells = cells.into_iter();
        let mut leaves = FxHashSet::with_capacity_and_hasher(2 * cells.size_hint().0, Default::default());
        for ((x, y), bits) in cells {
            let (bits, inner) = match self.is_inner((x, y)) {
                true => (bits, !0),
                false => (bits & part_in((x, y), self.board), part_in((x, y), self.board.grown(-1))),
            };
            let touched = BLOCK.iter().zip(TOUCHING).filter(|(_, touching)| bits & inner & touching != 0);
            leaves.extend(touched.map(|((dx, dy), _)| (x + dx, y + dy)));
            for cell in cells_of((x, y), bits & !inner) {
                leaves.extend(self.block(cell).into_iter().flatten().map(|near| leaf_of(near).0));
            }
        }
        leaves
    }

    /// The given leaves and those around them.
    pub(super) fn around(&self, leaves: impl IntoIterator<Item = At>) -> FxHashSet<At> {
        self.affected(leaves.into_iter().map(|leaf| (leaf, !0)))
    }

    /// A leaf one generation on, given every leaf as it is now.
    #[inline]
    pub(super) fn child(&self, (x, y): At, read: impl Fn(At) -> u64) -> u64 {
        let mut near = BLOCK.map(|(dx, dy)| read((x + dx, y + dy)));
        if self.is_inner((x, y)) {
            return self.stepper.leaf(near);
        }
        // The ring just off the board is filled in with the cells that are seen there.
        let seen = overlap(Rect { x: 8 * x - 1, y: 8 * y - 1, width: 10, height: 10 }, self.board.grown(1));
        for at in seen.cells().filter(|&(x, y)| !self.board.contains(x, y)) {
            if self.beyond(at).map(leaf_of).is_some_and(|(leaf, bit)| read(leaf) & bit != 0) {
                let (leaf, bit) = leaf_of(at);
                near[(4 + 3 * (leaf.1 - y) + leaf.0 - x) as usize] |= bit;
            }
        }
        self.stepper.leaf(near) & part_in((x, y), self.board)
    }

    pub(super) fn step(&self, cells: &Sheet) -> Sheet {
        let leaves = self.affected(cells.leaves()).into_iter();
        Sheet::of_leaves(leaves.map(|leaf| (leaf, self.child(leaf, |near| cells.leaf(near)))))
    }

    /// Removes the cells that are at most so many steps from a cell, and shows them to `taken`.
    pub(super) fn take_near(&self, cells: &mut Sheet, cell: At, steps: i64, taken: &mut impl FnMut(At)) {
        if steps == 0 || self.holds(square(cell, steps)) {
            return cells.take(square(cell, steps), taken);
        }
        self.block(cell).into_iter().flatten().for_each(|near| self.take_near(cells, near, steps - 1, taken));
    }

    /// The cells in groups, no two of which have a block in common.
    pub(super) fn groups(&self, cells: &Sheet) -> Vec<Vec<At>> {
        let (mut left, mut groups) = (cells.clone(), Vec::new());
        for first in cells.cells() {
            let (mut group, mut done) = (Vec::new(), 0);
            left.take(square(first, 0), |cell| group.push(cell));
            while let Some(&cell) = group.get(done) {
                self.take_near(&mut left, cell, 2, &mut |near| group.push(near));
                done += 1;
            }
            groups.extend((done > 0).then_some(group));
        }
        groups
    }
}
