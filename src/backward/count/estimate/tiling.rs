//! Orders of cells: over a whole board, or over a tile and its surroundings.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::order::CellOrder;
use crate::backward::problem::{Edges, Site};
use crate::backward::solve::belief::{Graph, Phases};

/// A side up to this long is not cut. A longer one is cut into parts of about the second length.
const UNCUT: i64 = 14;
pub(super) const TILE: i64 = 12;

/// Round a ring of fewer cells than this, messages meet themselves so soon that beliefs rule out real parents.
pub(super) const NARROW: i64 = 10;

/// Cells with their places on a flat map, which may reach across joined edges.
pub(super) type PlacedCells = Vec<((i64, i64), Site)>;

/// By rows or by columns, whichever has the narrower frontier.
pub(super) fn narrowest(graph: &Graph, patch: &PlacedCells) -> CellOrder {
    let orders = [false, true].map(|by_columns| in_lines(graph, patch, by_columns));
    orders.into_iter().min_by_key(CellOrder::width).expect("there are two orders")
}

fn in_lines(graph: &Graph, patch: &PlacedCells, by_columns: bool) -> CellOrder {
    let mut patch = patch.clone();
    patch.sort_unstable_by_key(|&((x, y), _)| if by_columns { (x, y) } else { (y, x) });
    CellOrder::new(graph.problem, patch.into_iter().map(|(_, site)| site).collect())
}

/// All of a board's open cells. A torus is cut where its parents vary most, since the end of a sweep is then
/// likeliest to fit its start.
pub(super) fn whole_board(phases: &Phases) -> PlacedCells {
    let (graph, problem) = (phases.graph(), phases.graph().problem);
    let board = problem.board();
    let mut entropies = [vec![0.0; board.width as usize], vec![0.0; board.height as usize]];
    let place = |site: Site| [site as usize % board.width as usize, site as usize / board.width as usize];
    for site in problem.sites() {
        (0..2).for_each(|axis| entropies[axis][place(site)[axis]] += phases.entropy(site));
    }
    let cuts = [0, 1].map(|axis| {
        let lines = &entropies[axis];
        let around = |cut: usize| (0..4).map(|step| lines[(cut + step + lines.len() - 1) % lines.len()]).sum::<f64>();
        let wraps = matches!(problem.edges(), Edges::Plain { wraps } if wraps[axis]);
        (0..lines.len()).filter(|_| wraps).max_by(|&a, &b| around(a).total_cmp(&around(b))).unwrap_or(0)
    });
    let turned =
        |site, axis: usize| ((place(site)[axis] + entropies[axis].len() - cuts[axis]) % entropies[axis].len()) as i64;
    graph.open_sites().map(|site| ((turned(site, 0), turned(site, 1)), site)).collect()
}

/// A board cut into tiles, which are numbered in reading order.
pub(super) struct TileGrid<'a> {
    graph: &'a Graph<'a>,
    sides: [i64; 2],
    parts: [i64; 2],
}

impl<'a> TileGrid<'a> {
    pub(super) fn new(graph: &'a Graph<'a>) -> Self {
        let sides = [graph.problem.board().width, graph.problem.board().height];
        Self { graph, sides, parts: sides.map(|side| if side <= UNCUT { 1 } else { (side + TILE - 1) / TILE }) }
    }

    pub(super) fn len(&self) -> usize {
        (self.parts[0] * self.parts[1]) as usize
    }

    /// Whether the board is a tube that is too narrow for beliefs to be trusted.
    pub(super) fn is_narrow_tube(&self) -> bool {
        let is_joined = |axis: usize| !matches!(self.graph.problem.edges(), Edges::Plain { wraps } if !wraps[axis]);
        (0..2).any(|axis| self.sides[axis] < NARROW && is_joined(axis))
    }

    /// By rows, as the tiles are, so that earlier tiles come first; by columns if the board is one tile high.
    pub(super) fn order(&self, patch: &PlacedCells) -> CellOrder {
        in_lines(self.graph, patch, self.parts[1] == 1)
    }

    /// The tile that holds a cell.
    pub(super) fn tile_of(&self, site: Site) -> usize {
        let part = |axis: usize, at: i64| ((at + 1) * self.parts[axis] - 1) / self.sides[axis];
        (part(1, i64::from(site) / self.sides[0]) * self.parts[0] + part(0, i64::from(site) % self.sides[0])) as usize
    }

    /// The open cells that are within `reach` of a tile, each once.
    pub(super) fn around(&self, tile: usize, reach: i64) -> PlacedCells {
        let span = |axis: usize, part: i64| -> Range<i64> {
            let start = |part: i64| part * self.sides[axis] / self.parts[axis];
            start(part) - reach..start(part + 1) + reach
        };
        let (columns, rows) = (span(0, tile as i64 % self.parts[0]), span(1, tile as i64 / self.parts[0]));
        let mut places: Vec<(i64, i64)> = rows.flat_map(|y| columns.clone().map(move |x| (x, y))).collect();
        // A cell that is seen twice belongs where the fewest edges are crossed.
        places.sort_by_key(|(x, y)| {
            u8::from(!(0..self.sides[0]).contains(x)) + u8::from(!(0..self.sides[1]).contains(y))
        });
        let mut seen = FxHashSet::default();
        let cells = places.into_iter().filter_map(|place| Some((place, self.unfolded(place)?)));
        cells.filter(|&(_, site)| self.graph.known(site).is_none() && seen.insert(site)).collect()
    }

    /// The cell that is reached by walking to a place, over any edges: first across, and then up or down.
    fn unfolded(&self, (x, y): (i64, i64)) -> Option<Site> {
        let (near_x, near_y) = (x.clamp(0, self.sides[0] - 1), y.clamp(0, self.sides[1] - 1));
        let mut site = (near_y * self.sides[0] + near_x) as Site;
        let mut headings = [2 + usize::from(x > near_x), usize::from(y > near_y)];
        for (leg, steps) in [x - near_x, y - near_y].into_iter().enumerate() {
            for _ in 0..steps.abs() {
                let link = self.graph.links(site)[headings[leg]]?;
                let (side, sideways) = (usize::from(link.side), headings[1 - leg] & 1 ^ usize::from(link.is_reversed));
                (site, headings[leg], headings[1 - leg]) = (link.site, side ^ 1, (side & 2 ^ 2) | sideways);
            }
        }
        Some(site)
    }
}
