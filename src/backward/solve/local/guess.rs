//! Guesses part of an ancestor by belief propagation, with the rest held as it is.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::Budget;
use crate::backward::problem::{Edges, Problem, Site, Want};
use crate::backward::solve::draft::Draft;
use crate::backward::solve::guess::{BYTES_PER_BLOCK, FURTHEST, Lattice, Network, Style};
use crate::pattern::Rect;

/// Beliefs are read off as a pattern once in so many sweeps.
const SWEEPS_PER_READING: usize = 4;

/// The blocks that a rectangle's cells can affect, and a ring more.
struct Patch {
    lattice: Lattice,
    /// Each block's centre. Near a joined edge, two blocks can have the same one.
    sites: Vec<Option<Site>>,
    /// The blocks whose centres are being guessed.
    open: Vec<(usize, Site)>,
}

impl Patch {
    fn new(problem: &Problem, open: Rect) -> Self {
        let board = problem.board();
        let reach = open.grown(problem.generations() as i64 + 1);
        // Beyond a wall only the first ring matters, and beyond a twisted edge only that is defined.
        let span = |axis: usize, start: i64, length: i64, first: i64, side: i64| match problem.edges() {
            Edges::Plain { wraps } if wraps[axis] && length >= side => (first, side, true),
            Edges::Plain { wraps } if wraps[axis] => (start, length, false),
            _ => {
                let from = start.max(first - 1);
                (from, (start + length).min(first + side + 1) - from, false)
            }
        };
        let (x, width, wraps_x) = span(0, reach.x, reach.width, board.x, board.width);
        let (y, height, wraps_y) = span(1, reach.y, reach.height, board.y, board.height);
        let sites: Vec<_> = Rect { x, y, width, height }.cells().map(|(x, y)| problem.site(x, y)).collect();
        let (wanted, is_open) = (problem.sites_in(open), |site| problem.is_free(site) && problem.given(site).is_none());
        let centres = sites.iter().enumerate().filter_map(|(block, site)| Some((block, (*site)?)));
        let open = centres.filter(|&(_, site)| wanted.binary_search(&site).is_ok() && is_open(site)).collect();
        let lattice = Lattice { width: width as usize, height: height as usize, wraps: [wraps_x, wraps_y] };
        Self { lattice, sites, open }
    }

    /// Pins the cells that no open cell can affect, and links the others to their parents.
    fn describe(&self, draft: &Draft, network: &mut Network) {
        let problem = draft.problem;
        let mut open = vec![false; self.sites.len()];
        self.open.iter().for_each(|&(block, _)| open[block] = true);
        let generations = problem.generations();
        let distances = self.distances(problem, 1 + generations / 2 + FURTHEST);
        for generation in 0..generations {
            // Activity spreads at about half the speed of light, at most.
            let near = 1 + (generations - generation) / 2;
            for (block, site) in self.sites.iter().enumerate() {
                if !open[block] {
                    network.pin(generation, block, site.is_some_and(|site| draft.is_live(generation, site)));
                    continue;
                }
                network.discourage(generation, block, distances[block].saturating_sub(near));
                if generation > 0 {
                    network.link(generation, block);
                }
            }
            open = self.lattice.spread(&open);
            open.iter_mut().zip(&self.sites).for_each(|(open, site)| *open &= site.is_some());
        }
        for (block, site) in self.sites.iter().enumerate().filter(|&(block, _)| open[block]) {
            match site.map(|site| problem.want(site)) {
                None | Some(Want::Any) => {}
                Some(want) => network.want(block, want == Want::Live),
            }
        }
    }

    /// How far each block is from a live cell of the target, up to `most`.
    fn distances(&self, problem: &Problem, most: usize) -> Vec<usize> {
        let is_live = |site: &Option<Site>| site.is_some_and(|site| problem.want(site) == Want::Live);
        let mut reached: Vec<bool> = self.sites.iter().map(is_live).collect();
        let mut distances = vec![0; reached.len()];
        for _ in 0..most {
            distances.iter_mut().zip(&reached).for_each(|(distance, reached)| *distance += usize::from(!reached));
            reached = self.lattice.spread(&reached);
        }
        distances
    }
}

/// The most memory that a guess at a square takes.
pub(super) fn bytes(problem: &Problem, side: i64) -> u64 {
    let (board, rim) = (problem.board(), 2 * (problem.generations() as i64 + 1));
    let blocks = (side + rim).min(board.width + 2) * (side + rim).min(board.height + 2);
    blocks as u64 * (problem.generations() * BYTES_PER_BLOCK) as u64
}

/// Makes a fresh guess at the cells in `open`, and takes from it whatever improves the draft.
pub(super) fn guess(draft: &mut Draft, open: Rect, style: Style, sweeps: usize, random: &mut Rng, budget: &Budget) {
    let problem = draft.problem;
    let patch = Patch::new(problem, open);
    let mut network = Network::new(patch.lattice, problem.generations(), &problem.question().space, style, random);
    patch.describe(draft, &mut network);
    let blocks: FxHashMap<Site, usize> = patch.open.iter().map(|&(block, site)| (site, block)).collect();
    let mut read = |network: &Network| {
        draft.adopt_cells(patch.open.iter().map(|&(_, site)| site), |site| network.is_live(blocks[&site]));
        !patch.sites.iter().flatten().any(|&site| draft.is_wrong(site))
    };
    let mut count = 0;
    let is_exact = |network: &Network| {
        count += 1;
        count % SWEEPS_PER_READING == 0 && read(network)
    };
    if network.run(sweeps, budget, is_exact) {
        read(&network);
    }
}
