//! A pattern that keeps running, on whichever engine suits it.
//!
//! [`backend`] holds the engine, [`auto`] decides when to change it, and [`driver`] does so.

mod auto;
mod backend;
mod call;
mod driver;
mod engine;
mod on_tiles;
mod on_tree;
mod race;

use std::fmt;
use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use self::backend::Backend;
use self::call::Call;
pub(super) use self::call::bytes;
use self::driver::{AutoState, drive};
pub use self::engine::Engine;
use self::on_tiles::SHORT_STEP;
use super::generations::require_within_limit;
use crate::pattern::Point;
use crate::{Bounds, Budget, Error, Grid, Pattern, Result};

/// A pattern that can be advanced, read and edited, again and again.
///
/// It keeps its engine between calls, with all that HashLife has learnt, so many short steps cost about what one
/// long one does. A call that gives up leaves it whole, at [`Universe::generation`].
///
/// ```
/// use efil::{Budget, format, forward::Universe};
/// let (glider, budget) = (format::load("glider", &Default::default())?, Budget::default());
/// let mut universe = Universe::new(&glider)?;
/// universe.advance(400, &budget)?;
/// assert_eq!(universe.bounds().unwrap().x, glider.bounds().unwrap().x + 100);
/// universe.set_cells([(0, 0, true), (1, 0, true), (2, 0, true)])?;
/// universe.advance(1 << 60, &budget)?;
/// assert_eq!(universe.population(), 8u8.into());
/// # Ok::<(), efil::Error>(())
/// ```
pub struct Universe {
    backend: Backend,
    grid: Grid,
    engine: Engine,
    auto: AutoState,
    /// The present generation, once it has been asked for.
    snapshot: OnceLock<Pattern>,
}

impl Universe {
    /// A universe that starts as `pattern`, under its rule and on its grid. Fails if it has `?` cells.
    pub fn new(pattern: &Pattern) -> Result<Universe> {
        pattern.require_specified()?;
        let (backend, grid) = (Backend::Held(pattern.clone().into()), pattern.grid());
        Ok(Universe { backend, grid, engine: Engine::Auto, auto: AutoState::default(), snapshot: OnceLock::new() })
    }

    /// The same universe, going on by `engine`. Fails if that does not serve its grid.
    pub fn with_engine(mut self, engine: Engine) -> Result<Universe> {
        if engine == Engine::HashLife && !self.grid.is_plane() {
            return Err(Error::invalid(format!("HashLife runs only on the plane, not on the grid {}", self.grid)));
        }
        self.engine = engine;
        Ok(self)
    }

    /// Goes on by `generations`. If the budget runs out, the error says how far it came.
    pub fn advance(&mut self, generations: u64, budget: &Budget) -> Result<()> {
        let end = self.generation() + generations;
        if let (Backend::Tiles(tiles), 1..=SHORT_STEP) = (&mut self.backend, generations) {
            self.snapshot.take();
            // A failure comes again on the long way, which can explain it or change engine.
            if self.engine != Engine::HashLife && tiles.step(generations, budget).is_ok() {
                return Ok(());
            }
        }
        self.advance_to(&end, budget)
    }

    /// Goes on until it is at `generation`, which is up to 2^4096 later. Fails if that is past.
    pub fn advance_to(&mut self, generation: &BigUint, budget: &Budget) -> Result<()> {
        let now = self.generation();
        if *generation < now {
            return Err(Error::invalid(format!("generation {generation} is past: the universe is at {now}")));
        }
        let generations = generation - &now;
        require_within_limit(&generations)?;
        if generations == BigUint::ZERO {
            return Ok(());
        }
        self.snapshot.take();
        if !self.grid.is_plane() {
            return self.backend.dense(budget)?.advance_skipping(&generations, budget);
        }
        let call = Call::new(now, generation, budget);
        let outcome = match self.engine {
            Engine::Auto => drive(&mut self.backend, &mut self.auto, &call),
            Engine::Tiles => self.backend.tiles(budget).and_then(|tiles| tiles.finish(&call)),
            Engine::HashLife => self.backend.tree(budget).and_then(|tree| tree.finish(&call)),
        };
        outcome.and(self.backend.settle()).map_err(|error| call.stopped(error, &self.generation(), self.population()))
    }

