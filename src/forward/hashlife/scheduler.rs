//! How the threads of a step hand each other work.
//!
//! Each unknown result is claimed by the first thread that needs it. A thread that waits for another's results is
//! idle, and a busy one then gives it half of what it has not started. It takes only work of lower levels than the
//! one that it waits at. So the lowest work in hand never waits, and the threads cannot deadlock.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::node::Id;
use super::store::EntryCounts;

/// A thread waits for some tens of microseconds, and then lets the system run another.
const SPINS: usize = 1 << 10;
/// What a thread wants while it has work: a depth that none is offered at.
const BUSY: usize = usize::MAX;

/// Claimed nodes, `depth` levels below the top.
pub(super) struct Handoff {
    pub depth: usize,
    /// Whether they are twins.
    pub short: bool,
    pub nodes: Vec<Id>,
}

/// Aligned so that two never share a cache line.
#[repr(align(128))]
struct Mailbox {
    /// The least depth of the work that its thread would take, or [`BUSY`]. Only changed while `handoff` is locked.
    wanted: AtomicUsize,
    handoff: Mutex<Option<Handoff>>,
}

pub(super) struct Scheduler {
    mailboxes: Vec<Mailbox>,
    idle: AtomicUsize,
    is_stopping: AtomicBool,
    /// The room that the store must have for any thread to move, since all may move at once.
    pub reserve: EntryCounts,
}

impl Scheduler {
    pub fn new(threads: usize, reserve: EntryCounts) -> Scheduler {
        let mailboxes = (0..threads).map(|_| Mailbox { wanted: BUSY.into(), handoff: Mutex::new(None) }).collect();
        Scheduler { mailboxes, idle: 0.into(), is_stopping: false.into(), reserve }
    }

    /// Asks every thread to stop after its time slice.
    pub fn stop(&self) {
        self.is_stopping.store(true, Relaxed);
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping.load(Relaxed)
    }

    pub fn is_idle(&self) -> bool {
        self.idle.load(Relaxed) > 0
    }

    /// Waits a while for a handoff of at least this `depth`, or until `is_ready`.
    pub fn wait(&self, mailbox: usize, depth: usize, mut is_ready: impl FnMut() -> bool) -> Option<Handoff> {
        let mailbox = &self.mailboxes[mailbox];
        self.idle.fetch_add(1, Relaxed);
        mailbox.with_handoff(|_| mailbox.wanted.store(depth, Relaxed));
        let ended = (0..SPINS).any(|_| {
            std::hint::spin_loop();
            mailbox.wanted.load(Relaxed) == BUSY || is_ready() || self.is_stopping()
        });
        let handoff = mailbox.with_handoff(|handoff| {
            mailbox.wanted.store(BUSY, Relaxed);
            handoff.take()
        });
        self.idle.fetch_sub(1, Relaxed);
        if !ended && handoff.is_none() {
            std::thread::yield_now();
        }
        handoff
    }

    /// Hands `handoff` to a thread that waits for work of its `depth`, and says whether there was one.
    pub fn offer(&self, depth: usize, handoff: impl FnOnce() -> Handoff) -> bool {
        let wants = |mailbox: &Mailbox| mailbox.wanted.load(Relaxed) <= depth;
        self.mailboxes.iter().find(|mailbox| wants(mailbox)).is_some_and(|mailbox| {
            mailbox.with_handoff(|place| {
                let is_taken = wants(mailbox);
                if is_taken {
                    *place = Some(handoff());
                    mailbox.wanted.store(BUSY, Relaxed);
                }
                is_taken
            })
        })
    }
}

impl Mailbox {
    fn with_handoff<T>(&self, use_it: impl FnOnce(&mut Option<Handoff>) -> T) -> T {
        use_it(&mut self.handoff.lock().expect("nothing panics while holding the lock"))
    }
}
