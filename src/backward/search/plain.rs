//! Questions under no constraints: any ancestor, a list of them, the sparsest, or the nearest miss.

use super::answer::{Ancestor, Ancestry, Status};
use super::find::{Finding, find, sites_of};
use super::giant::{self, Outcome};
use super::list::list;
use super::options::BackOptions;
use crate::backward::problem::{Scope, Target};
use crate::{Budget, Error, Pattern, Result};

/// Answers as [`back_each`](super::back_each) does.
pub(super) fn each(
    pattern: &Pattern,
    options: &BackOptions,
    budget: &Budget,
    mut found: impl FnMut(Ancestor) -> Result<()>,
) -> Result<Ancestry> {
    let unknown = |margin, error| Ancestry::new(Status::Unknown, margin).cut_short(error);
    let is_any_size = options.scope == Scope::Auto && !options.lists() && !options.fewest;
    if is_any_size && giant::is_giant(pattern) {
        match giant::find(pattern, options.generations, budget) {
            Outcome::Found(ancestor) => {
                let ancestry = Ancestry::new(Status::Found, giant::overhang(pattern, &ancestor.pattern));
                return ended(ancestry, found(ancestor));
            }
            // A near miss needs the cells.
            _ if options.closest => {}
            Outcome::Orphan(_) => return Ok(Ancestry::new(Status::None, None)),
            Outcome::GaveUp(error, deepest) => return Ok(Ancestry { deepest, ..unknown(None, error)? }),
        }
    }
    let target = match Target::new(pattern, options.generations) {
        Ok(target) => target,
        Err(error) => return unknown(None, error),
    };
    let margin = target.margin(options.scope).filter(|_| !is_any_size);
    let scope = margin.map_or(options.scope, Scope::Margin);
    let search = || {
        let listing = options.lists().then(|| target.problem(scope, budget)).transpose()?;
        Ok::<_, Error>((listing, find(&target, scope, options, budget)?))
    };
    let (listing, ancestor, cells, optimal) = match search() {
        Ok((listing, Finding::Answer(ancestor, cells, optimal))) => (listing, ancestor, cells, optimal),
        Ok((_, Finding::Refuted(_))) => return Ok(Ancestry::new(Status::None, margin)),
        Ok((_, Finding::GaveUp(error, deepest))) => return Ok(Ancestry { deepest, ..unknown(margin, error)? }),
        Err(error) => return unknown(margin, error),
    };
    let status = if ancestor.mismatches == 0 { Status::Found } else { Status::Closest };
    let needed = (is_any_size && !target.is_bounded()).then(|| target.overhang_of(cells.bounds().unwrap_or_default()));
    let listed = found(ancestor).and_then(|()| match listing {
        Some(problem) => list(&target, &problem, &sites_of(&problem, &cells), options.limit, budget, found),
        None => Ok(()),
    });
    ended(Ancestry { optimal, ..Ancestry::new(status, margin.or(needed)) }, listed)
}

fn ended(ancestry: Ancestry, listed: Result<()>) -> Result<Ancestry> {
    match listed {
        Ok(()) => Ok(ancestry),
        Err(error) => ancestry.cut_short(error),
    }
}
