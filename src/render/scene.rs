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
        let shades = self.viewport.shades(pattern);
        if zoom == 1 {
            return shades.into_iter().map(palette::index).collect();
        }
        let width = self.viewport.width * zoom;
        let mut pixels = vec![0; shades.len() * zoom * zoom];
        for (row, lines) in shades.chunks(self.viewport.width).zip(pixels.chunks_exact_mut(zoom * width)) {
            for (dot, &shade) in lines.chunks_exact_mut(zoom).zip(row) {
                dot.fill(palette::index(shade));
            }
            (1..zoom).for_each(|y| lines.copy_within(..width, y * width));
            for (column, &shade) in row.iter().enumerate().filter(|&(_, &shade)| is_ruled && shade != Shade::Outside) {
                self.rule(&mut lines[column * zoom..], width, shade);
            }
        }
        pixels
    }

    /// Draws the lines and any mark of the cell at the start of `pixels`, which has `width` to a row.
    fn rule(&self, pixels: &mut [u8], width: usize, shade: Shade) {
        let last = self.zoom - 1;
        (0..last).for_each(|y| pixels[y * width + last] = GRID_LINE_INDEX);
        pixels[last * width..][..self.zoom].fill(GRID_LINE_INDEX);
        if shade == Shade::Unspecified {
            let middle = self.zoom / 3..last - self.zoom / 3;
            middle.clone().for_each(|y| pixels[y * width..][middle.clone()].fill(UNSPECIFIED_MARK_INDEX));
        }
    }
}
