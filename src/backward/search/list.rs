//! Lists ancestors, once one is known.

use std::ops::ControlFlow;

use crate::backward::problem::{CellSet, Problem};
use crate::backward::solve::sat::for_each_ancestor;
use crate::{Budget, Error, Limit, Result};

/// Lists the ancestors other than `first`, up to `limit` with it.
pub(super) fn list(
    problem: &Problem,
    first: &CellSet,
    limit: Option<u64>,
    budget: &Budget,
    mut found: impl FnMut(CellSet) -> Result<()>,
) -> Result<()> {
    let mut count = 1;
    if limit == Some(count) {
        return Ok(());
    }
    let flow = for_each_ancestor(problem, Some(&problem.sites_of(first)), budget, |live| {
        count += 1;
        budget.progress("ancestors", count, limit);
        match found(problem.cells_of(live)) {
            Ok(()) if limit != Some(count) => ControlFlow::Continue(()),
            ended => ControlFlow::Break(ended),
        }
    });
    flow.and_then(|flow| flow.break_value().unwrap_or(Ok(()))).map_err(|error| match error {
        Error::GaveUp { limit: Limit::Memory, ref known } => {
            Error::gave_up(Limit::Memory, format!("{known}; the list is incomplete at {count} ancestor(s)"))
        }
        other => other.knowing(format_args!("the list is incomplete at {count} ancestor(s)")),
    })
}
