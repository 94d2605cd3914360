//! Time, memory, threads, cancellation and progress, for every long call.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::allowance::Allowance;
use crate::error::{Error, Limit, Result, quoted};
use crate::machine;

/// More threads than this are surely a typing error, and would exhaust the system.
const MOST_THREADS: usize = 1024;

const STACK_BYTES: usize = 16 << 20;
/// The address space that a thread reserves: its stack, and an arena of glibc's allocator.
const THREAD_ADDRESS_SPACE: u64 = STACK_BYTES as u64 + (64 << 20);

type Listener = dyn Fn(Progress<'_>) + Send + Sync;

/// What a long call may spend. Clones share one deadline and one cancellation.
///
/// The default has no deadline, all cores, and half of the memory that the machine or its cgroup allows. Under
/// `ulimit -v`, memory and threads are cut to what fits, even if more were asked for.
///
/// ```
/// use std::time::Duration;
/// let budget = efil::Budget::default().with_timeout(Duration::from_secs(10)).with_memory(100 << 20);
/// let handle = budget.clone();
/// handle.cancel();
/// assert!(budget.is_cancelled());
/// ```
#[derive(Clone, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    memory: Option<u64>,
    threads: Option<usize>,
    cancelled: Arc<AtomicBool>,
    allowance: Option<Arc<Allowance>>,
    listener: Option<Arc<Listener>>,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

/// How far a long call has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done, in a few words.
    pub task: &'a str,
    /// The units of work done.
    pub done: u64,
    /// The units of work in all, if known.
    pub total: Option<u64>,
    /// What `done` and `total` count.
    pub unit: Unit,
}

/// What a [`Progress`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Parts of the task, which say nothing of its answer.
    Work,
    /// The depth of the deepest ancestor that a search has found.
    GenerationsBack,
}

impl Budget {
    /// Gives up this long from now, or at an earlier deadline that is already set.
    pub fn with_timeout(mut self, timeout: Duration) -> Budget {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(timeout)).min();
        self
    }

    /// Keeps what a call holds within this many bytes.
    pub fn with_memory(mut self, bytes: u64) -> Budget {
        self.memory = Some(bytes);
        self
    }

    /// Works on this many threads, from 1 to 1024.
    pub fn with_threads(mut self, threads: usize) -> Budget {
        self.threads = Some(threads.clamp(1, MOST_THREADS));
        self.pool = Arc::default();
        self
    }

    /// Reports progress to `listener`, which may be called often and from any thread.
    pub fn with_progress(mut self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Budget {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Makes every call that holds this budget, or a clone of it, stop soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Budget::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Reads an amount of memory such as `100M`, `1.5GiB` or `4096`, as bytes. Units are powers of 1024.
    pub fn parse_memory(text: &str) -> Result<u64> {
        let bytes = parse_size::Config::new().with_binary().parse_size(text.trim()).ok().filter(|&bytes| bytes > 0);
        bytes.ok_or_else(|| Error::invalid(format!("{} is not an amount of memory such as 100M or 2G", quoted(text))))
    }

    /// The same budget with no progress reports, for the parts of a larger task.
    pub(crate) fn quiet(&self) -> Budget {
        Budget { listener: None, ..self.clone() }
    }

    /// The budget for a part of the task, which may spend this many [ticks](crate::allowance) of what is left.
    pub(crate) fn with_work(&self, ticks: u64) -> Budget {
        Budget { allowance: Some(Arc::new(Allowance::new(ticks, self.allowance.clone()))), ..self.clone() }
    }

    /// The same memory and threads for a little work that is wanted even after the time is up, such as finishing an answer.
    pub(crate) fn overtime(&self, ticks: u64) -> Budget {
        Budget { deadline: None, cancelled: Arc::default(), allowance: None, ..self.quiet() }.with_work(ticks)
    }

    pub(crate) fn spend(&self, ticks: u64) {
        self.allowance.iter().for_each(|allowance| allowance.spend(ticks));
    }

    /// The ticks spent since [`Budget::with_work`].
    pub(crate) fn work_done(&self) -> u64 {
        self.allowance.as_ref().map_or(0, |allowance| allowance.spent())
    }

    pub(crate) fn work_left(&self) -> u64 {
        self.allowance.as_ref().map_or(u64::MAX, |allowance| allowance.left())
    }

    /// Ends the part that [`Budget::with_work`] began, on every thread that works on it.
    pub(crate) fn end_work(&self) {
        self.allowance.iter().for_each(|allowance| allowance.withdraw());
    }

    /// Whether [`Budget::check`] would fail.
    pub(crate) fn is_spent(&self) -> bool {
        self.check().is_err()
    }

    /// Fails once the budget is cancelled, or out of time or work. Reads the clock, which takes about 30 ns.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::gave_up(Limit::Interrupted, "no answer yet"))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::gave_up(Limit::Time, "no answer yet"))
        } else if self.work_left() == 0 {
            Err(Error::gave_up(Limit::Reach, "no answer yet"))
        } else {
            Ok(())
        }
    }

    /// The time left, or `None` without a deadline.
    pub(crate) fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The bytes that a call may use.
    pub fn memory(&self) -> u64 {
        let wanted = self.memory.unwrap_or_else(|| *machine::MEMORY / 2);
        machine::ADDRESS_SPACE.map_or(wanted, |space| wanted.min(space / 2))
    }

    pub(crate) fn threads(&self) -> usize {
        let wanted = self.threads.unwrap_or_else(|| *machine::CORES);
        machine::ADDRESS_SPACE
            .map_or(wanted, |space| (space / 3 / THREAD_ADDRESS_SPACE).clamp(1, wanted as u64) as usize)
    }

    /// Fails unless `what`, which takes `bytes`, fits in the budget's memory.
    pub(crate) fn afford(&self, bytes: u64, what: impl Display) -> Result<()> {
        if bytes <= self.memory() {
            return Ok(());
        }
        let known = format!("{what} needs {}, and {} is allowed", Bytes(bytes), Bytes(self.memory()));
        Err(Error::gave_up(Limit::Memory, known))
    }

    /// Runs `work` so that rayon's parallel calls inside it use the budget's threads.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        returning(work, |work| self.on_pool(work))
    }

    fn on_pool(&self, work: &mut (dyn FnMut() + Send)) {
        match self.pool.get_or_init(|| start_pool(self.threads())) {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Like [`Budget::install`], but idle threads stay awake. Waking one can take longer than a generation does,
    /// so this suits work that forks and joins thousands of times a second.
    pub(crate) fn install_awake<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        returning(work, |work| self.on_awake_pool(work))
    }

    fn on_awake_pool(&self, work: &mut (dyn FnMut() + Send)) {
        /// Ends the waiting even if the work panics.
        struct Finish<'a>(&'a AtomicBool);
        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                self.0.store(true, Ordering::Relaxed);
            }
        }
        if self.pool.get().and_then(Option::as_ref).is_some_and(|pool| pool.current_thread_index().is_some()) {
            return work();
        }
        self.on_pool(&mut || {
            let (leader, finished) = (rayon::current_thread_index(), &AtomicBool::new(false));
            rayon::in_place_scope(|scope| {
                scope.spawn_broadcast(move |_, _| {
                    while rayon::current_thread_index() != leader && !finished.load(Ordering::Relaxed) {
                        if rayon::yield_now() == Some(rayon::Yield::Idle) {
                            thread::yield_now();
                        }
                    }
                });
                let _finish = Finish(finished);
                work()
            })
        })
    }

    pub(crate) fn progress(&self, task: &str, done: u64, total: Option<u64>) {
        if let Some(listener) = &self.listener {
            listener(Progress { task, done, total, unit: Unit::Work });
        }
    }

    /// Reports that a search has an ancestor `depth` generations back, of the `wanted`.
    pub(crate) fn progress_in_depth(&self, depth: usize, wanted: usize) {
        if let Some(listener) = &self.listener {
            let (done, total) = (depth as u64, Some(wanted as u64));
            listener(Progress { task: "generations back", done, total, unit: Unit::GenerationsBack });
        }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("remaining", &self.remaining())
            .field("memory", &self.memory())
            .field("threads", &self.threads())
            .finish_non_exhaustive()
    }
}

