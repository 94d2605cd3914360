use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use num_bigint::BigInt;

use super::*;
use crate::pattern::{Cells, Point, Rect};
use crate::{Grid, Limit, Rule, reference};

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Tiles, Engine::HashLife];
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn pattern(cells: Cells) -> Pattern {
    Pattern::new(cells, &Point::default(), Rect::default())
}

fn soup(random: &mut Rng, side: i64) -> Pattern {
    let (width, height) = (random.i64(1..=side), random.i64(1..=side));
    let origin = (BigInt::from(random.i64(-99..99)) << random.u8(..90), random.i64(-99..99).into());
    Pattern::new(reference::soup(random, width, height, 0.4), &origin, Rect::sized(width, height))
        .at_generation(random.u8(..).into())
}

fn after(pattern: &Pattern, generations: impl Into<BigUint>, engine: Engine, budget: &Budget) -> Result<Pattern> {
    Ok(run(pattern, &RunOptions { generations: generations.into(), engine }, budget)?.pattern)
}

#[track_caller]
fn assert_same(got: &Pattern, want: &Pattern) {
    assert!(got.same_cells(want), "{} at generation {}", want.rule(), want.generation());
    assert_eq!((got.generation(), got.rule()), (want.generation(), want.rule()));
    assert_eq!(got.bounds().as_ref().unwrap_or(got.frame()), got.frame());
}

#[test]
fn every_engine_agrees_with_the_reference() {
    let mut random = Rng::with_seed(1);
    for _ in 0..40 {
        let (start, generations) =
            (soup(&mut random, 30).with_rule(reference::random_rule(&mut random)), random.u64(..20));
        let want = reference::run(&start, generations);
        for start in [start.with_tree(start.tree().into_owned()), start] {
            for engine in ENGINES {
                assert_same(&after(&start, generations, engine, &Budget::default()).unwrap(), &want);
            }
        }
    }
}

#[test]
fn the_engines_agree_on_long_runs_and_in_tight_memory() {
    let mut random = Rng::with_seed(2);
    for case in 0..24 {
        let (rule, generations, memory) = match case % 3 {
            0 => (reference::random_rule(&mut random), random.u64(200..260), 900 << 10),
            1 => ("B36/S23".parse().unwrap(), random.u64(..3000), 300 << 10),
            _ => (Rule::LIFE, random.u64(..20_000), 300 << 10),
        };
        let start = soup(&mut random, 100).with_rule(rule);
        let want = after(&start, generations, Engine::Tiles, &Budget::default()).unwrap();
        let ample = Budget::default().with_threads(1 + case % 2);
        for budget in [ample.clone(), ample.with_memory(memory)] {
            for engine in [Engine::Auto, Engine::HashLife] {
                assert_same(&after(&start, generations, engine, &budget).unwrap(), &want);
            }
        }
    }
}

#[test]
fn a_glider_is_found_at_any_distance() {
    let glider = pattern(GLIDER.into_iter().collect());
    for distance in [BigUint::from(10u8).pow(30), BigUint::from(3u8).pow(999), BigUint::from(1u8) << 4094] {
        for engine in [Engine::Auto, Engine::HashLife] {
            let there = BigInt::from(distance.clone());
            let want = glider.with_cells(GLIDER.into_iter().collect(), &(there.clone(), there));
            assert_same(
                &after(&glider, &distance * 4u8, engine, &Budget::default()).unwrap(),
                &want.at_generation(&distance * 4u8),
            );
        }
    }
}

#[test]
fn a_blinker_keeps_its_phase_for_ever_on_every_engine() {
    let blinker = pattern((0..3).map(|x| (x, 0)).collect());
    for (engine, extra) in ENGINES.into_iter().flat_map(|engine| [(engine, 0), (engine, 1)]) {
        let generations = (1u128 << 100) + u128::from(extra);
        let want = reference::run(&blinker, extra).at_generation(generations.into());
        assert_same(&after(&blinker, generations, engine, &Budget::default()).unwrap(), &want);
    }
}

#[test]
fn auto_turns_to_hashlife_for_what_tiles_cannot_hold() {
    let fleet = pattern((0..2500).flat_map(|i| GLIDER.map(|(x, y)| (x + i % 50 * 64, y + i / 50 * 64))).collect());
    let tight = Budget::default().with_memory(1300 << 10);
    assert_eq!(after(&fleet, 400u32, Engine::Tiles, &tight).unwrap_err().limit(), Some(Limit::Memory));
    assert_same(
        &after(&fleet, 400u32, Engine::Auto, &tight).unwrap(),
        &after(&fleet, 400u32, Engine::Tiles, &Budget::default()).unwrap(),
    );
}

#[test]
fn giving_up_says_how_far_the_run_came() {
    let explosion = soup(&mut Rng::with_seed(3), 20).with_rule("B2/S".parse().unwrap());
    for engine in ENGINES {
        let error = after(&explosion, 1u64 << 40, engine, &Budget::default().with_memory(200 << 10)).unwrap_err();
        assert_eq!(error.limit(), Some(Limit::Memory));
        assert!(error.to_string().contains("reached generation"), "{error}");

        let (handle, reports) = (Budget::default(), Arc::new(AtomicU64::new(0)));
        let budget = handle.clone().with_progress(move |_| {
            if reports.fetch_add(1, Ordering::Relaxed) == 10 {
                handle.cancel();
            }
        });
        let error = after(&explosion, 1u64 << 40, engine, &budget).unwrap_err();
        assert_eq!(error.limit(), Some(Limit::Interrupted));
        assert!(error.to_string().contains("where the population is"), "{error}");
    }
}

#[test]
fn bounded_grids_run_on_all_but_hashlife() {
    let start = pattern(GLIDER.into_iter().collect()).with_grid(Grid::torus(7, 5).unwrap()).unwrap();
    for engine in [Engine::Auto, Engine::Tiles] {
        let end = after(&start, 30u8, engine, &Budget::default()).unwrap();
        assert!(end.same_cells(&reference::run(&start, 30)));
    }
    assert!(after(&start, 30u8, Engine::HashLife, &Budget::default()).unwrap_err().to_string().contains("plane"));
}
