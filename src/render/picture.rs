//! What a picture is asked to be, and what it became.

use std::path::Path;

use num_bigint::BigUint;
use serde::Serialize;

use super::palette::Colors;
use super::scene::Scene;
use crate::forward::Run;
use crate::{Error, Pattern, Result};

/// A kind of drawing. Its format is chosen by the extension of a file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drawing {
    /// A plot, or one generation: `.png` or `.svg`.
    Still,
    /// Every generation: `.gif`, or an `.html` page that plays them and needs no other file or network.
    Animation,
    /// Either of those.
    Picture,
    /// Each cell's chance of being live: `.png`, `.svg` or `.csv`.
    Map,
    /// A puzzle: an `.svg` to print, or an `.html` page that checks itself.
    Sheet,
}

impl Drawing {
    /// The extension of `path` in lower case. Fails unless this kind can have it.
    pub fn extension(self, path: &Path) -> Result<&'static str> {
        let allowed: &[&str] = match self {
            Drawing::Still => &["png", "svg"],
            Drawing::Animation => &["gif", "html"],
            Drawing::Picture => &["png", "svg", "gif", "html"],
            Drawing::Map => &["png", "svg", "csv"],
            Drawing::Sheet => &["svg", "html"],
        };
        let found =
            allowed.iter().copied().find(|name| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| {
            let (last, others) = allowed.split_last().expect("each kind has two or more");
            Error::invalid(format!("{}: the name must end in .{} or .{last}", path.display(), others.join(", .")))
        })
    }

    /// Whether this kind can have the extension of `path`.
    pub fn suits(self, path: &Path) -> bool {
        self.extension(path).is_ok()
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
