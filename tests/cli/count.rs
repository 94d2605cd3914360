//! `efil count` and `efil judge ancestors`.

use serde_json::{Value, json};

use crate::support::{Scratch, efil};

#[test]
fn a_count_is_one_line_or_one_object() {
    assert_eq!(efil("count glider --grid torus:6x6").exits(0).out, "129489\n");
    let expected = json!({
        "count": "129489", "margin": null, "by_population": null, "partial": false, "shard": null, "problem": null,
        "version": null, "checksum": null, "gave_up": null,
    });
    assert_eq!(efil("count glider --grid torus:6x6 --json").exits(0).json(), expected);
    for (flags, margin) in [("", json!(1)), ("--margin 0", json!(0)), ("--window", Value::Null)] {
        assert_eq!(efil(&format!("count block {flags} --json")).exits(0).json()["margin"], margin);
    }
}

#[test]
fn a_count_is_the_number_of_parents_listed() {
    let scratch = Scratch::new();
    scratch.write("gaps.cells", "O?O\n.O.\n?.O\n");
    scratch.write("cell.cells", "O\n");
    for question in [
        "glider --grid torus:4x4",
        "blinker --grid torus:3x5",
        "block --grid torus:2x6 --rule B2/S34H",
        "glider --grid walled:4x5",
        "glider --grid K4*,4",
        "glider --grid T4+1,4",
        "glider --grid C4,4",
        "glider --grid S4",
        "glider --grid T4,0",
        "glider --grid P0,4",
        "glider",
        "glider --margin 0",
        "cell.cells --margin 2 --rule B2n3/S23-q",
        "cell.cells --window",
        "gaps.cells --margin 0",
        "gaps.cells --grid torus:4x4",
    ] {
        let counted = scratch.efil(&format!("count {question} --by-population --json")).exits(0).json();
        let listed = scratch.efil(&format!("back {question} --all --json")).json();
        let parents = listed["ancestors"].as_array().unwrap();
        assert_eq!(counted["count"], parents.len().to_string(), "{question}");
        for entry in counted["by_population"].as_array().unwrap() {
            let alike = parents.iter().filter(|parent| parent["population"] == entry["population"]);
            assert_eq!(entry["count"], alike.count().to_string(), "{question}");
        }
    }
}

#[test]
fn constraints_narrow_a_count() {
    let scratch = Scratch::new();
    scratch.write("dead.cells", "???\n?.?\n???\n");
    // Of the 140 parents of a live cell, 56 are three of its neighbours, and 28 itself and two.
    for (flags, count) in [
        ("--given dead.cells", 56),
        ("--max-overlap 0", 56),
        ("--max-population 3", 84),
        ("--symmetry C2", 4),
        ("--symmetry left-right --given dead.cells", 6),
        ("--symmetry D4+ --max-population 2", 0),
    ] {
        assert_eq!(scratch.efil(&format!("count o! --window {flags}")).exits(0).out, format!("{count}\n"), "{flags}");
    }
    efil("count blinker --symmetry C4").refuses("square");
}

#[test]
fn stored_work_records_its_constraints() {
    let (scratch, job) = (Scratch::new(), "count blinker --grid torus:5x5");
    for flags in ["--max-population 6", "--max-overlap 1", "--symmetry C2", "--given o!"] {
        let shard = |flags, number| scratch.efil(&format!("{job} {flags} --shard {number}/2 --json")).exits(0).out;
        let whole = scratch.efil(&format!("{job} {flags}")).exits(0).out;
        assert_eq!(scratch.pipe(shard(flags, 1) + &shard(flags, 2), "merge -").exits(0).out, whole);
        scratch.pipe(shard(flags, 1) + &shard("", 2), "merge -").refuses("mismatched");
        scratch.efil(&format!("{job} --checkpoint saved")).exits(0);
        scratch.efil(&format!("{job} {flags} --checkpoint saved")).refuses("another problem");
    }
}

#[test]
fn a_board_beyond_reach_is_sent_to_estimate() {
    for flags in ["--grid torus:11x11", "--grid torus:1000x1000", "--grid K12*,12", "--margin 9"] {
        assert!(efil(&format!("count glider {flags}")).exits(3).err.contains("An estimate serves"), "{flags}");
    }
}

#[test]
fn populations_follow_the_count_as_a_table() {
    // A live cell comes from 3 of its 8 neighbours, or from itself and 2 or 3 of them.
    assert_eq!(efil("count o! --window --by-population").exits(0).out, "140\npopulation\tparents\n3\t84\n4\t56\n");
}

#[test]
fn a_shard_says_that_it_is_partial() {
    let shard = |number| efil(&format!("count glider --grid torus:6x6 --shard {number}/2 --json")).exits(0).json();
    let parts = [shard(1), shard(2)];
    assert_eq!((&parts[1]["partial"], &parts[1]["shard"]), (&json!(true), &json!("2/2")));
    assert_eq!(parts.iter().map(|part| part["count"].as_str().unwrap().parse::<u64>().unwrap()).sum::<u64>(), 129489);
    assert!(efil("count glider --grid torus:6x6 --shard 1/2").out.ends_with(" (partial: shard 1/2)\n"));
}

