//! How a picture is framed: which dots it shows, and how many pixels each takes.

use super::palette::{self, Colors, GRID_LINE_INDEX, UNSPECIFIED_MARK_INDEX};
use super::picture::PictureOptions;
use super::viewport::{DENSITIES, Shade, Viewport};
use crate::format::drawing::{Caption, LEAST_LINED_CELL, LEAST_MARGIN};
use crate::{Bounds, Budget, Pattern, Result};

const LARGEST_CELL: usize = 24;
/// What a dot takes while it is weighed and shaded.
const DOT_BYTES: u64 = 10;
/// Each band costs a pass over the pattern, so bands are as large as memory allows, within these numbers of dots.
const BAND_DOTS: (u64, u64) = (1 << 16, 1 << 23);
/// A picture of fewer pixels takes a moment, and is drawn even on a spent budget, so that a late answer is kept.
const PIXELS_A_CHECK: usize = 1 << 22;
const GREY: Shade = Shade::Live(DENSITIES / 3);

pub(super) struct Scene {
    pub viewport: Viewport,
    /// A dot's side in pixels.
    pub zoom: usize,
    /// Its live cells are drawn in grey, over the pattern.
    pub greyed: Option<Pattern>,
    pub colors: Colors,
    pub has_grid_lines: bool,
}

impl Scene {
    pub fn new(area: &Bounds, options: &PictureOptions) -> Scene {
        let size = options.size as usize;
        let viewport = Viewport::fit(area, size, size);
        let zoom = (size / (viewport.width.max(viewport.height) + 2)).clamp(1, LARGEST_CELL);
        Scene {
            has_grid_lines: options.grid_lines && zoom >= LEAST_LINED_CELL && viewport.shrink == 0,
            viewport: viewport.grown(LEAST_MARGIN.div_ceil(zoom)),
            zoom,
            greyed: options.greyed.clone(),
            colors: options.colors,
        }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        ((self.viewport.width * self.zoom) as u32, (self.viewport.height * self.zoom) as u32)
    }

    /// The line of text with which a picture that starts with `pattern` can be read back.
    pub fn caption(&self, pattern: &Pattern) -> String {
        let (zoom, shrink, margin) = (self.zoom, self.viewport.shrink, LEAST_MARGIN.div_ceil(self.zoom));
        let corner = self.viewport.cell(margin, margin);
        Caption { pattern, size: self.size(), zoom, shrink, corner, colors: self.colors }.to_string()
    }

    /// Hands `visit` each row of dots, from the top. Only a band of them is held at a time.
    pub fn for_each_row(
        &self,
        pattern: &Pattern,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Shade]) -> Result<()>,
    ) -> Result<()> {
        let Viewport { width, height, shrink, .. } = self.viewport;
        let rows = ((budget.memory() / 4 / DOT_BYTES).clamp(BAND_DOTS.0, BAND_DOTS.1) as usize).div_ceil(width);
        let bands = || (0..height).step_by(rows).map(|top| self.viewport.band(top..height.min(top + rows)));
        let check = || budget.check().map_err(|error| error.knowing("no picture was written"));
        let mut densest = 0.0f32;
        for band in bands().filter(|_| shrink > 0 && rows < height) {
            densest = densest.max(band.densest(pattern));
            check()?;
        }
        let mut unchecked = 0;
        for band in bands() {
            let mut shades = band.shades_against(pattern, densest);
            for (shade, over) in shades.iter_mut().zip(self.greyed.iter().flat_map(|greyed| band.shades(greyed))) {
                *shade = if let Shade::Live(_) = over { GREY } else { *shade };
            }
            for row in shades.chunks(width) {
                visit(row)?;
                unchecked += width * self.zoom * self.zoom;
                if unchecked > PIXELS_A_CHECK {
                    unchecked = 0;
                    check()?;
                }
            }
        }
        Ok(())
    }

    /// Each pixel's index in the palette, by rows.
    pub fn pixels(&self, pattern: &Pattern) -> Vec<u8> {
        let shades = self.viewport.shades(pattern);
        let mut pixels = vec![0; shades.len() * self.zoom * self.zoom];
        for (row, lines) in shades.chunks(self.viewport.width).zip(pixels.chunks_exact_mut(self.pixels_a_row())) {
            self.paint(row, lines);
        }
        pixels
    }

    /// The pixels that a row of dots takes.
    pub fn pixels_a_row(&self) -> usize {
        self.viewport.width * self.zoom * self.zoom
    }

    /// Fills `lines` with the palette's indices for a row of dots.
    pub fn paint(&self, row: &[Shade], lines: &mut [u8]) {
        let (zoom, has_grid_lines, width) = (self.zoom, self.has_grid_lines, row.len() * self.zoom);
        if zoom == 1 {
            return lines.iter_mut().zip(row).for_each(|(pixel, &shade)| *pixel = palette::index(shade));
        }
        for (dot, &shade) in lines.chunks_exact_mut(zoom).zip(row) {
            dot.fill(palette::index(shade));
        }
        (1..zoom).for_each(|y| lines.copy_within(..width, y * width));
        for (column, &shade) in row.iter().enumerate().filter(|&(_, &shade)| has_grid_lines && shade != Shade::Outside)
        {
            self.draw_lines(&mut lines[column * zoom..], width, shade);
        }
    }

    /// Draws the lines and any mark of the cell at the start of `pixels`, which has `width` to a row.
    fn draw_lines(&self, pixels: &mut [u8], width: usize, shade: Shade) {
        let last = self.zoom - 1;
        (0..last).for_each(|y| pixels[y * width + last] = GRID_LINE_INDEX);
        pixels[last * width..][..self.zoom].fill(GRID_LINE_INDEX);
        if shade == Shade::Unspecified {
            let middle = self.zoom / 3..last - self.zoom / 3;
            middle.clone().for_each(|y| pixels[y * width..][middle.clone()].fill(UNSPECIFIED_MARK_INDEX));
        }
    }
}
