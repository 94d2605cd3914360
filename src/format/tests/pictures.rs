//! PNG pictures as patterns.

use png::ColorType;

use super::*;

fn picture(colour: ColorType, width: u32, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, (samples.len() / colour.samples()) as u32 / width);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

fn scaled(bytes: &[u8], width: u32) -> Result<Pattern> {
    parse(bytes, &ReadOptions { width: Some(width), ..ReadOptions::default() })
}

#[test]
fn dark_is_live_and_clear_is_dead() {
    let read = |colour, width, samples: &[u8]| rows(&try_read(picture(colour, width, samples)).unwrap());
    assert_eq!(read(ColorType::Grayscale, 2, &[0, 255, 200, 60]), "O./.O");
    assert_eq!(read(ColorType::Grayscale, 2, &[150, 255]), "O.");
    assert_eq!(read(ColorType::Grayscale, 2, &[250, 255]), "..");
    assert_eq!(read(ColorType::Grayscale, 2, &[0, 0]), "OO");
    assert_eq!(read(ColorType::Rgb, 2, &[0, 0, 255, 255, 255, 0]), "O.");
    assert_eq!(read(ColorType::Rgba, 2, &[0, 0, 0, 0, 0, 0, 0, 255]), ".O");
}

#[test]
fn a_width_scales_by_area_and_keeps_the_shape() {
    let bytes = picture(ColorType::Grayscale, 4, &[0, 0, 255, 255, 0, 255, 0, 255]);
    assert_eq!(rows(&scaled(&bytes, 2).unwrap()), "O.");
    assert_eq!(rows(&scaled(&bytes, 8).unwrap()), "OOOO..../OOOO..../OO..OO../OO..OO..");
    assert!(scaled(&bytes, u32::MAX).is_err() && scaled(&bytes[..50], 2).is_err() && scaled(b"3o!", 2).is_err());
}
