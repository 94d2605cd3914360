//! Any rule, looked up in its table with byte shuffles. The cost is the same for every rule.
//!
//! A shuffle looks up 16 bytes at once for each byte of a vector. So one cell of each byte is stepped at a time. Of
//! its neighbourhood, the middle row and one more cell index the shuffles, the two cells beside that one choose among
//! four of them, and the third row picks a bit from the byte that results. Two rows that are stepped together differ
//! only in that third row, and share the indices and the choices.
//!
//! A B/S circuit with a list of exceptions is hardly quicker even for two of them, as walking the list spills the rows.

use fearless_simd::prelude::*;

use super::logic::Logic;
use crate::rule::Rule;

/// Which cells die or stay dead, in the upper and in the lower of two rows.
#[derive(Clone, Debug)]
pub(crate) struct RuleTable([Shuffles; 2]);

/// Indexed by the lower row's centre and east cells, and then by the upper row and the lower row's west cell.
type Shuffles = [[u8; 16]; 4];

/// For a row's three cells, their bit in an entry of [`Shuffles`].
const OUTER_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

impl RuleTable {
    pub fn new(rule: &Rule) -> RuleTable {
        // Rows here have west in their lowest bit, and a neighbourhood's have it in their highest.
        let lives = |rows: [usize; 3]| {
            rule.next(rows.iter().fold(0, |all, row| all << 3 | row.reverse_bits() >> (usize::BITS - 3)))
        };
        let entry = |is_lower: bool, pair: usize| {
            let (upper, lower) = (pair % 8, pair / 8);
            let rows = |outer| if is_lower { [upper, lower, outer] } else { [outer, upper, lower] };
            (0..8).map(|outer| u8::from(!lives(rows(outer))) << outer).sum()
        };
        RuleTable(
            [false, true].map(|is_lower| {
                std::array::from_fn(|high| std::array::from_fn(|low| entry(is_lower, 16 * high + low)))
            }),
        )
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TableRow<B> {
    /// Each nibble of vector `k` has the west, centre and east cells for bit `k` of that nibble, from its low bit up.
    triples: [B; 4],
    /// Each byte of vector `k` has the cell for bit `k` of that byte in its top bit.
    centres: [B; 8],
    easts: [B; 8],
}

impl Logic for RuleTable {
    const IS_COSTLY: bool = true;

    type Row<B: Copy> = TableRow<B>;

    #[inline(always)]
    fn row<S: Simd, B: SimdInt<S>>(&self, west: B, centre: B, east: B) -> TableRow<B> {
        macro_rules! triple {
            ($west:expr, $centre:expr, $east:expr) => {
                ($west & each(west, 0x11)) | ($centre & each(west, 0x22)) | ($east & each(west, 0x44))
            };
        }
        let triples = [
            triple!(west, centre << 1, east << 2),
            triple!(west >> 1, centre, east << 1),
            triple!(west >> 2, centre >> 1, east),
            triple!(west >> 3, centre >> 2, east >> 1),
        ];
        TableRow { triples, centres: each_on_top(centre), easts: each_on_top(east) }
    }

    #[inline(always)]
    fn unbroken_row<S: Simd, B: SimdInt<S>>(&self, west: B, _: B, east: B) -> TableRow<B> {
        let (three, easts @ [a, b, c, d, e, f, g, _]) = (each(west, 0x77), each_on_top(east));
        let triples = [west & three, (west >> 1) & three, east & three, (east >> 1) & three];
        TableRow { triples, centres: [west << 6, a, b, c, d, e, f, g], easts }
    }

    #[inline(always)]
    fn next<S: Simd, B: SimdInt<S>>(&self, rows: [TableRow<B>; 4]) -> [B; 2] {
        let simd = rows[0].triples[0].token();
        // The logic is bulky, and few processors lack AVX2. They share one copy of it, which shortens the build.
        #[cfg(target_arch = "x86_64")]
        if let fearless_simd::Level::Sse2(_) | fearless_simd::Level::Sse4_2(_) = simd.level() {
            return self.step_out_of_line(simd, &rows);
        }
        self.step(simd, &rows)
    }
}

impl RuleTable {
    #[cfg(target_arch = "x86_64")]
    #[inline(never)]
    fn step_out_of_line<S: Simd, B: SimdInt<S>>(&self, simd: S, rows: &[TableRow<B>; 4]) -> [B; 2] {
        simd.vectorize(
            #[inline(always)]
            || self.step(simd, rows),
        )
    }

    #[inline(always)]
    fn step<S: Simd, B: SimdInt<S>>(&self, simd: S, rows: &[TableRow<B>; 4]) -> [B; 2] {
        let mut next = [B::ByteVector::splat(simd, 0); 2];
        self.step_bits::<S, B, 0>(rows, &mut next);
        self.step_bits::<S, B, 2>(rows, &mut next);
        self.step_bits::<S, B, 4>(rows, &mut next);
        self.step_bits::<S, B, 6>(rows, &mut next);
        [B::from_bytes(next[0]), B::from_bytes(next[1])]
    }

    /// Steps bits `K` and `K + 1` of each byte, and shifts them into `next` from the top. The tables do not fit in
    /// registers, so each is loaded once for the two.
    #[inline(always)]
    fn step_bits<S: Simd, B: SimdInt<S>, const K: usize>(
        &self,
        rows: &[TableRow<B>; 4],
        next: &mut [B::ByteVector; 2],
    ) {
        macro_rules! both {
            (|$k:ident| $body:expr) => {
                [
                    {
                        let $k = 0;
                        $body
                    },
                    {
                        let $k = 1;
                        $body
                    },
                ]
            };
        }
        let ([above, upper, lower, below], shift) = (rows, K as u32 & 4);
        let like = upper.triples[0];
        let (nibble, none, all) = (each(like, 0x0f), each(like, 0).to_bytes(), each(like, 0xff).to_bytes());
        let pair = both!(|k| upper.triples[K % 4 + k] | ((lower.triples[K % 4 + k] << 3) & each(like, 0x88)));
        let index = both!(|k| ((pair[k] >> shift) & nibble).to_bytes());
        let (centre, east) = (both!(|k| has_top_bit(lower.centres[K + k])), both!(|k| has_top_bit(lower.easts[K + k])));
        both!(|row| {
            let ([a, b, c, d], outer) = (&self.0[row], &[above, below][row].triples);
            let east_dead = both!(|k| centre[k].select(shuffle(like, b, index[k]), shuffle(like, a, index[k])));
            let east_live = both!(|k| centre[k].select(shuffle(like, d, index[k]), shuffle(like, c, index[k])));
            both!(|k| {
                // On x86-64 a shuffle ignores all of an index's high bits but the top one, which is clear in a row.
                let outer = outer[K % 4 + k] >> shift;
                let outer = if cfg!(target_arch = "x86_64") { outer } else { outer & nibble };
                let bit = shuffle(like, &OUTER_BITS, outer.to_bytes());
                let dies = B::from_bytes(east[k].select(east_live[k], east_dead[k])) & B::from_bytes(bit);
                next[row] = mean(next[row], dies.to_bytes().simd_eq(none).select(all, none));
            })
        });
    }
}

#[inline(always)]
fn each_on_top<S: Simd, B: SimdInt<S>>(bits: B) -> [B; 8] {
    [bits << 7, bits << 6, bits << 5, bits << 4, bits << 3, bits << 2, bits << 1, bits]
}

/// The bytes' means, rounded up, which is one instruction. With all ones or all zeros, it shifts a bit into an even byte.
#[inline(always)]
fn mean<S: Simd, V: SimdBase<S, Element = u8>>(mut a: V, b: V) -> V {
    for (a, &b) in a.as_mut_slice().iter_mut().zip(b.as_slice()) {
        *a = ((u16::from(*a) + u16::from(b) + 1) >> 1) as u8;
    }
    a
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
