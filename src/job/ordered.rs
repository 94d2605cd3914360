//! Numbered pieces of work done on several threads, and taken in order.

use std::any::Any;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::error::Result;

/// How far each thread may run ahead of a slow piece, which bounds the results held back.
const LEAD: u64 = 256;

/// Calls `take(piece, result)` for pieces 0 to `count` in order, until anything fails.
///
/// Each thread makes its own worker with `start`, from its share of the budget. If the system refuses threads, fewer
/// do the work.
pub(crate) fn in_order<T: Send + 'static, Worker: FnMut(u64) -> Result<T>>(
    count: u64,
    budget: &Budget,
    start: impl Fn(Budget) -> Worker + Sync,
    mut take: impl FnMut(u64, T) -> Result<()>,
) -> Result<()> {
    let start = |share| -> AnyWorker<'_> {
        let mut work = start(share);
        Box::new(move |piece| Ok(Box::new(work(piece)?)))
    };
    any_in_order(count, budget, &start, &mut |piece, result| take(piece, *result.downcast().expect("it is a T")))
}

type AnyWorker<'a> = Box<dyn FnMut(u64) -> Result<Box<dyn Any + Send>> + 'a>;

/// Threads and channels take long to compile, so all jobs share this one copy.
fn any_in_order<'a>(
    count: u64,
    budget: &Budget,
    start: &(dyn Fn(Budget) -> AnyWorker<'a> + Sync),
    take: &mut dyn FnMut(u64, Box<dyn Any + Send>) -> Result<()>,
) -> Result<()> {
    let threads = (budget.threads() as u64).min(count).max(1);
    let start = || start(budget.quiet().with_memory(budget.memory() / threads).with_threads(1));
    // Pieces below `allowed` may be started. It drops to 0 to end the work.
    let (next, allowed) = (AtomicU64::new(0), AtomicU64::new(LEAD * threads));
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        let spawn = |sender: mpsc::Sender<_>| {
            let (start, next, allowed) = (&start, &next, &allowed);
            thread::Builder::new()
                .spawn_scoped(scope, move || {
                    let mut work = start();
                    for piece in
                        std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&piece| piece < count)
                    {
                        while (1..=piece).contains(&allowed.load(Relaxed)) {
                            thread::sleep(Duration::from_millis(1));
                        }
                        // A panic is passed on, or the others would wait for this piece for ever.
                        let result = panic::AssertUnwindSafe(|| budget.check().and_then(|()| work(piece)));
                        if allowed.load(Relaxed) == 0 || sender.send((piece, panic::catch_unwind(result))).is_err() {
                            return;
                        }
                    }
                })
                .ok()
        };
        let senders = vec![sender; if threads > 1 { threads as usize } else { 0 }];
        if senders.into_iter().map_while(spawn).count() == 0 {
            let mut work = start();
            return (0..count).try_for_each(|piece| take(piece, budget.check().and_then(|()| work(piece))?));
        }
        let _end = EndOnDrop(&allowed);
        let (mut early, mut wanted) = (FxHashMap::default(), 0);
        for (piece, result) in results {
            early.insert(piece, result.unwrap_or_else(|cause| panic::resume_unwind(cause)));
            while let Some(result) = early.remove(&wanted) {
                take(wanted, result?)?;
                wanted += 1;
                allowed.fetch_add(1, Relaxed);
            }
        }
        Ok(())
    })
}

struct EndOnDrop<'a>(&'a AtomicU64);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
