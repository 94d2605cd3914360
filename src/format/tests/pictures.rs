//! Pictures as patterns.

use image::{DynamicImage, GrayImage, ImageFormat, Rgba, RgbaImage};

use super::*;
use crate::render::{self, PictureOptions};
use crate::{Budget, Limit, reference};

const SEED: &str = ".OO..../OO...O./.O...OO/....OO./O......";

pub(super) fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn greys(width: u32, levels: &[u8]) -> Vec<u8> {
    encoded(&GrayImage::from_raw(width, levels.len() as u32 / width, levels.into()).unwrap().into(), ImageFormat::Png)
}

fn seed(figure: [u8; 4], ground: [u8; 4]) -> DynamicImage {
    let is_live = |x: u32, y: u32| SEED.as_bytes()[(8 * y + x) as usize] == b'O';
    RgbaImage::from_fn(7, 5, |x, y| Rgba(if is_live(x, y) { figure } else { ground })).into()
}

fn read_with(bytes: &[u8], set: impl FnOnce(&mut ReadOptions)) -> Result<Pattern> {
    let mut options = ReadOptions::default();
    set(&mut options);
    parse(bytes, &options)
}

fn drawn(pattern: &Pattern, format: &str, size: u32) -> Vec<u8> {
    let (mut bytes, options) = (Vec::new(), PictureOptions { size, ..PictureOptions::default() });
    render::write(pattern, format.as_ref(), &options, &mut bytes, &Budget::default()).unwrap();
    bytes
}

#[test]
fn each_kind_of_picture_is_read() {
    let picture = DynamicImage::from(seed([0, 0, 0, 255], [255; 4]).to_rgb8());
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Bmp] {
        reads(encoded(&picture, format), SEED);
    }
    for netpbm in
        [&b"P1\n# a glider\n3 3\n010\n001\n111\n"[..], b"P4 3 3\n\x40\x20\xe0", b"P2 3 3 9 9 0 9 9 9 0 0 0 0\n"]
    {
        reads(netpbm, GLIDER);
    }
    reads("P2 oscillator\nOOO", "OOO");
    reads("BMX bike, a still life\nOO\nOO", "OO/OO");
}

#[test]
fn a_one_is_live_however_many_there_are() {
    for (bits, expected) in
        [("1".repeat(35) + "0", "OOOOOO/".repeat(5) + "OOOOO."), ("0".repeat(36), "....../".repeat(5) + "......")]
    {
        let values = Vec::from_iter(bits.chars().map(String::from)).join(" ");
        reads(format!("P1 6 6 {values}\n"), &expected);
        reads(format!("P2 6 6 1 {values}\n"), &expected);
    }
    let deep = image::ImageBuffer::<image::Luma<u16>, _>::from_raw(3, 3, vec![0, 1, 0, 0, 0, 1, 1, 1, 1]).unwrap();
    reads(encoded(&deep.into(), ImageFormat::Png), GLIDER);
    reads("P2 3 3 65535 0 1 0 0 0 1 1 1 1\n", GLIDER);
}

#[test]
fn a_picture_is_turned_as_its_exif_data_says() {
    use image::ImageEncoder;
    let quarter_turn = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    encoder.set_exif_metadata(quarter_turn.into()).unwrap();
    encoder.write_image(&[0, 0, 255, 255, 255, 255], 3, 2, image::ExtendedColorType::L8).unwrap();
    reads(bytes, ".O/.O/..");
}

#[test]
fn figure_is_told_from_ground_whatever_their_colours() {
    let (white, black, clear) = ([255; 4], [0, 0, 0, 255], [0; 4]);
    let (yellow, pale, navy, red, green) =
        ([255, 255, 0, 255], [225, 225, 225, 255], [0, 0, 90, 255], [255, 0, 0, 255], [0, 130, 0, 255]);
    for (figure, ground) in [
        (yellow, white),
        (pale, white),
        (white, clear),
        (black, clear),
        (yellow, clear),
        (white, black),
        (navy, black),
        (white, yellow),
        (red, green),
        (green, red),
        ([1, 1, 1, 255], black),
    ] {
        let pattern = try_read(encoded(&seed(figure, ground), ImageFormat::Png)).unwrap();
        assert_eq!(rows(&pattern), SEED, "{figure:?} on {ground:?}");
    }
    // Where neither is plainly the ground, dark is live.
    reads(greys(3, &[0, 0, 255, 0, 255, 0, 255, 0, 0]), "OO./O.O/.OO");
    reads(greys(2, &[0, 255, 200, 60]), "O./.O");
    reads(greys(2, &[250, 255]), "..");
    reads(greys(2, &[0, 0]), "OO");
}

