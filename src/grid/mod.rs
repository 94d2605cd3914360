//! Topologies: which cell neighbours which.
//!
//! A bounded grid's board has its own coordinates, from (0, 0) at the top left. On the plane that cell is
//! (-⌊width/2⌋, -⌊height/2⌋), as in Golly. Along an infinite side the two coordinates agree.

mod parse;

use crate::error::{Error, Result};

/// Golly's limit on a side.
const LONGEST_SIDE: u64 = 2_000_000_000;

/// How a board's edges are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    /// Not at all: cells outside are always dead.
    #[default]
    Walled,
    /// Leaving the bottom adds `shift_x` to x, and leaving the right adds `shift_y` to y. One of them is 0.
    Torus { shift_x: i64, shift_y: i64 },
    /// One pair of edges is joined mirrored, and perhaps shifted by one.
    Klein { mirrors_x: bool, shifted: bool },
    /// Both pairs are joined mirrored.
    CrossSurface,
    /// The top joins the left, and the bottom joins the right.
    Sphere,
}

/// Where a pattern lives: the unbounded plane, or any of Golly's bounded grids.
///
/// It is read from `plane`, `torus:WxH`, `walled:WxH`, or Golly's notation such as `K30*,20`, and is
/// printed as `plane` or in Golly's notation.
///
/// ```
/// let grid: efil::Grid = "torus:6x4".parse()?;
/// assert_eq!(grid, efil::Grid::torus(6, 4)?);
/// assert_eq!(grid.to_string(), "T6,4");
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    topology: Topology,
    /// 0 is infinite.
    width: i64,
    height: i64,
}

impl Grid {
    /// The unbounded plane.
    pub const PLANE: Grid = Grid { topology: Topology::Walled, width: 0, height: 0 };

    /// A board whose opposite edges are joined. A side of 0 is infinite.
    pub fn torus(width: u64, height: u64) -> Result<Grid> {
        Grid::new(Topology::Torus { shift_x: 0, shift_y: 0 }, width, height)
    }

    /// A board outside which cells are always dead. A side of 0 is infinite.
    pub fn walled(width: u64, height: u64) -> Result<Grid> {
        Grid::new(Topology::Walled, width, height)
    }

    pub(crate) fn new(mut topology: Topology, width: u64, height: u64) -> Result<Grid> {
        if width.max(height) > LONGEST_SIDE {
            return Err(Error::invalid(format!("a grid's side is at most {LONGEST_SIDE} cells")));
        }
        let (width, height) = (width as i64, height as i64);
        let infinite = width == 0 || height == 0;
        match &mut topology {
            Topology::Walled | Topology::Torus { shift_x: 0, shift_y: 0 } if width == 0 && height == 0 => {
                return Ok(Grid::PLANE);
            }
            Topology::Walled | Topology::Torus { shift_x: 0, shift_y: 0 } => {}
            _ if infinite => {
                return Err(Error::invalid("only a walled grid or a torus with no shift can have an infinite side"));
            }
            Topology::Torus { shift_x, shift_y } => {
                if *shift_x != 0 && *shift_y != 0 {
                    return Err(Error::invalid("a torus can have a shift on only one pair of edges"));
                }
                (*shift_x, *shift_y) = (*shift_x % width, *shift_y % height);
            }
            Topology::Klein { mirrors_x, shifted: true } if (if *mirrors_x { width } else { height }) % 2 != 0 => {
                return Err(Error::invalid("a Klein bottle's shift needs an even side"));
            }
            Topology::Sphere if width != height => return Err(Error::invalid("a sphere's grid must be square")),
            _ => {}
        }
        Ok(Grid { topology, width, height })
    }

    /// The number of columns, or `None` if there is no end to them.
    pub fn width(&self) -> Option<u64> {
        (self.width > 0).then_some(self.width as u64)
    }

    /// The number of rows, or `None` if there is no end to them.
    pub fn height(&self) -> Option<u64> {
        (self.height > 0).then_some(self.height as u64)
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    pub(crate) fn is_plane(&self) -> bool {
        *self == Grid::PLANE
    }

    /// Whether opposite edges are joined plainly, with no shift.
    pub(crate) fn is_plain_torus(&self) -> bool {
        self.topology == Topology::Torus { shift_x: 0, shift_y: 0 }
    }

    /// The board's width and height, if both are finite.
    pub(crate) fn size(&self) -> Option<(i64, i64)> {
        (self.width > 0 && self.height > 0).then_some((self.width, self.height))
    }

    /// Where the board's cell (0, 0) lies on the plane.
    pub(crate) fn corner(&self) -> (i64, i64) {
        (-(self.width / 2), -(self.height / 2))
    }

    /// The board's cell that is seen at (x, y), at most one step beyond an edge, or `None` where all is dead.
    pub(crate) fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let Grid { topology, width, height } = *self;
        let laps = |at: i64, side: i64| if side == 0 { 0 } else { at.div_euclid(side) };
        let wrap = |at: i64, side: i64| at - side * laps(at, side);
        let (beyond_x, beyond_y) = (laps(x, width) != 0, laps(y, height) != 0);
        if !beyond_x && !beyond_y {
            return Some((x, y));
        }
        let (x, y) = match topology {
            Topology::Walled => return None,
            Topology::Torus { shift_x, shift_y } => (x + shift_x * laps(y, height), y + shift_y * laps(x, width)),
            Topology::Klein { mirrors_x: true, shifted } if beyond_y => (width - 1 - x - i64::from(shifted), y),
            Topology::Klein { mirrors_x: false, shifted } if beyond_x => (x, height - 1 - y - i64::from(shifted)),
            Topology::Klein { .. } => (x, y),
            Topology::CrossSurface | Topology::Sphere if beyond_x && beyond_y => {
                (x.clamp(0, width - 1), y.clamp(0, height - 1))
            }
            Topology::CrossSurface if beyond_x => (x, height - 1 - y),
            Topology::CrossSurface => (width - 1 - x, y),
            Topology::Sphere => (y.clamp(0, width - 1), x.clamp(0, height - 1)),
        };
        Some((wrap(x, width), wrap(y, height)))
    }
}

#[cfg(test)]
mod tests;
