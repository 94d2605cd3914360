//! The lowest bits of a key, which count a state's live cells where that matters.
//!
//! A state that would pass a limit is never made, so a tight limit leaves few.

use super::states::StateKey;
use crate::backward::count::job::CountJob;
use crate::backward::problem::{Site, in_order};

/// Counts the chosen live cells of one kind.
struct CellCounter {
    shift: u32,
    /// How many are given as live.
    given: u64,
    /// The most that there may be in all.
    most: u64,
    /// What each step adds if its cell is live.
    gains: Vec<u8>,
}

impl CellCounter {
    fn bits(&self) -> u32 {
        u64::BITS - self.most.leading_zeros()
    }

    fn read(&self, key: StateKey) -> u64 {
        self.given + ((key as u64) >> self.shift & ((1 << self.bits()) - 1))
    }
}

pub(super) struct CellCounters {
    /// Of the population first, if it is counted at all.
    counters: Vec<CellCounter>,
    by_population: bool,
    has_limits: bool,
}

impl CellCounters {
    /// Step `n` chooses `leaders[n]`, or a cell of a later generation.
    pub(super) fn new(job: &CountJob, leaders: &[Option<Site>]) -> Self {
        let (problem, mut counters) = (job.problem, Vec::<CellCounter>::new());
        let population = problem.max_population().or(job.by_population.then_some(job.cells as u64));
        for (most, only_overlap) in [(population, false), (problem.max_overlap(), true)] {
            let Some(most) = most else { continue };
            let counts = |&site: &Site| !only_overlap || problem.overlaps(site);
            let given = problem.given_live().into_iter().filter(counts).count() as u64;
            let gains = leaders
                .iter()
                .map(|site| site.map_or(0, |site| in_order(problem.orbit(site).filter(counts)).len() as u8))
                .collect();
            counters.push(CellCounter { shift: counters.iter().map(CellCounter::bits).sum(), given, most, gains });
        }
        let has_limits = problem.question().has_bounds();
        Self { counters, by_population: job.by_population, has_limits }
    }

    pub(super) fn bits(&self) -> u32 {
        self.counters.iter().map(CellCounter::bits).sum()
    }

    /// Whether the given cells alone pass a limit.
    pub(super) fn is_exceeded(&self) -> bool {
        self.counters.iter().any(|counter| counter.given > counter.most)
    }

    /// What a live cell at `step` adds to a key.
    pub(super) fn increment(&self, step: u32) -> StateKey {
        self.counters.iter().map(|counter| StateKey::from(counter.gains[step as usize]) << counter.shift).sum()
    }

    /// Leaves only a dead cell as the choice of each key that has no room for the cells of `step`.
    pub(super) fn bar(&self, step: u32, keys: &[StateKey], choices: &mut [u8]) {
        for counter in self.counters.iter().filter(|_| self.has_limits) {
            let gain = u64::from(counter.gains[step as usize]);
            for (&key, choice) in keys.iter().zip(choices.iter_mut()) {
                *choice &= 1 | u8::from(counter.read(key) + gain <= counter.most) << 1;
            }
        }
    }

    /// The entry of the tally for a key at the end of a sweep.
    pub(super) fn entry(&self, key: StateKey) -> usize {
        if self.by_population { self.counters[0].read(key) as usize } else { 0 }
    }
}
