//! Draws nearly uniform parents: a small board's from one sweep, and a large board's a tile at a time.
//!
//! Each tile is swept with the cells that are already drawn held fixed, and with a border of later cells that is then
//! thrown away. The border makes the tile nearly as likely as it should be, and nearly sure to have a continuation.
//! Where there is none, the drawn cells around the tile are opened again, and as a last resort the solver fills them.

use fastrand::Rng;

use super::beam::{BeamSweep, traced_bytes};
use super::factors::GainTables;
use super::history::Paths;
use super::order::CellOrder;
use super::solver::{Fit, fit, is_orphan};
use super::tiling::TileGrid;
use super::whole::{SEGMENT, WholeSweeps};
use crate::backward::problem::{Site, in_order};
use crate::backward::solve::belief::{Guide, Phases};
use crate::{Budget, Result};

/// The beams that are tried in turn on a whole board, since a sweep may die. The first takes some milliseconds.
const WHOLE_WIDTHS: [usize; 3] = [1024, 1024, 4096];
/// A tile has fewer cells, and so needs a narrower beam to be as even.
const TILE_WIDTH: usize = 64;

/// A way to fill a tile.
#[derive(Clone, Copy)]
struct TileAttempt {
    border: i64,
    /// How far around the tile drawn cells are opened again.
    opened: i64,
    /// The least width of the beam, or `None` for the solver.
    width: Option<usize>,
}

/// From the cheapest, which nearly always serves, to one that can redraw an orphan's worth of cells.
const ATTEMPTS: [TileAttempt; 8] = [
    TileAttempt { border: 3, opened: 0, width: Some(0) },
    TileAttempt { border: 4, opened: 0, width: Some(128) },
    TileAttempt { border: 4, opened: 3, width: Some(256) },
    TileAttempt { border: 5, opened: 5, width: Some(WIDEST) },
    TileAttempt { border: 5, opened: 5, width: None },
    TileAttempt { border: 8, opened: 8, width: None },
    TileAttempt { border: 12, opened: 12, width: None },
    TileAttempt { border: 18, opened: 18, width: None },
];
const WIDEST: usize = 1024;

/// Tables are kept for later tiles up to this size.
const TABLE_BYTES: u64 = 4 << 20;

/// How a draw ended.
pub(crate) enum Draw {
    /// The live cells.
    Parent(Vec<Site>),
    /// A part of the board was proved to have no parent.
    Orphan,
    Stuck,
}

/// About the most memory that a draw takes.
pub(super) fn bytes(area: usize) -> u64 {
    3 * TABLE_BYTES + WIDEST as u64 * traced_bytes(22 * 22) + 9 * area as u64
}

pub(crate) struct Drawer<'a> {
    phases: &'a Phases<'a>,
    whole: Option<WholeSweeps<'a>>,
    /// How many draws fit in memory.
    pub(crate) at_once: usize,
}

impl<'a> Drawer<'a> {
    pub(crate) fn new(phases: &'a Phases<'a>, budget: &Budget) -> Result<Self> {
        let (graph, bytes) = (phases.graph(), bytes(phases.graph().problem.area()));
        let whole = if graph.open_sites().count() <= SEGMENT { WholeSweeps::new(phases, budget)? } else { None };
        budget.afford(phases.bytes() + bytes, "drawing a parent of this board")?;
        let at_once = ((budget.memory() - phases.bytes()) / bytes) as usize;
        let at_once = whole.as_ref().map_or(at_once, |whole| at_once.min(whole.traces_at_once(WHOLE_WIDTHS[2])));
        Ok(Self { phases, whole, at_once })
    }

    pub(crate) fn draw(&self, random: &mut Rng, budget: &Budget) -> Result<Draw> {
        let problem = self.phases.graph().problem;
        for (whole, width) in self.whole.iter().cycle().zip(WHOLE_WIDTHS) {
            if let Some(live) = whole.draw(width, random, budget)? {
                return Ok(Draw::Parent(in_order(problem.given_live().into_iter().chain(live))));
            }
        }
        self.phases.with_random_guide(&mut random.fork(), |guide| draw_by_tiles(guide, TILE_WIDTH, random, budget))
    }
}

/// A parent that is partly drawn.
struct PartialParent<'a> {
    tiling: TileGrid<'a>,
    tables: GainTables<'a>,
    cells: Vec<Option<bool>>,
}

/// `width` is that of the first beam at each tile, up to 1024.
pub(super) fn draw_by_tiles(guide: Guide, width: usize, random: &mut Rng, budget: &Budget) -> Result<Draw> {
    let graph = guide.graph();
    let cells = graph.problem.sites().map(|site| graph.known(site)).collect();
    let mut work = PartialParent { tiling: TileGrid::new(graph), tables: GainTables::new(vec![guide]), cells };
    'tiles: for tile in 0..work.tiling.len() {
        for way in ATTEMPTS {
            if work.fill(tile, TileAttempt { width: way.width.map(|least| least.max(width)), ..way }, random, budget)? {
                continue 'tiles;
            }
            let around = || work.tiling.around(tile, way.border).into_iter().map(|(_, site)| site);
            if way.width.is_none() && is_orphan(graph, &around().collect::<Vec<_>>(), budget)? {
                return Ok(Draw::Orphan);
            }
        }
        return Ok(Draw::Stuck);
    }
    Ok(Draw::Parent(graph.problem.sites().filter(|&site| work.cells[site as usize] == Some(true)).collect()))
}

impl PartialParent<'_> {
    /// Returns whether the tile and all before it are now drawn.
    fn fill(&mut self, tile: usize, way: TileAttempt, random: &mut Rng, budget: &Budget) -> Result<bool> {
        if way.opened > 0 {
            self.tiling.around(tile, way.opened).iter().for_each(|&(_, site)| self.cells[site as usize] = None);
        }
        let mut patch = self.tiling.around(tile, way.border);
        patch.retain(|&(_, site)| self.cells[site as usize].is_none());
        let order = self.tiling.order(&patch);
        let states = match way.width {
            Some(width) => self.sweep(&order, width, random, budget)?,
            None => self.solve(&order, random, budget)?,
        };
        let Some(states) = states else { return Ok(false) };
        let drawn = order.sites.iter().copied().zip(states).filter(|&(site, _)| self.tiling.tile_of(site) <= tile);
        drawn.for_each(|(site, live)| self.cells[site as usize] = Some(live));
        Ok(true)
    }

    fn sweep(
        &mut self,
        order: &CellOrder,
        width: usize,
        random: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<bool>>> {
        if !order.fits_key() {
            return Ok(None);
        }
        if self.tables.bytes() > TABLE_BYTES {
            self.tables = GainTables::new(self.tables.guides.clone());
        }
        let (steps, mut history) =
            (order.plan(&mut self.tables, |site| self.cells[site as usize], budget)?, Paths::default());
        let outcome = BeamSweep::new(&steps, &self.tables, width).run(random, Some(&mut history), budget)?;
        Ok(outcome.bits[0].is_finite().then(|| history.draw(random)))
    }

    fn solve(&self, order: &CellOrder, random: &mut Rng, budget: &Budget) -> Result<Option<Vec<bool>>> {
        let (guide, sites) = (self.tables.guides[0], &order.sites);
        let hint = |site| random.f32() < guide.belief(site).0.centre();
        match fit(guide.graph(), sites, |site| self.cells[site as usize], hint, budget)? {
            Fit::Found(states) => Ok(Some(states)),
            Fit::Impossible | Fit::Undecided => Ok(None),
        }
    }
}
