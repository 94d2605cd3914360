//! No damage to a file makes a reader panic or overrun its budget, and whatever is read can be written and read back.
//!
//! `EFIL_FUZZ_ROUNDS` and `EFIL_FUZZ_SEED` ask for a longer or another run.

use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::render::{self, PictureOptions};
use crate::{Budget, judge};

/// What means something to some reader.
const TOKENS: [&str; 40] = [
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    ":",
    "=",
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "\"",
    "'",
    "\\",
    "#",
    "!",
    "$",
    "?",
    "-",
    ".",
    "0",
    "1",
    "255",
    "4294967296",
    "288230376151711744",
    "9223372036854775807",
    "1e99",
    "é",
    "\u{feff}",
    "```",
    "> ",
    "null",
    "rule",
    "#P ",
    "#L ",
    "x",
    ":T9,0",
];

const TEXTS: [&str; 12] = [
    r#"{"size": 4, "wrap": true, "rules": {"birth": [3], "survive": [2, 3]}, "live": [[0, 1], [2, 3]]}"#,
    r#"{"x": [1, 2], "y": [0, 5], "width": 9, "height": 9, "grid": "K9*,9"}"#,
    r#"{"rle": "x = 3, y = 1\n3o!", "generation": "7", "x": -4, "y": "5"}"#,
    "cells = [{x: 1, y: 2, alive: true}, {x: 0, y: 0}]  // two",
    "np.array([[True, False], [None, True]], dtype=bool)",
    "[0 1 0; 0 0 1\n1 1 1]",
    ",row,col,state\n0,5,6,1\n1,7,8,0\n",
    "Title\n=====\n3x3\n,0,1,2\n0,0,1,?\n1,0,0,1\n2,1,1,1\n",
    "#Life 1.02\n#U 23/3\n#R 5 -3\n1 0\n#A\n5 -1\n#P 6 -1\n**",
    "> [code]\n> #CXRLE Pos=-1,2 Gen=3\n> x = -1, y = 2, rule = LifeHistory:T8+1,8\n> 2A$pAB2!\n> [/code]",
    "P2\n# grey\n2 2\n9\n0 9\n4 5\n",
    "3\n10\n11\n1 1 1",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn originals() -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = samples::FOLDERS
        .iter()
        .flat_map(|name| std::fs::read_dir(samples::folder(name)).unwrap())
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let mut files: Vec<_> = paths.iter().map(|path| std::fs::read(path).unwrap()).collect();
    files.extend(TEXTS.map(Vec::from));
    let glider = try_read("#N One\nx = 3, y = 3, rule = B36/S23:T5,4\nbo$2bo$3o!").unwrap();
    files.extend(round_trips::FORMATS.map(|format| round_trips::written(&glider, format)));
    for format in ["a.png", "a.gif", "a.svg"] {
        files.push(Vec::new());
        let options = PictureOptions { size: 16, ..PictureOptions::default() };
        render::write(&glider, format.as_ref(), &options, files.last_mut().unwrap(), &Budget::default()).unwrap();
    }
    files.push(pictures::encoded(&image::GrayImage::new(3, 2).into(), image::ImageFormat::Bmp));
    files
}

fn damaged(originals: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let mut bytes = random.choice(originals).unwrap().clone();
    for _ in 0..random.usize(1..5) {
        let donor = random.choice(originals).unwrap();
        let (at, from) = (random.usize(..=bytes.len()), random.usize(..=donor.len()));
        let end = bytes.len().min(at + random.usize(..6));
        match random.u8(..8) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.u8(..)),
            2 if at < bytes.len() => bytes[at] ^= 1 << random.u8(..8),
            3 | 4 => drop(bytes.splice(at..end, donor[from..].iter().copied().take(random.usize(..12)))),
            _ => drop(bytes.splice(at..end.min(at + random.usize(..2)), random.choice(TOKENS).unwrap().bytes())),
        }
    }
    bytes
}

fn random_options(random: &mut Rng) -> ReadOptions {
    let formats = [
        "grid",
        "grid:OX",
        "coordinates",
        "row-column",
        "rle",
        "json",
        "life",
        "mcell",
        "dblife",
        "mc",
        "apgcode",
        "svg",
    ];
    let mut options = ReadOptions::default();
    match random.u8(..24) {
        0..4 => options.format = random.choice(formats).map(Into::into),
        4 => options.grid = Some("torus".into()),
        5 => (options.width, options.dither) = (Some(random.u32(1..9)), random.bool()),
        _ => {}
    }
    options
}

/// Runs `attempt` on damaged copies of `originals`, and returns the share of them that it accepted.
fn fuzz(originals: &[Vec<u8>], rounds: u64, attempt: impl Fn(&[u8], &mut Rng) -> bool) -> f64 {
    let mut random = Rng::with_seed(setting("EFIL_FUZZ_SEED", 4));
    let mut is_accepted = || {
        let bytes = damaged(originals, &mut random);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| attempt(&bytes, &mut random)));
        outcome.unwrap_or_else(|_| panic!("the input was b\"{}\"", bytes.escape_ascii()))
    };
    (0..rounds).filter(|_| is_accepted()).count() as f64 / rounds as f64
}

#[test]
fn a_damaged_pattern_is_refused_or_read_as_something_that_can_be_written() {
    let budget = Budget::default().with_memory(4 << 20);
    let accepted = fuzz(&originals(), setting("EFIL_FUZZ_ROUNDS", 20_000), |bytes, random| {
        let Ok(pattern) = open(Input::Bytes(bytes), &random_options(random), &budget) else { return false };
        let mut file = Vec::new();
        let format = random.choice([Format::Rle, Format::Macrocell]).unwrap();
        if write(&pattern, format, &mut file, &budget).is_ok() {
            let read = try_read(file).unwrap();
            assert!(read.same_cells(&pattern) && (read.rule(), read.grid()) == (pattern.rule(), pattern.grid()));
        }
        true
    });
    assert!((0.05..0.9).contains(&accepted), "{accepted}");
}

#[test]
fn a_contest_s_damaged_input_is_refused_or_answered() {
    let names: String = (0..625).map(|cell| format!(",stop_{cell}")).collect();
    let kaggle = format!(",id,delta{names}\n0,7,1{}\n", ",0".repeat(625));
    let originals = ["2 3\n2\n0 0\n0 1\n3 3 0\n0 0\n", "2\n3 3\n.#.\n...\n###\n1 2\n##\n", &kaggle].map(Vec::from);
    // A spent budget stops each judge once it has read its input.
    let spent = Budget::default().with_threads(1).with_timeout(Duration::ZERO);
    let accepted = fuzz(&originals, setting("EFIL_FUZZ_ROUNDS", 20_000) / 10, |bytes, _| {
        let out = &mut io::sink();
        let results = [
            judge::ancestors(bytes, out, &spent),
            judge::peak(bytes, 3, out, &spent),
            judge::reverse(bytes, Duration::ZERO, out, &spent),
        ];
        results.iter().any(|result| !matches!(result, Err(Error::Input { .. })))
    });
    assert!((0.02..0.9).contains(&accepted), "{accepted}");
}
