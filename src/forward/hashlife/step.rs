//! One step of any length: starting its workers, and stopping them all whenever the tables must change.

use std::thread;

use fearless_simd::Level;
use num_bigint::BigUint;

use super::node::{Id, Quarters, short_step_twin};
use super::scheduler::Scheduler;
use super::store::{EntryCounts, NodeStore};
use super::table::{RUN, Scratch};
use super::worker::{BASE_LEVEL, Context, NODES_A_TIME_SLICE, Pause, StepOrder, StepWorker};
use crate::Result;
use crate::forward::kernel::Kernel;
use crate::pages::refused;

/// Enough lookups to overlap, whose cache lines still fit in the second-level cache.
const BATCH: usize = 512;
/// The memory that makes room for another thread's work in hand.
const BYTES_A_THREAD: usize = 8 << 20;

/// Hears what share of the step is done, and may stop it.
pub(crate) type Watcher<'a> = dyn Fn(f64) -> Result<()> + 'a;

/// When a step is shared among threads.
#[derive(Clone, Copy)]
pub(super) struct Sharing {
    pub threads: usize,
    /// The nodes that are stepped before more threads are started.
    pub nodes_alone: usize,
    /// See [`StepOrder::least_handoff`].
    pub least_handoff: usize,
}

impl Sharing {
    pub fn within(threads: usize, memory: usize) -> Sharing {
        Sharing { threads: threads.min(memory / BYTES_A_THREAD).max(1), nodes_alone: 1 << 13, least_handoff: 32 }
    }
}

pub(super) struct TreeStep<'a> {
    store: &'a mut NodeStore,
    /// Not used here, but must survive collection.
    pinned: &'a mut Id,
    kernel: &'a Kernel,
    simd: Level,
    sharing: Sharing,
    /// The first runs on the calling thread, and starts on the whole square.
    workers: Vec<StepWorker>,
}

impl<'a> TreeStep<'a> {
    pub fn new(
        store: &'a mut NodeStore,
        pinned: &'a mut Id,
        kernel: &'a Kernel,
        simd: Level,
        sharing: Sharing,
    ) -> Self {
        store.threads = sharing.threads;
        TreeStep { store, pinned, kernel, simd, sharing, workers: Vec::new() }
    }

    /// The middle half of `square`, `length` generations later. That may not be more than a quarter of its side.
    pub fn run(mut self, mut square: Quarters, level: u32, length: &BigUint, watcher: &Watcher) -> Result<Id> {
        // All that a batch has in hand must stay in memory, so tight memory calls for small ones.
        let batch = ((self.store.limit / self.sharing.threads) >> 16).clamp(1, BATCH);
        let (kernel, simd, least_handoff) = (self.kernel, self.simd, self.sharing.least_handoff);
        let task = StepOrder { kernel, simd, last: length - 1u8, top_level: level, batch, least_handoff };
        debug_assert!(level >= BASE_LEVEL && task.last.bits() <= u64::from(level - 2));
        if !self.store.has_room(EntryCounts::nodes(1)) {
            self.store.make_room(EntryCounts::nodes(1), &mut [&mut square, std::slice::from_mut(self.pinned)])?;
        }
        let mut top = Vec::new();
        self.store.nodes.intern(&mut Scratch::default(), &[short_step_twin(square)], &mut top);
        if top[0] == Id::EMPTY {
            return Ok(Id::EMPTY);
        }
        self.workers.push(StepWorker::new(Some(top[0])));
        let outcome = self.solve(&task, watcher).map(|()| self.store.result(self.workers[0].top()));
        self.workers.iter().for_each(|worker| worker.abandon(self.store));
        self.store.forget_twins();
        outcome
    }

    fn solve(&mut self, task: &StepOrder, watcher: &Watcher) -> Result<()> {
        let (mut alone, mut furthest) = (0, 0.0f64);
        let mut report = |leader: &StepWorker| {
            furthest = furthest.max(leader.share_done(task));
            watcher(furthest)
        };
        loop {
            if alone >= self.sharing.nodes_alone {
                self.workers.resize_with(self.sharing.threads, || StepWorker::new(None));
            }
            let pause = match &mut self.workers[..] {
                [only] => match only.work(Context { task, store: self.store, scheduler: None }) {
                    Pause::Report => report(only).map(|()| Pause::Report),
                    other => Ok(other),
                },
                all => together(all, task, self.store, &mut report),
            };
            self.workers.iter_mut().for_each(|worker| self.store.twins.append(&mut worker.twins));
            match pause? {
                Pause::Finished => return Ok(()),
                Pause::Report => alone += NODES_A_TIME_SLICE,
                Pause::NeedsRoom(more) => {
                    let lists = self.workers.iter_mut().flat_map(StepWorker::lists);
                    self.store
                        .make_room(more, &mut lists.chain([std::slice::from_mut(self.pinned)]).collect::<Vec<_>>())?;
                }
            }
        }
    }
}

/// Runs each of `workers` on a thread, until the first has finished or the store needs room.
fn together(
    workers: &mut [StepWorker],
    task: &StepOrder,
    store: &NodeStore,
    report: &mut impl FnMut(&StepWorker) -> Result<()>,
) -> Result<Pause> {
    /// Stops the scheduler however a thread's work ends, even in a panic.
    struct StopOnDrop<'a>(&'a Scheduler);
    impl Drop for StopOnDrop<'_> {
        fn drop(&mut self) {
            self.0.stop();
        }
    }
    let threads = workers.len();
    let reserve = EntryCounts { nodes: threads * (13 * task.batch + RUN), leaves: threads * (9 * task.batch + RUN) };
    let scheduler = &Scheduler::new(threads, reserve);
    let work = |worker: &mut StepWorker, mailbox: usize, report: &mut dyn FnMut(&StepWorker) -> Result<()>| {
        let _stop = StopOnDrop(scheduler);
        while !scheduler.is_stopping() {
            match worker.work(Context { task, store, scheduler: Some((scheduler, mailbox)) }) {
                Pause::Finished => return Ok(Pause::Finished),
                Pause::Report => report(worker)?,
                Pause::NeedsRoom(_) => break,
            }
        }
        Ok(Pause::NeedsRoom(reserve))
    };
    workers.iter_mut().flat_map(|worker| [&mut worker.node_scratch, &mut worker.leaf_scratch]).for_each(Scratch::share);
    let (leader, helpers) = workers.split_first_mut().expect("there are workers");
    let pause = thread::scope(|scope| {
        let _stop = StopOnDrop(scheduler);
        for (mailbox, helper) in (1..).zip(helpers) {
            let is_needed = !helper.is_idle();
            match thread::Builder::new().spawn_scoped(scope, move || work(helper, mailbox, &mut |_| Ok(())).is_ok()) {
                Err(cause) if is_needed => return Err(refused(cause)),
                _ => {}
            }
        }
        work(leader, 0, report)
    });
    for worker in workers {
        store.nodes.unshare(&mut worker.node_scratch);
        store.leaves.unshare(&mut worker.leaf_scratch);
    }
    pause
}
