//! A long run on a bounded grid, which skips ahead once it repeats.
//!
//! The search runs on fingerprints, so a busy board needs no copy. A match is only a hint: the cycle is then run
//! once more against a real copy.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Dense;
use crate::budget::Budget;
use crate::error::Result;
use crate::forward::recurrence::CycleFinder;

/// Generations between fingerprints. Most periods in Life divide it, and so does the deepest pass.
const STRIDE: u64 = 240;

impl Dense {
    /// Goes on by `generations`. If that fails, the board is whole, at [`Dense::generation`].
    pub fn advance_skipping(&mut self, generations: &BigUint, budget: &Budget) -> Result<()> {
        let (is_shared, first) = (self.board.is_shared(budget), self.generation());
        let mut work = || advance(self, generations.clone(), budget);
        if is_shared { budget.install_awake(work) } else { work() }.map_err(|error| {
            let (done, population) = (self.generation() - first, self.population());
            error.knowing(format_args!("after {done} of {generations} generations the population is {population}"))
        })
    }
}

fn advance(dense: &mut Dense, mut left: BigUint, budget: &Budget) -> Result<()> {
    let (first, total) = (dense.stepped, left.to_u64());
    let go = |dense: &mut Dense, left: &mut BigUint, generations: u64| -> Result<()> {
        for done in (0..generations).step_by(STRIDE as usize) {
            budget.check()?;
            budget.progress("stepping", dense.stepped - first, total);
            dense.advance((generations - done).min(STRIDE), budget)?;
        }
        *left -= generations;
        Ok(())
    };
    let mut finder = CycleFinder::new(2 * STRIDE);
    while left > (4 * STRIDE).into() {
        go(dense, &mut left, STRIDE)?;
        let fingerprint = dense.fingerprint();
        let hint = finder.look(dense.stepped, |&kept| (kept == fingerprint).then_some(()), || fingerprint);
        let Some((period, ())) = hint.filter(|&(period, ())| left > (2 * period).into()) else { continue };
        match dense.afford_copy(budget) {
            // A run whose end is in reach can do without the short cut.
            Err(_) if left.bits() <= 32 => continue,
            room => room?,
        }
        let before = dense.clone();
        go(dense, &mut left, period)?;
        if let Some(drift) = dense.drift_from(&before) {
            let laps;
            (laps, left) = left.div_rem(&period.into());
            dense.skip(&laps, period, drift);
            break;
        }
        // A ship heading for a wall looks the same for a long time, and is not worth a copy at each look.
        finder.forget();
    }
    let rest = left.to_u64().expect("less than a cycle is left");
    go(dense, &mut left, rest)
}
