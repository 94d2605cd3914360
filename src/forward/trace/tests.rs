use fastrand::Rng;

use super::*;
use crate::Symmetry;
use crate::forward::ships::Escaped;
use crate::forward::tiles::Tiles;
use crate::pattern::{Cells, Point, Rect};
use crate::{Grid, Limit, Rule, format, reference};

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
const PENTADECATHLON: &str = "2bo4bo$2ob4ob2o$2bo4bo!";
const FIGURE_EIGHT: &str = "3o$3o$3o$3b3o$3b3o$3b3o!";
const LOAFER: &str = "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!";
const LIGHTWEIGHT: &str = "bo2bo$o$o3bo$4o!";
const QUEEN_BEE_SHUTTLE: &str = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!";

fn load(text: &str) -> Pattern {
    format::load(text, &Default::default()).unwrap()
}

fn on_plane(cells: Cells) -> Pattern {
    Pattern::new(cells, &Point::default(), Rect::default())
}

fn together(parts: &[(&str, i64, i64)]) -> Pattern {
    let moved = |&(text, dx, dy)| load(text).live_cells().unwrap().into_iter().map(move |(x, y)| (x + dx, y + dy));
    on_plane(parts.iter().flat_map(moved).collect())
}

fn until(generations: Option<u64>) -> TraceOptions {
    TraceOptions { generations, ..Default::default() }
}

fn settled(pattern: &Pattern) -> Trace {
    trace(pattern, &until(None), &Budget::default()).unwrap()
}

/// The populations of generations 0 to `last`, by running each one.
fn series(pattern: &Pattern, last: u64) -> Vec<u64> {
    let (budget, cells) = (Budget::default(), pattern.cells().unwrap());
    let mut populations = vec![cells.population(); last as usize + 1];
    if pattern.grid().is_plane() {
        Tiles::new(&cells, &pattern.rule(), &budget).unwrap().advance_counting(&mut populations[1..], &budget)
    } else {
        crate::forward::dense::Dense::new(pattern, &budget).unwrap().advance_counting(&mut populations[1..], &budget)
    }
    .unwrap();
    populations
}

fn figures(populations: &[u64]) -> Trace {
    Fate::ending(populations).trace()
}

/// Holds a lifespan and period to their definitions, over `beyond` more generations.
#[track_caller]
fn confirm(pattern: &Pattern, found: &Trace, beyond: u64) {
    let (lifespan, period) = (found.lifespan.unwrap() as usize, found.period.unwrap() as usize);
    let populations = series(pattern, (lifespan + 2 * period) as u64 + beyond);
    let repeats = |from: usize, lag: usize| populations[from..].windows(lag + 1).all(|run| run[0] == run[lag]);
    assert!(repeats(lifespan, period) && (1..period).all(|lag| !repeats(lifespan, lag)), "{found}");
    assert!(lifespan == 0 || !repeats(lifespan - 1, period), "{found}");
    let end =
        Trace { final_generation: lifespan as u64, final_population: populations[lifespan], ..figures(&populations) };
    assert_eq!(Trace { lifespan: None, period: None, cycle: None, settled: None, summary: None, ..*found }, end);
}

#[test]
fn methuselahs_have_their_published_lifespans() {
    let lidka = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!";
    for (text, lifespan, peak) in [("b2o$2o$bo!", 1103, 319), ("bo$3bo$2o2b3o!", 5206, 1057), (lidka, 29055, 2495)] {
        let found = settled(&load(text));
        assert_eq!((found.lifespan, found.peak_population, found.gave_up), (Some(lifespan), peak, None));
    }
}

#[test]
fn the_peak_may_come_after_the_lifespan() {
    for (text, generation, population) in [("pulsar", 2, 72), ("lwss", 1, 12), ("10o!", 3, 40)] {
        let found = settled(&load(text));
        assert_eq!((found.peak_generation, found.peak_population), (Some(generation), population), "{text}");
    }
}

