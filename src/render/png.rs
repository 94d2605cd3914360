//! Writing PNG.

use std::io::{self, Write};

use png::{ColorType, Encoder};

use super::palette::Colour;
use super::scene::Scene;
use crate::{Budget, Pattern, Result};

const CHUNK_BYTES: usize = 1 << 16;

pub(super) fn write(out: &mut dyn Write, scene: &Scene, pattern: &Pattern, budget: &Budget) -> Result<()> {
    let (width, height) = scene.size();
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(scene.colors.palette().into_flattened());
    encoder.add_text_chunk("Comment".into(), scene.caption(pattern)).map_err(io::Error::from)?;
    // Filters predict smooth values, which indices are not.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES).map_err(io::Error::from)?;
    let mut lines = vec![0; scene.pixels_a_row()];
    scene.for_each_row(pattern, budget, &mut |row| {
        scene.paint(row, &mut lines);
        Ok(stream.write_all(&lines)?)
    })?;
    stream.finish().map_err(io::Error::from)?;
    Ok(writer.finish().map_err(io::Error::from)?)
}

pub(super) fn write_colours(out: &mut dyn Write, (width, height): (u32, u32), pixels: &[Colour]) -> Result<()> {
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    writer.write_image_data(pixels.as_flattened()).map_err(io::Error::from)?;
    Ok(writer.finish().map_err(io::Error::from)?)
}
