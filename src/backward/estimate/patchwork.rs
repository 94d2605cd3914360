//! Draws a parent of a large board, a tile at a time.
//!
//! Each tile is swept with the cells that are already drawn held fixed, and with a border of later cells that is then
//! thrown away. The border makes the tile nearly as likely as it should be, and nearly sure to have a continuation.
//! Where there is none, the drawn cells around the tile are opened again, and as a last resort the solver fills them.

use fastrand::Rng;
use fearless_simd::Level;

use super::beam::{Sweep, traced_bytes};
use super::factors::Tables;
use super::history::History;
use super::patch::{self, Fit};
use super::plan::Order;
use super::tiling::{Sheet, Tiling};
use crate::backward::belief::Guide;
use crate::backward::problem::Site;
use crate::{Budget, Result};

/// A way to fill a tile.
#[derive(Clone, Copy)]
struct Try {
    border: i64,
    /// How far around the tile drawn cells are opened again.
    opened: i64,
    /// The least width of the beam, or `None` for the solver.
    width: Option<usize>,
}

const TRIES: [Try; 8] = [
    Try { border: 3, opened: 0, width: Some(0) },
    Try { border: 4, opened: 0, width: Some(128) },
    Try { border: 4, opened: 3, width: Some(256) },
    Try { border: 5, opened: 5, width: Some(WIDEST) },
    Try { border: 5, opened: 5, width: None },
    Try { border: 8, opened: 8, width: None },
    Try { border: 12, opened: 12, width: None },
    Try { border: 18, opened: 18, width: None },
];
const WIDEST: usize = 1024;

/// Tables are kept for later tiles up to this size.
const TABLE_BYTES: u64 = 4 << 20;

/// How a draw ended.
pub(crate) enum Drawn {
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

struct Patchwork<'a> {
    tiling: Tiling<'a>,
    tables: Tables<'a>,
    cells: Vec<Option<bool>>,
    level: Level,
}

/// `width` is that of the first beam at each tile, up to 1024.
pub(super) fn draw(guide: Guide, width: usize, level: Level, random: &mut Rng, budget: &Budget) -> Result<Drawn> {
    let graph = guide.graph();
    let cells = graph.problem.sites().map(|site| graph.known(site)).collect();
    let mut work = Patchwork { tiling: Tiling::new(graph), tables: Tables::new(vec![guide]), cells, level };
    'tiles: for tile in 0..work.tiling.len() {
        for way in TRIES {
            if work.fill(tile, Try { width: way.width.map(|least| least.max(width)), ..way }, random, budget)? {
                continue 'tiles;
            }
            let around = || work.tiling.around(tile, way.border).into_iter().map(|(_, site)| site);
            if way.width.is_none() && patch::is_orphan(graph, &around().collect::<Vec<_>>(), budget)? {
                return Ok(Drawn::Orphan);
            }
        }
        return Ok(Drawn::Stuck);
    }
    Ok(Drawn::Parent(graph.problem.sites().filter(|&site| work.cells[site as usize] == Some(true)).collect()))
}

impl Patchwork<'_> {
    /// Returns whether the tile and all before it are now drawn.
    fn fill(&mut self, tile: usize, way: Try, random: &mut Rng, budget: &Budget) -> Result<bool> {
        if way.opened > 0 {
            self.tiling.around(tile, way.opened).iter().for_each(|&(_, site)| self.cells[site as usize] = None);
        }
        let mut sheet: Sheet = self.tiling.around(tile, way.border);
        sheet.retain(|&(_, site)| self.cells[site as usize].is_none());
        let order = self.tiling.order(&sheet);
        let states = match way.width {
            Some(width) => self.sweep(&order, width, random, budget)?,
            None => self.solve(&order, random, budget)?,
        };
        let Some(states) = states else { return Ok(false) };
        let drawn = order.sites().zip(states).filter(|&(site, _)| self.tiling.tile_of(site) <= tile);
        drawn.for_each(|(site, live)| self.cells[site as usize] = Some(live));
        Ok(true)
    }

    fn sweep(&mut self, order: &Order, width: usize, random: &mut Rng, budget: &Budget) -> Result<Option<Vec<bool>>> {
        if !order.fits_key() {
            return Ok(None);
        }
        if self.tables.bytes() > TABLE_BYTES {
            self.tables = Tables::new(self.tables.guides.clone());
        }
        let (steps, mut history) = (order.plan(&mut self.tables, |site| self.cells[site as usize]), History::default());
        let outcome =
            Sweep::new(&steps, &self.tables.gains, width, self.level).run(random, Some(&mut history), budget)?;
        Ok(outcome.bits.is_finite().then(|| history.draw(random)))
    }

    fn solve(&self, order: &Order, random: &mut Rng, budget: &Budget) -> Result<Option<Vec<bool>>> {
        let (guide, sites) = (self.tables.guides[0], order.sites().collect::<Vec<_>>());
        let hint = |site| random.f32() < guide.belief(site).0.centre();
        match patch::fit(guide.graph(), &sites, |site| self.cells[site as usize], hint, budget)? {
            Fit::Found(states) => Ok(Some(states)),
            Fit::Impossible | Fit::Undecided => Ok(None),
        }
    }
}