#[test]
fn the_period_is_the_populations() {
    let both = [(PENTADECATHLON, 0, 0), (FIGURE_EIGHT, 30, 0), (LOAFER, -30, 0), (GLIDER, 0, 30)];
    let alone = [(GLIDER, 1), (BLOCK, 1), ("3o!", 1), (LIGHTWEIGHT, 2), (LOAFER, 7), (QUEEN_BEE_SHUTTLE, 15)];
    let patterns = alone.map(|(text, period)| (load(text), period));
    for (pattern, period) in patterns.into_iter().chain([(together(&both), 840), (on_plane(Cells::default()), 1)]) {
        let found = settled(&pattern);
        assert_eq!((found.lifespan, found.period), (Some(0), Some(period)));
        confirm(&pattern, &found, 100);
    }
}

#[test]
fn a_ship_on_a_torus_settles_without_going_round() {
    let found = settled(&load(GLIDER).with_grid(Grid::torus(200, 201).unwrap()).unwrap());
    assert_eq!((found.lifespan, found.period), (Some(0), Some(1)));
}

#[test]
fn the_cycle_is_the_whole_patterns() {
    let on = |text, grid: &str| load(text).with_overrides(None, Some(grid)).unwrap();
    let cycle = |start, period, displacement| Some(Cycle { start, period, displacement });
    for (pattern, wanted) in [
        (load(LIGHTWEIGHT), cycle(0, 4, (-2, 0))),
        (load(QUEEN_BEE_SHUTTLE), cycle(0, 30, (0, 0))),
        (load("diehard"), cycle(130, 1, (0, 0))),
        // The population is 4 from the start.
        (load("4o!"), cycle(2, 1, (0, 0))),
        (together(&[(PENTADECATHLON, 0, 0), (FIGURE_EIGHT, 30, 0), ("3o!", 0, 30)]), cycle(0, 120, (0, 0))),
        (together(&[(GLIDER, 0, 0), (GLIDER, 1 << 40, 0)]), cycle(0, 4, (1, 1))),
        (together(&[(GLIDER, 0, 0), (BLOCK, -20, 0)]), None),
        (on(GLIDER, "torus:8x6"), cycle(0, 96, (0, 0))),
        (on(GLIDER, "torus:200x201"), cycle(0, 4 * 200 * 201, (0, 0))),
        (on(GLIDER, "T0,7"), cycle(0, 28, (7, 0))),
        // Each takes the other's place half way round.
        (on("bo$2bo$3o4$7bo$8bo$6b3o!", "torus:12x12"), cycle(0, 24, (0, 0))),
    ] {
        assert_eq!(settled(&pattern).cycle, wanted, "{}", pattern.to_rle().unwrap());
    }
}

#[test]
fn cycles_are_those_of_the_plain_step_under_any_rule_and_on_any_grid() {
    let (mut random, mut compared) = (Rng::with_seed(4), [0; 2]);
    let options = TraceOptions { max_generations: Some(1000), max_population: Some(200), ..Default::default() };
    for kind in (0..2).cycle().take(300) {
        let mut pattern = on_plane(reference::soup(&mut random, 5, 5, 0.45));
        pattern = pattern.with_rule(reference::random_rule(&mut random));
        if kind == 1 {
            pattern = pattern.with_grid(reference::random_grid(&mut random, 7, 6)).unwrap();
        }
        let found = trace(&pattern, &options, &Budget::default()).unwrap().cycle;
        let Some(found) = found.filter(|cycle| cycle.start + cycle.period < 200) else { continue };
        let (mut cells, mut seen) = (pattern.cells_on_board().unwrap(), std::collections::HashMap::new());
        let wanted = (0..).find_map(|now| {
            let Rect { x, y, .. } = cells.bounds().filter(|_| kind == 0).unwrap_or_default();
            let earlier = seen.insert(cells.clone().translated(-x, -y), (now, x, y));
            cells = reference::step(&cells, &pattern.rule(), &pattern.grid(), 1);
            earlier.map(|(start, left, top)| Cycle { start, period: now - start, displacement: (x - left, y - top) })
        });
        assert_eq!(Some(found), wanted, "{}", pattern.to_rle().unwrap());
        compared[kind] += 1;
    }
    assert!(compared[0] > 40 && compared[1] > 80, "{compared:?}");
}

