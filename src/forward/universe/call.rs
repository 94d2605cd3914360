//! What the engines share during one call on the plane: its ends, its budget and its reports.

use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::pattern::Body;
use crate::{Budget, Error, Limit, Pattern};

/// Progress is reported in this many parts, since generations may not fit its integers.
const PARTS: u64 = 1_000_000;

pub(super) struct Call<'a> {
    /// The generations to start and to end at, counted as the pattern's own is.
    pub start: BigUint,
    pub end: &'a BigUint,
    pub budget: &'a Budget,
    /// The parts that the engine in the lead has done.
    furthest: AtomicU64,
}

impl<'a> Call<'a> {
    pub fn new(start: BigUint, end: &'a BigUint, budget: &'a Budget) -> Call<'a> {
        Call { start, end, budget, furthest: AtomicU64::new(0) }
    }

    /// Reports that the run is at `generation`, and `share` of the way through a `step` from there.
    pub fn report(&self, generation: &BigUint, step: &BigUint, share: f64) {
        let (done, total) = (generation - &self.start, self.end - &self.start);
        let parts = (done * PARTS + step * (share * PARTS as f64) as u64) / total;
        let parts = parts.to_u64().unwrap_or(PARTS);
        self.budget.progress("Running", self.furthest.fetch_max(parts, Ordering::Relaxed).max(parts), Some(PARTS));
    }

    /// Adds what is known to an error that gave up at `generation`.
    pub fn stopped(&self, error: Error, generation: &BigUint, population: BigUint) -> Error {
        let Error::GaveUp { limit, known: cause } = &error else { return error };
        let cause = if matches!(limit, Limit::Memory | Limit::Reach) { format!("{cause}; ") } else { String::new() };
        let end = self.end;
        error.knowing(format_args!(
            "{cause}reached generation {generation} of {end}, where the population is {population}"
        ))
    }
}

/// The memory that a pattern's cells take.
pub(crate) fn bytes(pattern: &Pattern) -> u64 {
    match pattern.body() {
        Body::Cells(cells) => cells.bytes(),
        Body::Tree(tree) => size_of_val(tree.nodes()) as u64,
    }
}

/// A number of generations, roughly. It stays finite when multiplied by another.
pub(super) fn roughly(generations: &BigUint) -> f64 {
    generations.to_f64().unwrap_or(f64::MAX).min(1e100)
}
