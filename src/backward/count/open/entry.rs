//! The numbers that a matrix stores. The kernel always adds in 64 bits, so narrow entries save memory
//! and nothing else.
//!
//! An entry is either a residue, or a bound. A narrow bound is a floating-point number that was rounded
//! up: six bits say how far the others are shifted. Entries are packed into words, the first lowest.

use crate::backward::count::residues::Scale;

const EXPONENT_BITS: u32 = 6;

#[derive(Clone, Copy)]
pub(super) struct EntryEncoding {
    /// 1, 2, 4 or 8.
    pub(super) bytes: usize,
    pub(super) is_bound: bool,
}

/// Bounds of up to this many bits are stored exactly.
pub(super) const fn exact_bits(entry_bytes: usize) -> u32 {
    if entry_bytes == 8 { 64 } else { 8 * entry_bytes as u32 - EXPONENT_BITS }
}

impl EntryEncoding {
    /// The values of packed entries. Narrow ones are put into `buffer`, which is as long as they are many.
    #[inline]
    pub(super) fn decode<'a>(self, words: &'a [u64], buffer: &'a mut [u64]) -> &'a [u64] {
        if self.bytes == 8 {
            return words;
        }
        let (bits, digits) =
            (8 * self.bytes, if self.is_bound { exact_bits(self.bytes) } else { 8 * self.bytes as u32 });
        for (values, word) in buffer.chunks_exact_mut(8 / self.bytes).zip(words) {
            for (index, value) in values.iter_mut().enumerate() {
                let entry = word >> (index * bits) & ((1 << bits) - 1);
                *value = (entry & ((1 << digits) - 1)) << (entry >> digits);
            }
        }
        buffer
    }

    /// Packs the values that `fill` writes, by way of `buffer` if they are narrow. A residue must fit. A narrow bound
    /// must be below 2^63, and is rounded up by less than its half.
    #[inline]
    pub(super) fn encode(self, words: &mut [u64], buffer: &mut [u64], fill: impl FnOnce(&mut [u64])) {
        fill(if self.bytes == 8 { words } else { buffer });
        let digits = exact_bits(self.bytes);
        let round_up = |value: u64| {
            let exponent = (64 - digits).saturating_sub(value.leading_zeros());
            let rounded = Scale::halve(value, exponent);
            let carry = rounded >> digits;
            (u64::from(exponent) + carry) << digits | rounded >> carry
        };
        if self.bytes < 8 {
            for (word, values) in words.iter_mut().zip(buffer.chunks_exact(8 / self.bytes)) {
                let entries = values.iter().map(|&value| if self.is_bound { round_up(value) } else { value });
                *word = entries.rfold(0, |word, entry| word << (8 * self.bytes) | entry);
            }
        }
    }
}

#[test]
fn bounds_are_rounded_up_and_small_ones_not_at_all() {
    for encoding in [1, 2, 4, 8].map(|bytes| EntryEncoding { bytes, is_bound: true }) {
        for value in (0..63).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1, (2 << bits) - 1]) {
            let (mut words, mut buffer) = (vec![0; encoding.bytes], [0; 8]);
            encoding.encode(&mut words, &mut buffer, |values| values[5] = value);
            let bound = encoding.decode(&words, &mut buffer)[5];
            assert!(bound >= value && bound - value <= value / 2);
            assert!(bound == value || value.ilog2() >= exact_bits(encoding.bytes));
        }
    }
}
