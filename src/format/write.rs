//! Choosing a format to write, and what the writers share.

use std::borrow::Cow;
use std::io::{BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::limits::MAX_SIDE;
use super::source::strip_suffix_any_case;
use super::{life, macrocell, plaintext, rle};
use crate::error::{Error, Limit, Result};
use crate::pattern::{Cells, Point};
use crate::{Pattern, file};

const TOO_LARGE: &str =
    "the pattern is too large to write cell by cell; save it as a macrocell file, such as -o pattern.mc";

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, `.rle`.
    Rle,
    /// Rows of `.` and `O`, `.cells`. Only this format holds `?` cells; it holds no position or generation.
    Plaintext,
    /// A list of coordinates, `.lif`. It holds no generation.
    Life106,
    /// Golly's quadtree, `.mc`, for patterns of any size.
    Macrocell,
}

impl Format {
    /// The format that a file's extension asks for, before any `.gz`. A name with no extension gets RLE.
    pub fn of(path: &Path) -> Result<Format> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|(_, extension)| extension) {
            None | Some("rle") => Ok(Format::Rle),
            Some("cells" | "txt") => Ok(Format::Plaintext),
            Some("lif" | "life") => Ok(Format::Life106),
            Some("mc") => Ok(Format::Macrocell),
            Some(_) => Err(Error::invalid(format!(
                "{}: a pattern's file name must end in .rle, .cells, .lif or .mc, perhaps with .gz after it",
                path.display()
            ))),
        }
    }
}

/// Writes a pattern in the format that the extension of `path` asks for, packed if it ends in `.gz`.
/// The file appears whole or not at all.
pub fn save(pattern: &Pattern, path: &Path) -> Result<()> {
    let format = Format::of(path)?;
    file::write(path, |file| {
        if strip_suffix_any_case(&path.to_string_lossy(), ".gz").is_none() {
            return pattern.write(format, file);
        }
        let mut packed = BufWriter::new(GzEncoder::new(file, Compression::default()));
        pattern.write(format, &mut packed)?;
        packed.into_inner().map_err(|error| error.into_error())?.finish()?;
        Ok(())
    })
}

impl Pattern {
    /// Writes the pattern to `out`, which should be buffered. Gives up, before writing anything, on a pattern
    /// that is too large for the format.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        if format != Format::Plaintext && !self.unspecified().is_empty() {
            return Err(Error::invalid("only plaintext (.cells) can hold the pattern's unspecified cells (`?`)"));
        }
        match format {
            Format::Rle => rle::write(self, out),
            Format::Plaintext => plaintext::write(self, out),
            Format::Life106 => life::write(self, out),
            Format::Macrocell => macrocell::write(self, out),
        }
    }

    /// The pattern as RLE, with its position, generation, rule and grid.
    pub fn to_rle(&self) -> Result<String> {
        self.to_text(Format::Rle)
    }

    /// The pattern as rows of `.`, `O` and `?`.
    pub fn to_plaintext(&self) -> Result<String> {
        self.to_text(Format::Plaintext)
    }

    fn to_text(&self, format: Format) -> Result<String> {
        let mut text = Vec::new();
        self.write(format, &mut text)?;
        Ok(String::from_utf8(text).expect("the writers write UTF-8"))
    }
}

/// The live cells, from the top left of the pattern's box.
pub(super) fn cells(pattern: &Pattern) -> Result<Cow<'_, Cells>> {
    Layout::of(pattern)?;
    pattern.cells().map_err(|error| error.knowing(TOO_LARGE))
}

/// The box that is written: the board along a grid's finite sides, and the pattern's own along the others.
pub(super) struct Layout {
    pub corner: Point,
    pub width: u64,
    pub height: u64,
    /// Where the pattern's own box starts in this one.
    pub shift: (i64, i64),
}

impl Layout {
    pub fn of(pattern: &Pattern) -> Result<Layout> {
        let side = |board: Option<u64>, own: &BigUint| {
            board
                .or(own.to_u64().filter(|&side| side <= MAX_SIDE))
                .ok_or_else(|| Error::gave_up(Limit::Reach, TOO_LARGE))
        };
        let (grid, frame) = (pattern.grid(), pattern.frame());
        let (width, height) = (side(grid.width(), &frame.width)?, side(grid.height(), &frame.height)?);
        let on_board = pattern.frame_on_board()?;
        Ok(Layout { corner: pattern.board_origin(), width, height, shift: (on_board.x, on_board.y) })
    }
}
