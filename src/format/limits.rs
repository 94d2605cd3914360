//! How large an input may be. Each limit is far above anything in Golly's collection.

/// A file or standard input.
pub(super) const MAX_INPUT_BYTES: u64 = 1 << 30;
/// What gzip may unpack to: little enough that a bomb is refused quickly.
pub(super) const MAX_UNPACKED_BYTES: u64 = 1 << 27;
/// A side of a pattern that is given cell by cell, and so any count in RLE.
pub(super) const MAX_SIDE: u64 = 1 << 58;
/// Live cells in RLE runs longer than a word, which take more memory than text.
pub(super) const MAX_LONG_RUN_CELLS: u64 = 1 << 29;
pub(super) const MAX_GRID_ROWS: usize = 1 << 20;
/// The box of a pattern that is written with its dead cells spelt out.
pub(super) const MAX_WRITTEN_GRID_CELLS: u64 = 1 << 28;
/// The level of a macrocell's root.
pub(super) const MAX_LEVEL: u32 = 1 << 14;
/// A coordinate: enough for any cell of the deepest tree.
pub(super) const MAX_POSITION_DIGITS: usize = 5000;
pub(super) const MAX_GENERATION_DIGITS: usize = 100_000;
/// Lines of comments that are kept. The rest are skipped.
pub(super) const MAX_COMMENTS: usize = 100_000;
/// A picture's pixels, and the cells that it is scaled to: enough for the largest that efil draws.
pub(super) const MAX_PIXELS: u64 = 70_000_000;
/// Brackets within brackets, in JSON and printed lists.
pub(super) const MAX_NESTING: usize = 32;
