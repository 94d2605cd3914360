use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::GARDEN;
use crate::support::{Scratch, efil};

#[test]
fn an_ancestor_runs_forward_to_the_target_in_place() {
    let scratch = Scratch::new();
    scratch.write("target.rle", "#CXRLE Pos=-7,40 Gen=10\nx = 3, y = 3, rule = B36/S23\nb2o$2o$bo!\n");
    let target = scratch.efil("run target.rle --gens 0").exits(0).out;
    for generations in [1, 2] {
        let ancestor = scratch.efil(&format!("back target.rle --gens {generations}")).exits(0).out;
        assert!(ancestor.contains(&format!("Gen={}", 10 - generations)), "{ancestor}");
        assert_eq!(scratch.pipe(ancestor, &format!("run - --gens {generations}")).exits(0).out, target);
    }
}

#[test]
fn lists_have_no_repeats_and_are_as_long_as_the_count() {
    for setting in ["block --grid torus:4x4", "o! --window", "blinker", "beehive --margin 0"] {
        let listed = efil(&format!("back {setting} --all --json")).exits(0).json();
        let ancestors = listed["ancestors"].as_array().unwrap();
        let distinct: BTreeSet<_> = ancestors.iter().map(|ancestor| ancestor["rle"].as_str().unwrap()).collect();
        let counted = efil(&format!("count {setting} --json")).exits(0).json();
        assert_eq!((distinct.len(), json!(distinct.len().to_string())), (ancestors.len(), counted["count"].clone()));
        assert_eq!((&listed["status"], &listed["margin"]), (&json!("found"), &counted["margin"]));
    }
    assert_eq!(efil("back blinker --limit 7").exits(0).out.matches('!').count(), 7);
}

#[test]
fn the_fewest_cells_are_proved() {
    let answer = efil("back block --fewest --json").exits(0).json();
    assert_eq!((&answer["ancestors"][0]["population"], &answer["optimal"]), (&json!(3), &json!(true)));
}

#[test]
fn none_near_misses_and_giving_up_stay_apart() {
    let scratch = Scratch::new();
    scratch.write("garden.rle", GARDEN);
    let none = scratch.efil("back garden.rle --json").exits(1).json();
    assert_eq!(
        none,
        json!({
            "status": "none", "ancestors": [], "margin": null, "optimal": null, "deepest": null,
            "forced": null, "clues": null, "uniform": null, "gave_up": null
        })
    );
    assert!(scratch.efil("back 8o! --margin 0").exits(1).err.contains("within margin 0"));

    let miss = scratch.efil("back 8o! --margin 0 --closest --json").exits(0).json();
    assert_eq!((&miss["status"], &miss["optimal"]), (&json!("closest"), &json!(true)));
    assert_ne!(miss["ancestors"][0]["mismatches"], 0);

    for (flags, limit) in [("--timeout 0", "time"), ("--memory 1K", "memory"), ("--margin 100000 --all", "reach")] {
        let unknown = scratch.efil(&format!("back acorn {flags} --json")).exits(3).json();
        assert_eq!((&unknown["status"], &unknown["gave_up"]), (&json!("unknown"), &json!(limit)));
    }
    let partial = scratch.efil("back block --margin 6 --all --timeout 1 --json").exits(3).json();
    assert_eq!(partial["gave_up"], "time");
    assert_eq!(partial["status"] == "found", partial["ancestors"][0] != Value::Null);
}

#[test]
fn answers_are_saved_by_extension() {
    let scratch = Scratch::new();
    assert_eq!(scratch.efil("back glider --gens 2 -o story.gif").exits(0).out, "");
    let mut gif = gif::Decoder::new(std::fs::File::open(scratch.path("story.gif")).unwrap()).unwrap();
    assert_eq!(std::iter::from_fn(|| gif.read_next_frame().unwrap().map(drop)).count(), 3);
    scratch.efil("back glider -o parent.cells").exits(0);
    assert_eq!(scratch.efil("run parent.cells --gens 1 --json").exits(0).json()["population"], "5");
}

#[test]
fn every_answer_says_where_ancestors_may_lie() {
    for (question, region) in [
        ("back glider", "any finite size"),
        ("back glider --fewest", "within margin 1"),
        ("back glider --limit 2 --window", "whatever happens outside"),
        ("eden glider --grid torus:6x6", "every board"),
    ] {
        assert!(efil(question).exits(0).err.contains(region), "{question}");
    }
}

#[test]
fn senseless_requests_are_refused() {
    efil("back glider --grid torus:6x6 --window").refuses("whole board");
    efil("back glider --window --margin 1").refuses("--margin");
    efil("back glider --all --closest").refuses("--closest");
    efil("back glider --gens 0").refuses("--gens");
    efil("back glider -o parent.docx").refuses("parent.docx");
}

#[test]
fn a_deep_search_that_runs_out_of_time_keeps_its_deepest_ancestor() {
    let scratch = Scratch::new();
    let target = scratch.efil("run r-pentomino --gens 0 --json").exits(0).json()["bbox"].clone();
    // A slow machine is given longer, until it has gone back at all.
    let ask = |seconds: u32| {
        scratch.efil(&format!("back r-pentomino --gens 900 --timeout {seconds} -o kept.rle --json")).exits(3)
    };
    let ran = (0..8).map(|power| ask(1 << power)).find(|ran| !ran.json()["deepest"].is_null()).unwrap();
    let answer = ran.json();
    assert_eq!((&answer["status"], &answer["ancestors"]), (&json!("unknown"), &json!([])));
    let depth = &answer["deepest"]["generations"];
    let comment = format!("#C An ancestor {depth} generation(s) back. The search for 900 gave up.\n");
    let kept = scratch.read("kept.rle");
    assert_eq!(
        answer["deepest"]["rle"],
        kept.split_once(&comment).map(|(above, below)| [above, below].concat()).unwrap()
    );
    assert_eq!(scratch.efil(&format!("run kept.rle --gens {depth} --json")).exits(0).json()["bbox"], target);
    assert!(ran.err.contains("of 900 generations back"), "{}", ran.err);
}
