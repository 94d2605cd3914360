use std::time::Duration;

use fastrand::Rng;

use super::draft::{Draft, Readers};
use super::network::{Lattice, Network};
use super::prior::Prior;
use super::*;
use crate::backward::problem::tests::Case;
use crate::backward::problem::{Scope, Site, Want};
use crate::pattern::{Cells, Point, Rect};
use crate::{Grid, Limit, format, reference, simd};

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

        (options.fewest, options.closest) = (true, true);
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
fn a_draft_keeps_count_and_adopts_no_harm() {
    let (mut random, budget) = (Rng::with_seed(3), Budget::default());
    for _ in 0..60 {
        let (width, height) = (random.u64(1..14), random.u64(1..14));
        let grid = reference::random_grid(&mut random, width, height);
        let rule = reference::random_rule(&mut random);
        let pattern = evolved(&mut random, width.min(height) as i64, grid, 1).with_rule(rule);
        let problem = Target::new(&pattern, random.usize(1..4)).unwrap().problem(Scope::Auto, &budget).unwrap();
        let readers = Readers::new(&problem, &budget).unwrap();
        let mut draft = Draft::of(&problem, &readers, &[]);
        for _ in 0..12 {
            let flips: Vec<Site> = problem.sites().filter(|_| random.u8(..20) == 0).collect();
            let before = draft.cost();
            draft.flip(&flips);
            let after = draft.cost();
            if random.bool() {
                draft.undo();
                assert_eq!(draft.cost(), before);
                draft.adopt(&flips);
                assert!(draft.cost() <= before.min(after));
            }
            assert_eq!(draft.cost().mismatches as usize, problem.mismatches(&draft.live_sites()));
            assert_eq!(draft.cost().population as usize, draft.live_sites().len());
        }
    }
}

/// The target has about 100 live cells, so beliefs that meant nothing would miss by far more.
#[test]
fn beliefs_alone_nearly_reverse_a_soup_on_every_instruction_set() {
    let pattern = evolved(&mut Rng::with_seed(4), 21, Grid::torus(21, 21).unwrap(), 6);
    let problem = Target::new(&pattern, 1).unwrap().problem(Scope::Auto, &Budget::default()).unwrap();
    let prior = Prior::of(problem.fates());
    for level in simd::levels() {
        let lattice = Lattice { width: 21, height: 21, wraps: [true; 2] };
        let mut network = Network::new(lattice, 1, problem.fates(), &prior, true, &mut Rng::with_seed(5));
        problem.sites().for_each(|site| network.want(site as usize, problem.want(site) == Want::Live));
        for sweep in 0..40 {
            network.sweep(level, sweep as f32 / 40.0..(sweep + 1) as f32 / 40.0);
        }
        let live: Vec<Site> = problem.sites().filter(|&site| network.is_live(site as usize)).collect();
        assert!(problem.mismatches(&live) <= 3, "{level:?}");
    }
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
    let answer = back_each(&empty, &options(|options| options.all = true), &budget, |_| {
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
    let miss = back(&busy, &options(|options| options.closest = true), &late).unwrap();
    assert_eq!((miss.status, miss.ancestors[0].mismatches), (Status::Closest, 48));
    let starved = back(&busy, &BackOptions::default(), &Budget::default().with_memory(1000)).unwrap();
    assert_eq!((starved.status, starved.gave_up), (Status::Unknown, Some(Limit::Memory)));
}
