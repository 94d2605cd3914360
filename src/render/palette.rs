//! The colours of pictures and plots. Those of cells are kept where pictures are read back.

use super::viewport::{DENSITIES, Shade};
pub(super) use crate::format::drawing::{Colors, Colour, GRID_LINE, LIVE, OUTSIDE, UNSPECIFIED, UNSPECIFIED_MARK, hex};

pub(super) const CURVE: Colour = [0x1d, 0x5f, 0xb8];
pub(super) const ACCENT: Colour = [0xc8, 0x3c, 0x1e];

/// An indexed picture's palette starts with dead, outside, unspecified, a grid line and the mark in an unspecified cell.
/// The densities follow.
const FIXED: u8 = 5;
pub(super) const COLOURS: usize = (FIXED + DENSITIES) as usize;
pub(super) const GRID_LINE_INDEX: u8 = 3;
pub(super) const UNSPECIFIED_MARK_INDEX: u8 = 4;

pub(super) fn index(shade: Shade) -> u8 {
    match shade {
        Shade::Dead => 0,
        Shade::Outside => 1,
        Shade::Unspecified => 2,
        Shade::Live(density) => FIXED + density - 1,
    }
}

impl Colors {
    /// The colour of each index.
    pub(super) fn palette(self) -> Vec<Colour> {
        let fixed: [Colour; FIXED as usize] = [self.dead, OUTSIDE, UNSPECIFIED, self.grid_line(), UNSPECIFIED_MARK];
        let densities = (1..=DENSITIES).map(|density| self.blend(f32::from(density) / f32::from(DENSITIES)));
        fixed.into_iter().chain(densities).collect()
    }

    pub(super) fn grid_line(self) -> Colour {
        if self == Colors::default() { GRID_LINE } else { self.blend(0.12) }
    }

    /// From dead at 0 to live at 1.
    pub(super) fn blend(self, ink: f32) -> Colour {
        [0, 1, 2].map(|i| (f32::from(self.dead[i]) * (1.0 - ink) + f32::from(self.live[i]) * ink).round() as u8)
    }
}
