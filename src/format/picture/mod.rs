//! A picture as a pattern: one that efil drew by its cells, and any other by its figure.

pub(crate) mod drawing;
mod figure;
mod photo;
mod pixels;
mod svg;

use super::draft::Draft;
use crate::error::Result;
pub(super) use pixels::is_picture;
pub(super) use svg::{is_own_svg, read as read_svg};

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Result<()> {
    let picture = pixels::decode(bytes, draft.meter)?;
    draft.leave_unread("the picture");
    let options = draft.options;
    let is_by_brightness = options.width.is_some() || options.threshold.is_some() || options.dither;
    if !is_by_brightness && drawing::read(bytes, &picture, draft)? {
        return Ok(());
    }
    let levels = figure::Levels::of(picture, draft.meter)?;
    figure::read(&levels, pixels::stated_figure(bytes), draft)?;
    if options.threshold.is_none() && !options.dither && photo::is_photo(bytes, &levels) {
        draft.tones = Some(photo::tones(&levels, draft)?);
    }
    Ok(())
}
