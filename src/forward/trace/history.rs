//! The populations of the latest generations.

use super::linear::LinearSeries;
use crate::Result;

/// The longest stretch in which repetition is looked for, and all that is kept when the past does not matter.
pub(super) const RECENT: usize = 1 << 17;

/// The populations of consecutive generations. There is always at least one.
#[derive(Default)]
pub(crate) struct RecentPopulations {
    first: u64,
    populations: Vec<u64>,
}

impl RecentPopulations {
    /// Starts again at generation 0, keeping the memory.
    pub fn restart(&mut self, population: u64) {
        self.first = 0;
        self.populations.clear();
        self.populations.push(population);
    }

    /// The latest generation.
    pub fn now(&self) -> u64 {
        self.first + self.populations.len() as u64 - 1
    }

    /// The populations from `generation` to now.
    pub fn since(&self, generation: u64) -> &[u64] {
        &self.populations[(generation - self.first) as usize..]
    }

    /// The growth that the population seems to have lately.
    pub fn apparent_growth(&self) -> Option<LinearSeries> {
        LinearSeries::apparent(self.first, &self.populations)
    }

    pub fn latest(&self) -> u64 {
        self.populations[self.populations.len() - 1]
    }

    /// Adds `generations` populations, which `fill` writes, or none if it fails.
    pub fn extend(&mut self, generations: u64, fill: impl FnOnce(&mut [u64]) -> Result<()>) -> Result<()> {
        let known = self.populations.len();
        self.populations.resize(known + generations as usize, 0);
        fill(&mut self.populations[known..]).inspect_err(|_| self.populations.truncate(known))
    }

    /// Drops the distant past, so that memory does not grow with the generations.
    pub fn forget(&mut self) {
        if self.populations.len() >= 2 * RECENT {
            self.first += self.populations.drain(..self.populations.len() - RECENT).len() as u64;
        }
    }

    /// Whether each of the last `count` populations equals the one `lag` before it.
    #[inline]
    pub fn repeats(&self, lag: usize, count: usize) -> bool {
        let newest_first = || self.populations.iter().rev();
        self.populations.len() >= lag + count
            && newest_first().zip(newest_first().skip(lag)).take(count).all(|(a, b)| a == b)
    }

    /// The period that the population has kept for longest up to now, if it has gone round at least twice.
    /// That is only a hint: it says nothing of the future.
    pub fn apparent_period(&self) -> Option<u64> {
        /// Shorter runs happen by chance.
        const LEAST_RUN: usize = 16;
        let length = self.populations.len().min(RECENT);
        let back = |ago: usize| self.populations[self.populations.len() - 1 - ago];
        // The Z algorithm: `runs[lag]` is for how many generations back the series has matched itself at that lag.
        let mut runs = vec![0; length / 2 + 1];
        let (mut start, mut end, mut best) = (0, 0, None);
        for lag in 1..runs.len() {
            let mut run = if lag < end { runs[lag - start].min(end - lag) } else { 0 };
            while lag + run < length && back(run) == back(lag + run) {
                run += 1;
            }
            runs[lag] = run;
            if lag + run > end {
                (start, end) = (lag, lag + run);
                best = if run >= lag.max(LEAST_RUN) { Some(lag as u64) } else { best };
            }
        }
        best
    }
}
