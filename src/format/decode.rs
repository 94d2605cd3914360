//! From bytes to text: gzip, UTF-8 or UTF-16, line endings, and the stray characters that pasting brings.
//!
//! The readers see only the result, in which every line ends with `\n` and keeps its number. The meter holds
//! the bytes that a step is given, and afterwards holds what it returns.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::UTF_8;
use flate2::read::MultiGzDecoder;

use super::limits::MAX_UNPACKED_BYTES;
use crate::error::{Error, Result};
use crate::meter::Meter;

const GZIP: &[u8] = b"\x1f\x8b";
const CHUNK: usize = 1 << 16;

/// Files that people mistake for patterns, by their first bytes.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save it as CSV"),
    (b"%PDF-", "a PDF document"),
    (b"II*\0", "a TIFF picture; convert it to PNG"),
    (b"MM\0*", "a TIFF picture; convert it to PNG"),
    (b"\x89HDF", "an HDF5 file; save the board with numpy.save"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"\xfd7zXZ", "an xz archive; unpack it"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it"),
    (GZIP, "gzip within gzip; unpack it"),
];

pub(super) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(GZIP)
}

/// Undoes gzip, if that is what `bytes` are.
pub(super) fn unpack<'a>(bytes: Cow<'a, [u8]>, meter: &Meter) -> Result<Cow<'a, [u8]>> {
    if !is_gzip(&bytes) {
        return Ok(bytes);
    }
    let (mut decoder, mut unpacked) = (MultiGzDecoder::new(&bytes[..]), Vec::new());
    let damaged = |error| Error::input(format!("the gzip data is damaged or cut off: {error}"));
    while decoder.by_ref().take(CHUNK as u64).read_to_end(&mut unpacked).map_err(damaged)? > 0 {
        if unpacked.len() as u64 > MAX_UNPACKED_BYTES {
            let limit = MAX_UNPACKED_BYTES >> 20;
            return Err(Error::input(format!(
                "the gzip data unpacks to more than the limit of {limit} MiB; if that is meant, unpack it first"
            )));
        }
        meter.tick_using(CHUNK, || unpacked.len() as u64)?;
    }
    meter.hold(unpacked.len() as u64)?;
    meter.release(if let Cow::Owned(bytes) = &bytes { bytes.len() as u64 } else { 0 });
    Ok(Cow::Owned(unpacked))
}

/// Decodes UTF-8, or UTF-16 by its mark, and tidies it. ASCII that needs no tidying is not copied.
pub(super) fn text<'a>(bytes: Cow<'a, [u8]>, meter: &Meter) -> Result<Cow<'a, str>> {
    if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::input(format!("this is not a pattern but {what}")));
    }
    // The end-of-file mark of DOS, or the final zero of a C string, is no part of the text.
    let is_end_mark = |symbol| matches!(symbol, '\x1a' | '\0');
    let is_tidy = bytes.is_ascii() && memchr::memchr3(b'\r', 0x1a, 0, &bytes).is_none();
    if is_tidy {
        return Ok(match bytes {
            Cow::Borrowed(bytes) => str::from_utf8(bytes).expect("ASCII is UTF-8").into(),
            Cow::Owned(bytes) => String::from_utf8(bytes).expect("ASCII is UTF-8").into(),
        });
    }
    // A byte that is not UTF-8 becomes a character of three, and tidying makes a copy.
    meter.afford(bytes.len() as u64 * if str::from_utf8(&bytes).is_ok() { 1 } else { 6 })?;
    let decoded = UTF_8.decode(&bytes).0;
    let decoded = decoded.strip_suffix(is_end_mark).unwrap_or(&decoded);
    if decoded.contains('\0') {
        return Err(Error::input("this is binary data, not a pattern; text must be UTF-8, or UTF-16 with its mark"));
    }
    let text = tidy(decoded, meter)?;
    meter.release(if let Cow::Owned(bytes) = &bytes { bytes.len() as u64 } else { 0 });
    meter.hold(text.len() as u64).map(|()| text.into())
}

/// The text with `\n` for every line ending, and without what web pages and word processors put into it.
fn tidy(mut rest: &str, meter: &Meter) -> Result<String> {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.bytes().position(|byte| byte == b'\r' || !byte.is_ascii()) {
        text.push_str(&rest[..at]);
        let mut symbols = rest[at..].chars();
        let symbol = symbols.next().expect("one was found");
        rest = symbols.as_str();
        text.extend(match symbol {
            // CRLF converted a second time has two CRs, and is still one line end.
            '\r' if rest.starts_with('\n') || rest.starts_with("\r\n") => None,
            '\r' | '\u{2028}' | '\u{2029}' => Some('\n'),
            // Byte order marks, and the invisible characters that break or style long lines.
            '\u{feff}' | '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' => None,
            '\u{a0}' | '\u{2007}' | '\u{202f}' => Some(' '),
            '\u{2212}' => Some('-'),
            other => Some(other),
        });
        meter.tick(2 + at / 8)?;
    }
    Ok(text + rest)
}
