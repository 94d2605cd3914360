//! Carrying out [`auto`](super::auto)'s decisions: timing the engines, and moving the pattern between them.

use std::time::Instant;

use num_bigint::BigUint;

use super::auto::{FromLag, FromTiles, FromTiming, MOST_CELLS_TO_EXPAND, Means, Outlook, Policy, Race, Trial};
use super::journey::{Journey, roughly};
use super::on_tiles::{OUT_OF_REACH, OnTiles};
use super::on_tree::OnTree;
use super::race::race;
use super::stage::Stage;
use crate::pattern::Body;
use crate::{Error, Limit, Result};

/// What is carried from one call to the next.
#[derive(Default)]
pub(super) struct Record {
    policy: Policy,
    /// The terms on which HashLife runs, if it does.
    trial: Option<Trial>,
    /// HashLife as its last trial left it, while tiles run.
    benched: Option<Box<OnTree>>,
    seconds: f64,
    generations: f64,
}

/// Takes `stage` to the end of `journey`, on whichever engines are quickest.
pub(super) fn drive(stage: &mut Stage, record: &mut Record, journey: &Journey) -> Result<()> {
    let means = Means { threads: journey.budget.threads() as u64, memory: journey.budget.memory() };
    let clock = Clock { earlier: record.seconds, start: Instant::now() };
    let outcome = Driver { stage, record, journey, means, clock }.drive();
    record.seconds = clock.now();
    record.generations += roughly(&(stage.generation() - &journey.start));
    outcome
}

/// The seconds spent in all calls.
#[derive(Clone, Copy)]
struct Clock {
    earlier: f64,
    start: Instant,
}

impl Clock {
    fn now(self) -> f64 {
        self.earlier + self.start.elapsed().as_secs_f64()
    }
}

struct Driver<'a> {
    stage: &'a mut Stage,
    record: &'a mut Record,
    journey: &'a Journey<'a>,
    means: Means,
    clock: Clock,
}

