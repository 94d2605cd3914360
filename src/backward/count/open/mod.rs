//! Counts the parents in a rectangle whose edges are not joined, with a transfer matrix.
//!
//! The state is a pair of consecutive parent rows, and one pass carries the ways to reach each pair
//! from two dead rows above the rectangle to two dead rows below it. The first pass halves its numbers
//! when they grow too large. It gives either the count or a bound on it, and in the latter case passes
//! modulo enough primes follow. Smaller primes take less memory and more passes.
//!
//! A pass may also come from both ends and meet in the middle, where its numbers are half as long. If
//! the lower half mirrors the upper, one sweep serves for both.
//!
//! Where degrees matter, a parent of degree k weighs 2^(k d), where the count has at most d bits:
//! the weighted sum's digits in base 2^d are then the parents of each degree.

mod entry;
mod kernel;
mod layout;
mod matrix;
mod pass;
mod plan;

use num_bigint::BigUint;
use num_traits::{One, Zero};
use serde::{Deserialize, Serialize};

use self::pass::OpenPass;
use self::plan::WIDEST_SOLO;
pub(super) use self::plan::{MAX_WIDTH, OpenPlan, widest};
use super::job::{CountJob, Counts};
use super::residues;
use crate::backward::parallel;
use crate::{Error, Limit, Result};

/// The name of the finished passes in a checkpoint.
pub(super) const STATE: &str = "passes";

#[derive(Default, Serialize, Deserialize)]
struct PassesDone {
    /// The count is below 2^bits.
    bits: Option<u64>,
    /// Each finished pass's prime and residue.
    residues: Vec<(u64, u64)>,
}

impl OpenPlan {
    pub(super) fn run(&self, job: &CountJob) -> Result<Counts> {
        let mut progress: PassesDone = job.checkpoint.load(STATE)?.unwrap_or_default();
        job.checkpoint.save(STATE, &progress)?;
        let bits = match progress.bits {
            Some(bits) => bits,
            None => {
                let of = self.likely_passes(job);
                let pass = OpenPass { plan: self, job, prime: None, degree_bits: 0, number: 0, of };
                let (bound, is_exact) = pass.run()?;
                if bound.is_zero() {
                    return Ok(job.no_parents());
                } else if is_exact && job.grading.is_idle() {
                    return Ok(vec![bound]);
                }
                bound.bits()
            }
        };
        progress.bits = Some(bits);
        let sum = self.weighted_sum(bits, &mut progress, job)?;
        let digit = (BigUint::one() << bits) - 1u32;
        Ok(job.grading.add_up((0..).map(|degree: u64| &sum >> (degree * bits) & &digit), job.no_parents()))
    }

    fn weighted_sum(&self, bits: u64, progress: &mut PassesDone, job: &CountJob) -> Result<BigUint> {
        // An earlier run may have had other memory, and so other primes.
        let used: Vec<_> = progress.residues.iter().map(|&(prime, _)| prime).collect();
        let unused = residues::primes_below(self.prime_bits()).filter(|prime| !used.contains(prime));
        let too_few = || Error::gave_up(Limit::Memory, "this count is too long for the small residues that fit");
        let primes = residues::covering(bits * (job.grading.highest + 1) as u64, used.iter().copied().chain(unused));
        let primes = primes.ok_or_else(too_few)?;
        let affordable = job.budget.memory() / self.bytes(job);
        let at_once = if self.strip.width <= WIDEST_SOLO { job.budget.threads().min(affordable as usize) } else { 1 };
        let degree_bits = if job.grading.is_idle() { 0 } else { bits };
        for wave in primes[used.len().min(primes.len())..].chunks(at_once) {
            let (number, of) = (progress.residues.len(), primes.len());
            let residue = |&prime: &u64| {
                let (sum, _) = OpenPass { plan: self, job, prime: Some(prime), degree_bits, number, of }.run()?;
                Ok((prime, residues::remainder(&sum, prime)))
            };
            if self.strip.width > WIDEST_SOLO {
                job.checkpoint.save(STATE, progress)?;
            }
            let finished: Result<_> = parallel::try_map(wave, residue);
            let outcome = finished.map(|finished| progress.residues.extend(finished));
            job.checkpoint.note(STATE, progress, outcome)?;
        }
        residues::reconstruct(&progress.residues, job.budget)
    }
}
