//! Holding a loop of small steps, such as a reader's or a writer's, to a budget.

use std::cell::Cell;

use crate::budget::Budget;
use crate::error::Result;

/// The work between two looks at the budget. A unit is about as long as reading a byte of text.
const STRIDE: usize = 1 << 16;
/// This much work is done even on a spent budget, so that what a call found before it gave up can still be written.
const GRACE: usize = 1 << 22;
/// Less memory than this is lost in what the program itself takes.
const NEGLIGIBLE_BYTES: u64 = 1 << 20;

/// Counts one task's work and memory. It is shared by reference between the task's parts.
pub(crate) struct Meter<'a> {
    budget: Option<&'a Budget>,
    task: &'static str,
    held: Cell<u64>,
    work: Cell<usize>,
    next_look: Cell<usize>,
}

impl<'a> Meter<'a> {
    /// `task` names the work in messages, as in "reading the pattern".
    pub fn new(budget: &'a Budget, task: &'static str) -> Meter<'a> {
        Meter { budget: Some(budget), task, ..Meter::unlimited() }
    }

    /// A meter that never stops anything.
    pub fn unlimited() -> Meter<'a> {
        Meter { budget: None, task: "", held: Cell::new(0), work: Cell::new(0), next_look: Cell::new(STRIDE) }
    }

    /// Fails unless `bytes` fit beside what is held.
    pub fn afford(&self, bytes: u64) -> Result<()> {
        let total = self.held.get().saturating_add(bytes);
        self.budget.filter(|_| total > NEGLIGIBLE_BYTES).map_or(Ok(()), |budget| budget.afford(total, self.task))
    }

    /// Sets `bytes` aside until they are released.
    pub fn hold(&self, bytes: u64) -> Result<()> {
        self.afford(bytes)?;
        self.held.set(self.held.get().saturating_add(bytes));
        Ok(())
    }

    pub fn release(&self, bytes: u64) {
        self.held.set(self.held.get().saturating_sub(bytes));
    }

    /// Counts `work`, and now and then fails if the time is up.
    #[inline]
    pub fn tick(&self, work: usize) -> Result<()> {
        self.tick_using(work, || 0)
    }

    /// Like [`Meter::tick`], for a loop that now takes `bytes` beside what is held.
    #[inline]
    pub fn tick_using(&self, work: usize, bytes: impl FnOnce() -> u64) -> Result<()> {
        let done = self.work.get().saturating_add(work);
        self.work.set(done);
        if done < self.next_look.get() {
            return Ok(());
        }
        self.next_look.set(done.saturating_add(STRIDE));
        self.afford(bytes())?;
        if done > GRACE { self.check() } else { Ok(()) }
    }

    /// Fails if the time is up, however little has been done.
    pub fn check(&self) -> Result<()> {
        self.budget.map_or(Ok(()), Budget::check).map_err(|error| error.knowing(format_args!("still {}", self.task)))
    }

    /// `budget` without the memory that is held.
    pub fn remainder(&self, budget: &Budget) -> Budget {
        let held = self.held.get().saturating_sub(NEGLIGIBLE_BYTES);
        budget.clone().with_memory(budget.memory().saturating_sub(held))
    }
}
