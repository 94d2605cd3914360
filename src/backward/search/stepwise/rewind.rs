//! Goes back a generation at a time.
//!
//! The whole pattern never backs up, so the depth only grows. A place that is stuck has its own last few generations
//! redone, in rounds of growing effort, while a probe looks there for a proof that it cannot be done.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::beam::{Gain, Plan};
use super::future::Future;
use super::past::Past;
use super::sheet::Sheet;
use super::space::Space;
use super::strategy::{MOST_HEIGHT, Strategy};
use super::{batch, probe, tidy};
use crate::backward::sat::Turn;
use crate::pattern::{Cells, Rect};

/// The most rounds that a near miss gets with no deadline, or in a layer that is not the last.
const LENIENT_ROUNDS: u32 = 8;
/// With no deadline, a near miss is good enough once a round this long gains under one part in 30.
pub(crate) const STALL: (Duration, i64) = (Duration::from_secs(3), 30);

pub(crate) struct Rewind<'a> {
    past: Past<'a>,
    target: Arc<Sheet>,
    future: Future,
    strategy: Strategy,
    plans: Vec<Plan>,
    /// How many rounds the draft has had.
    round: u32,
    /// A part of the target that nothing gives.
    pub(crate) refuted: Option<Rect>,
    pub(crate) is_probing: bool,
    is_lenient: bool,
    random: Rng,
}

impl<'a> Rewind<'a> {
    pub(crate) fn new(space: &'a Space, target: &Cells, turn: &Turn) -> Self {
        let target = Arc::new(Sheet::from(target));
        let mut past = Past::new(space, Arc::clone(&target));
        let future = Future::of(&mut past, &turn.with_memory(turn.budget().memory() / 4));
        Self::resume(past, target, future)
    }

    /// Takes up a first draft.
    pub(super) fn resume(past: Past<'a>, target: Arc<Sheet>, future: Future) -> Self {
        let ((strategy, plans, refuted), random) = (Default::default(), Rng::with_seed(0));
        Self { past, target, future, strategy, plans, round: 0, refuted, is_probing: true, is_lenient: false, random }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.past.wrong.is_empty() && self.past.remaining() == 0
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.is_done() || self.refuted.is_some()
    }

    /// The earliest generation, right or not, once it has come that far.
    pub(crate) fn draft(&self) -> Option<Cells> {
        (self.past.remaining() == 0).then(|| self.past.draft().to_cells())
    }

    /// The deepest exact ancestor, and its depth.
    pub(crate) fn deepest(&self) -> Option<(usize, Cells)> {
        let later = usize::from(!self.past.wrong.is_empty());
        let depth = self.past.depth() - later;
        (depth > 0 && !self.is_lenient).then(|| (depth, self.past.layer(later).to_cells()))
    }

    /// How far back the draft is, and how many cells it gets wrong.
    pub(crate) fn standing(&self) -> (usize, u64) {
        (self.past.depth(), self.past.wrong.population())
    }

    /// Works until it is settled, or a draft has had so many rounds. No round is begun after the turn is over,
    /// but the turn's own deadline does not cut one short.
    pub(crate) fn work(&mut self, most_rounds: u32, turn: &Turn) {
        let unhurried = turn.unhurried();
        while !self.is_settled() && !turn.is_over() {
            if self.past.wrong.is_empty() {
                self.extend(&unhurried);
            } else if self.round < most_rounds {
                self.try_round(&unhurried);
            } else {
                break;
            }
        }
        turn.end_if(self.is_settled());
    }

    /// Goes all the way back, putting up with the mistakes that it cannot remove.
    pub(crate) fn come_close(&mut self, turn: &Turn) {
        self.is_lenient = true;
        let has_deadline = turn.budget().remaining().is_some();
        while !turn.is_over() {
            let (share, is_last) =
                (turn.part(turn.remaining() / (self.past.remaining() as u32 + 1)), self.past.remaining() == 0);
            let least = u64::from(self.refuted.is_some());
            let (before, started) = (self.past.wrong.population(), Instant::now());
            let mut is_enough = before <= least || (self.round >= LENIENT_ROUNDS && !(has_deadline && is_last));
            if !is_enough {
                self.try_round(&share);
                let after = self.past.wrong.population();
                let is_stalled = started.elapsed() >= STALL.0 && (before - after) * (STALL.1 as u64) < after;
                is_enough = share.is_over() || (is_stalled && !has_deadline);
            }
            match is_enough {
                true if is_last => break,
                true => self.extend(turn),
                false => {}
            }
        }
    }

    /// Drops the cells that play no part in the deepest ancestor, which is then all that is kept.
    pub(crate) fn tidy(&mut self, turn: &Turn) {
        if !self.past.wrong.is_empty() && self.past.height() > 1 {
            self.past.pop();
        }
        if self.past.wrong.is_empty() {
            tidy::tidy(&mut self.past, turn);
        }
    }

    pub(super) fn into_past(self) -> Past<'a> {
        self.past
    }

    /// Starts on the next generation back.
    fn extend(&mut self, turn: &Turn) {
        if !self.is_lenient {
            turn.budget().progress_in_depth(self.past.depth(), self.past.space.generations);
        }
        let affordable = (turn.budget().memory() / 4 / self.past.draft().bytes().max(1)).min(MOST_HEIGHT as u64);
        self.past.shorten(if self.past.wrong.is_empty() { affordable as usize } else { 0 });
        let mut draft = self.future.sketch(&self.past);
        self.plans.retain_mut(|plan| plan.follow(&self.past, &mut draft));
        self.past.push(Arc::new(draft));
        self.future.guess(&mut self.past, turn);
        self.round = 0;
    }

    /// Makes one attempt at each place that is wrong.
    fn try_round(&mut self, turn: &Turn) {
        let mut waiting = self.strategy.attempts(&self.past, self.round, &mut self.random);
        let share = turn.with_memory(turn.budget().memory() / (3 * turn.budget().threads() as u64));
        while !waiting.is_empty() && !turn.is_over() && (self.refuted.is_none() || self.is_lenient) {
            let families = batch::take(&mut waiting, &self.past);
            let (gains, refuted) = batch::run(&families, &mut self.random, |attempt, random, refuted| {
                if turn.is_over() {
                    return None;
                }
                let gain = attempt.run(&self.past, &self.future, self.is_lenient, random, &share);
                if self.is_probing && self.refuted.is_none() {
                    let mut after = self.past.crop(attempt.fence, 1);
                    after.merge(gain.as_ref().map_or(&[], |gain| &gain.changes[..1]));
                    probe::refute(&self.target, &after, attempt, self.round, &share).map(|part| refuted.set(part));
                }
                gain
            });
            self.refuted = self.refuted.or(refuted);
            gains.into_iter().for_each(|gain| self.take_up(gain));
            if self.past.space.generations == 1 {
                turn.budget().progress("cells still wrong", self.past.wrong.population(), None);
            }
        }
        self.round += u32::from(waiting.is_empty() && !turn.is_over());
    }

    fn take_up(&mut self, Gain { changes, plan }: Gain) {
        if self.past.merge(&changes) {
            // If a plan is ever redone, all that was active in it must be.
            for (depth, active) in (self.past.depth()..).zip(plan.activity()) {
                self.strategy.note_busy(active.leaves().map(|(leaf, _)| leaf), depth);
            }
            self.plans.push(plan);
        }
    }
}
