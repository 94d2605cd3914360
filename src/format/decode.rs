//! From bytes to text: gzip, UTF-16, Latin-1, line endings and the debris of copying and pasting.
//!
//! The readers see only the result, in which every line ends with `\n` and keeps its number.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::limits::MAX_UNPACKED_BYTES;
use crate::error::{Error, Result};

/// Files that people mistake for patterns, by their first bytes.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save it as CSV"),
    (b"%PDF-", "a PDF document"),
    (b"\xff\xd8\xff", "a JPEG picture; convert it to PNG"),
    (b"GIF87a", "a GIF picture; convert it to PNG"),
    (b"GIF89a", "a GIF picture; convert it to PNG"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"\xfd7zXZ", "an xz archive; unpack it"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it"),
    (b"\x1f\x8b", "gzip within gzip; unpack it"),
];

pub(super) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

/// Undoes gzip, if that is what `bytes` are.
pub(super) fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if !is_gzip(bytes) {
        return Ok(Cow::Borrowed(bytes));
    }
    let mut unpacked = Vec::new();
    MultiGzDecoder::new(bytes)
        .take(MAX_UNPACKED_BYTES + 1)
        .read_to_end(&mut unpacked)
        .map_err(|error| Error::input(format!("the gzip data is damaged or cut off: {error}")))?;
    if unpacked.len() as u64 > MAX_UNPACKED_BYTES {
        let limit = MAX_UNPACKED_BYTES >> 20;
        return Err(Error::input(format!(
            "the gzip data unpacks to more than the limit of {limit} MiB; if that is meant, unpack it first"
        )));
    }
    Ok(Cow::Owned(unpacked))
}

/// Decodes `bytes`, without copying them if they are tidy ASCII.
pub(super) fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::input(format!("this is not a pattern but {what}")));
    }
    let decoded = match utf16_order(bytes) {
        Some(unit) => Cow::Owned(from_utf16(bytes, unit)),
        None => from_utf8_or_latin1(without_padding(bytes))?,
    };
    let tidy = decoded.is_ascii() && memchr::memchr(b'\r', decoded.as_bytes()).is_none();
    Ok(if tidy { decoded } else { Cow::Owned(normalise(&decoded)) })
}

/// How to read a code unit, if the text is UTF-16: by its mark, or by where ASCII leaves zeros.
fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|symbol| symbol.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Drops the end-of-file mark of DOS and the final zero of a C string.
fn without_padding(bytes: &[u8]) -> &[u8] {
    bytes.strip_suffix(b"\x1a").or(bytes.strip_suffix(b"\0")).unwrap_or(bytes)
}

/// Bytes that are not UTF-8 are Latin-1, so that a file may mix the two.
fn from_utf8_or_latin1(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if memchr::memchr(0, bytes).is_some() {
        return Err(Error::input("this is binary data, not a pattern"));
    }
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(Cow::Borrowed(text));
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    Ok(Cow::Owned(text))
}

fn normalise(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    let mut rest = text;
    let is_ascii = text.is_ascii();
    let find_untidy = |bytes: &[u8]| {
        if is_ascii { memchr::memchr(b'\r', bytes) } else { bytes.iter().position(|&byte| byte == b'\r' || byte > 127) }
    };
    while let Some(at) = find_untidy(rest.as_bytes()) {
        tidy.push_str(&rest[..at]);
        let mut symbols = rest[at..].chars();
        let symbol = symbols.next().expect("a byte was found here");
        rest = symbols.as_str();
        match symbol {
            // CRLF converted a second time has two CRs, and is still one line end.
            '\r' if rest.starts_with('\n') || rest.starts_with("\r\n") => {}
            '\r' | '\u{2028}' | '\u{2029}' => tidy.push('\n'),
            // Byte order marks, and what web pages insert to break or style long lines.
            '\u{feff}' | '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' => {}
            '\u{a0}' | '\u{2007}' | '\u{202f}' => tidy.push(' '),
            '\u{2212}' => tidy.push('-'),
            _ => tidy.push(symbol),
        }
    }
    tidy + rest
}
