//! Where the ancestors in an answer were allowed to lie.

use std::fmt::{self, Display};

use crate::Grid;

/// How far from the target's box an ancestor may lie, where the grid is infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// The whole board on a bounded grid. Otherwise a margin of 1 when ancestors are counted,
    /// listed or compared, and any size when one is enough.
    #[default]
    Auto,
    /// Inside the box grown by this many cells, and giving the target and nothing else.
    Margin(u32),
    /// A patch one cell larger on each side for each generation, which gives the target inside the
    /// box, whatever happens outside.
    Window,
}

/// Where the ancestors in an answer were allowed to lie. It is displayed as a sentence to show beside the answer,
/// which on an infinite grid means little without it.
///
/// ```
/// use efil::Grid;
/// use efil::backward::{Region, Scope};
/// assert_eq!(Region::of(Grid::PLANE, Scope::Auto), Region::Margin(1));
/// assert!(Region::Margin(1).to_string().contains("within margin 1"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Region {
    /// The whole of a bounded grid.
    Grid,
    /// As [`Scope::Margin`].
    Margin(u32),
    /// As [`Scope::Window`].
    Window,
    /// Anywhere on an infinite grid, as when one ancestor of any size is enough.
    Anywhere,
}

impl Region {
    /// The region in which ancestors are counted, listed or compared.
    pub fn of(grid: Grid, scope: Scope) -> Region {
        match scope {
            _ if grid.size().is_some() => Region::Grid,
            Scope::Auto => Region::Margin(1),
            Scope::Margin(margin) => Region::Margin(margin),
            Scope::Window => Region::Window,
        }
    }

    /// The region in which a single ancestor is sought.
    pub fn of_one(grid: Grid, scope: Scope) -> Region {
        if scope == Scope::Auto && grid.size().is_none() { Region::Anywhere } else { Region::of(grid, scope) }
    }

    pub(crate) fn margin(self) -> Option<u32> {
        if let Region::Margin(margin) = self { Some(margin) } else { None }
    }
}

impl Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this answer covers ")?;
        match self {
            Region::Grid => f.write_str("every board of the grid"),
            Region::Margin(margin) => {
                write!(f, "only patterns within margin {margin} of the box; a wider margin may hold more")
            }
            Region::Window => f.write_str("patches that give the pattern inside its box, whatever happens outside"),
            Region::Anywhere => f.write_str("patterns of any finite size"),
        }
    }
}
