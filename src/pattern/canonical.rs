//! The canonical form: one image that stands for a shape, wherever it lies and however it is turned.
//!
//! Each image is moved so that its bounds start at (0, 0). Of two images, the one that is live at the first cell where
//! they differ, in reading order, comes first. The first of all is canonical.

use super::body::{Body, Pattern};
use super::bounds::Point;
use super::cells::Cells;
use crate::error::Result;
use crate::grid::Grid;
use crate::symmetry::Symmetry;

/// Up to 16x16 cells from (0, 0), a row to a word, with bit 0 on the left.
pub(crate) type SmallShape = [u16; 16];

impl Cells {
    /// The canonical form under some symmetries, such as a rule's, which include the identity.
    pub fn canonical(&self, symmetries: &[Symmetry]) -> Cells {
        let bounds = self.bounds().unwrap_or_default();
        let images = symmetries.iter().map(|&symmetry| self.transformed_in(bounds, symmetry));
        images.min_by(|a, b| a.reading().cmp(b.reading())).expect("the identity is a symmetry")
    }

    /// What orders images of one population.
    fn reading(&self) -> impl Iterator<Item = (i64, i64, u64)> {
        self.words().map(|(x, y, word)| (y, x, !word.reverse_bits()))
    }
}

impl Pattern {
    /// Whether both have the same live and unspecified cells once one is moved, whatever their boxes, rules and grids.
    pub fn same_up_to_position(&self, other: &Pattern) -> Result<bool> {
        Ok(self.population() == other.population() && self.at_origin()?.same_cells(&other.at_origin()?))
    }

    /// Like [`Pattern::same_up_to_position`], where one may also be turned or mirrored.
    pub fn same_up_to_symmetry(&self, other: &Pattern) -> Result<bool> {
        Ok(self.population() == other.population() && self.canonical()?.same_cells(&other.canonical()?))
    }

    /// The one image that all moved, turned and mirrored copies of the pattern share. It lies on the plane, and its box
    /// starts at (0, 0) and just holds the live and unspecified cells.
    ///
    /// ```
    /// let glider = efil::format::load("glider", &Default::default())?;
    /// let other = glider.transformed(efil::Symmetry::FLIP_X)?.translated(40, 7)?;
    /// assert!(glider.canonical()?.same_cells(&other.canonical()?));
    /// # Ok::<(), efil::Error>(())
    /// ```
    pub fn canonical(&self) -> Result<Pattern> {
        let start = self.at_origin()?;
        if let (Body::Cells(cells), true) = (&start.body, start.unspecified.is_empty()) {
            let cells = cells.canonical(&Symmetry::all().collect::<Vec<_>>());
            return Ok(start.with_cells(cells, &Point::default()));
        }
        Symmetry::all().skip(1).try_fold(start.clone(), |first, symmetry| {
            let image = start.transformed(symmetry)?.at_origin()?;
            Ok(if image.precedes(&first)? { image } else { first })
        })
    }

    /// On the plane, with the bounds of the live and unspecified cells at (0, 0) as its box.
    fn at_origin(&self) -> Result<Pattern> {
        let tight = match &self.body {
            Body::Cells(cells) => Pattern::tight(Cells::clone(cells), self.unspecified.clone(), &Point::default()),
            Body::Tree(_) => self.clone(),
        };
        Ok(Pattern { grid: Grid::PLANE, ..self.with_metadata(tight.translated(-&tight.frame.x, -&tight.frame.y)?) })
    }

    /// Orders two images at the origin, by their live cells and then by their unspecified ones.
    fn precedes(&self, other: &Pattern) -> Result<bool> {
        if let (Body::Cells(ours), Body::Cells(theirs)) = (&self.body, &other.body) {
            let by_unspecified = || self.unspecified.reading().cmp(other.unspecified.reading());
            return Ok(ours.reading().cmp(theirs.reading()).then_with(by_unspecified).is_lt());
        }
        Ok(self.symmetric_difference(other)?.iter().next().is_some_and(|(x, y)| self.contains(x, y)))
    }
}
