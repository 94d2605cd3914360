use std::f64::consts::LOG10_2;
use std::time::Duration;

use fastrand::Rng;

use super::draw::{Draw, draw_by_tiles};
use super::statistics::Interval;
use super::tiled::TileSweeps;
use super::whole::WholeSweeps;
use super::{Estimate, EstimateOptions, EstimateStatus, estimate};
use crate::backward::problem::tests::Case;
use crate::backward::problem::{Scope, Target};
use crate::backward::solve::belief::{Graph, Phases};
use crate::backward::{CountOptions, count};
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Grid, Limit, Pattern, Rule, reference, simd};

fn board(live: Cells, width: i64, height: i64, grid: Grid) -> Pattern {
    Pattern::new(live, &Point::default(), Rect::sized(width, height)).with_grid(grid).unwrap()
}

/// A soup on a bounded grid, some generations on.
fn aged(random: &mut Rng, rule: Rule, grid: Grid, generations: u64) -> Pattern {
    let (width, height) = grid.size().unwrap();
    let live = reference::step(&reference::soup(random, width, height, 0.4), &rule, &grid, generations);
    board(live, width, height, grid).with_rule(rule)
}

fn counted(pattern: &Pattern) -> f64 {
    let count = count(pattern, &CountOptions::default(), &Budget::default()).unwrap().count;
    Interval::exactly(&count).unwrap().bits * LOG10_2
}

fn with_phases<T>(pattern: &Pattern, scope: Scope, work: impl FnOnce(&Phases, &Budget) -> T) -> T {
    let budget = Budget::default();
    let problem = Target::new(pattern, 1).unwrap().problem(scope, &budget).unwrap();
    let graph = Graph::new(&problem, &budget).unwrap();
    work(&Phases::new(&graph, simd::best(), &budget).unwrap(), &budget)
}

fn swept_whole(pattern: &Pattern, scope: Scope, effort: f64, random: &mut Rng) -> Option<Interval> {
    with_phases(pattern, scope, |phases, budget| {
        WholeSweeps::new(phases, budget).unwrap().unwrap().read(effort, random, budget).unwrap()
    })
}

fn holds(interval: Interval, log10: f64) -> bool {
    (interval.bits - interval.below..=interval.bits + interval.above).contains(&(log10 / LOG10_2))
}

#[test]
fn small_boards_of_every_kind_match_brute_force() {
    let (mut random, mut nones) = (Rng::with_seed(1), 0);
    for round in 0..100 {
        let case = Case::random(&mut random);
        if case.generations > 1 {
            continue;
        }
        let mut parents: Vec<Cells> = case.candidates().filter(|cells| case.mismatches(cells) == 0).collect();
        let region = Target::new(&case.pattern, 1).unwrap().problem(case.scope, &Budget::default()).unwrap().free();
        let mut options = EstimateOptions { scope: case.scope, map: true, ..EstimateOptions::default() };
        if round % 2 == 0 {
            let states: Vec<Option<bool>> =
                region.cells().map(|_| (random.u8(..4) == 0).then(|| random.bool())).collect();
            let state = |x: u32, y: u32| states[(y * region.width as u32 + x) as usize];
            options.given = Some(Pattern::from_fn(region.width as u32, region.height as u32, state).unwrap());
            let agrees = |cells: &Cells| {
                region.cells().zip(&states).all(|((x, y), &state)| state != Some(!cells.contains(x, y)))
            };
            parents.retain(agrees);
        }
        let found = estimate(&case.pattern, &options, &Budget::default()).unwrap();
        if parents.is_empty() {
            assert_eq!(found.status, EstimateStatus::None, "{case:?}");
            nones += 1;
            continue;
        }
        let exact = (parents.len() as f64).log10();
        assert!(found.low <= Some(exact) && found.high >= Some(exact), "{found} for {exact}: {case:?}");
        assert!((found.log10.unwrap() - exact).abs() < 1e-5, "{found} for {exact}: {case:?}");
        for ((x, y), chance) in region.cells().zip(found.chances.unwrap().values) {
            let share = parents.iter().filter(|cells| cells.contains(x, y)).count() as f32 / parents.len() as f32;
            assert!((chance - share).abs() < 1e-4, "{chance} for {share} at {x}, {y}: {case:?}");
        }
    }
    assert!(nones > 5);
}

