//! One count, as the engines see it.

use std::path::Path;

use fearless_simd::Level;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::grading::Grading;
use crate::backward::problem::{Edges, Problem};
use crate::job::{Checkpoint, Parameters};
use crate::{Budget, Error, Limit, Result, Shard, simd};

/// Of checkpoints and shards. It must change with their layout, and with how a torus is pruned, cut or batched.
pub(super) const VERSION: u32 = 1;

/// The number of parents with each population, or one entry for them all.
pub(super) type Counts = Vec<BigUint>;

pub(super) struct CountJob<'a> {
    pub problem: &'a Problem,
    /// The number of free cells.
    pub cells: usize,
    pub by_population: bool,
    pub grading: Grading,
    pub shard: Shard,
    pub checkpoint: Checkpoint,
    pub budget: &'a Budget,
    pub level: Level,
}

impl<'a> CountJob<'a> {
    pub fn new(
        problem: &'a Problem,
        by_population: bool,
        shard: Shard,
        folder: Option<&Path>,
        budget: &'a Budget,
    ) -> Result<Self> {
        let checkpoint = Checkpoint::open(folder, Fingerprint::of(problem, by_population), shard, budget)?;
        checkpoint.claim()?;
        let cells = (problem.free().width * problem.free().height) as usize;
        let grading = Grading::new(problem, cells, by_population);
        Ok(Self { problem, cells, by_population, grading, shard, checkpoint, budget, level: simd::best() })
    }

    /// The length of a tally.
    pub fn entries(&self) -> usize {
        if self.by_population { self.cells + 1 } else { 1 }
    }

    pub fn no_parents(&self) -> Counts {
        vec![BigUint::ZERO; self.entries()]
    }
}

/// Engines reckon their costs in seconds of a 3 GHz core, from the work alone. This is as much in a budget's ticks.
pub(super) fn ticks(seconds: f64) -> u64 {
    (seconds * 1e6) as u64
}

/// Whether an engine failed for want of memory or work of its own, so that another may go on within `budget`.
pub(super) fn is_too_large(error: &Error, budget: &Budget) -> bool {
    matches!(error.limit(), Some(Limit::Reach | Limit::Memory)) && budget.check().is_ok()
}

/// No plan, if making one failed only for want of memory or work of its own.
pub(super) fn unless_too_large<T>(plan: Result<Option<T>>, budget: &Budget) -> Result<Option<T>> {
    plan.or_else(|error| if is_too_large(&error, budget) { Ok(None) } else { Err(error) })
}

/// What a trial of an engine showed.
pub(super) enum Probe {
    Counted(Counts),
    /// The whole would take about this many seconds.
    Estimated(f64),
    TooLarge,
}

pub(super) fn is_torus(problem: &Problem) -> bool {
    matches!(problem.edges(), Edges::Plain { wraps: [true, true] })
}

/// A hash of all that a tally depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(String);

impl Fingerprint {
    pub(super) fn of(problem: &Problem, by_population: bool) -> Self {
        let (board, free) = (problem.board(), problem.free());
        let edges = match problem.edges() {
            Edges::Plain { wraps: [x, y] } => format!("{x} {y}"),
            Edges::Twisted(grid) => grid.to_string(),
        };
        let mut hash = Sha256::new();
        hash.update(format!(
            "{} {} {} {} {edges} {by_population}\n",
            board.width, board.height, free.width, free.height
        ));
        hash.update(problem.fates().map(u8::from));
        hash.update(problem.sites().map(|site| problem.want(site) as u8).collect::<Vec<_>>());
        hash.update(problem.constraint_bytes());
        if problem.generations() > 1 {
            hash.update(format!("\n{} generations", problem.generations()));
        }
        Self(hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl Parameters for Fingerprint {
    const COMMAND: &'static str = "count";
    const NOUN: &'static str = "problem";
    const CHECKPOINT_VERSION: u32 = VERSION;

    fn difference(&self, other: &Self) -> Option<&'static str> {
        (self != other).then_some("the target, rule, grid, constraints or other flags")
    }
}