#[test]
fn an_island_may_have_a_period_far_longer_than_the_window() {
    // Under this rule a 2 x 4n bar of blocks is an oscillator, and its period depends erratically on n.
    let bar = |length: i64, y: i64| Rect { x: 0, y, width: 4 * length, height: 2 }.cells();
    let pattern = on_plane(bar(14, 0).chain(bar(5, 200)).collect()).with_rule("B36/S125".parse().unwrap());
    let found = settled(&pattern);
    assert_eq!(found.cycle, Some(Cycle { start: 0, period: 32766 * 31, displacement: (0, 0) }), "{found}");
}

#[test]
fn a_long_calm_before_a_collision_is_not_settling() {
    let glider_and_block = together(&[(GLIDER, 0, 0), (BLOCK, 3000, 3000)]);
    let head_on = together(&[(GLIDER, 0, 0), ("3o$o$bo!", 4000, 4001)]);
    let overtaking = together(&[(LOAFER, 0, 0), (LIGHTWEIGHT, 2500, 2)]);
    for pattern in [glider_and_block, head_on, overtaking] {
        let found = settled(&pattern);
        assert!(found.lifespan > Some(5000), "{found}");
        confirm(&pattern, &found, 500);
    }
    let near_miss = together(&[(GLIDER, 0, 0), (BLOCK, 1_000_000_020, 1_000_000_000)]);
    assert_eq!(settled(&near_miss).lifespan, Some(0));
    let far_hit = settled(&together(&[(GLIDER, 0, 0), (BLOCK, 1_000_000_000, 1_000_000_000)]));
    assert_eq!((far_hit.lifespan, far_hit.gave_up, far_hit.final_generation), (None, Some(Limit::Reach), 100_000));
}

#[test]
fn lifespans_hold_for_soups_under_any_rule_and_on_any_grid() {
    let (mut random, mut count) = (Rng::with_seed(1), [0; 3]);
    let options = TraceOptions { max_generations: Some(3000), max_population: Some(600), ..Default::default() };
    for kind in (0..3).cycle().take(240) {
        let mut pattern = on_plane(reference::soup(&mut random, 9, 8, 0.45));
        if kind > 0 {
            pattern = pattern.with_rule(reference::random_rule(&mut random));
        }
        if kind == 2 {
            pattern = pattern.with_grid(reference::random_grid(&mut random, 10, 9)).unwrap();
        }
        let found = trace(&pattern, &options, &Budget::default()).unwrap();
        if found.gave_up.is_none() {
            confirm(&pattern, &found, 1000);
            count[kind] += 1;
        }
    }
    assert!(count[0] > 70 && count[1] > 15 && count[2] > 25, "{count:?}");
}

#[test]
fn short_cuts_give_every_generations_population() {
    let mut random = Rng::with_seed(2);
    for round in 0..30 {
        let grid = if round % 3 == 0 { Grid::torus(12, 11).unwrap() } else { Grid::PLANE };
        let pattern = on_plane(reference::soup(&mut random, 8, 8, 0.4)).with_grid(grid).unwrap();
        let last = if round < 3 { round } else { random.u64(..4000) };
        let (wanted, mut seen, budget) = (series(&pattern, last), Vec::new(), Budget::default());
        let observe = |generation, population| {
            seen.push((generation, population));
            Ok(())
        };
        assert_eq!(trace_with(&pattern, &until(Some(last)), &budget, observe).unwrap(), figures(&wanted));
        assert_eq!(trace(&pattern, &until(Some(last)), &budget).unwrap(), figures(&wanted));
        assert_eq!(seen, (0..).zip(wanted).collect::<Vec<_>>());
    }
}

