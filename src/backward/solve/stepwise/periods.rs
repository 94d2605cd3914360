//! Runs the target forward to find each place's period, which gives the past of guns, machines and large spaceships.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::past::Past;
use super::phases::{try_phase, try_short_periods};
use crate::Budget;
use crate::backward::problem::cell_set::{BLOCK, CellSet, Position, square};

/// The future is looked at after this many generations, and run on if that seems worth it.
const LENGTHS: [usize; 4] = [16, 64, 256, 1024];
/// Searching a leaf costs as much as stepping this many, and no more than the second are stepped in all.
const STEPS_PER_MISMATCH: usize = 1000;
const MOST_STEPS: usize = 1_500_000;
const MOST_PERIODS: usize = 48;
/// Up to this period, a spaceship may fly in any direction. Beyond it, only straight or diagonally, up to the second.
const OBLIQUE_PERIOD: usize = 8;
const LONGEST_SHIP_PERIOD: usize = 128;

/// Some of the target recurs after `period` generations, moved by `shift`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Motion {
    period: usize,
    shift: Position,
}

pub(super) struct Periods {
    frames: Vec<Arc<CellSet>>,
    /// The leaves that change, and their periods if they have any.
    by_leaf: FxHashMap<Position, Option<usize>>,
    motions: Vec<Motion>,
}

impl Periods {
    pub(super) fn unknown(past: &Past) -> Self {
        Self { frames: vec![Arc::clone(past.draft())], by_leaf: FxHashMap::default(), motions: Vec::new() }
    }

    /// Studies the future of a past's target for as long as that pays, and gives the past its first draft.
    pub(super) fn of(past: &mut Past, budget: &Budget) -> Self {
        let mut periods = Self::unknown(past);
        periods.extend(past, budget);
        let weight = STEPS_PER_MISMATCH * (4 * past.question.generations - 3);
        let (mut steps, mut bytes) = (0, 0);
        for length in LENGTHS {
            let (most, known) = (MOST_STEPS.min(weight * past.wrong.size()), periods.frames.len());
            while periods.frames.len() <= length && steps < most && bytes < budget.memory() && !budget.is_spent() {
                let next = past.space().step(&periods.frames[periods.frames.len() - 1]);
                // Even a tiny pattern is not worth running for ever.
                (steps, bytes) = (steps + next.size() + length / 4, bytes + next.bytes());
                periods.frames.push(Arc::new(next));
            }
            if periods.frames.len() == known || budget.is_spent() {
                break;
            }
            periods.find_periods(past);
            past.pop();
            periods.extend(past, budget);
            periods.find_ships(past, budget);
        }
        let needed =
            periods.by_leaf.values().flatten().copied().chain(periods.motions.iter().map(|motion| motion.period)).max();
        periods.frames.truncate(needed.unwrap_or(0) + 1);
        periods
    }

    /// Starts on the next generation back, with the best draft that needs no search.
    fn extend(&self, past: &mut Past, budget: &Budget) {
        past.push(Arc::new(self.first_draft(past)));
        self.guess(past, budget);
    }

    /// A first draft of the next generation back.
    pub(super) fn first_draft(&self, past: &Past) -> CellSet {
        let leaves = past.draft().leaves().map(|(leaf, _)| leaf).chain(self.by_leaf.keys().copied());
        CellSet::of_leaves(leaves.map(|leaf| (leaf, self.first_leaf(past, leaf))))
    }

    /// A leaf as it is, or an earlier phase if it and its neighbours have kept to their periods so far.
    /// Unlike a guess that is judged by its gain, this keeps the sparks, which are needed further back.
    pub(super) fn first_leaf(&self, past: &Past, (x, y): Position) -> u64 {
        let (depth, now) = (past.depth() + 1, past.draft());
        let phase = |leaf: Position, depth: usize| match self.by_leaf.get(&leaf) {
            Some(&period) => Some(self.frames[depth.next_multiple_of(period?) - depth].leaf(leaf)),
            None => Some(self.frames[0].leaf(leaf)),
        };
        let is_in_step = |(dx, dy): &Position| phase((x + dx, y + dy), depth - 1) == Some(now.leaf((x + dx, y + dy)));
        let earlier =
            (self.by_leaf.contains_key(&(x, y)) && BLOCK.iter().all(is_in_step)).then(|| phase((x, y), depth));
        earlier.flatten().unwrap_or_else(|| now.leaf((x, y))) & past.allowed((x, y), depth)
    }

