//! Random ancestors, as answers to a search.

use super::answer::{Ancestor, Ancestry, Status};
use super::options::BackOptions;
use crate::backward::count::draw_each;
use crate::backward::problem::Target;
use crate::{Budget, Error, Limit, Result};

/// Hands each of so many ancestors to `found`, as it is drawn.
pub(super) fn draw(
    target: &Target,
    options: &BackOptions,
    count: u64,
    budget: &Budget,
    ancestry: &mut Ancestry,
    found: &mut dyn FnMut(Ancestor) -> Result<()>,
) -> Result<()> {
    let constraints = &options.constraints;
    if options.fewest {
        return Err(Error::invalid(
            "random ancestors cannot also be the fewest; a bound on the population narrows them",
        ));
    }
    let (problem, mut drawn) = (constraints.pose(target, options.scope, budget)?, 0u64);
    let outcome = draw_each(&problem, count, options.seed, budget, &mut |live, uniformity| {
        (ancestry.status, ancestry.uniform, drawn) = (Status::Found, Some(uniformity), drawn + 1);
        found(Ancestor::exact(target, problem.question(), &problem.cells_of(live)))
    });
    match outcome {
        Ok(()) if drawn == 0 => ancestry.status = Status::None,
        Err(error) if matches!(error.limit(), Some(Limit::Time | Limit::Interrupted)) => {
            return Err(error.knowing(format_args!("{drawn} ancestor(s) drawn")));
        }
        outcome => outcome?,
    }
    Ok(())
}
