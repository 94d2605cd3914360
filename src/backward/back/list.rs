//! Lists ancestors: by the methods that count them where those are quick, and otherwise by the solver.

use super::answer::Ancestor;
use super::options::Goal;
use crate::backward::count::list_each;
use crate::backward::problem::{CellSet, Problem, Site, Target};
use crate::backward::solve::draft::{Draft, Readers};
use crate::backward::solve::sat::for_each_ancestor;
use crate::{Budget, Error, Limit, Result};

/// Hands over the ancestors that `goal` asks for, and returns whether it did.
///
/// If a `first` has been handed over already, the solver lists the others. Otherwise they are listed only if counting is quick.
pub(super) fn list(
    target: &Target,
    problem: &Problem,
    first: Option<&CellSet>,
    goal: Goal,
    budget: &Budget,
    found: &mut dyn FnMut(Ancestor) -> Result<()>,
) -> Result<bool> {
    let (limit, mut count) =
        (if let Goal::Several(limit) = goal { Some(limit) } else { None }, u64::from(first.is_some()));
    // Running sets of cells forward would take most of the time on a small board.
    let readers = Readers::new(problem, budget)?;
    let (mut draft, question) = (Draft::of(problem, &readers, &[]), problem.question());
    let visit = &mut |live: &[Site]| {
        budget.check()?;
        draft.flip(live);
        assert!(draft.is_exact(), "an ancestor does not turn into the target");
        draft.undo();
        let cells = problem.cells_of(live);
        assert!(!question.is_constrained() || question.admits(&cells), "an ancestor breaks a constraint");
        count += 1;
        budget.progress("ancestors", count, limit);
        found(Ancestor::of(target, &cells, problem.generations(), 0)).map(|()| limit != Some(count))
    };
    let is_listed = match first {
        Some(_) if limit == Some(1) => Ok(true),
        Some(first) => for_each_ancestor(problem, Some(&problem.sites_of(first)), budget, visit).map(|_| true),
        None => list_each(problem, limit, budget, visit),
    };
    is_listed.map_err(|error| match error {
        Error::GaveUp { limit: Limit::Memory, ref known } => {
            Error::gave_up(Limit::Memory, format!("{known}; the list is incomplete at {count} ancestor(s)"))
        }
        other => other.knowing(format_args!("the list is incomplete at {count} ancestor(s)")),
    })
}
