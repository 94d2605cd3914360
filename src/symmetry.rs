//! The eight symmetries of the square, which act on cells, patterns and rules alike.

use std::str::FromStr;

use crate::error::{Error, Result, quoted};

/// One of the eight ways to turn or mirror a pattern. x grows rightwards and y downwards.
///
/// It is read from its constant's name in lower case.
///
/// ```
/// use efil::Symmetry;
/// assert_eq!("rotate_cw".parse::<Symmetry>()?, Symmetry::ROTATE_CW);
/// # Ok::<(), efil::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    // The mirrorings come first, then the transposition.
    pub(crate) negate_x: bool,
    pub(crate) negate_y: bool,
    pub(crate) transpose: bool,
}

/// Each symmetry's name and Golly's name for it, in the order of [`Symmetry::all`].
const NAMES: [[&str; 2]; 8] = [
    ["identity", "identity"],
    ["flip_x", "flip_x"],
    ["flip_y", "flip_y"],
    ["rotate_180", "flip"],
    ["transpose", "swap_xy"],
    ["rotate_ccw", "rccw"],
    ["rotate_cw", "rcw"],
    ["anti_transpose", "swap_xy_flip"],
];

impl Symmetry {
    /// Leaves every cell where it is.
    pub const IDENTITY: Symmetry = Symmetry::numbered(0);
    /// Exchanges left and right: (x, y) goes to (-x, y).
    pub const FLIP_X: Symmetry = Symmetry::numbered(1);
    /// Exchanges top and bottom: (x, y) goes to (x, -y).
    pub const FLIP_Y: Symmetry = Symmetry::numbered(2);
    /// A half turn: (x, y) goes to (-x, -y).
    pub const ROTATE_180: Symmetry = Symmetry::numbered(3);
    /// Mirrors in the diagonal `\`: (x, y) goes to (y, x).
    pub const TRANSPOSE: Symmetry = Symmetry::numbered(4);
    /// A quarter turn anticlockwise: (x, y) goes to (y, -x).
    pub const ROTATE_CCW: Symmetry = Symmetry::numbered(5);
    /// A quarter turn clockwise: (x, y) goes to (-y, x).
    pub const ROTATE_CW: Symmetry = Symmetry::numbered(6);
    /// Mirrors in the diagonal `/`: (x, y) goes to (-y, -x).
    pub const ANTI_TRANSPOSE: Symmetry = Symmetry::numbered(7);

    const fn numbered(bits: u8) -> Symmetry {
        Symmetry { negate_x: bits & 1 != 0, negate_y: bits & 2 != 0, transpose: bits & 4 != 0 }
    }

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Symmetry> + Clone {
        (0..8).map(Symmetry::numbered)
    }

    /// This symmetry followed by `next`.
    pub(crate) fn then(self, next: Symmetry) -> Symmetry {
        let (x, y) = if self.transpose { (next.negate_y, next.negate_x) } else { (next.negate_x, next.negate_y) };
        Symmetry {
            negate_x: self.negate_x ^ x,
            negate_y: self.negate_y ^ y,
            transpose: self.transpose ^ next.transpose,
        }
    }

    /// The symmetry that undoes this one.
    pub(crate) fn inverse(self) -> Symmetry {
        let (negate_x, negate_y) = self.reorder(self.negate_x, self.negate_y);
        Symmetry { negate_x, negate_y, ..self }
    }

    /// The image of (x, y), about (0, 0).
    #[inline]
    pub(crate) fn apply(self, x: i64, y: i64) -> (i64, i64) {
        self.reorder(if self.negate_x { -x } else { x }, if self.negate_y { -y } else { y })
    }

    /// What lies along x and along y afterwards, such as a width and a height.
    #[inline]
    pub(crate) fn reorder<T>(self, along_x: T, along_y: T) -> (T, T) {
        if self.transpose { (along_y, along_x) } else { (along_x, along_y) }
    }

    /// Where a cell of a square goes, when the square's cells are numbered in reading order.
    #[inline]
    pub(crate) fn apply_in_square(self, side: usize, cell: usize) -> usize {
        let (x, y) = self.apply_in((side as i64, side as i64), (cell % side) as i64, (cell / side) as i64);
        y as usize * side + x as usize
    }

    /// The image of (x, y) when a box of `size` from (0, 0) is turned and put back at (0, 0).
    #[inline]
    pub(crate) fn apply_in(self, (width, height): (i64, i64), x: i64, y: i64) -> (i64, i64) {
        self.reorder(if self.negate_x { width - 1 - x } else { x }, if self.negate_y { height - 1 - y } else { y })
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Symmetry> {
        let wanted = text.trim().to_lowercase().replace(['-', ' '], "_");
        let named = Symmetry::all().zip(NAMES).find(|(_, names)| names.contains(&wanted.as_str()));
        named.map(|(symmetry, _)| symmetry).ok_or_else(|| {
            let names = NAMES.map(|[name, _]| name).join(", ");
            Error::invalid(format!("{} is not an orientation; they are {names}", quoted(text)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_eight_form_a_group_and_keep_their_names() {
        for (first, [name, _]) in Symmetry::all().zip(NAMES) {
            assert_eq!(first.then(first.inverse()), Symmetry::IDENTITY);
            assert_eq!(name.to_uppercase().parse::<Symmetry>().unwrap(), first);
            let (x, y) = first.apply(1, 2);
            assert!(Symmetry::all().all(|next| first.then(next).apply(1, 2) == next.apply(x, y)));
        }
        // A clockwise turn takes east to south.
        assert_eq!("rcw".parse::<Symmetry>().unwrap().apply(1, 0), (0, 1));
        assert!("rot90".parse::<Symmetry>().unwrap_err().to_string().contains("rotate_ccw"));
    }
}
