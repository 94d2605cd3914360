//! Pictures of patterns, for terminals and as PNG, SVG or GIF, and plots of population.
//!
//! A pattern that is too large to show cell by cell is scaled down by density, without being expanded.
//!
//! ```
//! let glider = efil::format::load("glider", &Default::default())?;
//! assert_eq!(efil::render::to_text(&glider, 80, 24, false), "· ██·\n· · ██\n██████\n");
//! assert!(efil::render::to_svg(&glider).starts_with("<svg"));
//! # Ok::<(), efil::Error>(())
//! ```

mod camera;
mod dots;
mod gif;
mod palette;
mod plot;
mod png;
mod scene;
mod svg;
mod terminal;
mod viewport;

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use num_bigint::BigUint;
use num_traits::Zero;
use serde::Serialize;

use crate::forward::{self, Run, RunOptions};
use crate::{Budget, Error, Pattern, Result, file};
use scene::Scene;

pub use camera::Camera;
pub use dots::Dots;
pub use plot::Curve;
pub use terminal::{side_by_side, to_text};

const SIZES: RangeInclusive<u32> = 16..=8192;
const NOTEBOOK_SIZE: u32 = 480;

/// A format in which patterns are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// One generation, in pixels.
    Png,
    /// One generation, in strokes.
    Svg,
    /// An animation.
    Gif,
}

impl PictureFormat {
    /// The format that the extension of `path` stands for.
    pub fn of(path: &Path) -> Option<PictureFormat> {
        let extension = path.extension()?;
        let formats = [("png", PictureFormat::Png), ("svg", PictureFormat::Svg), ("gif", PictureFormat::Gif)];
        formats.into_iter().find_map(|(name, format)| extension.eq_ignore_ascii_case(name).then_some(format))
    }
}

/// What [`save`] draws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PictureOptions {
    /// The generation that a PNG or SVG shows, and the last of a GIF, counted from the pattern as given.
    pub generations: BigUint,
    /// About the most pixels along the longer side, from 16 to 8192. The default is 1024.
    pub size: u32,
}

impl Default for PictureOptions {
    fn default() -> Self {
        PictureOptions { generations: BigUint::ZERO, size: 1024 }
    }
}

/// What [`save`] drew.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Picture {
    /// The last generation drawn.
    #[serde(flatten)]
    pub end: Run,
    /// The picture's width in pixels.
    pub width: u32,
    /// The picture's height in pixels.
    pub height: u32,
    /// The number of generations drawn. A long GIF skips some.
    pub frames: u64,
    /// The side of the square of cells that is drawn as one: 1 unless the pattern is scaled down.
    #[serde(serialize_with = "decimal")]
    pub scale: BigUint,
}

impl Picture {
    fn new(scene: &Scene, last: &Pattern, frames: u64) -> Picture {
        let ((width, height), scale) = (scene.size(), BigUint::from(1u8) << scene.viewport.shrink);
        Picture { end: Run { pattern: last.clone() }, width, height, frames, scale }
    }
}

fn decimal<S: serde::Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

/// Whether `path` ends in `.png`, `.svg` or `.gif`.
pub fn is_picture(path: &Path) -> bool {
    PictureFormat::of(path).is_some()
}

/// Whether `path` ends in `.gif`.
pub fn is_animation(path: &Path) -> bool {
    PictureFormat::of(path) == Some(PictureFormat::Gif)
}

/// Writes a PNG or SVG of one generation, or a GIF of all up to it, by the extension of `path`.
/// The file appears whole or not at all.
pub fn save(pattern: &Pattern, path: &Path, options: &PictureOptions, budget: &Budget) -> Result<Picture> {
    let Some(format) = PictureFormat::of(path) else {
        return Err(Error::invalid(format!("{}: a picture's name must end in .png, .svg or .gif", path.display())));
    };
    file::write(path, |out| write(pattern, format, options, out, budget))
}

/// Like [`save`], to any writer.
pub fn write(
    pattern: &Pattern,
    format: PictureFormat,
    options: &PictureOptions,
    out: &mut dyn Write,
    budget: &Budget,
) -> Result<Picture> {
    if !SIZES.contains(&options.size) {
        return Err(Error::invalid(format!("a picture's size is from {} to {} pixels", SIZES.start(), SIZES.end())));
    }
    if format == PictureFormat::Gif {
        return gif::write(out, pattern, &options.generations, options.size, budget);
    }
    let pattern = advance(pattern, &options.generations, budget)?;
    let scene = Scene::new(&viewport::area(&pattern), options.size);
    if format == PictureFormat::Png {
        png::write(out, &scene, &pattern, budget)
    } else {
        svg::write(out, &scene, &pattern, budget)
    }?;
    Ok(Picture::new(&scene, &pattern, 1))
}

/// The pattern as an SVG document of a size that suits a notebook.
pub fn to_svg(pattern: &Pattern) -> String {
    let (scene, mut text) = (Scene::new(&viewport::area(pattern), NOTEBOOK_SIZE), Vec::new());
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
