//! From bytes to text: gzip, UTF-8 or UTF-16, line endings and the debris of copying and pasting.
//!
//! The readers see only the result, in which every line ends with `\n` and keeps its number. Each step is given
//! bytes that the meter holds, and leaves it holding what is returned too. Owned bytes are reused or released.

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
    release(&bytes, meter);
    Ok(Cow::Owned(unpacked))
}

/// Decodes UTF-8, or UTF-16 by its mark, and tidies it. Tidy UTF-8 is not copied.
pub(super) fn text<'a>(bytes: Cow<'a, [u8]>, meter: &Meter) -> Result<Cow<'a, str>> {
    if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Error::input(format!("this is not a pattern but {what}")));
    }
    if str::from_utf8(&bytes).is_err() {
        // A byte that is not UTF-8 becomes a character of three.
        meter.afford(3 * bytes.len() as u64)?;
    }
    let decoded = match UTF_8.decode(&bytes).0 {
        Cow::Borrowed(_) => bytes,
        Cow::Owned(text) => {
            meter.hold(text.len() as u64)?;
            release(&bytes, meter);
            Cow::Owned(text.into_bytes())
        }
    };
    const WHOLE: &str = "tidying keeps characters whole";
    Ok(match tidy(decoded, meter)? {
        Cow::Borrowed(text) => Cow::Borrowed(str::from_utf8(text).expect(WHOLE)),
        Cow::Owned(text) => Cow::Owned(String::from_utf8(text).expect(WHOLE)),
    })
}

#[expect(clippy::ptr_arg, reason = "only what is owned is freed")]
fn release(bytes: &Cow<[u8]>, meter: &Meter) {
    if let Cow::Owned(bytes) = bytes {
        meter.release(bytes.len() as u64);
    }
}

/// Tidies UTF-8 in place, since nothing is replaced by anything longer.
fn tidy<'a>(text: Cow<'a, [u8]>, meter: &Meter) -> Result<Cow<'a, [u8]>> {
    // The end-of-file mark of DOS, or the final zero of a C string.
    let length = text.len() - usize::from(matches!(text.last(), Some(b'\x1a' | b'\0')));
    if memchr::memchr(0, &text[..length]).is_some() {
        return Err(Error::input("this is binary data, not a pattern; text must be UTF-8, or UTF-16 with its mark"));
    }
    let is_ascii = text.is_ascii();
    let find_untidy = |bytes: &[u8]| {
        if is_ascii { memchr::memchr(b'\r', bytes) } else { bytes.iter().position(|&byte| byte == b'\r' || byte > 127) }
    };
    if let Cow::Borrowed(text) = text {
        if find_untidy(text).is_none() {
            return Ok(Cow::Borrowed(&text[..length]));
        }
        meter.hold(length as u64)?;
    }
    let mut text = text.into_owned();
    let (mut read, mut written) = (0, 0);
    while read < length {
        let plain = find_untidy(&text[read..length]).unwrap_or(length - read);
        let (taken, replacement) = replace(&text[read + plain..length]);
        let kept = plain + usize::from(taken == 0 && read + plain < length);
        if read > written {
            text.copy_within(read..read + kept, written);
        }
        (read, written) = (read + kept + taken, written + kept);
        if let Some(byte) = replacement {
            text[written] = byte;
            written += 1;
        }
        meter.tick(2 + plain / 8)?;
    }
    text.truncate(written);
    Ok(Cow::Owned(text))
}

/// How many bytes at the start of `text` are debris, if any, and what stands for them.
fn replace(text: &[u8]) -> (usize, Option<u8>) {
    let length = text.first().map_or(0, |lead| lead.leading_ones().max(1) as usize);
    let symbol = text.get(..length).and_then(|bytes| str::from_utf8(bytes).ok()?.chars().next());
    match symbol {
        // CRLF converted a second time has two CRs, and is still one line end.
        Some('\r') if text.starts_with(b"\r\n") || text.starts_with(b"\r\r\n") => (1, None),
        Some('\r' | '\u{2028}' | '\u{2029}') => (length, Some(b'\n')),
        // Byte order marks, and what web pages insert to break or style long lines.
        Some('\u{feff}' | '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}') => (length, None),
        Some('\u{a0}' | '\u{2007}' | '\u{202f}') => (length, Some(b' ')),
        Some('\u{2212}') => (length, Some(b'-')),
        _ => (0, None),
    }
}
