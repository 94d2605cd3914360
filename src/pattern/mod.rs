//! Patterns, held as cells or as a quadtree, and their geometry.
//!
//! Each operation is written for [`Cells`], at a cost that follows the live cells, and for a [`Tree`], at a cost
//! that follows its distinct nodes. [`Pattern`]'s methods choose between them, and see to boxes, grids and `?` cells.

mod algebra;
mod bitmap;
mod body;
mod bounds;
mod canonical;
mod cells;
mod cells_geometry;
mod conversion;
mod groups;
mod islands;
mod listing;
mod moving;
mod placement;
mod reach;
pub(crate) mod soup;
mod source;
mod stored;
mod tones;
mod tree;
mod tree_geometry;

pub(crate) use bitmap::{Bitmap, transpose};
pub(crate) use body::Body;
pub use body::Pattern;
pub use bounds::Bounds;
pub(crate) use bounds::Point;
pub(crate) use canonical::SmallShape;
pub(crate) use cells::{Cells, CellsBuilder, Rect, set_bits};
pub(crate) use groups::Groups;
pub(crate) use reach::Reach;
pub(crate) use source::{Detail, Source};
pub(crate) use tones::Tones;
pub(crate) use tree::{Node, NodeId, Tree, TreeBuilder};

#[cfg(test)]
mod geometry_tests;
#[cfg(test)]
mod tests;
