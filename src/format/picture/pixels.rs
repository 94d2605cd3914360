//! Decoding PNG, JPEG, GIF, BMP and the Netpbm formats, within the limits and the budget.

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};

use image::codecs::pnm::{PnmDecoder, PnmSubtype};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::figure::Figure;
use crate::error::{Error, Result};
use crate::format::limits::MAX_PIXELS;
use crate::meter::Meter;

/// The decoder takes this many bytes between two looks at the budget. They may unpack to a thousand times as many.
const CHUNK: usize = 1 << 12;

pub(in crate::format) fn is_picture(bytes: &[u8]) -> bool {
    format_of(bytes).is_some()
}

/// The library knows BMP and Netpbm by two letters, with which a title could start too.
pub(super) fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    let is_size_next = |rest: &[u8]| {
        let lines = rest.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start);
        let mut words =
            lines.filter(|line| !line.starts_with(b"#")).flat_map(|line| line.split(u8::is_ascii_whitespace));
        let mut is_side = || {
            let word = words.find(|word| !word.is_empty());
            word.is_some_and(|word| word[0] != b'0' && word.iter().all(u8::is_ascii_digit))
        };
        rest.first().is_some_and(u8::is_ascii_whitespace) && is_side() && is_side()
    };
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(ImageFormat::Png),
        [0xff, 0xd8, 0xff, ..] => Some(ImageFormat::Jpeg),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(ImageFormat::Gif),
        [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, 0, ..] => Some(ImageFormat::Bmp),
        [b'P', b'1'..=b'6', rest @ ..] if is_size_next(rest) => Some(ImageFormat::Pnm),
        _ => None,
    }
}

/// The picture the right way up, or an animation's first frame. `meter` then holds it.
pub(super) fn decode(bytes: &[u8], meter: &Meter) -> Result<DynamicImage> {
    let format =
        format_of(bytes).ok_or_else(|| Error::input("this is not a PNG, JPEG, GIF, BMP, PBM or PGM picture"))?;
    let stopped = Cell::new(None);
    let damaged = |error: ImageError| {
        stopped.take().unwrap_or_else(|| Error::input(format!("the picture is damaged or cut off: {error}")))
    };
    let input = BufReader::with_capacity(CHUNK, MeteredReader { bytes: Cursor::new(bytes), meter, stopped: &stopped });
    let mut decoder = ImageReader::with_format(input, format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if !(1..=MAX_PIXELS).contains(&pixels) {
        return Err(Error::input(format!("the picture has {width}x{height} pixels, and the limit is {MAX_PIXELS}")));
    }
    // A JPEG's decoder copies the file, and may keep two bytes for each sample until the end.
    let scratch = match format {
        ImageFormat::Jpeg => bytes.len() as u64 + 2 * decoder.total_bytes(),
        ImageFormat::Gif => decoder.total_bytes(),
        _ => 0,
    };
    meter.hold(decoder.total_bytes())?;
    meter.afford(scratch)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if orientation != Orientation::NoTransforms {
        meter.afford(picture.as_bytes().len() as u64)?;
        picture.apply_orientation(orientation);
    }
    // Pixels are read at 8 bits, where a 16-bit sample of 1 would round to 0.
    let samples: &mut [u16] = match &mut picture {
        DynamicImage::ImageLuma16(pixels) => pixels,
        DynamicImage::ImageLumaA16(pixels) => pixels,
        DynamicImage::ImageRgb16(pixels) => pixels,
        DynamicImage::ImageRgba16(pixels) => pixels,
        _ => &mut [],
    };
    samples.iter_mut().filter(|sample| **sample == 1).for_each(|sample| *sample = u16::MAX / 255);
    Ok(picture)
}

/// Which pixels are live, if the file holds only 0 and 1. A 1 is black in a PBM, and white in a PGM.
pub(super) fn stated_figure(bytes: &[u8]) -> Option<Figure> {
    let decoder = PnmDecoder::new(bytes).ok()?;
    match decoder.subtype() {
        PnmSubtype::Bitmap(_) => Some(Figure::Dark),
        PnmSubtype::Graymap(_) if decoder.header().maximal_sample() == 1 => Some(Figure::Light),
        _ => None,
    }
}

/// Bytes that end with an error when the budget does.
struct MeteredReader<'a> {
    bytes: Cursor<&'a [u8]>,
    meter: &'a Meter<'a>,
    stopped: &'a Cell<Option<Error>>,
}

impl Read for MeteredReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Err(error) = self.meter.tick(16 * CHUNK) {
            self.stopped.set(Some(error));
            return Err(io::Error::other("the budget ended"));
        }
        self.bytes.read(buffer)
    }
}

impl Seek for MeteredReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}
