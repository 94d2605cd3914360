//! Works through a tree's open branches in rounds, on threads, and keeps them in a checkpoint.
//!
//! Within a round the walks share nothing that changes, and their results are taken in order. So a search finds the
//! same whichever thread is quicker.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::answer::Tally;
use super::objects::Judge;
use super::options::FindGoal;
use super::search::Search;
use crate::backward::problem::{CellSet, cell_set};
use crate::backward::solve::walk::{Branch, Memo, Tree, Walk, Walked};
use crate::job::{Checkpoint, Shard, in_order};
use crate::{Budget, Error, Limit, Result, Symmetry};

const STATE: &str = "branches";

/// Branches differ vastly in size, so a shard needs many for the shards to be about even.
const BRANCHES_PER_SHARD: usize = 256;
const MOST_SHARED_BRANCHES: usize = 1 << 18;

/// The work of a walk in the first round. It doubles with each, so that an easy search ends early.
const FIRST_ALLOWANCE: u64 = 1 << 9;
const MOST_ALLOWANCE: u64 = 1 << 14;
/// The walks in a round, which then takes about a second. In an endless tree most walks end early.
const WALKS: usize = 64;
const ENDLESS_WALKS: usize = 512;
/// A round has no more walks on a machine with this many threads than on one.
const FEW_THREADS: usize = 8;

/// A longer list of branches would slow each round and each checkpoint.
const MOST_SORTED_BYTES: u64 = 256 << 20;

/// What an entry of a list or a table takes beside its own words, with the slack.
const BRANCH_BYTES: u64 = 64;
const MEMO_BYTES: u64 = 160;
const OBJECT_BYTES: u64 = 1000;

/// What a checkpoint holds.
#[derive(Default, Serialize, Deserialize)]
struct State {
    /// The next to be taken is the last.
    open: Vec<Branch>,
    /// The share of the whole tree that this shard began with.
    share: f64,
    tally: Tally,
}

pub(super) struct Driver<'a> {
    search: &'a Search,
    tree: &'a dyn Tree,
    budget: &'a Budget,
    state: State,
    memo: Memo,
    memo_bytes: u64,
}

impl<'a> Driver<'a> {
    pub fn new(search: &'a Search, tree: &'a dyn Tree, budget: &'a Budget) -> Self {
        Self { search, tree, budget, state: State::default(), memo: Memo::default(), memo_bytes: 0 }
    }

    /// Returns what was found, even if the search fails.
    pub fn run(mut self, shard: Shard, checkpoint: &Checkpoint) -> (Tally, Result<()>) {
        let outcome = self.start(shard, checkpoint).and_then(|()| {
            let outcome = self.work(checkpoint).map_err(|error| self.explained(error, checkpoint));
            checkpoint.save(STATE, &self.state).and(outcome)
        });
        (self.state.tally, outcome)
    }

    /// Every shard grows the same top of the tree, and keeps its own branches.
    fn start(&mut self, shard: Shard, checkpoint: &Checkpoint) -> Result<()> {
        if let Some(state) = checkpoint.load(STATE)? {
            self.state = state;
            return Ok(());
        }
        self.state.open = self.tree.roots();
        let wanted =
            if shard.count() == 1 { 1 } else { MOST_SHARED_BRANCHES.min(BRANCHES_PER_SHARD * shard.count() as usize) };
        while self.state.open.len() < wanted && !self.is_over() {
            self.round(self.state.open.len(), 1, self.budget.memory())?;
            self.budget.afford(self.held_bytes() + self.memo_bytes, "dividing this search into shards")?;
        }
        let mut units = 0..;
        self.state.open.retain(|_| units.next().is_some_and(|unit| shard.owns(unit)));
        self.state.share = self.open_share();
        if !shard.owns(0) {
            self.state.tally.count = Default::default();
        }
        Ok(())
    }

    fn work(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let walks = if self.search.is_endless() { ENDLESS_WALKS } else { WALKS };
        let (walks, mut allowance) = (walks * self.budget.threads().div_ceil(FEW_THREADS), FIRST_ALLOWANCE);
        while !self.is_over() {
            let (held, memory) = (self.held_bytes(), self.budget.memory());
            self.budget.afford(held, "what this search has found and has left to do")?;
            if self.memo_bytes > (memory - held) / 2 {
                (self.memo, self.memo_bytes) = Default::default();
            }
            // An endless tree is taken shortest first. Going on from the longest instead stops the list growing.
            if self.search.is_endless() && held < MOST_SORTED_BYTES.min(memory / 4) {
                self.state.open.sort_by_key(|branch| Reverse(branch.len()));
            }
            self.round(walks, allowance, memory / 8)?;
            allowance = MOST_ALLOWANCE.min(2 * allowance);
            self.report();
            if checkpoint.is_due(held) {
                checkpoint.save(STATE, &self.state)?;
            }
        }
        Ok(())
    }