#[test]
fn a_picture_can_be_inverted_cut_at_a_threshold_or_dithered() {
    let ramp = greys(4, &[0, 100, 200, 255]);
    assert_eq!(rows(&read_with(&ramp, |options| options.invert = true).unwrap()), "..OO");
    for (threshold, expected) in [(0.2, "O..."), (220.0, "OOO.")] {
        assert_eq!(rows(&read_with(&ramp, |options| options.threshold = Some(threshold)).unwrap()), expected);
    }
    assert!(read_with(&ramp, |options| options.threshold = Some(f64::NAN)).is_err());
    let dithered = read_with(&greys(40, &[191; 1600]), |options| options.dither = true).unwrap();
    assert!((380..420).contains(&dithered.live_cells().unwrap().len()));
    assert!(read_with(b"3o!", |options| options.invert = true).unwrap_err().to_string().contains("`invert`"));
}

#[test]
fn a_width_scales_by_area_and_keeps_the_shape() {
    let bytes = greys(4, &[0, 0, 255, 255, 0, 255, 0, 255]);
    let scaled = |bytes: &[u8], width| read_with(bytes, |options| options.width = Some(width));
    assert_eq!(rows(&scaled(&bytes, 2).unwrap()), "O.");
    assert_eq!(rows(&scaled(&bytes, 8).unwrap()), "OOOO..../OOOO..../OO..OO../OO..OO..");
    assert!(scaled(&bytes, u32::MAX).is_err() && scaled(&bytes[..50], 2).is_err() && scaled(b"3o!", 2).is_err());
}

#[test]
fn a_picture_s_size_is_checked_before_it_is_decoded() {
    refuses("P5 30000 30000 255\n", "30000x30000 pixels");
    let within = |bytes: &[u8]| open(Input::Bytes(bytes), &Default::default(), &Budget::default().with_memory(9 << 20));
    assert_eq!(within(b"P5 4000 4000 255\n").unwrap_err().limit(), Some(Limit::Memory));
}

#[test]
fn a_drawing_reads_back_as_its_pattern() {
    let soup = reference::soup(&mut fastrand::Rng::with_seed(1), 14, 9, 0.8);
    let soup = Pattern::new(soup, &(3.into(), (-40).into()), Default::default());
    let others = ["#CXRLE Gen=7\nx = 3, y = 1, rule = B36/S23:T6,5\n3o!", "O?.\n..O", "OO\nOO", "..\n.."];
    for pattern in others.map(|text| try_read(text).unwrap()).into_iter().chain([soup]) {
        for size in [16, 32, 50, 64, 80, 200] {
            for format in ["a.png", "a.svg", "a.gif"] {
                if format == "a.gif" && !pattern.unspecified().is_empty() {
                    continue;
                }
                let read = reads(drawn(&pattern, format, size), &rows(&pattern));
                assert!(read.same_cells(&pattern), "{format:?} at {size}");
                let setting = |pattern: &Pattern| (pattern.rule(), pattern.grid(), pattern.generation().clone());
                assert_eq!(setting(&read), setting(&pattern));
            }
            // Saved again by another program, it has only its pixels.
            let pixels = image::load_from_memory(&drawn(&pattern, "a.png", size)).unwrap();
            if pattern.population() > 0u8.into() && (size > 16 || pattern.population() != 4u8.into()) {
                reads(encoded(&pixels, ImageFormat::Bmp), &rows(&pattern));
            }
        }
    }
    for format in ["a.png", "a.svg"] {
        refuses(drawn(&try_read("99o!").unwrap(), format, 16), "scaled down");
    }
}
