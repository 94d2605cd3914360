//! The numbers that a matrix stores. The kernel always adds in 64 bits, so narrow entries save memory
//! and nothing else.
//!
//! An entry is either a residue, or a bound. A narrow bound is a floating-point number that was rounded
//! up: six bits say how far the others are shifted.

use bytemuck::Pod;

use crate::backward::count::residues::Scale;

const EXPONENT_BITS: u32 = 6;

/// Bounds of up to this many bits are stored exactly.
pub(super) const fn exact_bits(entry_bytes: usize) -> u32 {
    if entry_bytes == 8 { 64 } else { 8 * entry_bytes as u32 - EXPONENT_BITS }
}

pub(super) trait Entry: Pod + Send + Sync + Into<u64> {
    const EXACT_BITS: u32 = exact_bits(size_of::<Self>());

    /// `value` must fit.
    fn narrow(value: u64) -> Self;

    /// A bound that is less than twice `value`, which in a narrow entry must be below 2^63.
    fn round_up(value: u64) -> Self {
        if Self::EXACT_BITS == 64 {
            return Self::narrow(value);
        }
        let exponent = (64 - Self::EXACT_BITS).saturating_sub(value.leading_zeros());
        let digits = Scale::halve(value, exponent);
        let carry = digits >> Self::EXACT_BITS;
        Self::narrow((u64::from(exponent) + carry) << Self::EXACT_BITS | digits >> carry)
    }

    fn bound(self) -> u64 {
        let bits = self.into();
        if Self::EXACT_BITS == 64 { bits } else { (bits & ((1 << Self::EXACT_BITS) - 1)) << (bits >> Self::EXACT_BITS) }
    }
}

macro_rules! entries {
    ($($entry:ty),*) => {$(
        impl Entry for $entry {
            fn narrow(value: u64) -> Self {
                value as Self
            }
        }
    )*};
}
entries!(u8, u16, u32, u64);

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T: Entry>() {
        for value in (0..63).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1, (2 << bits) - 1]) {
            let bound = T::round_up(value).bound();
            assert!(bound >= value && bound - value <= value / 2);
            assert!(bound == value || value.ilog2() >= T::EXACT_BITS);
        }
    }

    #[test]
    fn bounds_are_rounded_up_and_small_ones_not_at_all() {
        check::<u8>();
        check::<u16>();
        check::<u32>();
        check::<u64>();
    }
}
