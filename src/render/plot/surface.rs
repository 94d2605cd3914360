//! Pixels for `plotters` to draw on, with a built-in font, so that a PNG has labels on any machine.

use std::convert::Infallible;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendTextStyle, DrawingBackend, DrawingErrorKind};

const LETTER_HEIGHT: i32 = RasterHeight::Size16.val() as i32;
const LETTER_WIDTH: i32 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as i32;

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub(super) struct Surface<'a> {
    pub size: (u32, u32),
    /// Red, green and blue, by rows.
    pub pixels: &'a mut [[u8; 3]],
}

impl DrawingBackend for Surface<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        if (0..width).contains(&x) && (0..height).contains(&y) {
            let ink: [u8; 3] = colour.rgb.into();
            for (channel, ink) in self.pixels[(y * width + x) as usize].iter_mut().zip(ink) {
                *channel = (f64::from(*channel) * (1.0 - colour.alpha) + f64::from(ink) * colour.alpha).round() as u8;
            }
        }
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        let width = self.estimate_text_size(text, style)?.0 as i32;
        let left = match style.anchor().h_pos {
            HPos::Left => 0,
            HPos::Center => -width / 2,
            HPos::Right => -width,
        };
        let top = match style.anchor().v_pos {
            VPos::Top => 0,
            VPos::Center => -LETTER_HEIGHT / 2,
            VPos::Bottom => -LETTER_HEIGHT,
        };
        let raster = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        for (letter, start) in text.chars().zip((left..).step_by(LETTER_WIDTH as usize)) {
            let Some(glyph) = raster(letter).or(raster('?')) else { continue };
            for (row, down) in glyph.rows().zip(top..) {
                for (&cover, across) in row.iter().zip(start..) {
                    let (dx, dy) = style.transform().transform(across, down);
                    self.draw_pixel(
                        (x + dx, y + dy),
                        BackendColor { alpha: f64::from(cover) / 255.0, ..style.color() },
                    )?;
                }
            }
        }
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, _: &S) -> Drawn<(u32, u32)> {
        Ok((text.chars().count() as u32 * LETTER_WIDTH as u32, LETTER_HEIGHT as u32))
    }
}
