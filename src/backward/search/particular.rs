//! Questions about particular ancestors: under constraints, all of the sparsest, their forced cells, or a puzzle.

use super::answer::{Ancestor, Ancestry, Status};
use super::list::list;
use super::options::BackOptions;
use crate::backward::constrained::{Hint, find, forced, puzzle};
use crate::backward::problem::{Scope, Target};
use crate::{Budget, Error, Limit, Pattern, Result};

/// A search for one ancestor under no constraints.
type Plain = fn(&Pattern, &BackOptions, &Budget) -> Result<Ancestry>;

/// Answers as [`back_each`](super::back_each) does, with the help of the `plain` search.
pub(super) fn each(
    pattern: &Pattern,
    options: &BackOptions,
    plain: Plain,
    budget: &Budget,
    mut found: impl FnMut(Ancestor) -> Result<()>,
) -> Result<Ancestry> {
    let BackOptions { generations, constraints, fewest, .. } = options;
    let target = match Target::new(pattern, *generations) {
        Ok(target) => target,
        Err(error) => return Ancestry::new(Status::Unknown, None).cut_short(error),
    };
    let compares = options.lists() || *fewest || options.forced || options.clues;
    let margin = target.margin(options.scope).filter(|_| compares || options.scope != Scope::Auto);
    let scope = margin.map_or(options.scope, Scope::Margin);
    let hint = |budget: &Budget| {
        let ancestry = plain(pattern, &BackOptions { generations: *generations, scope, ..Default::default() }, budget)?;
        Ok(match (ancestry.status, ancestry.ancestors.first()) {
            (Status::Found, Some(ancestor)) => Hint::Ancestor(target.locate(&ancestor.pattern)?),
            (Status::None, _) => Hint::None,
            _ => Hint::Unknown,
        })
    };
    let mut chosen = match find(&target, scope, constraints, *fewest, &hint, budget) {
        Ok(Some(chosen)) => chosen,
        Ok(None) => return Ok(Ancestry::new(Status::None, margin)),
        Err(error) => return Ancestry::new(Status::Unknown, margin).cut_short(error),
    };
    let needed = target.is_open(scope).then(|| target.overhang(&chosen.problem, chosen.live.iter().copied()));
    let mut ancestry = Ancestry { optimal: chosen.optimal, ..Ancestry::new(Status::Found, margin.or(needed)) };
    let mut stop = None;
    if options.clues {
        let made = puzzle(&target, scope, constraints, &chosen, options.seed, budget)?;
        (chosen.live, ancestry.clues, stop) = (made.solution, Some(made.clues), made.stop);
    } else if *fewest && (options.lists() || options.forced) {
        chosen.problem.cap_population(chosen.live.len() as u64);
        stop = (chosen.optimal == Some(false)).then(|| unproved(chosen.live.len(), budget));
    }
    if options.forced && stop.is_none() {
        let (map, stopped) = forced(&target, &chosen.problem, &chosen.live, budget);
        (ancestry.forced, stop) = (Some(map), stopped);
    }
    let listed = found(Ancestor::exact(&target, &chosen.problem, &chosen.live)).and_then(|()| match stop {
        Some(error) => Err(error),
        None if options.lists() => list(&target, &chosen.problem, &chosen.live, options.limit, budget, found),
        None => Ok(()),
    });
    match listed {
        Ok(()) => Ok(ancestry),
        Err(error) => ancestry.cut_short(error),
    }
}

/// Why the ancestors of least population are not known.
fn unproved(population: usize, budget: &Budget) -> Error {
    let limit = budget.check().err().and_then(|error| error.limit()).unwrap_or(Limit::Reach);
    Error::gave_up(limit, format!("one ancestor has {population} live cell(s), but that is not proved the fewest"))
}