#[test]
fn ships_that_fly_alone_still_meet_what_is_in_their_way() {
    let mut random = Rng::with_seed(3);
    for round in 0..40 {
        // Ships all round, headed anywhere, and in the middle something that may grow at the speed of light.
        let (rule, ship) = [("B3/S23", GLIDER), ("B3/S23", LIGHTWEIGHT), ("B2/S", "bo$o$o$bo!")][round % 3];
        let mut cells: Vec<_> = reference::soup(&mut random, 6, 6, 0.5).iter().collect();
        for _ in 0..12 {
            let (turn, dx, dy) =
                (Symmetry::all().nth(random.usize(..8)).unwrap(), random.i64(-250..250), random.i64(-250..250));
            cells.extend(load(ship).live_cells().unwrap().into_iter().map(|(x, y)| turn.apply(x + dx, y + dy)));
        }
        let pattern = on_plane(cells.into_iter().collect()).with_rule(rule.parse().unwrap());
        let (last, mut seen) = (if round % 3 == 2 { 300 } else { 1500 }, Vec::new());
        let observe = |_, population| {
            seen.push(population);
            Ok(())
        };
        trace_with(&pattern, &until(Some(last)), &Budget::default(), observe).unwrap();
        assert!(seen == series(&pattern, last), "round {round}");
    }
}

#[test]
fn streams_that_are_off_the_plane_still_meet_what_is_in_their_way() {
    const GUN: &str = "gosper-glider-gun";
    let mirrored_gun = load(GUN).transformed(Symmetry::FLIP_Y).unwrap().to_rle().unwrap();
    let cases = [
        vec![(GUN, 0, 0)],
        vec![("simkin-glider-gun", 0, 0)],
        // Side by side, and crossing.
        vec![(GUN, 0, 0), (GUN, 47, -3), (&mirrored_gun, -40, 300)],
        // A block far down the lane.
        vec![(GUN, 0, 0), (BLOCK, 1514, 1500)],
        // A ship that is faster than the stream crosses it from behind, and one that is slower from the side.
        vec![(GUN, 0, 0), ("o2bo$4bo$o3bo$b4o!", -2700, 700)],
        vec![(GUN, 0, 0), (LOAFER, 1900, 900)],
        // The gun is shot, and its stream flies on.
        vec![(GUN, 0, 0), (GLIDER, -1200, -1215)],
    ];
    for (number, parts) in cases.iter().enumerate() {
        let (pattern, mut seen) = (together(parts), Vec::new());
        let observe = |_, population| {
            seen.push(population);
            Ok(())
        };
        trace_with(&pattern, &until(Some(9000)), &Budget::default(), observe).unwrap();
        assert!(seen == series(&pattern, 9000), "case {number}");
    }
    let shot = together(&cases[6]);
    confirm(&shot, &settled(&shot), 100);
}

#[test]
fn a_stream_is_kept_off_the_plane() {
    let (gun, budget) = (load("gosper-glider-gun").cells().unwrap().into_owned(), Budget::default());
    let (mut tiles, mut escaped) = (Tiles::new(&gun, &Rule::LIFE, &budget).unwrap(), Escaped::new(&Rule::LIFE));
    while let now @ ..60_000 = tiles.generation() {
        let safe = escaped.review(&mut tiles, now, &budget).unwrap().min(60_000 - now);
        tiles.advance_counting(&mut vec![0; safe as usize], &budget).unwrap();
    }
    assert_eq!(tiles.population() + 5 * escaped.len() as u64, 36 + 5 * 60_000 / 30);
    assert!(tiles.population() < 400, "{}", tiles.population());
}

#[test]
fn a_tree_that_is_too_large_to_expand_is_traced() {
    let far = |text| load(text).union(&load(text).translated(crate::BigInt::from(1) << 80, 0).unwrap()).unwrap();
    let found = trace(&far("r-pentomino"), &until(Some(200)), &Budget::default()).unwrap();
    let doubled: Vec<u64> = series(&load("r-pentomino"), 200).iter().map(|population| 2 * population).collect();
    assert_eq!(found, figures(&doubled));
    for text in [LIGHTWEIGHT, "4o!", "diehard"] {
        let (found, alone) = (settled(&far(text)), settled(&load(text)));
        assert_eq!((found.lifespan, found.period, found.cycle), (alone.lifespan, alone.period, alone.cycle), "{text}");
    }
}

