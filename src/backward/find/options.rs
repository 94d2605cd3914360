//! What a search for periodic patterns is asked.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::backward::SymmetryGroup;
use crate::pattern::{Point, Rect};
use crate::{Error, Grid, Pattern, Result, Rule, Shard};

/// What [`find`](super::find) looks for.
///
/// A *solution* is a pattern whose generations 0 to `period - 1` lie in the box, and whose next is generation 0 moved
/// by `shift`, with no smaller period.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FindOptions {
    /// From 1 to 1000.
    pub period: u32,
    /// How far the pattern moves in a period, rightwards and downwards.
    pub shift: (i64, i64),
    /// The box's width and height. A side of 0 is unbounded. The default is the bounded grid, or else the box of `given`.
    pub size: Option<(u32, u32)>,
    /// A symmetry about the centre of the box.
    pub symmetry: Option<FindSymmetry>,
    /// Generation 0 agrees with this pattern, whose `?` cells are free. It is centred in the box.
    pub given: Option<Pattern>,
    /// The phase with fewest live cells has at most this many.
    pub max_population: Option<u64>,
    /// Which solutions are wanted.
    pub goal: FindGoal,
    /// Do only this part, for [`Merge`](crate::Merge).
    pub shard: Option<Shard>,
    /// Keep progress in this folder, and resume from it.
    pub checkpoint: Option<PathBuf>,
}

impl FindOptions {
    /// The rule and grid that these texts name, as [`Pattern::with_overrides`] reads them. The defaults are those of
    /// `given`, or else Life on the plane. A bare `torus` or `walled` has the size of the box.
    pub fn setting(&self, rule: Option<&str>, grid: Option<&str>) -> Result<(Rule, Grid)> {
        let size = self.size.map(|(width, height)| Ok((width.into(), height.into())));
        let (width, height) = size.or_else(|| self.given.as_ref().map(Pattern::size)).transpose()?.unwrap_or_default();
        let mut blank = Pattern::new(Default::default(), &Point::default(), Rect::sized(width, height));
        if let Some(given) = &self.given {
            blank = blank.with_rule(given.rule()).with_grid(given.grid())?;
        }
        blank.with_overrides(rule, grid).map(|blank| (blank.rule(), blank.grid()))
    }
}

/// Which solutions [`find`](super::find) returns.
///
/// The first three take only those that are one object, and one for each apgcode. Some cell of an oscillator must have
/// the full period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindGoal {
    /// At most this many objects. The default is one.
    Limit(u64),
    /// Every object.
    All,
    /// The object whose least phase has fewest cells.
    Fewest,
    /// The solution with most cells, however many objects it has.
    Most,
    /// The number of solutions, in every phase and place, and of any number of objects. The empty one has period 1.
    Count,
}

impl Default for FindGoal {
    fn default() -> Self {
        FindGoal::Limit(1)
    }
}

/// A symmetry of a periodic pattern. It is read from `glide`, or from the name of a [`SymmetryGroup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindSymmetry {
    /// The pattern has these symmetries.
    Group(SymmetryGroup),
    /// After half its period the pattern is its own mirror image, in its line of travel or else from left to right.
    Glide,
}

impl FromStr for FindSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("glide") {
            return Ok(FindSymmetry::Glide);
        }
        text.parse().map(FindSymmetry::Group).map_err(|error| Error::invalid(format!("{error}, and glide")))
    }
}

impl Display for FindSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FindSymmetry::Group(group) => group.fmt(f),
            FindSymmetry::Glide => f.write_str("glide"),
        }
    }
}
