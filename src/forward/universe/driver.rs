//! Carrying out [`auto`](super::auto)'s decisions: timing the engines, and moving the pattern between them.

use std::time::Instant;

use num_bigint::BigUint;

use super::auto::{
    FromLag, FromTiles, FromTiming, Horizon, MOST_CELLS_TO_EXPAND, Policy, RaceLimits, Resources, TrialLimits,
};
use super::backend::Backend;
use super::call::{Call, roughly};
use super::on_tiles::{OUT_OF_REACH, OnTiles};
use super::on_tree::OnTree;
use super::race::race;
use crate::pattern::Body;
use crate::{Error, Limit, Result};

/// What is carried from one call to the next.
#[derive(Default)]
pub(super) struct AutoState {
    policy: Policy,
    /// The terms on which HashLife runs, if it does.
    trial: Option<TrialLimits>,
    /// HashLife as its last trial left it, while tiles run.
    paused: Option<Box<OnTree>>,
    seconds: f64,
    generations: f64,
}

/// Takes `backend` to the end of `call`, on whichever engines are quickest.
pub(super) fn drive(backend: &mut Backend, auto: &mut AutoState, call: &Call) -> Result<()> {
    let resources = Resources { threads: call.budget.threads() as u64, memory: call.budget.memory() };
    let clock = Clock { earlier: auto.seconds, start: Instant::now() };
    let outcome = Driver { backend, auto, call, resources, clock }.drive();
    auto.seconds = clock.now();
    auto.generations += roughly(&(backend.generation() - &call.start));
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
    backend: &'a mut Backend,
    auto: &'a mut AutoState,
    call: &'a Call<'a>,
    resources: Resources,
    clock: Clock,
}

