//! A trace's course on a bounded grid, which has settled once the whole board repeats.
//!
//! A board's period is a multiple of its population's. So once the population seems periodic, a copy of the board
//! is kept and compared at each such multiple, and renewed at doubling intervals as in Brent's method.

use super::cycle::Cycle;
use super::history::{History, RECENT};
use super::tracer::{Course, Leg};
use crate::forward::dense::Dense;
use crate::{Budget, Pattern, Result};

pub(crate) struct Board {
    dense: Dense,
    search_at: u64,
    copy: Option<Snapshot>,
}

struct Snapshot {
    dense: Dense,
    generation: u64,
    /// The generations between comparisons.
    stride: u64,
}

impl Board {
    pub fn new(pattern: &Pattern, budget: &Budget) -> Result<Board> {
        Ok(Board { dense: Dense::new(pattern, budget)?, search_at: 32, copy: None })
    }

    fn search(&mut self, history: &History) {
        let now = history.now();
        self.search_at = now.saturating_add((now / 4).max(32));
        // Comparing at every generation would cost as much as stepping.
        let stride = history.apparent_period().map(|period| if period <= 2 { 4 } else { period });
        self.copy.take_if(|copy| Some(copy.stride) != stride || now / 2 >= copy.generation);
        if let (None, Some(stride)) = (&self.copy, stride) {
            self.copy = Some(Snapshot { dense: self.dense.clone(), generation: now, stride });
        }
    }
}

impl Course for Board {
    fn population(&self) -> u64 {
        self.dense.population()
    }

    fn run(&mut self, history: &mut History, leg: Leg, budget: &Budget) -> Result<Option<Cycle>> {
        let now = history.now();
        if now >= self.search_at {
            self.search(history);
        }
        // Past this, the history no longer reaches back to the copy.
        self.copy.take_if(|copy| !leg.needs_proof && now - copy.generation >= RECENT as u64);
        let until =
            self.copy.as_ref().map_or(self.search_at - now, |copy| copy.stride - (now - copy.generation) % copy.stride);
        history.extend(until.min(leg.most).clamp(1, 256), |populations| {
            self.dense.advance_counting(populations, budget)
        })?;
        let Some(copy) = &self.copy else { return Ok(None) };
        let age = history.now() - copy.generation;
        // A ship on a torus may take millions of generations to come home, so once a copy, any shift will do.
        let repeats = age.is_multiple_of(copy.stride)
            && (copy.dense.same_shape(&self.dense)
                || (age == copy.stride && self.dense.shift_from(&copy.dense).is_some()));
        Ok(repeats.then(|| Cycle::new(copy.generation + 1, vec![history.since(copy.generation + 1).to_vec()])))
    }
}
