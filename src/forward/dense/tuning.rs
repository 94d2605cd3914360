//! The sizes at which the dense engine changes its ways. None affects a result.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tuning {
    /// A thread's rows for each generation of a pass, which keeps the work on a wave's extra rows small.
    pub rows_a_generation: usize,
    /// Below this, a pass is too short to pay for waking threads, and the whole board fits in the cache.
    pub large_board_words: usize,
    /// How much of the board one downward sweep covers, so that the next column finds it in the first-level cache.
    pub sweep_bytes: usize,
    /// Each sweep sums two rows that it does not step, so shorter ones waste work.
    pub least_sweep_rows: usize,
    /// A shorter side is always stepped whole.
    pub least_windowed_side: i64,
    /// Fitting a window again costs about as much as this many generations.
    pub least_margin: i64,
    /// A board runs on tiles if at most one in this many of them has a live cell. With 0, every board does.
    pub sparseness: u64,
}

impl Tuning {
    pub const SHIPPED: Tuning = Tuning {
        rows_a_generation: 16,
        large_board_words: 12 << 10,
        sweep_bytes: 12 << 10,
        least_sweep_rows: 12,
        least_windowed_side: 1024,
        least_margin: 96,
        sparseness: 6,
    };
}
