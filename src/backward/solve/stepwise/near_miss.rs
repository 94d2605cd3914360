//! The stepwise search for a near miss: it goes all the way back, and puts up with the mismatches that it cannot remove.

use super::beam::Mismatches;
use super::search::Stepwise;
use crate::backward::problem::Question;
use crate::backward::solve::{Candidate, Outcome, Report, Technique};
use crate::{Budget, Result};

pub(crate) struct NearMiss<'a> {
    question: &'a Question,
    seed: u64,
    search: Option<Stepwise<'a>>,
}

impl<'a> NearMiss<'a> {
    pub(crate) fn new(question: &'a Question, seed: u64) -> Self {
        Self { question, seed, search: None }
    }
}

impl Technique for NearMiss<'_> {
    fn work(&mut self, best: &Candidate, ticks: u64, budget: &Budget) -> Result<Report> {
        // A mismatch that was put up with on the way can be removed only by starting again.
        self.search.take_if(|_| self.question.generations > 1);
        self.seed = self.seed.wrapping_add(1);
        let search = self.search.get_or_insert_with(|| Stepwise::new(self.question, self.seed, budget));
        search.take_up(best);
        let mut is_exact = true;
        loop {
            let steps = search.past.remaining() as u64 + 1;
            let share = &budget.with_work(budget.work_left() / steps);
            while !search.past.wrong.is_empty() && !share.is_spent() {
                search.try_round(Mismatches::Tolerated, share);
                if share.work_done() >= ticks / self.question.generations as u64 {
                    break;
                }
            }
            if steps == 1 || budget.is_spent() {
                break;
            }
            is_exact &= search.past.wrong.is_empty();
            search.extend(budget);
        }
        let mut report = search.report();
        if !is_exact && matches!(report.outcome, Outcome::Found) {
            report.outcome = Outcome::Unfinished;
        }
        Ok(report)
    }
}
