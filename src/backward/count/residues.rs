//! Counts too long for a machine word, as residues modulo several primes.
//!
//! A sweep repeated once for each prime needs no more memory than one on small numbers, and the
//! Chinese remainder theorem then gives the count, provided that the primes' product exceeds it.

use std::io::{self, Read};

use num_bigint::BigUint;
use num_modular::{ModularCoreOps, ModularPow};
use num_traits::{One, ToPrimitive, Zero};

use crate::{Budget, Result};

/// The odd primes below `2^bits`, largest first.
pub(super) fn primes_below(bits: u32) -> impl Iterator<Item = u64> {
    (1..1u64 << (bits - 1)).rev().map(|half| 2 * half + 1).filter(|&n| primal_check::miller_rabin(n))
}

/// The fewest of `primes` whose product is surely at least `2^bits`, if they are enough.
pub(super) fn covering(bits: u64, primes: impl Iterator<Item = u64>) -> Option<Vec<u64>> {
    let mut chosen = Vec::new();
    // The product, rounded down, is `leading << shift`.
    let (mut leading, mut shift) = (1u128, 0);
    for prime in primes {
        chosen.push(prime);
        leading *= u128::from(prime);
        let excess = leading.ilog2().saturating_sub(63);
        leading >>= excess;
        shift += u64::from(excess);
        if shift + u64::from(leading.ilog2()) >= bits {
            return Some(chosen);
        }
    }
    None
}

/// The least number with the given `(prime, residue)` pairs.
pub(super) fn reconstruct(residues: &[(u64, u64)], budget: &Budget) -> Result<BigUint> {
    let (mut number, mut product) = (BigUint::zero(), BigUint::one());
    for &(prime, residue) in residues {
        budget.check()?;
        let missing = (residue + prime - remainder(&number, prime)) % prime;
        let inverse = remainder(&product, prime).powm(prime - 2, &prime);
        number += &product * missing.mulm(inverse, &prime);
        product *= prime;
    }
    Ok(number)
}

pub(super) fn remainder(number: &BigUint, prime: u64) -> u64 {
    (number % prime).to_u64().expect("a remainder is below its modulus")
}

/// Multiplies by a constant modulo an odd prime below 2^63, without dividing (Montgomery's method).
#[derive(Clone, Copy)]
pub(super) struct Multiplier {
    prime: u64,
    /// The constant times 2^64, modulo the prime.
    scaled: u64,
    /// `scaled / prime`, modulo 2^64.
    quotient: u64,
}

impl Multiplier {
    pub(super) fn new(constant: u64, prime: u64) -> Self {
        let scaled = ((u128::from(constant) << 64) % u128::from(prime)) as u64;
        // Newton's iteration doubles the three correct bits each time.
        let inverse = (0..5).fold(prime, |x, _| x.wrapping_mul(2u64.wrapping_sub(prime.wrapping_mul(x))));
        Self { prime, scaled, quotient: scaled.wrapping_mul(inverse) }
    }

    #[inline(always)]
    pub(super) fn times(self, value: u64) -> u64 {
        let high = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 64) as u64;
        let difference = high(value, self.scaled).wrapping_sub(high(value.wrapping_mul(self.quotient), self.prime));
        difference.min(difference.wrapping_add(self.prime))
    }
}

/// Keeps the ways of a sweep within 64 bits by halving them, rounding up, when the next row might
/// overflow. The sweep then gives an upper bound, which is the exact count if nothing was halved.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Scale {
    /// The halvings so far.
    pub(super) total: u64,
}

impl Scale {
    /// How often to halve values of up to `largest` before `2^width` of them are added.
    pub(super) fn make_room(&mut self, largest: u64, width: usize) -> u32 {
        let lacking = (width as u32).saturating_sub(largest.leading_zeros());
        // Rounding up can carry into one more bit.
        let halvings = if lacking == 0 { 0 } else { lacking + 1 };
        self.total += u64::from(halvings);
        halvings
    }

    #[inline(always)]
    pub(super) fn halve(value: u64, halvings: u32) -> u64 {
        (value >> halvings) + u64::from(value & ((1 << halvings) - 1) != 0)
    }
}

/// A number as checkpoints hold it: `length` bytes, the lowest first.
pub(super) fn read_number(source: &mut impl Read, length: usize) -> io::Result<u64> {
    let mut bytes = [0; 8];
    source.read_exact(&mut bytes[..length]).map(|()| u64::from_le_bytes(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_match_trial_division() {
        let slow = (3..4096u64).rev().filter(|n| (2..*n).all(|d| n % d != 0));
        assert!(primes_below(12).eq(slow));
        assert_eq!(primes_below(61).next(), Some((1 << 61) - 1));
    }

    #[test]
    fn the_largest_covered_number_is_reconstructed() {
        for (bits, size) in [(1, 8), (300, 8), (64, 32), (110, 55), (1000, 62)] {
            let number = (BigUint::one() << bits) - 1u32;
            let primes = covering(bits, primes_below(size)).unwrap();
            let residues: Vec<_> = primes.iter().map(|&p| (p, remainder(&number, p))).collect();
            assert_eq!(reconstruct(&residues, &Budget::default()).unwrap(), number);
        }
        assert_eq!(covering(400, primes_below(8)), None);
    }

    #[test]
    fn multipliers_match_division() {
        let mut rng = fastrand::Rng::with_seed(1);
        for prime in [3, 251, 65521, (1 << 61) - 1] {
            for value in [0, 1, prime, u64::MAX, rng.u64(..)] {
                let constant = rng.u64(..prime);
                assert_eq!(Multiplier::new(constant, prime).times(value), value.mulm(constant, &prime));
            }
        }
    }

    #[test]
    fn halving_leaves_room_for_a_row() {
        for largest in [0, 1, (1 << 56) - 1, 1 << 56, (1 << 60) - 1, u64::MAX] {
            let halvings = Scale::default().make_room(largest, 8);
            let halved = Scale::halve(largest, halvings);
            assert!(halved.checked_mul(256).is_some());
            assert!(u128::from(halved) << halvings >= u128::from(largest));
            assert_eq!(halvings == 0, largest < 1 << 56);
        }
    }
}