    /// Walks below the next branches, until they have left more than `room` bytes. Any that are not walked stay open.
    fn round(&mut self, walks: usize, allowance: u64, room: u64) -> Result<()> {
        let (search, tree, memo, bound) = (self.search, self.tree, &self.memo, self.bound());
        let (open, record) = (&self.state.open, self.state.tally.partial.as_ref().map_or(0, |(depth, _)| *depth));
        let start = |budget| {
            let (mut walker, mut judge) = (tree.walker(), Judge::new(search, budget));
            move |piece| {
                let mut walk = Walk::new(open[open.len() - 1 - piece as usize].clone(), allowance, memo);
                (walk.bound, walk.record) = (bound, record);
                walker(&mut walk);
                Ok((tally(search, &mut judge, &mut walk.walked)?, walk.walked))
            }
        };
        let (mut results, mut bytes) = (Vec::new(), 0);
        let outcome = in_order(walks.min(open.len()) as u64, self.budget, start, |_, result: (Tally, Walked)| {
            bytes += branch_bytes(&result.1.open) + memo_bytes(&result.1.learnt);
            results.push(result);
            if bytes > room { Err(Error::gave_up(Limit::Memory, "the round is full")) } else { Ok(()) }
        });
        self.state.open.truncate(open.len() - results.len());
        for (tally, walked) in results.into_iter().rev() {
            self.state.tally.add(tally, search.goal);
            self.state.open.extend(walked.open.into_iter().rev());
            self.memo_bytes += memo_bytes(&walked.learnt);
            self.memo.extend(walked.learnt);
        }
        if bytes > room { Ok(()) } else { outcome }
    }

    fn is_over(&self) -> bool {
        self.state.open.is_empty() || self.state.tally.is_enough(self.search.goal)
    }

    /// The most live cells that are still wanted. If the most cells are sought, it is the most dead ones.
    fn bound(&self) -> Option<u32> {
        let best = self.state.tally.objects.values().next().map(|object| object.population);
        let bound = match self.search.goal {
            FindGoal::Fewest => best.map(|best| best - 1).or(self.search.max_population),
            FindGoal::Most => best.map(|best| (cell_set::area(self.search.frame) as u64).saturating_sub(best + 1)),
            _ => self.search.max_population,
        };
        bound.map(|bound| u32::try_from(bound).unwrap_or(u32::MAX))
    }

    fn held_bytes(&self) -> u64 {
        branch_bytes(&self.state.open) + OBJECT_BYTES * self.state.tally.objects.len() as u64
    }

    fn open_share(&self) -> f64 {
        self.state.open.iter().filter_map(|branch| self.tree.share(branch)).sum()
    }

    fn done_share(&self) -> f64 {
        (1.0 - self.open_share() / self.state.share).max(0.0)
    }

    fn report(&self) {
        const WHOLE: u64 = 1 << 30;
        match &self.state.tally.partial {
            Some((_, rle)) => {
                self.budget.progress(
                    &format!("the longest partial ship so far:\n{rle}branches left"),
                    self.state.open.len() as u64,
                    None,
                );
            }
            None if self.search.is_endless() => {
                self.budget.progress("branches left", self.state.open.len() as u64, None)
            }
            None => self.budget.progress("searching the box", (self.done_share() * WHOLE as f64) as u64, Some(WHOLE)),
        }
    }

    fn explained(&self, error: Error, checkpoint: &Checkpoint) -> Error {
        let known = match self.search.is_endless() {
            true => format!("the search had {} branches left", self.state.open.len()),
            false => format!("the search was roughly {:.1}% done", 100.0 * self.done_share()),
        };
        if error.limit() == Some(Limit::Memory) { error } else { checkpoint.stopped_with(error, known) }
    }
}

fn branch_bytes(branches: &[Branch]) -> u64 {
    branches.iter().map(|branch| BRANCH_BYTES + size_of_val(&branch[..]) as u64).sum()
}

fn memo_bytes(memo: &Memo) -> u64 {
    memo.keys().map(|key| MEMO_BYTES + size_of_val(&**key) as u64).sum()
}

/// Takes what a walk has found.
fn tally(search: &Search, judge: &mut Judge, walked: &mut Walked) -> Result<Tally> {
    let turn = if search.is_endless() { search.course().1 } else { Symmetry::IDENTITY };
    let placed = |cells: CellSet| cells.cells().map(|(x, y)| turn.apply(x, y)).collect::<CellSet>();
    let mut tally = Tally { count: std::mem::take(&mut walked.count), ..Tally::default() };
    for cells in walked.solutions.drain(..) {
        let objects = judge.objects(&placed(cells))?;
        tally.is_doubtful |= objects.is_empty() && search.is_endless();
        objects.into_iter().for_each(|object| tally.add_object(object, search.goal));
    }
    if let Some((depth, cells)) = walked.partial.take() {
        tally.partial = Some((depth, search.rle(&placed(cells))?));
    }
    Ok(tally)
}
