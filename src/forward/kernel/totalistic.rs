//! B/S rules, as logic on the bits of the 3x3 block's total.

use fearless_simd::prelude::*;

use super::logic::Logic;
use crate::rule::Totalistic;

/// A row's cells, and the two-bit sum of each with its west and east neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Sums<B> {
    centre: B,
    ones: B,
    twos: B,
}

impl<B> Sums<B> {
    #[inline(always)]
    fn new<S: Simd>(west: B, centre: B, east: B) -> Sums<B>
    where
        B: SimdInt<S>,
    {
        let (ones, twos) = add(west, east, centre);
        Sums { centre, ones, twos }
    }

    #[inline(always)]
    fn shifted(self, shift: impl Fn(B) -> B) -> Sums<B> {
        Sums { centre: shift(self.centre), ones: shift(self.ones), twos: shift(self.twos) }
    }
}

#[inline(always)]
fn add<S: Simd, B: SimdInt<S>>(a: B, b: B, c: B) -> (B, B) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

/// B3/S23 in 17 two-input gates a cell: 5 in `row`, half of the 4 that two rows share, and 10 more.
///
/// A cell lives if its 3x3 block holds 3 live cells, or 4 with itself among them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life;

impl Logic for Life {
    type Row<B: Copy> = Sums<B>;

    #[inline(always)]
    fn row<S: Simd, B: SimdInt<S>>(&self, west: B, centre: B, east: B) -> Sums<B> {
        Sums::new(west, centre, east)
    }

    #[inline(always)]
    fn shifted<S: Simd, B: SimdInt<S>>(&self, row: Sums<B>, _: [B; 3], shift: impl Fn(B) -> B) -> Sums<B> {
        row.shifted(shift)
    }

    #[inline(always)]
    fn next<S: Simd, B: SimdInt<S>>(&self, [above, upper, lower, below]: [Sums<B>; 4]) -> [B; 2] {
        let (odd_ones, odd_twos) = (upper.ones ^ lower.ones, upper.twos ^ lower.twos);
        let (both_twos, tiebreak) = (upper.twos & lower.twos, odd_twos ^ upper.ones);
        macro_rules! with {
            ($outer:ident, $own:ident) => {{
                let mixed_ones = odd_ones | ($outer.ones ^ upper.ones);
                // The total's two low bits are equal for 0, 3, 4, 7 and 8.
                let low_bits_differ = mixed_ones ^ $outer.twos ^ odd_twos;
                // Found by a search over circuits. Of those five totals, it holds for just 3 and 4.
                let middling = (mixed_ones | tiebreak) ^ both_twos;
                ((odd_ones ^ $outer.ones) | $own.centre) & !low_bits_differ & middling
            }};
        }
        [with!(above, upper), with!(below, lower)]
    }
}

/// Any B/S rule, as a polynomial over GF(2) in the bits of the 3x3 block's total.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polynomial {
    /// The coefficient of each product of the total's bits.
    coefficients: [When; 9],
}

/// A function of the centre cell. Being word-sized and in range, it indexes a table with no unpacking or masking.
#[derive(Clone, Copy, Debug)]
#[repr(usize)]
enum When {
    Never,
    Dead,
    Live,
    Always,
}

impl Polynomial {
    pub fn new(counts: Totalistic) -> Polynomial {
        let (birth, survival) = (usize::from(counts.birth), usize::from(counts.survival));
        // A live centre cannot have a total of 0. This outcome there makes 9 come out right with no term of its own.
        let spare = (survival ^ survival >> 7 ^ survival >> 8) & 1;
        let outcome = |total: usize| (birth >> total & 1) | ((survival << 1 | spare) >> total & 1) << 1;
        let coefficient = |term: usize| (0..=term).filter(|part| part & !term == 0).fold(0, |sum, n| sum ^ outcome(n));
        let functions = [When::Never, When::Dead, When::Live, When::Always];
        Polynomial { coefficients: std::array::from_fn(|term| functions[coefficient(term)]) }
    }
}

impl Logic for Polynomial {
    type Row<B: Copy> = Sums<B>;

    #[inline(always)]
    fn row<S: Simd, B: SimdInt<S>>(&self, west: B, centre: B, east: B) -> Sums<B> {
        Sums::new(west, centre, east)
    }

    #[inline(always)]
    fn shifted<S: Simd, B: SimdInt<S>>(&self, row: Sums<B>, _: [B; 3], shift: impl Fn(B) -> B) -> Sums<B> {
        row.shifted(shift)
    }

    #[inline(always)]
    fn next<S: Simd, B: SimdInt<S>>(&self, [above, upper, lower, below]: [Sums<B>; 4]) -> [B; 2] {
        let pair_ones = upper.ones ^ lower.ones;
        let (pair_twos, pair_fours) = add(upper.twos, lower.twos, upper.ones & lower.ones);
        // A load from this table is cheaper than masking the centre with constants.
        let none = upper.centre & !upper.centre;
        let values = [[none; 2], [!upper.centre, !lower.centre], [upper.centre, lower.centre], [!none; 2]];
        macro_rules! with {
            ($outer:ident, $own:literal) => {{
                let ones = pair_ones ^ $outer.ones;
                let (twos, carry) = add(pair_twos, $outer.twos, pair_ones & $outer.ones);
                let (fours, eights) = (pair_fours ^ carry, pair_fours & carry);
                macro_rules! term {
                    ($index:literal) => {
                        values[self.coefficients[$index] as usize][$own]
                    };
                }
                let low = term!(0) ^ (ones & term!(1)) ^ (twos & (term!(2) ^ (ones & term!(3))));
                let high = term!(4) ^ (ones & term!(5)) ^ (twos & (term!(6) ^ (ones & term!(7))));
                low ^ (fours & high) ^ (eights & term!(8))
            }};
        }
        [with!(above, 0), with!(below, 1)]
    }
}
