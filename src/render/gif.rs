//! Writing an animation as a GIF.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Extension, Frame, Repeat};

use super::animation::Animation;
use super::picture::{Picture, PictureOptions};
use crate::{Budget, Pattern, Result};

/// The least time that the last frame is shown, in hundredths of a second.
const FINAL_PAUSE: u16 = 150;

pub(super) fn write(
    out: &mut dyn Write,
    start: &Pattern,
    options: &PictureOptions,
    budget: &Budget,
) -> Result<Picture> {
    let animation = Animation::new(start, options, budget)?;
    let (scene, delay) = (&animation.scene, animation.delay().round() as u16);
    let (width, height) = scene.size();
    let mut encoder =
        Encoder::new(out, width as u16, height as u16, scene.colors.palette().as_flattened()).map_err(io_error)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
    encoder.write_raw_extension(Extension::Comment.into(), &[scene.caption(start).as_bytes()]).map_err(io_error)?;
    let mut shown = Vec::new();
    let last = animation.play("drawing", budget, &mut |pattern, is_last| {
        let (pixels, delay) = (scene.pixels(pattern), if is_last { delay.max(FINAL_PAUSE) } else { delay });
        let frame = Frame { delay, ..changes(&shown, &pixels, width as usize) };
        shown = pixels;
        Ok(encoder.write_frame(&frame).map_err(io_error)?)
    })?;
    encoder.into_inner().map_err(io_error)?;
    Ok(Picture::new(scene, &last, animation.frames()))
}

/// The least rectangle of `pixels` that turns what is `shown`, if anything is, into them.
fn changes(shown: &[u8], pixels: &[u8], width: usize) -> Frame<'static> {
    let (mut left, mut right, mut top, mut bottom) = (width - 1, 0, usize::MAX, 0);
    for (y, row) in pixels.chunks(width).enumerate() {
        let before = shown.get(y * width..(y + 1) * width);
        if before != Some(row) {
            let differs = |&x: &usize| before.is_none_or(|before| before[x] != row[x]);
            left = (0..left).find(differs).unwrap_or(left);
            right = (right..width).rfind(differs).unwrap_or(right);
            (top, bottom) = (top.min(y), y);
        }
    }
    // A frame with no change still needs a pixel.
    let (left, top) = (left.min(right), top.min(bottom));
    Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left + 1) as u16,
        height: (bottom - top + 1) as u16,
        buffer: (top..=bottom).map(|y| &pixels[y * width..][left..=right]).collect::<Vec<_>>().concat().into(),
        dispose: DisposalMethod::Keep,
        ..Frame::default()
    }
}

fn io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
