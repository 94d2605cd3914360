//! Divides all the candidates of a problem into classes that its symmetries exchange.
//!
//! The unknown cells are split into outer and inner ones. A symmetry that maps the outer cells to themselves maps the
//! candidates with one state of them to those with another, so only the least state of each class is stepped. On a
//! torus with even sides the outer cells are a chessboard's black squares, which half of all the symmetries keep.
//!
//! Shards and checkpoints number the classes, so the choice uses only integers and only the problem.

use crate::Symmetry;
use crate::backward::problem::{Edges, Problem, Site};
use crate::pattern::set_bits;

/// The most outer cells. Their states are listed, which takes a tenth of a second.
const MOST_OUTER: usize = 22;
/// There are enough outer cells to leave this many inner ones, or else this many: a class is then a millisecond's
/// work or more, and there are enough classes for any number of threads and shards.
const ENOUGH_INNER: usize = 18;
const ENOUGH_OUTER: usize = 16;
/// Stepping a batch takes as long as listing this many outer states, and starting a class as long as this many batches.
const BATCH_COST: u128 = 64;
const CLASS_BATCHES: u128 = 16;
/// Larger boards have few unknown cells only by their constraints, which no shift is likely to keep.
const MOST_SHIFTED_CELLS: usize = 64;

pub(super) struct Classes {
    /// The unknown cells, with the inner ones first. Bit `n` of a candidate is the state of cell `n`.
    pub(super) cells: Vec<Site>,
    pub(super) inner: usize,
    /// Where each symmetry takes each cell of the board. The identity is one of them.
    pub(super) symmetries: Vec<Vec<Site>>,
    /// How many classes there are.
    pub(super) count: u64,
}

impl Classes {
    /// `lane_bits` of the cells, or all if there are fewer, must be inner.
    pub(super) fn new(problem: &Problem, unknown: &[Site], lane_bits: usize) -> Classes {
        let (group, board) = (symmetries(problem, unknown), problem.board());
        let place = |site: Site| (i64::from(site) % board.width, i64::from(site) / board.width);
        let least = unknown.len().saturating_sub(ENOUGH_INNER).min(ENOUGH_OUTER);
        let sizes = least..=MOST_OUTER.min(unknown.len().saturating_sub(lane_bits));
        // The outer cells are those whose keys are below some value.
        let keys: [&dyn Fn(Site) -> i64; 7] = [
            &|site| (place(site).0 + place(site).1) % 2,
            &|site| place(site).0 % 2,
            &|site| place(site).1 % 2,
            &|site| place(site).0,
            &|site| place(site).1,
            &|site| group.iter().map(|images| images[site as usize].into()).fold(i64::MAX, i64::min),
            &|site| site.into(),
        ];
        let mut best: Option<(u128, Vec<Site>, usize, u64)> = None;
        for key in keys {
            let mut cells = unknown.to_vec();
            cells.sort_by_cached_key(|&site| -key(site));
            for inner in sizes.clone().map(|outer| cells.len() - outer) {
                let outer = &cells[inner..];
                if inner > 0 && outer.first().is_some_and(|&first| key(first) == key(cells[inner - 1])) {
                    continue;
                }
                // Burnside's lemma.
                let fixed: Vec<u64> = group.iter().filter_map(|images| Some(1 << cycles(images, outer)?)).collect();
                let count = fixed.iter().sum::<u64>() / fixed.len() as u64;
                let cost = u128::from(count) * (CLASS_BATCHES + (1 << inner.saturating_sub(lane_bits))) * BATCH_COST
                    + (1 << outer.len());
                if best.as_ref().is_none_or(|best| cost < best.0) {
                    best = Some((cost, cells.clone(), inner, count));
                }
            }
        }
        let (_, cells, inner, count) = best.expect("the last key allows any number of outer cells");
        let symmetries = group.into_iter().filter(|images| cycles(images, &cells[inner..]).is_some()).collect();
        Classes { cells, inner, symmetries, count }
    }

    /// The least state of the outer cells in each class, in increasing order.
    pub(super) fn leaders(&self) -> Vec<u32> {
        let (outer, mut leaders) = (self.cells.len() - self.inner, Vec::with_capacity(self.count as usize));
        let (moves, mut is_seen) = (self.moves(), vec![false; 1 << outer]);
        for state in 0..1 << outer {
            if !is_seen[state as usize] {
                leaders.push(state);
                moves.iter().for_each(|moves| is_seen[moved(state, moves) as usize] = true);
            }
        }
        leaders
    }

    /// For each symmetry, the bit to which it takes each bit of a state of the outer cells.
    pub(super) fn moves(&self) -> Vec<Vec<u32>> {
        let outer = &self.cells[self.inner..];
        let bit = |image: Site| outer.iter().position(|&site| site == image).map_or(0, |bit| 1 << bit);
        self.symmetries.iter().map(|images| outer.iter().map(|&site| bit(images[site as usize])).collect()).collect()
    }
}

/// A state of the outer cells under one of [`Classes::moves`].
pub(super) fn moved(state: u32, moves: &[u32]) -> u32 {
    set_bits(state.into()).map(|bit| moves[bit as usize]).sum()
}

/// The number of cycles that a symmetry makes of some cells, if it maps them to themselves.
fn cycles(images: &[Site], cells: &[Site]) -> Option<usize> {
    let image = |&site: &Site| images[site as usize];
    let is_least = |&&site: &&Site| {
        std::iter::successors(Some(image(&site)), |at| Some(image(at))).find(|&at| at <= site) == Some(site)
    };
    cells.iter().all(|site| cells.contains(&image(site))).then(|| cells.iter().filter(is_least).count())
}

/// The turns, mirrors and shifts that keep the rule, the grid and the constraints. They need not keep the target.
fn symmetries(problem: &Problem, unknown: &[Site]) -> Vec<Vec<Site>> {
    if problem.symmetry().is_some() {
        return vec![problem.sites().collect()];
    }
    let (board, rule) = (problem.board(), problem.question().space.rule);
    let blocks: Vec<_> = problem.sites().map(|site| problem.block(site)).collect();
    let role =
        |site| (problem.is_free(site), problem.given(site), problem.max_overlap().map(|_| problem.overlaps(site)));
    let shifts = |axis: usize, side: i64| match problem.edges() {
        Edges::Plain { wraps } if !wraps[axis] => 0..1,
        _ => 0..if problem.area() <= MOST_SHIFTED_CELLS { side } else { 1 },
    };
    let mut group = Vec::new();
    for turn in Symmetry::all()
        .filter(|&turn| rule.transformed(turn) == rule && (!turn.transpose || board.width == board.height))
    {
        for (dx, dy) in shifts(0, board.width).flat_map(|dx| shifts(1, board.height).map(move |dy| (dx, dy))) {
            let image = |site: Site| {
                let (x, y) = turn.apply_in(
                    (board.width, board.height),
                    i64::from(site) % board.width,
                    i64::from(site) / board.width,
                );
                ((y + dy) % board.height * board.width + (x + dx) % board.width) as Site
            };
            if unknown.iter().any(|&site| role(site) != role(image(site))) {
                continue;
            }
            let images: Vec<Site> = problem.sites().map(image).collect();
            let bits: [usize; 9] = std::array::from_fn(|bit| turn.apply_in_square(3, bit));
            let keeps = |(site, &image): (Site, &Site)| {
                let moved = blocks[site as usize].map(|near| near.map(|near| images[near as usize]));
                role(site) == role(image) && moved == bits.map(|bit| blocks[image as usize][bit])
            };
            if (0..).zip(&images).all(keeps) {
                group.push(images);
            }
        }
    }
    group
}
