//! Reading back an SVG that efil drew, in which each run of cells is a stroke such as `M3 4.5h2`. No other is read.

use super::drawing::{self, Colour, Fields, UNSPECIFIED};
use crate::error::{Error, Result};
use crate::format::draft::Draft;
use crate::format::excerpt::Excerpt;
use crate::format::limits::MAX_PIXELS;
use crate::pattern::{Cells, CellsBuilder};

/// How the lines of a drawing start. An editor that saves it again lays it out in another way.
const LINES: [&str; 8] = ["<svg xmlns", "<desc>", "<title>", "<rect ", "<path stroke=", "<g shape", "</g>", "</svg>"];

pub(in crate::format) fn is_own_svg(source: Excerpt<'_>) -> bool {
    source.text.starts_with(LINES[0]) && Fields::find(source.text.as_bytes()).is_some()
}

pub(in crate::format) fn read(source: Excerpt<'_>, draft: &mut Draft) -> Result<()> {
    let changed = || Error::input("an SVG picture is read only as efil drew it; convert this one to PNG");
    let caption = Fields::find(source.text.as_bytes()).ok_or_else(changed)?;
    let ((width, height), zoom) = caption.size().zip(caption.zoom()).ok_or_else(changed)?;
    let inside = |pixels: u32| (pixels / zoom).saturating_sub(2 * drawing::margin(zoom));
    let (size, margin) = ((inside(width), inside(height)), drawing::margin(zoom));
    let is_known = |line: &str| LINES.iter().any(|start| line.starts_with(start));
    let is_whole = source.text.lines().all(is_known) && source.text.trim_end().ends_with("</svg>");
    if !is_whole || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(changed());
    }
    draft.leave_unread("the picture");
    caption.apply(draft)?;
    let strokes = |colour: Colour| -> Result<Cells> {
        let start = format!("<path stroke=\"{}\" stroke-width=\"1.000\" d=\"M", drawing::hex(colour));
        let mut cells = CellsBuilder::default();
        for path in source.text.lines().filter_map(|line| line.strip_prefix(&start)) {
            for stroke in path.trim_end_matches("\"/>").split('M') {
                let (x, y, length) = run(stroke, margin, size).ok_or_else(changed)?;
                (x..x + length).for_each(|x| cells.bits(x.into(), y.into(), 1));
                draft.meter.tick_using(16 + length as usize, || cells.bytes())?;
            }
        }
        Ok(cells.finish())
    };
    (draft.cells, draft.unspecified) = (strokes(caption.colors().live)?, strokes(UNSPECIFIED)?);
    draft.declared = Some((size.0.into(), size.1.into()));
    Ok(())
}

/// The x, y and length of a stroke, if it lies inside the margin.
fn run(stroke: &str, margin: u32, (width, height): (u32, u32)) -> Option<(u32, u32, u32)> {
    let (x, rest) = stroke.split_once(' ')?;
    let (y, length) = rest.split_once(".5h")?;
    let place = |text: &str| text.parse::<u32>().ok()?.checked_sub(margin);
    let (x, y, length) = (place(x)?, place(y)?, length.parse().ok()?);
    (x.checked_add(length)? <= width && y < height).then_some((x, y, length))
}
