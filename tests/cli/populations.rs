//! `trace`, `survey`, `merge` and `judge peak`.

use serde_json::json;

use crate::support::{Scratch, efil};

#[test]
fn trace_finds_the_peak_and_the_lifespan() {
    assert_eq!(efil("trace acorn --gens 5206").exits(0).out, "peak 1057 at 4408, final 633 at 5206\n");
    let wanted = json!({
        "peak_generation": 821, "peak_population": 319, "final_generation": 1103, "final_population": 116,
        "lifespan": 1103, "period": 1, "cycle": null, "gave_up": null, "settled": 1103, "growth": null,
        "summary": "Settles at generation 1103",
    });
    assert_eq!(efil("trace r-pentomino --json").exits(0).json(), wanted);
    assert_eq!(efil("trace r-pentomino --gens 1e18 --json").exits(0).json()["final_population"], 116);
    assert_eq!(efil("trace glider --grid walled:8x8 --json").exits(0).json()["final_population"], 4);
}

#[test]
fn trace_writes_each_generation_and_a_plot() {
    let scratch = Scratch::new();
    scratch.efil("trace r-pentomino --csv r.csv --plot r.svg").exits(0);
    let csv = scratch.read("r.csv");
    assert!(csv.starts_with("generation,population\n0,5\n1,6\n") && csv.ends_with("\n1103,116\n"));
    assert!(scratch.read("r.svg").contains("319"));
    scratch.efil("trace pulsar --csv p.csv --plot p.svg").exits(0);
    assert!(scratch.read("p.svg").contains("peak 72"));
    assert_eq!(efil("trace glider --gens 1 --csv -").exits(0).out, "generation,population\n0,5\n1,5\n");
}

#[test]
fn trace_gives_up_with_what_is_known() {
    let ran = efil("trace acorn --max-gens 3000 --json").exits(3);
    let found = ran.json();
    assert_eq!((&found["gave_up"], &found["final_generation"]), (&json!("reach"), &json!(3000)));
    assert!(found["lifespan"].is_null() && ran.err.contains("--max-gens"));
    assert!(efil("trace acorn --max-population 100").exits(3).err.contains("--max-population"));
    assert_eq!(efil("trace acorn --rule B2/S --gens 1e15 --timeout 0.1 --json").exits(3).json()["gave_up"], "time");
}

#[test]
fn a_surveys_seeds_are_printed_in_the_symbols_that_are_asked_for() {
    let out = Scratch::new().efil("survey --box 2x2 --gens 1 --top 1 --symbols _@").exits(0).out;
    assert!(out.contains("\n@@\n") && !out.contains("RLE") && !out.contains('!'), "{out}");
}

#[test]
fn bad_requests_are_refused_with_the_cause() {
    let scratch = Scratch::new();
    scratch.write("open.txt", ".?.\nOOO\n");
    for (line, cause) in [
        ("trace open.txt", "unspecified"),
        ("trace glider --gens 1e30", "too large"),
        ("trace glider --gens -1", "whole number"),
        ("trace glider --csv - --json", "standard output"),
        ("trace glider --plot plot.txt", "svg"),
        ("trace glider --csv nowhere/a.csv", "nowhere"),
        ("survey", "--box"),
        ("survey --box 7x7", "48 cells"),
        ("survey --box 0x3", "at least 1x1"),
        ("survey --box 3x3 --seed a", "--seed"),
        ("survey --box 3x3 --gens 5 --rank lifespan", "given generation"),
        ("survey --box 3x3 --grid torus:2x9", "do not fit"),
        ("survey --soups 5", "--seed"),
        ("survey --soups 5 --seed a --density 1.5", "density"),
        ("survey --soups 5 --seed a --density nan", "density"),
    ] {
        scratch.efil(line).refuses(cause);
    }
}

#[test]
fn judge_peak_reads_the_contests_format() {
    let input = "\u{feff}3\r\n3 3\r\n...\r\n##.\r\n.#.\r\n\r\n3 3\r\n.#.\r\n...\r\n###\r\n1 70\r\n";
    let input = format!("{input}{}###.###\r\n", ".".repeat(63));
    let scratch = Scratch::new();
    assert_eq!(scratch.pipe(&*input, "judge peak").exits(0).out, "1 4 4\n10 20 12\n0 6 6\n");
    assert_eq!(scratch.pipe(&*input, "judge peak --gens 0").exits(0).out, "0 3 3\n0 4 4\n0 6 6\n");
    for (input, cause) in [
        ("2\n1 3\n###\n", "line 3: case 2"),
        ("1\n2 3\n###\n#\n", "line 4: case 1"),
        ("1\n1 3\n#?#\n", "line 3: case 1"),
        ("1\n9999999999 9999999999\n#\n", "too short"),
        ("1\n1 1\n#\n1 1\n#\n", "line 4"),
        ("many\n", "line 1"),
    ] {
        scratch.pipe(input, "judge peak").refuses(cause);
    }
}

#[test]
fn survey_counts_every_seed_and_lists_the_unsettled_apart() {
    // The three-cell seeds become the block; the smaller ones die.
    let found = efil("survey --box 2x2 --gens 4 --json").exits(0).json();
    assert_eq!([&found["seeds"], &found["extinct"], &found["total_final_population"]], [16, 11, 20]);
    assert_eq!(found["top"].as_array().unwrap().len(), 6);
    let table = efil("survey --box 3x3 --max-gens 500 --top 1").exits(0).out;
    let (ranked, unsettled) = table.split_once("Unsettled").unwrap();
    assert!(ranked.starts_with("512 seeds") && unsettled.contains("500"), "{table}");
}

#[test]
fn merge_joins_shards_and_refuses_wrong_sets() {
    let scratch = Scratch::new();
    for job in ["count glider --grid torus:5x5", "survey --soups 60 --size 5x6 --seed é --density 0.3 --gens 40"] {
        for number in 1..=3 {
            let shard = scratch.efil(&format!("{job} --shard {number}/3 --json")).exits(0);
            scratch.write(&format!("{number}.json"), shard.out);
        }
        assert_eq!(scratch.efil("merge 3.json 1.json 2.json").exits(0).out, scratch.efil(job).out);
        scratch.efil("merge 1.json 3.json").refuses("2/3 is missing");
        scratch.efil("merge 1.json 2.json 2.json 3.json").refuses("repeated");
    }
    let all: String = ["1.json", "2.json", "3.json"].map(|name| scratch.read(name)).concat();
    assert_eq!(scratch.pipe(all, "merge - --json").exits(0).json()["seeds"], 60);
    for (contents, cause) in [
        (efil("survey --box 2x2 --shard 3/3 --json").out, "mismatched"),
        (efil("count glider --grid torus:5x5 --shard 3/3 --json").out, "mismatched"),
        (scratch.read("3.json").replace(r#""gave_up":null,"survey""#, r#""gave_up":"time","survey""#), "unfinished"),
        (scratch.read("3.json")[..99].into(), "other.json"),
        (String::new(), "empty"),
    ] {
        scratch.write("other.json", contents);
        scratch.efil("merge 1.json 2.json other.json").refuses(cause);
    }
}

#[test]
fn a_checkpoint_serves_one_survey() {
    let (scratch, resumable) = (Scratch::new(), "survey --soups 4 --seed first --gens 150 --checkpoint state");
    scratch.efil(resumable).exits(0);
    scratch.efil(&resumable.replace("first", "other")).refuses("another survey");
}
