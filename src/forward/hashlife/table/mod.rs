//! A set of fixed-size entries that gives each distinct key a small number.
//!
//! Entries lie in order of creation, so those made together are near each other. The index is an
//! array of buckets of eight 32-bit slots; a slot holds an entry's number in its low bits, and in
//! the rest a tag from the key's hash. A full bucket spills into the next.
//!
//! Entry 0 has the all-zero key, and a slot of 0 is vacant. So a search that matches no tag ends at
//! entry 0, and the commonest key, empty space, needs no branch of its own.
//!
//! Threads add entries at once. Each fills a run of numbers of its own, and shows an entry by swapping it into a
//! vacant slot. Slots fill in order and never change, so two threads with one key go for the same slot, and the loser
//! finds the winner's entry. Numbers that are left over become blanks, which have entry 0's key and are in no slot.

mod bucket;

use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{Level, prelude::*};

use self::bucket::{Bucket, home, occupy, read_first, slots, slots_with};
use super::node::{Id, TableEntry};
use super::region::Region;
use crate::pages::{HUGE_PAGES_FROM, prefetch};
use crate::simd::dispatch;

/// Entries a bucket at full capacity. At five, one bucket in fifteen spills.
const LOAD: usize = 5;
const PAGE_BYTES: usize = 4096;
const HUGE_PAGE_BYTES: usize = 2 << 20;
/// The numbers that a thread takes at a time.
pub(super) const RUN: usize = 1024;

pub(super) struct InternTable<E> {
    entries: Region<E>,
    len: AtomicUsize,
    /// The greatest `len` that these pages have held, and so what they take of the memory.
    touched: usize,
    /// The entries up to here have had their pages cleared ahead of time.
    populated: AtomicUsize,
    capacity: usize,
    index: Region<Bucket>,
    /// The bits of a slot that hold the entry's number.
    number_mask: u32,
    simd: Level,
}

/// What one thread needs to add to a table.
#[derive(Default)]
pub(super) struct Scratch {
    /// The numbers that it has taken and not used, if the table is shared.
    spare: Option<Range<usize>>,
    hashes: Vec<u64>,
    numbers: Vec<u32>,
    missing: Vec<u32>,
}

impl Scratch {
    /// Prepares for other threads at the table, until [`InternTable::unshare`].
    pub fn share(&mut self) {
        self.spare = Some(0..0);
    }
}

impl<E: TableEntry> InternTable<E> {
    /// The memory that a unit of capacity takes, rounded up to cover the collector's marks.
    pub(super) const BYTES_EACH: usize = size_of::<E>() + size_of::<Bucket>().div_ceil(LOAD);

    /// A table of only entry 0, that can grow to `most` entries.
    pub(super) fn new(capacity: usize, most: usize, simd: Level) -> io::Result<Self> {
        let (entries, index) = (Region::new(most)?, Region::new(1)?);
        let mut table =
            Self { entries, len: 1.into(), touched: 1, populated: 0.into(), capacity: 0, index, number_mask: 0, simd };
        table.reindex(capacity, 1)?;
        Ok(table)
    }

    pub(super) fn len(&self) -> usize {
        self.len.load(Relaxed)
    }

    pub(super) fn touched(&self) -> usize {
        self.touched.max(self.len()).max(self.populated.load(Relaxed))
    }

