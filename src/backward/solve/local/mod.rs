//! Local search over all generations at once, on a board. It never proves anything.
//!
//! Belief propagation guesses a small board whole, and the guess is then annealed. It guesses a large one tile by tile,
//! and again around each mismatch, so the cost is about linear in the area. Threads work on copies of the draft, whose
//! best parts are then mixed.

mod anneal;
mod guess;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use self::anneal::anneal;
use self::guess::guess;
use super::draft::{Draft, Readers};
use super::guess::Style;
use super::{Candidate, Outcome, Report, Technique};
use crate::backward::parallel;
use crate::backward::problem::{Problem, Question, Site, Want};
use crate::pattern::Rect;
use crate::{Budget, Error, Limit, Result};

/// A tile's side. Its messages, at 1 KB a cell and generation, should stay in cache.
const TILE: i64 = 64;
/// Cells near a tile's edge are guessed badly, and again with the next tile.
const TILE_OVERLAP: i64 = 5;
/// The effort in the first round: sweeps for each generation, and steps of annealing after each sweep.
const SWEEPS: usize = 36;
const STEPS_PER_SWEEP: usize = 40;
/// What is left after a guess is rarely mended by changing only the nearest cells.
const REPAIR_RADIUS: i64 = 4;
/// Further back than this, a new guess does not pay in a window whose surroundings are fixed.
const SHALLOW: i64 = 2;
/// Effort doubles with each round, this many times.
const TOP_LEVEL: u32 = 8;

pub(crate) struct LocalSearch {
    problem: Problem,
    readers: Readers,
    random: Rng,
    level: u32,
}

impl LocalSearch {
    /// How far from the target's live cells it looks.
    pub(crate) fn margin(generations: usize) -> i64 {
        generations as i64 + 1
    }

    pub(crate) fn new(question: &Question, seed: u64, budget: &Budget) -> Result<Self> {
        let near = question.near(Self::margin(question.generations));
        let problem = Problem::new(question.clone().within(near), budget)?;
        Ok(Self { readers: Readers::new(&problem, budget)?, problem, random: Rng::with_seed(seed), level: 0 })
    }
}

impl Technique for LocalSearch {
    fn work(&mut self, best: &Candidate, ticks: u64, budget: &Budget) -> Result<Report> {
        let Self { problem, readers, random, level } = self;
        let memory = budget.memory().saturating_sub(readers.bytes) / budget.threads() as u64;
        let budget = &budget.with_work(u64::MAX).with_memory(memory);
        let mut draft = Draft::of(problem, readers, &problem.sites_of(&best.cells.cropped(problem.free())));
        // Where the target is still, it is its own ancestor.
        draft.adopt_cells(problem.sites().filter(|_| *level == 0), |site| problem.want(site) == Want::Live);
        while !draft.is_exact() && budget.work_done() < ticks && !budget.is_spent() {
            let mut round = Round { draft: &mut draft, random, level: *level, budget };
            // On a large board, later rounds are better spent where it is wrong.
            let is_large = problem.board().width.max(problem.board().height) > TILE;
            if round.level == 0 || !is_large || !round.can_repair() {
                round.guess_afresh()?;
            }
            round.repair();
            *level = TOP_LEVEL.min(*level + 1);
        }
        let outcome = if draft.is_exact() { Outcome::Found } else { Outcome::Unfinished };
        Ok(Report { cells: Some(problem.cells_of(&draft.live_sites())), outcome })
    }
}

struct Round<'a, 'b> {
    draft: &'a mut Draft<'b>,
    random: &'a mut Rng,
    level: u32,
    /// With one thread's share of the memory.
    budget: &'a Budget,
}

impl Round<'_, '_> {
    /// The first guesses are sparse, since an easy target deserves a sparse ancestor.
    fn effort(&self) -> (Style, usize) {
        let style = if self.level == 0 { Style::Sparse } else { Style::Any };
        (style, (SWEEPS * self.draft.problem.generations()) << self.level)
    }