#[test]
fn a_settled_pattern_goes_any_distance() {
    let pattern = together(&[(PENTADECATHLON, 0, 0), (LIGHTWEIGHT, -30, 0)]);
    let found = trace(&pattern, &until(Some(u64::MAX)), &Budget::default()).unwrap();
    let populations = series(&pattern, 30);
    assert_eq!(found.final_population, populations[(u64::MAX % 30) as usize]);
    assert_eq!((found.final_generation, found.peak_generation), (u64::MAX, figures(&populations).peak_generation));
}

#[test]
fn growth_ends_at_a_limit_with_what_is_known() {
    let pattern = load("2o!").with_rule("B12/S1".parse::<Rule>().unwrap());
    let options = TraceOptions { max_population: Some(20), ..Default::default() };
    let found = trace(&load("b2o$2o$bo!"), &options, &Budget::default()).unwrap();
    assert!(found.gave_up == Some(Limit::Reach) && found.lifespan.is_none() && found.final_population > 20);
    let found = trace(&pattern, &until(Some(1 << 40)), &Budget::default().with_memory(30_000)).unwrap();
    assert_eq!(found, Trace { gave_up: Some(Limit::Memory), ..figures(&series(&pattern, found.final_generation)) });
}

const SWITCH_ENGINE: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";

/// Holds growth to its definition, over `beyond` more generations.
#[track_caller]
fn confirm_growth(pattern: &Pattern, Growth { start, period, cells, .. }: Growth, beyond: u64) {
    let (populations, start, period) = (series(pattern, start + 2 * period + beyond), start as usize, period as usize);
    let holds = |from: usize, lag: usize| {
        populations[from..].windows(2 * lag + 1).all(|run| run[0] + run[2 * lag] == 2 * run[lag])
    };
    assert!(holds(start, period) && (1..period).all(|lag| !holds(start, lag)), "{}", pattern.to_rle().unwrap());
    assert!(start == 0 || !holds(start - 1, period));
    assert_eq!(populations[start + period] - populations[start], cells);
}

#[test]
fn guns_and_puffers_are_proved_to_grow() {
    let mirrored = load("gosper-glider-gun").transformed(Symmetry::FLIP_Y).unwrap().to_rle().unwrap();
    for (pattern, period, cells, line) in [
        (load("gosper-glider-gun"), 30, 5, "A gun: one glider every 30 generations"),
        (load("simkin-glider-gun"), 120, 5, "A gun: one glider every 120 generations"),
        (load(SWITCH_ENGINE), 144, 16, ": 8 blocks every 288 generations"),
        (
            together(&[("gosper-glider-gun", 0, 0), (&mirrored, 0, -40)]),
            30,
            10,
            "from 2 guns: 10 more cells every 30 generations",
        ),
        (
            together(&[("gosper-glider-gun", 0, 0), (BLOCK, 1_000_040, 1_000_000), (LIGHTWEIGHT, -50, 0)]),
            30,
            5,
            "every 30 generations",
        ),
    ] {
        let found = settled(&pattern);
        let growth = found.growth.unwrap();
        assert_eq!((growth.period, growth.cells, growth.proved, found.gave_up), (period, cells, true, None), "{found}");
        assert!(found.summary.as_ref().unwrap().ends_with(line), "{found}");
        confirm_growth(&pattern, growth, 8000);
    }
}

#[test]
fn growth_that_will_be_disturbed_is_only_observed() {
    let (gun, options) = ("gosper-glider-gun", TraceOptions { max_generations: Some(3000), ..Default::default() });
    let mirrored = load(gun).transformed(Symmetry::FLIP_X).unwrap().to_rle().unwrap();
    for other in [
        (BLOCK, 1_000_014, 1_000_000),
        (&*mirrored, 1_000_000, 0),
        (GLIDER, -1_000_000, -1_000_015),
        (LIGHTWEIGHT, 1_000_000, 10_000),
    ] {
        let found = trace(&together(&[(gun, 0, 0), other]), &options, &Budget::default()).unwrap();
        assert_eq!((found.growth.map(|growth| growth.proved), found.gave_up), (Some(false), None), "{other:?}");
        assert!(found.summary.unwrap().contains("not proved"));
    }
}

