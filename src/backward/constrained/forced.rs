//! The cells on which all ancestors agree: the backbone of the formula.
//!
//! Each cell is assumed to differ from one known ancestor. A solution shows that it varies, and often that many others
//! do; a refutation proves it forced, which makes later proofs easier. Cells are tried in passes of growing effort, so
//! that a hard one holds up no others, and each thread has its own solver.

use std::sync::Mutex;

use rayon::prelude::*;

use super::map::{Certainty, Forced};
use super::nearby;
use crate::backward::problem::{Problem, Site, Target};
use crate::backward::sat::{Answer, Formula, Solver, Turn};
use crate::{Budget, Error, Result};

/// About what a solver takes for each cell of each generation.
const CELL_BYTES: u64 = 64 << 10;
/// The effort on each cell in the first pass, and by what it grows with each pass.
const FIRST_CONFLICTS: u64 = 500;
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
    ancestor: &'a [Site],
    is_live: Vec<bool>,
    /// The leaders that are not given.
    unknowns: Vec<Site>,
    findings: Mutex<Findings>,
    budget: &'a Budget,
}

/// What all ancestors share with `ancestor`, and why some cells are undecided, if they are.
pub(crate) fn forced(
    target: &Target,
    problem: &Problem,
    ancestor: &[Site],
    budget: &Budget,
) -> (Forced, Option<Error>) {
    let unknowns: Vec<Site> = problem.sites().filter(|&site| problem.is_unknown(site)).collect();
    let start = |site| problem.given(site).map_or(Certainty::Undecided, proved);
    let findings =
        Findings { cells: problem.sites().map(start).collect(), proved: Vec::new(), undecided: unknowns.len() };
    let is_live = problem.states(ancestor);
    let backbone = Backbone { problem, ancestor, is_live, unknowns, findings: Mutex::new(findings), budget };
    let stop = budget.install(|| backbone.try_nearby().and_then(|()| backbone.try_whole())).err();

    let Findings { cells, undecided, .. } = &*backbone.findings();
    let region = problem.free();
    let cells = problem.sites_in(region).into_iter().map(|site| cells[problem.leader(site) as usize]).collect();
    let map = Forced::new(target, problem, cells);
    let known = format!("{} cell(s), marked `~`, are undecided", map.undecided().population());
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

    fn try_nearby(&self) -> Result<()> {
        let problem = self.problem;
        if problem.symmetry().is_some() {
            return Ok(());
        }
        let overlap = self.ancestor.iter().filter(|&&site| problem.overlaps(site)).count();
        let counts = [self.ancestor.len() as u64, overlap as u64];
        let share = &self.budget.clone().with_memory(self.budget.memory() / self.budget.threads() as u64);
        nearby::tiles(problem).into_par_iter().try_for_each(|tile| {
            // A window that does not fit in memory is only a short cut lost.
            self.record(
                nearby::changes(problem, &self.is_live, counts, tile, share).unwrap_or_default(),
                Certainty::Varies,
            );
            self.budget.check()
        })
    }

    fn try_whole(&self) -> Result<()> {
        let bytes = (self.problem.area() * self.problem.generations()) as u64 * CELL_BYTES;
        let workers = (self.budget.memory() / bytes.max(1)).clamp(1, self.budget.threads() as u64) as usize;
        let turn = Turn::new(&self.budget.clone().with_memory(self.budget.memory() / workers as u64));
        (0..workers).into_par_iter().try_for_each(|worker| self.work(worker * self.unknowns.len() / workers, &turn))
    }

    /// Goes round the cells from the `first`, until all are decided.
    fn work(&self, first: usize, turn: &Turn) -> Result<()> {
        if self.findings().undecided == 0 {
            return Ok(());
        }
        // Most cells that are left are forced. Tuning for refutations took a third off the published patches.
        let mut formula = Formula::whole(self.problem, Solver::refuting(), turn.budget())?;
        formula.start_from(self.problem, self.ancestor);
        let (mut conflicts, mut imported) = (FIRST_CONFLICTS, 0);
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
                    let as_known = formula.start(site).is(self.is_live[site as usize]);
                    formula.solver.add([as_known]);
                }
                drop(findings);
                formula.solver.check(turn.budget())?;
                self.try_cell(&mut formula, site, conflicts, turn);
                turn.end_if(self.findings().undecided == 0);
            }
            conflicts = conflicts.saturating_mul(GROWTH);
        }
    }

    fn try_cell(&self, formula: &mut Formula, site: Site, conflicts: u64, turn: &Turn) {
        let live = self.is_live[site as usize];
        let differs = formula.start(site).is(!live);
        match formula.solver.solve(&[differs], conflicts, turn) {
            Answer::Satisfiable => {
                let changed = formula.states().into_iter().filter(|&(site, live)| live != self.is_live[site as usize]);
                self.record(changed.map(|(site, _)| site), Certainty::Varies);
            }
            Answer::Unsatisfiable => self.record([site], proved(live)),
            Answer::Undecided => {}
        }
    }
}
