//! A pattern's past and future, as the viewer and the page move through them.
//!
//! The start, its deepest ancestor and edits cannot be worked out again, so they are pinned. Other generations are
//! thinned when there are too many, and come back by running from the nearest earlier one. One universe is kept
//! between moves, so playing forward never starts an engine afresh.
//!
//! A move has three parts, so that a front end can go on answering during the slow one.
//!
//! ```
//! use efil::timeline::{Ending, Timeline};
//!
//! let glider = efil::format::load("glider", &Default::default())?;
//! let mut timeline = Timeline::new(glider, 0.into(), 1 << 20);
//! if let Some(work) = timeline.begin_move(&(-2).into())? {
//!     let moved = work.run(&efil::Budget::default());
//!     assert_eq!(timeline.end_move(moved)?, Ending::Reached);
//! }
//! assert_eq!(*timeline.earliest(), (-2).into());
//! # Ok::<(), efil::Error>(())
//! ```

mod history;
mod moves;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use self::history::{History, Past};
use self::moves::{Done, Runner, Work};
pub use self::moves::{Ending, Move, Moved};
use crate::{BigInt, BigUint, Budget, Pattern, Result};

const MOST_SNAPSHOTS: usize = 1024;
/// Live cells in all snapshots together.
const MOST_CELLS: u64 = 1 << 22;
/// What a live cell takes when it lies far from all others.
const WORST_CELL_BYTES: u64 = 24;

struct Snapshot {
    pattern: Pattern,
    /// A tree's takes a while to add up.
    population: BigUint,
    is_pinned: bool,
}

/// A pattern's generations, of which one is on show.
pub struct Timeline {
    snapshots: BTreeMap<BigInt, Snapshot>,
    /// The earliest generation that the user made. Those before it were found by searching.
    start: BigInt,
    now: BigInt,
    runner: Option<Runner>,
    most_cells: u64,
}

impl Timeline {
    /// A timeline that starts with `pattern` at `generation`, and keeps about `memory` bytes of snapshots at most.
    pub fn new(pattern: Pattern, generation: BigInt, memory: u64) -> Timeline {
        let most_cells = MOST_CELLS.min(memory / WORST_CELL_BYTES);
        let (start, now) = (generation.clone(), generation.clone());
        let mut timeline = Timeline { snapshots: BTreeMap::new(), start, now, runner: None, most_cells };
        timeline.enter(generation, pattern, true);
        timeline
    }

    /// The timeline of a stored history, at generation 0. A past that does not lead to the start is left out.
    pub fn restore(history: History, memory: u64, budget: &Budget) -> Result<Timeline> {
        let mut timeline = Timeline::new(history.start.clone(), BigInt::ZERO, memory);
        if let Some(past) = history.past
            && past.leads_to(&history.start, budget)?
        {
            timeline.precede(past);
            timeline.now = BigInt::ZERO;
        }
        Ok(timeline)
    }

    /// The generation on show, which is negative for the ancestors of generation 0.
    pub fn now(&self) -> &BigInt {
        &self.now
    }

    /// The earliest generation that the user made.
    pub fn start(&self) -> &BigInt {
        &self.start
    }

    /// The generation of the deepest ancestor found, or else the start.
    pub fn earliest(&self) -> &BigInt {
        self.snapshots.keys().next().expect("the start is pinned")
    }

    /// The pattern on show.
    pub fn pattern(&self) -> &Pattern {
        &self.snapshots[&self.now].pattern
    }

    /// Its live cells.
    pub fn population(&self) -> &BigUint {
        &self.snapshots[&self.now].population
    }

    /// The start and its deepest ancestor.
    pub fn history(&self) -> History {
        let (at, depth) = (|generation| self.snapshots[generation].pattern.clone(), self.depth_of(self.earliest()));
        History { start: at(&self.start), past: (depth > 0).then(|| Past { ancestor: at(self.earliest()), depth }) }
    }

    /// Shows a generation if it is held, and otherwise gives the work that reaches it.
    pub fn begin_move(&mut self, generation: &BigInt) -> Result<Option<Move>> {
        let Some((from, snapshot)) = self.snapshots.range(..=generation).next_back() else {
            return Ok(Some(Move(Box::new(Work::Search {
                history: self.history(),
                depth: self.depth_of(generation),
            }))));
        };
        if from == generation {
            self.now = generation.clone();
            return Ok(None);
        }
        let runner = match self.runner.take().filter(|runner| (from..=generation).contains(&&runner.generation())) {
            Some(runner) => runner,
            None => Runner::new(&snapshot.pattern, from)?,
        };
        Ok(Some(Move(Box::new(Work::Run { runner, to: generation.clone() }))))
    }

    /// Shows what a move reached. A search that gave up still shows its deepest ancestor, if that is a new depth.
    pub fn end_move(&mut self, moved: Moved) -> Result<Ending> {
        match *moved.0 {
            Done::Ran { runner, reached } => {
                let generation = runner.generation();
                self.runner = Some(runner);
                self.enter(generation, reached?, false);
                Ok(Ending::Reached)
            }
            Done::Searched { deepest, ending } => {
                if let Some(past) = deepest.filter(|past| past.depth > self.depth_of(self.earliest())) {
                    self.precede(past);
                }
                ending
            }
        }
    }

    /// Shows an ancestor of the start, in place of any others.
    fn precede(&mut self, past: Past) {
        self.snapshots = self.snapshots.split_off(&self.start);
        self.runner.take_if(|runner| runner.generation() <= self.start);
        self.enter(&self.start - past.depth, past.ancestor, true);
    }

    /// Replaces the generation on show, and forgets those that came from it. Up to the start, it forgets all others.
    pub fn edit(&mut self, pattern: Pattern) {
        self.snapshots.split_off(&self.now);
        self.runner = None;
        if self.now <= self.start {
            self.snapshots.clear();
            self.start = self.now.clone();
        }
        self.enter(self.now.clone(), pattern, true);
    }

    fn depth_of(&self, generation: &BigInt) -> usize {
        (&self.start - generation).try_into().unwrap_or(usize::MAX)
    }

    fn enter(&mut self, generation: BigInt, mut pattern: Pattern, is_pinned: bool) {
        // A search would aim at a photograph's greys, and every step here must be exact.
        pattern.tones = None;
        self.snapshots.insert(generation.clone(), Snapshot { population: pattern.population(), pattern, is_pinned });
        self.now = generation;
        // A tree can have any number of cells in little memory, so none counts for more than a share.
        let weight = |snapshot: &Snapshot| u64::try_from(&snapshot.population).unwrap_or(u64::MAX).min(MOST_CELLS / 4);
        let loose = self.snapshots.values().filter(|snapshot| !snapshot.is_pinned);
        if self.snapshots.len() > MOST_SNAPSHOTS || loose.map(weight).sum::<u64>() > self.most_cells {
            let mut keep = true;
            self.snapshots.retain(|generation, snapshot| {
                snapshot.is_pinned || *generation == self.now || {
                    keep = !keep;
                    keep
                }
            });
        }
    }
}