#[test]
fn intervals_hold_the_count_about_as_often_as_they_claim() {
    let (mut random, mut readings, mut misses) = (Rng::with_seed(2), 0, 0);
    for round in 0..40 {
        let grid = match round % 4 {
            0 => Grid::walled(7, 10).unwrap(),
            1 => Grid::torus(5, 12).unwrap(),
            _ => reference::random_grid(&mut random, 5, 5),
        };
        let rule = if round % 3 == 0 { reference::random_rule(&mut random) } else { Rule::LIFE };
        let pattern = aged(&mut random, rule, grid, 3);
        let Some(interval) = swept_whole(&pattern, Scope::Auto, 3e5, &mut random) else { continue };
        assert!(interval.width() < 1.0);
        readings += usize::from(!interval.is_final);
        misses += usize::from(!holds(interval, counted(&pattern)));
    }
    assert!(readings >= 25 && misses <= 4, "{misses} of {readings} intervals miss");
}

#[test]
fn both_phases_are_counted_and_neither_twice() {
    // OEIS A134963. The sparse family is the larger in a box of 12, and the dense one in a box of 14.
    for (side, exact) in [(12, 1.272_110_4e22_f64), (13, 7.522_554_9e25), (14, 4.080_967_8e30)] {
        let empty = board(Cells::default(), side, side, Grid::PLANE);
        let interval = swept_whole(&empty, Scope::Margin(0), 2e6, &mut Rng::with_seed(3)).unwrap();
        assert!((interval.bits * LOG10_2 - exact.log10()).abs() < 0.04, "{side}: {interval:?}");
    }
}

#[test]
fn tiles_agree_with_the_count_of_a_long_board() {
    let mut random = Rng::with_seed(4);
    for grid in ["P6,60", "P50,6", "P8,40"] {
        let pattern = aged(&mut random, Rule::LIFE, grid.parse().unwrap(), 4);
        let interval = with_phases(&pattern, Scope::Auto, |phases, budget| {
            TileSweeps::new(phases, budget).unwrap().read(8e6, &mut random, budget).unwrap().unwrap()
        });
        let exact = counted(&pattern);
        assert!(holds(interval, exact) && interval.width() < 2.0, "{grid}: {interval:?} for {}", exact / LOG10_2);
    }
}

#[test]
fn tiles_agree_with_whole_sweeps_across_twisted_edges() {
    let mut random = Rng::with_seed(5);
    for grid in ["K16,16*", "C16,16", "S16", "T16+5,16"] {
        let live = Cells::from_iter([(0, 0), (1, 0), (0, 1), (15, 7), (15, 8), (15, 9)]);
        let pattern = board(live, 16, 16, grid.parse().unwrap());
        let whole = swept_whole(&pattern, Scope::Auto, 6e6, &mut random).unwrap();
        with_phases(&pattern, Scope::Auto, |phases, budget| {
            let tiled = TileSweeps::new(phases, budget).unwrap().read(2e6, &mut random, budget).unwrap().unwrap();
            assert!((tiled.bits - whole.bits).abs() < 2.0 * tiled.above, "{grid}: {tiled:?}, {whole:?}");
            assert!((phases.kikuchi() - whole.bits).abs() < 3.0, "{grid}: beliefs do not cross the edges");
        });
    }
}

#[test]
fn tiles_that_are_drawn_make_a_parent() {
    let mut random = Rng::with_seed(6);
    for _ in 0..6 {
        let grid = reference::random_grid(&mut random, 26, 18);
        with_phases(&aged(&mut random, Rule::LIFE, grid, 30), Scope::Auto, |phases, budget| {
            let Draw::Parent(live) = draw_by_tiles(phases.guides()[0], 8, &mut random, budget).unwrap() else {
                panic!("no parent was drawn on {grid}");
            };
            assert_eq!(phases.graph().problem.mismatches(&live), 0);
        });
    }
}

#[test]
fn an_orphan_in_a_large_board_is_proved() {
    // Only a lone cell survives, so no two live cells touch.
    let pattern = board(Cells::from_iter([(30, 30), (31, 30)]), 50, 50, Grid::torus(50, 50).unwrap());
    let found = estimate(&pattern.with_rule("B/S0".parse().unwrap()), &EstimateOptions::default(), &Budget::default());
    assert_eq!(found.unwrap().status, EstimateStatus::None);
}

