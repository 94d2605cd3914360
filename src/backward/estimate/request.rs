//! The library's entry to estimating.

use super::answer::{Estimate, EstimateStatus};
use super::chances::Chances;
use super::course::{Findings, Verdict};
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
/// narrowing the interval until the time is nearly up. Running out of budget is not an error: the result holds what
/// was known by then.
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
    let mut findings = Findings::new(options.seed, options.map);
    let outcome = budget.install(|| findings.gather(&problem, budget));
    match findings.verdict {
        Verdict::Open => {}
        Verdict::NoParent => estimate.status = EstimateStatus::None,
        Verdict::Read(reading) => {
            let chances = findings.chances.map(|chances| Chances::new(&target, &problem, &chances));
            *estimate = Estimate { chances, ..Estimate::of(reading, estimate.margin) };
        }
    }
    outcome
}
