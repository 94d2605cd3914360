//! A board that is mostly empty, run on the plane's tiles.
//!
//! While no live cell is at an edge, the board is a piece of the plane. Otherwise each generation is run with ghosts
//! of the edges' cells wherever they are seen from outside, and all that is then outside is cleared.

use rustc_hash::FxHashSet;

use super::layout::low_bits;
use super::packed::BoardEdges;
use super::tuning::Tuning;
use crate::forward::tiles::{SIDE, Tiles};
use crate::pattern::{Cells, Rect, set_bits};
use crate::{Budget, Result, Rule};

/// What a generation costs with nothing to step, and what a live cell at an edge adds, both in tiles.
const IDLE_COST: u64 = 8;
const EDGE_CELL_COST: u64 = 4;
/// A board stays sparse until it costs this many times what would have let it start so.
const LEEWAY: u64 = 3;
/// Its tiles get one part in this many of the memory, which must also hold their cells and the next board.
const MEMORY_PARTS: u64 = 5;
/// The most generations between two looks at what it costs.
const LONGEST_STRETCH: u64 = 256;

const STEPS: [(i64, i64); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

#[derive(Clone)]
pub(super) struct SparseBoard {
    pub tiles: Tiles,
    area: Rect,
    edges: BoardEdges,
    /// The cost in tiles past which a packed board would be quicker, or smaller.
    most_cost: u64,
    is_outgrown: bool,
}

impl SparseBoard {
    /// Nothing if the `cells` fill too much of the board.
    pub fn new(
        cells: &Cells,
        area: Rect,
        edges: BoardEdges,
        rule: &Rule,
        tuning: Tuning,
        budget: &Budget,
    ) -> Result<Option<SparseBoard>> {
        let most = most_tiles(area, tuning).min(budget.memory() / (MEMORY_PARTS * LEEWAY * Tiles::BYTES_EACH));
        let mut occupied = FxHashSet::default();
        let mut halves =
            cells.words().flat_map(|(x, y, word)| [(x, y, word as u32), (x + SIDE, y, (word >> 32) as u32)]);
        let fits = |(x, y, bits)| {
            occupied.extend((bits != 0).then_some((x / SIDE, y / SIDE)));
            IDLE_COST + occupied.len() as u64 <= most
        };
        if most < IDLE_COST || !halves.all(fits) {
            return Ok(None);
        }
        let (tiles, most_cost) = (Tiles::new(cells, rule, budget)?, most.saturating_mul(LEEWAY));
        Ok(Some(SparseBoard { tiles, area, edges, most_cost, is_outgrown: false }))
    }

    /// Whether a board with this population is worth unpacking to see if it is sparse.
    pub fn is_likely(population: u64, area: Rect, tuning: Tuning) -> bool {
        /// Ash has a density near 3%, which is about this many cells a tile.
        const CELLS_A_TILE: u64 = 32;
        IDLE_COST + population / CELLS_A_TILE <= most_tiles(area, tuning)
    }

    pub fn is_outgrown(&self) -> bool {
        self.is_outgrown
    }

    /// Goes on by `generations` or until it is outgrown, counting each in `done`. Records their populations if
    /// `populations` has room.
    pub fn advance(
        &mut self,
        generations: u64,
        populations: &mut [u64],
        done: &mut u64,
        budget: &Budget,
    ) -> Result<()> {
        // A stretch may grow the tiles far past their share, and their cells must still fit beside them.
        let (start, budget) = (self.tiles.generation(), &budget.clone().with_memory(budget.memory() / 2));
        while self.tiles.generation() - start < generations && !self.is_outgrown {
            let passed = self.tiles.generation() - start;
            let (clearance, edge_cells) = self.survey();
            let stretch = clearance.clamp(1, LONGEST_STRETCH).min(generations - passed);
            self.ghosts(&edge_cells).into_iter().for_each(|(x, y)| self.tiles.flip(x, y, 1));
            let mut counts = populations.get_mut(passed as usize..(passed + stretch) as usize);
            let outcome = match &mut counts {
                Some(counts) => self.tiles.advance_counting(counts, budget),
                None => self.tiles.advance(stretch, budget),
            };
            if clearance == 0 {
                self.clear_outside();
                counts.into_iter().flatten().for_each(|count| *count = self.tiles.population());
            }
            *done += self.tiles.generation() - start - passed;
            outcome?;
            let work = self.tiles.awake() + EDGE_CELL_COST * edge_cells.len() as u64;
            self.is_outgrown = work.max(self.tiles.len() as u64) > self.most_cost;
        }
        Ok(())
    }

    /// At most the dead cells between any live one and an edge, and the live cells that have none.
    fn survey(&self) -> (u64, Vec<(i64, i64)>) {
        let Rect { width, height, .. } = self.area;
        let gap = |part: Rect| part.x.min(part.y).min(width - part.right()).min(height - part.bottom());
        let (mut clearance, mut edge_cells) = (i64::MAX, Vec::new());
        for ((x, y), rows) in self.tiles.tiles() {
            let mut near = gap(Rect { x, y, width: SIDE, height: SIDE });
            if near >= clearance.max(1) || rows.is_empty() {
                continue;
            } else if near < SIDE {
                near = rows.bounds().map_or(near, |live| gap(Rect { x: x + live.x, y: y + live.y, ..live }));
            }
            clearance = clearance.min(near);
            for (row, bits) in rows.occupied().take_while(|_| near == 0) {
                let y = y + row as i64;
                let inner = if y == 0 || y == height - 1 { 0 } else { columns(1 - x, width - 1 - x) };
                edge_cells.extend(set_bits((bits & !inner).into()).map(|bit| (x + i64::from(bit), y)));
            }
        }
        (clearance as u64, edge_cells)
    }

    /// The places just outside the board where one of these cells is seen.
    fn ghosts(&self, edge_cells: &[(i64, i64)]) -> Vec<(i64, i64)> {
        let Rect { width, height, .. } = self.area;
        let beyond = |(x, y): (i64, i64)| {
            STEPS.into_iter().map(move |(dx, dy)| (x + dx, y + dy)).filter(|&(x, y)| !self.area.contains(x, y))
        };
        // Seams join cells in pairs, so a cell is seen from just beyond one that it sees itself. Corners are no seams.
        let corners = [(-1, -1), (width, -1), (-1, height), (width, height)];
        let mut ghosts = Vec::new();
        for &cell in edge_cells {
            let facing = beyond(cell).filter_map(|place| self.seen_at(place)).flat_map(beyond);
            let is_at_corner = beyond(cell).nth(1).is_some() || matches!(self.edges, BoardEdges::Twisted(_));
            let places = facing.chain(corners.into_iter().filter(|_| is_at_corner));
            ghosts.extend(places.filter(|&place| self.seen_at(place) == Some(cell)));
        }
        ghosts.sort_unstable();
        ghosts.dedup();
        ghosts
    }

    fn seen_at(&self, (x, y): (i64, i64)) -> Option<(i64, i64)> {
        let along = |at: i64, side: i64, joined: bool| (joined || (0..side).contains(&at)).then(|| at.rem_euclid(side));
        match self.edges {
            BoardEdges::Twisted(grid) => grid.resolve(x, y),
            BoardEdges::Plain { joined_x, joined_y } => {
                along(x, self.area.width, joined_x).zip(along(y, self.area.height, joined_y))
            }
        }
    }

    fn clear_outside(&mut self) {
        let (Rect { width, height, .. }, mut strays) = (self.area, Vec::new());
        let is_inside = |(x, y): (i64, i64)| self.area.contains(x, y) && self.area.contains(x + SIDE - 1, y + SIDE - 1);
        for ((x, top), rows) in self.tiles.tiles().filter(|&(corner, rows)| !is_inside(corner) && !rows.is_empty()) {
            for (y, bits) in rows.occupied().map(|(row, bits)| (top + row as i64, bits)) {
                let outside = if (0..height).contains(&y) { bits & !columns(-x, width - x) } else { bits };
                strays.extend((outside != 0).then_some((x, y, outside)));
            }
        }
        strays.into_iter().for_each(|(x, y, bits)| self.tiles.flip(x, y, bits.into()));
    }
}

/// The most tiles with live cells that a sparse board may start with.
fn most_tiles(area: Rect, tuning: Tuning) -> u64 {
    let tiles = (area.width as u64).saturating_mul(area.height as u64) / (SIDE * SIDE) as u64;
    tiles.checked_div(tuning.sparseness).unwrap_or(u64::MAX)
}

/// A bit for each column of a tile from `first` up to `end`.
fn columns(first: i64, end: i64) -> u32 {
    let before = |column: i64| low_bits(column.clamp(0, SIDE) as usize) as u32;
    before(end) & !before(first)
}
