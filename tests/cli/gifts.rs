//! Plain grids, and the pages, pictures and puzzles that are made to be given away. `web/tests` plays the pages.

use crate::support::{Scratch, efil};

#[test]
fn any_pattern_is_printed_in_the_chosen_symbols() {
    assert_eq!(efil("run random:7x2/abc --gens 0 --symbols -#").exits(0).out, "#-###-#\n-####--\n");
    assert_eq!(efil("run random:3x1/1/0 --gens 0 --symbols 01").exits(0).out, "000\n");
    assert_eq!(efil("show blinker --gens 1 --symbols .*").exits(0).out, "*\n*\n*\n");
    assert_eq!(efil("find --period 1 --box 2x2 --symbols .#").exits(0).out, "##\n##\n");
    let list = efil("back blinker --grid torus:5x5 --limit 3 --symbols 01").exits(0).out;
    assert!(list.split("\n\n").map(|grid| grid.trim().len()).eq([29; 3]), "{list}");
    let scratch = Scratch::new();
    scratch.efil("back blinker --grid torus:5x5 --symbols .# -o parent.txt").exits(0);
    assert_eq!(
        scratch.efil("run parent.txt --grid torus --gens 1 --symbols 01").exits(0).out,
        "00000\n00000\n01110\n00000\n00000\n"
    );
    efil("run glider --gens 0 --symbols 01 -o a.rle").refuses(".txt");
    efil("run glider --gens 0 --symbols ##").refuses("two symbols");
}

#[test]
fn a_page_is_whole_and_a_name_in_it_stays_text() {
    let scratch = Scratch::new();
    scratch.write("a.rle", "#N </title><b>\nbo$2bo$3o!");
    assert_eq!(scratch.efil("show a.rle --gens 8 -o a.html --json").exits(0).json()["frames"], 9);
    let page = scratch.read("a.html");
    assert!(
        page.contains("<title>&lt;/title&gt;&lt;b&gt;</title>") && !page.contains("src=") && !page.contains("href=")
    );
}

#[test]
fn every_picture_takes_the_colours() {
    for line in [
        "show glider -o",
        "back glider -o",
        "back glider --forced -o",
        "back glider --clues --sheet",
        "eden glider -o",
        "estimate block --map",
    ] {
        let scratch = Scratch::new();
        scratch.efil(&format!("{line} a.svg --colors 123456,123457 --size 99 --no-grid-lines")).exits(0);
        assert!(scratch.read("a.svg").contains("#123457"), "{line}");
    }
    efil("back glider --fps 99 -o a.gif").refuses("frames a second");
}

#[test]
fn spare_clues_are_added_to_the_same_puzzle() {
    let scratch = Scratch::new();
    let puzzle =
        |spare: &str| scratch.efil(&format!("back glider --clues --seed 1 --threads 1 --spare {spare}")).exits(0).out;
    let (hard, easy) = (puzzle("0"), puzzle("4"));
    let changes = Vec::from_iter(hard.chars().zip(easy.chars()).filter(|(before, after)| before != after));
    assert!(changes.len() == 4 && changes.iter().all(|&(before, _)| before == '?'), "{hard}{easy}");
    scratch.write("easy.txt", easy);
    assert_eq!(scratch.efil("count glider --given easy.txt").exits(0).out, "1\n");
    assert!(!puzzle("1e3").contains('?'));
    efil("back glider --clues --sheet a.png").refuses(".svg or .html");
}

#[test]
fn a_photograph_always_gets_its_file() {
    let scratch = Scratch::new();
    let greys = Vec::from_iter((0..300 * 400).map(|pixel| (pixel % 400 / 2) as u8));
    scratch.write("photo.pgm", [b"P5 400 300 255\n", &greys[..]].concat());
    assert_eq!(scratch.efil("back photo.pgm --width 20 -o a.gif --json").exits(0).json()["status"], "closest");
    assert!(scratch.path("a.gif").exists());
}
