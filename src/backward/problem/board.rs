//! A whole question on a finite board, whose cells are numbered in reading order.
//!
//! The board holds every cell that matters in any generation. So where it is cut from the plane, its edge is a wall.

use super::cell_set::{CellSet, Position, area};
use super::orbits::Orbits;
use super::question::Question;
use super::stepper::Fates;
use super::symmetry_group::SymmetryGroup;
use crate::grid::Topology;
use crate::pattern::Rect;
use crate::{Budget, Error, Grid, Limit, Result};

/// The most cells that a board may have, over all its generations.
const MOST_CELLS: u128 = 1 << 26;

/// A cell of the board, by its number.
pub(crate) type Site = u32;

/// What a cell must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Want {
    Dead,
    Live,
    Any,
}

impl Want {
    fn of(state: Option<bool>) -> Want {
        state.map_or(Want::Any, |live| if live { Want::Live } else { Want::Dead })
    }

    #[inline]
    pub(crate) fn allows(self, live: bool) -> bool {
        self != Want::of(Some(!live))
    }
}

/// What lies beyond the board's edges.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Edges {
    /// Along x and along y: the opposite edge if it wraps, and otherwise cells that are always dead.
    Plain { wraps: [bool; 2] },
    /// Joined with a shift or a twist, as this grid says.
    Twisted(Grid),
}

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    question: Question,
    board: Rect,
    edges: Edges,
    /// The question's answers for each site, kept for speed. `given` is empty if no cell of the region is fixed.
    wants: Vec<Want>,
    given: Vec<Want>,
}

impl Problem {
    pub(crate) fn new(question: Question, budget: &Budget) -> Result<Self> {
        let (grid, generations) = (question.space.grid, question.generations);
        let board = question.space.fitted(question.region.grown(generations as i64).intersection(&question.cone(0)));
        let Rect { width, height, .. } = board;
        if area(board).saturating_mul(generations as u128) > MOST_CELLS {
            let size = format!("{width}x{height} cells for {generations} generation(s)");
            let known = format!("the question covers {size}, and the limit is {MOST_CELLS} cells in all");
            return Err(Error::gave_up(Limit::Reach, known));
        }
        budget.afford(area(board) as u64, format_args!("a {width}x{height} board"))?;
        let edges = match grid.topology() {
            Topology::Walled => Edges::Plain { wraps: [false; 2] },
            _ if grid.is_plain_torus() => Edges::Plain { wraps: [grid.width().is_some(), grid.height().is_some()] },
            _ => Edges::Twisted(grid),
        };
        let wants = board.cells().map(|at| Want::of(question.want(at))).collect();
        let has_given =
            question.symmetric_region != question.region || question.given.iter().any(|cells| !cells.is_empty());
        let given = |(x, y): Position| Want::of(question.start((x, y)).filter(|_| question.region.contains(x, y)));
        let given = if has_given { board.cells().map(given).collect() } else { Vec::new() };
        let mut problem = Self { question, board, edges, wants, given };
        // A bound that rules nothing out would only slow a sweep.
        let possible = || problem.sites().filter(|&site| problem.is_free(site) && problem.given(site) != Some(false));
        let max_population = problem.max_population().filter(|&most| most < possible().count() as u64);
        let overlapping = || possible().filter(|&site| problem.overlaps(site)).count() as u64;
        let max_overlap = problem.max_overlap().filter(|&most| most < overlapping());
        (problem.question.max_population, problem.question.max_overlap) = (max_population, max_overlap);
        Ok(problem)
    }

    pub(crate) fn with_max_population(mut self, most: u64) -> Self {
        self.question.max_population = Some(most);
        self
    }

    pub(crate) fn question(&self) -> &Question {
        &self.question
    }

    #[inline]
    pub(crate) fn fates(&self) -> &Fates {
        self.question.fates()
    }

    pub(crate) fn generations(&self) -> usize {
        self.question.generations
    }

    /// In the target's coordinates.
    pub(crate) fn board(&self) -> Rect {
        self.board
    }

    /// The cells that may be live in the earliest generation.
    pub(crate) fn free(&self) -> Rect {
        self.question.region
    }

    pub(crate) fn edges(&self) -> Edges {
        self.edges
    }

    pub(crate) fn area(&self) -> usize {
        self.wants.len()
    }

    pub(crate) fn sites(&self) -> std::ops::Range<Site> {
        0..self.area() as Site
    }

    pub(crate) fn position(&self, site: Site) -> Position {
        let width = self.board.width as Site;
        (self.board.x + i64::from(site % width), self.board.y + i64::from(site / width))
    }

    /// The cell at a position on the board or beyond its edge; `None` if it is always dead.
    pub(crate) fn site(&self, x: i64, y: i64) -> Option<Site> {
        let (x, y) = if self.board.contains(x, y) { (x, y) } else { self.question.space.resolve((x, y))? };
        self.board.contains(x, y).then(|| ((y - self.board.y) * self.board.width + x - self.board.x) as Site)
    }

    /// The cells in a rectangle, which may cross joined edges, each once and in order.
    pub(crate) fn sites_in(&self, rect: Rect) -> Vec<Site> {
        in_order(rect.cells().filter_map(|(x, y)| self.site(x, y)))
    }

    /// Those of the cells that are on the board, in order.
    pub(crate) fn sites_of(&self, cells: &CellSet) -> Vec<Site> {
        in_order(cells.cells().filter_map(|(x, y)| self.site(x, y)))
    }

