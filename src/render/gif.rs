//! An animation of a pattern's generations, in one frame that holds them all.
//!
//! The pattern is run twice, to find that frame and then to draw, so that only one generation is ever held.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Extension, Frame, Repeat};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::picture::Picture;
use super::scene::Scene;
use super::{palette, viewport};
use crate::forward::Universe;
use crate::{Budget, Error, Pattern, Result};

/// Longer runs skip generations evenly. At the quickest pace, this many steps play for over a minute.
const MOST_STEPS: u64 = 2000;
/// Times are in hundredths of a second. The pace aims at this length.
const WHOLE_TIME: u64 = 800;
const QUICKEST: u64 = 4;
const SLOWEST: u64 = 50;
const FINAL_PAUSE: u16 = 150;
/// What a frame takes while it is shaded, and while it is painted, compared with the last and compressed.
const DOT_BYTES: u64 = 10;
const PIXEL_BYTES: u64 = 3;

pub(super) fn write(
    out: &mut dyn Write,
    start: &Pattern,
    generations: &BigUint,
    size: u32,
    budget: &Budget,
) -> Result<Picture> {
    let stride = num_integer::Integer::div_ceil(generations, &MOST_STEPS.into()).max(1u8.into());
    let steps = num_integer::Integer::div_ceil(generations, &stride).to_u64().expect("the stride bounds the steps");
    let for_each_frame = |task: &str, visit: &mut dyn FnMut(&Pattern, bool) -> Result<()>| {
        let unwritten = |error: Error| error.knowing("no picture was written");
        // The first frame is the pattern as it is, with its box and its `?` cells.
        let (mut pattern, mut universe) = (start.clone(), (steps > 0).then(|| Universe::new(start)).transpose()?);
        for step in 0..=steps {
            budget.check().map_err(unwritten)?;
            budget.progress(task, step, Some(steps + 1));
            if let Some(universe) = universe.as_mut().filter(|_| step > 0) {
                let generation = start.generation() + (&stride * step).min(generations.clone());
                universe.advance_to(&generation, &budget.quiet()).map_err(unwritten)?;
                pattern = universe.snapshot();
            }
            visit(&pattern, step == steps)?;
        }
        Result::<Pattern>::Ok(pattern)
    };
    let mut area = viewport::area(start);
    for_each_frame("framing", &mut |pattern, _| {
        area = pattern.bounds().map_or(area.clone(), |bounds| area.union(&bounds));
        Ok(())
    })?;

    let scene = Scene::new(&area, size);
    let (width, height) = scene.size();
    let (dots, pixels) = ((scene.viewport.width * scene.viewport.height) as u64, u64::from(width) * u64::from(height));
    budget.afford(DOT_BYTES * dots + PIXEL_BYTES * pixels, "a frame of the animation")?;
    let mut encoder =
        Encoder::new(out, width as u16, height as u16, palette::colours().as_flattened()).map_err(io_error)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
    encoder.write_raw_extension(Extension::Comment.into(), &[scene.caption(start).as_bytes()]).map_err(io_error)?;
    let pace = (WHOLE_TIME / (steps + 1)).clamp(QUICKEST, SLOWEST) as u16;
    let mut shown = Vec::new();
    let last = for_each_frame("drawing", &mut |pattern, is_last| {
        let pixels = scene.pixels(pattern);
        let frame =
            Frame { delay: if is_last { FINAL_PAUSE } else { pace }, ..changes(&shown, &pixels, width as usize) };
        shown = pixels;
        Ok(encoder.write_frame(&frame).map_err(io_error)?)
    })?;
    encoder.into_inner().map_err(io_error)?;
    Ok(Picture::new(&scene, &last, steps + 1))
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
