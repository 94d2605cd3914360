//! The board as a file for the page to download. Nothing is written on this side.

use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use efil::format::{self, Format};
use efil::render::{self, PictureFormat, PictureOptions};
use efil::{Bounds, Budget, Pattern, forward};
use serde::Deserialize;
use serde_json::json;

use super::command_line::{self, Answer};
use super::editing;
use super::wire::Reply;

/// Each format's extension, and its name on the page.
pub const FORMATS: &[(&str, &str)] = &[
    ("rle", "RLE"),
    ("cells", "Rows of text"),
    ("lif", "Life 1.06"),
    ("mc", "Macrocell"),
    ("json", "JSON"),
    ("csv", "CSV"),
    ("npy", "NumPy"),
];

/// Bytes in memory, up to a limit.
struct Download {
    bytes: Vec<u8>,
    most_bytes: usize,
}

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.most_bytes {
            let megabytes = self.most_bytes >> 20;
            return Err(io::Error::other(format!(
                "the file would pass the page's limit of {megabytes} MB; .mc is smallest"
            )));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// How a picture is drawn. What is left out has its default.
#[derive(Default, Deserialize)]
pub struct Style {
    generations: Option<String>,
    colors: Option<String>,
    size: Option<u32>,
    fps: Option<f64>,
    #[serde(default)]
    no_grid_lines: bool,
}

impl Style {
    /// The options, and the command's flags for them.
    fn options(self) -> Reply<(PictureOptions, String)> {
        let mut options = PictureOptions::default();
        options.generations =
            self.generations.as_deref().map(forward::parse_generations).transpose()?.unwrap_or_default();
        options.colors = self.colors.as_deref().map(str::parse).transpose()?.unwrap_or(options.colors);
        (options.size, options.fps, options.grid_lines) =
            (self.size.unwrap_or(options.size), self.fps, !self.no_grid_lines);
        let flags = [
            Some(format!("--gens {}", options.generations)),
            self.colors.map(|colors| format!("--colors '{colors}'")),
            self.size.map(|size| format!("--size {size}")),
            self.fps.map(|fps| format!("--fps {fps}")),
            self.no_grid_lines.then(|| "--no-grid-lines".into()),
        ];
        Ok((options, flags.into_iter().flatten().collect::<Vec<_>>().join(" ")))
    }
}

/// The board or an `area` of it, in the format of `extension`.
pub fn file(
    board: &Pattern,
    extension: &str,
    area: Option<Bounds>,
    style: Style,
    most_bytes: usize,
    budget: &Budget,
) -> Reply<Answer> {
    let pattern = &match area {
        Some(area) => editing::renewed(&editing::on_the_plane(&editing::cropped(board, &area)?)?)?,
        None => board.clone(),
    };
    // The name only chooses the format, and is never opened.
    let name = format!("saved.{extension}");
    let mut download = Download { bytes: Vec::new(), most_bytes };
    let (options, flags) = style.options()?;
    let (verb, caution) = match PictureFormat::of(Path::new(&name)) {
        Some(format) => render::write(pattern, format, &options, &mut download, budget).map(|_| ("show", None))?,
        None => {
            let format = Format::of(Path::new(&name))?;
            format::write(pattern, format, &mut download, budget)?;
            ("run", format.caution(pattern))
        }
    };
    let value = json!({ "bytes": BASE64_STANDARD.encode(download.bytes), "caution": caution });
    // `run` refuses unspecified cells, even for no generations.
    let is_runnable = verb == "show" || pattern.unspecified_cells().is_empty();
    let flags = format_args!("{flags} -o {name}");
    Ok(Answer { value, command: is_runnable.then(|| command_line::of_board(verb, pattern, flags)) })
}
