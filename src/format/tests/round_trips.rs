//! What is written is read back.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::pattern::{Cells, Rect};
use crate::{BigInt, BigUint, Grid, Limit, reference};

fn random_pattern(random: &mut Rng) -> Pattern {
    let (width, height, density) =
        (random.i64(1..200), random.i64(1..12), [0.0, 0.02, 0.5, 0.5, 0.98][random.usize(..5)]);
    let origin = ((BigInt::from(random.i8(-1..=1)) << 90) + random.i16(..), random.i16(..).into());
    let mut pattern =
        Pattern::new(reference::soup(random, width, height, density), &origin, Rect::sized(width, height));
    let grid = match random.u8(..4) {
        0 => reference::random_grid(random, width.max(height) as u64 + 3, height as u64),
        1 => Grid::torus(0, height as u64 + 1).unwrap(),
        _ => Grid::PLANE,
    };
    pattern.name = random.bool().then(|| "Naïve <b> x = 1, y = 1".into());
    let comments = ["", "  indented", "Author: Ann", "Rule: B2/S", "[code]3o![/code]", "#CXRLE Pos=1,1", "[M2]"];
    pattern.comments = comments.into_iter().filter(|_| random.bool()).map(Into::into).collect();
    let generation = BigUint::from(random.u8(..3)) << 80;
    pattern.with_rule(reference::random_rule(random)).at_generation(generation).with_grid(grid).unwrap()
}

pub(super) fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(pattern, format, &mut bytes, &Default::default()).unwrap();
    bytes
}

pub(super) const FORMATS: [Format; 5] =
    [Format::Rle, Format::Plaintext, Format::Life106, Format::Json, Format::Macrocell];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_format_keeps_what_it_can_hold(seed: u64) {
        let pattern = random_pattern(&mut Rng::with_seed(seed));
        for format in FORMATS {
            let read = try_read(written(&pattern, format)).unwrap();
            prop_assert_eq!((read.rule(), read.grid(), read.name()), (pattern.rule(), pattern.grid(), pattern.name()));
            let trimmed = |pattern: &Pattern| pattern.comments.iter().map(|text| text.trim().to_owned()).collect::<Vec<_>>();
            prop_assert_eq!(trimmed(&read), trimmed(&pattern), "{:?}", format);
            if matches!(format, Format::Rle | Format::Plaintext | Format::Json) {
                prop_assert_eq!(rows(&read), rows(&pattern));
            }
            if matches!(format, Format::Rle | Format::Macrocell | Format::Json) {
                prop_assert_eq!(read.generation(), pattern.generation());
            }
            if format != Format::Plaintext || pattern.grid().size().is_some() {
                prop_assert!(read.same_cells(&pattern), "{:?}", format);
            }
        }
        for format in [Format::Csv, Format::Npy] {
            let as_grid = ReadOptions { format: Some("grid".into()), ..ReadOptions::default() };
            prop_assert_eq!(rows(&parse(&written(&pattern, format), &as_grid).unwrap()), rows(&pattern));
        }
    }

    #[test]
    fn runs_mean_the_same_wherever_the_lines_break(seed: u64) {
        let mut random = Rng::with_seed(seed);
        let (mut text, mut cells, mut x, mut y) = (String::new(), Vec::new(), 0, 0);
        for _ in 0..300 {
            let count = if random.u8(..20) == 0 { random.i64(1..200) } else { random.i64(1..10) };
            let symbol = if random.u8(..40) == 0 { '$' } else { random.choice(['b', 'o']).unwrap() };
            text += &if count == 1 { symbol.to_string() } else { format!("{count}{symbol}") };
            cells.extend((x..x + count).filter(|_| symbol == 'o').map(|x| (x, y)));
            (x, y) = if symbol == '$' { (0, y + count) } else { (x + count, y) };
        }
        for _ in 0..random.usize(..40) {
            text.insert(random.usize(..text.len()), '\n');
        }
        let read = try_read(format!("x = 1, y = 1\n{text}!")).unwrap();
        prop_assert_eq!(read.cells().unwrap().into_owned(), cells.into_iter().collect::<Cells>());
    }
}

#[test]
fn a_vast_tree_is_written_only_as_a_macrocell() {
    let levels: String = (4..=300).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let pattern = try_read(format!("[M2]\n**$**$\n{levels}")).unwrap();
    assert_eq!(try_read(written(&pattern, Format::Macrocell)).unwrap().population(), BigUint::from(1u8) << 596);
    for format in &FORMATS[..4] {
        let error = write(&pattern, *format, &mut io::sink(), &Default::default()).unwrap_err();
        assert!(error.limit() == Some(Limit::Reach) && error.to_string().contains(".mc"), "{error}");
    }
}

#[test]
fn json_csv_and_arrays_are_written_as_other_programs_expect() {
    let pattern = try_read("!Name: \"Two\"\nO?\n.O\nOO").unwrap();
    let json: serde_json::Value = serde_json::from_slice(&written(&pattern, Format::Json)).unwrap();
    assert_eq!((&json["name"], &json["cells"]), (&"\"Two\"".into(), &serde_json::json!([[1, null], [0, 1], [1, 1]])));
    assert_eq!(written(&pattern, Format::Csv), b"1,?\n0,1\n1,1\n");
    // Two columns could be coordinates.
    for format in [Format::Json, Format::Npy] {
        reads(written(&try_read("O.\n.O\nOO").unwrap(), format), "O./.O/OO");
    }
    assert!(written(&try_read("O.O").unwrap(), Format::Npy).ends_with(b"\n\x01\x00\x01"));
}

#[test]
fn rle_is_written_as_golly_writes_it() {
    let pattern = try_read("#N One\n#O Ann\n#C a\u{1b}[2Jb\nx = 3, y = 3, rule = 23/3:T5,4\nbo$2bo$3o!").unwrap();
    let expected =
        "#CXRLE Pos=-2,-2 Gen=0\n#N One\n#O Ann\n#C a [2Jb\nx = 5, y = 4, rule = B3/S23:T5,4\n$2bo$3bo$b3o!\n";
    assert_eq!(pattern.to_rle().unwrap(), expected);
    let long = try_read("ob".repeat(99) + "1000o!").unwrap().to_rle().unwrap();
    assert_eq!(long.lines().map(str::len).max(), Some(70));
    assert!(try_read("O?").unwrap().to_rle().unwrap_err().to_string().contains(".cells"));
}
