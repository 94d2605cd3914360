//! A map of chances: a picture in which likelier cells are darker, or a table.

use std::io::Write;
use std::path::Path;

use super::palette::{Colour, hex};
use super::{Drawing, PictureOptions, png};
use crate::backward::Chances;
use crate::{Error, Result};

/// The most pixels across one cell.
const MOST_ZOOM: usize = 32;

/// Writes each cell's chance of being live, as the [`Drawing::Map`] that `name` asks for.
///
/// A picture has the size of `options`, and its colours from dead for never to live for always. A CSV has no heading.
pub fn write_map(chances: &Chances, name: &Path, options: &PictureOptions, out: &mut dyn Write) -> Result<()> {
    let format = Drawing::Map.extension(name)?;
    options.check()?;
    let blend = |chance| options.colors.blend(chance);
    let (width, height) = chances.size;
    if format != "csv" && chances.values.is_empty() {
        return Err(Error::invalid("parents lie in a region with no cells, so there is no map to draw"));
    }
    let (rows, zoom) =
        (chances.values.chunks(width.max(1)), (options.size as usize / width.max(height).max(1)).clamp(1, MOST_ZOOM));
    match format {
        "csv" => {
            for row in rows {
                writeln!(out, "{}", row.iter().map(|chance| format!("{chance:.4}")).collect::<Vec<_>>().join(","))?;
            }
        }
        "png" => {
            let line = |row: &[f32]| row.iter().flat_map(|&chance| [blend(chance)].repeat(zoom)).collect::<Vec<_>>();
            let pixels: Vec<Colour> = rows.flat_map(|row| line(row).repeat(zoom)).collect();
            png::write_colours(out, ((width * zoom) as u32, (height * zoom) as u32), &pixels)?;
        }
        _ => {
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
