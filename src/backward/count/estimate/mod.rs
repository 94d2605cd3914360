//! About how many parents a pattern has, on a board of any size.
//!
//! Belief propagation gives a first figure with no error bar, and sequential Monte Carlo sweeps correct it.
//!
//! | File | Job |
//! |---|---|
//! | `factors`, `order` | Beliefs as tables of lookahead weights; an order of cells as look-ups in them |
//! | `beam`, `history` | One sweep, whose total is right on average; the paths that it took |
//! | `statistics` | The mean and spread of independent sweeps |
//! | `tiling`, `whole`, `tiled` | Orders of cells; sweeps over a whole board; sweeps over each tile of a large one |
//! | `solver`, `draw` | The SAT solver, for repairs and proofs; a random parent of any board |
//! | `rounds` | Which of these to use, and for how long |
//! | `answer`, `chances` | What is handed out |

mod answer;
mod beam;
mod chances;
mod draw;
mod factors;
mod history;
mod order;
mod rounds;
mod solver;
mod statistics;
mod tiled;
mod tiling;
mod whole;

pub use answer::{Estimate, EstimateStatus};
pub use chances::Chances;
pub(super) use draw::{Draw, Drawer};
use rounds::{Estimator, Known};
pub(super) use statistics::each;

use crate::backward::problem::{Constraints, Scope, Target};
use crate::{Budget, Error, Limit, Pattern, Result};

/// What [`estimate`] is asked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EstimateOptions {
    /// Where parents may lie on the plane. The default is a margin of 1.
    pub scope: Scope,
    /// Cells that a parent must have, as in [`Constraints::given`].
    pub given: Option<Pattern>,
    /// The same seed gives the same estimate on any number of threads, unless a deadline or a cancellation ends it.
    pub seed: u64,
    /// Whether to work out [`Estimate::chances`] too. The estimate is the same either way.
    pub map: bool,
}

/// Estimates how many patterns step to `pattern`, on a board of any size.
///
/// Without a timeout it works for a few seconds, or on a large board in proportion to the area. With one it goes on
/// narrowing the interval until the time is up. Running out of budget is not an error: the result holds what was
/// known by then.
///
/// ```
/// use efil::backward::{EstimateOptions, estimate};
/// use efil::{Budget, Grid, Pattern};
///
/// let empty = Pattern::from_fn(5, 5, |_, _| Some(false))?.with_grid(Grid::torus(5, 5)?)?;
/// let parents = estimate(&empty, &EstimateOptions::default(), &Budget::default())?;
/// assert!((parents.log10.unwrap() - 1_061_707f64.log10()).abs() < 0.05);
/// # Ok::<(), efil::Error>(())
/// ```
pub fn estimate(pattern: &Pattern, options: &EstimateOptions, budget: &Budget) -> Result<Estimate> {
    let mut estimate = Estimate::new(EstimateStatus::Unknown, None);
    match fill(&mut estimate, pattern, options, budget) {
        Ok(()) => Ok(estimate),
        // A timeout says how long to work, so reaching it with an estimate in hand is no failure.
        Err(error) if error.limit() == Some(Limit::Time) && estimate.log10.is_some() => Ok(estimate),
        Err(Error::GaveUp { limit, known }) => {
            let known = if estimate.log10.is_some() { "more time would narrow the interval".into() } else { known };
            Ok(Estimate { gave_up: Some(limit), known: Some(known), ..estimate })
        }
        Err(error) => Err(error),
    }
}

fn fill(estimate: &mut Estimate, pattern: &Pattern, options: &EstimateOptions, budget: &Budget) -> Result<()> {
    let target = Target::new(pattern, 1)?;
    estimate.margin = target.margin(options.scope);
    let constraints = Constraints { given: options.given.clone(), ..Constraints::default() };
    let problem = constraints.pose(&target, options.scope, budget)?;
    let mut estimator = Estimator::new(options, budget);
    let outcome = budget.install(|| estimator.run(&problem));
    match estimator.known {
        Known::Nothing => {}
        Known::NoParent => estimate.status = EstimateStatus::None,
        Known::Count(interval) => {
            let chances = estimator.chances.map(|chances| Chances::new(&target, &problem, &chances));
            *estimate = Estimate { chances, ..Estimate::of(interval, estimate.margin) };
        }
    }
    outcome
}

#[cfg(test)]
mod tests;
