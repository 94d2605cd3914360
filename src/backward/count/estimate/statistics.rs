//! Independent sweeps in one order, and the interval that their spread supports.

use std::f64::consts::{LOG2_E, LOG10_2};

use fastrand::Rng;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::Result;
use crate::backward::parallel;

/// An estimate of a logarithm, in bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub(super) bits: f64,
    /// How far the 95% interval reaches down and up.
    pub(super) below: f64,
    pub(super) above: f64,
    /// Whether more work could not narrow it.
    pub(super) is_final: bool,
}

impl Interval {
    /// Of a known count, with room for the rounding of its logarithm. `None` if it is 0.
    pub(super) fn exactly(count: &BigUint) -> Option<Interval> {
        let dropped = count.bits().saturating_sub(64);
        let bits = (count >> dropped).to_f64().filter(|&leading| leading > 0.0)?.log2() + dropped as f64;
        Some(Interval { bits, below: 1e-9, above: 1e-9, is_final: true })
    }

    /// The interval's width, in powers of ten.
    pub(super) fn width(self) -> f64 {
        (self.below + self.above) * LOG10_2
    }
}

/// By how much the mean weight of some sweeps grows between two of their steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ratio {
    /// Its logarithm, in bits.
    pub(super) bits: f64,
    /// Its standard error, as a share of it.
    pub(super) error: f64,
    pub(super) sweeps: usize,
}

impl Ratio {
    /// From the logarithms of each sweep's weight before and after. `None` if there are not two, or if all died.
    pub(super) fn of(weights: &[[f64; 2]]) -> Option<Ratio> {
        let [before, after] = [0, 1].map(|when| shares_of(weights.iter().map(|weight| weight[when])));
        let (before, after, sweeps) = (before?, after?, weights.len());
        let squares: f64 = after.1.iter().zip(before.1).map(|(after, before)| (after - before).powi(2)).sum();
        let error = (squares / (1.0 - 1.0 / sweeps as f64)).sqrt();
        (sweeps > 1).then_some(Ratio { bits: after.0 - before.0, error, sweeps })
    }
}

/// A sum of independent logarithms, in bits, with its variance.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LogSum {
    pub(super) bits: f64,
    pub(super) variance: f64,
    /// The sum of each term's squared variance over its degrees of freedom.
    variance_of_variance: f64,
}

impl LogSum {
    pub(super) fn of(Ratio { bits, error, sweeps }: Ratio) -> LogSum {
        // The logarithm of a mean is low by half of its variance.
        let (bits, variance) = (bits + error * error / 2.0 * LOG2_E, (error * LOG2_E).powi(2));
        LogSum { bits, variance, variance_of_variance: variance * variance / (sweeps - 1) as f64 }
    }

    pub(super) fn plus(self, times: f64, term: LogSum) -> LogSum {
        LogSum {
            bits: self.bits + times * term.bits,
            variance: self.variance + times.powi(2) * term.variance,
            variance_of_variance: self.variance_of_variance + times.powi(4) * term.variance_of_variance,
        }
    }

    /// Half the width of a 95% interval, by Student's t with Welch and Satterthwaite's degrees of freedom.
    pub(super) fn noise(self) -> f64 {
        let inverse_freedom = self.variance_of_variance / self.variance.powi(2).max(f64::MIN_POSITIVE);
        // This series for the 97.5th percentile is within 1% from three degrees of freedom up.
        (1.96 + (2.37 + (2.82 + 2.55 * inverse_freedom) * inverse_freedom) * inverse_freedom) * self.variance.sqrt()
    }
}

/// From logarithms of weights, that of their sum and each one's share. `None` if the sum is 0.
pub(super) fn shares_of(bits: impl Iterator<Item = f64> + Clone) -> Option<(f64, Vec<f64>)> {
    let greatest = bits.clone().filter(|bits| bits.is_finite()).reduce(f64::max)?;
    let total = greatest + bits.clone().map(|bits| (bits - greatest).exp2()).sum::<f64>().log2();
    Some((total, bits.map(|bits| (bits - total).exp2()).collect()))
}

/// Calls `work` for each index with a generator of its own, on at most `at_once` threads. Results are in order.
pub(crate) fn each<T: Send>(
    count: usize,
    at_once: usize,
    random: &mut Rng,
    work: impl Fn(usize, &mut Rng) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let generators: Vec<(usize, Rng)> = (0..count).map(|index| (index, random.fork())).collect();
    let length = if at_once >= rayon::current_num_threads() { 1 } else { count.div_ceil(at_once.max(1)).max(1) };
    let parts = parallel::try_map(generators.chunks(length), |part| {
        part.iter().map(|(index, random)| work(*index, &mut random.clone())).collect::<Result<Vec<T>>>()
    });
    Ok(parts?.into_iter().flatten().collect())
}
