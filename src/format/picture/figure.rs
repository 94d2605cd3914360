//! Telling a picture's figure, which becomes live cells, from its ground (the background).
//!
//! Each pixel gets a level: its brightness on white paper or, if that hardly varies, its opacity or the primary
//! colour that varies most. The low levels are the figure, unless they plainly are the ground.

use image::{DynamicImage, GenericImageView};

use crate::error::{Error, Result};
use crate::format::canvas::Canvas;
use crate::format::draft::Draft;
use crate::format::limits::MAX_PIXELS;
use crate::meter::Meter;

/// Brightness that varies this much is all that is looked at.
const CLEAR_CONTRAST: u8 = 64;
/// A picture in which nothing varies this much is of one colour.
const LEAST_CONTRAST: u8 = 16;

/// The ways of giving a pixel a level, as indices of [`measures`].
const BRIGHTNESS: usize = 0;
const CLEARNESS: usize = 1;
const PRIMARIES: [usize; 3] = [2, 3, 4];

/// Which end of the levels is live.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Figure {
    Dark,
    Light,
}

pub(super) struct Levels {
    pub width: u64,
    pub height: u64,
    pub pixels: Vec<u8>,
    /// Halfway between the lowest and the highest.
    middle: f64,
    figure: Figure,
}

/// Reads a cell from each pixel or, given a width, from the mean of the pixels that it covers.
pub(super) fn read(levels: &Levels, stated: Option<Figure>, draft: &mut Draft) -> Result<()> {
    let options = draft.options;
    let width = options.width.map_or(levels.width, u64::from);
    let height = levels.height_at(width);
    if width == 0 || width.saturating_mul(height) > MAX_PIXELS {
        let cause = format!("a picture is scaled to between 1 and {MAX_PIXELS} cells, not {width}x{height}");
        return Err(Error::input(cause));
    }
    let cut = match options.threshold {
        None if options.dither => 127.5,
        None => levels.middle,
        Some(share @ 0.0..=1.0) => 255.0 * share,
        Some(level @ 1.0..=255.0) => level,
        Some(other) => return Err(Error::invalid(format!("a threshold is from 0 to 1, or up to 255, not {other}"))),
    };
    let is_high_live = (stated.unwrap_or(levels.figure) == Figure::Light) != options.invert;
    let mut dither = options.dither.then(|| Dither::new(width as usize, draft.meter)).transpose()?;
    let mut canvas = Canvas::new(draft.meter);
    for y in 0..height {
        draft.meter.tick((levels.width * levels.height / height) as usize)?;
        canvas.row((0..width).map(|x| {
            let level = levels.mean((x, y), (width, height));
            is_high_live
                == dither.as_mut().map_or(level >= cut, |dither| dither.is_high(x as usize, level + 127.5 - cut))
        }))?;
    }
    (draft.cells, draft.declared) = (canvas.finish(), Some((width, height)));
    Ok(())
}

/// A pixel's brightness on white paper, its clearness, and its red, green and blue on white paper.
fn measures([red, green, blue, opacity]: [u8; 4]) -> [u8; 5] {
    let on_white = |level: u32| (255 - (255 - level) * u32::from(opacity) / 255) as u8;
    let [red, green, blue] = [red, green, blue].map(u32::from);
    let brightness = (299 * red + 587 * green + 114 * blue) / 1000;
    [on_white(brightness), 255 - opacity, on_white(red), on_white(green), on_white(blue)]
}

