//! The one way to learn that a call gave up: an [`Error::GaveUp`], from the call or from its partial result.

use crate::backward::{Ancestry, Eden, Estimate, Found};
use crate::error::{Error, Limit, Result};
use crate::forward::{Census, Survey, Trace};

/// A result that is worth having even if its call gave up, so that the call returns it and does not fail.
///
/// ```
/// use efil::forward::{TraceOptions, trace};
/// use efil::{Budget, Limit, Partial};
///
/// let mut options = TraceOptions::default();
/// options.max_generations = Some(100);
/// let found = trace(&efil::format::load("acorn", &Default::default())?, &options, &Budget::default())?;
/// assert_eq!(found.final_generation, 100);
/// assert_eq!(found.finished().unwrap_err().limit(), Some(Limit::Reach));
/// # Ok::<(), efil::Error>(())
/// ```
pub trait Partial {
    /// Fails with [`Error::GaveUp`], which says what is known, if a limit cut the work short.
    fn finished(&self) -> Result<()>;
}

fn unless(limit: Option<Limit>, known: impl FnOnce() -> String) -> Result<()> {
    limit.map_or(Ok(()), |limit| Err(Error::gave_up(limit, known())))
}

impl Partial for Trace {
    fn finished(&self) -> Result<()> {
        unless(self.gave_up, || self.known())
    }
}

impl Partial for Census {
    fn finished(&self) -> Result<()> {
        unless(self.gave_up, || self.known.clone())
    }
}

impl Partial for Survey {
    fn finished(&self) -> Result<()> {
        unless(self.gave_up, || format!("the result covers only {} seeds", self.seeds))
    }
}

impl Partial for Estimate {
    fn finished(&self) -> Result<()> {
        unless(self.gave_up, || self.known.clone().unwrap_or_default())
    }
}

impl Partial for Ancestry {
    fn finished(&self) -> Result<()> {
        unless(self.gave_up, || self.known.clone().unwrap_or_default())
    }
}

impl Partial for Found {
    fn finished(&self) -> Result<()> {
        unless(self.gave_up, || self.known.clone().unwrap_or_default())
    }
}

impl Partial for Eden {
    fn finished(&self) -> Result<()> {
        unless(self.gave_up, || self.known.clone().unwrap_or_default())
    }
}
