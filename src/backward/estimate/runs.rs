//! Independent sweeps of one plan, and the interval that their spread supports.

use fastrand::Rng;
use rayon::prelude::*;

use super::beam::Outcome;
use crate::Result;

/// An estimate of a logarithm, in bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub(super) bits: f64,
    /// How far the 95% interval reaches down and up.
    pub(super) below: f64,
    pub(super) above: f64,
    /// Whether more work could not narrow it.
    pub(super) is_final: bool,
}

impl Reading {
    /// The interval's width, in powers of ten.
    pub(super) fn width(self) -> f64 {
        (self.below + self.above) * std::f64::consts::LOG10_2
    }
}

/// The mean of some sweeps' weights, over their mean after the prefix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mean {
    /// Its logarithm, in bits.
    pub(super) bits: f64,
    /// Its standard error, as a share of it.
    pub(super) error: f64,
    pub(super) sweeps: usize,
    pub(super) is_exact: bool,
}

impl Mean {
    /// Of at least two sweeps. `None` if all died.
    pub(super) fn of(outcomes: &[Outcome]) -> Option<Mean> {
        let (bits, shares) = shares_of(outcomes.iter().map(|outcome| outcome.bits))?;
        let (prefix_bits, prefix_shares) = shares_of(outcomes.iter().map(|outcome| outcome.prefix_bits))?;
        let squares: f64 = shares.iter().zip(prefix_shares).map(|(share, prefix)| (share - prefix).powi(2)).sum();
        let (sweeps, error) = (outcomes.len(), (squares / (1.0 - 1.0 / outcomes.len() as f64)).sqrt());
        let is_exact = outcomes.iter().all(|outcome| outcome.is_exact);
        Some(Mean { bits: bits - prefix_bits, error, sweeps, is_exact })
    }
}

/// From logarithms of weights, that of their sum and each one's share. `None` if the sum is 0.
pub(super) fn shares_of(bits: impl Iterator<Item = f64> + Clone) -> Option<(f64, Vec<f64>)> {
    let greatest = bits.clone().filter(|bits| bits.is_finite()).reduce(f64::max)?;
    let total = greatest + bits.clone().map(|bits| (bits - greatest).exp2()).sum::<f64>().log2();
    Some((total, bits.map(|bits| (bits - total).exp2()).collect()))
}

/// The 97.5th percentile of Student's t, within 1% from three degrees of freedom up.
pub(super) fn student(freedom: f64) -> f64 {
    1.96 + (2.37 + (2.82 + 2.55 / freedom) / freedom) / freedom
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
    let parts = generators
        .par_chunks(length)
        .map(|part| part.iter().map(|(index, random)| work(*index, &mut random.clone())).collect());
    Ok(parts.collect::<Result<Vec<Vec<T>>>>()?.into_iter().flatten().collect())
}
