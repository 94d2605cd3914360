//! The generations that the viewer has seen.
//!
//! The start, parents and edits cannot be worked out again, so they are pinned. Other generations are thinned
//! when there are too many, and come back by running from the nearest earlier one.

use std::collections::BTreeMap;

use efil::{BigInt, Pattern};

const MOST_SNAPSHOTS: usize = 1024;
/// Live cells in all snapshots together, which take about 100 MB at worst.
const MOST_CELLS: u64 = 1 << 22;
/// Wider than any terminal's graph.
const MOST_POPULATIONS: usize = 4096;

struct Snapshot {
    pattern: Pattern,
    cells: u64,
    is_pinned: bool,
}

pub struct Timeline {
    snapshots: BTreeMap<BigInt, Snapshot>,
    populations: BTreeMap<BigInt, u64>,
    now: BigInt,
}

impl Timeline {
    pub fn new(start: Pattern) -> Timeline {
        let now = BigInt::from(start.generation().clone());
        let mut timeline = Timeline { snapshots: BTreeMap::new(), populations: BTreeMap::new(), now: now.clone() };
        timeline.enter(now, start, true);
        timeline
    }

    /// The generation on show, which is negative for the ancestors of generation 0.
    pub fn now(&self) -> &BigInt {
        &self.now
    }

    pub fn pattern(&self) -> &Pattern {
        &self.snapshots[&self.now].pattern
    }

    pub fn earliest(&self) -> &BigInt {
        self.snapshots.keys().next().expect("the start is pinned")
    }

    /// The latest generation held that is not after `generation`.
    pub fn at_or_before(&self, generation: &BigInt) -> Option<(&BigInt, &Pattern)> {
        self.snapshots.range(..=generation).next_back().map(|(generation, snapshot)| (generation, &snapshot.pattern))
    }

    /// Shows a generation, if it is held.
    pub fn revisit(&mut self, generation: &BigInt) -> bool {
        let Some(snapshot) = self.snapshots.get(generation) else { return false };
        let cells = snapshot.cells;
        self.show(generation.clone(), cells);
        true
    }

    /// Shows a generation that was reached by running.
    pub fn reach(&mut self, generation: BigInt, pattern: Pattern) {
        self.enter(generation, pattern, false);
    }

    /// Shows a parent of the earliest generation.
    pub fn precede(&mut self, parent: Pattern) {
        self.enter(self.earliest() - 1, parent, true);
    }

    /// Replaces the generation on show, and forgets those that came from it.
    pub fn edit(&mut self, pattern: Pattern) {
        self.snapshots.split_off(&self.now);
        self.populations.split_off(&self.now);
        self.enter(self.now.clone(), pattern, true);
    }

    /// The populations of the generations shown, from now backward.
    pub fn populations(&self) -> impl Iterator<Item = u64> {
        self.populations.range(..=&self.now).rev().map(|(_, &population)| population)
    }

    fn enter(&mut self, generation: BigInt, pattern: Pattern, is_pinned: bool) {
        let cells = pattern.population().try_into().unwrap_or(u64::MAX);
        self.snapshots.insert(generation.clone(), Snapshot { pattern, cells, is_pinned });
        self.show(generation, cells);
        let loose = self.snapshots.values().filter(|snapshot| !snapshot.is_pinned);
        if self.snapshots.len() > MOST_SNAPSHOTS
            || loose.map(|snapshot| snapshot.cells.min(MOST_CELLS / 4)).sum::<u64>() > MOST_CELLS
        {
            let mut keep = true;
            self.snapshots.retain(|generation, snapshot| {
                snapshot.is_pinned || *generation == self.now || {
                    keep = !keep;
                    keep
                }
            });
        }
    }

    fn show(&mut self, generation: BigInt, population: u64) {
        if self.populations.len() >= MOST_POPULATIONS {
            if generation > self.now {
                self.populations.pop_first()
            } else {
                self.populations.pop_last()
            };
        }
        self.populations.insert(generation.clone(), population);
        self.now = generation;
    }
}
