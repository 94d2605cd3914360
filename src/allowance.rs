//! Limits on work, which unlike limits on time give the same answer on every run and machine.
//!
//! Work is counted in ticks. Each algorithm charges for its steps so that a tick takes roughly a microsecond.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The ticks that one task may spend. What it spends is also charged to the task that it is part of.
pub(crate) struct Allowance {
    most: AtomicU64,
    spent: AtomicU64,
    outer: Option<Arc<Allowance>>,
}

impl Allowance {
    pub fn new(most: u64, outer: Option<Arc<Allowance>>) -> Self {
        Self { most: most.into(), spent: 0.into(), outer }
    }

    fn chain(&self) -> impl Iterator<Item = &Allowance> {
        std::iter::successors(Some(self), |allowance| allowance.outer.as_deref())
    }

    pub fn spend(&self, ticks: u64) {
        self.chain().for_each(|allowance| _ = allowance.spent.fetch_add(ticks, Relaxed));
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub fn left(&self) -> u64 {
        self.chain().map(|each| each.most.load(Relaxed).saturating_sub(each.spent())).fold(u64::MAX, u64::min)
    }

    pub fn withdraw(&self) {
        self.most.store(0, Relaxed);
    }
}
