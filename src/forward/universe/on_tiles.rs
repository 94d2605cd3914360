//! A pattern on the tile engine, run in slices short enough to report on and to time.

use std::time::Instant;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::auto::TileCosts;
use super::call::Call;
use crate::forward::tiles::Tiles;
use crate::meter::Meter;
use crate::pattern::{Body, Cells, Point, Rect};
use crate::{Bounds, Budget, Error, Limit, Pattern, Result};

/// The first slice. Every tile starts awake, so it says little about the pace.
const FIRST_SLICE: u64 = 4;
/// Short enough that a race ends promptly, and long beside reading the clock.
const LONGEST_SLICE_SECONDS: f64 = 5e-4;
/// Each slice wakes the threads anew, and may move every tile to another core's cache.
const LONGEST_THREADED_SLICE_SECONDS: f64 = 2e-2;
/// Up to this many generations are run untimed, and counted, as the caller is likely to ask for the population.
pub(super) const SHORT_STEP: u64 = 16;
/// A year's work, if a single tile stays awake.
pub(super) const OUT_OF_REACH: u64 = 1 << 50;
/// How long a pattern gets to fall asleep, when nothing else could end its run.
const SECONDS_TO_FALL_ASLEEP: f64 = 2.0;

pub(super) struct OnTiles {
    /// The rule and the notes, with no cells.
    blank: Pattern,
    tiles: Tiles,
    origin: Point,
    /// What the engine's count of generations lacks: those before it took over, and those skipped.
    elsewhere: BigUint,
    /// The seconds that a generation took in the last slice.
    pace: f64,
}

impl OnTiles {
    pub fn new(pattern: &Pattern, budget: &Budget) -> Result<OnTiles> {
        let (origin, elsewhere) = (pattern.frame().corner(), pattern.generation().clone());
        let cells = match pattern.body() {
            Body::Tree(tree) if pattern.is_expandable() => {
                &tree.to_cells_within(&origin, &Meter::new(budget, "the pattern's cells"))?
            }
            _ => &*pattern.cells()?,
        };
        let tiles = Tiles::new(cells, &pattern.rule(), budget)?;
        Ok(OnTiles { blank: pattern.with_cells(Cells::default(), &origin), tiles, origin, elsewhere, pace: 0.0 })
    }

    /// Like [`OnTiles::new`], and runs far enough to know the pace.
    pub fn timed(pattern: &Pattern, call: &Call) -> Result<OnTiles> {
        let mut run = OnTiles::new(pattern, call.budget)?;
        while !run.is_timed() && !run.is_finished(call) {
            run.slice(call, call.budget)?;
        }
        Ok(run)
    }

    pub fn generation(&self) -> BigUint {
        &self.elsewhere + self.tiles.generation()
    }

    pub fn remaining(&self, call: &Call) -> BigUint {
        call.end - self.generation()
    }

    pub fn is_finished(&self, call: &Call) -> bool {
        self.generation() == *call.end
    }

    /// Whether more than the first slice has run.
    pub fn is_timed(&self) -> bool {
        self.tiles.generation() > FIRST_SLICE
    }

    pub fn costs(&self) -> TileCosts {
        TileCosts { pace: self.pace, bytes: self.tiles.bytes(), awake: self.tiles.awake() }
    }

    pub fn engine(&self) -> &Tiles {
        &self.tiles
    }

    /// Goes on by at most [`SHORT_STEP`] generations.
    pub fn step(&mut self, generations: u64, budget: &Budget) -> Result<()> {
        budget.check()?;
        self.tiles.advance_counting(&mut [0; SHORT_STEP as usize][..generations as usize], budget)
    }

    /// Goes on by up to as much again as it has run.
    pub fn slice(&mut self, call: &Call, budget: &Budget) -> Result<()> {
        budget.check()?;
        if self.tiles.is_asleep() {
            self.elsewhere += self.remaining(call) >> 1 << 1;
        }
        let seconds = if self.tiles.is_shared(budget) { LONGEST_THREADED_SLICE_SECONDS } else { LONGEST_SLICE_SECONDS };
        // With no pace yet, generations that were run in short steps must not make this slice a long one.
        let affordable = if self.pace > 0.0 { (seconds / self.pace) as u64 } else { 0 };
        let usual = self.tiles.generation().min(affordable).max(FIRST_SLICE);
        // What HashLife has learnt serves again if it takes over at a round generation.
        let length =
            usual.min((self.tiles.generation() + 1).next_power_of_two().max(FIRST_SLICE) - self.tiles.generation());
        let length = length.min(self.remaining(call).to_u64().unwrap_or(u64::MAX));
        let start = Instant::now();
        self.tiles.advance(length, budget)?;
        // A slice that was cut short is too short to time alone.
        let weight = if self.pace == 0.0 || self.tiles.generation() <= 2 * FIRST_SLICE {
            1.0
        } else {
            (length as f64 / usual as f64).min(1.0)
        };
        self.pace += weight * (start.elapsed().as_secs_f64() / length.max(1) as f64 - self.pace);
        call.report(&self.generation(), &BigUint::ZERO, 0.0);
        Ok(())
    }

    pub fn finish(&mut self, call: &Call) -> Result<()> {
        let start = Instant::now();
        while !self.is_finished(call) {
            if start.elapsed().as_secs_f64() > SECONDS_TO_FALL_ASLEEP && self.remaining(call) > OUT_OF_REACH.into() {
                return Err(Error::gave_up(Limit::Reach, "tiles would take over a year, where HashLife may not"));
            }
            self.slice(call, call.budget)?;
        }
        Ok(())
    }

    /// Sets the cells, or none and says so if any is too far away for tiles.
    pub fn set_cells(&mut self, cells: &[(Point, bool)]) -> bool {
        let near = |at: BigInt| at.to_i64().filter(|at| at.unsigned_abs() < Cells::REACH as u64 / 2);
        let placed =
            |((x, y), live): &(Point, bool)| Some((near(x - &self.origin.0)?, near(y - &self.origin.1)?, *live));
        let Some(cells) = cells.iter().map(placed).collect::<Option<Vec<_>>>() else { return false };
        for (x, y, live) in cells {
            self.tiles.flip(x, y, (self.tiles.is_live(x, y) != live).into());
        }
        true
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::new(&self.origin, self.tiles.bounds()?))
    }

    /// The pattern, or at least the part of it within the rectangle of this `size` from `corner`.
    pub fn around(&self, corner: &Point, size: &Point) -> Pattern {
        let clamped = |at: BigInt| at.clamp(i64::MIN.into(), i64::MAX.into()).to_i64().expect("it was clamped");
        let span = |start: BigInt, length: &BigInt| (clamped(start.clone()), clamped(start + length));
        let (left, right) = span(&corner.0 - &self.origin.0, &size.0);
        let (top, bottom) = span(&corner.1 - &self.origin.1, &size.1);
        let is_seen = |tile: Rect| tile.x < right && left < tile.right() && tile.y < bottom && top < tile.bottom();
        self.blank.with_cells(self.tiles.cells_of(is_seen), &self.origin).at_generation(self.generation())
    }

    pub fn pattern(&self) -> Pattern {
        self.blank.with_cells(self.tiles.cells(), &self.origin).at_generation(self.generation())
    }

    /// Like [`OnTiles::pattern`], with less memory in use at once.
    pub fn into_pattern(self) -> Pattern {
        let (generation, cells) = (self.generation(), self.tiles.cells());
        drop(self.tiles);
        self.blank.with_cells(cells, &self.origin).at_generation(generation)
    }
}
