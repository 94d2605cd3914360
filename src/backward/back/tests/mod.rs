mod constrained;
mod sparse;

use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::backward::problem::tests::Case;
use crate::pattern::{Cells, Point, Rect};
use crate::{Grid, format, reference};

fn options(change: impl FnOnce(&mut BackOptions)) -> BackOptions {
    let mut options = BackOptions::default();
    change(&mut options);
    options
}

fn named(name: &str) -> Pattern {
    format::load(name, &Default::default()).unwrap()
}

/// A random soup, so many generations on.
fn evolved(random: &mut Rng, side: i64, grid: Grid, generations: u64) -> Pattern {
    let soup = Pattern::new(reference::soup(random, side, side, 0.4), &Point::default(), Rect::sized(side, side));
    reference::run(&soup.with_grid(grid).unwrap(), generations)
}

#[track_caller]
fn assert_finds_ancestor(target: &Pattern, generations: usize, budget: &Budget) -> Ancestor {
    let mut found = back(target, &options(|options| options.generations = generations), budget).unwrap();
    assert_eq!(found.status, Status::Found, "{found:?}");
    let ancestor = found.ancestors.remove(0);
    assert!(reference::run(&ancestor.pattern, generations as u64).same_cells(target));
    ancestor
}

#[test]
fn verdicts_and_optima_agree_with_brute_force() {
    let mut random = Rng::with_seed(2);
    let (budgets, mut statuses) = ([1, 2].map(|threads| Budget::default().with_threads(threads)), [0, 0]);
    for round in 0..60 {
        let case = Case::random(&mut random);
        let target = Target::new(&case.pattern, case.generations).unwrap();
        let best = case.candidates().map(|cells| (case.mismatches(&cells) as u64, cells.population())).min().unwrap();
        let mut options = options(|options| (options.generations, options.scope) = (case.generations, case.scope));
        let plain = back(&case.pattern, &options, &budgets[round % 2]).unwrap();
        assert_eq!(plain.status, if best.0 == 0 { Status::Found } else { Status::None }, "{case:?}");

        (options.fewest, options.goal) = (true, Goal::Closest);
        let optimum = back(&case.pattern, &options, &budgets[round % 2]).unwrap();
        let ancestor = &optimum.ancestors[0];
        assert_eq!(case.mismatches(&target.locate(&ancestor.pattern).unwrap()) as u64, best.0, "{case:?}");
        assert_eq!((ancestor.mismatches, optimum.optimal), (best.0, Some(true)), "{case:?}");
        assert_eq!(optimum.status, if best.0 == 0 { Status::Found } else { Status::Closest });
        assert!(best.0 > 0 || ancestor.population == best.1, "{case:?}");
        statuses[usize::from(best.0 == 0)] += 1;
    }
    assert!(statuses.iter().all(|&count| count >= 10), "{statuses:?}");
}

#[test]
fn busy_boards_of_every_shape_have_sparse_parents() {
    let (mut random, budget) = (Rng::with_seed(6), Budget::default());
    for grid in ["plane", "T24,70", "T20+3,20", "P20,20", "K20*,20", "C20,20", "S20", "T20,0"] {
        let target = evolved(&mut random, 20, grid.parse().unwrap(), 5);
        let parent = assert_finds_ancestor(&target, 1, &budget);
        assert!(parent.population <= 2 * target.cells().unwrap().population(), "{grid}");
    }
}

#[test]
fn deep_ancestors_stay_small() {
    assert!(assert_finds_ancestor(&named("r-pentomino"), 6, &Budget::default()).population <= 50);
}

#[test]
fn oscillators_and_spaceships_are_their_own_ancestors() {
    let on_torus = named("glider").with_grid(Grid::torus(8, 8).unwrap()).unwrap();
    for (pattern, most) in [(named("glider"), 5), (named("pulsar"), 72), (on_torus, 5)] {
        assert!(assert_finds_ancestor(&pattern, 31, &Budget::default()).population <= most);
    }
}

