//! A set of fixed-size entries that gives each distinct key a small number.
//!
//! Entries lie in order of creation, so those made together are near each other. The index is an
//! array of buckets of eight 32-bit slots; a slot holds an entry's number in its low bits, and in
//! the rest a tag from the key's hash. A full bucket spills into the next.
//!
//! Entry 0 has the all-zero key, and a slot of 0 is vacant. So a search that matches no tag ends at
//! entry 0, and the commonest key, empty space, needs no branch of its own.

use std::io;

use fearless_simd::{Level, prelude::*, u32x8};

use super::node::{Entry, Id};
use super::region::{Region, prefetch};
use crate::simd::dispatch;

const SLOTS: usize = 8;
/// Entries a bucket at full capacity. At five, one bucket in fifteen spills.
const LOAD: usize = 5;
/// Below this size, zeroing huge pages costs more than they save.
const HUGE_PAGES_FROM: usize = 1 << 20;

type Bucket = [u32; SLOTS];

pub(super) struct Table<E> {
    entries: Region<E>,
    len: usize,
    /// The greatest `len` that these pages have held, and so what they take of the memory.
    touched: usize,
    capacity: usize,
    index: Region<Bucket>,
    /// The bits of a slot that hold the entry's number.
    number_mask: u32,
    simd: Level,
    hashes: Vec<u64>,
    numbers: Vec<u32>,
    missing: Vec<u32>,
}

impl<E: Entry> Table<E> {
    /// The memory that a unit of capacity takes, rounded up to cover the collector's marks.
    pub(super) const BYTES_EACH: usize = size_of::<E>() + size_of::<Bucket>().div_ceil(LOAD);

    /// A table of only entry 0, that can grow to `most` entries.
    pub(super) fn new(capacity: usize, most: usize, simd: Level) -> io::Result<Self> {
        let mut table = Self {
            entries: Region::new(most)?,
            len: 1,
            touched: 1,
            capacity: 0,
            index: Region::new(1)?,
            number_mask: 0,
            simd,
            hashes: Vec::new(),
            numbers: Vec::new(),
            missing: Vec::new(),
        };
        table.reindex(capacity)?;
        Ok(table)
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn touched(&self) -> usize {
        self.touched.max(self.len)
    }

    pub(super) fn resident_bytes(&self) -> usize {
        self.touched() * size_of::<E>() + size_of_val(&*self.index)
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[E] {
        &self.entries[..self.len]
    }

    #[inline(always)]
    pub(super) fn entries_mut(&mut self) -> &mut [E] {
        &mut self.entries[..self.len]
    }

    /// Appends each key's id to `ids`, adding the keys that are new. They must fit.
    ///
    /// A lookup misses the cache twice, in the index and then in the entries. Doing each stage for
    /// all the keys before the next lets the misses overlap, and leaves few branches to mispredict.
    pub(super) fn intern(&mut self, keys: &[E::Key], ids: &mut Vec<Id>) {
        assert!(self.len + keys.len() <= self.capacity, "room is reserved before interning");
        if self.hashes.len() < keys.len() {
            self.hashes.resize(keys.len(), 0);
            self.numbers.resize(keys.len(), 0);
            self.missing.resize(keys.len(), 0);
        }
        dispatch!(self.simd, simd => self.find_numbers(simd, keys));
        ids.extend(self.numbers[..keys.len()].iter().map(|&number| E::id(number)));
    }

    #[inline(always)]
    fn find_numbers<S: Simd>(&mut self, simd: S, keys: &[E::Key]) {
        let numbers = &mut self.numbers[..keys.len()];
        let (entries, index, mask) = (&mut *self.entries, &mut *self.index, self.number_mask);
        let (hashes, missing) = (&mut self.hashes[..keys.len()], &mut self.missing[..keys.len()]);
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = E::hash(key);
            prefetch(index, home(*hash, index.len()));
        }
        for (number, &hash) in numbers.iter_mut().zip(&*hashes) {
            let bucket = &index[home(hash, index.len())];
            let matches = slots_with(simd, bucket, !mask, hash as u32 & !mask);
            let first = bucket[matches.trailing_zeros() as usize % SLOTS];
            *number = std::hint::select_unpredictable(matches == 0, 0, first & mask);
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
                let bucket = &mut index[at];
                let mut matches = slots_with(simd, bucket, !mask, tag);
                while matches != 0 {
                    let number = bucket[matches.trailing_zeros() as usize % SLOTS] & mask;
                    if entries[number as usize].same(&key) {
                        break 'search number;
                    }
                    matches &= matches - 1;
                }
                let vacant = slots_with(simd, bucket, !0, 0);
                if vacant != 0 {
                    let number = self.len as u32;
                    bucket[vacant.trailing_zeros() as usize % SLOTS] = tag | number;
                    entries[self.len] = E::new(key);
                    self.len += 1;
                    break number;
                }
                at = if at + 1 == index.len() { 0 } else { at + 1 };
            };
        }
    }

