mod constrained;
mod deep;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use num_bigint::BigUint;
use num_traits::One;

use super::choice::DenseSweep;
use super::frontier::Frontier;
use super::job::Counts;
use super::listing::SolverCount;
use super::sparse::ListPlan;
use super::strip::TargetRows;
use super::*;
use crate::backward::problem::Problem;
use crate::backward::problem::tests::Case;
use crate::pattern::{Point, Rect};
use crate::{Grid, Limit, Rule, reference, simd};

fn problem_of(pattern: &Pattern, scope: Scope) -> Problem {
    Target::new(pattern, 1).unwrap().problem(scope, &Budget::default()).unwrap()
}

fn job_for<'a>(problem: &'a Problem, by_population: bool, budget: &'a Budget) -> CountJob<'a> {
    CountJob::new(problem, by_population, Shard::WHOLE, None, budget).unwrap()
}

fn by_frontier(job: &CountJob) -> Counts {
    Frontier::new(job).unwrap().unwrap().count_whole(f64::INFINITY).unwrap().unwrap()
}

fn by_sweep(job: &CountJob) -> Counts {
    DenseSweep::plan(job).unwrap().run(job).unwrap()
}

fn total(pattern: &Pattern, scope: Scope, budget: &Budget) -> BigUint {
    count(pattern, &CountOptions { scope, ..CountOptions::default() }, budget).unwrap().count
}

fn empty(width: u32, height: u32) -> Pattern {
    Pattern::from_fn(width, height, |_, _| Some(false)).unwrap()
}

fn on_torus(pattern: Pattern) -> Pattern {
    pattern.with_overrides(None, Some("torus")).unwrap()
}

/// The child of a soup, sometimes symmetric, sometimes with `?` cells, cut to its box.
fn child(random: &mut Rng, width: i64, height: i64, rule: Rule, grid: Grid) -> Pattern {
    let (frame, density) = (Rect::sized(width, height), [0.0, 0.15, 0.3, 0.5][random.usize(..4)]);
    let (mirrors, flips, blanks) = (random.bool(), random.bool(), [0.0, 0.0, 0.2][random.usize(..3)]);
    let mut soup = |density| {
        let cells = reference::soup(random, width, height, density);
        let fold = |at: i64, side: i64, folds| if folds { at.min(side - 1 - at) } else { at };
        frame.cells().filter(|&(x, y)| cells.contains(fold(x, width, mirrors), fold(y, height, flips))).collect()
    };
    let (cells, unspecified) = (reference::step(&soup(density), &rule, &grid, 1), soup(blanks));
    let live = cells.iter().filter(|&(x, y)| frame.contains(x, y) && !unspecified.contains(x, y)).collect();
    Pattern::new(live, &Point::default(), frame).with_unspecified(unspecified).with_rule(rule).with_grid(grid).unwrap()
}

/// Holds the dense sweep, on every SIMD path, to the frontier.
fn check_sweep(pattern: &Pattern, scope: Scope, by_population: bool) {
    let (problem, budget) = (problem_of(pattern, scope), Budget::default());
    let mut job = job_for(&problem, by_population, &budget);
    let expected = by_frontier(&job);
    for level in simd::levels() {
        job.level = level;
        assert_eq!(by_sweep(&job), expected, "{scope:?} {pattern:?}");
    }
}

#[test]
fn every_engine_agrees_with_brute_force() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::default());
    let mut swept = 0;
    for case in std::iter::repeat_with(|| Case::random(&mut random)).filter(|case| case.generations == 1).take(80) {
        let problem = problem_of(&case.pattern, case.scope);
        let job = job_for(&problem, true, &budget);
        let mut expected = job.no_parents();
        for parent in case.candidates().filter(|cells| case.mismatches(cells) == 0) {
            expected[parent.iter().count()] += 1u32;
        }
        assert_eq!(by_frontier(&job), expected, "{case:?}");
        assert_eq!(SolverCount::default().attempt(&job, "listing", 1e6).unwrap().unwrap(), expected, "{case:?}");
        if let Ok(sweep) = DenseSweep::plan(&job) {
            assert_eq!(sweep.run(&job).unwrap(), expected, "{case:?}");
            swept += 1;
        }
        assert_eq!(total(&case.pattern, case.scope, &budget), expected.iter().sum(), "{case:?}");
    }
    assert!(swept > 25);
}

