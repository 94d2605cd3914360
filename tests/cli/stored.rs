//! What the second release stored: shards, a checkpoint and drawings. `python/tests` opens its pickles.

use std::fs;
use std::path::Path;

use crate::support::Scratch;

/// A folder with copies of these samples.
fn with_samples(names: &[&str]) -> Scratch {
    let (scratch, samples) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/f15fcd1"));
    for name in names {
        fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
        scratch.write(name, fs::read(samples.join(name)).unwrap());
    }
    scratch
}

#[test]
fn old_shards_merge_with_new_ones() {
    for (old, job, key, want) in [
        ("count-1-of-2.json", "count glider --grid torus:7x7 --max-population 8", "count", "\"2301\""),
        ("atlas-1-of-2.json", "atlas --grid torus:5x5", "gardens_of_eden", "25033436"),
    ] {
        let scratch = with_samples(&[old]);
        scratch.write("new.json", scratch.efil(&format!("{job} --shard 2/2 --json")).exits(0).out);
        assert_eq!(scratch.efil(&format!("merge {old} new.json --json")).exits(0).json()[key].to_string(), want);
    }
}

#[test]
fn an_old_atlas_checkpoint_is_taken_up_by_its_own_job_only() {
    let scratch = with_samples(&["atlas/atlas-state-1-of-1.checkpoint"]);
    scratch.efil("atlas --grid torus:5x5 --checkpoint atlas").refuses("the grid");
    // The sample has all of its 2^30 boards still to do.
    let stopped = scratch.efil("atlas --grid torus:6x5 --checkpoint atlas --timeout 0 --json").exits(3).json();
    assert_eq!(stopped["gave_up"], "time");
}

#[test]
fn old_drawings_read_back() {
    for name in ["drawing.gif", "drawing.png", "drawing.svg"] {
        let out = with_samples(&[name]).efil(&format!("run {name} --gens 0")).exits(0).out;
        assert!(out.ends_with("x = 3, y = 3, rule = B36/S23\nb2o$2o$bo!\n"), "{name}: {out}");
    }
}
