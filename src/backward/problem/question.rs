//! The one model of a backward question. Generation 0 is the earliest, and `generations` the last.

use std::sync::Arc;

use super::cell_set::{CellSet, Position, bounds, leaf_of, part_in};
use super::orbits::Orbits;
use super::space::Space;
use super::stepper::Fates;
use crate::grid::Topology;
use crate::pattern::Rect;
use crate::{Grid, Rule, Symmetry};

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub space: Space,
    pub generations: usize,
    /// The target's box.
    pub frame: Rect,
    /// Where the earliest generation may lie. It is the whole of an infinite grid if any size will do.
    pub region: Rect,
    /// The part of the region whose orbits lie in it.
    pub(super) symmetric_region: Rect,
    /// The last generation must have these cells live, and the others in `matched` dead, unless they are unspecified.
    pub live: Arc<CellSet>,
    pub unspecified: CellSet,
    pub(super) matched: Rect,
    /// If the last generation is the earliest again: how it has turned about the box's centre, and then moved.
    pub(super) recurrence: Option<(Symmetry, Position)>,
    /// The cells that are given dead, and those that are given live. Each holds whole orbits.
    pub(super) given: [CellSet; 2],
    /// The earliest generation's symmetry, and whether the later ones inherit it.
    pub orbits: Option<Orbits>,
    pub(super) symmetry_lasts: bool,
    pub max_population: Option<u64>,
    /// The most cells that are live both in the earliest generation and in the target.
    pub max_overlap: Option<u64>,
}

impl Question {
    /// Asks for an ancestor, of any size, of these live cells.
    pub(crate) fn new(rule: Rule, grid: Grid, live: Arc<CellSet>, generations: usize) -> Self {
        let space = Space::new(rule, grid);
        let (board, (unspecified, recurrence, given, orbits, max_population, max_overlap)) =
            (space.board, Default::default());
        Self {
            space,
            generations,
            frame: board,
            region: board,
            symmetric_region: board,
            live,
            unspecified,
            matched: board,
            recurrence,
            given,
            orbits,
            symmetry_lasts: false,
            max_population,
            max_overlap,
        }
    }

    /// Asks for a pattern that stays in `frame`, and after `period` generations has turned and then moved as given.
    pub(crate) fn periodic(
        rule: Rule,
        grid: Grid,
        frame: Rect,
        period: usize,
        shift: Position,
        turn: Symmetry,
    ) -> Self {
        Self { frame, recurrence: Some((turn, shift)), ..Self::new(rule, grid, Arc::default(), period) }.within(frame)
    }

    /// Keeps the earliest generation inside a rectangle too, along the infinite sides.
    pub(crate) fn within(mut self, rect: Rect) -> Self {
        self.region = self.region.intersection(&self.space.fitted(rect));
        self.symmetric_region = self.orbits.map_or(self.region, |orbits| orbits.largest_part(self.region));
        self
    }

    /// Lets anything happen outside a rectangle.
    pub(crate) fn window(self, frame: Rect) -> Self {
        let (frame, reach) = (self.space.fitted(frame), self.generations as i64);
        Self { frame, matched: frame, ..self }.within(frame.grown(reach))
    }

    pub(super) fn with_orbits(self, orbits: Orbits) -> Self {
        let Space { rule, grid, board, .. } = self.space;
        let keeps = |rect: Rect| orbits.largest_part(rect) == rect;
        let spans = |rect: Rect| self.space.fitted(orbits.largest_part(rect)) == orbits.largest_part(rect);
        let symmetry_lasts = orbits.group.keeps(rule)
            && (grid.topology() == Topology::Walled || grid.is_plain_torus())
            && (!orbits.group.needs_square() || grid.width() == grid.height())
            && spans(board)
            && (self.matched == board || keeps(self.matched));
        Self { orbits: Some(orbits), symmetry_lasts, symmetric_region: orbits.largest_part(self.region), ..self }
    }