    fn guess_afresh(&mut self) -> Result<()> {
        let problem = self.draft.problem;
        let (board, (style, sweeps)) = (problem.board(), self.effort());
        let mut sides = std::iter::successors(Some(TILE), |side| Some(side / 2)).take(4);
        let fits = |&side: &i64| guess::bytes(problem, side + 2 * TILE_OVERLAP) <= self.budget.memory();
        let side = sides
            .find(fits)
            .ok_or_else(|| Error::gave_up(Limit::Memory, "there is no room to guess even a small tile"))?;
        if board.width.max(board.height) <= side {
            let tries = if self.level == 0 && problem.generations() == 1 { 1 } else { self.budget.threads() };
            self.share(&vec![board; tries], |draft, board, random, budget| {
                let mut fresh = Draft::of(problem, draft.readers, &problem.given_live());
                guess(&mut fresh, board, style, sweeps, random, budget);
                anneal(&mut fresh, sweeps * STEPS_PER_SWEEP, random, budget);
                draft.mix(&fresh);
            });
            return Ok(());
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
            self.share(&tiles.collect::<Vec<_>>(), |draft, tile, random, budget| {
                if has_mismatch(draft, tile) {
                    guess(draft, tile.grown(TILE_OVERLAP), style, sweeps, random, budget);
                }
            });
        }
        Ok(())
    }

    fn radius(&self) -> i64 {
        REPAIR_RADIUS + self.draft.problem.generations() as i64 + i64::from(self.level)
    }

    fn can_repair(&self) -> bool {
        let (problem, side) = (self.draft.problem, 2 * (self.radius() + TILE_OVERLAP) + 1);
        problem.generations() as i64 <= SHALLOW
            && side < problem.board().width.max(problem.board().height)
            && guess::bytes(problem, side) <= self.budget.memory()
    }

    /// Guesses again around each mismatch, for as long as that removes a good share of them.
    fn repair(&mut self) {
        let ((style, sweeps), level, radius) = (self.effort(), self.level, self.radius());
        while self.can_repair() && !self.draft.is_exact() && !self.budget.is_spent() {
            let (before, spots) = (self.draft.cost().mismatches, self.spots(&self.draft.wrong_sites(), radius));
            self.share(&spots.repeat((self.budget.threads() / spots.len()).max(1)), |draft, spot, random, budget| {
                if has_mismatch(draft, spot.grown(draft.problem.generations() as i64)) {
                    // Many short and varied tries mend more than one long one.
                    let style = if random.bool() { Style::Sparse } else { style };
                    guess(draft, spot.grown(radius + TILE_OVERLAP), style, sweeps >> (level / 2), random, budget);
                }
            });
            if 8 * (before - self.draft.cost().mismatches) < before {
                break;
            }
        }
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
    fn share(&mut self, places: &[Rect], work: impl Fn(&mut Draft, Rect, &mut Rng, &Budget) + Sync) {
        let shares = places.chunks(places.len().div_ceil(self.budget.threads()).max(1));
        let ticks = self.budget.work_left() / shares.len().max(1) as u64;
        let copies = shares.map(|share| (share, self.draft.clone(), self.random.fork()));
        let copies = parallel::map(copies, |(share, mut draft, mut random)| {
            let budget = &self.budget.with_work(ticks);
            share
                .iter()
                .take_while(|_| !budget.is_spent())
                .for_each(|&place| work(&mut draft, place, &mut random, budget));
            draft
        });
        copies.iter().for_each(|draft| self.draft.mix(draft));
        self.budget.spend(1);
        self.budget.progress("cells still wrong", self.draft.cost().mismatches as u64, None);
    }
}

fn has_mismatch(draft: &Draft, rect: Rect) -> bool {
    rect.cells().filter_map(|(x, y)| draft.problem.site(x, y)).any(|site| draft.is_wrong(site))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backward::problem::CellSet;
    use crate::reference;

    #[test]
    fn a_draft_keeps_count_and_adopts_no_harm() {
        let (mut random, budget) = (Rng::with_seed(3), Budget::default());
        for _ in 0..60 {
            let (width, height) = (random.u64(1..14), random.u64(1..14));
            let (grid, rule) =
                (reference::random_grid(&mut random, width, height), reference::random_rule(&mut random));
            let side = width.min(height) as i64;
            let target = CellSet::from(&reference::soup(&mut random, side, side, 0.3));
            let problem = Problem::new(Question::new(rule, grid, target.into(), random.usize(1..4)), &budget).unwrap();
            let readers = Readers::new(&problem, &budget).unwrap();
            let mut draft = Draft::of(&problem, &readers, &[]);
            for _ in 0..12 {
                let flips: Vec<Site> = problem.sites().filter(|_| random.u8(..20) == 0).collect();
                let before = draft.cost();
                draft.flip(&flips);
                let after = draft.cost();
                if random.bool() {
                    draft.undo();
                    assert_eq!(draft.cost(), before);
                    draft.adopt(&flips);
                    assert!(draft.cost() <= before.min(after));
                }
                assert_eq!(draft.cost().mismatches as usize, problem.mismatches(&draft.live_sites()));
                assert_eq!(draft.cost().population as usize, draft.live_sites().len());
            }
        }
    }
}
