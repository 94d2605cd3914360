//! How the states of a block, and of its overlaps with other blocks, are numbered.
//!
//! A block has 512 states; bit `3 * row + column` is a cell. It shares six cells with the block on each side,
//! and four with the three blocks at each corner. Those cells are numbered in reading order too.

/// The states of six shared cells.
pub(crate) const OVERLAPS: usize = 64;
/// The sides of a block, in the order of its messages. `side ^ 1` is the opposite one.
pub(crate) const SIDES: [(i64, i64); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];
/// The two corners on each side. Corners are in reading order.
pub(crate) const CORNERS_ON: [[usize; 2]; 4] = [[0, 1], [2, 3], [0, 2], [1, 3]];

pub(crate) const fn left_columns(block: usize) -> usize {
    block & 3 | (block >> 3 & 3) << 2 | (block >> 6 & 3) << 4
}

/// The block's state on each side, in the order of [`SIDES`].
pub(crate) const fn overlaps(block: usize) -> [usize; 4] {
    [block & 63, block >> 3, left_columns(block), left_columns(block >> 1)]
}

/// The states of the two 2x2 squares in an overlap of two rows, and in one of two columns.
pub(crate) const CORNERS_OF: [[[u8; 2]; OVERLAPS]; 2] = {
    let mut table = [[[0; 2]; OVERLAPS]; 2];
    let mut state = 0;
    while state < OVERLAPS {
        table[0][state] = [left_columns(state) as u8, left_columns(state >> 1) as u8];
        table[1][state] = [state as u8 & 15, state as u8 >> 2];
        state += 1;
    }
    table
};
