//! The target's own future, as a source of guesses for long periods: guns, streams, machines and large spaceships.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::echo::{borrow, try_short_periods};
use super::past::Past;
use super::sheet::{At, BLOCK, Sheet, square};
use crate::backward::sat::Turn;

/// The future is looked at after this many generations, and run on if that seems worth it.
const LENGTHS: [usize; 4] = [16, 64, 256, 1024];
/// Searching a leaf costs as much as stepping this many, and no more than the second are stepped in all.
const STEPS_PER_MISTAKE: usize = 1000;
const MOST_STEPS: usize = 1_500_000;
const MOST_STANDING_TRACKS: usize = 48;
/// Up to this period, a spaceship may fly in any direction. Beyond it, only straight or diagonally, up to the second.
const OBLIQUE_PERIOD: usize = 8;
const LONGEST_FLIGHT: usize = 128;

/// Some of the target recurs after `period` generations, moved by `shift`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Track {
    period: usize,
    shift: At,
}

pub(super) struct Future {
    frames: Vec<Arc<Sheet>>,
    /// The leaves that change, and their periods if they have any.
    periods: FxHashMap<At, Option<usize>>,
    tracks: Vec<Track>,
}

impl Future {
    pub(super) fn unknown(past: &Past) -> Self {
        Self { frames: vec![Arc::clone(past.draft())], periods: FxHashMap::default(), tracks: Vec::new() }
    }

    /// Studies the future of a past's target for as long as that pays, and gives the past its first draft.
    pub(super) fn of(past: &mut Past, turn: &Turn) -> Self {
        let mut future = Self::unknown(past);
        future.extend(past, turn);
        let weight = STEPS_PER_MISTAKE * (4 * past.space.generations - 3);
        let (mut steps, mut bytes) = (0, 0);
        for length in LENGTHS {
            let (most, known) = (MOST_STEPS.min(weight * past.wrong.size()), future.frames.len());
            while future.frames.len() <= length && steps < most && bytes < turn.budget().memory() && !turn.is_over() {
                let next = past.space.step(&future.frames[future.frames.len() - 1]);
                // Even a tiny pattern is not worth running for ever.
                (steps, bytes) = (steps + next.size() + length / 4, bytes + next.bytes());
                future.frames.push(Arc::new(next));
            }
            if future.frames.len() == known || turn.is_over() {
                break;
            }
            future.find_periods(past);
            past.pop();
            future.extend(past, turn);
            future.find_flights(past, turn);
        }
        let needed =
            future.periods.values().flatten().copied().chain(future.tracks.iter().map(|track| track.period)).max();
        future.frames.truncate(needed.unwrap_or(0) + 1);
        future
    }

    /// Starts on the next generation back, with the best draft that needs no search.
    pub(super) fn extend(&self, past: &mut Past, turn: &Turn) {
        past.push(Arc::new(self.sketch(past)));
        self.guess(past, turn);
    }

    /// A first draft of the next generation back.
    pub(super) fn sketch(&self, past: &Past) -> Sheet {
        let leaves = past.draft().leaves().map(|(leaf, _)| leaf).chain(self.periods.keys().copied());
        Sheet::of_leaves(leaves.map(|leaf| (leaf, self.sketch_leaf(past, leaf))))
    }

    /// A leaf as it is, or an earlier phase if it and its neighbours have kept to their periods so far.
    /// Unlike a guess that is judged by its gain, this keeps the sparks, which are needed further back.
    pub(super) fn sketch_leaf(&self, past: &Past, (x, y): At) -> u64 {
        let (depth, now) = (past.depth() + 1, past.draft());
        let phase = |leaf: At, depth: usize| match self.periods.get(&leaf) {
            Some(&period) => Some(self.frames[depth.next_multiple_of(period?) - depth].leaf(leaf)),
            None => Some(self.frames[0].leaf(leaf)),
        };
        let is_in_step = |(dx, dy): &At| phase((x + dx, y + dy), depth - 1) == Some(now.leaf((x + dx, y + dy)));
        let earlier =
            (self.periods.contains_key(&(x, y)) && BLOCK.iter().all(is_in_step)).then(|| phase((x, y), depth));
        earlier.flatten().unwrap_or_else(|| now.leaf((x, y))) & past.space.allowed((x, y), depth)
    }

