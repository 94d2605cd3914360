//! Counts parents by having the SAT solver list them, which serves any board that has few.

use num_bigint::BigUint;

use super::job::{CountJob, Counts, is_too_large, ticks};
use super::variations;
use crate::backward::problem::{Problem, Site};
use crate::backward::search::{Aim, Finding, search};
use crate::backward::solve::sat::for_each_ancestor;
use crate::{Budget, Error, Result};

/// More than the solver ever lists.
const PARENTS_PER_SECOND: f64 = 1e5;

/// What a cell's clauses take to write.
const SECONDS_PER_CELL: f64 = 2e-5;

/// The numbers, in the list, of the parents whose variations are counted. The first may have unusually few.
const VARIED: [u64; 4] = [1, 300, 3000, 30_000];

/// Variations are counted until there are this many bits of them, which would take the solver months to list.
const ENOUGH_BITS: f64 = 40.0;

/// The most seconds of work on one parent's variations, which is enough for several empty patches.
const VARYING: f64 = 0.2;

/// What has been learnt about a count by listing parents.
#[derive(Default)]
pub(super) struct SolverCount {
    /// The most parents that one attempt listed.
    listed: u64,
    /// The count is at least 2 to this power, if any parent was listed.
    bits: f64,
}

impl SolverCount {
    /// Lists all parents, unless that cannot be done in `seconds`. Meanwhile it reports `task` as its progress.
    pub(super) fn attempt(&mut self, job: &CountJob, task: &str, seconds: f64) -> Result<Option<Counts>> {
        let is_hopeless = |bits: f64| bits > (seconds * PARENTS_PER_SECOND).log2();
        if is_hopeless(self.bits)
            || (job.problem.area() * job.problem.generations()) as f64 * SECONDS_PER_CELL > seconds
        {
            return Ok(None);
        }
        let (mut tally, mut listed) = (vec![0u64; job.entries()], 0u64);
        job.budget.progress(task, 0, None);
        let outcome = for_each_ancestor(job.problem, None, &limited(job, seconds), &mut |live| {
            tally[if job.by_population { live.len() } else { 0 }] += 1;
            listed += 1;
            job.budget.progress(task, listed, None);
            if listed > self.listed && VARIED.contains(&listed) {
                self.vary(job, live);
            }
            Ok(!is_hopeless(self.bits))
        });
        self.listed = self.listed.max(listed);
        match outcome {
            Ok(is_whole) => Ok(is_whole.then(|| tally.into_iter().map(BigUint::from).collect())),
            Err(error) => self.survive(error, job).map(|()| None),
        }
    }

    /// Has the search look for one parent, unless one is known. It is far quicker at that than the solver, on a
    /// board of any size. Returns whether it proved, within `seconds`, that there is none.
    pub(super) fn refutes(&mut self, job: &CountJob, seconds: f64) -> Result<bool> {
        if self.has_found() {
            return Ok(false);
        }
        match search(job.problem.question(), Aim::Ancestor, false, 0, &limited(job, seconds)) {
            Ok(Finding::Refuted(_)) => return Ok(true),
            Ok(Finding::Answer(found, _)) => {
                self.listed = 1;
                self.vary(job, &job.problem.sites_of(&found.cells));
            }
            Ok(Finding::GaveUp(error, _)) | Err(error) => self.survive(error, job)?,
        }
        Ok(false)
    }

    pub(super) fn has_found(&self) -> bool {
        self.listed > 0
    }

    fn vary(&mut self, job: &CountJob, parent: &[Site]) {
        self.bits = self.bits.max(variations::bits(job.problem, parent, ENOUGH_BITS, &limited(job, VARYING)));
    }

    /// Fails only if the whole count must stop.
    fn survive(&self, error: Error, job: &CountJob) -> Result<()> {
        if is_too_large(&error, job.budget) { Ok(()) } else { Err(error.knowing(self.known())) }
    }

    /// A lower bound on the count, in words.
    pub(super) fn known(&self) -> String {
        match (self.listed, self.bits as u32) {
            (0, _) => "none has been found yet, nor is it shown that there is none".into(),
            (listed, bits) if bits > listed.ilog2() => format!("the count is at least 2^{bits}"),
            (listed, _) => format!("the count is at least {listed}"),
        }
    }
}

/// The live cells of every ancestor, unless there are more than `most`.
pub(super) fn ancestors_up_to(problem: &Problem, most: usize, budget: &Budget) -> Result<Option<Vec<Vec<Site>>>> {
    let (mut ancestors, mut bytes, most_bits) = (Vec::new(), 0, ((most + 1) as f64).log2());
    let is_whole = for_each_ancestor(problem, None, budget, &mut |live| {
        ancestors.push(live.to_vec());
        // Callers keep each a second time, as a set.
        bytes += 256 + 8 * live.len() as u64;
        budget.afford(2 * bytes, "the list of parents")?;
        // A short list is finished sooner than its first ancestor's variations are counted.
        let is_hopeless = VARIED[1..].contains(&(ancestors.len() as u64))
            && variations::bits(problem, live, most_bits, &budget.quiet().with_work(ticks(VARYING))) > most_bits;
        Ok(ancestors.len() <= most && !is_hopeless)
    })?;
    Ok(is_whole.then_some(ancestors))
}

fn limited(job: &CountJob, seconds: f64) -> Budget {
    job.budget.quiet().with_work(ticks(seconds))
}
