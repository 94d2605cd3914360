//! A PNG picture as a pattern: dark is live.

use std::io::Cursor;

use png::{Decoder, Transformations};

use super::canvas::Canvas;
use super::draft::Draft;
use super::limits::MAX_PIXELS;
use crate::error::{Error, Result};

/// A picture whose greys differ by less than this is taken to be of one colour.
const LEAST_CONTRAST: u8 = 64;

struct Greys {
    width: u64,
    height: u64,
    pixels: Vec<u8>,
}

pub(super) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// Reads a cell from each pixel or, given a `width`, from the mean of the pixels that it covers.
pub(super) fn read(bytes: &[u8], width: Option<u32>, draft: &mut Draft) -> Result<()> {
    let greys = decode(bytes)?;
    let width = width.map_or(greys.width, u64::from);
    let height = ((greys.height * width + greys.width / 2) / greys.width).max(1);
    if width == 0 || width.saturating_mul(height) > MAX_PIXELS {
        return Err(Error::input(format!(
            "a picture is scaled to between 1 and {MAX_PIXELS} cells, not {width}x{height}"
        )));
    }
    let (darkest, lightest) =
        greys.pixels.iter().fold((u8::MAX, 0), |(low, high), &grey| (grey.min(low), grey.max(high)));
    let twice_middle = if lightest - darkest < LEAST_CONTRAST { 255 } else { u64::from(darkest) + u64::from(lightest) };
    let mut canvas = Canvas::new(draft.meter);
    for y in 0..height {
        for x in 0..width {
            let mut total = 0;
            for (row, row_share) in cover(y, height, greys.height) {
                for (column, share) in cover(x, width, greys.width) {
                    total += row_share * share * u64::from(greys.pixels[(row * greys.width + column) as usize]);
                }
            }
            canvas.append((2 * total < twice_middle * greys.width * greys.height).into(), 1);
        }
        canvas.tick((width + greys.width) as usize)?;
        canvas.next_row(1)?;
    }
    (draft.cells, draft.declared) = (canvas.finish(), Some((width, height)));
    Ok(())
}

/// The pixels along one side that a cell covers, each with its share. The shares add up to `pixels`.
fn cover(cell: u64, cells: u64, pixels: u64) -> impl Iterator<Item = (u64, u64)> {
    let (start, end) = (cell * pixels, (cell + 1) * pixels);
    (start / cells..end.div_ceil(cells))
        .map(move |pixel| (pixel, end.min((pixel + 1) * cells) - start.max(pixel * cells)))
}

fn decode(bytes: &[u8]) -> Result<Greys> {
    let damaged = |error| Error::input(format!("the PNG picture cannot be read: {error}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = (u64::from(reader.info().width), u64::from(reader.info().height));
    let Some(size) = reader.output_buffer_size().filter(|_| width * height <= MAX_PIXELS) else {
        return Err(Error::input(format!("the picture has {width}x{height} pixels, past the limit of {MAX_PIXELS}")));
    };
    let mut samples = vec![0; size];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    Ok(Greys { width, height, pixels: samples.chunks_exact(frame.color_type.samples()).map(grey).collect() })
}

/// A pixel's brightness, on white paper.
fn grey(samples: &[u8]) -> u8 {
    let sample = |index: usize| u32::from(samples[index]);
    let brightness =
        if samples.len() < 3 { sample(0) } else { (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000 };
    let opacity = if samples.len().is_multiple_of(2) { sample(samples.len() - 1) } else { 255 };
    (255 - (255 - brightness) * opacity / 255) as u8
}