    pub(super) fn resident_bytes(&self) -> usize {
        self.touched() * size_of::<E>() + size_of_val(&*self.index)
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    /// The entries, and after them the room for more.
    #[inline(always)]
    pub(super) fn entries(&self) -> &[E] {
        &self.entries
    }

    /// Appends each key's id to `ids`, adding the keys that are new. They must fit. Threads that do so at the same
    /// time must all have [shared](Scratch::share) scratch space.
    ///
    /// A lookup misses the cache twice, in the index and then in the entries. Doing each stage for
    /// all the keys before the next lets the misses overlap, and leaves few branches to mispredict.
    pub(super) fn intern(&self, scratch: &mut Scratch, keys: &[E::Key], ids: &mut Vec<Id>) {
        if scratch.hashes.len() < keys.len() {
            scratch.hashes.resize(keys.len(), 0);
            scratch.numbers.resize(keys.len(), 0);
            scratch.missing.resize(keys.len(), 0);
        }
        match scratch.spare {
            Some(_) => dispatch!(self.simd, simd => self.find_numbers::<_, true>(simd, scratch, keys)),
            None => dispatch!(self.simd, simd => self.find_numbers::<_, false>(simd, scratch, keys)),
        }
        assert!(self.len() <= self.capacity, "room is reserved before interning");
        ids.extend(scratch.numbers[..keys.len()].iter().map(|&number| E::id(number)));
    }

    #[inline(always)]
    fn find_numbers<S: Simd, const SHARED: bool>(&self, simd: S, scratch: &mut Scratch, keys: &[E::Key]) {
        let numbers = &mut scratch.numbers[..keys.len()];
        let (entries, index, mask) = (&*self.entries, &*self.index, self.number_mask);
        let (hashes, missing) = (&mut scratch.hashes[..keys.len()], &mut scratch.missing[..keys.len()]);
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = E::hash(key);
            prefetch(index, home(*hash, index.len()));
        }
        for (number, &hash) in numbers.iter_mut().zip(&*hashes) {
            let bucket = &index[home(hash, index.len())];
            let matches = slots_with(slots(simd, bucket, SHARED), !mask, hash as u32 & !mask);
            *number = std::hint::select_unpredictable(matches == 0, 0, read_first(bucket, matches) & mask);
            prefetch(entries, *number as usize);
        }
        let mut misses = 0;
        for (i, (key, &number)) in keys.iter().zip(&*numbers).enumerate() {
            missing[misses] = i as u32;
            misses += usize::from(!entries[number as usize].same(key));
        }
        for &i in &missing[..misses] {
            let (key, hash) = (keys[i as usize], hashes[i as usize]);
            // Entry 0 is not in the index, and was passed over if another entry had its tag.
            if entries[0].same(&key) {
                numbers[i as usize] = 0;
                continue;
            }
            let tag = hash as u32 & !mask;
            let mut at = home(hash, index.len());
            numbers[i as usize] = 'search: loop {
                let slots = slots(simd, &index[at], SHARED);
                let mut matches = slots_with(slots, !mask, tag);
                while matches != 0 {
                    let number = read_first(&index[at], matches) & mask;
                    if entries[number as usize].same(&key) {
                        break 'search number;
                    }
                    matches &= matches - 1;
                }
                let vacant = slots_with(slots, !0, 0);
                if vacant == 0 {
                    at = if at + 1 == index.len() { 0 } else { at + 1 };
                    continue;
                }
                let number = self.next_number(&mut scratch.spare);
                entries[number].fill(key);
                if occupy(&index[at], vacant, tag | number as u32, SHARED) {
                    match &mut scratch.spare {
                        Some(spare) => spare.start += 1,
                        None => self.len.store(number + 1, Relaxed),
                    }
                    break number as u32;
                }
            };
        }
    }

    #[inline(always)]
    fn next_number(&self, spare: &mut Option<Range<usize>>) -> usize {
        let Some(spare) = spare else { return self.len() };
        if spare.start == spare.end {
            let start = self.len.fetch_add(RUN, Relaxed);
            *spare = start..start + RUN;
        }
        spare.start
    }

    /// Prepares the next huge page of a large table. Otherwise every thread stops while the system clears it.
    pub(super) fn prepare_room(&self) {
        let (len, page) = (self.len(), HUGE_PAGE_BYTES / size_of::<E>());
        let end = (len / page + 2) * page;
        if len > page && end <= self.capacity && self.populated.load(Relaxed) < end {
            self.entries.populate(self.populated.fetch_max(end, Relaxed).clamp(len, end)..end);
        }
    }

    /// Ends the sharing of scratch space, and blanks the numbers that it did not use.
    pub(super) fn unshare(&self, scratch: &mut Scratch) {
        scratch.spare.take().into_iter().flatten().for_each(|number| self.entries[number].fill(E::Key::default()));
    }

    /// Builds a new index for `capacity` entries. The old one goes first, so both never take memory.
    pub(super) fn reindex(&mut self, capacity: usize, threads: usize) -> io::Result<()> {
        /// Fewer entries do not pay for a thread.
        const ENTRIES_A_THREAD: usize = 1 << 16;
        self.drop_index()?;
        self.index = Region::new(capacity.div_ceil(LOAD))?;
        self.number_mask = (capacity.next_power_of_two() - 1) as u32;
        self.capacity = capacity;
        if size_of_val(&*self.index) >= HUGE_PAGES_FROM {
            self.index.use_huge_pages();
            self.entries.use_huge_pages();
        }
        let (next, threads) = (AtomicUsize::new(0), threads.min(self.len() / ENTRIES_A_THREAD));
        let (pages, cleared) = (self.index.chunks(HUGE_PAGE_BYTES / size_of::<Bucket>()), AtomicUsize::new(0));
        let fill = || {
            // A page that is read before it is written faults twice, and the second time interrupts every other thread.
            while let Some(page) = pages.clone().nth(cleared.fetch_add(1, Relaxed)) {
                page.iter()
                    .step_by(PAGE_BYTES / size_of::<Bucket>())
                    .for_each(|bucket| _ = bucket[0].compare_exchange(0, 0, Relaxed, Relaxed));
            }
            dispatch!(self.simd, simd => self.fill_index(simd, &next, threads > 1))
        };
        std::thread::scope(|scope| {
            // The others do the share of a thread that the system refuses.
            (1..threads).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, fill)));
            fill();
        });
        Ok(())
    }

    /// Indexes runs of entries from `next`, until none are left.
    #[inline(always)]
    fn fill_index<S: Simd>(&self, simd: S, next: &AtomicUsize, is_shared: bool) {
        /// Enough prefetches to overlap their cache misses.
        const AT_ONCE: usize = 64;
        let (index, len) = (&*self.index, self.len());
        let runs = std::iter::repeat_with(|| next.fetch_add(4 * RUN, Relaxed)).take_while(|&start| start < len);
        let mut hashes = [0; AT_ONCE];
        for first in runs.flat_map(|start| (start..len.min(start + 4 * RUN)).step_by(AT_ONCE)) {
            let entries = &self.entries[first..len.min(first + AT_ONCE)];
            for (hash, entry) in hashes.iter_mut().zip(entries) {
                *hash = E::hash(&entry.key());
                prefetch(index, home(*hash, index.len()));
            }
            for ((number, entry), &hash) in (first as u32..).zip(entries).zip(&hashes) {
                if entry.same(&E::Key::default()) {
                    continue;
                }
                let mut at = home(hash, index.len());
                loop {
                    let slots = slots(simd, &index[at], is_shared);
                    let vacant = slots_with(slots, !0, 0);
                    if vacant == 0 {
                        at = if at + 1 == index.len() { 0 } else { at + 1 };
                    } else if occupy(&index[at], vacant, hash as u32 & !self.number_mask | number, is_shared) {
                        break;
                    }
                }
            }
        }
    }

    /// Frees the index. Entries can still be read, but nothing interned until `reindex`.
    pub(super) fn drop_index(&mut self) -> io::Result<()> {
        self.capacity = 0;
        self.index = Region::new(1)?;
        Ok(())
    }

    /// Forgets all but the first `len` entries. The index must have been dropped.
    pub(super) fn truncate(&mut self, len: usize) {
        self.touched = self.touched();
        self.len = len.into();
    }

    /// Moves the entries to fresh memory, which frees the pages that `truncate` left in use.
    pub(super) fn relocate(&mut self) -> io::Result<()> {
        let fresh = Region::<E>::new(self.entries.len())?;
        if self.len() * size_of::<E>() >= HUGE_PAGES_FROM {
            fresh.use_huge_pages();
        }
        fresh.iter().zip(&self.entries[..self.len()]).for_each(|(fresh, entry)| fresh.copy(entry));
        self.entries = fresh;
        (self.touched, self.populated) = (self.len(), 0.into());
        Ok(())
    }
}

#[cfg(test)]
mod tests;
