//! `efil run`.

use serde_json::json;

use crate::support::{Scratch, efil};

const GLIDER: &str = "bo$2bo$3o!";

#[test]
fn run_prints_rle_that_chains() {
    for engine in ["auto", "tiles", "hashlife"] {
        let first = efil(&format!("run {GLIDER} --gens 3 --engine {engine}")).exits(0).out;
        let second = Scratch::new().pipe(first, &format!("run - --gens 5 --engine {engine}")).exits(0).out;
        assert_eq!(second, "#CXRLE Pos=2,2 Gen=8\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    }
}

#[test]
fn run_gives_big_integers_as_strings() {
    let far = 10u128.pow(30).to_string();
    let generation = (4 * 10u128.pow(30)).to_string();
    assert_eq!(
        efil(&format!("run {GLIDER} --gens 4e30 --json")).exits(0).json(),
        json!({"generation": generation, "population": "5", "bbox": [far, far, "3", "3"], "gave_up": null})
    );
    let dead = efil("run diehard --gens 2^64 --json").exits(0).json();
    assert_eq!((&dead["population"], &dead["bbox"]), (&json!("0"), &json!(null)));
}

#[test]
fn a_huge_pattern_goes_out_and_in_as_a_macrocell() {
    let scratch = Scratch::new();
    // The gun has 36 cells, and adds a glider every 30 generations.
    assert_eq!(scratch.efil("run gosper-glider-gun --gens 3e30 -o far.mc.gz").exits(0).out, "");
    let later = scratch.efil("run far.mc.gz --gens 3e30 --json").exits(0).json();
    assert_eq!(later["population"], (10u128.pow(30) + 36).to_string());
    assert_eq!(later, scratch.efil("run gosper-glider-gun --gens 6e30 --json").exits(0).json());
    for output in ["", "-o far.rle"] {
        let refusal = scratch.efil(&format!("run far.mc.gz --gens 1 {output}")).exits(3);
        assert!(refusal.err.contains(".mc") && refusal.out.is_empty(), "{}", refusal.err);
    }
    assert!(!scratch.path("far.rle").exists());
}

#[test]
fn run_says_what_is_known_when_it_gives_up() {
    for (flag, limit) in [("--timeout 0.05", "time"), ("--memory 200K", "memory")] {
        let ran = efil(&format!("run acorn --rule B2/S --gens 1e9 --json {flag}")).exits(3);
        assert_eq!(ran.json(), json!({"generation": null, "population": null, "bbox": null, "gave_up": limit}));
        assert!(ran.err.contains("reached generation"), "{}", ran.err);
    }
}

#[test]
fn run_refuses_what_makes_no_sense() {
    efil("run glider").refuses("--gens");
    efil("run glider --gens -1").refuses("not a number of generations");
    efil("run glider --gens 1 --engine quick").refuses("auto, tiles or hashlife");
    efil("run glider --gens 1 --engine hashlife --grid torus:8x8").refuses("only on the plane");
    efil("run acorn --rule B2/S --gens 1e9 -o out.docx").refuses("docx");
    Scratch::new().pipe(".O?\nOO.\n", "run - --gens 1").refuses("`?`");
}