/// An amount of memory, displayed for people.
pub(crate) struct Bytes(pub u64);

impl Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog2() / 10;
        let unit = ["bytes", "KB", "MB", "GB", "TB", "PB", "EB"][power as usize];
        let amount = self.0 as f64 / 1024f64.powi(power as i32);
        write!(f, "{amount:.*} {unit}", usize::from(power > 0 && amount < 10.0))
    }
}

/// Has `run` do `work`. It sees no type of the caller's, so rayon's code under it is compiled only once.
fn returning<T: Send>(work: impl FnOnce() -> T + Send, run: impl FnOnce(&mut (dyn FnMut() + Send))) -> T {
    let (mut work, mut result) = (Some(work), None);
    run(&mut || result = work.take().map(|work| work()));
    result.expect("the work was done")
}

/// As many of `threads` as the system will start, or else the calling thread alone. `None` if that is in a pool already.
fn start_pool(threads: usize) -> Option<ThreadPool> {
    let builder = |threads| ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let mut fewer = std::iter::successors(Some(threads), |&threads| (threads > 1).then_some(threads / 2));
    fewer.find_map(|threads| builder(threads).build().ok()).or_else(|| builder(1).use_current_thread().build().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_sizes_are_read_in_powers_of_1024() {
        for (text, bytes) in [("100M", 100 << 20), ("1.5 GiB", 3 << 29), ("4096", 4096), ("2kb", 2048)] {
            assert_eq!(Budget::parse_memory(text).unwrap(), bytes);
        }
        for text in ["", "M", "-1G", "0", "12 parsecs", "nan"] {
            assert!(Budget::parse_memory(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_part_spends_from_the_whole() {
        let whole = Budget::default().with_work(10);
        let (part, other) = (whole.with_work(4), whole.with_work(100));
        part.spend(4);
        assert_eq!(part.check().unwrap_err().limit(), Some(Limit::Reach));
        assert_eq!((whole.work_done(), other.work_left()), (4, 6));
        whole.end_work();
        whole.cancel();
        assert!(other.is_spent() && !other.overtime(1).is_spent());
    }

    #[test]
    fn each_limit_is_told_apart() {
        let budget = Budget::default().with_memory(1000);
        assert!(budget.check().is_ok() && budget.afford(1000, "a table").is_ok());
        assert_eq!(budget.afford(1001, "a table").unwrap_err().limit(), Some(Limit::Memory));
        let late = budget.clone().with_timeout(Duration::ZERO).with_timeout(Duration::MAX);
        assert_eq!(late.check().unwrap_err().limit(), Some(Limit::Time));
        budget.cancel();
        assert_eq!(late.check().unwrap_err().limit(), Some(Limit::Interrupted));
    }
}
