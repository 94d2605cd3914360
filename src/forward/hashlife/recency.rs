//! When each node was last used, roughly, so that collection can keep what is likely to be used again.
//!
//! The clock is how full the table is. Nothing is recorded before the first collection, so ample memory costs nothing.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::node::Id;

/// The ticks from an empty table to a full one. Older times fade to 0.
const TICKS: usize = 64;

/// A time for each node that the table can hold.
#[derive(Default)]
pub(super) struct Recency(Vec<AtomicU8>);

impl Recency {
    /// The time when the table holds `len` nodes.
    fn time(&self, len: usize) -> u8 {
        (TICKS + TICKS * len / self.0.len()) as u8
    }

    /// Starts recording, unless it has. Until now, a node counts as used when it was made.
    pub fn start(&mut self, most_nodes: usize, len: usize) {
        if self.0.is_empty() {
            self.0 = (0..most_nodes).map(|_| AtomicU8::new(0)).collect();
            (0..len).for_each(|index| self.0[index] = self.time(index).into());
        }
    }

    #[inline]
    pub fn note_use(&self, nodes: &[Id], len: usize) {
        if !self.0.is_empty() {
            let now = self.time(len);
            // A needless write would take the line from other cores.
            let times = nodes.iter().map(|node| &self.0[node.index()]);
            times.filter(|time| time.load(Relaxed) != now).for_each(|time| time.store(now, Relaxed));
        }
    }

    /// At most `count` of the first `len` nodes: those used last.
    pub fn latest(&self, count: usize, len: usize) -> impl Iterator<Item = usize> {
        let mut uses = [0; 2 * TICKS + 1];
        self.0[..len].iter().for_each(|time| uses[usize::from(time.load(Relaxed))] += 1);
        let mut taken = 0;
        let too_old = uses.iter().rposition(|uses| {
            taken += uses;
            taken > count
        });
        (0..len).filter(move |&index| too_old.is_none_or(|time| usize::from(self.0[index].load(Relaxed)) > time))
    }

    /// Follows the `survivors` of `len` nodes to their new places, and turns all times back with the clock.
    pub fn slide(&mut self, survivors: impl Iterator<Item = usize>, count: usize, len: usize) {
        if !self.0.is_empty() {
            let back = self.time(len) - self.time(count);
            survivors
                .enumerate()
                .for_each(|(to, from)| self.0[to] = self.0[from].load(Relaxed).saturating_sub(back).into());
            self.0[count..len].fill_with(AtomicU8::default);
        }
    }
}
