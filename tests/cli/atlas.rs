//! `efil atlas`.

use crate::support::{Scratch, efil};

#[test]
fn the_text_has_the_totals_and_a_board() {
    let out = efil("atlas --grid torus:3x3").exits(0).out;
    assert!(out.starts_with("512 boards of B3/S23:T3,3\n384 are Gardens of Eden (75.00%)\n"), "{out}");
    assert!(out.contains("longest, 2 generations") && out.contains("rule = B3/S23:T3,3"), "{out}");
    assert!(efil("atlas --grid torus:3x3 --symbols _@").exits(0).out.ends_with("its cycle:\n@@@\n___\n___\n"));
}

#[test]
fn shards_merge_into_the_whole_even_if_some_are_empty() {
    let scratch = Scratch::new();
    for number in 1..=9 {
        let part = scratch.efil(&format!("atlas --grid torus:4x4 --shard {number}/9 --json")).exits(0);
        scratch.write(&number.to_string(), part.out);
    }
    let whole = scratch.efil("atlas --grid torus:4x4 --json --plot parents.svg").exits(0).json();
    assert_eq!(scratch.efil("merge 9 8 7 6 5 4 3 2 1 --json").exits(0).json(), whole);
    assert!(scratch.read("parents.svg").contains("B3/S23:T4,4"));
    scratch.write("1", scratch.read("1").replace("\"vanishing\":", "\"vanishing\":1"));
    scratch.efil("merge 9 8 7 6 5 4 3 2 1").refuses("1: shard 1/9 is damaged");
}

#[test]
fn a_grid_must_be_small_and_have_a_size() {
    for grid in ["", "--grid plane", "--grid torus:5x0"] {
        efil(&format!("atlas {grid}")).refuses("bounded grid");
    }
    efil("atlas --grid torus").refuses("give it a size");
    let refusal = efil("atlas --grid torus:7x6 --json").exits(3).json();
    let answer = efil("atlas --rule B3/S23:K2*,2 --json").exits(0).json();
    assert_eq!(refusal["gave_up"], "reach");
    assert!(refusal.as_object().unwrap().keys().eq(answer.as_object().unwrap().keys()));
}

#[test]
fn examples_are_printed_on_request() {
    let out = efil("atlas --grid torus:4x4 --examples").exits(0).out;
    for heading in ["a Garden of Eden:\nx = ", "the most parents, 9628:\n", "a cycle of period 8:\n"] {
        assert!(out.replace("#CXRLE", "x = ").contains(heading), "{heading}: {out}");
    }
    assert!(!efil("atlas --grid torus:4x4").exits(0).out.contains("on a cycle of period"));
}
