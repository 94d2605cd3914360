//! The cells on which all ancestors agree: the backbone of the formula.
//!
//! Each cell is assumed to differ from one known ancestor. A solution shows that it varies, and often that many others
//! do; a refutation proves it forced, which makes later proofs easier. Cells are tried in passes of growing effort, so
//! that a hard one holds up no others, and each thread has its own solver.

mod map;
mod nearby;

use std::sync::Mutex;

pub use map::{Certainty, Forced};

use crate::backward::parallel;
use crate::backward::problem::{CellSet, Problem, Site, Target};
use crate::backward::solve::Answer;
use crate::backward::solve::sat::{Formula, Lit, Solver};
use crate::{Budget, Error, Result};

/// About what a solver takes for each cell of each generation.
const CELL_BYTES: u64 = 64 << 10;
/// The effort on each cell in the first pass, and by what it grows with each pass.
const FIRST_TICKS: u64 = 20_000;
const GROWTH: u64 = 4;

/// What the threads have found out.
struct Findings {
    /// For each orbit's leader.
    cells: Vec<Certainty>,
    /// The leaders that were proved forced, in the order of their proofs.
    proved: Vec<Site>,
    undecided: usize,
}

struct Backbone<'a> {
    problem: &'a Problem,
    ancestor: &'a CellSet,
    /// The leaders that are not given.
    unknowns: Vec<Site>,
    findings: Mutex<Findings>,
    budget: &'a Budget,
}

/// What all ancestors share with `ancestor`, and why some cells are undecided, if they are.
pub(super) fn forced(
    target: &Target,
    problem: &Problem,
    ancestor: &CellSet,
    budget: &Budget,
) -> (Forced, Option<Error>) {
    let unknowns: Vec<Site> = problem.sites().filter(|&site| problem.is_unknown(site)).collect();
    let start = |site| problem.given(site).map_or(Certainty::Undecided, proved);
    let findings =
        Findings { cells: problem.sites().map(start).collect(), proved: Vec::new(), undecided: unknowns.len() };
    let backbone = Backbone { problem, ancestor, unknowns, findings: Mutex::new(findings), budget };
    let stop = budget.install(|| backbone.try_nearby().and_then(|()| backbone.try_whole())).err();

    let Findings { cells, undecided, .. } = &*backbone.findings();
    let region = problem.free();
    let cells = problem.sites_in(region).into_iter().map(|site| cells[problem.leader(site) as usize]).collect();
    let map = Forced::new(target, problem, cells);
    let known = format!("{} cell(s), marked `~`, are undecided", map.undecided.population());
    (map, stop.filter(|_| *undecided > 0).map(|error| error.knowing(known)))
}

fn proved(live: bool) -> Certainty {
    if live { Certainty::Live } else { Certainty::Dead }
}

impl Backbone<'_> {
    fn findings(&self) -> std::sync::MutexGuard<'_, Findings> {
        self.findings.lock().expect("nothing panics while holding the findings")
    }

    fn record(&self, sites: impl IntoIterator<Item = Site>, certainty: Certainty) {
        let mut findings = self.findings();
        for site in sites {
            let before = std::mem::replace(&mut findings.cells[site as usize], certainty);
            assert!(before == certainty || before == Certainty::Undecided, "a cell is both forced and free");
            if before == Certainty::Undecided {
                findings.undecided -= 1;
                findings.proved.extend((certainty != Certainty::Varies).then_some(site));
            }
        }
        let total = self.unknowns.len() as u64;
        self.budget.progress("cells decided", total - findings.undecided as u64, Some(total));
    }

    fn record_changes(&self, changes: &CellSet) {
        self.record(
            self.problem.sites_of(changes).into_iter().filter(|&site| self.problem.is_unknown(site)),
            Certainty::Varies,
        );
    }

    /// Holds if a cell is as in the known ancestor.
    fn as_known(&self, formula: &Formula, site: Site) -> Lit {
        let at = self.problem.position(site);
        formula.start(at).is(self.ancestor.contains(at))
    }

    fn try_nearby(&self) -> Result<()> {
        let share = &self.budget.clone().with_memory(self.budget.memory() / self.budget.threads() as u64);
        parallel::try_map(nearby::tiles(self.problem.free()), |tile| {
            // A window that does not fit in memory is only a short cut lost.
            self.record_changes(
                &nearby::changes(self.problem.question(), self.ancestor, tile, share).unwrap_or_default(),
            );
            self.budget.check()
        })
        .map(drop)
    }

    fn try_whole(&self) -> Result<()> {
        let bytes = (self.problem.area() * self.problem.generations()) as u64 * CELL_BYTES;
        let workers = (self.budget.memory() / bytes.max(1)).clamp(1, self.budget.threads() as u64) as usize;
        let share = self.budget.with_work(u64::MAX).with_memory(self.budget.memory() / workers as u64);
        parallel::try_map(0..workers, |worker| self.work(worker * self.unknowns.len() / workers, &share)).map(drop)
    }

    /// Goes round the cells from the `first`, until all are decided.
    fn work(&self, first: usize, budget: &Budget) -> Result<()> {
        if self.findings().undecided == 0 {
            return Ok(());
        }
        // Most cells that are left are forced. Tuning for refutations took a third off the published patches.
        let mut formula = Formula::whole(self.problem.question(), Solver::refuting(), budget)?;
        formula.start_from(self.problem.question(), self.ancestor);
        let (mut ticks, mut imported) = (FIRST_TICKS, 0);
        let (earlier, later) = self.unknowns.split_at(first);
        loop {
            for &site in later.iter().chain(earlier) {
                let findings = self.findings();
                if findings.undecided == 0 {
                    return Ok(());
                } else if findings.cells[site as usize] != Certainty::Undecided {
                    continue;
                }
                for &site in &findings.proved[std::mem::replace(&mut imported, findings.proved.len())..] {
                    formula.solver.add([self.as_known(&formula, site)]);
                }
                drop(findings);
                formula.solver.check(budget)?;
                self.try_cell(&mut formula, site, &budget.with_work(ticks));
                if self.findings().undecided == 0 {
                    budget.end_work();
                }
            }
            ticks = ticks.saturating_mul(GROWTH);
        }
    }

    fn try_cell(&self, formula: &mut Formula, site: Site, budget: &Budget) {
        match formula.solver.solve(&[!self.as_known(formula, site)], budget) {
            Answer::Satisfiable => self.record_changes(&formula.ancestor().differences(self.ancestor)),
            Answer::Unsatisfiable => self.record([site], proved(self.ancestor.contains(self.problem.position(site)))),
            Answer::Undecided => {}
        }
    }
}
