//! One step of any length: starting its workers, and stopping them all whenever the tables must change.

use std::thread;

use fearless_simd::Level;
use num_bigint::BigUint;

use super::crew::Crew;
use super::node::{Id, Quarters, short_step_twin};
use super::store::{Count, Store, refused};
use super::table::{Desk, RUN};
use super::worker::{BASE_LEVEL, NODES_A_SPELL, Pause, Site, Task, Worker};
use crate::Result;
use crate::forward::kernel::Kernel;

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
    /// See [`Task::least_gift`].
    pub least_gift: usize,
}

impl Sharing {
    pub fn within(threads: usize, memory: usize) -> Sharing {
        Sharing { threads: threads.min(memory / BYTES_A_THREAD).max(1), nodes_alone: 1 << 13, least_gift: 32 }
    }
}

pub(super) struct Step<'a> {
    store: &'a mut Store,
    /// Not used here, but must survive collection.
    pinned: &'a mut Id,
    kernel: &'a Kernel,
    simd: Level,
    sharing: Sharing,
    /// The first runs on the calling thread, and starts on the whole square.
    workers: Vec<Worker>,
}

impl<'a> Step<'a> {
    pub fn new(store: &'a mut Store, pinned: &'a mut Id, kernel: &'a Kernel, simd: Level, sharing: Sharing) -> Self {
        store.threads = sharing.threads;
        Step { store, pinned, kernel, simd, sharing, workers: Vec::new() }
    }

    /// The middle half of `square`, `length` generations later. That may not be more than a quarter of its side.
    pub fn run(mut self, mut square: Quarters, level: u32, length: &BigUint, watcher: &Watcher) -> Result<Id> {
        // All that a batch has in hand must stay in memory, so tight memory calls for small ones.
        let batch = ((self.store.limit / self.sharing.threads) >> 16).clamp(1, BATCH);
        let (kernel, simd, least_gift) = (self.kernel, self.simd, self.sharing.least_gift);
        let task = Task { kernel, simd, last: length - 1u8, top_level: level, batch, least_gift };
        debug_assert!(level >= BASE_LEVEL && task.last.bits() <= u64::from(level - 2));
        if !self.store.has_room(Count::nodes(1)) {
            self.store.make_room(Count::nodes(1), &mut [&mut square, std::slice::from_mut(self.pinned)])?;
        }
        let mut top = Vec::new();
        self.store.nodes.intern(&mut Desk::default(), &[short_step_twin(square)], &mut top);
        if top[0] == Id::EMPTY {
            return Ok(Id::EMPTY);
        }
        self.workers.push(Worker::new(Some(top[0])));
        let outcome = self.solve(&task, watcher).map(|()| self.store.result(self.workers[0].top()));
        self.workers.iter().for_each(|worker| worker.abandon(self.store));
        self.store.forget_twins();
        outcome
    }

    fn solve(&mut self, task: &Task, watcher: &Watcher) -> Result<()> {
        let (mut alone, mut furthest) = (0, 0.0f64);
        let mut report = |leader: &Worker| {
            furthest = furthest.max(leader.share_done(task));
            watcher(furthest)
        };
        loop {
            if alone >= self.sharing.nodes_alone {
                self.workers.resize_with(self.sharing.threads, || Worker::new(None));
            }
            let pause = match &mut self.workers[..] {
                [only] => match only.work(Site { task, store: self.store, crew: None }) {
                    Pause::Report => report(only).map(|()| Pause::Report),
                    other => Ok(other),
                },
                all => together(all, task, self.store, &mut report),
            };
            self.workers.iter_mut().for_each(|worker| self.store.twins.append(&mut worker.twins));
            match pause? {
                Pause::Finished => return Ok(()),
                Pause::Report => alone += NODES_A_SPELL,
                Pause::NeedsRoom(more) => {
                    let lists = self.workers.iter_mut().flat_map(Worker::lists);
                    self.store
                        .make_room(more, &mut lists.chain([std::slice::from_mut(self.pinned)]).collect::<Vec<_>>())?;
                }
            }
        }
    }
}

/// Runs each of `workers` on a thread, until the first has finished or the store needs room.
fn together(
    workers: &mut [Worker],
    task: &Task,
    store: &Store,
    report: &mut impl FnMut(&Worker) -> Result<()>,
) -> Result<Pause> {
    /// Recalls the crew however a thread's work ends, even in a panic.
    struct Recall<'a>(&'a Crew);
    impl Drop for Recall<'_> {
        fn drop(&mut self) {
            self.0.recall();
        }
    }
    let threads = workers.len();
    let reserve = Count { nodes: threads * (13 * task.batch + RUN), leaves: threads * (9 * task.batch + RUN) };
    let crew = &Crew::new(threads, reserve);
    let work = |worker: &mut Worker, seat: usize, report: &mut dyn FnMut(&Worker) -> Result<()>| {
        let _recall = Recall(crew);
        while !crew.is_recalled() {
            match worker.work(Site { task, store, crew: Some((crew, seat)) }) {
                Pause::Finished => return Ok(Pause::Finished),
                Pause::Report => report(worker)?,
                Pause::NeedsRoom(_) => break,
            }
        }
        Ok(Pause::NeedsRoom(reserve))
    };
    workers.iter_mut().flat_map(|worker| [&mut worker.node_desk, &mut worker.leaf_desk]).for_each(Desk::share);
    let (leader, helpers) = workers.split_first_mut().expect("there are workers");
    let pause = thread::scope(|scope| {
        let _recall = Recall(crew);
        for (seat, helper) in (1..).zip(helpers) {
            let is_needed = !helper.is_idle();
            match thread::Builder::new().spawn_scoped(scope, move || work(helper, seat, &mut |_| Ok(())).is_ok()) {
                Err(cause) if is_needed => return Err(refused(cause)),
                _ => {}
            }
        }
        work(leader, 0, report)
    });
    for worker in workers {
        store.nodes.dismiss(&mut worker.node_desk);
        store.leaves.dismiss(&mut worker.leaf_desk);
    }
    pause
}
