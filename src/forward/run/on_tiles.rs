//! A run on the tile engine, in slices short enough to report on and to time.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::course::Course;
use crate::forward::tiles::Tiles;
use crate::pattern::Point;
use crate::{Budget, Error, Limit, Pattern, Result};

/// The first slice. Every tile starts awake, so it says little about the pace.
const FIRST_SLICE: u64 = 4;
const LONGEST_SLICE_SECONDS: f64 = 5e-4;
/// A year's work, if a single tile stays awake.
pub(super) const OUT_OF_REACH: u64 = 1 << 50;
/// How long a pattern gets to fall asleep, when nothing else could end its run.
const SECONDS_TO_FALL_ASLEEP: f64 = 2.0;

pub(super) struct OnTiles<'a> {
    course: &'a Course<'a>,
    tiles: Tiles,
    origin: Point,
    /// What the engine's count of generations lacks: those before it took over, and those skipped.
    elsewhere: BigUint,
    /// The seconds that a generation took in the last slice.
    pace: f64,
}

impl<'a> OnTiles<'a> {
    pub fn new(course: &'a Course<'a>, pattern: &Pattern) -> Result<OnTiles<'a>> {
        let tiles = pattern.cells().and_then(|cells| Tiles::new(&cells, &pattern.rule(), &course.budget));
        let tiles = tiles.map_err(|error| course.stopped(error, pattern.generation(), Some(pattern.population())))?;
        let (origin, elsewhere) = (pattern.frame().corner(), pattern.generation().clone());
        Ok(OnTiles { course, tiles, origin, elsewhere, pace: 0.0 })
    }

    /// Like [`OnTiles::new`], and runs far enough to know the pace.
    pub fn timed(course: &'a Course<'a>, pattern: &Pattern) -> Result<OnTiles<'a>> {
        let mut run = OnTiles::new(course, pattern)?;
        while run.pace().is_none() && !run.is_finished() {
            run.slice()?;
        }
        Ok(run)
    }

    pub fn generation(&self) -> BigUint {
        &self.elsewhere + self.tiles.generation()
    }

    pub fn remaining(&self) -> BigUint {
        &self.course.end - self.generation()
    }

    pub fn is_finished(&self) -> bool {
        self.generation() == self.course.end
    }

    /// The seconds that a generation takes, once more than the first slice has run.
    pub fn pace(&self) -> Option<f64> {
        (self.tiles.generation() > FIRST_SLICE).then_some(self.pace)
    }

    pub fn engine(&self) -> &Tiles {
        &self.tiles
    }

    /// Goes on by up to half as much again as it has run.
    pub fn slice(&mut self) -> Result<()> {
        self.slice_within(&self.course.budget)
    }

    pub fn slice_within(&mut self, budget: &Budget) -> Result<()> {
        if self.tiles.is_asleep() {
            self.elsewhere += self.remaining() >> 1 << 1;
        }
        let length = (self.tiles.generation() / 2).min((LONGEST_SLICE_SECONDS / self.pace) as u64).max(FIRST_SLICE);
        let length = length.min(self.remaining().to_u64().unwrap_or(u64::MAX));
        let start = Instant::now();
        budget.check().and_then(|()| self.tiles.advance(length, budget)).map_err(|error| self.stopped(error))?;
        self.pace = start.elapsed().as_secs_f64() / length.max(1) as f64;
        self.course.report(&self.generation(), &BigUint::ZERO, 0.0);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Pattern> {
        let start = Instant::now();
        while !self.is_finished() {
            if start.elapsed().as_secs_f64() > SECONDS_TO_FALL_ASLEEP && self.remaining() > OUT_OF_REACH.into() {
                let cause = "tiles would take over a year, where HashLife may not";
                return Err(self.stopped(Error::gave_up(Limit::Reach, cause)));
            }
            self.slice()?;
        }
        Ok(self.into_pattern())
    }

    pub fn pattern(&self) -> Pattern {
        self.course.start.with_cells(self.tiles.cells(), &self.origin).at_generation(self.generation())
    }

    /// Like [`OnTiles::pattern`], with less memory in use at once.
    pub fn into_pattern(self) -> Pattern {
        let (generation, cells) = (self.generation(), self.tiles.cells());
        drop(self.tiles);
        self.course.start.with_cells(cells, &self.origin).at_generation(generation)
    }

    fn stopped(&self, error: Error) -> Error {
        self.course.stopped(error, &self.generation(), Some(self.tiles.population().into()))
    }
}
