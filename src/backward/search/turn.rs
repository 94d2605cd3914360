//! Runs one step of the plan: a heuristic and the SAT solver, side by side if there are threads for both.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::backward::solve::{Candidate, Outcome, Report, Technique};
use crate::{Budget, Result};

/// A technique, and the account of its work.
pub(super) struct Runner<T: ?Sized> {
    /// The ticks by which it has run over its turns, which come off the next ones.
    overrun: u64,
    /// The ticks that it spent in each second of its last turn, if there is a deadline.
    pace: f64,
    pub technique: Box<T>,
}

impl<T: Technique + ?Sized> Runner<T> {
    pub(super) fn new(technique: Box<T>) -> Self {
        Self { overrun: 0, pace: 1e6, technique }
    }

    /// With `hurries`, it is allowed only what it can do by the deadline, so that it plans its last steps to fit.
    /// Also returns the ticks spent.
    fn run(&mut self, best: &Candidate, ticks: u64, hurries: bool, turn: &Budget) -> (Result<Report>, u64) {
        if self.overrun > ticks {
            self.overrun -= ticks;
            return (Ok(Report::default()), 0);
        }
        let seconds = || turn.remaining().filter(|_| hurries).map(|time| time.as_secs_f64());
        let (before, ticks) = (seconds(), ticks - self.overrun / 2);
        let own = turn.with_work(before.map_or(u64::MAX, |seconds| 1000 + (seconds * self.pace) as u64));
        let report = match self.technique.work(best, ticks, &own) {
            // It has not failed if it was merely stopped.
            Err(_) if own.is_spent() => Ok(Report::default()),
            report => report,
        };
        if !matches!(report, Ok(Report { outcome: Outcome::Unfinished, .. }) | Err(_)) {
            turn.end_work();
        }
        self.overrun = own.work_done().saturating_sub(ticks);
        if let Some(taken) = before.zip(seconds()).map(|(before, after)| before - after).filter(|&taken| taken > 0.01) {
            self.pace = own.work_done() as f64 / taken;
        }
        (report, own.work_done())
    }
}

/// The heuristic's report, and the solver's reports. Whichever settles the question stops the other.
/// The solver stays on this thread, which it cannot leave.
pub(super) fn play(
    heuristic: Option<&mut Runner<dyn Technique + Send + '_>>,
    exact: Option<&mut Runner<impl Technique>>,
    best: &Candidate,
    ticks: u64,
    hurries: bool,
    budget: &Budget,
) -> (Option<Result<Report>>, Vec<Result<Report>>) {
    let turn = &budget.with_work(u64::MAX);
    let (heuristic, exact) = match (heuristic, exact) {
        (Some(heuristic), Some(exact)) if budget.threads() > 1 => (heuristic, exact),
        (heuristic, exact) => {
            let (report, spent) = heuristic.map(|heuristic| heuristic.run(best, ticks, hurries, turn)).unzip();
            let ticks = ticks.max(spent.unwrap_or(0));
            let proved = exact.filter(|_| !turn.is_spent()).map(|exact| exact.run(best, ticks, false, turn).0);
            return (report, Vec::from_iter(proved));
        }
    };
    let (mut guessed, mut proved, is_back) = (None, Vec::new(), AtomicBool::new(false));
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| {
            guessed = Some(heuristic.run(best, ticks, hurries, turn).0);
            is_back.store(true, Ordering::Relaxed);
        });
        // Short parts let it stop soon after the heuristic does.
        loop {
            let (report, spent) = exact.run(best, ticks / 2, false, turn);
            let is_over = report.is_err() || spent == 0 || turn.is_spent() || is_back.load(Ordering::Relaxed);
            proved.push(report);
            if is_over {
                break;
            }
        }
    });
    (guessed, proved)
}