    /// The question with its symmetry folded into the space, for techniques that know nothing of links.
    /// A symmetry that does not last cannot be folded, and is dropped, which makes the question easier.
    pub(crate) fn folded(&self) -> Self {
        let mut folded = Self { orbits: None, symmetry_lasts: false, ..self.clone() };
        if let Some(orbits) = self.orbits.filter(|_| self.symmetry_lasts) {
            folded.space.fold = Some(orbits);
            let is_open = |&at: &Position| orbits.of(at).all(|image| self.unspecified.contains(image));
            folded.unspecified = self.unspecified.cells().filter(is_open).collect();
            folded.live = folded.space.folded(&orbits.closure(&self.live)).into();
            folded.given = self.given.each_ref().map(|cells| folded.space.folded(cells));
        }
        folded
    }

    pub(crate) fn fates(&self) -> &Fates {
        &self.space.stepper.fates
    }

    pub(crate) fn is_window(&self) -> bool {
        self.matched != self.space.board
    }

    pub(crate) fn is_any_size(&self) -> bool {
        self.region == self.space.board && self.space.grid.size().is_none()
    }

    pub(crate) fn is_constrained(&self) -> bool {
        self.orbits.is_some() || self.has_bounds() || self.given.iter().any(|cells| !cells.is_empty())
    }

    /// Whether the population or the overlap has a bound.
    pub(crate) fn has_bounds(&self) -> bool {
        self.max_population.or(self.max_overlap).is_some()
    }

    /// Whether only the earliest generation has a symmetry.
    pub(crate) fn is_symmetric_only_at_first(&self) -> bool {
        self.orbits.is_some() && !self.symmetry_lasts
    }

    /// The cells that are given in this state.
    pub(crate) fn given(&self, live: bool) -> &CellSet {
        &self.given[usize::from(live)]
    }

    /// The cells that are known to be live in the earliest generation or in the last. An ancestor usually lies near them.
    pub(crate) fn known_live(&self) -> CellSet {
        self.closure(&self.live).union(self.given(true))
    }

    /// The part of the region that is within a margin of the [known live cells](Self::known_live)' bounds.
    pub(crate) fn near(&self, margin: i64) -> Rect {
        self.region.intersection(&self.space.fitted(bounds(self.known_live().cells()).grown(margin)))
    }

    /// By how much the box must grow, along the infinite sides, to hold some cells.
    pub(crate) fn overhang(&self, cells: &CellSet) -> u32 {
        let (frame, both) = (self.frame, self.space.fitted(self.frame.union(&bounds(cells.cells()))));
        let beyond = [frame.x - both.x, both.right() - frame.right(), frame.y - both.y, both.bottom() - frame.bottom()];
        beyond.into_iter().fold(0, i64::max) as u32
    }

    /// The cells and their images under the symmetry.
    pub(crate) fn closure(&self, cells: &CellSet) -> CellSet {
        self.orbits.map_or_else(|| cells.clone(), |orbits| orbits.closure(cells))
    }

    /// The one cell that stands for all that are linked to this one in a generation.
    #[inline]
    pub(crate) fn leader(&self, generation: usize, at: Position) -> Position {
        self.orbits.filter(|_| generation == 0 || self.symmetry_lasts).map_or(at, |orbits| orbits.leader(at))
    }

    /// The cells of a leaf that can be live in a generation, and matter, if a pattern has grown by at most `growth`.
    #[inline]
    pub(crate) fn possible(&self, leaf: Position, generation: usize, growth: usize) -> u64 {
        let reach = self.symmetric_region.grown(growth as i64).intersection(&self.cone(generation));
        let given = if generation == 0 { self.given(false).leaf(leaf) } else { 0 };
        self.space.inside(leaf) & part_in(leaf, reach) & !given
    }

    pub(crate) fn is_possible(&self, at: Position, generation: usize) -> bool {
        let (leaf, bit) = leaf_of(at);
        self.possible(leaf, generation, if self.recurrence.is_some() { 0 } else { generation }) & bit != 0
    }

    /// The cells of a leaf that must come out right in a generation.
    #[inline]
    pub(crate) fn cared(&self, leaf: Position, generation: usize) -> u64 {
        let matched = if self.is_window() { part_in(leaf, self.cone(generation)) } else { !0 };
        if generation == self.generations { matched & !self.unspecified.leaf(leaf) } else { matched }
    }

