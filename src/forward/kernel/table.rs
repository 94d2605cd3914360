//! Any rule, looked up in its table with byte shuffles. The cost is the same for every rule.
//!
//! A shuffle looks up 16 bytes at once for each byte of a vector. So one cell of each byte is stepped at a time. Of
//! its neighbourhood, the middle row and one more cell index the shuffles, the two cells beside that one choose among
//! four of them, and the third row picks a bit from the byte that results. Two rows that are stepped together differ
//! only in that third row, and share the indices and the choices.

use fearless_simd::prelude::*;

use super::logic::Logic;
use crate::rule::Rule;

/// The rule for the upper and for the lower of two rows.
#[derive(Clone, Debug)]
pub(crate) struct Table([Quarters; 2]);

/// Indexed by the lower row's centre and east cells, and then by the upper row and the lower row's west cell.
type Quarters = [[u8; 16]; 4];

/// For a row's three cells, their bit in an entry of [`Quarters`].
const OUTER_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

impl Table {
    pub fn new(rule: &Rule) -> Table {
        // Rows here have west in their lowest bit, and a neighbourhood's have it in their highest.
        let lives = |rows: [usize; 3]| {
            rule.next(rows.iter().fold(0, |all, row| all << 3 | row.reverse_bits() >> (usize::BITS - 3)))
        };
        let entry = |is_lower: bool, pair: usize| {
            let (upper, lower) = (pair % 8, pair / 8);
            let rows = |outer| if is_lower { [upper, lower, outer] } else { [outer, upper, lower] };
            (0..8).map(|outer| u8::from(lives(rows(outer))) << outer).sum()
        };
        Table(
            [false, true].map(|is_lower| {
                std::array::from_fn(|high| std::array::from_fn(|low| entry(is_lower, 16 * high + low)))
            }),
        )
    }
}

impl Logic for Table {
    /// Each nibble of vector `k` has the west, centre and east cells for bit `k` of that nibble, from its low bit up.
    type Row<B: Copy> = [B; 4];

    #[inline(always)]
    fn row<S: Simd, B: SimdInt<S>>(&self, west: B, centre: B, east: B) -> [B; 4] {
        macro_rules! triple {
            ($west:expr, $centre:expr, $east:expr) => {
                ($west & each(west, 0x11)) | ($centre & each(west, 0x22)) | ($east & each(west, 0x44))
            };
        }
        [
            triple!(west, centre << 1, east << 2),
            triple!(west >> 1, centre, east << 1),
            triple!(west >> 2, centre >> 1, east),
            triple!(west >> 3, centre >> 2, east >> 1),
        ]
    }

    #[inline(always)]
    fn unbroken_row<S: Simd, B: SimdInt<S>>(&self, west: B, _: B, east: B) -> [B; 4] {
        let three = each(west, 0x77);
        [west & three, (west >> 1) & three, east & three, (east >> 1) & three]
    }

    #[inline(always)]
    fn next<S: Simd, B: SimdInt<S>>(&self, [above, upper, lower, below]: [[B; 4]; 4]) -> [B; 2] {
        let mut next = [each(above[0], 0); 2];
        macro_rules! step {
            ($($k:literal)*) => {$(
                let pair = upper[$k] | ((lower[$k] << 3) & each(above[0], 0x88));
                self.step_bit::<S, B, $k, 0>([above[$k], below[$k]], pair, lower[$k], &mut next);
                self.step_bit::<S, B, $k, 4>([above[$k], below[$k]], pair, lower[$k], &mut next);
            )*};
        }
        step!(0 1 2 3);
        next
    }
}

impl Table {
    /// Steps bit `K` of the nibble that starts at bit `NIBBLE` of each byte, and adds it to `next`.
    #[inline(always)]
    fn step_bit<S: Simd, B: SimdInt<S>, const K: u32, const NIBBLE: u32>(
        &self,
        outer: [B; 2],
        pair: B,
        lower: B,
        next: &mut [B; 2],
    ) {
        let (nibble, none) = (each(pair, 0x0f), each(pair, 0).to_bytes());
        let (index, own) = (((pair >> NIBBLE) & nibble).to_bytes(), each(pair, 1 << (NIBBLE + K)).to_bytes());
        let (centre, east) = (has_top_bit(lower << (6 - NIBBLE)), has_top_bit(lower << (5 - NIBBLE)));
        for (([a, b, c, d], outer), next) in self.0.iter().zip(outer).zip(next) {
            let east_dead = centre.select(shuffle(pair, b, index), shuffle(pair, a, index));
            let east_live = centre.select(shuffle(pair, d, index), shuffle(pair, c, index));
            // On x86-64 a shuffle ignores all of an index's high bits but the top one, which is clear in a row.
            let outer = if cfg!(target_arch = "x86_64") { outer >> NIBBLE } else { (outer >> NIBBLE) & nibble };
            let bit = shuffle(pair, &OUTER_BITS, outer.to_bytes());
            let lives = B::from_bytes(east.select(east_live, east_dead)) & B::from_bytes(bit);
            *next |= B::from_bytes(lives.to_bytes().simd_eq(none).select(none, own));
        }
    }
}

/// A vector `like` another, with `byte` in every byte.
#[inline(always)]
fn each<S: Simd, B: SimdInt<S>>(like: B, byte: u8) -> B {
    B::from_bytes(B::ByteVector::splat(like.token(), byte))
}

#[inline(always)]
fn has_top_bit<S: Simd, B: SimdInt<S>>(bits: B) -> <B::ByteVector as SimdBase<S>>::Mask {
    bits.to_bytes().simd_ge(each(bits, 0x80).to_bytes())
}

#[inline(always)]
fn shuffle<S: Simd, B: SimdInt<S>>(like: B, table: &[u8; 16], indices: B::ByteVector) -> B::ByteVector {
    let table = B::ByteVector::block_splat(SimdBase::from_slice(like.token(), table));
    // There a shuffle is 32 loads, and a tile has 160 of them.
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Sse2(_) = like.token().level() {
        return apart(|| table.swizzle_dyn_within_blocks(indices));
    }
    table.swizzle_dyn_within_blocks(indices)
}

/// Keeps bulky `work`, and its stack frame, out of the caller.
#[inline(never)]
pub(crate) fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}
