//! The reachable states of a frontier, as a sorted list with the ways to reach each.
//!
//! A key has a bit for each cell on the frontier, the sooner to leave it the higher. Adding a cell at
//! any bit keeps the list sorted, and the cell that leaves is the highest bit, so summing it out merges
//! the list's two halves. Nothing is hashed, and memory is read and written in order.

use num_bigint::BigUint;

pub(super) type Key = u128;

#[derive(Default)]
pub(super) struct States {
    pub(super) keys: Vec<Key>,
    /// `limbs` words for each key, lowest first. The highest bit is clear, so that two can be added.
    ways: Vec<u64>,
    pub(super) limbs: usize,
}

impl States {
    /// One way to reach the empty frontier.
    pub(super) fn start() -> Self {
        Self { keys: vec![0], ways: vec![1], limbs: 1 }
    }

    /// The memory for each state in two lists and a list of choices, when the ways next grow.
    pub(super) fn bytes_each(&self) -> u64 {
        (2 * (size_of::<Key>() + 8 * (self.limbs + 1)) + 1) as u64
    }

    /// Inserts a cell at bit `position`. Bits 0 and 1 of a state's choice allow it to be dead and live.
    /// A live cell also adds `bonus` to the key.
    pub(super) fn add_cell(&self, position: u32, choices: &[u8], length: usize, bonus: Key, into: &mut Self) {
        into.reset(length, self.limbs);
        let (low, mut first) = ((1 << position) - 1, 0);
        for group in self.keys.chunk_by(|a, b| a ^ b <= low) {
            for (choice, cell) in [(1, 0), (2, (1 << position) + bonus)] {
                for (index, &key) in (first..).zip(group) {
                    if choices[index] & choice != 0 {
                        into.push(((key & !low) << 1 | key & low) + cell, self.ways(index));
                    }
                }
            }
            first += group.len();
        }
    }

    /// Sums out the highest cell, which is at bit `position`.
    pub(super) fn drop_cell(&self, position: u32, into: &mut Self) {
        into.reset(self.keys.len(), self.limbs);
        let cell = 1 << position;
        let half = self.keys.partition_point(|&key| key < cell);
        let (mut dead, mut live, mut tops) = (0, half, 0);
        while dead < half && live < self.keys.len() {
            let (if_dead, if_live) = (self.keys[dead], self.keys[live] - cell);
            into.push(if_dead.min(if_live), self.ways(if if_dead <= if_live { dead } else { live }));
            if if_dead == if_live {
                tops |= into.add_to_last(self.ways(live));
            }
            dead += usize::from(if_dead <= if_live);
            live += usize::from(if_live <= if_dead);
        }
        for index in (dead..half).chain(live..self.keys.len()) {
            into.push(self.keys[index] & !cell, self.ways(index));
        }
        if tops >> 63 != 0 {
            into.widen();
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Key, BigUint)> {
        let number =
            |limbs: &[u64]| BigUint::from_bytes_le(&limbs.iter().flat_map(|l| l.to_le_bytes()).collect::<Vec<_>>());
        self.keys.iter().copied().zip(self.ways.chunks(self.limbs).map(number))
    }

    fn reset(&mut self, length: usize, limbs: usize) {
        self.keys.clear();
        self.keys.reserve_exact(length);
        self.ways.clear();
        self.ways.reserve_exact(length * limbs);
        self.limbs = limbs;
    }

    #[inline]
    fn ways(&self, index: usize) -> &[u64] {
        &self.ways[index * self.limbs..][..self.limbs]
    }

    #[inline]
    fn push(&mut self, key: Key, ways: &[u64]) {
        self.keys.push(key);
        match ways {
            &[single] => self.ways.push(single),
            _ => self.ways.extend_from_slice(ways),
        }
    }

    /// Returns the sum's highest limb.
    #[inline]
    fn add_to_last(&mut self, ways: &[u64]) -> u64 {
        let (first, mut sum) = (self.ways.len() - self.limbs, 0u128);
        for (limb, &more) in self.ways[first..].iter_mut().zip(ways) {
            sum = (sum >> 64) + u128::from(*limb) + u128::from(more);
            *limb = sum as u64;
        }
        sum as u64
    }

    fn widen(&mut self) {
        let (old, new) = (self.limbs, self.limbs + 1);
        self.ways.reserve_exact(self.keys.len());
        self.ways.resize(self.keys.len() * new, 0);
        for index in (0..self.keys.len()).rev() {
            self.ways.copy_within(index * old..(index + 1) * old, index * new);
            self.ways[index * new + old] = 0;
        }
        self.limbs = new;
    }
}
