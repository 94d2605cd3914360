//! The heuristic half of a search: it makes a draft better, and never proves anything.
//!
//! Belief propagation guesses the board tile by tile, which leaves few mismatches. Each is then
//! worked on in a window of its own, so the cost is about linear in the area. Windows and effort
//! grow as progress stalls. Threads work on copies of the draft, whose best parts are then mixed.

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::anneal::anneal;
use super::descent::{Goal, improve};
use super::draft::Draft;
use super::guess::{self, Effort, guess};
use super::prior::Prior;
use crate::backward::problem::{Site, Want};
use crate::backward::sat::Turn;
use crate::pattern::Rect;

/// A tile's side. Its messages, at 1 KB a cell and generation, should stay in cache.
const TILE: i64 = 64;
/// Cells near a tile's edge are guessed badly, and again with the next tile.
const TILE_OVERLAP: i64 = 5;
/// The effort at level 0: sweeps for each generation, annealing after each sweep, and the work on a window.
const SWEEPS: usize = 36;
const STEPS_PER_SWEEP: usize = 40;
const REPAIR_STEPS: usize = 2000;
const REPAIR_CONFLICTS: u64 = 500;
const THINNING_CONFLICTS: u64 = 300;
/// What is left after a guess is rarely mended by changing only the nearest cells.
const REPAIR_RADIUS: i64 = 4;
/// Further back than this, only annealing pays in a window whose surroundings are fixed.
const SHALLOW: i64 = 2;
/// Effort doubles with each level, up to this one.
pub(super) const TOP_LEVEL: u32 = 8;

pub(super) struct Finder<'a> {
    pub(super) draft: Draft<'a>,
    prior: &'a Prior,
    random: Rng,
    /// How hard it is trying.
    pub(super) level: u32,
}

impl<'a> Finder<'a> {
    pub(super) fn new(draft: Draft<'a>, prior: &'a Prior) -> Self {
        Self { draft, prior, random: Rng::with_seed(0), level: 0 }
    }

    /// The first pass over the whole board, and the repairs that come cheaply.
    pub(super) fn open(&mut self, workers: usize, turn: &Turn) {
        let problem = self.draft.problem;
        // Where the target is still, it is its own ancestor.
        let target = problem.sites().filter(|&site| problem.is_free(site));
        self.draft.adopt_cells(&target.map(|site| (site, problem.want(site) == Want::Live)).collect::<Vec<_>>());
        self.guess_afresh(workers, turn);
        self.repair(workers, turn);
    }

    /// Works until the draft is exact, which ends the turn, or the turn is over.
    pub(super) fn work(&mut self, workers: usize, turn: &Turn) {
        while !self.draft.is_exact() && !turn.is_over() {
            self.try_harder(workers, turn);
        }
        turn.end_if(self.draft.is_exact());
    }

    /// One round. The next is at a higher level, unless this one was cut short.
    pub(super) fn try_harder(&mut self, workers: usize, turn: &Turn) {
        self.level = self.level.max(1);
        let board = self.draft.problem.board();
        if board.width.max(board.height) <= TILE {
            self.guess_afresh(workers, turn);
        }
        self.repair(workers, turn);
        self.level = TOP_LEVEL.min(self.level + u32::from(!turn.is_over()));
    }

