//! Random parents, as answers to a search.

use super::answer::{Ancestor, Ancestry, Status};
use super::options::BackOptions;
use crate::backward::count::draw_each;
use crate::backward::problem::Target;
use crate::{Budget, Error, Limit, Pattern, Result};

/// Hands each parent that is drawn to `found`.
pub(super) fn each(
    pattern: &Pattern,
    options: &BackOptions,
    budget: &Budget,
    mut found: impl FnMut(Ancestor) -> Result<()>,
) -> Result<Ancestry> {
    check(options)?;
    let (mut margin, mut uniform, mut drawn) = (None, None, 0u64);
    let outcome = Target::new(pattern, 1).and_then(|target| {
        margin = target.margin(options.scope);
        let problem = options.constraints.pose(&target, options.scope, budget)?;
        draw_each(&problem, options.limit.unwrap_or(1), options.seed, budget, &mut |live, uniformity| {
            assert!(problem.admits(live), "a drawn parent differs from the given cells");
            (uniform, drawn) = (Some(uniformity), drawn + 1);
            found(Ancestor::exact(&target, &problem, live))
        })
    });
    let ancestry =
        |otherwise| Ancestry { uniform, ..Ancestry::new(if drawn > 0 { Status::Found } else { otherwise }, margin) };
    match outcome {
        Ok(()) => Ok(ancestry(Status::None)),
        Err(error) if matches!(error.limit(), Some(Limit::Time | Limit::Interrupted)) => {
            ancestry(Status::Unknown).cut_short(error.knowing(format_args!("{drawn} parent(s) drawn")))
        }
        Err(error) => ancestry(Status::Unknown).cut_short(error),
    }
}

fn check(options: &BackOptions) -> Result<()> {
    let constraints = &options.constraints;
    if options.generations != 1 {
        Err(Error::invalid("random ancestors are drawn only one generation back"))
    } else if options.all || options.fewest || options.closest || options.forced || options.clues {
        Err(Error::invalid("random parents cannot also be all, the fewest, the closest, forced cells or clues"))
    } else if constraints.group().is_some() || constraints.max_population.or(constraints.max_overlap).is_some() {
        Err(Error::invalid(
            "random parents can keep given cells, but not a symmetry or a limit on population or overlap",
        ))
    } else {
        Ok(())
    }
}