#[test]
fn the_torus_sweep_agrees_with_the_frontier() {
    let mut random = Rng::with_seed(2);
    for round in 0..80 {
        // Long boards need residues.
        let (short, long) =
            if round % 4 == 0 { (random.i64(1..=3), 60) } else { (random.i64(1..=4), random.i64(4..=7)) };
        let (width, height) = if random.bool() { (short, long) } else { (long, short) };
        let (rule, grid) = (reference::random_rule(&mut random), Grid::torus(width as u64, height as u64).unwrap());
        check_sweep(
            &child(&mut random, width, height, rule, grid),
            Scope::Auto,
            round % 3 == 0 && short < 3 + 7 / long,
        );
    }
}

#[test]
fn the_open_sweep_agrees_with_the_frontier() {
    let mut random = Rng::with_seed(3);
    for round in 0..80 {
        let scope = [Scope::Auto, Scope::Margin(0), Scope::Margin(1), Scope::Window][random.usize(..4)];
        let widest = if matches!(scope, Scope::Auto | Scope::Margin(0)) { 6 } else { 4 };
        let (short, long) =
            (random.i64(1..=widest), if round % 4 == 0 { random.i64(30..=41) } else { random.i64(1..=7) });
        let (width, height) = if random.bool() { (short, long) } else { (long, short) };
        let grid = if scope == Scope::Auto { Grid::walled(width as u64, height as u64).unwrap() } else { Grid::PLANE };
        let rule = reference::random_rule(&mut random);
        check_sweep(&child(&mut random, width, height, rule, grid), scope, round % 3 == 0 && (long < 8 || short < 2));
    }
}

#[test]
fn mirrored_matrices_and_lists_agree_with_the_frontier() {
    let (mut random, budget, mut mirrored) = (Rng::with_seed(10), Budget::default(), 0);
    for round in 0..60 {
        let (width, height) =
            if round % 2 == 0 { (random.i64(6..=7), random.i64(7..=9)) } else { (random.i64(1..=5), 5) };
        let rule = if round % 3 == 0 { reference::random_rule(&mut random) } else { Rule::LIFE };
        let grid = if round % 4 < 2 { Grid::walled(width as u64, height as u64).unwrap() } else { Grid::PLANE };
        let scope = if grid.is_plane() { Scope::Margin(0) } else { Scope::Auto };
        let problem = problem_of(&child(&mut random, width, height, rule, grid), scope);
        let (job, strip) = (job_for(&problem, false, &budget), TargetRows::orientations(&problem, 1).remove(0));
        mirrored += usize::from(strip.is_mirrored() && width >= 6);
        let expected = by_frontier(&job);
        assert_eq!(ListPlan::new(strip).run(&job).unwrap(), expected, "{problem:?}");
        assert_eq!(by_sweep(&job), expected, "{problem:?}");
    }
    assert!(mirrored > 6, "{mirrored}");
}

#[test]
fn lists_whose_ways_would_overflow_give_no_count() {
    let (problem, budget) = (problem_of(&empty(6, 60), Scope::Margin(0)), Budget::default());
    let plan = ListPlan::new(TargetRows::orientations(&problem, 1).remove(0));
    assert_eq!(plan.run(&job_for(&problem, false, &budget)).unwrap_err().limit(), Some(Limit::Reach));
}

