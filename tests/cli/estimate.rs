//! `efil estimate` and `efil back --random`.

use serde_json::json;

use crate::support::{Scratch, efil};

#[test]
fn an_estimate_is_near_the_count_and_says_that_it_is_an_estimate() {
    let found = efil("estimate glider --grid torus:6x6 --json").exits(0).json();
    let [low, log10, high] = ["low", "log10", "high"].map(|key| found[key].as_f64().unwrap());
    assert!(low < log10 && log10 < high && (log10 - 129_489f64.log10()).abs() < 0.03, "{found}");
    assert_eq!(
        (&found["status"], &found["margin"], &found["gave_up"]),
        (&json!("estimated"), &json!(null), &json!(null))
    );
    let ran = efil("estimate block --window").exits(0);
    assert!(ran.out.starts_with("about 10^") && ran.err.contains("whatever happens outside"), "{}", ran.err);
    assert!(efil("estimate block --margin 0").exits(0).out.starts_with("about 10^0.6990 (95% interval: "));
}

#[test]
fn none_is_an_answer_and_unknown_is_not() {
    let none = efil("estimate 8o! --margin 0").exits(0);
    assert!(none.out == "none\n" && none.err.contains("within margin 0"), "{}", none.err);
    let unknown = efil("estimate b! --grid torus:200x200 --timeout 0 --json").exits(3).json();
    assert_eq!((&unknown["log10"], &unknown["gave_up"]), (&json!(null), &json!("time")));
}

#[test]
fn a_map_is_a_table_or_a_picture_and_keeps_given_cells() {
    let scratch = Scratch::new();
    scratch.write("given.txt", "O?\n?.\n");
    // Three cells make a block, and so do four, but not without the cell that is given as dead.
    assert_eq!(
        scratch.efil("estimate block --margin 0 --given given.txt --map -").exits(0).out,
        "1.0000,1.0000\n1.0000,0.0000\n"
    );
    scratch.efil("estimate block --margin 0 --map map.CSV").exits(0);
    assert_eq!(scratch.read("map.CSV"), "0.8000,0.8000\n0.8000,0.8000\n");
    scratch.efil("estimate block --margin 0 --map map.svg").exits(0);
    assert_eq!(scratch.read("map.svg").matches("<path stroke=\"#454d5c\"").count(), 2);
    scratch.efil("estimate block --margin 0 --map map.png").exits(0);
    let picture = image::open(scratch.path("map.png")).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture[(63, 63)].0), ((64, 64), [0x45, 0x4d, 0x5c]));
    scratch.efil("estimate block --map map.gif").refuses(".png, .svg or .csv");
}

#[test]
fn random_parents_say_how_uniform_they_are() {
    let line = "back block --margin 0 --random --limit 60 --json --seed";
    let found = efil(&format!("{line} 1")).exits(0).json();
    let parents = found["ancestors"].as_array().unwrap();
    let kinds: std::collections::HashSet<_> = parents.iter().map(|parent| parent["rle"].as_str()).collect();
    assert_eq!((parents.len(), kinds.len(), &found["uniform"]), (60, 5, &json!("exact")));
    assert_ne!(found, efil(&format!("{line} 2")).json());
    assert!(efil("back glider --grid torus:16x16 --random").exits(0).err.contains("approximate"));
    assert_eq!(efil("back block --json").json()["uniform"], json!(null));
    efil("back 8o! --margin 0 --random").exits(1);
}

#[test]
fn draws_keep_any_constraints_and_depth_but_estimates_do_not() {
    let drawn = efil("back block --random --gens 2 --symmetry C2 --max-population 6 --limit 9 --json").exits(0).json();
    let ancestors = drawn["ancestors"].as_array().unwrap();
    assert!(ancestors.len() == 9 && ancestors.iter().all(|one| one["population"].as_u64() <= Some(6)), "{drawn}");
    assert_eq!(drawn["uniform"], "exact");
    efil("estimate block --symmetry C2").refuses("--symmetry");
}
