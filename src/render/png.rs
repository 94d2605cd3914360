//! Writing PNG.

use std::io::{self, Write};

use png::{ColorType, Encoder};

use super::palette::{self, Colour};
use super::scene::Scene;
use crate::{Pattern, Result};

pub(super) fn write(out: impl Write, scene: &Scene, pattern: &Pattern) -> Result<()> {
    let (width, height) = scene.size();
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(palette::colours().into_flattened());
    // Filters predict smooth values, which indices are not.
    encoder.set_filter(png::Filter::NoFilter);
    finish(encoder, &scene.pixels(pattern))
}

pub(super) fn write_colours(out: impl Write, (width, height): (u32, u32), pixels: &[Colour]) -> Result<()> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgb);
    finish(encoder, pixels.as_flattened())
}

fn finish(encoder: Encoder<'_, impl Write>, data: &[u8]) -> Result<()> {
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    writer.write_image_data(data).map_err(io::Error::from)?;
    Ok(writer.finish().map_err(io::Error::from)?)
}
