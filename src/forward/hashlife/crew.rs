//! How the threads of a step hand each other work.
//!
//! Each unknown result is claimed by the first thread that needs it. A thread that waits for another's results is
//! hungry, and a busy one then gives it half of what it has not started. It takes only work of lower levels than the
//! one that it waits at. So the lowest work in hand never waits, and the threads cannot deadlock.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::node::Id;
use super::store::Count;

/// A thread waits for some tens of microseconds, and then lets the system run another.
const SPINS: usize = 1 << 10;
const FED: usize = usize::MAX;

/// Claimed nodes, `depth` levels below the top.
pub(super) struct Gift {
    pub depth: usize,
    /// Whether they are twins.
    pub short: bool,
    pub nodes: Vec<Id>,
}

/// Aligned so that two never share a cache line.
#[repr(align(128))]
struct Seat {
    /// The least depth of the work that its thread would take, or [`FED`]. Only changed while `gift` is locked.
    wanted: AtomicUsize,
    gift: Mutex<Option<Gift>>,
}

pub(super) struct Crew {
    seats: Vec<Seat>,
    hungry: AtomicUsize,
    is_recalled: AtomicBool,
    /// The room that the store must have for any thread to move, since all may move at once.
    pub reserve: Count,
}

impl Crew {
    pub fn new(threads: usize, reserve: Count) -> Crew {
        let seats = (0..threads).map(|_| Seat { wanted: FED.into(), gift: Mutex::new(None) }).collect();
        Crew { seats, hungry: 0.into(), is_recalled: false.into(), reserve }
    }

    /// Asks every thread to stop after its spell.
    pub fn recall(&self) {
        self.is_recalled.store(true, Relaxed);
    }

    pub fn is_recalled(&self) -> bool {
        self.is_recalled.load(Relaxed)
    }

    pub fn is_hungry(&self) -> bool {
        self.hungry.load(Relaxed) > 0
    }

    /// Waits a while for a gift of at least this `depth`, or until `is_ready`.
    pub fn wait(&self, seat: usize, depth: usize, mut is_ready: impl FnMut() -> bool) -> Option<Gift> {
        let seat = &self.seats[seat];
        self.hungry.fetch_add(1, Relaxed);
        seat.with_gift(|_| seat.wanted.store(depth, Relaxed));
        let ended = (0..SPINS).any(|_| {
            std::hint::spin_loop();
            seat.wanted.load(Relaxed) == FED || is_ready() || self.is_recalled()
        });
        let gift = seat.with_gift(|gift| {
            seat.wanted.store(FED, Relaxed);
            gift.take()
        });
        self.hungry.fetch_sub(1, Relaxed);
        if !ended && gift.is_none() {
            std::thread::yield_now();
        }
        gift
    }

    /// Hands `gift` to a thread that waits for work of its `depth`, and says whether there was one.
    pub fn offer(&self, depth: usize, gift: impl FnOnce() -> Gift) -> bool {
        let wants = |seat: &Seat| seat.wanted.load(Relaxed) <= depth;
        self.seats.iter().find(|seat| wants(seat)).is_some_and(|seat| {
            seat.with_gift(|place| {
                let is_taken = wants(seat);
                if is_taken {
                    *place = Some(gift());
                    seat.wanted.store(FED, Relaxed);
                }
                is_taken
            })
        })
    }
}

impl Seat {
    fn with_gift<T>(&self, use_it: impl FnOnce(&mut Option<Gift>) -> T) -> T {
        use_it(&mut self.gift.lock().expect("nothing panics while holding the lock"))
    }
}
