//! Catagolue's symmetric soups, which are all made from its 16x16 one.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::error::quoted;
use crate::pattern::{Bitmap, set_bits};
use crate::{Error, Result, Symmetry};

/// The side of the soup that the others are made from.
pub(crate) const SIDE: u32 = 16;

/// One of Catagolue's kinds of soup, read from and printed as its name there: `C1`, which is the default, `C2_1`,
/// `C2_2`, `C2_4`, `C4_1`, `C4_4`, `D2_+1`, `D2_+2`, `D2_x`, `D4_+1`, `D4_+2`, `D4_+4`, `D4_x1`, `D4_x4`, `D8_1`, `D8_4`,
/// `8x32`, `4x64`, `2x128` or `1x256`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SoupSymmetry(usize);

/// Which cells of the square a copy is made of.
#[derive(Clone, Copy)]
enum Part {
    Whole,
    /// Those on and above the diagonal, and their mirror images in it.
    Upper,
    /// Likewise, from below.
    Lower,
}

use Part::{Lower, Upper, Whole};

const SAME: Symmetry = Symmetry::IDENTITY;
const HALF_TURN: Symmetry = Symmetry::ROTATE_180;
const FLIP_X: Symmetry = Symmetry::FLIP_X;
const FLIP_Y: Symmetry = Symmetry::FLIP_Y;

type Copies = &'static [(Part, Symmetry)];

const C2: Copies = &[(Whole, SAME), (Whole, HALF_TURN)];
const C4: Copies = &[(Whole, SAME), (Whole, HALF_TURN), (Whole, Symmetry::ROTATE_CW), (Whole, Symmetry::ROTATE_CCW)];
const D2: Copies = &[(Whole, SAME), (Whole, FLIP_Y)];
const D4: Copies = &[(Whole, SAME), (Whole, HALF_TURN), (Whole, FLIP_X), (Whole, FLIP_Y)];
const D4_X: Copies = &[(Upper, SAME), (Upper, HALF_TURN), (Lower, FLIP_X), (Lower, FLIP_Y)];
const D8: Copies = &[(Upper, SAME), (Upper, HALF_TURN), (Upper, FLIP_X), (Upper, FLIP_Y)];

/// Each name, width and height, and the copies that are turned within that box from the square at its bottom right.
/// With no copies, the square's cells are laid out again in longer rows.
const KINDS: [(&str, (u32, u32), Copies); 20] = [
    ("C1", (16, 16), &[]),
    ("C2_1", (31, 31), C2),
    ("C2_2", (32, 31), &[(Whole, Symmetry::TRANSPOSE), (Whole, Symmetry::ANTI_TRANSPOSE)]),
    ("C2_4", (32, 32), C2),
    ("C4_1", (31, 31), C4),
    ("C4_4", (32, 32), C4),
    ("D2_+1", (16, 31), D2),
    ("D2_+2", (16, 32), D2),
    ("D2_x", (16, 16), &[(Upper, SAME)]),
    ("D4_+1", (31, 31), D4),
    ("D4_+2", (32, 31), D4),
    ("D4_+4", (32, 32), D4),
    ("D4_x1", (31, 31), D4_X),
    ("D4_x4", (32, 32), D4_X),
    ("D8_1", (31, 31), D8),
    ("D8_4", (32, 32), D8),
    ("8x32", (32, 8), &[]),
    ("4x64", (64, 4), &[]),
    ("2x128", (128, 2), &[]),
    ("1x256", (256, 1), &[]),
];

impl SoupSymmetry {
    /// The width and height of a soup that is made from one of `size`, which is 16x16 unless this is `C1`.
    pub fn size(self, size: (u32, u32)) -> (u32, u32) {
        if self == SoupSymmetry::default() { size } else { KINDS[self.0].1 }
    }

    /// Whether these are the soups that Catagolue makes without transposing, which it tells by the seed's text.
    pub(crate) fn is_untransposed(self, text: &str) -> bool {
        KINDS[self.0].0 == "C2_2" && text.starts_with("l_")
    }

    /// Makes `soup`, which has the right size, from `square`, which came from the seed `text`.
    pub(crate) fn arrange(self, text: &str, square: &Bitmap, soup: &mut Bitmap) {
        let (side, (width, height)) = (i64::from(SIDE), (soup.width(), soup.height()));
        let copies = if self.is_untransposed(text) { C2 } else { KINDS[self.0].2 };
        (0..height).for_each(|y| soup.row_mut(y).fill(0));
        for (x, y) in (0..side).flat_map(|y| set_bits(square.row(y as usize)[0]).map(move |x| (i64::from(x), y))) {
            if copies.is_empty() {
                let place = (y * side + x) as usize;
                soup.set(place % width, place / width, true);
            }
            for &(part, symmetry) in copies {
                let cells = match part {
                    Whole => &[(x, y)][..],
                    Upper if x >= y => &[(x, y), (y, x)],
                    Lower if x <= y => &[(x, y), (y, x)],
                    _ => &[],
                };
                let size = symmetry.reorder(width as i64, height as i64);
                for &(x, y) in cells {
                    let (x, y) = symmetry.apply_in(size, size.0 - side + x, size.1 - side + y);
                    soup.set(x as usize, y as usize, true);
                }
            }
        }
    }
}

impl Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KINDS[self.0].0)
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<SoupSymmetry> {
        KINDS.iter().position(|kind| kind.0.eq_ignore_ascii_case(text.trim())).map(SoupSymmetry).ok_or_else(|| {
            let names = KINDS.map(|kind| kind.0).join(", ");
            Error::invalid(format!("{} is not one of Catagolue's symmetries, which are {names}", quoted(text)))
        })
    }
}