#[test]
fn a_proof_of_growth_holds_whatever_flies_about() {
    let (mut random, mut proved, budget) = (Rng::with_seed(5), 0, Budget::default());
    let options = TraceOptions { max_generations: Some(1500), ..Default::default() };
    for _ in 0..40 {
        // These are far enough away to meet only after the proof has been tried.
        let mut cells: Vec<_> = load("gosper-glider-gun").live_cells().unwrap();
        for text in [BLOCK, GLIDER, LIGHTWEIGHT, "gosper-glider-gun"] {
            let (turn, along) = (Symmetry::all().nth(random.usize(..8)).unwrap(), random.i64(400..900));
            let (dx, dy) = [(along + random.i64(0..40), along), (along, random.i64(-900..900))][random.usize(..2)];
            let placed = load(text)
                .live_cells()
                .unwrap()
                .into_iter()
                .map(|(x, y)| turn.apply(x, y))
                .map(|(x, y)| (x + dx, y + dy));
            cells.extend(placed.take(if random.bool() { usize::MAX } else { 0 }));
        }
        let pattern = on_plane(cells.into_iter().collect());
        if let Some(growth) = trace(&pattern, &options, &budget).unwrap().growth.filter(|growth| growth.proved) {
            confirm_growth(&pattern, growth, 6000);
            proved += 1;
        }
    }
    assert!((8..36).contains(&proved), "{proved}");
}

#[test]
fn proved_growth_goes_any_distance() {
    let (gun, budget) = (load("gosper-glider-gun"), Budget::default());
    let (found, near) = (trace(&gun, &until(Some(3 * 10u64.pow(18))), &budget).unwrap(), figures(&series(&gun, 3000)));
    let (laps, peak) = (10u64.pow(17) - 100, near.peak_generation.unwrap());
    assert_eq!(found.final_population, near.final_population + 5 * laps);
    assert_eq!(
        (found.peak_generation, found.peak_population),
        (Some(peak + 30 * laps), near.peak_population + 5 * laps)
    );
    let engine = load(SWITCH_ENGINE);
    assert_eq!(trace(&engine, &until(Some(200_000)), &budget).unwrap(), figures(&series(&engine, 200_000)));
}

#[test]
fn growth_that_is_not_linear_gets_advice_that_can_help() {
    let options = TraceOptions { max_population: Some(50_000), ..Default::default() };
    let found =
        trace(&load("r-pentomino").with_rule("B23/S23".parse().unwrap()), &options, &Budget::default()).unwrap();
    assert_eq!((found.growth, found.gave_up), (None, Some(Limit::Reach)));
    assert!(found.known().contains("given generation") && !found.known().contains("raise"), "{found}");
}

#[test]
fn the_cells_may_settle_after_the_population() {
    let found = settled(&load("78o!"));
    assert_eq!((found.lifespan, found.settled, found.cycle), (Some(601), Some(602), None));
    assert_eq!(settled(&load("r-pentomino")).settled, Some(1103));
    // The population is 4 from the start.
    assert_eq!(settled(&together(&[("4o!", 0, 0), (GLIDER, 20, 20)])).settled, Some(2));
}

#[test]
fn the_first_line_is_plain() {
    for (text, line) in [
        ("blinker", "An oscillator of period 2 (blinker)"),
        ("block", "A still life (block)"),
        ("glider", "A diagonal c/4 spaceship of period 4 (glider)"),
        ("weekender", "An orthogonal 2c/7 spaceship of period 7 (weekender)"),
        ("diehard", "Dies out at generation 130"),
        ("4o!", "Settles at generation 2 into a still life (beehive)"),
        ("r-pentomino", "Settles at generation 1103"),
        ("b!", "Empty"),
    ] {
        assert_eq!(settled(&load(text)).summary.unwrap(), line);
    }
}
