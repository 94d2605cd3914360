//! Changing engine during a run.
//!
//! What tiles cost is plain after a few generations. What HashLife costs is not: it starts several times slower, and
//! overtakes once the pattern repeats itself, which nothing foretells. So tiles start, and HashLife gets trials that
//! may waste a small share of what tiles are expected to take. With a core to spare, tiles run on meanwhile, and a
//! trial wastes little or nothing. Once ahead, HashLife goes on for as long as it keeps up with their pace.

use std::time::Instant;

use super::course::{Course, roughly};
use super::on_tiles::{OUT_OF_REACH, OnTiles};
use super::on_tree::OnTree;
use super::race::race;
use crate::pattern::Body;
use crate::{Error, Limit, Pattern, Result};

/// The share of the time expected on tiles that failed trials may waste.
const WASTE: f64 = 0.3;
/// A thinning soup soon needs this many times less work for a generation.
const THINNING: f64 = 30.0;
/// Less than this gives HashLife no time to catch up.
const FEWEST_GENERATIONS: f64 = 500.0;
/// The same for a thinning soup, which does not repeat itself until it has burnt out.
const FEWEST_WHILE_THINNING: f64 = 20_000.0;
const SHORTEST_TRIAL_SECONDS: f64 = 5e-4;
/// Moving a square of 32x32 cells to the other engine.
const SECONDS_TO_MOVE_A_TILE: f64 = 2e-6;
/// What a generation costs for a tile that sleeps.
const SECONDS_A_SLEEPING_TILE: f64 = 1e-11;
/// What a tile takes, with its share of the empty ones round it.
const BYTES_A_TILE: u64 = 800;
/// A tree with more live cells starts on HashLife, since it may be far too large for tiles.
const MOST_CELLS_TO_EXPAND: u32 = 20_000;
/// The awake tiles that keep one core busy.
const TILES_A_CORE: u64 = 384;

pub(super) fn run(course: &Course) -> Result<Pattern> {
    let mut auto = Auto { course, start: Instant::now(), wasted: 0.0, last_waste: 0.0 };
    let mut stage = match course.start.body() {
        Body::Tree(tree) if tree.population() > MOST_CELLS_TO_EXPAND.into() => {
            auto.trial(course.start.clone(), 0.0, None)?
        }
        _ => auto.start_tiles(course.start.clone())?,
    };
    loop {
        stage = match stage {
            Stage::Tiles(tiles) => auto.on_tiles(*tiles)?,
            Stage::Tree(tree, terms) => auto.on_tree(*tree, terms)?,
            Stage::Done(pattern) => return Ok(*pattern),
        };
    }
}

enum Stage<'a> {
    Tiles(Box<OnTiles<'a>>),
    Tree(Box<OnTree<'a>>, Terms),
    Done(Box<Pattern>),
}

/// The terms on which HashLife runs alone.
struct Terms {
    /// The seconds by which it may fall behind tiles.
    allowance: f64,
    /// The seconds that tiles take for a generation, if measured.
    pace: Option<f64>,
}

struct Auto<'a> {
    course: &'a Course<'a>,
    start: Instant,
    /// The seconds that failed trials have cost, and that the last did.
    wasted: f64,
    last_waste: f64,
}

