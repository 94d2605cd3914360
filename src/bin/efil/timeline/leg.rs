//! The slow part of moving through time, which owns all that it needs and so can run on any thread.

use std::time::Duration;

use efil::backward::{self, Ancestry, BackOptions, Status};
use efil::forward::Universe;
use efil::{BigInt, Budget, Limit, Pattern, Result};

/// How long the past on show is tried for ancestors of its own, before another is looked for.
const LOYALTY: Duration = Duration::from_millis(400);

/// A universe, and where it is on the timeline.
pub struct Runner {
    universe: Universe,
    /// What the timeline's generations are ahead of the universe's own.
    lead: BigInt,
}

impl Runner {
    pub fn new(pattern: &Pattern, generation: &BigInt) -> Result<Runner> {
        let universe = Universe::new(pattern)?;
        Ok(Runner { lead: generation - BigInt::from(universe.generation()), universe })
    }

    pub fn generation(&self) -> BigInt {
        BigInt::from(self.universe.generation()) + &self.lead
    }
}

/// An ancestor of the timeline's start.
#[derive(Clone)]
pub struct Past {
    pub ancestor: Pattern,
    pub depth: usize,
}

pub enum Leg {
    Run { runner: Box<Runner>, to: BigInt },
    Search { start: Box<Pattern>, known: Option<Box<Past>>, depth: usize },
}

/// What a leg brings back, even if it stopped short.
pub enum Arrival {
    Ran { runner: Box<Runner>, reached: Result<Pattern> },
    Searched { deepest: Option<Past>, ending: Result<Ending> },
}

/// How a move through time ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Reached,
    /// It is proved that the start has no ancestor so deep.
    NoAncestor,
    /// The search stopped with neither an ancestor so deep nor a proof.
    Undecided(Limit),
}

impl Leg {
    pub fn travel(self, budget: &Budget) -> Arrival {
        match self {
            Leg::Run { mut runner, to } => {
                let ran = runner.universe.advance_to((to - &runner.lead).magnitude(), budget);
                Arrival::Ran { reached: ran.map(|()| runner.universe.snapshot()), runner }
            }
            Leg::Search { start, known, depth } => known
                .and_then(|known| deepen(&known, depth, budget))
                .unwrap_or_else(|| conclude(ancestry(&start, depth, budget), depth)),
        }
    }
}

fn ancestry(pattern: &Pattern, depth: usize, budget: &Budget) -> Result<Ancestry> {
    let mut options = BackOptions::default();
    options.generations = depth;
    backward::back(pattern, &options, budget)
}

/// Keeps the ancestors that the user has seen, if they go further back. That they do not says nothing of the start.
fn deepen(known: &Past, depth: usize, budget: &Budget) -> Option<Arrival> {
    let brief = budget.clone().with_timeout(LOYALTY).with_progress(|_| {});
    let found = ancestry(&known.ancestor, depth - known.depth, &brief).ok()?.ancestors.pop()?;
    Some(Arrival::Searched { deepest: Some(Past { ancestor: found.pattern, depth }), ending: Ok(Ending::Reached) })
}

fn conclude(ancestry: Result<Ancestry>, depth: usize) -> Arrival {
    let mut ancestry = match ancestry {
        Ok(ancestry) => ancestry,
        Err(error) => return Arrival::Searched { deepest: None, ending: Err(error) },
    };
    let found = ancestry.ancestors.pop().map(|found| Past { ancestor: found.pattern, depth });
    let partial = ancestry.deepest.map(|found| Past { ancestor: found.ancestor.pattern, depth: found.generations });
    let ending = match ancestry.status {
        Status::Found => Ending::Reached,
        Status::None => Ending::NoAncestor,
        _ => Ending::Undecided(ancestry.gave_up.unwrap_or(Limit::Reach)),
    };
    Arrival::Searched { deepest: found.or(partial), ending: Ok(ending) }
}
