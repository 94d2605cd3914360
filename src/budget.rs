//! Time, memory, threads, cancellation and progress, for every long call.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Limit, Result, quoted};

/// More threads than this are surely a typing error, and would exhaust the system.
const MOST_THREADS: usize = 1024;

type Listener = dyn Fn(Progress<'_>) + Send + Sync;

/// What a long call may spend. Clones share one deadline and one cancellation.
///
/// The default has no deadline, all cores, and half of the memory that the machine or its cgroup allows.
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
    listener: Option<Arc<Listener>>,
    pool: Arc<OnceLock<ThreadPool>>,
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
}

impl Budget {
    /// Gives up this long from now, or at an earlier deadline that is already set.
    pub fn with_timeout(mut self, timeout: Duration) -> Budget {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(timeout)).min();
        self
    }

    /// Keeps the engines' tables within this many bytes.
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
        let lower = text.trim().to_ascii_lowercase();
        let (number, unit) = lower.split_at(lower.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(lower.len()));
        let power = match unit {
            "" | "b" => Some(0),
            "k" | "kb" | "kib" => Some(1),
            "m" | "mb" | "mib" => Some(2),
            "g" | "gb" | "gib" => Some(3),
            "t" | "tb" | "tib" => Some(4),
            _ => None,
        };
        match (number.trim().parse::<f64>(), power) {
            (Ok(number), Some(power)) if number > 0.0 => Ok((number * 1024f64.powi(power)) as u64),
            _ => Err(Error::invalid(format!("{} is not an amount of memory such as 100M or 2G", quoted(text)))),
        }
    }

    /// The same budget with no progress reports, for the parts of a larger task.
    pub(crate) fn quiet(&self) -> Budget {
        Budget { listener: None, ..self.clone() }
    }

    /// Fails once the budget is cancelled or out of time. Reads the clock, which takes about 30 ns.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::gave_up(Limit::Interrupted, "no answer yet"))
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::gave_up(Limit::Time, "no answer yet"))
        } else {
            Ok(())
        }
    }

    /// The time left, or `None` without a deadline.
    pub(crate) fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn memory(&self) -> u64 {
        static MACHINE: OnceLock<u64> = OnceLock::new();
        self.memory.unwrap_or_else(|| MACHINE.get_or_init(machine_memory) / 2)
    }

    pub(crate) fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        self.threads.unwrap_or_else(|| *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from)))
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
        let start = || ThreadPoolBuilder::new().num_threads(self.threads()).stack_size(16 << 20).build();
        self.pool.get_or_init(|| start().expect("the system refused to start threads")).install(work)
    }

    /// Like [`Budget::install`], but idle threads stay awake. Waking one can take longer than a generation does,
    /// so this suits work that forks and joins thousands of times a second.
    pub(crate) fn install_awake<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        /// Ends the waiting even if the work panics.
        struct Finish<'a>(&'a AtomicBool);
        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                self.0.store(true, Ordering::Relaxed);
            }
        }
        if self.pool.get().is_some_and(|pool| pool.current_thread_index().is_some()) {
            return work();
        }
        self.install(|| {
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
            listener(Progress { task, done, total });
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

/// The least of the machine's memory and the limits of this process's cgroup and its ancestors.
fn machine_memory() -> u64 {
    /// For systems without `/proc`.
    const ASSUMED: u64 = 8 << 30;
    let read = |path: &str| fs::read_to_string(path).unwrap_or_default();
    let installed = read("/proc/meminfo")
        .lines()
        .find_map(|line| line.strip_prefix("MemTotal:")?.split_whitespace().next()?.parse::<u64>().ok())
        .map_or(ASSUMED, |kilobytes| kilobytes * 1024);
    let mut least = installed;
    for line in read("/proc/self/cgroup").lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        for group in std::path::Path::new(group).ancestors() {
            let limit = read(&format!("{root}{}/{file}", group.display()));
            least = least.min(limit.trim().parse().unwrap_or(u64::MAX));
        }
    }
    least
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
