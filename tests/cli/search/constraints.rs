//! `efil back` under constraints, `--forced` and `--clues`.

use crate::support::{Scratch, efil};

fn listed(scratch: &Scratch, flags: &str) -> usize {
    scratch.efil(&format!("back {flags} --all --json")).json()["ancestors"].as_array().unwrap().len()
}

#[test]
fn a_constraint_that_cannot_apply_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    scratch.write("odd.txt", "???\n?O?\n???\n");
    scratch.write("lopsided.txt", "O.\n??\n");
    scratch.write("wide.txt", "??O???\n??????\n");
    scratch.efil("back beehive --symmetry C4").refuses("needs a square region");
    scratch.efil("back block --symmetry D2").refuses("left-right");
    scratch.efil("back block --given odd.txt").refuses("3x3, cannot be centred on the pattern's box, 2x2");
    scratch.efil("back block --given wide.txt --all").refuses("does not fit the 4x4 region");
    scratch.efil("back block --given wide.txt --grid torus:4x4").refuses("does not fit the 4x4 region");
    scratch.efil("back block --given lopsided.txt --symmetry D2|").refuses("row 1, column 1 and in row 1, column 2");
    scratch.efil("back block --forced -o map.gif").refuses(".png or .svg");
}

#[test]
fn none_under_constraints_says_so() {
    let note = efil("back block --max-population 2").exits(1).err;
    assert!(note.contains("no parent that meets the constraints") && !note.contains("Eden"), "{note}");
    assert!(efil("back block --max-population 2 --forced --json").exits(1).json()["forced"].is_null());
}

#[test]
fn a_near_miss_meets_the_constraints() {
    let miss = efil("back block --max-population 2 --closest --json").exits(0).json();
    assert_eq!((&miss["ancestors"][0]["mismatches"], &miss["optimal"]), (&4.into(), &true.into()));
}

#[test]
fn the_sparsest_parents_of_a_block_are_its_four_corners() {
    assert_eq!(listed(&Scratch::new(), "block --fewest"), 4);
    assert_eq!(efil("back block --fewest --forced").exits(0).out, "....\n.??.\n.??.\n....\n");
}

#[test]
fn forced_cells_are_saved_as_text_or_a_picture() {
    let scratch = Scratch::new();
    scratch.write("given.txt", "O.\n??\n");
    for name in ["map.txt", "map.svg", "map.png"] {
        scratch.efil(&format!("back block --max-population 3 --given given.txt --forced -o {name}")).exits(0);
    }
    assert_eq!(scratch.read("map.txt"), "....\n.O..\n.OO.\n....\n");
    assert!(scratch.read("map.svg").starts_with("<svg") && scratch.path("map.png").exists());
}

#[test]
fn a_printed_puzzle_has_one_solution_and_varies_with_its_seed() {
    let scratch = Scratch::new();
    for question in ["glider", "glider --grid torus:6x6", "blinker --window --gens 2", "block --grid T4,0 --margin 2"] {
        let puzzle = |seed: u8| scratch.efil(&format!("back {question} --clues --seed {seed}")).exits(0).out;
        scratch.write("puzzle.txt", puzzle(1));
        assert_eq!(listed(&scratch, &format!("{question} --given puzzle.txt")), 1);
        assert!(puzzle(1) == scratch.read("puzzle.txt") && puzzle(1) != puzzle(2));
    }
}
