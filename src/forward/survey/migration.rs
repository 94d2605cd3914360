//! Bringing a stored survey of an earlier version up to date.
//!
//! Versions 1 and 2 took a peak only up to the lifespan, made other `C2_2` soups than Catagolue's from seeds that start
//! with `l_`, and counted a group of islands that they could not divide as one object. Their seeds have
//! neither `settled` nor `growth`.

use super::answer::Survey;
use super::options::{Rank, Seeds};
use super::question::VERSION;
use super::seed_set::SeedSet;
use crate::forward::census::census;
use crate::forward::trace::{Goal, Trace};
use crate::pattern::soup::SoupSymmetry;
use crate::{Budget, Limit, Result, format};

/// What `stored` would be if it were made now, or `None` if that takes running all its seeds again.
pub(super) fn updated(mut stored: Survey, has_rows: bool, budget: &Budget) -> Result<Option<Survey>> {
    let (question, seeds) = (stored.question.clone(), SeedSet::new(&stored.question)?);
    if question.version == VERSION {
        return Ok(Some(stored));
    }
    let symmetry: SoupSymmetry = question.symmetry.as_deref().map(str::parse).transpose()?.unwrap_or_default();
    if matches!(&question.seeds, Seeds::Soups { seed, .. } if symmetry.is_untransposed(seed)) {
        return Ok(None);
    }
    if let Goal::Generation(_) = question.until {
        return Ok(Some(stored));
    }
    // Any seed's peak may have been too low, so any may belong in a table of peaks.
    if has_rows || (question.rank == Rank::Peak && question.top > 0) {
        return Ok(None);
    }
    for find in stored.census.iter().flatten() {
        let code = format::Input::Bytes(find.apgcode.as_deref().unwrap_or_default().as_bytes());
        let Ok(object) = format::open(code, &Default::default(), budget) else {
            return Ok(None);
        };
        if census(&object.with_rule(seeds.rule), &Default::default(), &budget.quiet())?.gave_up.is_some() {
            return budget.check().map(|()| None);
        }
    }
    for seed in &mut stored.top {
        seed.trace = seeds.trace(seed.index, question.until.relaxed(), budget)?;
    }
    for seed in &mut stored.unsettled_seeds {
        let trace = seeds.trace(seed.index, question.until, budget)?;
        if trace.growth.is_some() {
            seed.trace = Trace { gave_up: Some(Limit::Reach), ..trace };
        }
    }
    Ok(Some(stored))
}
