//! Reading and writing patterns.
//!
//! A file is read by its content and never by its name: RLE, plaintext and other text grids, Life 1.05 and
//! 1.06, macrocell, an apgcode or a PNG picture, each perhaps in gzip. What cannot be read with certainty is
//! refused, with the line and the cause.
//!
//! ```
//! use efil::format::{self, ReadOptions};
//! let options = ReadOptions::default();
//! let glider = format::parse(b"0,1,0\n0,0,1\n1,1,1\n", &options)?;
//! assert_eq!(glider.live_cells()?, format::load("glider", &options)?.live_cells()?);
//! assert!(glider.to_rle()?.ends_with("bo$2bo$3o!\n"));
//! # Ok::<(), efil::Error>(())
//! ```

mod apgcode;
mod canvas;
mod decode;
mod detect;
mod draft;
mod life;
mod limits;
mod macrocell;
mod names;
mod notes;
mod picture;
mod plaintext;
mod rle;
mod rule_text;
mod source;
mod text_grid;
mod write;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::Pattern;
use crate::error::{Error, Result, quoted};
use detect::Detected;
use draft::Draft;
use limits::MAX_INPUT_BYTES;
use source::Source;

pub use names::names;
pub use write::{Format, save};

const STANDARD_INPUT: &str = "standard input";

/// What overrides a file's own say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A rule, perhaps with a grid, as in `B36/S23:T30,20`. The file's own rule then need not be supported.
    pub rule: Option<String>,
    /// A grid. A bare `torus` or `walled` has the size of the pattern's box.
    pub grid: Option<String>,
    /// The number of cells across that a PNG picture is scaled to.
    pub width: Option<u32>,
}

/// Reads a file, standard input (`-`), a built-in name, an apgcode or inline RLE. A file of that name wins.
pub fn load(source: &str, options: &ReadOptions) -> Result<Pattern> {
    let path = Path::new(source);
    if source == "-" {
        return parse(&contents(path)?, options).map_err(|error| error.in_file(STANDARD_INPUT));
    } else if path.exists() && !path.is_dir() {
        return read(path, options);
    } else if let Some((name, runs)) = names::find(source) {
        return parse(format!("#N {name}\n{runs}").as_bytes(), options);
    } else if is_inline(source.trim()) {
        // Most shells leave `\n` in quotes as it was typed.
        return parse(source.replace("\\n", "\n").as_bytes(), options);
    } else if path.is_dir() || path.try_exists().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
        return read(path, options);
    }
    let near = names::near(&path.file_stem().unwrap_or_default().to_string_lossy());
    let advice = match &near[..] {
        [] if source.contains(['/', '.']) => String::new(),
        [] => format!("; the names are {}", names().collect::<Vec<_>>().join(", ")),
        near => format!("; did you mean {}?", near.join(" or ")),
    };
    let shown =
        if source.len() < 200 { format!("`{}`", source.replace(char::is_control, " ")) } else { quoted(source) };
    Err(Error::invalid(format!("there is no such file or built-in pattern as {shown}{advice}")))
}

/// Reads a file.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Pattern> {
    read_file(path).and_then(|bytes| parse(&bytes, options)).map_err(|error| error.in_file(path))
}

/// The bytes of a file, or of standard input for `-`, within the limits that patterns have. It serves the command,
/// and may change in any release.
#[doc(hidden)]
pub fn contents(path: &Path) -> Result<Vec<u8>> {
    if path == Path::new("-") {
        return read_all(io::stdin().lock(), 0).map_err(|error| error.in_file(STANDARD_INPUT));
    }
    read_file(path).map_err(|error| error.in_file(path))
}

/// Reads the contents of a file.
pub fn parse(bytes: &[u8], options: &ReadOptions) -> Result<Pattern> {
    let bytes = decode::unpack(bytes)?;
    let mut draft = Draft::new(options);
    if picture::is_png(&bytes) {
        picture::read(&bytes, options.width, &mut draft)?;
        return draft.finish();
    } else if options.width.is_some() {
        return Err(Error::invalid("--width scales a PNG picture, and this pattern is not one"));
    }
    let text = decode::text(&bytes)?;
    let text = detect::unquote(&text).map_or(text, Cow::Owned);
    match detect::detect(Source::new(&text))? {
        Detected::Apgcode(source) => apgcode::read(source, &mut draft),
        Detected::Life(source) => life::read(source, &mut draft),
        Detected::Macrocell(source) => macrocell::read(source, &mut draft),
        Detected::Rle(preamble, rest) => rle::read(preamble, rest, &mut draft),
        Detected::TextGrid(source) => text_grid::read(source, &mut draft),
    }?;
    draft.finish()
}

/// The text of a file in any encoding that patterns may have, with `\n` for every line end.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match decode::unpack(bytes)? {
        Cow::Borrowed(bytes) => decode::text(bytes),
        Cow::Owned(bytes) => Ok(Cow::Owned(decode::text(&bytes)?.into_owned())),
    }
}

fn is_inline(text: &str) -> bool {
    text.contains('\n')
        || text.contains("\\n")
        || apgcode::is_apgcode(text)
        || rle::find_header(text).is_some()
        || matches!(rle::resemblance(text), rle::Resemblance::Certain)
        || (text.ends_with('!') && !text.contains('/'))
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    read_all(&file, file.metadata()?.len())
}

/// Reads to the end of `input`, which is expected to have `length` bytes.
fn read_all(input: impl Read, length: u64) -> Result<Vec<u8>> {
    const SAMPLE: u64 = 1 << 12;
    let too_large = || Error::input(format!("the input is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20));
    if length > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    let mut input = input.take(MAX_INPUT_BYTES + 1);
    // What starts as binary data is refused before the rest, which may be endless, is read.
    input.by_ref().take(SAMPLE).read_to_end(&mut bytes)?;
    if !decode::is_gzip(&bytes) && !picture::is_png(&bytes) {
        decode::text(&bytes)?;
    }
    input.read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_INPUT_BYTES { Err(too_large()) } else { Ok(bytes) }
}

#[cfg(test)]
mod tests;