    /// Mends what it can of the draft without a search.
    pub(super) fn guess(&self, past: &mut Past, turn: &Turn) {
        if past.wrong.is_empty() {
            return;
        }
        let near = past.space.around(past.wrong.leaves().map(|(leaf, _)| leaf));
        self.tracks.iter().take_while(|_| !turn.is_over()).for_each(|&track| self.follow(track, past));
        try_short_periods(past, turn);
        if !turn.is_over() {
            // Scraps of earlier guesses would need parents of their own.
            let open = |leaf: At| (leaf, past.draft().leaf(leaf) & past.open(leaf, past.depth()));
            past.adopt(&Sheet::of_leaves(near.into_iter().map(open)));
            past.excuse_all();
        }
    }

    fn follow(&self, Track { period, shift: (dx, dy) }: Track, past: &mut Past) {
        let laps = past.depth().div_ceil(period);
        let phase = laps * period - past.depth();
        borrow(past, &self.frames[phase], &self.frames[phase + 1], (dx * laps as i64, dy * laps as i64));
    }

    fn find_periods(&mut self, past: &Past) {
        let near = past.space.around(past.space.around(self.frames[0].leaves().map(|(leaf, _)| leaf)));
        let touched: FxHashSet<At> = self
            .frames
            .iter()
            .flat_map(|frame| frame.leaves())
            .map(|(leaf, _)| leaf)
            .filter(|leaf| near.contains(leaf))
            .collect();
        let series = |leaf: At| self.frames.iter().map(|frame| frame.leaf(leaf)).collect::<Vec<_>>();
        let periods = touched.into_iter().map(|leaf| (leaf, period(&series(leaf))));
        self.periods = periods.filter(|&(_, period)| period != Some(1)).collect();
        let mut votes = FxHashMap::<usize, usize>::default();
        self.periods.values().flatten().for_each(|&period| *votes.entry(period).or_default() += 1);
        let mut periods: Vec<usize> = votes.keys().copied().filter(|&period| period > 3).collect();
        periods.sort_by_key(|period| Reverse(votes[period]));
        self.tracks.retain(|track| track.shift != (0, 0));
        self.tracks
            .splice(..0, periods.into_iter().take(MOST_STANDING_TRACKS).map(|period| Track { period, shift: (0, 0) }));
    }

    /// Looks in the future for the surroundings of some mistakes, moved.
    fn find_flights(&mut self, past: &mut Past, turn: &Turn) {
        let mut patience = 2 + past.wrong.size() / 16;
        for (leaf, _) in past.wrong.clone().leaves() {
            if patience == 0 || turn.is_over() {
                break;
            }
            if past.wrong.leaf(leaf) == 0 || self.frames[0].leaf(leaf).count_ones() < 4 {
                continue;
            }
            match self.flight(leaf).filter(|track| !self.tracks.contains(track)) {
                Some(track) => {
                    self.tracks.push(track);
                    self.follow(track, past);
                }
                None => patience -= 1,
            }
        }
    }

    fn flight(&self, (x, y): At) -> Option<Track> {
        let corners = [(0, 0), (-4, -4), (4, -4), (-4, 4), (4, 4)].map(|(dx, dy)| (8 * x + dx, 8 * y + dy));
        let views = corners.map(|corner| self.frames[0].view(corner));
        (2..self.frames.len().min(LONGEST_FLIGHT + 1)).find_map(|period| {
            let recurs = |&(dx, dy): &At| {
                corners.iter().zip(views).all(|((x, y), view)| self.frames[period].view((x + dx, y + dy)) == view)
            };
            let reach = period as i64;
            let shift = match period <= OBLIQUE_PERIOD {
                true => square((0, 0), reach).cells().find(recurs),
                false => (1..=reach / 2).flat_map(|far| BLOCK.map(|(dx, dy)| (far * dx, far * dy))).find(recurs),
            };
            Some(Track { period, shift: shift? })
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
