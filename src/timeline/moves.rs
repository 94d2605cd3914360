//! The slow part of a move through time, which owns all that it needs and so can run on any thread.

use super::history::{History, Past};
use crate::backward::{self, Ancestry, BackOptions, Status};
use crate::forward::Universe;
use crate::{BigInt, Budget, Partial, Pattern, Result};

/// The ticks for which the past on show is tried for ancestors of its own, before another past is looked for.
/// It is about as long as a user waits without noticing.
const DEEPENING_WORK: u64 = 400_000;

/// A universe, and where it is on the timeline.
pub(super) struct Runner {
    universe: Universe,
    /// The timeline's generation less the universe's own.
    offset: BigInt,
}

impl Runner {
    pub fn new(pattern: &Pattern, generation: &BigInt) -> Result<Runner> {
        let universe = Universe::new(pattern)?;
        Ok(Runner { offset: generation - BigInt::from(universe.generation()), universe })
    }

    pub fn generation(&self) -> BigInt {
        BigInt::from(self.universe.generation()) + &self.offset
    }
}

/// The work that reaches a generation which a timeline does not hold.
pub struct Move(pub(super) Box<Work>);

pub(super) enum Work {
    Run { runner: Runner, to: BigInt },
    Search { history: History, depth: usize },
}

/// What a [`Move`] achieved, even if it stopped short.
pub struct Moved(pub(super) Box<Done>);

#[expect(clippy::large_enum_variant, reason = "it is boxed whole")]
pub(super) enum Done {
    Ran { runner: Runner, reached: Result<Pattern> },
    Searched { deepest: Option<Past>, ending: Result<Ending> },
}

/// How a move ended, if it did not give up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The generation that was asked for is on show.
    Reached,
    /// It is proved that the start has no ancestor so many generations back.
    NoAncestor(usize),
}

impl Move {
    /// Whether it looks for an ancestor, and does not run forward.
    pub fn is_search(&self) -> bool {
        matches!(*self.0, Work::Search { .. })
    }

    /// Does the work.
    pub fn run(self, budget: &Budget) -> Moved {
        Moved(Box::new(match *self.0 {
            Work::Run { mut runner, to } => {
                let ran = runner.universe.advance_to((to - &runner.offset).magnitude(), budget);
                Done::Ran { reached: ran.map(|()| runner.universe.snapshot()), runner }
            }
            Work::Search { history, depth } => match history.past.and_then(|known| deepen(&known, depth, budget)) {
                Some(past) => Done::Searched { deepest: Some(past), ending: Ok(Ending::Reached) },
                None => search(&history.start, depth, budget),
            },
        }))
    }
}

fn ancestry(pattern: &Pattern, generations: usize, budget: &Budget) -> Result<Ancestry> {
    backward::back(pattern, &BackOptions { generations, ..BackOptions::default() }, budget)
}

/// Keeps the ancestors that the user has seen, if they go further back. That they do not says nothing of the start.
fn deepen(known: &Past, depth: usize, budget: &Budget) -> Option<Past> {
    let found = ancestry(&known.ancestor, depth - known.depth, &budget.quiet().with_work(DEEPENING_WORK));
    Some(Past { ancestor: found.ok()?.ancestors.pop()?.pattern, depth })
}

fn search(start: &Pattern, depth: usize, budget: &Budget) -> Done {
    let mut ancestry = match ancestry(start, depth, budget) {
        Ok(ancestry) => ancestry,
        Err(error) => return Done::Searched { deepest: None, ending: Err(error) },
    };
    let ending = match ancestry.status {
        Status::None => Ok(Ending::NoAncestor(depth)),
        _ => ancestry.finished().map(|()| Ending::Reached),
    };
    let found = ancestry.ancestors.pop().map(|found| Past { ancestor: found.pattern, depth });
    let partial = ancestry.deepest.map(|found| Past { ancestor: found.ancestor.pattern, depth: found.generations });
    Done::Searched { deepest: found.or(partial), ending }
}
