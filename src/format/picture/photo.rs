//! Recognising a photograph, and preparing its greys for a search that aims at them.

use image::ImageFormat;

use super::figure::Levels;
use super::pixels::format_of;
use crate::error::Result;
use crate::format::draft::Draft;
use crate::pattern::Tones;

/// A picture with a shorter side is a board, whatever its colours.
const LEAST_SIDE: u64 = 32;
/// The cells along the longer side unless a width is given: enough for a portrait's eyes, and a search of seconds.
const DEFAULT_SIDE: u64 = 200;
/// Each cell is compared with the mean of those within this distance, and the difference is doubled. Cells cannot show
/// subtle greys, so without this, small features such as eyes are lost.
const SHARPENING_RADIUS: usize = 6;

/// Whether the file is a large JPEG, or over a sixth of its pixels are neither dark nor light. The smoothed edges of a
/// drawing are far fewer.
pub(super) fn is_photo(bytes: &[u8], levels: &Levels) -> bool {
    if levels.width.min(levels.height) < LEAST_SIDE {
        return false;
    } else if format_of(bytes) == Some(ImageFormat::Jpeg) && levels.width.max(levels.height) > DEFAULT_SIDE {
        return true;
    }
    let mut counts = [0; 256];
    levels.pixels.iter().for_each(|&level| counts[usize::from(level)] += 1);
    let low = counts.iter().position(|&count| count > 0).unwrap_or(0);
    let high = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
    let fifth = (high - low) / 5;
    let middle = &counts[low + fifth..=high - fifth];
    // A board may have a third colour for its lines, but a photograph has many.
    middle.iter().filter(|&&count| count > 0).count() > 8 && 6 * middle.iter().sum::<usize>() > levels.pixels.len()
}

/// The picture's darkness, sharpened, and stretched so that its darkest and lightest fiftieths are black and white.
pub(super) fn tones(levels: &Levels, draft: &Draft) -> Result<Tones> {
    let width = match draft.options.width {
        Some(width) => width.into(),
        // A bounded grid was chosen to fit the picture as it is.
        None if draft.has_grid_override() => levels.width,
        None => (levels.width * DEFAULT_SIDE / levels.width.max(levels.height)).clamp(1, levels.width),
    };
    let height = levels.height_at(width);
    draft.meter.hold(2 * width * height * size_of::<f32>() as u64)?;
    let mut means = Vec::new();
    for y in 0..height {
        draft.meter.tick((levels.width * levels.height / height + width) as usize)?;
        means.extend((0..width).map(|x| levels.mean((x, y), (width, height)) as f32));
    }
    let (width, height) = (width as usize, height as usize);
    let mut darkness = means.clone();
    let mut ranked = |rank: usize| *darkness.select_nth_unstable_by(rank, f32::total_cmp).1;
    let (black, white) = (ranked(means.len() / 50), ranked(means.len() - 1 - means.len() / 50));
    let near = |at: usize, length: usize| at.saturating_sub(SHARPENING_RADIUS)..length.min(at + SHARPENING_RADIUS + 1);
    for (y, row) in darkness.chunks_mut(width).enumerate() {
        draft.meter.tick(32 * width)?;
        for (x, cell) in row.iter_mut().enumerate() {
            let (columns, rows) = (near(x, width), near(y, height));
            let total: f32 = rows.clone().flat_map(|y| &means[y * width..][columns.clone()]).sum();
            let sharp = 2.0 * means[y * width + x] - total / (rows.len() * columns.len()) as f32;
            let light = ((sharp - black) / (white - black).max(1.0)).clamp(0.0, 1.0);
            *cell = if draft.options.invert { light } else { 1.0 - light };
        }
    }
    Ok(Tones { width, darkness })
}
