//! A map of chances: a picture in which likelier cells are darker, or a table.

use std::io::Write;
use std::path::Path;

use super::palette::{Colour, hex};
use super::{PictureOptions, png};
use crate::backward::Chances;
use crate::{Error, Result};

/// The most pixels across one cell.
const MOST_ZOOM: usize = 32;

/// A format in which a map of [`Chances`] is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapFormat {
    /// A square of pixels for each cell, from white for never live to nearly black for always.
    Png,
    /// The same in strokes.
    Svg,
    /// A line for each row of cells, with no heading.
    Csv,
}

impl MapFormat {
    /// The format that the extension of `path` stands for.
    pub fn of(path: &Path) -> Result<MapFormat> {
        let formats = [("png", MapFormat::Png), ("svg", MapFormat::Svg), ("csv", MapFormat::Csv)];
        let is_named = |name| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name));
        let format = formats.into_iter().find_map(|(name, format)| is_named(name).then_some(format));
        format.ok_or_else(|| Error::invalid(format!("{}: a map's name must end in .png, .svg or .csv", path.display())))
    }
}

/// Writes each cell's chance of being live. A picture has the size and colours of `options`.
pub fn write_map(chances: &Chances, format: MapFormat, options: &PictureOptions, out: &mut dyn Write) -> Result<()> {
    options.check()?;
    let blend = |chance| options.colors.blend(chance);
    let (width, height) = (chances.width(), chances.height());
    if format != MapFormat::Csv && chances.values().is_empty() {
        return Err(Error::invalid("parents lie in a region with no cells, so there is no map to draw"));
    }
    let (rows, zoom) =
        (chances.values().chunks(width.max(1)), (options.size as usize / width.max(height).max(1)).clamp(1, MOST_ZOOM));
    match format {
        MapFormat::Csv => {
            for row in rows {
                writeln!(out, "{}", row.iter().map(|chance| format!("{chance:.4}")).collect::<Vec<_>>().join(","))?;
            }
        }
        MapFormat::Png => {
            let line = |row: &[f32]| row.iter().flat_map(|&chance| [blend(chance)].repeat(zoom)).collect::<Vec<_>>();
            let pixels: Vec<Colour> = rows.flat_map(|row| line(row).repeat(zoom)).collect();
            png::write_colours(out, ((width * zoom) as u32, (height * zoom) as u32), &pixels)?;
        }
        MapFormat::Svg => {
            let size =
                format!("width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\"", width * zoom, height * zoom);
            writeln!(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} shape-rendering=\"crispEdges\">")?;
            for (y, row) in rows.enumerate() {
                let mut x = 0;
                for run in row.chunk_by(|&a, &b| blend(a) == blend(b)) {
                    writeln!(out, "<path stroke=\"{}\" d=\"M{x} {y}.5h{}\"/>", hex(blend(run[0])), run.len())?;
                    x += run.len();
                }
            }
            writeln!(out, "</svg>")?;
        }
    }
    Ok(())
}
