//! Tables that depend only on the rule. A search needs each thousands of times, so those of recent rules are kept.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Rule;

const MOST_RULES: usize = 32;

pub(super) struct PerRule<T>(Mutex<VecDeque<(Rule, Arc<T>)>>);

impl<T> PerRule<T> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(VecDeque::new()))
    }

    pub(super) fn get(&self, rule: Rule, build: impl FnOnce() -> T) -> Arc<T> {
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = tables.iter().position(|(known, _)| *known == rule).unwrap_or_else(|| {
            tables.truncate(MOST_RULES - 1);
            tables.push_front((rule, Arc::new(build())));
            0
        });
        Arc::clone(&tables[index].1)
    }
}
