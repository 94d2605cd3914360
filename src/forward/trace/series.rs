//! A population that repeats for ever.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::peak;
use crate::{Budget, Result};

/// A sum of periodic series, kept apart because their common period can be astronomical.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// A generation from which the population is known to follow the series.
    pub start: u64,
    /// One period of each series, from `start`. No length divides another.
    parts: Vec<Vec<u64>>,
}

impl Series {
    pub fn new(start: u64, mut terms: Vec<Vec<u64>>) -> Series {
        terms.iter_mut().for_each(shorten);
        terms.sort_by_key(|part| std::cmp::Reverse(part.len()));
        let mut parts: Vec<Vec<u64>> = Vec::new();
        for part in terms {
            match parts.iter_mut().find(|longer| longer.len() % part.len() == 0) {
                Some(longer) => longer.iter_mut().zip(part.iter().cycle()).for_each(|(sum, more)| *sum += more),
                None => parts.push(part),
            }
        }
        Series { start, parts }
    }

    /// The population at `generation`. Before `start`, it is what the series would have been.
    pub fn at(&self, generation: u64) -> u64 {
        let phase = |length: u64| match generation.checked_sub(self.start) {
            Some(after) => after % length,
            None => length - 1 - (self.start - generation - 1) % length,
        };
        self.parts.iter().map(|part| part[phase(part.len() as u64) as usize]).sum()
    }

    /// The first generation from which the series holds, given the `populations` from generation 0 up to `start`.
    pub fn onset(&self, populations: &[u64]) -> u64 {
        let before = &populations[..self.start as usize];
        let holding = match &self.parts[..] {
            // Most do, and then it takes no division.
            [only] => before.iter().rev().zip(only.iter().rev().cycle()).take_while(|(a, b)| a == b).count(),
            _ => (0..self.start).rev().take_while(|&at| before[at as usize] == self.at(at)).count(),
        };
        self.start - holding as u64
    }

    /// The greatest population from generation `first` on, and the first generation that has it, if that is found.
    pub fn peak(&self, first: u64, budget: &Budget) -> Result<(u64, Option<u64>)> {
        let from_first = |part: &Vec<u64>| {
            let mut part = part.clone();
            let phase = (i128::from(first) - i128::from(self.start)).rem_euclid(part.len() as i128);
            part.rotate_left(phase as usize);
            part
        };
        let (population, wait) = match &self.parts[..] {
            [only] => {
                let lap = (0..only.len() as u64).map(|wait| (self.at(first + wait), Some(wait)));
                lap.min_by_key(|&(population, _)| std::cmp::Reverse(population)).expect("a period is at least 1")
            }
            parts => peak::of_sum(&parts.iter().map(from_first).collect::<Vec<_>>(), budget)?,
        };
        Ok((population, wait.and_then(|wait| wait.checked_add(first))))
    }

    /// The least period, unless it is 2^64 or more.
    pub fn period(&self) -> Option<u64> {
        if let [only] = &self.parts[..] {
            return Some(least_period(only) as u64);
        }
        let mut period = self.parts.iter().fold(BigUint::from(1u8), |period, part| period.lcm(&part.len().into()));
        for part in &self.parts {
            for factor in (2..=part.len()).filter(|factor| part.len() % factor == 0) {
                while period.is_multiple_of(&factor.into()) && self.has_period(&(&period / factor)) {
                    period /= factor;
                }
            }
        }
        period.to_u64()
    }

    /// A sum of periodic series obeys a linear recurrence whose order is the sum of their periods. So does its
    /// difference from a shift of itself, which is therefore zero for ever once it has been for that long.
    fn has_period(&self, period: &BigUint) -> bool {
        let shift = |part: &Vec<u64>| (period % part.len()).to_usize().expect("a remainder is less than a length");
        let shifts: Vec<usize> = self.parts.iter().map(shift).collect();
        (0..self.parts.iter().map(Vec::len).sum()).all(|time: usize| {
            let shifted = self.parts.iter().zip(&shifts).map(|(part, shift)| part[(time + shift) % part.len()]);
            shifted.sum::<u64>() == self.at(self.start + time as u64)
        })
    }
}

fn least_period(series: &[u64]) -> usize {
    let repeats =
        |&period: &usize| series.len().is_multiple_of(period) && series[period..] == series[..series.len() - period];
    (1..series.len()).find(repeats).unwrap_or(series.len())
}

fn shorten(series: &mut Vec<u64>) {
    series.truncate(least_period(series));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_period_is_the_least_even_when_parts_cancel() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let part = |_| (0..[1, 2, 3, 4, 6, 10][random.usize(..6)]).map(|_| random.u64(..2)).collect();
            let parts: Vec<Vec<u64>> = (0..3).map(part).collect();
            let sum: Vec<u64> = (0..60).map(|time| parts.iter().map(|part| part[time % part.len()]).sum()).collect();
            let series = Series::new(120, parts);
            assert_eq!(series.period(), Some(least_period(&sum) as u64));
            assert!((0..240).all(|time| series.at(time) == sum[time as usize % 60]));
        }
    }

    #[test]
    fn a_period_past_64_bits_is_not_cut_short() {
        let primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];
        let pulses =
            |primes: &[u64]| primes.iter().map(|&p| (0..p).map(|time| u64::from(time == 0)).collect()).collect();
        assert_eq!(Series::new(0, pulses(&primes[..15])).period(), Some(primes[..15].iter().product()));
        assert_eq!(Series::new(0, pulses(&primes)).period(), None);
    }
}
