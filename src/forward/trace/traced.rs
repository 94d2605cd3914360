//! What a trace needs of a running pattern, whatever its grid.

use super::answer::Trace;
use super::envelope::Island;
use super::fate::Forecast;
use super::growth::Machinery;
use super::history::RecentPopulations;
use crate::pattern::Cells;
use crate::{Budget, Pattern, Result};

/// What is left of a trace.
#[derive(Clone, Copy)]
pub(crate) struct Remaining {
    /// The generations left to the goal, at least 1.
    pub most: u64,
    /// Whether the pattern's future is the question, or only a short cut.
    pub needs_proof: bool,
}

/// What a pattern was found to consist of. Cells count from its [`Pattern::board_origin`].
pub(crate) enum Remains {
    Unknown,
    /// Periodic parts that never meet.
    Islands(Vec<Island>),
    /// Cells that come back as a whole after `period`, moved by `shift`.
    Whole {
        cells: Cells,
        period: u64,
        shift: (i64, i64),
    },
    Growing(Machinery),
}

pub(crate) trait Traced {
    fn population(&self) -> u64;

    /// Whether the grid is endless in some direction.
    fn has_room_to_grow(&self) -> bool {
        true
    }

    /// Adds some generations to `history`, and returns the population's future once that is proved.
    fn run(
        &mut self,
        history: &mut RecentPopulations,
        remaining: Remaining,
        budget: &Budget,
    ) -> Result<Option<Forecast>>;

    /// Completes a `trace` of `pattern` that has a lifespan or growth, with what it says of the cells.
    fn finish(self: Box<Self>, pattern: &Pattern, trace: &mut Trace, budget: &Budget) -> Result<Remains>;
}
