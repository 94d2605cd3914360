//! A pattern some generations on, in one call.

use num_bigint::BigUint;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::universe::{Engine, Universe, bytes};
use crate::pattern::Body;
use crate::{Budget, Pattern, Result};

/// How far [`run`] goes, and by what means.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The number of generations to go on by, up to 2^4096.
    pub generations: BigUint,
    /// The engine.
    pub engine: Engine,
}

/// Where a run ended. It is serialized as the pattern's `generation`, `population` and `bbox`, in decimal strings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The pattern at the end. Its box is the whole board on a finite grid, and otherwise the live cells' bounds.
    pub pattern: Pattern,
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Run", 3)?;
        object.serialize_field("generation", &self.pattern.generation().to_string())?;
        object.serialize_field("population", &self.pattern.population().to_string())?;
        object.serialize_field("bbox", &self.pattern.bounds())?;
        object.end()
    }
}

/// Runs `pattern` forward. If the budget runs out, the error says how far the run had come.
///
/// ```
/// use efil::forward::{RunOptions, parse_generations, run};
/// let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// let glider = efil::Pattern::from_fn(3, 3, |x, y| Some(cells.contains(&(x, y))))?;
/// let mut options = RunOptions::default();
/// options.generations = parse_generations("4e30")?;
/// let end = run(&glider, &options, &efil::Budget::default())?.pattern;
/// assert_eq!(end.bounds().unwrap().x, 10u128.pow(30).into());
/// # Ok::<(), efil::Error>(())
/// ```
pub fn run(pattern: &Pattern, options: &RunOptions, budget: &Budget) -> Result<Run> {
    let mut universe = Universe::new(pattern)?.with_engine(options.engine)?;
    if options.generations == BigUint::ZERO && matches!(pattern.body(), Body::Cells(_)) {
        // Only the box can change, and if it does not, the cells need not be copied.
        if pattern.grid().is_plane() && pattern.bounds().as_ref() == Some(pattern.frame()) {
            return Ok(Run { pattern: pattern.clone() });
        }
        return Ok(Run { pattern: pattern.with_cells(pattern.cells_on_board()?, &pattern.board_origin()) });
    }
    let held = if pattern.grid().is_plane() { bytes(pattern) } else { 0 };
    let budget = budget.clone().with_memory(budget.memory().saturating_sub(held));
    universe.advance_to(&(pattern.generation() + &options.generations), &budget)?;
    Ok(Run { pattern: universe.into_pattern() })
}

#[cfg(test)]
mod tests;
