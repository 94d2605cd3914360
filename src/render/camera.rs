//! A movable view of the plane in a terminal's characters, for an interactive viewer.

use num_bigint::BigInt;

use super::terminal::{self, Glyphs};
use super::viewport::Viewport;
use crate::pattern::Point;
use crate::{Error, Pattern, Result};

/// The zooms at which a dot is one cell. Further out, each step doubles a dot's side.
const EXACT: [Glyphs; 3] = [Glyphs::Wide, Glyphs::Half, Glyphs::Braille];

/// What a screen of characters shows of the plane. It pans and zooms over any distance.
///
/// ```
/// let blinker = efil::format::load("blinker", &Default::default())?;
/// let camera = efil::render::Camera::fit(&blinker, 10, 3);
/// assert_eq!(camera.lines(&blinker)[1], "· ██████· ");
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Camera {
    centre: Point,
    /// The number of steps out from the closest zoom.
    distance: u64,
    columns: u16,
    rows: u16,
}

impl Camera {
    /// The closest view of the whole pattern on a screen of this size.
    pub fn fit(pattern: &Pattern, columns: u16, rows: u16) -> Camera {
        let (glyphs, viewport) = Glyphs::fit(pattern, columns.into(), rows.into());
        let steps = EXACT.iter().take_while(|&&closer| closer != glyphs).count();
        let centre = viewport.cell(viewport.width / 2, viewport.height / 2);
        Camera { centre, distance: steps as u64 + viewport.shrink, columns, rows }
    }

    /// Changes the screen's size, and keeps its centre.
    pub fn resize(&mut self, columns: u16, rows: u16) {
        (self.columns, self.rows) = (columns, rows);
    }

    /// Moves the view right and down by this many characters.
    pub fn pan(&mut self, columns: i32, rows: i32) {
        let (across, down) = self.glyphs().dots(2, 1);
        self.centre.0 += BigInt::from(i64::from(columns) * across as i64 / 2) << self.shrink();
        self.centre.1 += BigInt::from(i64::from(rows) * down as i64) << self.shrink();
    }

    /// Doubles the size of cells this many times, or halves it for a negative number, up to two characters a cell.
    pub fn zoom(&mut self, steps: i32) {
        self.distance = self.distance.saturating_add_signed(-i64::from(steps));
    }

    /// The scale in words.
    pub fn scale(&self) -> String {
        if self.shrink() == 0 { "every cell is shown".into() } else { terminal::scale(self.shrink()) }
    }

    /// The screen's rows. Live cells are blocks or Braille dots, dead ones `·` or spaces, unspecified ones `?`,
    /// and what lies beyond a bounded grid is `░`.
    pub fn lines(&self, pattern: &Pattern) -> Vec<String> {
        self.glyphs().lines(&self.viewport(), pattern)
    }

    /// The pattern with the cell under a character changed: a live one dies, and any other comes to life.
    /// Fails unless the zoom is the closest, where a character shows only one cell.
    pub fn toggle(&self, pattern: &Pattern, column: u16, row: u16) -> Result<Pattern> {
        if self.glyphs() != Glyphs::Wide {
            return Err(Error::invalid("zoom in all the way to change cells"));
        }
        let (x, y) = self.viewport().cell(usize::from(column / 2), row.into());
        let cell = Pattern::from_cells([(x.clone(), y.clone())])?;
        let changed = if pattern.contains(x, y) { pattern.difference(&cell) } else { pattern.union(&cell) };
        let mut changed = changed.map_err(|error| match error {
            Error::Invalid(_) => Error::invalid("that cell is beyond the grid's edge"),
            other => other,
        })?;
        (changed.name, changed.comments) = (pattern.name.clone(), pattern.comments.clone());
        Ok(changed)
    }

    fn glyphs(&self) -> Glyphs {
        EXACT[self.distance.min(EXACT.len() as u64 - 1) as usize]
    }

    fn shrink(&self) -> u64 {
        self.distance.saturating_sub(EXACT.len() as u64 - 1)
    }

    fn viewport(&self) -> Viewport {
        let (width, height) = self.glyphs().dots(self.columns.into(), self.rows.into());
        Viewport::around(&self.centre, self.shrink(), width.max(1), height.max(1))
    }
}
