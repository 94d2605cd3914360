//! Surveys that earlier releases stored. Each must end as the same survey does when it is run afresh.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Scratch;

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/f15fcd1").join(name)
}

#[test]
fn a_stored_shard_merges_with_a_new_one() {
    for (name, other, job) in [
        ("census-1", 2, "--soups 2000 --seed kept --census --symmetry D2_+1"),
        // The row of ten peaks after its lifespan.
        ("peaks-2", 1, "--box 10x1 --top 3"),
        ("final-2", 1, "--box 10x1 --top 90 --rank final --census"),
        ("c2-1", 2, "--soups 4 --seed l_abc --symmetry C2_2 --gens 50 --top 1"),
    ] {
        let scratch = Scratch::new();
        scratch.write("old.json", fs::read(released(&format!("{name}-of-2.json"))).unwrap());
        scratch.write("new.json", scratch.efil(&format!("survey {job} --shard {other}/2 --json")).exits(0).out);
        let whole = scratch.efil(&format!("survey {job} --json")).exits(0).out;
        assert_eq!(scratch.efil("merge old.json new.json --json").exits(0).out, whole, "{job}");
    }
}

#[test]
fn a_stored_checkpoint_resumes() {
    for (name, job) in
        [("census", "--soups 20000 --seed kept --census --top 3"), ("rows", "--box 6x1 --rank final --csv rows.csv")]
    {
        let scratch = Scratch::new();
        fs::create_dir(scratch.path("saved")).unwrap();
        for file in fs::read_dir(released(name)).unwrap().map(Result::unwrap) {
            fs::write(scratch.path("saved").join(file.file_name()), fs::read(file.path()).unwrap()).unwrap();
        }
        let result = |flags| {
            (scratch.efil(&format!("survey {job} {flags}")).exits(0).out, fs::read(scratch.path("rows.csv")).ok())
        };
        assert_eq!(result("--json --checkpoint saved"), result("--json"), "{job}");
    }
}
