use serde_json::json;

use crate::support::efil;

#[test]
fn census_lists_the_objects_commonest_first() {
    let found = efil("census r-pentomino --json").exits(0).json();
    let glider = json!({"apgcode": "xq4_153", "name": "glider", "count": 6, "period": 4, "displacement": [1, 1]});
    assert_eq!((&found["objects"][1], &found["apgcode"], &found["lifespan"]), (&glider, &json!(null), &json!(1103)));
    let wanted = "\
Settles at generation 0: 2 objects, 8 cells.
As a whole it is xs8_rr.

count  name   period  displacement  apgcode
2      block  1       (0,0)         xs4_33
";
    assert_eq!(efil("census 2ob2o$2ob2o!").exits(0).out, wanted);
}

#[test]
fn census_says_what_it_cannot_answer() {
    let gun = efil("census gosper-glider-gun --max-gens 3000 --json").exits(3);
    assert!(gun.err.contains("--max-gens"), "{}", gun.err);
    assert_eq!((&gun.json()["gave_up"], &gun.json()["objects"][0]["name"]), (&json!("reach"), &json!("glider")));
    efil("census glider --grid torus:8x8").refuses("separation is not defined");
}

#[test]
fn trace_tells_the_two_periods_apart() {
    let wanted = "peak 9 at 0, final 9 at 0, lifespan 0, period 2 of the population; \
                  the whole pattern has period 4 from generation 0, and moves by (-2, 0)\n";
    assert_eq!(efil("trace lwss").exits(0).out, wanted);
    let cycle = json!({"start": 0, "period": 96, "displacement": [0, 0]});
    assert_eq!(efil("trace glider --grid torus:8x6 --json").exits(0).json()["cycle"], cycle);
}
