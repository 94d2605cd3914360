//! Changing engine during a run.
//!
//! What tiles cost is plain after a few generations. What HashLife costs is not: it starts many times slower, and on
//! a regular pattern soon overtakes. So tiles run, and HashLife gets trials in which it may fall behind them by a
//! small share of what they are expected to take. A trial goes on for as long as HashLife keeps up.

use std::time::Instant;

use super::course::{Course, roughly};
use super::on_tiles::{OUT_OF_REACH, OnTiles};
use super::on_tree::OnTree;
use crate::pattern::Body;
use crate::{Error, Limit, Pattern, Result};

/// Moving a square of 32x32 cells to the other engine, as measured on soups.
const SECONDS_TO_MOVE_A_TILE: f64 = 2e-6;
/// What a tile takes, with its share of the empty ones round it.
const BYTES_A_TILE: u64 = 800;
/// Starting HashLife, and taking it as far as its first look at the clock.
const SHORTEST_TRIAL: f64 = 3e-4;

pub(super) fn run(course: &Course) -> Result<Pattern> {
    let mut race = Race { course, on_tiles: 0.0, lost: 0.0, last_trial: 0.0 };
    let mut pattern = course.start.clone();
    // A tree may be far too large for tiles, and one that is not will soon be handed to them.
    let mut trial = matches!(pattern.body(), Body::Tree(_)).then(Trial::default);
    while *pattern.generation() != course.end {
        (pattern, trial) = match trial {
            Some(trial) => (race.on_tree(pattern, trial)?, None),
            None => race.on_tiles(pattern)?,
        };
    }
    Ok(pattern)
}

/// The terms on which HashLife runs.
#[derive(Default)]
struct Trial {
    /// The seconds that tiles take for a generation, if measured where HashLife now is.
    pace: Option<f64>,
    /// The seconds by which it may fall behind them.
    allowance: f64,
}

/// The account of a run, in seconds.
struct Race<'a> {
    course: &'a Course<'a>,
    on_tiles: f64,
    /// To trials that failed.
    lost: f64,
    last_trial: f64,
}

impl Race<'_> {
    /// Runs to the end, or until HashLife is due a trial.
    fn on_tiles(&mut self, pattern: Pattern) -> Result<(Pattern, Option<Trial>)> {
        let mut run = match OnTiles::new(self.course, &pattern) {
            Err(error) if does_not_fit(&error) => return self.without_tiles(pattern),
            other => other?,
        };
        drop(pattern);
        let mut earlier_population = run.tiles().population();
        while !run.is_finished() {
            let start = Instant::now();
            match run.slice() {
                Err(error) if does_not_fit(&error) => return self.without_tiles(run.into_pattern()),
                other => other?,
            }
            self.on_tiles += start.elapsed().as_secs_f64();
            let Some(pace) = run.pace().filter(|_| !run.tiles().is_asleep()) else { continue };
            let population = run.tiles().population();
            let thinning = population < std::mem::replace(&mut earlier_population, population);
            let allowance = self.allowance(pace * roughly(&run.remaining()), thinning);
            let moving = (run.tiles().bytes() / BYTES_A_TILE) as f64 * SECONDS_TO_MOVE_A_TILE;
            if allowance >= SHORTEST_TRIAL.max(4.0 * moving).max(2.0 * self.last_trial) {
                return Ok((run.into_pattern(), Some(Trial { pace: Some(pace), allowance })));
            }
        }
        Ok((run.into_pattern(), None))
    }

    /// What a trial may lose, when tiles at their present pace have `ahead` seconds to go.
    fn allowance(&self, ahead: f64, thinning: bool) -> f64 {
        let ahead = if thinning { ahead / 30.0 } else { ahead };
        let share = 0.2;
        let in_all = (share * (self.on_tiles + ahead)).min(0.002 + 2.0 * self.on_tiles);
        (in_all - self.lost).min(share * ahead)
    }

    fn without_tiles(&self, pattern: Pattern) -> Result<(Pattern, Option<Trial>)> {
        let run = OnTree::new(self.course, &pattern)?;
        drop(pattern);
        Ok((run.finish()?, None))
    }

    /// Runs to the end, or until tiles are the better engine.
    fn on_tree(&mut self, pattern: Pattern, trial: Trial) -> Result<Pattern> {
        let start = Instant::now();
        let seconds = || start.elapsed().as_secs_f64();
        let within_reach = &self.course.end - pattern.generation() <= OUT_OF_REACH.into();
        let tiles_may_do = |error: &Error| does_not_fit(error) && within_reach;
        let (mut pace, mut pace_is_fresh) = (trial.pace.unwrap_or(0.0), trial.pace.is_some());
        let mut run = match OnTree::new(self.course, &pattern) {
            Err(error) if tiles_may_do(&error) => return Ok(self.failed(pattern, seconds(), 0.0)),
            other => other?,
        };
        let mut undisturbed_until = 0.0;
        while !run.is_finished() {
            let (done, step) = (roughly(run.done()), roughly(&run.next_step()));
            // Calling off a step wastes what is done of it, so the further it has come, the more it is let lag.
            let keeps_up = |share: f64| {
                seconds() < (trial.allowance + pace * (done + step * share / (1.0 - share))).max(undisturbed_until)
            };
            let fits = match run.step(keeps_up) {
                Ok(true) => {
                    pace_is_fresh = false;
                    continue;
                }
                Ok(false) => Ok(()),
                Err(error) if tiles_may_do(&error) => Err(error),
                Err(error) => return Err(error),
            };
            let (tiles, memory) = (run.universe().tiles(), self.course.budget.memory());
            let (bytes, moving) = (tiles.saturating_mul(BYTES_A_TILE), tiles as f64 * SECONDS_TO_MOVE_A_TILE);
            if bytes > memory {
                fits?;
                undisturbed_until = 2.0 * seconds();
            } else if fits.is_ok() && !pace_is_fresh && seconds() < 4.0 * moving {
                undisturbed_until = 4.0 * moving;
            } else if fits.is_err() || pace_is_fresh || bytes + run.universe().bytes() > memory {
                return match run.pattern() {
                    Err(error) if tiles_may_do(&error) => Ok(self.failed(pattern, seconds(), 0.0)),
                    now => Ok(self.failed(now?, seconds(), pace * done)),
                };
            } else {
                match run.pattern().and_then(|now| self.pace_of_tiles(&now)) {
                    Err(error) if does_not_fit(&error) => undisturbed_until = 2.0 * seconds(),
                    measured => (pace, pace_is_fresh) = (measured?, true),
                }
            }
        }
        match run.pattern() {
            Err(error) if tiles_may_do(&error) => Ok(self.failed(pattern, seconds(), 0.0)),
            end => end,
        }
    }

    /// Books a trial that took `seconds`, and did work that would have taken tiles `worth`.
    fn failed(&mut self, pattern: Pattern, seconds: f64, worth: f64) -> Pattern {
        self.lost += (seconds - worth).max(0.0);
        self.on_tiles += worth.min(seconds);
        self.last_trial = seconds;
        pattern
    }

    fn pace_of_tiles(&self, pattern: &Pattern) -> Result<f64> {
        let mut probe = OnTiles::new(self.course, pattern)?;
        while probe.pace().is_none() && !probe.is_finished() {
            probe.slice()?;
        }
        Ok(probe.pace().unwrap_or(0.0))
    }
}

fn does_not_fit(error: &Error) -> bool {
    matches!(error.limit(), Some(Limit::Memory | Limit::Reach))
}
