//! What an engine asks of a rule.

use fearless_simd::prelude::*;

pub(crate) trait Logic: Sync {
    /// Whether a vector costs so much that an engine does well to look for ones that it can skip.
    const IS_COSTLY: bool = false;

    /// What three results need to know of one row.
    type Row<B: Copy>: Copy;

    fn row<S: Simd, B: SimdInt<S>>(&self, west: B, centre: B, east: B) -> Self::Row<B>;

    /// Like [`Logic::row`], where the bits of a byte are cells side by side, from west to east.
    #[inline(always)]
    fn unbroken_row<S: Simd, B: SimdInt<S>>(&self, west: B, centre: B, east: B) -> Self::Row<B> {
        self.row(west, centre, east)
    }

    /// The row of some `cells` once each of the three is moved by `shift`, given their `row` before.
    #[inline(always)]
    fn shifted<S: Simd, B: SimdInt<S>>(
        &self,
        _row: Self::Row<B>,
        cells: [B; 3],
        shift: impl Fn(B) -> B,
    ) -> Self::Row<B> {
        self.row(shift(cells[0]), shift(cells[1]), shift(cells[2]))
    }

    /// The next state of the centre cells of the middle two of four consecutive rows.
    fn next<S: Simd, B: SimdInt<S>>(&self, rows: [Self::Row<B>; 4]) -> [B; 2];
}
