//! A small case for each engine, quick enough to run unoptimised on an emulated processor, as `.ci/arm` does.

use fastrand::Rng;
use num_bigint::BigUint;

use crate::backward::{BackOptions, CountOptions, Goal, back, count};
use crate::forward::{Engine, RunOptions, Seeds, SurveyOptions, TraceOptions, run, survey, trace};
use crate::{Budget, Grid, Pattern, format, reference};

/// Each kind of rule has a kernel of its own.
const RULES: [&str; 3] = ["B3/S23", "B36/S125", "B2-a3i/S12-k3"];

fn soup(width: u32, height: u32) -> Pattern {
    Pattern::from_fn(width, height, |x, y| Some(Rng::with_seed(u64::from(y * width + x)).u8(..5) < 2)).unwrap()
}

/// A board with a glider in its top left corner.
fn glider(width: u32, height: u32) -> Pattern {
    Pattern::from_fn(width, height, |x, y| Some([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].contains(&(x, y)))).unwrap()
}

fn empty(width: u32, height: u32) -> Pattern {
    Pattern::from_fn(width, height, |_, _| Some(false)).unwrap()
}

fn on(pattern: Pattern, grid: &str) -> Pattern {
    pattern.with_overrides(None, Some(grid)).unwrap()
}

fn ancestors(pattern: &Pattern, generations: usize) -> BigUint {
    count(pattern, &CountOptions { generations, ..Default::default() }, &Budget::default()).unwrap().count
}

fn assert_runs_like_the_reference(start: &Pattern, engines: &[Engine]) {
    for rule in RULES {
        let start = start.clone().with_rule(rule.parse().unwrap());
        let want = reference::run(&start, 9);
        assert!(!want.same_cells(&start));
        for &engine in engines {
            let got = run(&start, &RunOptions { generations: 9u8.into(), engine }, &Budget::default()).unwrap();
            assert!(got.pattern.same_cells(&want), "{engine:?}, {rule}, {}", start.grid());
        }
    }
}

#[test]
fn tiles_and_hashlife_agree_with_the_reference() {
    assert_runs_like_the_reference(&soup(36, 7), &[Engine::Tiles, Engine::HashLife]);
}

#[test]
fn finite_boards_agree_with_the_reference() {
    assert_runs_like_the_reference(&soup(70, 5).with_grid(Grid::torus(70, 5).unwrap()).unwrap(), &[Engine::Auto]);
    assert_runs_like_the_reference(&on(soup(9, 20), "walled"), &[Engine::Auto]);
}

#[test]
fn a_survey_finds_the_r_pentomino() {
    let found = survey(&Seeds::Box { width: 3, height: 3 }, &SurveyOptions::default(), &Budget::default()).unwrap();
    assert!(found.top.iter().any(|seed| (seed.trace.lifespan, seed.trace.peak_population) == (Some(1103), 319)));
}

#[test]
fn soups_that_run_together_end_as_they_do_alone() {
    let (budget, generations) = (Budget::default(), Some(100));
    let soups = Seeds::Soups { count: 4, width: 16, height: 16, seed: "a".into(), density: 0.5 };
    let found = survey(&soups, &SurveyOptions { generations, ..Default::default() }, &budget).unwrap();
    assert_eq!(found.top.len(), 4);
    for seed in found.top {
        let soup = format::load(&seed.rle, &Default::default()).unwrap();
        let alone = trace(&soup, &TraceOptions { generations, ..Default::default() }, &budget).unwrap();
        assert_eq!(seed.trace, alone);
    }
}

// The counts below are those of a plain transfer matrix, or of trying every board.

#[test]
fn parents_on_a_torus_are_counted() {
    assert_eq!(ancestors(&on(glider(5, 6), "torus"), 1), 2056u32.into());
    // This count takes several primes.
    assert_eq!(
        ancestors(&on(empty(3, 30), "torus"), 1) % 4_000_000_000_000_000_000u64,
        2_468_631_305_380_286_114u64.into()
    );
}

#[test]
fn parents_between_walls_are_counted() {
    assert_eq!(ancestors(&on(glider(6, 6), "walled"), 1), 4778u32.into());
    assert_eq!(ancestors(&on(empty(4, 24), "walled"), 1), 7_139_584_042_071_575u64.into());
}

#[test]
fn grandparents_are_counted() {
    assert_eq!(ancestors(&on(empty(4, 4), "torus"), 2), 24_732u32.into());
}

#[test]
fn parents_that_are_found_or_drawn_step_to_their_child() {
    let child = on(glider(6, 6), "torus");
    for (goal, number) in [(Goal::One, 1), (Goal::Random(3), 3)] {
        let found = back(&child, &BackOptions { goal, ..Default::default() }, &Budget::default()).unwrap().ancestors;
        assert_eq!(found.len(), number);
        assert!(found.iter().all(|parent| reference::run(&parent.pattern, 1).same_cells(&child)));
    }
}