    /// The generation that it is at, counted as the first pattern's own is.
    pub fn generation(&self) -> BigUint {
        self.backend.generation()
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.backend.population()
    }

    /// The live cells' bounds, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        match &self.backend {
            Backend::Tiles(tiles) => tiles.bounds(),
            _ => self.present().bounds(),
        }
    }

    /// The cells inside a rectangle, as [`Pattern::cropped`] gives them. A tree is not expanded.
    pub fn window(
        &self,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigInt>,
        height: impl Into<BigInt>,
    ) -> Result<Pattern> {
        let (corner, size) = ((x.into(), y.into()), (width.into(), height.into()));
        let around = match &self.backend {
            Backend::Tiles(tiles) => &tiles.around(&corner, &size),
            _ => self.present(),
        };
        around.cropped(corner.0, corner.1, size.0, size.1)
    }

    /// The pattern now, which later calls leave as it is. A tree stays a tree.
    ///
    /// Once it has run, the box is the whole board on a finite grid, and otherwise the live cells' bounds.
    pub fn snapshot(&self) -> Pattern {
        self.present().clone()
    }

    /// Like [`Universe::snapshot`], with less memory in use at once.
    pub fn into_pattern(self) -> Pattern {
        self.snapshot.into_inner().unwrap_or_else(|| self.backend.into_pattern())
    }

    /// Makes each cell `(x, y, live)` of the plane live or dead, in order. If any is off the grid, none is set.
    pub fn set_cells<C: Into<BigInt>>(&mut self, cells: impl IntoIterator<Item = (C, C, bool)>) -> Result<()> {
        let cells: Vec<(Point, bool)> = cells.into_iter().map(|(x, y, live)| ((x.into(), y.into()), live)).collect();
        cells.iter().try_for_each(|(cell, _)| require_on(self.grid, cell))?;
        if let Backend::Tiles(tiles) = &mut self.backend
            && tiles.set_cells(&cells)
        {
            self.snapshot.take();
            return Ok(());
        }
        let pattern = edited(self.present(), cells)?;
        self.snapshot.take();
        if let Backend::Tree(tree) = &mut self.backend
            && tree.replace(&pattern).is_ok()
        {
            return Ok(());
        }
        self.backend = Backend::Held(pattern.into());
        Ok(())
    }

    fn present(&self) -> &Pattern {
        self.snapshot.get_or_init(|| self.backend.pattern())
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("generation", &self.generation())
            .field("grid", &self.grid)
            .field("engine", &self.engine)
            .finish_non_exhaustive()
    }
}

fn require_on(grid: Grid, (x, y): &Point) -> Result<()> {
    let within = |at: &BigInt, edge: i64, side: Option<u64>| {
        side.is_none_or(|side| u64::try_from(at - edge).is_ok_and(|at| at < side))
    };
    let (left, top) = grid.corner();
    if within(x, left, grid.width()) && within(y, top, grid.height()) {
        return Ok(());
    }
    Err(Error::invalid(format!("the cell ({x}, {y}) is off the grid {grid}, which starts at ({left}, {top})")))
}

fn edited(pattern: &Pattern, cells: Vec<(Point, bool)>) -> Result<Pattern> {
    let last: FxHashMap<Point, bool> = cells.into_iter().collect();
    let made =
        |live: bool| Pattern::from_cells(last.iter().filter(|&(_, &state)| state == live).map(|(at, _)| at.clone()));
    pattern.difference(&made(false)?)?.union(&made(true)?)
}

#[cfg(test)]
mod tests;