    /// Builds a new index for `capacity` entries. The old one goes first, so both never take memory.
    pub(super) fn reindex(&mut self, capacity: usize) -> io::Result<()> {
        self.drop_index()?;
        self.index = Region::new(capacity.div_ceil(LOAD))?;
        self.number_mask = (capacity.next_power_of_two() - 1) as u32;
        self.capacity = capacity;
        if size_of_val(&*self.index) >= HUGE_PAGES_FROM {
            self.index.use_huge_pages();
            self.entries.use_huge_pages();
        }
        dispatch!(self.simd, simd => self.fill_index(simd));
        Ok(())
    }

    #[inline(always)]
    fn fill_index<S: Simd>(&mut self, simd: S) {
        const AT_ONCE: usize = 64;
        let index = &mut *self.index;
        let mut hashes = [0; AT_ONCE];
        let mut number = 1;
        for entries in self.entries[1..self.len].chunks(AT_ONCE) {
            for (hash, entry) in hashes.iter_mut().zip(entries) {
                *hash = E::hash(&entry.key());
                prefetch(index, home(*hash, index.len()));
            }
            for &hash in &hashes[..entries.len()] {
                let mut at = home(hash, index.len());
                let mut vacant = slots_with(simd, &index[at], !0, 0);
                while vacant == 0 {
                    at = if at + 1 == index.len() { 0 } else { at + 1 };
                    vacant = slots_with(simd, &index[at], !0, 0);
                }
                index[at][vacant.trailing_zeros() as usize % SLOTS] = hash as u32 & !self.number_mask | number;
                number += 1;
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
        self.len = len;
    }

    /// Moves the entries to fresh memory, which frees the pages that `truncate` left in use.
    pub(super) fn relocate(&mut self) -> io::Result<()> {
        let mut fresh = Region::new(self.entries.len())?;
        if self.len * size_of::<E>() >= HUGE_PAGES_FROM {
            fresh.use_huge_pages();
        }
        fresh[..self.len].copy_from_slice(self.entries());
        self.entries = fresh;
        self.touched = self.len;
        Ok(())
    }
}

/// The first bucket to search for a hash.
#[inline(always)]
fn home(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

/// A bit for each slot whose bits under `mask` equal `value`.
#[inline(always)]
fn slots_with<S: Simd>(simd: S, bucket: &Bucket, mask: u32, value: u32) -> u32 {
    (u32x8::load_array_ref(simd, bucket) & mask).simd_eq(value).to_bitmask() as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd;

    /// Keys with so few hashes that tags match falsely, and buckets spill round the end of the index.
    impl Entry for u16 {
        type Key = u16;

        fn new(key: u16) -> u16 {
            key
        }

        fn key(&self) -> u16 {
            *self
        }

        fn same(&self, key: &u16) -> bool {
            self == key
        }

        fn hash(key: &u16) -> u64 {
            [u64::MAX, 0, u64::MAX << 32][usize::from(key % 3)]
        }

        fn id(number: u32) -> Id {
            Id::node(number)
        }
    }

    #[test]
    fn colliding_keys_get_one_entry_each() {
        let mut random = fastrand::Rng::with_seed(1);
        for level in simd::levels() {
            let mut table = Table::<u16>::new(100, 1000, level).unwrap();
            let mut distinct = vec![0];
            for round in 0..30 {
                let keys: Vec<u16> = (0..20).map(|_| random.u16(..60)).chain([0]).collect();
                let mut ids = Vec::new();
                table.intern(&keys, &mut ids);
                for (key, id) in keys.into_iter().zip(ids) {
                    if !distinct.contains(&key) {
                        distinct.push(key);
                    }
                    assert_eq!(distinct[id.index()], key);
                }
                assert_eq!(table.entries(), distinct);
                table.reindex(100 + 7 * round).unwrap();
            }
        }
    }
}
