//! Goes back a generation at a time.
//!
//! The whole pattern never backs up, so the depth only grows. A place that is stuck has its own last few generations
//! redone, in rounds of growing effort, while a probe looks there for a proof that it cannot be done.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use super::beam::{Improvement, Lookahead, Mismatches};
use super::past::Past;
use super::periods::Periods;
use super::strategy::{MOST_HEIGHT, Strategy};
use super::{batch, probe, thin};
use crate::backward::problem::{CellSet, Question};
use crate::backward::solve::{Candidate, Outcome, Report, Technique};
use crate::{Budget, Error, Limit, Result};

/// By now a parent's windows and probes are as large as they get.
const LAST_ROUND: u32 = 40;

pub(crate) struct Stepwise<'a> {
    pub(super) past: Past<'a>,
    periods: Periods,
    strategy: Strategy,
    lookaheads: Vec<Lookahead>,
    /// How many rounds the draft has had.
    pub(super) round: u32,
    /// A part of the target that nothing gives.
    pub(super) refuted: Option<CellSet>,
    random: Rng,
}

impl<'a> Stepwise<'a> {
    pub(crate) fn new(question: &'a Question, seed: u64, budget: &Budget) -> Self {
        let mut past = Past::new(question);
        let periods = Periods::of(&mut past, &budget.clone().with_memory(budget.memory() / 4));
        Self::resume(past, periods, seed)
    }

    /// Takes up a first draft.
    pub(super) fn resume(past: Past<'a>, periods: Periods, seed: u64) -> Self {
        let (strategy, lookaheads, refuted) = Default::default();
        Self { past, periods, strategy, lookaheads, round: 0, refuted, random: Rng::with_seed(seed) }
    }

    fn is_done(&self) -> bool {
        self.past.wrong.is_empty() && self.past.remaining() == 0
    }

    /// Takes whatever is better about another earliest generation, if that is the only one.
    pub(super) fn take_up(&mut self, best: &Candidate) {
        if self.past.question.generations == 1 && best.mismatches < self.past.wrong.population() {
            self.past.adopt(&self.past.draft().differences(&self.past.space().folded(&best.cells)));
        }
    }

    pub(super) fn report(&self) -> Report {
        let space = self.past.space();
        let outcome = match &self.refuted {
            Some(part) => Outcome::Refuted(space.unfolded(part)),
            None if self.is_done() => Outcome::Found,
            None => Outcome::Unfinished,
        };
        Report { cells: (self.past.remaining() == 0).then(|| space.unfolded(self.past.draft())), outcome }
    }

    /// Starts on the next generation back. Any mismatches of the draft are forgotten.
    pub(super) fn extend(&mut self, budget: &Budget) {
        let affordable = (budget.memory() / 4 / self.past.draft().bytes().max(1)).min(MOST_HEIGHT as u64);
        self.past.shorten(if self.past.wrong.is_empty() { affordable as usize } else { 0 });
        let mut draft = self.periods.first_draft(&self.past);
        self.lookaheads.retain_mut(|lookahead| lookahead.follow(&self.past, &mut draft));
        self.past.push(Arc::new(draft));
        self.periods.guess(&mut self.past, budget);
        self.round = 0;
    }

    fn advance(&mut self, budget: &Budget) {
        budget.progress_in_depth(self.past.depth(), self.past.question.generations);
        self.extend(budget);
    }

    /// Makes one attempt at each place that is wrong.
    pub(super) fn try_round(&mut self, mismatches: Mismatches, budget: &Budget) {
        let mut waiting = self.strategy.attempts(&self.past, self.round, &mut self.random);
        let share = &budget.clone().with_memory(budget.memory() / (3 * budget.threads() as u64));
        while !waiting.is_empty()
            && !budget.is_spent()
            && (self.refuted.is_none() || mismatches == Mismatches::Tolerated)
        {
            let (families, refuted) = (batch::take(&mut waiting, &self.past), OnceLock::new());
            let improvements = batch::run(&families, &mut self.random, |attempt, random| {
                budget.check().ok().filter(|()| refuted.get().is_none())?;
                let improvement = attempt.run(&self.past, &self.periods, mismatches, random, share);
                if self.refuted.is_none() {
                    let mut after = self.past.crop(attempt.area, 1);
                    after.merge(improvement.as_ref().map_or(&[], |improvement| &improvement.changes[..1]));
                    probe::refute(&after, attempt, self.round, share).map(|part| refuted.set(part));
                }
                improvement
            });
            self.refuted = self.refuted.take().or(refuted.into_inner());
            improvements.into_iter().for_each(|improvement| self.apply(improvement));
            if self.past.question.generations == 1 {
                budget.progress("cells still wrong", self.past.wrong.population(), None);
            }
        }
        budget.spend(1);
        self.round += u32::from(waiting.is_empty() && !budget.is_spent());
    }

    fn apply(&mut self, Improvement { changes, lookahead }: Improvement) {
        if self.past.merge(&changes) {
            // If a lookahead is ever redone, all that was active in it must be.
            for (depth, active) in (self.past.depth()..).zip(lookahead.activity()) {
                self.strategy.note_busy(active.leaves().map(|(leaf, _)| leaf), depth);
            }
            self.lookaheads.push(lookahead);
        }
    }
}

impl Technique for Stepwise<'_> {
    fn work(&mut self, best: &Candidate, ticks: u64, budget: &Budget) -> Result<Report> {
        if self.past.depth() == 1 && self.round >= LAST_ROUND {
            return Err(Error::gave_up(Limit::Reach, "the search for a parent is stuck"));
        }
        self.take_up(best);
        let budget = &budget.with_work(u64::MAX);
        while !self.is_done() && self.refuted.is_none() && !budget.is_spent() {
            if self.past.wrong.is_empty() {
                self.advance(budget);
            } else if budget.work_done() < ticks && (self.past.depth() > 1 || self.round < LAST_ROUND) {
                self.try_round(Mismatches::Forbidden, budget);
            } else {
                break;
            }
        }
        Ok(self.report())
    }

    fn deepest(&mut self, budget: &Budget) -> Option<(usize, CellSet)> {
        // A beam may have got further than the rest, and following its lookahead needs no search.
        while self.past.wrong.is_empty() && self.past.remaining() > 0 && !budget.is_spent() {
            self.extend(budget);
        }
        if !self.past.wrong.is_empty() {
            self.past.pop();
        }
        thin::drop_spare_cells(&mut self.past, budget);
        (self.past.depth() > 0).then(|| (self.past.depth(), self.past.space().unfolded(self.past.draft())))
    }
}
