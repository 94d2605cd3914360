//! The reachable states of a frontier, as a sorted list with the ways to reach each.
//!
//! A key has a bit for each cell on the frontier, the sooner to leave it the higher. Adding a cell at
//! any bit keeps the list sorted, and the cell that leaves is the highest bit, so summing it out merges
//! the list's two halves. Nothing is hashed, and memory is read and written in order.

use std::io::{self, Read, Write};

use num_bigint::BigUint;

use crate::backward::count::grow;
use crate::backward::count::residues::read_number;

pub(super) type StateKey = u128;

#[derive(Default)]
pub(super) struct StateList {
    /// The buffers only grow, so that they can be written without a branch; this much is in use.
    length: usize,
    keys: Vec<StateKey>,
    /// `limbs` words for each key, lowest first. The highest bit is clear, so that two can be added.
    ways: Vec<u64>,
    limbs: usize,
}

fn number(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

impl StateList {
    /// One way to reach the empty frontier.
    pub(super) fn start() -> Self {
        Self { length: 1, keys: vec![0], ways: vec![1], limbs: 1 }
    }

    pub(super) fn keys(&self) -> &[StateKey] {
        &self.keys[..self.length]
    }

    pub(super) fn limbs(&self) -> usize {
        self.limbs
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.length * (size_of::<StateKey>() + 8 * self.limbs)) as u64
    }

    /// The memory for each state in two lists and a list of choices, when the ways next grow.
    pub(super) fn bytes_each(&self) -> u64 {
        (2 * (size_of::<StateKey>() + 8 * (self.limbs + 1)) + 1) as u64
    }

    /// Inserts a cell at bit `position`, which makes `length` states. Bits 0 and 1 of a state's choice
    /// allow the cell to be dead and live. A live cell also adds `increment` to the key.
    pub(super) fn add_cell(&self, position: u32, choices: &[u8], length: usize, increment: StateKey, into: &mut Self) {
        into.resize(length, self.limbs);
        let (low, live) = ((1 << position) - 1, (1 << position) + increment);
        let (keys, ways, mut made) = (&mut into.keys[..], &mut into.ways[..], 0);
        let mut offer = |index: usize, is_live: bool| {
            let key = self.keys[index];
            keys[made] = key + (key & !low) + if is_live { live } else { 0 };
            let is_allowed = choices[index] >> u8::from(is_live) & 1;
            if self.limbs == 1 {
                ways[made] = self.ways[index];
            } else if is_allowed == 1 {
                ways[made * self.limbs..][..self.limbs].copy_from_slice(self.ways(index));
            }
            made += usize::from(is_allowed);
        };
        let mut first = 0;
        for group in self.keys().chunk_by(|a, b| a ^ b <= low) {
            if group.len() == 1 {
                offer(first, false);
                offer(first, true);
            } else {
                (first..first + group.len()).for_each(|index| offer(index, false));
                (first..first + group.len()).for_each(|index| offer(index, true));
            }
            first += group.len();
        }
    }

    /// Sums out the highest cell, which is at bit `position`.
    pub(super) fn drop_cell(&self, position: u32, into: &mut Self) {
        into.resize(self.length, self.limbs);
        let (cell, limbs) = (1 << position, self.limbs);
        let half = self.keys().partition_point(|&key| key < cell);
        let (keys, ways) = (&mut into.keys[..], &mut into.ways[..]);
        let (mut dead, mut live, mut made, mut tops) = (0, half, 0, 0);
        while dead < half && live < self.length {
            let (if_dead, if_live) = (self.keys[dead], self.keys[live] - cell);
            let takes = [if_dead <= if_live, if_live <= if_dead];
            let masks = takes.map(|takes| u64::from(takes).wrapping_neg());
            keys[made] = if_dead.min(if_live);
            if limbs == 1 {
                ways[made] = (self.ways[dead] & masks[0]) + (self.ways[live] & masks[1]);
            } else {
                let mut sum = 0u128;
                for (limb, (a, b)) in ways[made * limbs..].iter_mut().zip(self.ways(dead).iter().zip(self.ways(live))) {
                    sum = (sum >> 64) + u128::from(a & masks[0]) + u128::from(b & masks[1]);
                    *limb = sum as u64;
                }
            }
            tops |= ways[(made + 1) * limbs - 1];
            (dead, live, made) = (dead + usize::from(takes[0]), live + usize::from(takes[1]), made + 1);
        }
        let rest = if dead < half { dead..half } else { live..self.length };
        keys[made..].iter_mut().zip(&self.keys[rest.clone()]).for_each(|(to, key)| *to = key & !cell);
        ways[made * limbs..][..rest.len() * limbs].copy_from_slice(&self.ways[rest.start * limbs..rest.end * limbs]);
        into.length = made + rest.len();
        if tops >> 63 != 0 {
            into.widen();
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (StateKey, BigUint)> {
        self.keys().iter().copied().zip(self.ways.chunks(self.limbs).map(number))
    }

    pub(super) fn ways_to(&self, key: StateKey) -> BigUint {
        self.keys().binary_search(&key).map_or(BigUint::ZERO, |index| number(self.ways(index)))
    }

    /// A copy with no room to spare.
    pub(super) fn trimmed(&self) -> Self {
        Self { keys: self.keys().to_vec(), ways: self.ways[..self.length * self.limbs].to_vec(), ..*self }
    }

    /// Writes the length, the number of limbs, each key's two halves and all ways, as little-endian words.
    pub(super) fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        let keys = self.keys().iter().flat_map(|&key| [key as u64, (key >> 64) as u64]);
        let ways = self.ways[..self.length * self.limbs].iter().copied();
        let (mut sink, sizes) = (io::BufWriter::new(sink), [self.length as u64, self.limbs as u64]);
        sizes.into_iter().chain(keys).chain(ways).try_for_each(|word| sink.write_all(&word.to_le_bytes()))?;
        sink.flush()
    }

    pub(super) fn read(source: &mut impl Read) -> io::Result<Self> {
        let mut word = || read_number(source, 8);
        let (length, limbs) = (word()? as usize, word()? as usize);
        let keys = (0..length)
            .map(|_| Ok(StateKey::from(word()?) | StateKey::from(word()?) << 64))
            .collect::<io::Result<_>>()?;
        let ways = (0..length * limbs).map(|_| word()).collect::<io::Result<_>>()?;
        Ok(Self { length, keys, ways, limbs })
    }

    #[inline]
    fn ways(&self, index: usize) -> &[u64] {
        &self.ways[index * self.limbs..][..self.limbs]
    }

    /// Leaves room for one state more, where one that is not allowed may be written.
    fn resize(&mut self, length: usize, limbs: usize) {
        grow(&mut self.keys, length + 1);
        grow(&mut self.ways, (length + 1) * limbs);
        (self.length, self.limbs) = (length, limbs);
    }

    fn widen(&mut self) {
        let (old, new) = (self.limbs, self.limbs + 1);
        self.resize(self.length, new);
        for index in (0..self.length).rev() {
            self.ways.copy_within(index * old..(index + 1) * old, index * new);
            self.ways[index * new + old] = 0;
        }
    }
}
