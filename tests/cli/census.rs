use serde_json::{Value, json};

use crate::support::{Scratch, efil};

#[test]
fn census_lists_the_objects_commonest_first() {
    let found = efil("census r-pentomino --json").exits(0).json();
    let glider =
        ["apgcode", "name", "count", "kind", "period", "displacement", "box"].map(|key| &found["objects"][1][key]);
    assert_eq!(json!(glider), json!(["xq4_153", "glider", 6, "spaceship", 4, [1, 1], [3, 3]]));
    assert_eq!((&found["apgcode"], &found["settled"]), (&json!(null), &json!(1103)));
    let wanted = "\
A still life
2 objects, 8 cells.
As a whole it is xs8_rr.

count  name   period  displacement  apgcode
2      block  1       (0,0)         xs4_33

population 4, box 2x2
works in the rules from B/S3a to B1e2-a345678/S012345678
";
    assert_eq!(efil("census 2ob2o$2ob2o!").exits(0).out, wanted);
}

#[test]
fn a_gun_is_one_object() {
    let gun = efil("census gosper-glider-gun --json").exits(0).json();
    assert_eq!(gun["summary"], "A gun: one glider every 30 generations");
    assert_eq!(gun["objects"][0]["emits"], json!([{"apgcode": "xq4_153", "name": "glider", "count": 1}]));
    assert!(efil("census gosper-glider-gun --max-gens 50").exits(3).err.contains("--max-gens"));
}

#[test]
fn trace_tells_the_two_periods_apart() {
    let wanted = "An orthogonal c/2 spaceship of period 4 (lwss)\n\
                  peak 12 at 1, final 9 at 0, lifespan 0, period 2 of the population; \
                  the whole pattern has period 4 from generation 0, and moves by (-2, 0)\n";
    assert_eq!(efil("trace lwss").exits(0).out, wanted);
    let cycle = json!({"start": 0, "period": 96, "displacement": [0, 0]});
    assert_eq!(efil("trace glider --grid torus:8x6 --json").exits(0).json()["cycle"], cycle);
}

#[test]
fn a_census_of_soups_is_lifelibs() {
    for (flags, wanted) in [
        ("--soups 10000", include_str!("../census/b3s23_C1_efil-a_10000.tsv")),
        ("--soups 2000 --symmetry D2_+1", include_str!("../census/b3s23_D2_+1_efil-a_2000.tsv")),
    ] {
        let found = efil(&format!("survey {flags} --seed efil-a --census --json")).exits(0).json();
        let row = |find: &Value| format!("{}\t{}", find["apgcode"].as_str().unwrap(), find["count"]);
        let rows: Vec<String> = found["census"].as_array().unwrap().iter().map(row).collect();
        assert_eq!(rows, wanted.lines().skip(1).collect::<Vec<_>>());
    }
}

#[test]
fn a_census_survives_shards_and_checkpoints() {
    let (scratch, survey) = (Scratch::new(), "survey --soups 300 --seed a --census --symmetry C2_4");
    for number in 1..=2 {
        let shard = format!("{survey} --shard {number}/2 --checkpoint state --json");
        scratch.write(&format!("{number}.json"), scratch.efil(&shard).exits(0).out);
        assert_eq!(scratch.efil(&shard).exits(0).out, scratch.read(&format!("{number}.json")));
    }
    assert_eq!(scratch.efil("merge 1.json 2.json").exits(0).out, scratch.efil(survey).exits(0).out);
    scratch.efil("survey --soups 300 --seed a --symmetry C2_4 --shard 1/2 --checkpoint state").refuses("census");
}

#[test]
fn a_survey_refuses_what_has_no_meaning() {
    efil("survey --soups 9 --seed a --symmetry D3").refuses("D2_+1");
    efil("survey --soups 9 --seed a --symmetry D8_1 --size 8x8").refuses("16x16");
    efil("survey --soups 9 --seed a --replay 9").refuses("no seed 9");
}

#[test]
fn a_survey_takes_every_name_of_a_rule() {
    for (name, rule) in [("LifeHistory", "B3/S23"), ("B36/S23Super:T9,9", "B36/S23:T9,9")] {
        let [named, plain] =
            [name, rule].map(|rule| efil(&format!("survey --box 3x2 --rule {rule} --json")).exits(0).out);
        assert_eq!(named, plain);
    }
}

#[test]
fn a_survey_with_too_many_unsettled_seeds_stops_within_its_memory() {
    let found = efil("survey --box 5x5 --max-gens 5 --memory 20M --threads 2 --json").exits(3).json();
    assert_eq!(found["gave_up"], "memory");
    assert!((1000..30_000).contains(&found["unsettled_seeds"].as_array().unwrap().len()));
}