impl Driver<'_> {
    fn drive(&mut self) -> Result<()> {
        let outlook = outlook(self.journey, &self.journey.start, self.record.generations);
        self.record.trial.iter_mut().for_each(|trial| trial.resume(self.clock.now(), outlook));
        while self.stage.generation() < *self.journey.end {
            if self.is_for_hashlife() {
                if let Err(error) = self.on_tree() {
                    return self.end_on_tiles(error);
                }
            } else if let Err(error) = self.on_tiles() {
                return if does_not_fit(&error) { self.end_on_tree() } else { Err(error) };
            }
        }
        Ok(())
    }

    fn is_for_hashlife(&self) -> bool {
        match &*self.stage {
            Stage::Held(pattern) => {
                let is_large =
                    matches!(pattern.body(), Body::Tree(tree) if tree.population() > MOST_CELLS_TO_EXPAND.into());
                is_large || self.record.trial.is_some()
            }
            stage => matches!(stage, Stage::Tree(_)),
        }
    }

    /// Runs tiles, to the end or until HashLife is to have its turn.
    fn on_tiles(&mut self) -> Result<()> {
        let Driver { journey, means, clock, .. } = *self;
        if !matches!(self.stage, Stage::Tiles(_)) {
            self.start_tiles()?;
        }
        let tiles = self.stage.tiles(journey.budget)?;
        while !tiles.is_finished(journey) {
            tiles.slice(journey, journey.budget)?;
            let engine = tiles.engine();
            if !tiles.is_timed() || !self.record.policy.is_review_due(engine.generation()) {
                continue;
            }
            let (age, outlook) = (
                (engine.generation(), engine.population()),
                outlook(journey, &tiles.generation(), self.record.generations),
            );
            match self.record.policy.review(clock.now(), age, || engine.texture(), tiles.costs(), outlook, means) {
                FromTiles::Stay => {}
                FromTiles::Try(trial) => {
                    self.record.trial = Some(trial);
                    let pattern = self.stage.hold();
                    if let Some(mut tree) = self.record.benched.take()
                        && tree.replace(&pattern).is_ok()
                    {
                        *self.stage = Stage::Tree(tree);
                    }
                    return Ok(());
                }
                FromTiles::Race(terms) => {
                    let pattern = tiles.pattern();
                    return self.race(terms, move || OnTree::new(&pattern, journey.budget));
                }
            }
        }
        Ok(())
    }

    fn start_tiles(&mut self) -> Result<()> {
        self.record.trial = None;
        let engine = self.stage.tiles(self.journey.budget)?.engine();
        self.record.policy.start_tiles(engine.generation(), engine.population());
        Ok(())
    }

    fn race(&mut self, mut terms: Race, start_tree: impl FnOnce() -> Result<OnTree> + Send) -> Result<()> {
        let Driver { journey, means, clock, .. } = *self;
        let tiles = self.stage.tiles(journey.budget)?;
        match race(tiles, journey, |tiles| terms.goes_on(clock.now(), tiles.costs(), means), start_tree) {
            Some(tree) => {
                self.record.trial = Some(Trial::after_win(clock.now(), tiles.costs().pace));
                *self.stage = Stage::Tree(tree.into());
            }
            None => self.record.policy.lose(&terms),
        }
        Ok(())
    }

    /// Runs HashLife alone, to the end or until tiles look better.
    fn on_tree(&mut self) -> Result<()> {
        let Driver { journey, means, clock, .. } = *self;
        let tree = self.stage.tree(journey.budget)?;
        let Record { policy, trial, generations: earlier, .. } = &mut *self.record;
        let trial = trial.get_or_insert_with(|| Trial::untimed(clock.now(), tree.costs().tiles));
        while !tree.is_finished(journey) {
            let length = roughly(&tree.next_step(journey));
            if tree.step(journey, journey.budget.threads(), |share| trial.keeps_up(clock.now(), length, share))? {
                trial.complete(length);
                continue;
            }
            match policy.after_lag(clock.now(), trial, tree.costs(), means) {
                FromLag::Stay => continue,
                FromLag::Leave => return self.stage.settle().and_then(|()| self.start_tiles()),
                FromLag::TimeTiles => {}
            }
            let tiles = match tree.settle().and_then(|()| OnTiles::timed(tree.settled(), journey)) {
                Err(error) if does_not_fit(&error) => {
                    trial.postpone(clock.now());
                    continue;
                }
                tiles => tiles?,
            };
            let outlook = outlook(journey, &tiles.generation(), *earlier);
            let choice = policy.after_timing(clock.now(), trial, tiles.costs(), outlook, means);
            if choice == FromTiming::Stay {
                continue;
            }
            let left = std::mem::replace(self.stage, Stage::Tiles(tiles.into()));
            self.start_tiles()?;
            return match (choice, left) {
                (FromTiming::Race(terms), Stage::Tree(tree)) => self.race(terms, move || Ok(*tree)),
                (_, Stage::Tree(tree)) if means.allow_keeping(tree.bytes()) => {
                    self.record.benched = Some(tree);
                    Ok(())
                }
                _ => Ok(()),
            };
        }
        self.stage.settle()
    }

    /// For a pattern that tiles cannot hold.
    fn end_on_tree(&mut self) -> Result<()> {
        self.record.benched = None;
        self.stage.tree(self.journey.budget)?.finish(self.journey)
    }

    /// After HashLife met `error`, goes back to tiles, if they may do better. They then keep the pattern, so that the
    /// two cannot hand it to and fro for ever.
    fn end_on_tiles(&mut self, error: Error) -> Result<()> {
        if !does_not_fit(&error) {
            return Err(error);
        }
        // Without room to settle, tiles start from an earlier generation.
        let _ = self.stage.settle();
        if self.journey.end - self.stage.generation() > OUT_OF_REACH.into() {
            return Err(error);
        }
        match self.start_tiles() {
            Err(other) if does_not_fit(&other) => Err(error),
            started => started.and_then(|()| self.stage.tiles(self.journey.budget)?.finish(self.journey)),
        }
    }
}

/// What lies ahead of `generation`, when earlier calls have run `earlier` generations.
fn outlook(journey: &Journey, generation: &BigUint, earlier: f64) -> Outlook {
    Outlook::new(roughly(&(journey.end - generation)), roughly(&(journey.end - &journey.start)), earlier)
}

fn does_not_fit(error: &Error) -> bool {
    matches!(error.limit(), Some(Limit::Memory | Limit::Reach))
}
