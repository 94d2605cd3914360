//! An animation of a pattern's generations, in one frame that holds them all.
//!
//! The pattern is run twice, to find that frame and then to draw, so that only one generation is ever held.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::scene::Scene;
use super::{Picture, advance, palette, viewport};
use crate::{Bounds, Budget, Pattern, Result};

/// Longer runs skip generations evenly. At the quickest pace, this many steps play for over a minute.
const MOST_STEPS: u64 = 2000;
/// Times are in hundredths of a second. The pace aims at this length.
const WHOLE_TIME: u64 = 800;
const QUICKEST: u64 = 4;
const SLOWEST: u64 = 50;
const FINAL_PAUSE: u16 = 150;

pub(super) fn write(
    out: impl Write,
    start: &Pattern,
    generations: &BigUint,
    size: u32,
    budget: &Budget,
) -> Result<Picture> {
    let stride = num_integer::Integer::div_ceil(generations, &MOST_STEPS.into()).max(1u8.into());
    let steps = num_integer::Integer::div_ceil(generations, &stride).to_u64().expect("the stride bounds the steps");
    let for_each_frame = |task: &str, visit: &mut dyn FnMut(&Pattern, bool) -> Result<()>| {
        let mut pattern = start.clone();
        for step in 0..=steps {
            budget.check().map_err(|error| error.knowing("no picture was written"))?;
            budget.progress(task, step, Some(steps + 1));
            visit(&pattern, step == steps)?;
            if step < steps {
                let left = generations - &stride * step;
                pattern = advance(&pattern, (&left).min(&stride), &budget.quiet())
                    .map_err(|error| error.knowing("no picture was written"))?;
            }
        }
        Result::<Pattern>::Ok(pattern)
    };
    let mut area = viewport::area(start);
    for_each_frame("framing", &mut |pattern, _| {
        area = pattern.bounds().map_or(area.clone(), |bounds| union(&area, &bounds));
        Ok(())
    })?;

    let scene = Scene::new(&area, size);
    let (width, height) = scene.size();
    let mut encoder =
        Encoder::new(out, width as u16, height as u16, palette::colours().as_flattened()).map_err(io_error)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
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

fn union(a: &Bounds, b: &Bounds) -> Bounds {
    let end = |start: &BigInt, length: &BigUint| start + BigInt::from(length.clone());
    let (x, y) = ((&a.x).min(&b.x).clone(), (&a.y).min(&b.y).clone());
    let width = (end(&a.x, &a.width).max(end(&b.x, &b.width)) - &x).into_parts().1;
    let height = (end(&a.y, &a.height).max(end(&b.y, &b.height)) - &y).into_parts().1;
    Bounds { x, y, width, height }
}

fn io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
