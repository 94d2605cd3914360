//! Noticing that a run has come back to an earlier state, by Brent's method.
//!
//! One state is kept, and replaced at intervals that double. Once it lies on the cycle and the interval is long
//! enough, the run meets it again. That takes a small multiple of the cycle's start and length, and no more memory.

/// `S` is what is kept of a state: a copy, or a fingerprint if a match is only a hint.
#[derive(Clone)]
pub(crate) struct CycleFinder<S> {
    /// A state and its generation.
    kept: Option<(S, u64)>,
    /// The age at which it is replaced.
    patience: u64,
}

impl<S> CycleFinder<S> {
    /// A finder that keeps its first state for `patience` generations.
    pub fn new(patience: u64) -> CycleFinder<S> {
        CycleFinder { kept: None, patience }
    }

    /// Looks at the state of generation `now`, which `compare` holds against the kept one, and `keep` copies.
    /// On a match, gives the generations between the two, and what `compare` found.
    ///
    /// If looks are evenly spaced, the first match is after the least multiple of the spacing that the period divides.
    pub fn look<R>(
        &mut self,
        now: u64,
        compare: impl FnOnce(&S) -> Option<R>,
        keep: impl FnOnce() -> S,
    ) -> Option<(u64, R)> {
        if let Some((state, then)) = &self.kept {
            let age = now - then;
            match compare(state) {
                Some(found) => return Some((age, found)),
                None if age < self.patience => return None,
                None => self.forget(),
            }
        }
        self.kept = Some((keep(), now));
        None
    }

    /// Drops the kept state, as after a false hint. The next is kept for twice as long.
    pub fn forget(&mut self) {
        (self.kept, self.patience) = (None, self.patience.saturating_mul(2));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_period_is_found_soon_after_any_lead_in() {
        for (lead, period) in (0..40).flat_map(|lead| (1..40).map(move |period| (lead, period))) {
            let state = |now: u64| if now < lead { now } else { lead + (now - lead) % period };
            let mut finder = CycleFinder::new(1);
            let look = |now| finder.look(now, |&kept| (kept == state(now)).then_some(()), || state(now));
            assert_eq!((0..=3 * (lead + period)).find_map(look), Some((period, ())));
        }
    }
}
