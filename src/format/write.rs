//! Choosing a format to write, and writing it.

use std::io::Write;
use std::path::Path;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::rows::Symbols;
use super::{json, life, macrocell, npy, rle, rows};
use crate::error::{Error, Result};
use crate::meter::Meter;
use crate::pattern::{Body, Node};
use crate::{Budget, Pattern, Rule};

/// The longest line of plaintext that Golly reads whole.
const GOLLY_LINE: u64 = 20_000;

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, `.rle`.
    Rle,
    /// Rows of `.` and `O`, `.cells`. It holds `?` cells, but no position or generation.
    Plaintext,
    /// A list of coordinates, `.lif`. It holds no generation.
    Life106,
    /// Golly's quadtree, `.mc`, for patterns of any size.
    Macrocell,
    /// An object with the rule, grid, position and generation, and rows of 0, 1 and `null` for `?`, `.json`.
    Json,
    /// Rows of `0`, `1` and `?` and nothing else, `.csv`.
    Csv,
    /// A NumPy array of `uint8` and nothing else, `.npy`.
    Npy,
    /// Rows of two symbols and `?`, and nothing else.
    Grid(Symbols),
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
            Some("json") => Ok(Format::Json),
            Some("csv") => Ok(Format::Csv),
            Some("npy") => Ok(Format::Npy),
            Some(_) => Err(Error::invalid(format!(
                "{}: a pattern's file name must end in .rle, .cells, .lif, .mc, .json, .csv or .npy, perhaps with .gz after it",
                path.display()
            ))),
        }
    }

    /// RLE, or a macrocell file for a tree with over 2^24 live cells or too wide a box to spell out.
    pub fn suited_to(pattern: &Pattern) -> Format {
        match pattern.body() {
            Body::Tree(_) if pattern.size().is_err() || pattern.population() > (1u32 << 24).into() => Format::Macrocell,
            _ => Format::Rle,
        }
    }

    /// A warning for the user, if Golly or LifeViewer would silently misread `pattern` in this format, or if the
    /// format would lose its rule or grid.
    pub fn caution(self, pattern: &Pattern) -> Option<String> {
        let width = pattern.grid().width().or(pattern.frame().width.to_u64()).unwrap_or(u64::MAX);
        let cause = match self {
            Format::Rle | Format::Life106 if !fits_in_32_bits(pattern) => {
                "Golly would misread this file, since it holds coordinates and counts in 32 bits"
            }
            Format::Plaintext if width >= GOLLY_LINE => {
                "Golly would misread this file, since it cuts lines of plaintext at 20,000 characters"
            }
            Format::Life106 if life::has_numbers_in_notes(pattern) => {
                "LifeViewer would misread this file, since it takes numbers in its rule or comments for cells"
            }
            Format::Csv | Format::Npy if pattern.rule() != Rule::LIFE || !pattern.grid().is_plane() => {
                return Some("this format holds neither the rule nor the grid; .json and .rle hold both".into());
            }
            _ => return None,
        };
        Some(format!("{cause}; save it as .mc to open it there"))
    }
}

fn fits_in_32_bits(pattern: &Pattern) -> bool {
    let (grid, frame, (x, y)) = (pattern.grid(), pattern.frame(), pattern.board_origin());
    [(x, grid.width(), &frame.width), (y, grid.height(), &frame.height)].into_iter().all(|(start, board, own)| {
        let length = board.map_or_else(|| own.clone().into(), BigInt::from);
        [&start + &length - 1, start, length].iter().all(|number: &BigInt| number.to_i32().is_some())
    })
}

/// Writes a pattern to `out`, which should be buffered.
///
/// It gives up before writing anything on a pattern that is too large for the format, and part of the way if
/// `budget` runs out. A few megabytes are written even after the deadline, so that a partial answer can be kept.
pub fn write(pattern: &Pattern, format: Format, out: &mut dyn Write, budget: &Budget) -> Result<()> {
    if !matches!(format, Format::Plaintext | Format::Json | Format::Csv | Format::Grid(_))
        && !pattern.unspecified().is_empty()
    {
        return Err(Error::invalid("only .cells, .json and .csv can hold the pattern's unspecified cells (`?`)"));
    }
    let meter = &Meter::new(budget, "writing the pattern");
    meter.hold(match pattern.body() {
        Body::Cells(cells) => cells.bytes(),
        // With a number for each node.
        Body::Tree(tree) => (tree.nodes().len() * (size_of::<Node>() + size_of::<u64>())) as u64,
    })?;
    match format {
        Format::Rle => rle::write(pattern, out, meter),
        Format::Plaintext => rows::write_plaintext(pattern, out, meter),
        Format::Life106 => life::write(pattern, out, meter),
        Format::Macrocell => macrocell::write(pattern, out, meter),
        Format::Json => json::write(pattern, out, meter),
        Format::Csv => rows::write_csv(pattern, out, meter),
        Format::Grid(symbols) => rows::write_grid(pattern, symbols, out, meter),
        Format::Npy => npy::write(pattern, out, meter),
    }
}

impl Pattern {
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
        write(self, format, &mut text, &Budget::default())?;
        Ok(String::from_utf8(text).expect("the writers write UTF-8"))
    }
}
