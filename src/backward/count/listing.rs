//! Counts parents by having the SAT solver list them, which serves any board that has few.

use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;

use super::counting::{Counting, Tally};
use crate::backward::problem::{Problem, Site, Want};
use crate::backward::sat::for_each_ancestor;
use crate::{Limit, Result};

/// More than the solver ever lists.
const PARENTS_PER_SECOND: f64 = 1e5;

/// What has been learnt about a count by listing parents.
#[derive(Default)]
pub(super) struct Listing {
    /// The most parents that one attempt listed.
    listed: u64,
    /// Some parent has this many cells that can each be changed, whatever is done with the others.
    loose_cells: usize,
}

impl Listing {
    /// Lists all parents, unless that cannot be done in `seconds`.
    pub(super) fn attempt(&mut self, job: &Counting, seconds: f64) -> Result<Option<Tally>> {
        let is_hopeless = |loose_cells: usize| loose_cells as f64 > (seconds * PARENTS_PER_SECOND).log2();
        if is_hopeless(self.loose_cells) {
            return Ok(None);
        }
        let budget = job.budget.quiet().with_timeout(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        let (mut tally, mut listed) = (vec![0u64; job.entries()], 0u64);
        job.budget.progress("listing parents", 0, None);
        let outcome = for_each_ancestor(job.problem, None, &budget, |live| {
            tally[if job.by_population { live.len() } else { 0 }] += 1;
            listed += 1;
            job.budget.progress("listing parents", listed, None);
            if listed.is_power_of_two() {
                self.loose_cells = self.loose_cells.max(loose_cells(job.problem, live));
            }
            if is_hopeless(self.loose_cells) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.listed = self.listed.max(listed);
        match outcome {
            Ok(flow) => Ok(flow.is_continue().then(|| tally.into_iter().map(BigUint::from).collect())),
            Err(error) if error.limit() == Some(Limit::Memory) => Ok(None),
            Err(error) if error.limit() == Some(Limit::Time) && job.budget.check().is_ok() => Ok(None),
            Err(error) => Err(error.knowing(self.known())),
        }
    }

    /// A lower bound on the count, in words.
    pub(super) fn known(&self) -> String {
        match (self.listed, self.loose_cells) {
            (0, _) => "the solver has found no parent yet, nor shown that there is none".into(),
            (listed, loose) if loose > listed.ilog2() as usize => format!("the count is at least 2^{loose}"),
            (listed, _) => format!("the count is at least {listed}"),
        }
    }
}

/// Counts cells of a parent that can be changed one at a time, and of which no wanted cell sees two.
fn loose_cells(problem: &Problem, live: &[Site]) -> usize {
    let mut is_live = vec![false; problem.area()];
    live.iter().for_each(|&site| is_live[site as usize] = true);
    let wanted = || problem.sites().filter(|&site| problem.want(site) != Want::Any);
    let mut is_loose: Vec<bool> = problem.sites().map(|site| problem.is_free(site)).collect();
    for site in wanted() {
        let block = problem.block(site);
        let cells = |test: &dyn Fn(Site) -> bool| {
            block.iter().rfold(0, |bits, near| 2 * bits + usize::from(near.is_some_and(test)))
        };
        let now = cells(&|near| is_live[near as usize]);
        for &changed in block.iter().flatten() {
            is_loose[changed as usize] &=
                problem.want(site).allows(problem.fates()[now ^ cells(&|near| near == changed)]);
        }
    }
    for site in wanted() {
        let mut first = None;
        for near in problem.block(site).into_iter().flatten() {
            if is_loose[near as usize] && *first.get_or_insert(near) != near {
                is_loose[near as usize] = false;
            }
        }
    }
    is_loose.into_iter().filter(|&is_loose| is_loose).count()
}