#[test]
fn none_on_the_plane_means_none_of_any_size() {
    let budget = Budget::default();
    // A long line's parents stick out of its box.
    let line = named("8o!");
    let cramped = back(&line, &options(|options| options.scope = Scope::Margin(0)), &budget).unwrap();
    assert_eq!((cramped.status, cramped.margin), (Status::None, Some(0)));
    assert_finds_ancestor(&line, 1, &budget);

    // With no survival and births only from one neighbour, a solid square is an orphan at any depth.
    let solid = named("4o$4o$4o$4o!").with_rule("B1/S".parse().unwrap());
    for generations in [1, 2, 9] {
        let none = back(&solid, &options(|options| options.generations = generations), &budget).unwrap();
        assert_eq!((none.status, none.margin), (Status::None, None));
    }
}

#[test]
fn a_pattern_with_only_infinite_parents_is_never_called_an_orphan() {
    // Each cell becomes the parity of itself and the one on its left, so a lone cell needs a ray.
    let parity = crate::Rule::from_fn(|block| (block >> 4 ^ block >> 5) & 1 == 1);
    let answer = back(&named("o!").with_rule(parity), &BackOptions::default(), &Budget::default()).unwrap();
    assert_eq!((answer.status, answer.gave_up), (Status::Unknown, Some(Limit::Reach)));
}

#[test]
fn giving_up_keeps_what_was_found() {
    let empty = Pattern::new(Cells::default(), &Point::default(), Rect::sized(8, 8));
    let (budget, mut listed) = (Budget::default(), 0);
    let answer = back_each(&empty, &options(|options| options.goal = Goal::All), &budget, |_| {
        listed += 1;
        if listed == 5 {
            budget.cancel();
        }
        Ok(())
    });
    let answer = answer.unwrap();
    assert_eq!((answer.status, answer.gave_up, listed), (Status::Found, Some(Limit::Interrupted), 5));

    let (busy, late) = (named("pulsar"), Budget::default().with_timeout(Duration::ZERO));
    let unknown = back(&busy, &BackOptions::default(), &late).unwrap();
    assert_eq!((unknown.status, unknown.gave_up), (Status::Unknown, Some(Limit::Time)));
    let miss = back(&busy, &options(|options| options.goal = Goal::Closest), &late).unwrap();
    assert_eq!((miss.status, miss.ancestors[0].mismatches), (Status::Closest, 48));
    let starved = back(&busy, &BackOptions::default(), &Budget::default().with_memory(1000)).unwrap();
    assert_eq!((starved.status, starved.gave_up), (Status::Unknown, Some(Limit::Memory)));
}

#[test]
fn one_thread_always_gives_the_same_answer() {
    let (mut random, budget) = (Rng::with_seed(7), Budget::default().with_threads(1));
    for (side, grid, generations) in [(12, Grid::torus(12, 12).unwrap(), 3), (8, Grid::PLANE, 7)] {
        let target = evolved(&mut random, side, grid, 8);
        let [one, other] = [(); 2].map(|()| assert_finds_ancestor(&target, generations, &budget).pattern);
        assert!(one.same_cells(&other));
    }
}

#[test]
fn each_seed_gives_another_ancestor() {
    for (name, generations) in [("glider", 1), ("pulsar", 40), ("r-pentomino", 3)] {
        let (target, mut seen) = (named(name), Vec::<Pattern>::new());
        for seed in 0..5 {
            let options = options(|options| (options.generations, options.seed) = (generations, seed));
            let ancestor =
                back(&target, &options, &Budget::default().with_threads(1)).unwrap().ancestors.remove(0).pattern;
            assert!(reference::run(&ancestor, generations as u64).same_cells(&target));
            assert!(!seen.iter().any(|other| other.same_cells(&ancestor)), "{name} with seed {seed}");
            seen.push(ancestor);
        }
    }
}

#[test]
fn a_long_list_stays_within_its_memory() {
    let options = options(|options| (options.goal, options.scope) = (Goal::Several(6000), Scope::Margin(6)));
    let mut listed = 0;
    let answer = back_each(&named("glider"), &options, &Budget::default().with_memory(6 << 20), |_| {
        listed += 1;
        Ok(())
    });
    assert_eq!((answer.unwrap().gave_up, listed), (None, 6000));
}