#[test]
fn wide_busy_tori_agree_with_the_solver() {
    let (mut random, budget) = (Rng::with_seed(4), Budget::default());
    for (side, rule) in [(7, "B3/S23"), (8, "B3/S23"), (9, "B3/S23"), (7, "B25/S346H"), (7, "B2n3/S23-q")] {
        let (rule, grid) = (rule.parse().unwrap(), Grid::torus(side as u64, side as u64).unwrap());
        // Children that are at least 40% live have few parents.
        let child = |_| reference::step(&reference::soup(&mut random, side, side, 0.4), &rule, &grid, 1);
        let cells = (0..).map(child).find(|cells| 5 * cells.iter().count() as i64 >= 2 * side * side).unwrap();
        let pattern = Pattern::new(cells, &Point::default(), Rect::sized(side, side)).with_rule(rule);
        let problem = problem_of(&on_torus(pattern), Scope::Auto);
        let job = job_for(&problem, side < 9, &budget);
        assert_eq!(by_sweep(&job), SolverCount::default().attempt(&job, "listing", 1e6).unwrap().unwrap());
    }
}

#[test]
fn the_counts_of_all_boards_sum_to_the_number_of_boards() {
    for (grid, rule) in [("T2,4", "B3/S23"), ("P4,2", "B2/S34H"), ("K2*,4", "B36/S23"), ("S3", "B3/S23")] {
        let (grid, budget): (Grid, _) = (grid.parse().unwrap(), Budget::default());
        let (width, height) = (grid.width().unwrap() as u32, grid.height().unwrap() as u32);
        let parents = |board: u32| {
            let pattern = Pattern::from_fn(width, height, |x, y| Some(board >> (y * width + x) & 1 == 1)).unwrap();
            total(&pattern.with_rule(rule.parse().unwrap()).with_grid(grid).unwrap(), Scope::Auto, &budget)
        };
        assert_eq!((0..1 << (width * height)).map(parents).sum::<BigUint>(), BigUint::one() << (width * height));
    }
}

#[test]
fn every_board_is_a_parent_of_unspecified_cells() {
    for (width, height, grid) in
        [(5, 5, "torus"), (4, 12, "torus"), (4, 50, "torus"), (8, 8, "walled"), (7, 40, "walled")]
    {
        let blank = Pattern::from_fn(width, height, |_, _| None).unwrap().with_overrides(None, Some(grid)).unwrap();
        let (problem, budget) = (problem_of(&blank, Scope::Auto), Budget::default());
        assert_eq!(by_sweep(&job_for(&problem, false, &budget)), [BigUint::one() << (width * height)]);
    }
}

#[test]
fn vanishing_patterns_match_oeis_a134963() {
    let listed = [2u64, 11, 51, 860, 28156, 1093273, 110321561, 21929490122, 6858741615699, 4400789480783375];
    for (side, expected) in (1..).zip(listed) {
        assert_eq!(total(&empty(side, side), Scope::Margin(0), &Budget::default()), expected.into());
    }
}

#[test]
fn less_memory_gives_the_same_count() {
    let busy = child(&mut Rng::with_seed(5), 8, 4, Rule::LIFE, Grid::PLANE);
    let lopsided = Pattern::from_fn(8, 14, |x, y| Some((x, y) == (2, 3))).unwrap();
    for pattern in [lopsided, empty(8, 9), empty(8, 10), busy] {
        let problem = problem_of(&pattern, Scope::Margin(0));
        let swept = |bytes| by_sweep(&job_for(&problem, false, &Budget::default().with_threads(1).with_memory(bytes)));
        // Two matrices of 8 bytes an entry, one, and one of 4, 2 and 1.
        for kilobytes in [900, 600, 450, 380] {
            assert_eq!(swept(kilobytes << 10), swept(1 << 30));
        }
    }
    let error = count(&empty(9, 10), &CountOptions::default(), &Budget::default().with_memory(100 << 10)).unwrap_err();
    assert_eq!(error.limit(), Some(Limit::Memory));
}