    pub(crate) fn cells_of(&self, sites: &[Site]) -> CellSet {
        sites.iter().map(|&site| self.position(site)).collect()
    }

    /// A cell's 3x3 block, in the order of the bits of [`Fates`]. A cell may occur more than once.
    pub(crate) fn block(&self, site: Site) -> [Option<Site>; 9] {
        let (x, y) = self.position(site);
        std::array::from_fn(|bit| self.site(x + bit as i64 % 3 - 1, y + bit as i64 / 3 - 1))
    }

    pub(crate) fn is_free(&self, site: Site) -> bool {
        let (x, y) = self.position(site);
        self.free().contains(x, y)
    }

    /// What a cell must be in the last generation.
    #[inline]
    pub(crate) fn want(&self, site: Site) -> Want {
        self.wants[site as usize]
    }

    /// The cells that must match.
    pub(crate) fn constrained(&self) -> impl Iterator<Item = Site> {
        self.sites().filter(|&site| self.want(site) != Want::Any)
    }

    /// Runs an ancestor forward, and counts the cells that end up wrong.
    pub(crate) fn mismatches(&self, ancestor: &[Site]) -> usize {
        self.question.mismatches(&self.cells_of(ancestor), self.generations()) as usize
    }

    /// Whether anything more is asked of an ancestor than to lie in the free cells.
    pub(crate) fn has_constraints(&self) -> bool {
        self.question.is_constrained()
    }

    /// The state that a free cell must start in, if it is given, or one of its orbit is.
    #[inline]
    pub(crate) fn given(&self, site: Site) -> Option<bool> {
        self.given.get(site as usize).filter(|&&want| want != Want::Any).map(|&want| want == Want::Live)
    }

    /// The cells that are given live, in order.
    pub(crate) fn given_live(&self) -> Vec<Site> {
        self.sites_of(self.question.given(true))
    }

    /// Gives a free cell, and so its orbit, a state. It replaces any that it had.
    pub(crate) fn pin(&mut self, site: Site, live: bool) {
        self.given.resize(self.area(), Want::Any);
        for site in self.orbit(site).collect::<Vec<_>>() {
            self.given[site as usize] = Want::of(Some(live));
            let (leaf, bit) = super::cell_set::leaf_of(self.position(site));
            self.question.given[usize::from(live)].change(leaf, |bits| bits | bit);
            self.question.given[usize::from(!live)].change(leaf, |bits| bits & !bit);
        }
    }

    /// The earliest generation's symmetry. It is never [`SymmetryGroup::C1`].
    pub(crate) fn symmetry(&self) -> Option<SymmetryGroup> {
        self.question.orbits.map(|orbits| orbits.group)
    }

    /// Whether any symmetry is about the centre of the free cells.
    pub(crate) fn is_centred(&self) -> bool {
        self.question
            .orbits
            .is_none_or(|own| Orbits::about(self.free(), own.group, self.question.space.grid) == Some(own))
    }

    /// The cells that must equal a cell, starting with itself. One on an axis comes more than once.
    pub(crate) fn orbit(&self, site: Site) -> impl Iterator<Item = Site> {
        let (x, y) = self.position(site);
        let images = self
            .question
            .orbits
            .filter(|_| self.question.symmetric_region.contains(x, y))
            .map(|orbits| orbits.of((x, y)));
        std::iter::once(site).chain(images.into_iter().flatten().skip(1).filter_map(|(x, y)| self.site(x, y)))
    }

    /// The first cell of a cell's orbit.
    pub(crate) fn leader(&self, site: Site) -> Site {
        self.orbit(site).fold(site, Site::min)
    }

    /// Whether a cell is one of those that an ancestor is free to choose: an orbit's leader that is not given.
    pub(crate) fn is_unknown(&self, site: Site) -> bool {
        self.is_free(site) && self.given(site).is_none() && self.leader(site) == site
    }

    /// The most live cells, if that rules anything out.
    pub(crate) fn max_population(&self) -> Option<u64> {
        self.question.max_population
    }

    /// The most live cells among those that [overlap](Self::overlaps), if that rules anything out.
    pub(crate) fn max_overlap(&self) -> Option<u64> {
        self.question.max_overlap
    }

    /// Whether a cell is one of the target's live cells.
    pub(crate) fn overlaps(&self, site: Site) -> bool {
        self.want(site) == Want::Live
    }

    /// The constraints as bytes for a stored fingerprint, so they must not change. There are none without constraints.
    pub(crate) fn constraint_bytes(&self) -> Vec<u8> {
        if !self.has_constraints() {
            return Vec::new();
        }
        let [population, overlap] =
            [self.max_population(), self.max_overlap()].map(|most| most.map_or("any".into(), |most| most.to_string()));
        let centre = self
            .question
            .orbits
            .filter(|_| !self.is_centred())
            .map(|Orbits { centre: (x, y), .. }| format!(" {x} {y}"));
        let group = self.symmetry().unwrap_or(SymmetryGroup::C1);
        let heading = format!("\n{group} {population} {overlap}{}\n", centre.unwrap_or_default());
        heading.bytes().chain(self.given.iter().map(|&want| want as u8)).collect()
    }
}

/// Each of the sites once, in order.
pub(crate) fn in_order(sites: impl Iterator<Item = Site>) -> Vec<Site> {
    let mut sites: Vec<Site> = sites.collect();
    sites.sort_unstable();
    sites.dedup();
    sites
}