    /// The first guesses are frugal, since an easy target deserves a sparse ancestor.
    fn effort(&self) -> Effort<'a> {
        let generations = self.draft.problem.generations();
        Effort { prior: self.prior, sweeps: (SWEEPS * generations) << self.level, is_frugal: self.level == 0 }
    }

    fn guess_afresh(&mut self, workers: usize, turn: &Turn) {
        let problem = self.draft.problem;
        let (board, effort) = (problem.board(), self.effort());
        let share = self.draft.share_of_memory() / turn.budget().threads() as u64;
        let mut sides = std::iter::successors(Some(TILE), |side| Some(side / 2)).take(4);
        let Some(side) = sides.find(|&side| guess::bytes(problem, side + 2 * TILE_OVERLAP) <= share) else { return };
        if board.width.max(board.height) <= side {
            let steps = effort.sweeps * STEPS_PER_SWEEP;
            let tries = if self.level == 0 && problem.generations() == 1 { 1 } else { workers };
            return self.share(&vec![board; tries], turn, |draft, board, random| {
                let mut fresh = draft.blank();
                guess(&mut fresh, board, effort, random, &turn.part(turn.remaining() / 8 * 7));
                anneal(&mut fresh, board, steps, random, turn);
                draft.mix(&fresh);
            });
        }
        // Tiles of one colour lie apart, so threads cannot spoil each other's work.
        let cuts = |start: i64, length: i64| {
            let tiles = if length <= side { 1 } else { (length + 2 * side - 1) / (2 * side) * 2 };
            (0..tiles).map(move |tile| (tile % 2, start + tile * length / tiles, length / tiles + 1))
        };
        for colour in 0..4 {
            let rows = cuts(board.y, board.height).filter(|row| row.0 == colour / 2);
            let tiles = rows.flat_map(|(_, y, height)| {
                let columns = cuts(board.x, board.width).filter(|column| column.0 == colour % 2);
                columns.map(move |(_, x, width)| Rect { x, y, width, height })
            });
            self.share(&tiles.collect::<Vec<_>>(), turn, |draft, tile, random| {
                if has_mismatch(draft, tile) {
                    guess(draft, tile.grown(TILE_OVERLAP), effort, random, turn);
                }
            });
        }
    }

    /// Works on each mismatch in turn, for as long as that removes a good share of them.
    fn repair(&mut self, workers: usize, turn: &Turn) {
        let problem = self.draft.problem;
        let (effort, level, generations) = (self.effort(), self.level, problem.generations() as i64);
        let radius = REPAIR_RADIUS + generations + i64::from(level);
        let guessed = 2 * (radius + TILE_OVERLAP) + 1;
        let fits = guess::bytes(problem, guessed) <= self.draft.share_of_memory() / turn.budget().threads() as u64;
        let is_local = guessed < problem.board().width.max(problem.board().height);
        while !self.draft.is_exact() && !turn.is_over() {
            let before = self.draft.cost().mismatches;
            let spots = self.spots(&self.draft.wrong_sites(), radius);
            let spots = spots.repeat((workers / spots.len()).max(1));
            self.share(&spots, turn, |draft, spot, random| {
                let is_wrong = |draft: &Draft| has_mismatch(draft, spot.grown(generations));
                if is_wrong(draft) {
                    anneal(draft, spot.grown(radius), REPAIR_STEPS << level, random, turn);
                }
                if is_wrong(draft) && fits && is_local && generations <= SHALLOW {
                    // Many short and varied tries mend more than one long one.
                    let sweeps = effort.sweeps >> (level / 2);
                    let effort = Effort { sweeps, is_frugal: effort.is_frugal || random.bool(), ..effort };
                    guess(draft, spot.grown(radius + TILE_OVERLAP), effort, random, turn);
                }
                if is_wrong(draft) && generations <= SHALLOW {
                    improve(draft, spot.grown(radius), Goal::Mend, REPAIR_CONFLICTS << (level / 3), turn);
                }
            });
            if 8 * (before - self.draft.cost().mismatches) < before {
                break;
            }
        }
    }

    /// Makes an exact draft sparser, in at most so many windows. Returns whether that gained anything.
    pub(super) fn thin(&mut self, most_windows: usize, level: u32, turn: &Turn) -> bool {
        let before = self.draft.cost();
        for site in self.draft.live_sites() {
            self.draft.flip(&[site]);
            if !self.draft.is_exact() {
                self.draft.undo();
            }
        }
        let radius = 3 + i64::from(level);
        let mut spots = self.spots(&self.draft.live_sites(), radius + 1);
        spots.truncate(most_windows);
        self.share(&spots, turn, |draft, spot, _| {
            improve(draft, spot.grown(radius), Goal::Fewest, THINNING_CONFLICTS << level, turn);
        });
        self.draft.cost() < before
    }

    /// One of the sites from each square of the given side that has any, in random order.
    fn spots(&mut self, sites: &[Site], side: i64) -> Vec<Rect> {
        let mut positions: Vec<_> = sites.iter().map(|&site| self.draft.problem.position(site)).collect();
        self.random.shuffle(&mut positions);
        let mut squares = FxHashSet::default();
        positions.retain(|(x, y)| squares.insert((x.div_euclid(side), y.div_euclid(side))));
        positions.into_iter().map(|(x, y)| Rect { x, y, width: 1, height: 1 }).collect()
    }

    /// Shares out the places among copies of the draft, and keeps the best of each copy.
    fn share(&mut self, places: &[Rect], turn: &Turn, work: impl Fn(&mut Draft, Rect, &mut Rng) + Sync) {
        let turn = &turn.with_memory(self.draft.share_of_memory() / turn.budget().threads() as u64);
        let shares = places.chunks(places.len().div_ceil(turn.budget().threads()).max(1));
        let mut copies: Vec<_> = shares.map(|share| (share, self.draft.clone(), self.random.fork())).collect();
        copies.par_iter_mut().for_each(|(share, draft, random)| {
            share.iter().take_while(|_| !turn.is_over()).for_each(|&place| work(draft, place, random));
        });
        copies.iter().for_each(|(_, draft, _)| self.draft.mix(draft));
        let task = if self.draft.is_exact() { "live cells" } else { "cells still wrong" };
        let cost = self.draft.cost();
        turn.budget().progress(
            task,
            if self.draft.is_exact() { cost.population } else { cost.mismatches } as u64,
            None,
        );
    }
}

fn has_mismatch(draft: &Draft, rect: Rect) -> bool {
    rect.cells().filter_map(|(x, y)| draft.problem.site(x, y)).any(|site| draft.is_wrong(site))
}
