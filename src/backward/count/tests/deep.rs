//! Counts, lists and draws several generations back, held to brute force.

use std::collections::BTreeSet;

use super::super::parents::ParentSum;
use super::super::select::{select, select_by_parents};
use super::super::stepping::Stepping;
use super::*;
use crate::backward::problem::Site;
use crate::pattern::Cells;

fn posed(pattern: &Pattern, generations: usize, scope: Scope, constraints: &Constraints) -> Problem {
    constraints.pose(&Target::new(pattern, generations).unwrap(), scope, &Budget::default()).unwrap()
}

fn stepping<'a>(job: &'a CountJob<'a>) -> Stepping<'a> {
    Stepping::new(job, usize::MAX).unwrap().unwrap()
}

fn sorted(mut ancestors: Vec<Vec<Site>>) -> Vec<Vec<Site>> {
    ancestors.sort_unstable();
    ancestors
}

fn listed(plan: &Stepping) -> Vec<Vec<Site>> {
    let mut ancestors = Vec::new();
    let mut keep = |live: &[Site]| {
        ancestors.push(live.to_vec());
        Ok(true)
    };
    plan.list(&mut keep).unwrap();
    sorted(ancestors)
}

fn ranks(count: usize) -> Vec<BigUint> {
    (0..count).map(BigUint::from).collect()
}

#[test]
fn every_method_counts_and_numbers_what_brute_force_finds() {
    let (mut random, budget, mut summed, mut swept) = (Rng::with_seed(11), Budget::default(), 0, 0);
    for round in 0..150 {
        let case = Case::random(&mut random);
        let mut ancestors: Vec<Cells> = case.candidates().filter(|cells| case.mismatches(cells) == 0).collect();
        let mut constraints = Constraints::default();
        if let Some(witness) = ancestors.last().filter(|_| round % 2 == 0) {
            constraints = case.constraints(&mut random, witness);
        }
        let problem = posed(&case.pattern, case.generations, case.scope, &constraints);
        if !problem.is_centred() {
            continue;
        }
        ancestors.retain(|cells| case.meets(&constraints, cells));
        let (job, label) = (job_for(&problem, true, &budget), format!("{case:?} {constraints:?}"));
        let mut expected = job.no_parents();
        ancestors.iter().for_each(|cells| expected[cells.iter().count()] += 1u32);
        let sites = |cells: &Cells| cells.iter().filter_map(|(x, y)| problem.site(x, y)).collect();
        let all = sorted(ancestors.iter().map(sites).collect());

        assert_eq!(budget.install(|| choice::count(&job)).unwrap(), expected, "{label}");
        assert_eq!(stepping(&job).count().unwrap(), expected, "{label}");
        assert_eq!(listed(&stepping(&job)), all, "{label}");
        assert_eq!(sorted(select(&problem, ranks(all.len()), &budget).unwrap()), all, "{label}");
        if let Some(frontier) = Frontier::new(&job).unwrap()
            && let Some(diagram) = frontier.diagram(0.02).unwrap()
        {
            assert_eq!(by_frontier(&job), expected, "{label}");
            assert_eq!(
                sorted(ranks(all.len()).into_iter().map(|rank| diagram.ancestor(rank)).collect()),
                all,
                "{label}"
            );
            swept += usize::from(case.generations > 1);
        }
        let job = job_for(&problem, false, &budget);
        if let Some(sum) = ParentSum::new(&job, 30, f64::INFINITY).unwrap() {
            assert_eq!(sum.count().unwrap(), [all.len().into()], "{label}");
            assert_eq!(sorted(select_by_parents(&problem, &sum, ranks(all.len()), &budget).unwrap()), all, "{label}");
            summed += usize::from(!all.is_empty());
        }
    }
    assert!(summed > 8 && swept > 40, "{summed} {swept}");
}

#[test]
fn classes_of_boards_lose_and_repeat_no_ancestor_on_any_instruction_set() {
    let (mut random, budget) = (Rng::with_seed(12), Budget::default());
    for round in 0..24 {
        let (width, height) = [(4, 5), (7, 3), (2, 11), (10, 2)][round % 4];
        let grid = if round % 3 == 0 {
            reference::random_grid(&mut random, 4, 5)
        } else {
            Grid::torus(width, height).unwrap()
        };
        let (rule, (width, height)) = (reference::random_rule(&mut random), grid.size().unwrap());
        let problem = problem_of(&child(&mut random, width, height, rule, grid), Scope::Auto);
        let mut job = job_for(&problem, round % 2 == 0, &budget);
        let expected = by_frontier(&job);
        for level in simd::levels() {
            job.level = level;
            assert_eq!(stepping(&job).count().unwrap(), expected, "{problem:?}");
        }
        if expected.iter().sum::<BigUint>() < 3000u32.into() {
            let all = listed(&stepping(&job));
            assert_eq!(BigUint::from(all.iter().collect::<BTreeSet<_>>().len()), expected.iter().sum());
            assert!(all.iter().all(|live| problem.mismatches(live) == 0), "{problem:?}");
        }
    }
}

