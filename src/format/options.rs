//! What a caller may say about how a pattern is read.

/// What overrides a file's own say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A rule, perhaps with a grid, as in `B36/S23:T30,20`. The file's own rule then need not be supported.
    pub rule: Option<String>,
    /// A grid. A bare `torus` or `walled` has the size of the pattern's box.
    pub grid: Option<String>,
    /// The number of cells across that a PNG picture is scaled to.
    pub width: Option<u32>,
    /// Reads a grid of given cells, in which RLE may have `?`, and `*` among `0` and `1` is `?` and not a live cell.
    pub given: bool,
}
