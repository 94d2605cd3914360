//! A question posed on one finite board.

use super::symmetry_group::SymmetryGroup;
use crate::pattern::Rect;
use crate::{Grid, Rule};

/// How far from the target's box an ancestor may lie, where the grid is infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// The whole board on a bounded grid. Otherwise a margin of 1 when ancestors are counted,
    /// listed or compared, and any size when one is enough.
    #[default]
    Auto,
    /// Inside the box grown by this many cells, and giving the target and nothing else.
    Margin(u32),
    /// A patch one cell larger on each side for each generation, which gives the target inside the
    /// box, whatever happens outside.
    Window,
}

/// A cell of a problem's board, numbered in reading order.
pub(crate) type Site = u32;

/// Whether the centre of each 3x3 block is live a generation on. Bit `3 * row + column` is a cell.
pub(crate) type Fates = [bool; 512];

/// What a cell must be in the last generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Want {
    Dead,
    Live,
    Any,
}

impl Want {
    #[inline]
    pub(crate) fn allows(self, live: bool) -> bool {
        self != if live { Want::Dead } else { Want::Live }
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
    pub(super) rule: Rule,
    pub(super) fates: Fates,
    pub(super) generations: usize,
    /// In the target's coordinates, as is `free`.
    pub(super) board: Rect,
    pub(super) free: Rect,
    pub(super) edges: Edges,
    pub(super) wants: Vec<Want>,
    pub(super) demands: Demands,
}

/// What the earliest generation must meet, besides lying in the free cells. The default is nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Demands {
    /// Empty, or what each site must start as. Sites of one orbit agree.
    pub given: Vec<Want>,
    pub symmetry: Option<SymmetryGroup>,
    pub max_population: Option<u64>,
    pub max_overlap: Option<u64>,
}

impl Problem {
    pub(crate) fn rule(&self) -> Rule {
        self.rule
    }

    pub(crate) fn fates(&self) -> &Fates {
        &self.fates
    }

    pub(crate) fn generations(&self) -> usize {
        self.generations
    }

    pub(crate) fn board(&self) -> Rect {
        self.board
    }

    /// The cells that may be live in the earliest generation.
    pub(crate) fn free(&self) -> Rect {
        self.free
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

    pub(crate) fn position(&self, site: Site) -> (i64, i64) {
        let width = self.board.width as Site;
        (self.board.x + i64::from(site % width), self.board.y + i64::from(site / width))
    }

    /// The cell at a position on the board or beyond its edge; `None` if it is always dead.
    pub(crate) fn site(&self, x: i64, y: i64) -> Option<Site> {
        let Rect { width, height, .. } = self.board;
        let (x, y) = (x - self.board.x, y - self.board.y);
        let along = |at: i64, length: i64, wraps: bool| match (0..length).contains(&at) {
            true => Some(at),
            false => wraps.then(|| at.rem_euclid(length)),
        };
        let (x, y) = match &self.edges {
            Edges::Plain { wraps } => (along(x, width, wraps[0])?, along(y, height, wraps[1])?),
            Edges::Twisted(grid) => grid.resolve(x, y)?,
        };
        Some((y * width + x) as Site)
    }

    /// The cells in a rectangle, which may cross joined edges, each once and in order.
    pub(crate) fn sites_in(&self, rect: Rect) -> Vec<Site> {
        in_order(rect.cells().filter_map(|(x, y)| self.site(x, y)))
    }

    /// The free cells that lie where the given cells of another problem, about the same target, do.
    pub(crate) fn carried_over(&self, other: &Problem, sites: &[Site]) -> Vec<Site> {
        let positions = sites.iter().map(|&site| other.position(site));
        positions.filter(|&(x, y)| self.free.contains(x, y)).filter_map(|(x, y)| self.site(x, y)).collect()
    }

    /// A cell's 3x3 block, in the order of the bits of [`Fates`]. A cell may occur more than once.
    pub(crate) fn block(&self, site: Site) -> [Option<Site>; 9] {
        let (x, y) = self.position(site);
        std::array::from_fn(|bit| self.site(x + bit as i64 % 3 - 1, y + bit as i64 / 3 - 1))
    }

    /// The cells of the earliest generation that can affect the given cells of the last, in order.
    pub(crate) fn past(&self, sites: &[Site]) -> Vec<Site> {
        (0..self.generations)
            .fold(sites.to_vec(), |sites, _| in_order(sites.into_iter().flat_map(|site| self.block(site)).flatten()))
    }

    pub(crate) fn is_free(&self, site: Site) -> bool {
        let (x, y) = self.position(site);
        self.free.contains(x, y)
    }

    #[inline]
    pub(crate) fn want(&self, site: Site) -> Want {
        self.wants[site as usize]
    }

    /// The easier problem in which only the given cells must match, under no constraints.
    pub(crate) fn restricted(&self, sites: &[Site]) -> Problem {
        let mut wants = vec![Want::Any; self.area()];
        sites.iter().for_each(|&site| wants[site as usize] = self.want(site));
        Problem { wants, demands: Demands::default(), ..*self }
    }

    /// The cells that must match.
    pub(crate) fn constrained(&self) -> impl Iterator<Item = Site> {
        self.sites().filter(|&site| self.want(site) != Want::Any)
    }

    /// Whether each site is among the live ones.
    pub(crate) fn states(&self, live: &[Site]) -> Vec<bool> {
        let mut cells = vec![false; self.area()];
        live.iter().for_each(|&site| cells[site as usize] = true);
        cells
    }

    /// The board a generation on, cell by cell.
    pub(crate) fn stepped(&self, cells: &[bool]) -> Vec<bool> {
        let is_live = |near: &Option<Site>| near.is_some_and(|near| cells[near as usize]);
        let block = |site| self.block(site).iter().rfold(0, |bits, near| 2 * bits + usize::from(is_live(near)));
        self.sites().map(|site| self.fates[block(site)]).collect()
    }

    /// Runs an ancestor forward, and counts the cells that end up wrong.
    pub(crate) fn mismatches(&self, ancestor: &[Site]) -> usize {
        let cells = (0..self.generations).fold(self.states(ancestor), |cells, _| self.stepped(&cells));
        self.wants.iter().zip(cells).filter(|&(want, live)| !want.allows(live)).count()
    }
}

/// Each of the sites once, in order.
pub(crate) fn in_order(sites: impl Iterator<Item = Site>) -> Vec<Site> {
    let mut sites: Vec<Site> = sites.collect();
    sites.sort_unstable();
    sites.dedup();
    sites
}
