use std::collections::HashMap;

use fastrand::Rng;

use super::bounds::UpperBounds;
use super::relaxation::Relaxation;
use super::{Uniformity, draw_each};
use crate::backward::problem::tests::Case;
use crate::backward::problem::{Problem, Scope, Site, Target};
use crate::backward::solve::sat::for_each_ancestor;
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Grid, Pattern, Rule, reference, simd};

fn posed(live: Cells, grid: &str) -> Problem {
    let grid: Grid = grid.parse().unwrap();
    let (width, height) = grid.size().unwrap();
    let pattern = Pattern::new(live, &Point::default(), Rect::sized(width, height)).with_grid(grid).unwrap();
    Target::new(&pattern, 1).unwrap().problem(Scope::Auto, &Budget::default()).unwrap()
}

fn child_of_soup(grid: &str, random: &mut Rng) -> Problem {
    let (parsed, life): (Grid, _) = (grid.parse().unwrap(), Rule::LIFE);
    let (width, height) = parsed.size().unwrap();
    posed(reference::step(&reference::soup(random, width, height, 0.4), &life, &parsed, 1), grid)
}

fn listed(problem: &Problem) -> Vec<Vec<Site>> {
    let mut parents = Vec::new();
    let keep = &mut |live: &[Site]| {
        parents.push(live.to_vec());
        Ok(true)
    };
    assert!(for_each_ancestor(problem, None, &Budget::default(), keep).unwrap());
    parents
}

fn drawn(problem: &Problem, count: usize, seed: u64, threads: usize) -> (Vec<Vec<Site>>, Option<Uniformity>) {
    let (mut parents, mut uniform) = (Vec::new(), None);
    let mut keep = |live: &[Site], uniformity| {
        assert!(
            problem.mismatches(live) == 0
                && problem.sites().all(|site| problem.given(site).is_none_or(|given| given == live.contains(&site)))
        );
        parents.push(live.to_vec());
        uniform = Some(uniformity);
        Ok(())
    };
    draw_each(problem, count as u64, seed, &Budget::default().with_threads(threads), &mut keep).unwrap();
    (parents, uniform)
}

/// By chi-squared, in standard deviations.
fn unevenness(draws: &[Vec<Site>], parents: &[Vec<Site>]) -> f64 {
    let mut times: HashMap<_, f64> = parents.iter().map(|parent| (parent, 0.0)).collect();
    draws.iter().for_each(|draw| *times.get_mut(draw).expect("a draw is a parent") += 1.0);
    let (expected, freedom) = (draws.len() as f64 / parents.len() as f64, parents.len() as f64 - 1.0);
    let squares: f64 = times.values().map(|times| (times - expected).powi(2) / expected).sum();
    (squares - freedom).abs() / (2.0 * freedom + 1.0).sqrt()
}

#[test]
fn draws_on_small_boards_of_every_kind_are_uniform() {
    let (mut random, mut tested) = (Rng::with_seed(1), 0);
    for round in 0..150 {
        let case = Case::random(&mut random);
        let mut problem = Target::new(&case.pattern, 1).unwrap().problem(case.scope, &Budget::default()).unwrap();
        for site in problem.sites() {
            if problem.is_free(site) && random.usize(..16) < round % 4 {
                problem.pin(site, random.bool());
            }
        }
        let parents = listed(&problem);
        let (draws, uniform) = drawn(&problem, (8 * parents.len()).clamp(20, 2000), round as u64, 1);
        assert_eq!(uniform, (!parents.is_empty()).then_some(Uniformity::Exact), "{case:?}");
        assert!(parents.is_empty() || unevenness(&draws, &parents) < 5.0, "{case:?}");
        tested += usize::from(parents.len() > 10);
    }
    assert!(tested > 30);
}

#[test]
fn strips_are_uniform_on_every_instruction_set_and_with_coarse_bounds() {
    let mut random = Rng::with_seed(2);
    for grid in ["T5,6", "P6,5", "K5*,5", "P10,10"] {
        let mut problem = child_of_soup(grid, &mut random);
        // Keeping some cells of one parent leaves few enough to list.
        let parent = drawn(&problem, 1, 0, 1).0.remove(0);
        (0..problem.area().saturating_sub(36) as Site).for_each(|site| problem.pin(site, parent.contains(&site)));
        let parents = listed(&problem);
        for level in simd::levels() {
            let bounds = UpperBounds::new(Relaxation::best(&problem, 10.0).unwrap(), level, &Budget::default())
                .unwrap()
                .unwrap();
            let draws: Vec<_> = (0..).filter_map(|_| bounds.attempt(&mut random)).take(500).collect();
            assert!(unevenness(&draws, &parents) < 5.0, "{grid}");
        }
    }
}

#[test]
fn a_wide_board_with_few_parents_is_drawn_exactly() {
    let (mut random, grid) = (Rng::with_seed(3), "T20,20".parse().unwrap());
    let soup = reference::soup(&mut random, 20, 20, 0.6);
    let mut problem = posed(reference::step(&soup, &Rule::LIFE, &grid, 1), "T20,20");
    (20..400).for_each(|site| problem.pin(site, soup.contains(i64::from(site % 20), i64::from(site / 20))));
    let (parents, (draws, uniform)) = (listed(&problem), drawn(&problem, 400, 0, 2));
    assert!(parents.len() > 1 && unevenness(&draws, &parents) < 5.0);
    assert_eq!(uniform, Some(Uniformity::Exact));
}

#[test]
fn large_boards_are_drawn_from_the_larger_family_on_any_number_of_threads() {
    for (grid, count) in [("T18,18", 6), ("T42,42", 2)] {
        let problem = posed(Cells::default(), grid);
        let (draws, uniform) = drawn(&problem, count, 1, 1);
        let density = draws.iter().map(Vec::len).sum::<usize>() as f64 / (count * problem.area()) as f64;
        assert!((density - 0.694).abs() < 0.025, "{grid}: {density}");
        assert_eq!(uniform, Some(Uniformity::Approximate));
        assert!(draws[0] != draws[1] && draws == drawn(&problem, count, 1, 3).0);
    }
}
