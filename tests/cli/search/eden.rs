use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::json;

use super::GARDEN;
use crate::support::{Scratch, efil};

/// Compiles Heule and Wetzler's checker, from the copy that cargo fetched inside the solver's crate.
fn drat_trim(scratch: &Scratch) -> PathBuf {
    let cargo = env::var_os("CARGO_HOME").map_or_else(|| env::home_dir().unwrap().join(".cargo"), PathBuf::from);
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let crates = entries(cargo.join("registry/src")).flat_map(entries);
    let mut sources = crates.map(|folder| folder.join("cadical/test/cnf/drat-trim.c"));
    let source = sources.find(|source| source.exists()).expect("cargo has a copy of cadical-sys");
    let checker = scratch.path("drat-trim");
    assert!(Command::new("cc").arg("-w").arg(source).arg("-o").arg(&checker).status().unwrap().success());
    checker
}

fn verifies(checker: &Path, folder: &Path) -> bool {
    let checked = Command::new(checker).args(["formula.cnf", "proof.drat"]).current_dir(folder).output().unwrap();
    String::from_utf8_lossy(&checked.stdout).contains("s VERIFIED")
}

#[test]
fn an_independent_checker_accepts_proofs_and_rejects_damaged_ones() {
    let scratch = Scratch::new();
    let checker = drat_trim(&scratch);
    scratch.write("garden.rle", GARDEN);
    let questions =
        ["o! --grid walled", "4o$4o$4o$4o! --rule B1/S --shrink", "o! --rule B12345678/S012345678", "garden.rle"];
    for question in questions {
        let answer = scratch.efil(&format!("eden {question} --proof proof --json")).exits(0).json();
        assert_eq!(answer["verdict"], "garden-of-eden");
        assert!(verifies(&checker, &scratch.path("proof")), "{question}");
        assert_eq!(fs::read_dir(scratch.path("proof")).unwrap().count(), 3);
    }
    assert!(scratch.read("proof/README.txt").contains("OO.OOO.O\nO.OO..OO\n"));

    let proof = scratch.read("proof/proof.drat");
    let steps: Vec<&str> = proof.lines().collect();
    scratch.write("proof/proof.drat", steps[steps.len() / 2..].join("\n") + "\n");
    assert!(!verifies(&checker, &scratch.path("proof")));
}

#[test]
fn a_parent_is_shown() {
    let answer = efil("eden glider --json").exits(0).json();
    assert_eq!(
        (&answer["verdict"], &answer["orphan"], &answer["padding"]),
        (&json!("has-parent"), &json!(null), &json!(null))
    );
    let child = Scratch::new().pipe(answer["parent"].as_str().unwrap(), "run - --gens 1 --json").exits(0).json();
    assert_eq!(child["bbox"], efil("run glider --gens 0 --json").json()["bbox"]);
}

#[test]
fn a_shrunk_orphan_reads_back_as_an_orphan() {
    let answer = efil("eden 5o$5o$5o$5o$5o! --rule B1/S --shrink --json").exits(0).json();
    let orphan = answer["orphan"].as_str().unwrap();
    assert!(orphan.matches('O').count() < 25, "{orphan}");
    let again = Scratch::new().pipe(orphan, "eden - --rule B1/S --window --json").exits(0).json();
    assert_eq!((&again["verdict"], &again["padding"]), (&json!("garden-of-eden"), &json!(0)));
}

#[test]
fn giving_up_is_no_verdict() {
    let answer = efil("eden acorn --timeout 0 --json").exits(3).json();
    assert_eq!((&answer["verdict"], &answer["gave_up"]), (&json!("unknown"), &json!("time")));
    let scratch = Scratch::new();
    scratch.write("taken", "");
    scratch.efil("eden acorn --proof taken").refuses("not a folder");
}

#[test]
fn the_evidence_can_be_saved_or_piped() {
    let scratch = Scratch::new();
    scratch.efil("eden glider -o parent.rle").exits(0);
    for command in ["eden", "back"] {
        assert_eq!(scratch.efil(&format!("{command} glider -o -")).exits(0).out, scratch.read("parent.rle"));
    }
    scratch.efil("eden glider --proof -").refuses("needs a folder");
}

#[test]
fn a_proof_that_does_not_fit_on_the_disk_is_not_left_behind() {
    let scratch = Scratch::new();
    scratch.write("garden.rle", GARDEN);
    scratch.efil("eden garden.rle --proof whole").exits(0);
    let blocks = scratch.read("whole/proof.drat").len() / 2048;
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; \"$0\" eden garden.rle --proof cut");
    let mut shell = Command::new("sh");
    let ran = shell.args(["-c", &script, env!("CARGO_BIN_EXE_efil")]).current_dir(scratch.path("")).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ran.stderr).contains("proof.drat"));
    assert_eq!(fs::read_dir(scratch.path("cut")).unwrap().count(), 0);
}
