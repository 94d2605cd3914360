//! Cropping patterns, and combining them cell by cell.

use std::sync::Arc;

use num_bigint::BigInt;

use super::body::{Body, Pattern, too_large};
use super::bounds::Bounds;
use super::cells::Cells;
use crate::error::{Error, Result};

/// A cropped tree of up to this many 8x8 leaves is expanded, so that it can have the rectangle as its box.
const MOST_BOXED_LEAVES: u64 = 1 << 16;

impl Pattern {
    /// The cells inside a rectangle, where they are. The rectangle, as far as it is on the grid, becomes the box.
    ///
    /// A result that only a tree can hold has its live cells' bounds as its box. Fails if a side is negative.
    pub fn cropped(
        &self,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigInt>,
        height: impl Into<BigInt>,
    ) -> Result<Pattern> {
        let side = |side: BigInt| side.to_biguint().ok_or_else(|| Error::invalid(format!("a side cannot be {side}")));
        let window = Bounds { x: x.into(), y: y.into(), width: side(width.into())?, height: side(height.into())? };
        let window = self.on_board(&window);
        let kept = window.intersection(&self.frame);
        let (live, unspecified, origin) = match &self.body {
            _ if kept.is_empty() => (Cells::default(), Cells::default(), window.corner()),
            Body::Cells(cells) => {
                let kept = kept.seen_from(&self.frame.corner()).ok_or_else(too_large)?;
                (cells.cropped(kept), self.unspecified.cropped(kept), self.frame.corner())
            }
            Body::Tree(tree) => {
                let tree = tree.cropped(&kept)?;
                let bounds = tree.bounds().unwrap_or_else(|| Bounds::between(window.corner(), window.corner()));
                match tree.to_cells(&bounds, MOST_BOXED_LEAVES) {
                    Some(cells) => (cells, Cells::default(), bounds.corner()),
                    None => return Ok(self.derived(Pattern::from_tree(tree))),
                }
            }
        };
        let part = Pattern::tight(live, unspecified, &origin);
        Ok(self.derived(part.boxed(&window).unwrap_or(part)))
    }

    /// The cells that are live in either pattern, in a box that holds both boxes.
    ///
    /// Like the other ways to combine, it keeps this pattern's rule, grid and generation, takes the other's cells where
    /// they lie, and fails if the result does not fit the grid. A cell is `?` if its state depends on a `?` cell.
    ///
    /// ```
    /// use efil::Pattern;
    /// let block = Pattern::from_cells([(0, 0), (1, 0), (0, 1), (1, 1)])?;
    /// let pair = block.union(&block.translated(3, 0)?)?;
    /// assert_eq!(pair.population(), 8u8.into());
    /// assert!(pair.intersection(&block)?.same_cells(&block));
    /// # Ok::<(), efil::Error>(())
    /// ```
    pub fn union(&self, other: &Pattern) -> Result<Pattern> {
        self.combined(other, |ours, theirs| ours | theirs)
    }

    /// The cells that are live in both patterns, in this one's box. See [`Pattern::union`].
    pub fn intersection(&self, other: &Pattern) -> Result<Pattern> {
        self.combined(&self.overlapping_part(other)?, |ours, theirs| ours & theirs)
    }

    /// The cells that are live in this pattern and not in the other, in this one's box. See [`Pattern::union`].
    pub fn difference(&self, other: &Pattern) -> Result<Pattern> {
        self.combined(&self.overlapping_part(other)?, |ours, theirs| ours & !theirs)
    }

    /// The cells that are live in just one of the patterns, in a box that holds both boxes. See [`Pattern::union`].
    pub fn symmetric_difference(&self, other: &Pattern) -> Result<Pattern> {
        self.combined(other, |ours, theirs| ours ^ theirs)
    }

    fn overlapping_part(&self, other: &Pattern) -> Result<Pattern> {
        let Bounds { x, y, width, height } = self.frame.clone();
        other.cropped(x, y, width, height)
    }

    fn combined(&self, other: &Pattern, logic: fn(u64, u64) -> u64) -> Result<Pattern> {
        let frame = self.frame.union(&other.frame);
        let specified = self.unspecified.is_empty() && other.unspecified.is_empty();
        let has_tree = [self, other].iter().any(|pattern| matches!(pattern.body, Body::Tree(_)));
        let result = if specified && (has_tree || frame.seen_from(&frame.corner()).is_none()) {
            Pattern::from_tree(self.tree().combined(&other.tree(), logic)?)
        } else {
            let (ours, theirs) = (self.clone().expanded()?.boxed(&frame)?, other.clone().expanded()?.boxed(&frame)?);
            let (live, other_live) = (ours.cells()?, theirs.cells()?);
            let (mut surely, mut unspecified) = (live.combined(&other_live, logic), Cells::default());
            if !specified {
                let mut perhaps = surely.clone();
                let (most, other_most) = (live.union(&ours.unspecified), other_live.union(&theirs.unspecified));
                for (ours, theirs) in [(&most, &*other_live), (&*live, &other_most), (&most, &other_most)] {
                    let outcome = ours.combined(theirs, logic);
                    (surely, perhaps) = (surely.intersection(&outcome), perhaps.union(&outcome));
                }
                unspecified = perhaps.difference(&surely);
            }
            Pattern::bare(Body::Cells(Arc::new(surely)), frame).with_unspecified(unspecified)
        };
        self.derived(result).placed_on(self.grid)
    }

    /// The same cells in `frame`, which holds them. Fails for a frame that is too large.
    fn boxed(&self, frame: &Bounds) -> Result<Pattern> {
        frame.seen_from(&frame.corner()).ok_or_else(too_large)?;
        // Only an empty box can lie outside the frame.
        let from = self.frame.seen_from(&frame.corner()).unwrap_or_default();
        let live = self.cells()?.into_owned().translated(from.x, from.y);
        let unspecified = self.unspecified.clone().translated(from.x, from.y);
        Ok(Pattern::bare(Body::Cells(Arc::new(live)), frame.clone()).with_unspecified(unspecified))
    }
}
