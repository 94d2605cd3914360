//! Which rows lie in which tile of a matrix.
//!
//! Plainly, the 16 rows of a tile differ in their four lowest cells. On a board that is the same left to right they
//! differ in two cells at each end instead, so that the mirror image of a tile is a tile. A pair and its image have
//! equal ways, and so only about half of the bands are kept.

use crate::backward::count::strip::mirrored;

/// The rows along the side of a tile.
pub(super) const SIDE: usize = 16;

/// Narrower boards are padded with dead columns to fill a tile.
pub(super) const MIN_WIDTH: usize = SIDE.ilog2() as usize;

/// On a narrower board every tile is its own image.
pub(super) const MIN_MIRRORED_WIDTH: usize = MIN_WIDTH + 2;

#[derive(Clone, Copy)]
pub(super) struct RowLayout {
    pub(super) width: usize,
    pub(super) is_mirrored: bool,
}

impl RowLayout {
    /// The tiles along a side of the matrix.
    pub(super) fn side(self) -> usize {
        (1 << self.width.max(MIN_WIDTH)) / SIDE
    }

    /// The row at a place in a tile. Each four places in turn are consecutive rows.
    #[inline(always)]
    pub(super) fn row(self, tile: usize, place: usize) -> usize {
        if self.is_mirrored { (place / 4) << (self.width - 2) | tile << 2 | (place % 4) } else { tile * SIDE + place }
    }

    /// The tile that holds the images of a tile's rows, or the same tile if the board is not mirrored.
    #[inline(always)]
    pub(super) fn image(self, tile: usize) -> usize {
        if self.is_mirrored { mirrored(tile, self.width - MIN_WIDTH) } else { tile }
    }

    /// How many bands this one stands for: none, if its image is kept instead.
    pub(super) fn weight(self, band: usize) -> u32 {
        u32::from(band <= self.image(band)) + u32::from(band < self.image(band))
    }

    pub(super) fn bands_kept(self) -> usize {
        let own_images = if self.is_mirrored { 1 << (self.width - MIN_WIDTH).div_ceil(2) } else { self.side() };
        (self.side() + own_images) / 2
    }
}

/// The place of a row in its tile, or of its image in the tile's image.
#[inline(always)]
pub(super) fn place(place: usize, of_image: bool) -> usize {
    const IMAGES: [u8; SIDE] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
    if of_image { usize::from(IMAGES[place]) % SIDE } else { place }
}
