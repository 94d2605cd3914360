//! What a picture is asked to be, and what it became.

use std::path::Path;

use num_bigint::BigUint;
use serde::Serialize;

use super::palette::Colors;
use super::scene::Scene;
use crate::forward::Run;
use crate::{Error, Pattern, Result};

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
    /// A web page that plays, steps and scrubs through the generations, and needs no other file or network.
    Html,
}

impl PictureFormat {
    /// The format that the extension of `path` stands for.
    pub fn of(path: &Path) -> Option<PictureFormat> {
        let extension = path.extension()?;
        let formats = [
            ("png", PictureFormat::Png),
            ("svg", PictureFormat::Svg),
            ("gif", PictureFormat::Gif),
            ("html", PictureFormat::Html),
        ];
        formats.into_iter().find_map(|(name, format)| extension.eq_ignore_ascii_case(name).then_some(format))
    }

    /// Whether it shows every generation, and not just the last.
    pub fn is_animation(self) -> bool {
        matches!(self, PictureFormat::Gif | PictureFormat::Html)
    }
}

/// What [`save`](super::save) draws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PictureOptions {
    /// The generation that a PNG or SVG shows, and the last of an animation, counted from the pattern as given.
    pub generations: BigUint,
    /// About the most pixels along the longer side, from 16 to 8192. The default is 1024.
    pub size: u32,
    /// A pattern whose live cells a PNG or SVG shows in grey, over whatever lies there.
    pub greyed: Option<Pattern>,
    /// The colours of live and dead cells.
    pub colors: Colors,
    /// An animation's frames in a second, from 0.1 to 50. The default suits the number of frames.
    pub fps: Option<f64>,
    /// Whether lines are drawn between cells that are large enough. The default is true.
    pub grid_lines: bool,
}

impl Default for PictureOptions {
    fn default() -> Self {
        PictureOptions {
            generations: BigUint::ZERO,
            size: 1024,
            greyed: None,
            colors: Colors::default(),
            fps: None,
            grid_lines: true,
        }
    }
}

impl PictureOptions {
    /// Refuses a size or a speed that is out of range, so that a caller can ask before the work.
    pub fn check(&self) -> Result<()> {
        if !(16..=8192).contains(&self.size) {
            return Err(Error::invalid("a picture's size is from 16 to 8192 pixels"));
        } else if self.fps.is_some_and(|fps| !(0.1..=50.0).contains(&fps)) {
            // Browsers slow down a GIF that asks for more.
            return Err(Error::invalid("an animation has from 0.1 to 50 frames a second"));
        }
        Ok(())
    }
}

/// What [`save`](super::save) drew.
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
    #[serde(with = "crate::decimal")]
    pub scale: BigUint,
}

impl Picture {
    pub(super) fn new(scene: &Scene, last: &Pattern, frames: u64) -> Picture {
        let ((width, height), scale) = (scene.size(), BigUint::from(1u8) << scene.viewport.shrink);
        Picture { end: Run { pattern: last.clone() }, width, height, frames, scale }
    }
}