#[test]
fn a_frontier_in_parts_gives_the_same_count() {
    let problem = problem_of(&empty(4, 5).with_grid("K4*,5".parse().unwrap()).unwrap(), Scope::Auto);
    let (roomy, tight) = (Budget::default(), Budget::default().with_threads(2).with_memory(200 << 10));
    let job = job_for(&problem, true, &tight);
    let frontier = Frontier::new(&job).unwrap().unwrap();
    assert_eq!(frontier.count_whole(f64::INFINITY).unwrap(), None);
    assert_eq!(frontier.count_parts().unwrap().unwrap(), by_frontier(&job_for(&problem, true, &roomy)));
}

fn shards(pattern: &Pattern, of: u32) -> Vec<String> {
    let part = |number| {
        let options = CountOptions { shard: Shard::new(number, of).ok(), by_population: true, ..Default::default() };
        serde_json::to_string(&count(pattern, &options, &Budget::default().with_threads(number as usize)).unwrap())
    };
    (1..=of).map(|number| part(number).unwrap()).collect()
}

fn merge_counts(shards: &[impl AsRef<str>]) -> Result<crate::Merged> {
    let mut merge = crate::Merge::default();
    shards.iter().try_for_each(|shard| merge.add(shard.as_ref()))?;
    merge.finish(&Budget::default())
}

#[test]
fn shards_add_up() {
    let options = CountOptions { by_population: true, ..Default::default() };
    for (width, height, of) in [(5, 5, 3), (3, 40, 2), (1, 4, 7), (3, 3, 2), (4, 4, 1)] {
        let pattern = on_torus(empty(width, height));
        assert_eq!(
            merge_counts(&shards(&pattern, of)).unwrap(),
            crate::Merged::Count(count(&pattern, &options, &Budget::default()).unwrap())
        );
    }
}

