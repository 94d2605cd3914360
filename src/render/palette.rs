//! The colours of pictures and plots. Those of cells are kept where pictures are read back.

use super::viewport::{DENSITIES, Shade};
pub(super) use crate::format::drawing::{Colour, DEAD, GRID_LINE, LIVE, OUTSIDE, UNSPECIFIED, UNSPECIFIED_MARK};

pub(super) const CURVE: Colour = [0x1d, 0x5f, 0xb8];
pub(super) const ACCENT: Colour = [0xc8, 0x3c, 0x1e];

/// The start of an indexed picture's palette. The densities follow.
const FIXED: [Colour; 5] = [DEAD, OUTSIDE, UNSPECIFIED, GRID_LINE, UNSPECIFIED_MARK];
pub(super) const GRID_LINE_INDEX: u8 = 3;
pub(super) const UNSPECIFIED_MARK_INDEX: u8 = 4;

pub(super) fn index(shade: Shade) -> u8 {
    match shade {
        Shade::Dead => 0,
        Shade::Outside => 1,
        Shade::Unspecified => 2,
        Shade::Live(density) => FIXED.len() as u8 + density - 1,
    }
}

/// The colour of each index.
pub(super) fn colours() -> Vec<Colour> {
    FIXED.into_iter().chain((1..=DENSITIES).map(|density| blend(f32::from(density) / f32::from(DENSITIES)))).collect()
}

/// From dead at 0 to live at 1.
pub(super) fn blend(ink: f32) -> Colour {
    [0, 1, 2].map(|i| (f32::from(DEAD[i]) * (1.0 - ink) + f32::from(LIVE[i]) * ink).round() as u8)
}
