//! What a timeline cannot work out again, in the form in which the page stores it.

use serde::{Deserialize, Serialize};

use crate::forward::Universe;
use crate::{Budget, Error, Pattern, Result};

const VERSION: u32 = 1;

/// A start and its deepest known ancestor. Every other generation comes back by running.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct History {
    /// The pattern that the user made.
    pub start: Pattern,
    /// The deepest ancestor found.
    pub past: Option<Past>,
}

/// An ancestor of a timeline's start.
#[derive(Clone, Debug)]
pub struct Past {
    /// Its cells.
    pub ancestor: Pattern,
    /// How many generations before the start it is, from 1.
    pub depth: usize,
}

impl Past {
    /// What the ancestor becomes at the start's generation.
    pub fn descendant(&self, budget: &Budget) -> Result<Pattern> {
        let mut universe = Universe::new(&self.ancestor)?;
        // A search has found it, which is far more work, and it is wanted even if that used up the time.
        universe.advance(self.depth as u64, &budget.overtime(u64::MAX))?;
        Ok(universe.into_pattern())
    }

    /// Whether it becomes exactly `start`, but for unspecified cells. One that was found for a window may not.
    pub fn leads_to(&self, start: &Pattern, budget: &Budget) -> Result<bool> {
        let corner = start.frame();
        let free =
            Pattern::from_cells(start.unspecified_cells().into_iter().map(|(x, y)| (&corner.x + x, &corner.y + y)))?;
        Ok(self.descendant(budget)?.difference(&free)?.same_cells(&start.difference(&free)?))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    start: Pattern,
    past: Option<(Pattern, u16)>,
}

impl From<History> for Stored {
    fn from(History { start, past }: History) -> Stored {
        let past = past.map(|past| (past.ancestor, past.depth.try_into().expect("no search goes so deep")));
        Stored { version: VERSION, start, past }
    }
}

impl TryFrom<Stored> for History {
    type Error = Error;

    fn try_from(Stored { version, start, past }: Stored) -> Result<History> {
        if version != VERSION {
            return Err(Error::input(format!("this history has version {version}, and efil reads version {VERSION}")));
        }
        let past = past.filter(|past| past.1 > 0).map(|(ancestor, depth)| Past { ancestor, depth: depth.into() });
        Ok(History { start, past })
    }
}
