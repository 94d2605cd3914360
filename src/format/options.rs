//! What a caller may say about how a pattern is read.

use crate::error::{Error, Result, quoted};
use crate::{Grid, Rule};

/// What overrides a file's own rule, grid and format, and how a picture becomes cells.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A rule, perhaps with a grid, as in `B36/S23:T30,20`. The file's own rule then need not be supported.
    pub rule: Option<String>,
    /// A grid. A bare `torus` or `walled` has the size of the pattern's box.
    pub grid: Option<String>,
    /// The rule and grid for a source that names neither. A pattern that does not fit the grid stays on the plane.
    pub fallback: Option<(Rule, Grid)>,
    /// How to read input that has two readings: `grid`, `grid:OX` for a grid of `O` for dead and `X` for live,
    /// `coordinates` for pairs of x and y, `row-column`, or a format's name, such as `rle`.
    pub format: Option<String>,
    /// The number of cells across that a picture is scaled to.
    pub width: Option<u32>,
    pub(crate) given: bool,
    /// Whether a picture's ground is live, and its figure dead.
    pub invert: bool,
    /// The brightness that parts a picture's figure from its ground: a share up to 1, or a level up to 255.
    /// The default is halfway between its darkest and its lightest.
    pub threshold: Option<f64>,
    /// Whether a picture's greys become densities of cells.
    pub dither: bool,
}

/// What rows of values stand for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Meaning {
    #[default]
    Unknown,
    /// Rows of cells, perhaps in a given pair of symbols: dead, then live.
    Grid(Option<(char, char)>),
    /// The x and y of each live cell.
    Coordinates,
    /// Its y and x.
    RowColumn,
}

impl Meaning {
    pub fn is_coordinates(self) -> bool {
        matches!(self, Meaning::Coordinates | Meaning::RowColumn)
    }
}

impl ReadOptions {
    /// For a grid of given cells, in which RLE may have `?`, and `*` among `0` and `1` is `?` and not a live cell.
    pub fn given() -> ReadOptions {
        ReadOptions { given: true, ..ReadOptions::default() }
    }

    /// The first option that is set and applies only to pictures.
    pub(super) fn for_pictures(&self) -> Option<&'static str> {
        let options = [
            ("width", self.width.is_some()),
            ("invert", self.invert),
            ("threshold", self.threshold.is_some()),
            ("dither", self.dither),
        ];
        options.into_iter().find_map(|(name, is_set)| is_set.then_some(name))
    }

    /// The name of the format that is asked for, in lower case, and what it says of rows of values.
    pub(super) fn wanted(&self) -> Result<(Option<String>, Meaning)> {
        let Some(format) = &self.format else { return Ok((None, Meaning::Unknown)) };
        let (name, symbols) = format.split_once(':').map_or((&format[..], None), |(name, rest)| (name, Some(rest)));
        let name = name.to_ascii_lowercase();
        let meaning = match (&name[..], symbols.map(|symbols| Vec::from_iter(symbols.chars())).as_deref()) {
            ("grid" | "plaintext" | "cells", None) => Meaning::Grid(None),
            ("grid", Some(&[dead, live])) if dead != live && ![dead, live].iter().any(|s| " ?".contains(*s)) => {
                Meaning::Grid(Some((dead, live)))
            }
            ("coordinates" | "coords", None) => Meaning::Coordinates,
            ("row-column", None) => Meaning::RowColumn,
            (_, None) => Meaning::Unknown,
            _ => {
                let format = quoted(format);
                return Err(Error::invalid(format!(
                    "expected a dead and a live symbol, as in `grid:OX`, not {format}"
                )));
            }
        };
        Ok((Some(name), meaning))
    }
}