#[test]
fn every_instruction_set_gives_the_count() {
    let (pattern, budget) =
        (aged(&mut Rng::with_seed(7), Rule::LIFE, Grid::walled(6, 9).unwrap(), 2), Budget::default());
    let (problem, exact) =
        (Target::new(&pattern, 1).unwrap().problem(Scope::Auto, &budget).unwrap(), counted(&pattern));
    let graph = Graph::new(&problem, &budget).unwrap();
    for level in simd::levels() {
        let phases = Phases::new(&graph, level, &budget).unwrap();
        assert!((phases.kikuchi() * LOG10_2 - exact).abs() < 0.3);
        let whole = WholeSweeps::new(&phases, &budget).unwrap().unwrap();
        for (effort, tolerance) in [(1e5, 0.1), (2e7, 1e-5)] {
            let interval = whole.read(effort, &mut Rng::with_seed(0), &budget).unwrap().unwrap();
            assert!((interval.bits * LOG10_2 - exact).abs() < tolerance, "{interval:?} for {exact}");
        }
    }
}

#[test]
fn only_the_seed_changes_an_estimate() {
    let empty = board(Cells::default(), 6, 6, "K6*,6".parse().unwrap());
    let figures = |seed, threads, map| {
        let options = EstimateOptions { seed, map, ..EstimateOptions::default() };
        let Estimate { log10, low, high, .. } =
            estimate(&empty, &options, &Budget::default().with_threads(threads)).unwrap();
        (log10, low, high)
    };
    let first = figures(1, 1, false);
    assert_eq!(first, figures(1, 3, true));
    assert_ne!(first, figures(2, 2, false));
}

#[test]
fn a_spent_budget_gives_no_figure() {
    let empty = board(Cells::default(), 100, 100, Grid::torus(100, 100).unwrap());
    let budgets = [
        (Budget::default().with_timeout(Duration::ZERO), Limit::Time),
        (Budget::default().with_memory(1 << 20), Limit::Memory),
    ];
    for (budget, limit) in budgets {
        let found = estimate(&empty, &EstimateOptions::default(), &budget).unwrap();
        assert_eq!((found.status, found.log10, found.gave_up), (EstimateStatus::Unknown, None, Some(limit)));
    }
}

#[test]
fn a_narrow_tube_that_is_too_long_for_the_memory_says_so() {
    let tube = aged(&mut Rng::with_seed(10), Rule::LIFE, "K4*,1500".parse().unwrap(), 2);
    let found = estimate(&tube, &EstimateOptions::default(), &Budget::default().with_memory(50 << 20)).unwrap();
    assert_eq!((found.status, found.gave_up), (EstimateStatus::Unknown, Some(Limit::Memory)));
}

#[test]
fn long_boards_are_swept_whole_in_segments() {
    let mut random = Rng::with_seed(8);
    for grid in ["P4,850", "P5,330", "T3,600"] {
        let pattern = aged(&mut random, Rule::LIFE, grid.parse().unwrap(), 5);
        let (interval, exact) = (swept_whole(&pattern, Scope::Auto, 1e7, &mut random).unwrap(), counted(&pattern));
        let error = (interval.bits * LOG10_2 - exact).abs();
        assert!(error < interval.width() && interval.width() < 1.5, "{grid}: {interval:?} for {}", exact / LOG10_2);
    }
}

#[test]
fn tiles_give_no_figure_where_distant_cells_decide_each_other() {
    // The first two have 2^164 and 2^76 parents, which no window shows.
    for (rule, width, height) in [("B1357/S02468", 42, 42), ("B13/S13V", 38, 38), ("B3/S23", 5, 100)] {
        let empty = board(Cells::default(), width, height, Grid::torus(width as u64, height as u64).unwrap());
        with_phases(&empty.with_rule(rule.parse().unwrap()), Scope::Auto, |phases, budget| {
            let tiled = TileSweeps::new(phases, budget).unwrap();
            assert!(tiled.read(1e6, &mut Rng::with_seed(0), budget).unwrap().is_none(), "{rule}");
        });
    }
}

#[test]
fn a_board_that_is_quick_to_count_is_counted() {
    let pattern = aged(&mut Rng::with_seed(9), Rule::LIFE, Grid::torus(4, 420).unwrap(), 3);
    let found = estimate(&pattern, &EstimateOptions::default(), &Budget::default()).unwrap();
    assert!([found.low, found.high].iter().all(|end| (end.unwrap() - counted(&pattern)).abs() < 1e-8), "{found}");
}
