//! A population that gains the same number of cells in each period.

use super::answer::Growth;

#[derive(Clone, Debug)]
pub(crate) struct LinearSeries {
    /// A generation from which the population follows the series.
    pub start: u64,
    /// One period from `start`, and what each phase gains in a period. No gain is 0.
    pub first: Vec<u64>,
    pub gains: Vec<u64>,
}

impl LinearSeries {
    /// The series that the later half of `populations`, which start at generation `first`, has followed. That is only
    /// a hint: it says nothing of the future.
    pub fn apparent(first: u64, populations: &[u64]) -> Option<LinearSeries> {
        let recent = &populations[populations.len() / 2..];
        let is_steady = |&period: &usize| {
            (2 * period..recent.len()).rev().all(|at| recent[at] + recent[at - 2 * period] == 2 * recent[at - period])
        };
        let period = (1..=recent.len() / 3).find(is_steady)?;
        let gain = |phase: usize| recent[phase + period].checked_sub(recent[phase]).filter(|&gain| gain > 0);
        let (start, gains) = (first + (populations.len() / 2) as u64, (0..period).map(gain).collect::<Option<_>>()?);
        Some(LinearSeries { start, first: recent[..period].to_vec(), gains })
    }

    pub fn period(&self) -> u64 {
        self.first.len() as u64
    }

    /// The population at `generation`. Before `start` it is what the series would have been, which may be negative.
    pub fn at(&self, generation: u64) -> i128 {
        let (age, period) = (i128::from(generation) - i128::from(self.start), i128::from(self.period()));
        let phase = age.rem_euclid(period) as usize;
        i128::from(self.first[phase]) + age.div_euclid(period) * i128::from(self.gains[phase])
    }

    /// Its growth, given the `populations` from generation 0 up to `start`.
    pub fn growth(&self, populations: &[u64], proved: bool) -> Growth {
        let differs = |&at: &u64| self.at(at) != populations[at as usize].into();
        let start = (0..self.start).rfind(differs).map_or(0, |last| last + 1);
        // A second difference is linear in the laps, so it vanishes for ever if it does for two of them.
        let is_period = |&lag: &u64| {
            let holds = |at: u64| self.at(at) + self.at(at + 2 * lag) == 2 * self.at(at + lag);
            self.period().is_multiple_of(lag) && (start..start + 2 * self.period()).all(holds)
        };
        let period = (1..=self.period()).find(is_period).expect("its own period is one");
        Growth { start, period, cells: (self.at(start + period) - self.at(start)) as u64, proved }
    }
}
