//! `efil find`.

use crate::support::{Scratch, efil};

#[test]
fn an_object_is_printed_as_rle_that_other_commands_read() {
    let scratch = Scratch::new();
    let out = scratch.efil("find --period 4 --shift -1,-1 --box 9x9 --fewest").exits(0).out;
    assert!(out.starts_with("#C glider, xq4_153, 5 cells, proved optimal\n"), "{out}");
    scratch.write("ship.rle", out);
    assert_eq!(scratch.efil("census ship.rle --json").exits(0).json()["apgcode"], "xq4_153");
}

#[test]
fn none_a_count_of_none_and_giving_up_are_told_apart() {
    let none = efil("find --period 3 --box 4x4 --json").exits(1).json();
    assert_eq!(none["status"], "none");
    assert_eq!(efil("find --period 3 --box 4x4 --count").exits(0).out, "0\n");
    let late = efil("find --period 3 --box 4x4 --json --timeout 0").exits(3).json();
    assert_eq!((&late["status"], &late["gave_up"]), (&"unknown".into(), &"time".into()));
    assert!(late.as_object().unwrap().keys().eq(none.as_object().unwrap().keys()));
    assert_eq!(efil("find --period 2 --box 12x12 --count --memory 40M --json").exits(3).json()["gave_up"], "memory");
}

#[test]
fn the_box_the_rule_and_the_grid_may_come_from_each_other() {
    let scratch = Scratch::new();
    scratch.write("drawn.cells", "OO??\nO???\n????\n????\n");
    assert_eq!(
        scratch.efil("find --period 2 --given drawn.cells --json").exits(0).json()["objects"][0]["name"],
        "beacon"
    );
    for flags in ["--grid torus:4x4", "--grid torus --box 4x4", "--rule B3/S23:T4,4"] {
        assert!(efil(&format!("find --period 1 --most {flags}")).exits(0).out.contains("8 cells, proved optimal"));
    }
}

#[test]
fn shards_merge_and_one_that_has_enough_needs_no_others() {
    let scratch = Scratch::new();
    for (line, code) in [("find --period 4 --shift 0,1 --box 6x7", 1), ("find --period 2 --box 6x6 --all", 0)] {
        for number in 1..=2 {
            scratch.write(&number.to_string(), scratch.efil(&format!("{line} --shard {number}/2 --json")).exits(0).out);
        }
        assert_eq!(
            scratch.efil("merge 2 1 --json").exits(code).json(),
            efil(&format!("{line} --json")).exits(code).json()
        );
        scratch.efil("merge 1").refuses("2/2 is missing");
    }
    scratch.write("1", scratch.efil("find --period 1 --box 4x4 --shard 1/2 --json").exits(0).out);
    assert_eq!(scratch.efil("merge 1 --json").exits(0).json()["status"], "found");
}

#[test]
fn bad_requests_name_their_cause() {
    efil("find --period 0 --box 4x4").refuses("the period");
    efil("find --period 9 --box 4x4 --shift 0,5").refuses("too small for the shift");
    efil("find --period 4 --box 6x6 --shift 0,2 --symmetry C2").refuses("breaks the symmetry");
    efil("find --period 2 --box 4x4 --symmetry spiral").refuses("and glide");
    efil("find --period 2 --box 4x4 --grid torus:5x5").refuses("it is the box");
    efil("find --period 2 --box 4x4 --all --count").refuses("cannot be used with");
    efil("find --period 2").refuses("needs a box");
}