#[test]
fn only_the_shards_of_one_count_merge() {
    let (ours, theirs) = (shards(&on_torus(empty(4, 4)), 2), shards(&on_torus(empty(4, 5)), 2));
    let (newer, whole) = (ours[1].replace("\"version\":1", "\"version\":2"), r#"{"count":"1","partial":false}"#);
    for (second, fault) in [
        (&ours[0][..], "repeated"),
        (&theirs[1], "mismatched"),
        (&newer, "version 2"),
        (whole, "not a shard"),
        (r#"{"count":null,"gave_up":"time"}"#, "gave up"),
        ("[1", "not the JSON"),
    ] {
        let error = merge_counts(&[&ours[0][..], second]).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    assert!(merge_counts(&ours[..1]).unwrap_err().to_string().contains("2/2 is missing"));
    assert!(merge_counts(&ours[..0]).is_err());
}

/// Cancels itself at the `reports`th report of progress on `task`.
fn interrupted_at(task: &'static str, reports: usize, memory: u64) -> Budget {
    let (budget, seen) = (Budget::default().with_threads(2).with_memory(memory), Arc::new(AtomicUsize::new(0)));
    budget.clone().with_progress(move |progress| {
        if progress.task == task && seen.fetch_add(1, Ordering::Relaxed) + 1 == reports {
            budget.cancel();
        }
    })
}

#[test]
fn a_count_that_is_interrupted_again_and_again_finishes() {
    let lopsided = |width, height| Pattern::from_fn(width, height, |x, y| Some(y == 1 && x < 3)).unwrap();
    let klein = lopsided(4, 6).with_grid("K4*,6".parse().unwrap()).unwrap();
    for (pattern, scope, task, reports, memory) in [
        (on_torus(lopsided(6, 6)), Scope::Auto, "sweeping the torus", 3, 1 << 30),
        (on_torus(lopsided(4, 40)), Scope::Auto, "sweeping the torus", 3, 1 << 30),
        (lopsided(5, 100), Scope::Margin(0), "sweeping modulo primes", 250, 1 << 30),
        (lopsided(5, 100), Scope::Margin(0), "sweeping", 40, 1 << 30),
        (lopsided(5, 25), Scope::Margin(0), "sweeping", 8, 1 << 30),
        (empty(6, 25), Scope::Margin(0), "sweeping", 8, 1 << 30),
        (lopsided(6, 14), Scope::Margin(0), "sweeping lists", 4, 1 << 30),
        (lopsided(4, 50), Scope::Margin(0), "sweeping a frontier", 30, 1 << 30),
        (klein, Scope::Auto, "sweeping a frontier in parts", 3, 100 << 10),
    ] {
        let (folder, problem) = (tempfile::tempdir().unwrap(), problem_of(&pattern, scope));
        let attempt = |_| {
            let budget = interrupted_at(task, reports, memory);
            let mut job = CountJob::new(&problem, false, Shard::WHOLE, Some(folder.path()), &budget).unwrap();
            if task == "sweeping" || task == "sweeping lists" {
                job.checkpoint.interval = None;
            }
            budget.install(|| match task.contains("frontier") {
                true => Frontier::new(&job).unwrap().unwrap().count_parts().map(Option::unwrap),
                false if task == "sweeping lists" => {
                    ListPlan::new(TargetRows::orientations(&problem, 1).remove(0)).run(&job)
                }
                false => DenseSweep::plan(&job)?.run(&job),
            })
        };
        assert_eq!(attempt(0).unwrap_err().limit(), Some(Limit::Interrupted));
        assert_eq!((1..100).map(attempt).find_map(Result::ok).unwrap(), [total(&pattern, scope, &Budget::default())]);
    }
}

#[test]
fn a_checkpoint_must_be_of_this_problem() {
    let folder = tempfile::tempdir().unwrap();
    let options = CountOptions { checkpoint: Some(folder.path().into()), ..Default::default() };
    let attempt = |pattern: &Pattern| count(pattern, &options, &Budget::default());
    let refusal = |pattern: &Pattern| attempt(pattern).unwrap_err().to_string();
    let pattern = on_torus(empty(4, 4));
    assert_eq!(attempt(&pattern).unwrap(), attempt(&pattern).unwrap());
    assert!(refusal(&on_torus(empty(4, 5))).contains("another problem"));
    assert!(refusal(&pattern.clone().with_rule("B36/S23".parse().unwrap())).contains("another problem"));
}

#[test]
fn a_board_beyond_reach_gets_a_true_lower_bound() {
    let budget = Budget::default().with_timeout(std::time::Duration::from_secs(60));
    let error = count(&on_torus(empty(60, 60)), &CountOptions::default(), &budget).unwrap_err();
    assert_eq!(error.limit(), Some(Limit::Reach));
    assert!(error.to_string().contains("up to 10") && error.to_string().contains("at least 2^"), "{error}");
}

#[test]
fn a_contradiction_in_a_vast_board_is_found() {
    // Under B3/S a live cell was dead before, so nothing gives the middle of a solid square. A birth in a corner
    // needs all three neighbours, so none of them can be born too.
    let square = Pattern::from_fn(90, 90, |x, y| Some((x / 6, y / 6) == (7, 9) || x * y % 401 == 7)).unwrap();
    let corner = Pattern::from_fn(90, 90, |x, y| Some(y == 0 && x < 2)).unwrap();
    let budget = Budget::default();
    for (pattern, scope, is_refuted) in
        [(&square, Scope::Window, true), (&corner, Scope::Margin(0), true), (&empty(90, 90), Scope::Window, false)]
    {
        let problem = problem_of(&pattern.clone().with_rule("B3/S".parse().unwrap()), scope);
        let job = job_for(&problem, false, &budget);
        assert_eq!(SolverCount::default().refutes(&job, 1e6).unwrap(), is_refuted);
    }
}
