//! The cycle of a whole pattern, from the proof that it has settled.
//!
//! A proof gives parts that each come back after some period. They say what the cycle holds at any generation, even
//! one before the pattern entered it, at the cost of less than one period of each. The least period is found by
//! dividing primes out of a common one, and the start by running the pattern again until it agrees with the cycle.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::Integer;
use num_prime::nt_funcs::factorize64;
use num_traits::ToPrimitive;

use super::answer::Cycle;
use super::envelope::Island;
use crate::forward::dense::Dense;
use crate::forward::tiles::Tiles;
use crate::pattern::{Cells, CellsBuilder, Point};
use crate::{BigInt, Budget, Pattern, Result};

/// Parts that never meet and all move alike. Their cells count from the traced pattern's [`Pattern::board_origin`].
pub(crate) struct Recurrence {
    generation: u64,
    parts: Vec<PeriodicPart>,
}

struct PeriodicPart {
    cells: Cells,
    period: u64,
    shift: (i64, i64),
}

impl Recurrence {
    /// `cells` are those of `generation`, and come back after `period`, moved by `shift`.
    pub(super) fn new(generation: u64, cells: Cells, period: u64, shift: (i64, i64)) -> Recurrence {
        Recurrence { generation, parts: vec![PeriodicPart { cells, period, shift }] }
    }

    pub fn of_islands(generation: u64, islands: &[Island]) -> Recurrence {
        let mut parts: BTreeMap<_, CellsBuilder> = BTreeMap::new();
        for island in islands {
            let part = parts.entry((island.period, island.shift)).or_default();
            island.cells.iter().for_each(|&(x, y)| part.bits(x, y, 1));
        }
        let parts =
            parts.into_iter().map(|((period, shift), cells)| PeriodicPart { cells: cells.finish(), period, shift });
        Recurrence { generation, parts: parts.collect() }
    }

    /// The cycle of `pattern`, whose population has this `lifespan`, unless its period is too long to hold.
    pub fn cycle(&self, pattern: &Pattern, lifespan: u64, budget: &Budget) -> Result<Option<Cycle>> {
        let Some((period, displacement)) = self.least_period(pattern, budget)? else { return Ok(None) };
        let real = advanced(pattern, pattern.cells_on_board()?, lifespan, budget)?;
        let cycled = self.after(i128::from(lifespan) - i128::from(self.generation), (0, 0), pattern, budget)?;
        // Once the two agree they always do. Strides double until they have, and then halve.
        let (mut start, mut apart, mut stride, mut has_met) = (lifespan, [real, cycled], 1, false);
        if apart[0] == apart[1] {
            return Ok(Some(Cycle { start, period, displacement }));
        }
        while stride > 0 {
            let [real, cycled] = apart.each_ref().map(|cells| advanced(pattern, cells.clone(), stride, budget));
            match [real?, cycled?] {
                [real, cycled] if real == cycled => has_met = true,
                later => (start, apart) = (start + stride, later),
            }
            stride = if has_met { stride / 2 } else { 2 * stride };
        }
        Ok(Some(Cycle { start: start + 1, period, displacement }))
    }

    fn least_period(&self, pattern: &Pattern, budget: &Budget) -> Result<Option<(u64, (i64, i64))>> {
        let (grid, mut period, mut primes) = (pattern.grid(), 1u128, BTreeSet::new());
        for part in &self.parts {
            // Along a finite side, a part is back only once it has gone round.
            let laps = |shift: i64, side: Option<u64>| side.map_or(1, |side| side / side.gcd(&shift.unsigned_abs()));
            let factors = [part.period, laps(part.shift.0, grid.width()), laps(part.shift.1, grid.height())];
            primes.extend(factors.into_iter().filter(|&factor| factor > 1).flat_map(|n| factorize64(n).into_keys()));
            let own = u128::from(factors[0]) * u128::from(factors[1]).lcm(&factors[2].into());
            if own.max(period) > u64::MAX.into() {
                return Ok(None);
            }
            period = period.lcm(&own);
        }
        let (Ok(mut period), Some(first)) = (u64::try_from(period).map(i128::from), self.parts.first()) else {
            return Ok(self.parts.is_empty().then_some((1, (0, 0))));
        };
        // How far the whole has moved after some generations, if that is a whole number of cells.
        let moved = |generations: i128| {
            let along = |shift: i64, side: Option<u64>| {
                let (cells, rest) = (i128::from(shift) * generations).div_rem(&first.period.into());
                if side.is_some() { Some(0) } else { (rest == 0).then_some(cells) }
            };
            along(first.shift.0, grid.width()).zip(along(first.shift.1, grid.height()))
        };
        let now = self.after(0, (0, 0), pattern, budget)?;
        for prime in primes.into_iter().map(i128::from) {
            while period % prime == 0
                && let Some(shift) = moved(period / prime)
                && self.after(period / prime, shift, pattern, budget)? == now
            {
                period /= prime;
            }
        }
        let (dx, dy) = moved(period).expect("the whole comes back after its period");
        Ok(i64::try_from(period).ok().map(|period| (period as u64, (dx as i64, dy as i64))))
    }

    /// The cycle's cells some `generations` after or before those of the parts, moved back by `(dx, dy)`.
    fn after(&self, generations: i128, (dx, dy): (i128, i128), pattern: &Pattern, budget: &Budget) -> Result<Cells> {
        let (width, height, mut whole) = (pattern.grid().width(), pattern.grid().height(), CellsBuilder::default());
        for PeriodicPart { cells, period, shift } in &self.parts {
            let (laps, phase) = generations.div_mod_floor(&(*period).into());
            let cells = advanced(pattern, cells.clone(), phase as u64, budget)?;
            let wrapped = |at: i128, side: Option<u64>| side.map_or(at, |side| at.rem_euclid(side.into())) as i64;
            match (laps * i128::from(shift.0) - dx, laps * i128::from(shift.1) - dy) {
                (0, 0) => cells.words().for_each(|(x, y, word)| whole.word(x, y, word)),
                (dx, dy) => cells.iter().for_each(|(x, y)| {
                    whole.bits(wrapped(dx + i128::from(x), width), wrapped(dy + i128::from(y), height), 1);
                }),
            }
        }
        Ok(whole.finish())
    }
}

/// `cells`, which count from `pattern`'s board's origin, some `generations` later under its rule and on its grid.
fn advanced(pattern: &Pattern, cells: Cells, generations: u64, budget: &Budget) -> Result<Cells> {
    if generations == 0 {
        return Ok(cells);
    }
    if pattern.grid().is_plane() {
        let mut tiles = Tiles::new(&cells, &pattern.rule(), budget)?;
        return tiles.advance(generations, budget).map(|()| tiles.cells());
    }
    let origin = pattern.board_origin();
    let mut dense = Dense::new(&pattern.with_cells(cells, &origin), budget)?;
    dense.advance(generations, budget)?;
    cells_from(&origin, &dense.pattern())
}

/// The live cells of `pattern`, counted from `origin`, where its board's origin was some generations ago.
pub(super) fn cells_from(origin: &Point, pattern: &Pattern) -> Result<Cells> {
    // Only an empty pattern can lie out of reach.
    let ((x, y), near) = (pattern.board_origin(), |at: BigInt| at.to_i64().unwrap_or(0));
    Ok(pattern.cells_on_board()?.translated(near(x - &origin.0), near(y - &origin.1)))
}
