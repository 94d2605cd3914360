//! When a pattern's cells settled, and the cycle of the whole, from the proof that it has settled.
//!
//! A proof gives parts that each come back after some period. They say what the ash holds at any generation, even one
//! before it formed, at the cost of less than one period of each. The pattern is run again, and has settled from where
//! it agrees with that. The least period is found by dividing primes out of a common one.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::answer::{Cycle, Trace};
use super::envelope::Island;
use super::peak::prime_factors;
use crate::forward::dense::Dense;
use crate::forward::ships::Velocity;
use crate::forward::tiles::Tiles;
use crate::pattern::{Cells, CellsBuilder, Point};
use crate::{BigInt, Budget, Pattern, Result};

/// Parts that never meet. Their cells count from the traced pattern's [`Pattern::board_origin`].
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
    pub fn new(generation: u64, cells: Cells, period: u64, shift: (i64, i64)) -> Recurrence {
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

    /// Adds `settled` and `cycle` to a `trace` of `pattern` that has a lifespan. `may_meet` says whether two parts
    /// may meet from some generations after theirs on, which is a negative number for the past.
    pub(super) fn complete(
        &self,
        pattern: &Pattern,
        trace: &mut Trace,
        may_meet: &dyn Fn(i64) -> Result<bool>,
        budget: &Budget,
    ) -> Result<()> {
        let mut fleets: BTreeMap<Velocity, Vec<&PeriodicPart>> = BTreeMap::new();
        self.parts.iter().for_each(|part| fleets.entry(Velocity::new(part.shift, part.period)).or_default().push(part));
        let (lifespan, moves_as_one) = (trace.final_generation, fleets.len() <= 1);
        let mut real = Replay::new(pattern, pattern.cells_on_board()?, budget)?;
        real.advance(lifespan, budget)?;
        // Parts that move alike never meet, even in the past, so they can run together.
        let age = |generation: u64| i128::from(generation) - i128::from(self.generation);
        let replay = |parts: Vec<&PeriodicPart>| {
            Replay::new(pattern, after(parts, age(lifespan), (0, 0), pattern, budget)?, budget)
        };
        let mut fleets = fleets.into_values().map(replay).collect::<Result<Vec<_>>>()?;
        let mut settled = lifespan;
        for now in lifespan..self.generation {
            budget.check()?;
            let mut ash = fleets.iter().map(Replay::cells);
            if ash.try_fold(Cells::default(), |all, cells| cells.map(|cells| all.union(&cells)))? != real.cells()? {
                settled = now + 1;
            } else if (now + 1 - settled).is_power_of_two() && !may_meet(age(now) as i64)? {
                break;
            }
            fleets.iter_mut().chain([&mut real]).try_for_each(|replay| replay.advance(1, budget))?;
        }
        trace.settled = Some(settled);
        drop((real, fleets));
        let period = if moves_as_one { self.least_period(pattern, budget)? } else { None };
        trace.cycle = period.map(|(period, displacement)| Cycle { start: settled, period, displacement });
        Ok(())
    }

    /// The least period of parts that all move alike, and how far they move in it, unless it is too long to hold.
    pub fn least_period(&self, pattern: &Pattern, budget: &Budget) -> Result<Option<(u64, (i64, i64))>> {
        let (grid, mut period, mut primes) = (pattern.grid(), 1u128, BTreeSet::new());
        for part in &self.parts {
            // Along a finite side, a part is back only once it has gone round.
            let laps = |shift: i64, side: Option<u64>| side.map_or(1, |side| side / side.gcd(&shift.unsigned_abs()));
            let factors = [part.period, laps(part.shift.0, grid.width()), laps(part.shift.1, grid.height())];
            primes.extend(factors.into_iter().flat_map(prime_factors));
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
        let now = after(&self.parts, 0, (0, 0), pattern, budget)?;
        for prime in primes.into_iter().map(i128::from) {
            while period % prime == 0
                && let Some(shift) = moved(period / prime)
                && after(&self.parts, period / prime, shift, pattern, budget)? == now
            {
                period /= prime;
            }
        }
        let (dx, dy) = moved(period).expect("the whole comes back after its period");
        Ok(i64::try_from(period).ok().map(|period| (period as u64, (dx as i64, dy as i64))))
    }
}

/// The cells of `parts` some `generations` later or earlier, moved back by `(dx, dy)`.
fn after<'a>(
    parts: impl IntoIterator<Item = &'a PeriodicPart>,
    generations: i128,
    (dx, dy): (i128, i128),
    pattern: &Pattern,
    budget: &Budget,
) -> Result<Cells> {
    let (width, height, mut whole) = (pattern.grid().width(), pattern.grid().height(), CellsBuilder::default());
    for PeriodicPart { cells, period, shift } in parts {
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

/// `cells`, which count from `pattern`'s board's origin, some `generations` later under its rule and on its grid.
pub(super) fn advanced(pattern: &Pattern, cells: Cells, generations: u64, budget: &Budget) -> Result<Cells> {
    if generations == 0 {
        return Ok(cells);
    }
    let mut replay = Replay::new(pattern, cells, budget)?;
    replay.advance(generations, budget).and_then(|()| replay.cells())
}

/// Some cells that run under a pattern's rule and on its grid, counted from its board's origin.
pub(crate) enum Replay {
    Plane(Box<Tiles>),
    Board(Box<Dense>, Point),
}

impl Replay {
    pub fn new(pattern: &Pattern, cells: Cells, budget: &Budget) -> Result<Replay> {
        if pattern.grid().is_plane() {
            return Ok(Replay::Plane(Tiles::new(&cells, &pattern.rule(), budget)?.into()));
        }
        let origin = pattern.board_origin();
        Ok(Replay::Board(Dense::new(&pattern.with_cells(cells, &origin), budget)?.into(), origin))
    }

    pub fn advance(&mut self, generations: u64, budget: &Budget) -> Result<()> {
        match self {
            Replay::Plane(tiles) => tiles.advance(generations, budget),
            Replay::Board(dense, _) => dense.advance(generations, budget),
        }
    }

    pub fn population(&self) -> u64 {
        match self {
            Replay::Plane(tiles) => tiles.population(),
            Replay::Board(dense, _) => dense.population(),
        }
    }

    pub fn cells(&self) -> Result<Cells> {
        match self {
            Replay::Plane(tiles) => Ok(tiles.cells()),
            Replay::Board(dense, origin) => cells_from(origin, &dense.pattern()),
        }
    }
}

/// The live cells of `pattern`, counted from `origin`, where its board's origin was some generations ago.
pub(super) fn cells_from(origin: &Point, pattern: &Pattern) -> Result<Cells> {
    // Only an empty pattern can lie out of reach.
    let ((x, y), near) = (pattern.board_origin(), |at: BigInt| at.to_i64().unwrap_or(0));
    Ok(pattern.cells_on_board()?.translated(near(x - &origin.0), near(y - &origin.1)))
}
