//! The board as a file for the page to download. Nothing is written on this side.

use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use efil::format::{self, Format};
use efil::render::{self, PictureFormat, PictureOptions};
use efil::{Bounds, Budget, Pattern, forward};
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

/// The board or an `area` of it, in the format of `extension`. A GIF runs for `generations`.
pub fn file(
    board: &Pattern,
    extension: &str,
    area: Option<Bounds>,
    generations: Option<&str>,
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
    let mut options = PictureOptions::default();
    options.generations = generations.map(forward::parse_generations).transpose()?.unwrap_or_default();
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
    let flags = format_args!("--gens {} -o {name}", options.generations);
    Ok(Answer { value, command: is_runnable.then(|| command_line::of_board(verb, pattern, flags)) })
}