impl Levels {
    pub fn of(picture: DynamicImage, meter: &Meter) -> Result<Levels> {
        let (width, height) = (u64::from(picture.width()), u64::from(picture.height()));
        let (mut low, mut high, mut clear) = ([u8::MAX; 5], [0; 5], 0);
        for (_, _, pixel) in picture.pixels() {
            meter.tick(2)?;
            let measures = measures(pixel.0);
            for way in 0..5 {
                (low[way], high[way]) = (low[way].min(measures[way]), high[way].max(measures[way]));
            }
            clear += u64::from(measures[CLEARNESS] > 127);
        }
        let contrast = |way: &usize| high[*way] - low[*way];
        let primary = PRIMARIES.into_iter().max_by_key(contrast).expect("there are three");
        let way = match contrast(&BRIGHTNESS) {
            CLEAR_CONTRAST.. => BRIGHTNESS,
            _ if contrast(&CLEARNESS) >= CLEAR_CONTRAST => CLEARNESS,
            brightness if contrast(&primary) / 2 > brightness => primary,
            _ => BRIGHTNESS,
        };
        meter.hold(width * height)?;
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for (_, _, pixel) in picture.pixels() {
            meter.tick(2)?;
            pixels.push(measures(pixel.0)[way]);
        }
        meter.release(picture.as_bytes().len() as u64);
        let middle = (f64::from(low[way]) + f64::from(high[way])) / 2.0;
        let levels = Levels { width, height, pixels, middle, figure: Figure::Dark };
        Ok(match (low[way], high[way]) {
            // An array of zeros and ones that was saved as it was.
            (0, 1) => Levels { figure: Figure::Light, ..levels },
            _ if contrast(&way) < LEAST_CONTRAST => Levels { middle: 127.5, ..levels },
            // Clear ground is ground, whatever its share. A few clear pixels are only rounded corners.
            _ if way == CLEARNESS || 10 * clear > width * height => levels,
            _ if levels.is_ground_low(way == BRIGHTNESS) => Levels { figure: Figure::Light, ..levels },
            _ => levels,
        })
    }

    /// Whether low levels fill most of the picture and of its edge. Dark cells are usually live, so if the low levels
    /// are dark ones (`is_dark`), their majority must be larger than chance would give in a random soup.
    fn is_ground_low(&self, is_dark: bool) -> bool {
        let lead = |level: &u8| if f64::from(*level) < self.middle { 1i64 } else { -1 };
        let (mut edge, mut edge_length) = (0, 0);
        for (row, y) in self.pixels.chunks(self.width as usize).zip(1..) {
            let step = if y == 1 || y == self.height { 1 } else { (row.len() - 1).max(1) };
            edge += row.iter().step_by(step).map(lead).sum::<i64>();
            edge_length += row.len().div_ceil(step) as i64;
        }
        let whole: i64 = self.pixels.iter().map(lead).sum();
        if is_dark {
            whole as f64 > 2.0 * (self.pixels.len() as f64).sqrt() && 5 * edge > edge_length
        } else {
            whole + edge > 0
        }
    }

    /// The height that keeps the picture's shape at this width.
    pub fn height_at(&self, width: u64) -> u64 {
        ((self.height * width + self.width / 2) / self.width).max(1)
    }

    /// The mean level under a cell, when the picture is cut into this many.
    pub fn mean(&self, (x, y): (u64, u64), (across, down): (u64, u64)) -> f64 {
        let level = |column: u64, row: u64| u64::from(self.pixels[(row * self.width + column) as usize]);
        if across == self.width {
            return level(x, y) as f64;
        }
        let in_row = |row| cover(x, across, self.width).map(|(column, share)| share * level(column, row)).sum::<u64>();
        let total: u64 = cover(y, down, self.height).map(|(row, share)| share * in_row(row)).sum();
        total as f64 / (self.width * self.height) as f64
    }
}

/// The pixels along one side that a cell covers, each with its share. The shares add up to `pixels`.
fn cover(cell: u64, cells: u64, pixels: u64) -> impl Iterator<Item = (u64, u64)> {
    let (start, end) = (cell * pixels, (cell + 1) * pixels);
    (start / cells..end.div_ceil(cells))
        .map(move |pixel| (pixel, end.min((pixel + 1) * cells) - start.max(pixel * cells)))
}

/// Floyd and Steinberg's dithering, a row at a time: what rounding loses goes to the cells that are yet to come.
struct Dither {
    /// What is owed to this row and to the next, from column -1.
    owed: [Vec<f32>; 2],
}

impl Dither {
    fn new(width: usize, meter: &Meter) -> Result<Dither> {
        meter.hold((2 * width * size_of::<f32>()) as u64)?;
        Ok(Dither { owed: [vec![0.0; width + 2], vec![0.0; width + 2]] })
    }

    fn is_high(&mut self, x: usize, level: f64) -> bool {
        if x == 0 {
            self.owed.swap(0, 1);
            self.owed[1].fill(0.0);
        }
        let level = level.clamp(0.0, 255.0) as f32 + self.owed[0][x + 1];
        let lost = if level >= 127.5 { level - 255.0 } else { level };
        for (row, column, sixteenths) in [(0, x + 2, 7.0), (1, x, 3.0), (1, x + 1, 5.0), (1, x + 2, 1.0)] {
            self.owed[row][column] += lost * sixteenths / 16.0;
        }
        level >= 127.5
    }
}
