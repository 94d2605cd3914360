//! The board as a file for the page to download. Nothing is written on this side.

use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use efil::format::{self, Format};
use efil::render::{self, Drawing};
use efil::{Budget, Pattern, Result, forward};
use serde::Deserialize;
use serde_json::json;

use super::command_line::{self, About, Answer};
use super::editing;
use super::wire::Area;
use crate::style::Style;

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

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    about: About,
    extension: String,
    area: Option<Area>,
    generations: Option<String>,
    #[serde(flatten)]
    style: Style,
}

/// The board, the start or an area of either, in the format of the extension.
pub fn file(board: &Pattern, start: &Pattern, request: Request, most_bytes: usize, budget: &Budget) -> Result<Answer> {
    let Request { about, extension, area, generations, style } = request;
    let whole = if matches!(about, About::Start) { start } else { board };
    let pattern = &match area {
        Some(area) => editing::renewed(&editing::on_the_plane(&editing::cropped(whole, &area.into_bounds())?)?)?,
        None => whole.clone(),
    };
    // The name only chooses the format, and is never opened.
    let name = format!("saved.{extension}");
    let mut download = Download { bytes: Vec::new(), most_bytes };
    let (path, mut options) = (Path::new(&name), style.options()?);
    options.generations = forward::parse_generations(generations.as_deref().unwrap_or("0"))?;
    let (verb, caution) = if Drawing::Picture.suits(path) {
        render::write(pattern, path, &options, &mut download, budget).map(|_| ("show", None))?
    } else {
        let format = Format::of(path)?;
        format::write(pattern, format, &mut download, budget).map(|()| ("run", format.caution(pattern)))?
    };
    let value = json!({ "bytes": BASE64_STANDARD.encode(download.bytes), "caution": caution });
    // `run` refuses unspecified cells, even for no generations.
    let is_runnable = verb == "show" || pattern.unspecified_cells().is_empty();
    let flags = format!("--gens {}{} -o {name}", options.generations, style.flags());
    Ok(Answer { value, command: is_runnable.then(|| command_line::of_board(verb, pattern, flags)) })
}