    /// Mends what it can of the draft without a search.
    pub(super) fn guess(&self, past: &mut Past, budget: &Budget) {
        budget.spend(1 + past.draft().size() as u64 + 4 * past.wrong.population());
        if past.wrong.is_empty() {
            return;
        }
        let near = past.space().around(past.wrong.leaves().map(|(leaf, _)| leaf));
        self.motions.iter().take_while(|_| !budget.is_spent()).for_each(|&motion| self.follow(motion, past));
        try_short_periods(past, budget);
        if !budget.is_spent() {
            // Scraps of earlier guesses would need parents of their own.
            let open = |leaf: Position| (leaf, past.draft().leaf(leaf) & past.open(leaf, past.depth()));
            past.adopt(&CellSet::of_leaves(near.into_iter().map(open)));
            past.accept_harmless();
        }
    }

    fn follow(&self, Motion { period, shift: (dx, dy) }: Motion, past: &mut Past) {
        let laps = past.depth().div_ceil(period);
        let phase = laps * period - past.depth();
        try_phase(past, &self.frames[phase], &self.frames[phase + 1], (dx * laps as i64, dy * laps as i64));
    }

    fn find_periods(&mut self, past: &Past) {
        let near = past.space().around(past.space().around(self.frames[0].leaves().map(|(leaf, _)| leaf)));
        let touched: FxHashSet<Position> = self
            .frames
            .iter()
            .flat_map(|frame| frame.leaves())
            .map(|(leaf, _)| leaf)
            .filter(|leaf| near.contains(leaf))
            .collect();
        let series = |leaf: Position| self.frames.iter().map(|frame| frame.leaf(leaf)).collect::<Vec<_>>();
        let periods = touched.into_iter().map(|leaf| (leaf, period(&series(leaf))));
        self.by_leaf = periods.filter(|&(_, period)| period != Some(1)).collect();
        let mut votes = FxHashMap::<usize, usize>::default();
        self.by_leaf.values().flatten().for_each(|&period| *votes.entry(period).or_default() += 1);
        let mut periods: Vec<usize> = votes.keys().copied().filter(|&period| period > 3).collect();
        periods.sort_by_key(|period| Reverse(votes[period]));
        self.motions.retain(|motion| motion.shift != (0, 0));
        self.motions.splice(..0, periods.into_iter().take(MOST_PERIODS).map(|period| Motion { period, shift: (0, 0) }));
    }

    /// Looks in the future for the surroundings of some mismatches, moved.
    fn find_ships(&mut self, past: &mut Past, budget: &Budget) {
        let mut tries = 2 + past.wrong.size() / 16;
        for (leaf, _) in past.wrong.clone().leaves() {
            if tries == 0 || budget.is_spent() {
                break;
            }
            if past.wrong.leaf(leaf) == 0 || self.frames[0].leaf(leaf).count_ones() < 4 {
                continue;
            }
            match self.ship_at(leaf).filter(|motion| !self.motions.contains(motion)) {
                Some(motion) => {
                    self.motions.push(motion);
                    self.follow(motion, past);
                }
                None => tries -= 1,
            }
        }
    }

    fn ship_at(&self, (x, y): Position) -> Option<Motion> {
        let corners = [(0, 0), (-4, -4), (4, -4), (-4, 4), (4, 4)].map(|(dx, dy)| (8 * x + dx, 8 * y + dy));
        let views = corners.map(|corner| self.frames[0].view(corner));
        (2..self.frames.len().min(LONGEST_SHIP_PERIOD + 1)).find_map(|period| {
            let recurs = |&(dx, dy): &Position| {
                corners.iter().zip(views).all(|((x, y), view)| self.frames[period].view((x + dx, y + dy)) == view)
            };
            let reach = period as i64;
            let shift = match period <= OBLIQUE_PERIOD {
                true => square((0, 0), reach).cells().find(recurs),
                false => (1..=reach / 2).flat_map(|far| BLOCK.map(|(dx, dy)| (far * dx, far * dy))).find(recurs),
            };
            Some(Motion { period, shift: shift? })
        })
    }
}

/// The period with which a series starts out, if it runs at least twice. Of several, the one that lasts longest.
fn period(series: &[u64]) -> Option<usize> {
    let lasts = |period: usize| series.iter().zip(&series[period..]).take_while(|(one, other)| one == other).count();
    let (mut best, mut longest) = (None, lasts(1));
    if longest + 1 == series.len() {
        return Some(1);
    }
    // A shift that stays within the first constant stretch shows nothing.
    for period in longest + 2..=series.len() / 2 {
        if series.len() - period <= longest {
            break;
        }
        let length = lasts(period);
        if length >= period && length > longest {
            (best, longest) = (Some(period), length);
        }
    }
    best
}
