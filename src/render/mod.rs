//! Pictures of patterns, for terminals and as PNG, SVG, GIF or a web page, puzzles, and plots of population.
//!
//! A pattern that is too large to show cell by cell is scaled down by density, without being expanded.
//!
//! ```
//! let glider = efil::format::load("glider", &Default::default())?;
//! assert_eq!(efil::render::to_text(&glider, 80, 24, false), "· ██·\n· · ██\n██████\n");
//! assert!(efil::render::to_svg(&glider).starts_with("<svg"));
//! # Ok::<(), efil::Error>(())
//! ```

mod animation;
mod camera;
mod curve;
mod dots;
mod gif;
mod html;
mod map;
mod palette;
mod picture;
mod plot;
mod png;
mod puzzle;
mod scene;
mod svg;
mod terminal;
mod viewport;

use std::io::Write;
use std::path::Path;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::forward::{self, RunOptions};
use crate::{Budget, Error, Pattern, Result, file};
use scene::Scene;

pub use crate::format::drawing::Colors;
pub use camera::Camera;
pub use curve::{Curve, trace_into};
pub use dots::Dots;
pub use map::write_map;
pub use picture::{Drawing, Picture, PictureOptions};
pub use plot::Plot;
pub use puzzle::Puzzle;
pub use terminal::{side_by_side, to_text};

const NOTEBOOK_SIZE: u32 = 480;

/// Writes a PNG or SVG of one generation, or a GIF or web page of all up to it, by the extension of `path`.
/// The file appears whole or not at all.
pub fn save(pattern: &Pattern, path: &Path, options: &PictureOptions, budget: &Budget) -> Result<Picture> {
    Drawing::Picture.extension(path)?;
    protect_source(pattern, path)?;
    file::write(path, |out| write(pattern, path, options, out, budget))
}

/// Refuses to draw over the file that `pattern` was read from.
fn protect_source(pattern: &Pattern, path: &Path) -> Result<()> {
    let refusal =
        || Error::invalid(format!("{}: a picture would replace the pattern; name another file", path.display()));
    pattern.source_at(path).map_or(Ok(()), |_| Err(refusal()))
}

/// Like [`save`], to any writer. The `name` only chooses the format.
pub fn write(
    pattern: &Pattern,
    name: &Path,
    options: &PictureOptions,
    out: &mut dyn Write,
    budget: &Budget,
) -> Result<Picture> {
    options.check()?;
    let write = match Drawing::Picture.extension(name)? {
        "gif" => return gif::write(out, pattern, options, budget),
        "html" => return html::write_player(out, pattern, options, budget),
        "png" => png::write,
        _ => svg::write,
    };
    let pattern = advance(pattern, &options.generations, budget)?;
    let scene = Scene::new(&viewport::area(&pattern), options);
    write(out, &scene, &pattern, budget)?;
    Ok(Picture::new(&scene, &pattern, 1))
}

/// The pattern as an SVG document of a size that suits a notebook.
pub fn to_svg(pattern: &Pattern) -> String {
    let options = PictureOptions { size: NOTEBOOK_SIZE, ..PictureOptions::default() };
    let (scene, mut text) = (Scene::new(&viewport::area(pattern), &options), Vec::new());
    svg::write(&mut text, &scene, pattern, &Budget::default()).expect("nothing limits a small picture in memory");
    String::from_utf8(text).expect("only text was written")
}

/// Generation 0 is the pattern as it is, with its box and its `?` cells.
fn advance(pattern: &Pattern, generations: &BigUint, budget: &Budget) -> Result<Pattern> {
    if generations.is_zero() {
        return Ok(pattern.clone());
    }
    let options = RunOptions { generations: generations.clone(), ..RunOptions::default() };
    Ok(forward::run(pattern, &options, budget)?.pattern)
}

#[cfg(test)]
mod tests;