    /// The cells of a generation that can affect those that must match.
    #[inline]
    pub(super) fn cone(&self, generation: usize) -> Rect {
        self.matched.grown((self.generations - generation) as i64)
    }

    /// The state of a cell of the earliest generation, or `None` if it is free.
    pub(crate) fn start(&self, at: Position) -> Option<bool> {
        let is_fixed = !self.symmetric_region.contains(at.0, at.1) || self.given.iter().any(|cells| cells.contains(at));
        is_fixed.then(|| self.given(true).contains(at))
    }

    /// The state that a cell must end in, if that matters.
    pub(crate) fn want(&self, at: Position) -> Option<bool> {
        let (leaf, bit) = leaf_of(at);
        (self.cared(leaf, self.generations) & bit != 0).then(|| self.live.contains(at))
    }

    /// Whether every image of a live cell of the target may be live.
    pub(super) fn suits(&self, orbits: &Orbits) -> bool {
        let may_live = |(x, y): Position| self.space.board.contains(x, y) && self.want((x, y)) != Some(false);
        self.live.cells().all(|at| orbits.of(at).all(may_live))
    }

    /// Whether the target lacks a symmetry that it would inherit, so that there is no ancestor.
    pub(crate) fn breaks_symmetry(&self) -> bool {
        self.orbits.is_some_and(|orbits| self.symmetry_lasts && !self.suits(&orbits))
    }

    /// A pattern and so many generations after it.
    pub(crate) fn future(&self, cells: &CellSet, generations: usize) -> Vec<CellSet> {
        let mut future = vec![cells.clone()];
        (0..generations).for_each(|last| future.push(self.space.step(&future[last])));
        future
    }

    /// Runs a pattern forward, and counts the cells that then differ from the target where it matters.
    pub(crate) fn mismatches(&self, cells: &CellSet, generations: usize) -> u64 {
        let mut last = (0..generations).fold(cells.clone(), |cells, _| self.space.step(&cells));
        last.flip(&self.live);
        last.leaves().map(|(leaf, bits)| u64::from((bits & self.cared(leaf, self.generations)).count_ones())).sum()
    }

    /// Whether an earliest generation has too many cells in common with the target.
    pub(crate) fn overlaps_too_much(&self, cells: &CellSet) -> bool {
        self.max_overlap.is_some_and(|most| cells.within(&self.live).population() > most)
    }

    /// Whether an earliest generation meets the constraints.
    pub(crate) fn admits(&self, cells: &CellSet) -> bool {
        self.conformed(cells).as_ref() == Some(cells)
    }

    /// A pattern that is like this one and meets the constraints, or `None` if no pattern does.
    /// Each orbit follows its leader, and where there are too many live cells the last are dropped.
    pub(crate) fn conformed(&self, cells: &CellSet) -> Option<CellSet> {
        let given = self.given(true);
        let mut chosen = cells.cropped(self.symmetric_region).without(given).without(self.given(false));
        if self.orbits.is_some() {
            chosen = chosen.cells().filter(|&at| self.leader(0, at) == at).collect();
        }
        let counts = |cells: &CellSet| [cells.population(), cells.within(&self.live).population()];
        let take = |[cells, overlap]: [u64; 2], [more, overlapping]: [u64; 2]| {
            Some([cells.checked_sub(more)?, overlap.checked_sub(overlapping)?])
        };
        let mut left =
            take([self.max_population, self.max_overlap].map(|most| most.unwrap_or(u64::MAX)), counts(given))?;
        if self.has_bounds() {
            let orbit = |at: Position| self.closure(&CellSet::from_iter([at]));
            let fits = |&at: &Position| take(left, counts(&orbit(at))).inspect(|&rest| left = rest).is_some();
            chosen = chosen.sorted().into_iter().filter(fits).collect();
        }
        (given.cropped(self.symmetric_region) == *given).then(|| self.closure(&chosen).union(given))
    }
}
