//! How a picture is framed: which dots it shows, and how many pixels each takes.

use super::palette::{self, GRID_LINE_INDEX, UNSPECIFIED_MARK_INDEX};
use super::viewport::{Shade, Viewport};
use crate::{Bounds, Pattern};

const LARGEST_CELL: usize = 24;
/// Smaller cells would drown in the lines between them.
const LEAST_RULED_CELL: usize = 6;
/// In pixels. It shows a bounded grid's edges.
const LEAST_MARGIN: usize = 6;

pub(super) struct Scene {
    pub viewport: Viewport,
    /// A dot's side in pixels.
    pub zoom: usize,
}

impl Scene {
    /// Frames `area` in about `size` pixels along its longer side.
    pub fn new(area: &Bounds, size: u32) -> Scene {
        let viewport = Viewport::fit(area, size as usize, size as usize);
        let zoom = (size as usize / (viewport.width.max(viewport.height) + 2)).clamp(1, LARGEST_CELL);
        Scene { viewport: viewport.grown(LEAST_MARGIN.div_ceil(zoom)), zoom }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        ((self.viewport.width * self.zoom) as u32, (self.viewport.height * self.zoom) as u32)
    }

    /// Whether lines are drawn between cells.
    pub fn is_ruled(&self) -> bool {
        self.zoom >= LEAST_RULED_CELL && self.viewport.shrink == 0
    }

    /// Each pixel's index in the palette, by rows.
    pub fn pixels(&self, pattern: &Pattern) -> Vec<u8> {
        let (zoom, is_ruled) = (self.zoom, self.is_ruled());
        let middle = zoom / 3..zoom - 1 - zoom / 3;
        let shades = self.viewport.shades(pattern);
        let mut pixels = Vec::with_capacity(shades.len() * zoom * zoom);
        for row in shades.chunks(self.viewport.width) {
            for y in 0..zoom {
                for &shade in row {
                    pixels.extend((0..zoom).map(|x| match shade {
                        _ if !is_ruled || shade == Shade::Outside => palette::index(shade),
                        _ if x.max(y) == zoom - 1 => GRID_LINE_INDEX,
                        Shade::Unspecified if middle.contains(&x) && middle.contains(&y) => UNSPECIFIED_MARK_INDEX,
                        _ => palette::index(shade),
                    }));
                }
            }
        }
        pixels
    }
}