#[test]
fn windows_and_margins_agree_between_methods() {
    let (mut random, budget) = (Rng::with_seed(13), Budget::default());
    for (scope, width, height) in [(Scope::Window, 1, 1), (Scope::Margin(1), 2, 2), (Scope::Margin(0), 3, 6)] {
        let pattern = child(&mut random, width, height, Rule::LIFE, Grid::PLANE);
        let problem = posed(&pattern, 2, scope, &Constraints::default());
        let job = job_for(&problem, false, &budget);
        let expected = stepping(&job).count().unwrap();
        assert_eq!(by_frontier(&job), expected, "{pattern:?}");
        if let Some(sum) = ParentSum::new(&job, 400, f64::INFINITY).unwrap() {
            assert_eq!(sum.count().unwrap(), expected, "{pattern:?}");
        }
    }
}

#[test]
fn the_shards_of_each_method_add_up() {
    let aged = |grid: &str, seed| {
        let grid: Grid = grid.parse().unwrap();
        let (width, height) = grid.size().unwrap();
        let cells =
            reference::step(&reference::soup(&mut Rng::with_seed(seed), width, height, 0.4), &Rule::LIFE, &grid, 2);
        Pattern::new(cells, &Point::default(), Rect::sized(width, height)).with_grid(grid).unwrap()
    };
    let few =
        |seed| Some(aged("P4,11", seed)).filter(|board| total(board, Scope::Auto, &Budget::default()) < 60u32.into());
    // Stepping, the sum over the parents, and the frontier.
    for pattern in [aged("T5,4", 1), (0..).find_map(few).unwrap(), on_torus(empty(2, 30))] {
        let part = |shard| {
            let options = CountOptions { generations: 2, shard, ..Default::default() };
            count(&pattern, &options, &Budget::default()).unwrap().count
        };
        let parts: Vec<BigUint> = (1..=3).map(|number| part(Shard::new(number, 3).ok())).collect();
        assert!(parts.iter().sum::<BigUint>() == part(None) && part(None) > BigUint::ZERO, "{pattern:?}");
    }
}

#[test]
fn stepping_resumes_where_it_was_interrupted() {
    let (folder, pattern) = (tempfile::tempdir().unwrap(), on_torus(empty(5, 4)));
    let options =
        |generations| CountOptions { generations, checkpoint: Some(folder.path().into()), ..Default::default() };
    let attempt = |_| count(&pattern, &options(3), &interrupted_at("stepping boards", 5, 1 << 30));
    assert_eq!(attempt(0).unwrap_err().limit(), Some(Limit::Interrupted));
    let whole = count(&pattern, &CountOptions { checkpoint: None, ..options(3) }, &Budget::default()).unwrap();
    assert_eq!((1..100).map(attempt).find_map(Result::ok), Some(whole));
    assert!(count(&pattern, &options(2), &Budget::default()).unwrap_err().to_string().contains("another problem"));
}

#[test]
fn draws_further_back_are_uniform_and_the_same_on_any_number_of_threads() {
    let problem = posed(&on_torus(empty(2, 3)), 2, Scope::Auto, &Constraints::default());
    let drawn = |threads| {
        let mut draws = Vec::new();
        let mut keep = |live: &[Site], uniformity| {
            assert_eq!((problem.mismatches(live), uniformity), (0, Uniformity::Exact));
            draws.push(live.to_vec());
            Ok(())
        };
        draw_each(&problem, 5000, 1, &Budget::default().with_threads(threads), &mut keep).unwrap();
        draws
    };
    let (draws, budget) = (drawn(1), Budget::default());
    let all = listed(&stepping(&job_for(&problem, false, &budget)));
    let expected = draws.len() as f64 / all.len() as f64;
    let deviation = |one| (draws.iter().filter(|&draw| draw == one).count() as f64 - expected).abs() / expected.sqrt();
    assert!(all.len() > 5 && all.iter().all(|one| deviation(one) < 4.5) && draws == drawn(3));
}

#[test]
fn a_deep_count_beyond_reach_gets_a_lower_bound() {
    let options = CountOptions { generations: 2, ..Default::default() };
    let error = count(&on_torus(empty(40, 40)), &options, &Budget::default()).unwrap_err();
    assert!(error.limit() == Some(Limit::Reach) && error.to_string().contains("at least"), "{error}");
}

#[test]
fn parents_that_are_far_too_many_to_sum_are_not_listed() {
    let (problem, budget) =
        (posed(&on_torus(empty(20, 20)), 2, Scope::Auto, &Constraints::default()), Budget::default());
    let budget = budget.with_work(u64::MAX);
    assert!(ParentSum::new(&job_for(&problem, false, &budget), usize::MAX, f64::INFINITY).unwrap().is_none());
    assert!(budget.work_done() < 500_000, "{}", budget.work_done());
}