#[test]
fn a_checkpoint_serves_one_problem() {
    let scratch = Scratch::new();
    scratch.efil("count glider --grid torus:6x6 --checkpoint saved --timeout 0").exits(3);
    assert_eq!(scratch.efil("count glider --grid torus:6x6 --checkpoint saved").exits(0).out, "129489\n");
    scratch.efil("count glider --grid torus:6x5 --checkpoint saved").refuses("another problem");
}

#[test]
fn flags_that_make_no_sense_are_refused() {
    efil("count glider --window --margin 1").refuses("cannot be used with");
    efil("count glider --grid torus:6x6 --margin 1").refuses("whole board");
    efil("count glider --shard 1/2").refuses("torus");
    efil("count glider --grid torus:6x6 --shard 3/2").refuses("no shard 3/2");
}

#[test]
fn giving_up_says_which_limit_and_never_gives_a_count() {
    for (flags, limit, known) in [
        ("--grid torus:60x60", "reach", "up to 10"),
        ("--grid torus:9x3000", "reach", "days"),
        ("--grid walled:14x14 --memory 1M", "memory", "14 cells wide"),
        ("--grid torus:10x10 --timeout 0", "time", "time"),
    ] {
        let ran = efil(&format!("count glider {flags} --json")).exits(3);
        assert_eq!((&ran.json()["gave_up"], &ran.json()["count"]), (&json!(limit), &Value::Null));
        assert!(ran.err.contains(known), "{}", ran.err);
    }
}

#[test]
fn the_judge_answers_in_the_contest_format() {
    let cases = "2 3\n2\n0 0\n0 1\n3 3\n4\n0 0\n0 1\n0 2\n1 1\n3 3\n5\n0 0\n1 0\n1 2\n2 1\n2 2\n";
    let answers = "Case 1: 3 possible ancestors.\nCase 2: 1 possible ancestors.\nCase 3: Garden of Eden.\n";
    let from_notepad = format!("\u{feff}{}", cases.replace('\n', "\r\n\r\n"));
    for input in [cases.to_owned(), format!("{cases}0 0\nnot read"), from_notepad, cases.replace('\n', " ")] {
        assert_eq!(Scratch::new().pipe(input, "judge ancestors").exits(0).out, answers);
    }
    assert_eq!(Scratch::new().pipe("", "judge ancestors").exits(0).out, "");
    let twice = Scratch::new().pipe("2 3 3 0 1 0 0 0 1", "judge ancestors").exits(0);
    assert_eq!(twice.out, "Case 1: 3 possible ancestors.\n");
}

#[test]
fn the_judge_names_the_case_and_line_of_a_fault() {
    for (input, fault) in [
        ("1 1\n0\n2 2\n1\n2 0\n", "line 5: case 2: the cell in row 2, column 0 is out of range"),
        ("2 2\n3\n0 0\n", "line 3: case 1: the input is cut off"),
        ("2 2\n99999999999999\n", "line 2: case 1: the input is cut off"),
        ("2 x\n", "line 1: case 1: expected the number of columns"),
        ("-2 2\n0\n", "line 1: case 1: expected the number of rows"),
        ("0 3\n0\n", "line 1: case 1: a board of 0 rows"),
        ("3 99999999999\n0\n", "line 1: case 1: a grid's side"),
    ] {
        Scratch::new().pipe(input, "judge ancestors").refuses(fault);
    }
    let ran = Scratch::new().pipe("1 1 0\n99999 99999 0", "judge ancestors").exits(3);
    assert!(ran.out.starts_with("Case 1: ") && ran.err.contains("case 2"), "{}", ran.err);
}

#[test]
fn a_count_is_a_bare_number_and_says_beside_it_where_parents_may_lie() {
    for (flags, number, region) in
        [("", "79", "margin 1"), ("--margin 0", "1", "margin 0"), ("--grid torus:6x6", "129489", "every board")]
    {
        let ran = efil(&format!("count glider {flags}")).exits(0);
        assert!(ran.out.trim() == number && ran.err.contains(region), "{}: {}", ran.out, ran.err);
    }
}

#[test]
fn a_count_further_back_is_the_length_of_the_list() {
    for (question, ancestors) in [("glider --gens 2", 236), ("b! --grid torus:4x4 --gens 3", 37212)] {
        assert_eq!(efil(&format!("count {question}")).exits(0).out, format!("{ancestors}\n"));
        assert_eq!(efil(&format!("back {question} --all")).exits(0).out.matches('!').count(), ancestors);
    }
    efil("count glider --gens 0").refuses("--gens");
}
