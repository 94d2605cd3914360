//! A long run on a bounded grid, which skips ahead once it repeats.
//!
//! Brent's method runs on fingerprints, so a busy board needs no copy. A match is only a hint: the cycle is then
//! run once more against a real copy.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::Dense;
use crate::budget::Budget;
use crate::error::Result;
use crate::pattern::Pattern;

/// Generations between fingerprints. Most periods in Life divide it, and so does the deepest pass.
const STRIDE: u64 = 240;

/// `pattern`, which is not on the plane, `generations` later.
pub(crate) fn run(pattern: &Pattern, generations: &BigUint, budget: &Budget) -> Result<Pattern> {
    if generations.is_zero() {
        return Ok(pattern.with_cells(pattern.cells_on_board()?, &pattern.board_origin()));
    }
    let mut dense = Dense::new(pattern, budget)?;
    let threads = dense.board.threads(budget);
    let mut work = || advance(&mut dense, generations.clone(), budget);
    if threads > 1 { budget.install_awake(work) } else { work() }.map_err(|error| {
        let (generation, population) = (&dense.skipped + dense.stepped, dense.population());
        error.knowing(format_args!("after {generation} of {generations} generations the population is {population}"))
    })?;
    dense.board.rest();
    Ok(dense.pattern())
}

fn advance(dense: &mut Dense, mut left: BigUint, budget: &Budget) -> Result<()> {
    let total = left.to_u64();
    let go = |dense: &mut Dense, left: &mut BigUint, generations: u64| -> Result<()> {
        for done in (0..generations).step_by(STRIDE as usize) {
            budget.check()?;
            budget.progress("stepping", dense.stepped, total);
            dense.advance((generations - done).min(STRIDE), budget)?;
        }
        *left -= generations;
        Ok(())
    };
    let (mut mark, mut period, mut patience) = (None, 0, STRIDE);
    while left > (4 * STRIDE).into() {
        go(dense, &mut left, STRIDE)?;
        period += STRIDE;
        let fingerprint = Some(dense.fingerprint());
        if fingerprint == mark && left > (2 * period).into() {
            let before = dense.clone();
            go(dense, &mut left, period)?;
            if let Some(drift) = dense.drift_from(&before) {
                let laps;
                (laps, left) = left.div_rem(&period.into());
                dense.skip(&laps, period, drift);
                break;
            }
            // A ship heading for a wall looks the same for a long time, and is not worth a copy at each look.
            (mark, period, patience) = (None, 0, 2 * patience);
        } else if period >= patience {
            (mark, period, patience) = (fingerprint, 0, 2 * patience);
        }
    }
    let rest = left.to_u64().expect("less than a cycle is left");
    go(dense, &mut left, rest)
}
