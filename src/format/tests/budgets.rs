//! Reading and writing keep to a budget, and say when another program would misread the result.

use std::io::Write;

use super::*;
use crate::{Budget, Limit};

fn limit_of_reading(bytes: &[u8], budget: &Budget) -> Option<Limit> {
    open(Input::Bytes(bytes), &ReadOptions::default(), budget).err().and_then(|error| error.limit())
}

fn cancelled() -> Budget {
    let budget = Budget::default();
    budget.cancel();
    budget
}

#[test]
fn reading_stops_at_the_memory_and_the_time_allowed() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&b"bo".repeat(1 << 19)).unwrap();
    let leaves = "*$.*$\n".repeat(1 << 18);
    for (name, bytes) in [
        ("a long run", b"500000000o!".to_vec()),
        ("many rows", "o$".repeat(1 << 21).into_bytes()),
        ("gzip", packed.finish().unwrap().repeat(8)),
        ("coordinates", format!("#Life 1.06\n{}", "0 1\n0 0\n".repeat(1 << 18)).into_bytes()),
        ("JSON", format!("[{}[0]]", "[0, 1, 0], ".repeat(1 << 18)).into_bytes()),
        ("pairs", "5,6\n".repeat(1 << 19).into_bytes()),
        ("a picture", [&b"P5 2048 2048 255\n"[..], &[0; 1 << 22]].concat()),
        ("a grid", ".O\n".repeat(1 << 19).into_bytes()),
        ("a tree", format!("[M2]\n{leaves}").into_bytes()),
    ] {
        assert_eq!(limit_of_reading(&bytes, &Budget::default().with_memory(5 << 20)), Some(Limit::Memory), "{name}");
        assert_eq!(limit_of_reading(&bytes, &cancelled()), Some(Limit::Interrupted), "{name}");
    }
    assert_eq!(limit_of_reading(b"3o!", &cancelled().with_memory(1)), None);
}

#[test]
fn writing_stops_when_the_time_is_up_unless_it_is_brief() {
    let (large, small) = (try_read("4096o$".repeat(2048)).unwrap(), try_read("3o!").unwrap());
    for format in [Format::Plaintext, Format::Life106] {
        assert_eq!(write(&large, format, &mut io::sink(), &cancelled()).unwrap_err().limit(), Some(Limit::Interrupted));
        write(&small, format, &mut io::sink(), &cancelled()).unwrap();
    }
}

#[test]
fn a_long_row_becomes_a_tree_and_a_tree_becomes_rle_in_little_memory() {
    let budget = Budget::default().with_memory(2 << 20);
    let (row, mut tree) = (try_read("8000000o!").unwrap(), Vec::new());
    write(&row, Format::Macrocell, &mut tree, &budget).unwrap();
    assert_eq!(try_read(tree).unwrap().bounds(), row.bounds());

    let levels: String = (4..=13).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let (field, mut runs) = (try_read(format!("[M2]\n{}\n{levels}", "********$".repeat(8))).unwrap(), Vec::new());
    write(&field, Format::Rle, &mut runs, &budget).unwrap();
    assert_eq!(try_read(runs).unwrap().population(), (1u32 << 26).into());
    let on_torus = ReadOptions { grid: Some("torus".into()), ..ReadOptions::default() };
    let text = format!("[M2]\n*$*$*$*$\n{levels}");
    assert_eq!(open(Input::Typed(&text), &on_torus, &budget).unwrap_err().limit(), Some(Limit::Memory));
}

#[test]
fn what_other_programs_would_misread_gets_a_caution() {
    let caution = |format: Format, text: &str| format.caution(&try_read(text).unwrap()).unwrap_or_default();
    for format in [Format::Rle, Format::Life106] {
        assert_eq!(caution(format, "#CXRLE Pos=2147483647,-2147483648\no!"), "");
        for text in ["#CXRLE Pos=2147483647,0\n2o!", "#CXRLE Pos=0,-2000000000\no3000000000$o!"] {
            assert!(caution(format, text).contains(".mc") && caution(Format::Macrocell, text).is_empty());
        }
    }
    assert!(caution(Format::Plaintext, "20000o!").contains("Golly") && caution(Format::Plaintext, "999o!").is_empty());
    assert!(caution(Format::Life106, "#C 3 by 3\no!").contains("LifeViewer"));
    assert!(caution(Format::Life106, "#r B36/S23\no!").contains("LifeViewer"));
    assert_eq!(caution(Format::Life106, "#N Period 2\no!"), "");
}

#[test]
fn typed_text_is_never_a_path() {
    let typed = |text| open(Input::Typed(text), &ReadOptions::default(), &Budget::default());
    assert_eq!(rows(&typed(" blinker\n").unwrap()), "OOO");
    assert_eq!(rows(&typed("OO.O").unwrap()), "OO.O");
    assert!(typed("tests/files/rle-clean.rle").unwrap_err().to_string().contains("no such built-in pattern"));
}