impl<'a> Auto<'a> {
    fn start_tiles(&self, pattern: Pattern) -> Result<Stage<'a>> {
        match OnTiles::new(self.course, &pattern) {
            Err(error) if does_not_fit(&error) => self.without_tiles(pattern),
            tiles => Ok(Stage::Tiles(tiles?.into())),
        }
    }

    fn without_tiles(&self, pattern: Pattern) -> Result<Stage<'a>> {
        let tree = OnTree::new(self.course, &pattern)?;
        drop(pattern);
        Ok(Stage::Done(tree.finish()?.into()))
    }

    /// Runs tiles, and considers a trial each time that their generations double.
    fn on_tiles(&mut self, mut tiles: OnTiles<'a>) -> Result<Stage<'a>> {
        let (mut checked_at, mut population) = (tiles.engine().generation(), tiles.engine().population());
        while !tiles.is_finished() {
            match tiles.slice() {
                Err(error) if does_not_fit(&error) => return self.without_tiles(tiles.into_pattern()),
                outcome => outcome?,
            }
            let engine = tiles.engine();
            let Some(pace) = tiles.pace().filter(|_| engine.generation() >= 2 * checked_at) else { continue };
            let earlier = std::mem::replace(&mut population, engine.population());
            let thinning = population < earlier - earlier / 12;
            let fewest = if thinning { FEWEST_WHILE_THINNING } else { FEWEST_GENERATIONS };
            checked_at = engine.generation();
            let remaining = roughly(&tiles.remaining());
            let moving = (engine.bytes() / BYTES_A_TILE) as f64 * SECONDS_TO_MOVE_A_TILE;
            let least = SHORTEST_TRIAL_SECONDS.max(4.0 * moving).max(2.0 * self.last_waste);
            if remaining < fewest.max(checked_at as f64) || pace * remaining < least || engine.is_asleep() {
                continue;
            }
            let allowance = self.allowance(pace * remaining, thinning);
            if !self.can_race(engine.bytes()) {
                if allowance >= least {
                    return self.trial(tiles.into_pattern(), allowance, Some(pace));
                }
            } else if allowance >= least * self.slowing(&tiles) {
                let (course, pattern) = (self.course, tiles.pattern());
                return Ok(self.race(tiles, allowance, move || OnTree::new(course, &pattern)));
            }
        }
        Ok(Stage::Done(tiles.into_pattern().into()))
    }

    /// The seconds that a trial may waste, when tiles at their present pace have `ahead` seconds to go.
    fn allowance(&self, ahead: f64, thinning: bool) -> f64 {
        let spent = self.start.elapsed().as_secs_f64() - self.wasted;
        // However long the run, chaos is best left to tiles until it has burnt out.
        let ahead = if thinning { (ahead / THINNING).min(spent) } else { ahead };
        (WASTE * (spent + ahead) - self.wasted).max(0.0)
    }

    fn can_race(&self, tile_bytes: u64) -> bool {
        self.course.budget.threads() > 1 && tile_bytes <= self.course.budget.memory() / 16
    }

    /// The share of their speed that tiles lose by giving up a core.
    fn slowing(&self, tiles: &OnTiles) -> f64 {
        let cores = self.course.budget.threads() as u64;
        if tiles.engine().awake() >= cores * TILES_A_CORE { 1.0 / cores as f64 } else { 0.0 }
    }

    fn race(
        &mut self,
        mut tiles: OnTiles<'a>,
        allowance: f64,
        start_tree: impl FnOnce() -> Result<OnTree<'a>> + Send,
    ) -> Stage<'a> {
        let (start, awake) = (Instant::now(), tiles.engine().awake());
        let (mut waste, mut before) = (0.0, 0.0);
        let go_on = |tiles: &OnTiles| {
            let now = start.elapsed().as_secs_f64();
            waste += (now - std::mem::replace(&mut before, now)) * self.slowing(tiles);
            // Once most of the pattern has calmed down, HashLife does better to start again from there.
            waste <= allowance && 3 * tiles.engine().awake() >= awake && self.can_race(tiles.engine().bytes() / 2)
        };
        let budget = self.course.budget.clone().with_threads(self.course.budget.threads() - 1);
        if let Some(tree) = race(&mut tiles, &budget, go_on, start_tree) {
            let allowance = WASTE * self.start.elapsed().as_secs_f64();
            return Stage::Tree(tree.into(), Terms { allowance, pace: tiles.pace() });
        }
        self.book(waste);
        Stage::Tiles(tiles.into())
    }

    fn trial(&self, pattern: Pattern, allowance: f64, pace: Option<f64>) -> Result<Stage<'a>> {
        match OnTree::new(self.course, &pattern) {
            Ok(tree) => Ok(Stage::Tree(tree.into(), Terms { allowance, pace })),
            Err(error) => self.fall_back(error, Some(pattern)),
        }
    }

    /// Runs HashLife alone, to the end or until tiles look better.
    fn on_tree(&mut self, mut tree: OnTree<'a>, terms: Terms) -> Result<Stage<'a>> {
        let (start, first) = (Instant::now(), tree.generation());
        let seconds = || start.elapsed().as_secs_f64();
        let mut pace = terms.pace.unwrap_or_else(|| tree.universe().tiles() as f64 * SECONDS_A_SLEEPING_TILE);
        let (mut pace_is_fresh, mut undisturbed_until) = (terms.pace.is_some(), 0.0);
        while !tree.is_finished() {
            let (done, step) = (roughly(&(tree.generation() - &first)), roughly(&tree.next_step()));
            // Calling off a step wastes what is done of it, so the further it has come, the more it may lag.
            let keeps_up = |share: f64| {
                seconds() < (terms.allowance + pace * (done + step * share / (1.0 - share))).max(undisturbed_until)
            };
            match tree.step(keeps_up) {
                Ok(true) => {
                    pace_is_fresh = false;
                    continue;
                }
                Ok(false) => {}
                Err(error) => {
                    let latest = does_not_fit(&error).then(|| tree.into_pattern().ok()).flatten();
                    return self.fall_back(error, latest);
                }
            }
            let (count, memory) = (tree.universe().tiles(), self.course.budget.memory());
            let (bytes, moving) = (count.saturating_mul(BYTES_A_TILE), count as f64 * SECONDS_TO_MOVE_A_TILE);
            if bytes > memory || (!pace_is_fresh && seconds() < 4.0 * moving) {
                undisturbed_until = if bytes > memory { 2.0 * seconds() } else { 4.0 * moving };
                continue;
            }
            if bytes + tree.universe().bytes() > memory + memory / 16 {
                self.book(seconds() - pace * done);
                return match tree.into_pattern() {
                    Ok(pattern) => self.start_tiles(pattern),
                    Err(error) => self.fall_back(error, None),
                };
            }
            let tiles = match tree.pattern().and_then(|pattern| OnTiles::timed(self.course, &pattern)) {
                Err(error) if does_not_fit(&error) => {
                    undisturbed_until = 2.0 * seconds();
                    continue;
                }
                tiles => tiles?,
            };
            let measured = tiles.pace().unwrap_or(0.0);
            if !pace_is_fresh && measured > 1.5 * pace {
                (pace, pace_is_fresh) = (measured, true);
            } else if self.can_race(bytes) {
                let allowance = self.allowance(measured * roughly(&tiles.remaining()), false);
                return Ok(self.race(tiles, allowance, move || Ok(tree)));
            } else {
                self.book(seconds() - pace * done);
                return Ok(Stage::Tiles(tiles.into()));
            }
        }
        match tree.into_pattern() {
            Ok(pattern) => Ok(Stage::Done(pattern.into())),
            Err(error) => self.fall_back(error, None),
        }
    }

    /// After HashLife met `error`, goes back to tiles, if they may do better: at `pattern`, or else at
    /// the start. It is then the last trial, so that the two cannot hand a pattern to and fro for ever.
    fn fall_back(&self, error: Error, pattern: Option<Pattern>) -> Result<Stage<'a>> {
        let pattern = pattern.unwrap_or_else(|| self.course.start.clone());
        if !does_not_fit(&error) || &self.course.end - pattern.generation() > OUT_OF_REACH.into() {
            return Err(error);
        }
        let tiles = match OnTiles::new(self.course, &pattern) {
            Err(other) if does_not_fit(&other) => return Err(error),
            tiles => tiles?,
        };
        drop(pattern);
        Ok(Stage::Done(tiles.finish()?.into()))
    }

    fn book(&mut self, waste: f64) {
        self.last_waste = waste.max(0.0);
        self.wasted += self.last_waste;
    }
}

fn does_not_fit(error: &Error) -> bool {
    matches!(error.limit(), Some(Limit::Memory | Limit::Reach))
}
