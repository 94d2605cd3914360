//! What an engine asks of a rule.

use fearless_simd::prelude::*;

pub(crate) trait Logic: Sync {
    /// What three results need to know of one row.
    type Row<B: Copy>: Copy;

    fn row<S: Simd, B: SimdInt<S>>(&self, west: B, centre: B, east: B) -> Self::Row<B>;

    /// Like [`Logic::row`], where the bits of a byte are cells side by side, from west to east.
    #[inline(always)]
    fn unbroken_row<S: Simd, B: SimdInt<S>>(&self, west: B, centre: B, east: B) -> Self::Row<B> {
        self.row(west, centre, east)
    }

    /// The next state of the centre cells of the middle two of four consecutive rows.
    fn next<S: Simd, B: SimdInt<S>>(&self, rows: [Self::Row<B>; 4]) -> [B; 2];
}