impl Driver<'_> {
    fn drive(&mut self) -> Result<()> {
        let horizon = horizon(self.call, &self.call.start, self.auto.generations);
        self.auto.trial.iter_mut().for_each(|trial| trial.resume(self.clock.now(), horizon));
        while self.backend.generation() < *self.call.end {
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
        match &*self.backend {
            Backend::Held(pattern) => {
                let is_large =
                    matches!(pattern.body(), Body::Tree(tree) if tree.population() > MOST_CELLS_TO_EXPAND.into());
                is_large || self.auto.trial.is_some()
            }
            backend => matches!(backend, Backend::Tree(_)),
        }
    }

    /// Runs tiles, to the end or until HashLife is to have its turn.
    fn on_tiles(&mut self) -> Result<()> {
        let Driver { call, resources, clock, .. } = *self;
        if !matches!(self.backend, Backend::Tiles(_)) {
            self.start_tiles()?;
        }
        let tiles = self.backend.tiles(call.budget)?;
        while !tiles.is_finished(call) {
            tiles.slice(call, call.budget)?;
            let engine = tiles.engine();
            if !tiles.is_timed() || !self.auto.policy.is_review_due(engine.generation()) {
                continue;
            }
            let (age, horizon) =
                ((engine.generation(), engine.population()), horizon(call, &tiles.generation(), self.auto.generations));
            match self.auto.policy.review(clock.now(), age, || engine.texture(), tiles.costs(), horizon, resources) {
                FromTiles::Stay => {}
                FromTiles::Try(trial) => {
                    self.auto.trial = Some(trial);
                    let pattern = self.backend.hold();
                    if let Some(mut tree) = self.auto.paused.take()
                        && tree.replace(&pattern).is_ok()
                    {
                        *self.backend = Backend::Tree(tree);
                    }
                    return Ok(());
                }
                FromTiles::Race(terms) => {
                    let pattern = tiles.pattern();
                    return self.race(terms, move || OnTree::new(&pattern, call.budget));
                }
            }
        }
        Ok(())
    }

    fn start_tiles(&mut self) -> Result<()> {
        self.auto.trial = None;
        let engine = self.backend.tiles(self.call.budget)?.engine();
        self.auto.policy.start_tiles(engine.generation(), engine.population());
        Ok(())
    }

    fn race(&mut self, mut terms: RaceLimits, start_tree: impl FnOnce() -> Result<OnTree> + Send) -> Result<()> {
        let Driver { call, resources, clock, .. } = *self;
        let tiles = self.backend.tiles(call.budget)?;
        match race(tiles, call, |tiles| terms.goes_on(clock.now(), tiles.costs(), resources), start_tree) {
            Some(tree) => {
                self.auto.trial = Some(TrialLimits::after_win(clock.now(), tiles.costs().pace));
                *self.backend = Backend::Tree(tree.into());
            }
            None => self.auto.policy.lose(&terms),
        }
        Ok(())
    }

    /// Runs HashLife alone, to the end or until tiles look better.
    fn on_tree(&mut self) -> Result<()> {
        let Driver { call, resources, clock, .. } = *self;
        let tree = self.backend.tree(call.budget)?;
        let AutoState { policy, trial, generations: earlier, .. } = &mut *self.auto;
        let trial = trial.get_or_insert_with(|| TrialLimits::untimed(clock.now(), tree.costs().tiles));
        while !tree.is_finished(call) {
            let length = roughly(&tree.next_step(call));
            if tree.step(call, call.budget.threads(), |share| trial.keeps_up(clock.now(), length, share))? {
                trial.complete(length);
                continue;
            }
            match policy.after_lag(clock.now(), trial, tree.costs(), resources) {
                FromLag::Stay => continue,
                FromLag::Leave => return self.backend.settle().and_then(|()| self.start_tiles()),
                FromLag::TimeTiles => {}
            }
            let tiles = match tree.settle().and_then(|()| OnTiles::timed(tree.settled(), call)) {
                Err(error) if does_not_fit(&error) => {
                    trial.postpone(clock.now());
                    continue;
                }
                tiles => tiles?,
            };
            let horizon = horizon(call, &tiles.generation(), *earlier);
            let choice = policy.after_timing(clock.now(), trial, tiles.costs(), horizon, resources);
            if choice == FromTiming::Stay {
                continue;
            }
            let left = std::mem::replace(self.backend, Backend::Tiles(tiles.into()));
            self.start_tiles()?;
            return match (choice, left) {
                (FromTiming::Race(terms), Backend::Tree(tree)) => self.race(terms, move || Ok(*tree)),
                (_, Backend::Tree(tree)) if resources.allow_keeping(tree.bytes()) => {
                    self.auto.paused = Some(tree);
                    Ok(())
                }
                _ => Ok(()),
            };
        }
        self.backend.settle()
    }

    /// For a pattern that tiles cannot hold.
    fn end_on_tree(&mut self) -> Result<()> {
        self.auto.paused = None;
        self.backend.tree(self.call.budget)?.finish(self.call)
    }

    /// After HashLife met `error`, goes back to tiles, if they may do better. They then keep the pattern, so that the
    /// two cannot hand it to and fro for ever.
    fn end_on_tiles(&mut self, error: Error) -> Result<()> {
        if !does_not_fit(&error) {
            return Err(error);
        }
        // Without room to settle, tiles start from an earlier generation.
        let _ = self.backend.settle();
        if self.call.end - self.backend.generation() > OUT_OF_REACH.into() {
            return Err(error);
        }
        match self.start_tiles() {
            Err(other) if does_not_fit(&other) => Err(error),
            started => started.and_then(|()| self.backend.tiles(self.call.budget)?.finish(self.call)),
        }
    }
}

/// What lies ahead of `generation`, when earlier calls have run `earlier` generations.
fn horizon(call: &Call, generation: &BigUint, earlier: f64) -> Horizon {
    Horizon::new(roughly(&(call.end - generation)), roughly(&(call.end - &call.start)), earlier)
}

fn does_not_fit(error: &Error) -> bool {
    matches!(error.limit(), Some(Limit::Memory | Limit::Reach))
}
