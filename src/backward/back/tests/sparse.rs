//! Patterns that are large, far apart or far back, where only the stepwise techniques can help.

use fastrand::Rng;

use super::named;
use crate::backward::problem::tests::Case;
use crate::backward::problem::{CellSet, Question, Target};
use crate::backward::solve::{Candidate, Outcome, Stepwise, Technique};
use crate::backward::{
    Ancestor, Ancestry, BackOptions, Constraints, EdenOptions, Goal, Scope, Status, Verdict, back, eden,
};
use crate::pattern::{Cells, Point, Rect};
use crate::{BigInt, Budget, Grid, Limit, Pattern, Symmetry, forward, reference};

fn pattern(cells: Cells) -> Pattern {
    Pattern::new(cells, &Point::default(), Rect::default())
}

fn ask(target: &Pattern, generations: usize, budget: &Budget) -> Ancestry {
    back(target, &BackOptions { generations, ..Default::default() }, budget).unwrap()
}

#[track_caller]
fn ancestor(target: &Pattern, generations: usize) -> Ancestor {
    let mut found = ask(target, generations, &Budget::default());
    assert_eq!(found.status, Status::Found, "{found:?} on {}", target.grid());
    found.ancestors.remove(0)
}

#[track_caller]
fn verified(target: &Pattern, generations: usize) -> Ancestor {
    let ancestor = ancestor(target, generations);
    assert!(reference::run(&ancestor.pattern, generations as u64).same_cells(target));
    ancestor
}

fn spark(random: &mut Rng) -> Pattern {
    reference::run(&pattern(reference::soup(random, 6, 6, 0.5)), 6)
}

/// Under B1/S nothing gives a solid square, and a lone cell gives a ring.
fn rings_and_an_orphan() -> Pattern {
    let rings: Cells = (1..30).map(|at| (at * at * 10_000, at * 7919)).collect();
    let rings = reference::run(&pattern(rings).with_rule("B1/S".parse().unwrap()), 1);
    rings.union(&named("5o$5o$5o$5o$5o!").translated(500_000, 100_000).unwrap()).unwrap()
}

#[test]
fn alone_it_never_contradicts_brute_force() {
    let (mut random, budget, mut settled) = (Rng::with_seed(2), Budget::default(), [0, 0]);
    for _ in 0..60 {
        let case = Case::random(&mut random);
        let target = Target::new(&case.pattern, case.generations).unwrap();
        let question = target.question(case.scope, &Constraints::default(), &budget).unwrap();
        let start = Candidate::checked(&question, CellSet::default(), &budget).unwrap();
        let report = Stepwise::new(&question, 0, &budget).work(&start, 50_000, &budget).unwrap();
        match report.outcome {
            Outcome::Found => {
                let found = report.cells.unwrap().to_cells();
                assert!(case.mismatches(&found) == 0 && case.candidates().any(|cells| cells == found), "{case:?}");
                settled[0] += 1;
            }
            Outcome::Refuted(_) => {
                assert!(case.candidates().all(|cells| case.mismatches(&cells) > 0), "{case:?}");
                settled[1] += 1;
            }
            Outcome::Unfinished => {}
        }
    }
    assert!(settled.iter().all(|&count| count >= 8), "{settled:?}");
}

#[test]
fn far_sparks_cost_no_more_than_near_ones_and_have_no_spare_cell() {
    let mut random = Rng::with_seed(3);
    let far = |random: &mut Rng| spark(random).translated(random.i64(0..1 << 50), random.i64(0..1 << 40)).unwrap();
    let sparks = (0..8).fold(far(&mut random), |all, _| all.union(&far(&mut random)).unwrap());
    for generations in [1, 3] {
        let ancestor = verified(&sparks, generations).pattern;
        for (x, y) in ancestor.iter() {
            let fewer = ancestor.difference(&Pattern::from_cells([(x, y)]).unwrap()).unwrap();
            assert!(!reference::run(&fewer, generations as u64).same_cells(&sparks));
        }
    }
}

#[test]
fn vast_grids_are_searched_across_their_edges() {
    let mut random = Rng::with_seed(4);
    for text in ["T100000,100000", "T100000+7,100000", "K100000*,100000", "C100000,100000", "S100000", "P100000,100000"]
    {
        let (grid, rule): (Grid, _) = (text.parse().unwrap(), crate::Rule::LIFE);
        let space = Question::new(rule, grid, Default::default(), 1).space;
        let corners = [(0, 0), (99_994, 99_994), (99_994, 0), (50_000, 0), (50_000, 99_994)];
        let soups = corners.map(|(x, y)| reference::soup(&mut random, 6, 6, 0.5).translated(x, y));
        let start: CellSet = soups.iter().flat_map(Cells::iter).collect();
        let cells = (0..5).fold(start, |cells, _| space.step(&cells)).to_cells();
        let target = Pattern::new(cells.clone(), &((-50_000).into(), (-50_000).into()), Rect::default())
            .placed_on(grid)
            .unwrap();
        let earlier = ancestor(&target, 2).pattern.cells_on_board().unwrap();
        assert_eq!(space.step(&space.step(&CellSet::from(&earlier))).to_cells(), cells, "{text}");
    }
}

#[test]
fn a_gun_goes_back_into_its_own_past() {
    let gun = named("gosper-glider-gun");
    let ancestor = verified(&reference::run(&gun, 200), 110).pattern;
    assert_eq!(ancestor.difference(&reference::run(&gun, 90)).unwrap().population(), 0u8.into());
    assert_eq!(verified(&named("glider"), 1000).population, 5);
}

#[test]
fn other_rules_go_deep() {
    let mut random = Rng::with_seed(5);
    for rule in ["B36/S23", "B2n3/S23-q", "B3678/S34678", "B2/S34H"] {
        let soup = pattern(reference::soup(&mut random, 7, 7, 0.5)).with_rule(rule.parse().unwrap());
        let target = reference::run(&soup, 6);
        verified(&target.union(&target.translated(1000, 77).unwrap()).unwrap(), 3);
    }
}

#[test]
fn margins_and_windows_hold_on_large_patterns() {
    let target = named("r-pentomino").union(&named("acorn").translated(100_000, 50_000).unwrap()).unwrap();
    let ask = |scope| {
        back(&target, &BackOptions { generations: 2, scope, ..Default::default() }, &Budget::default()).unwrap()
    };
    let within = |ancestor: &Pattern, margin: i64| {
        let (frame, side) = (target.frame(), 2 * margin as u64);
        ancestor.cropped(&frame.x - margin, &frame.y - margin, &frame.width + side, &frame.height + side).unwrap()
    };
    let near = ask(Scope::Margin(1)).ancestors.remove(0).pattern;
    assert!(within(&near, 1).same_cells(&near) && reference::run(&near, 2).same_cells(&target));
    let patch = ask(Scope::Window).ancestors.remove(0).pattern;
    assert!(within(&patch, 2).same_cells(&patch) && within(&reference::run(&patch, 2), 0).same_cells(&target));

    let lines = named("8o100000b8o!");
    let cramped = back(&lines, &BackOptions { scope: Scope::Margin(0), ..Default::default() }, &Budget::default());
    assert_eq!(cramped.unwrap().status, Status::None);
}

#[test]
fn an_orphan_anywhere_settles_it() {
    let (field, budget) = (rings_and_an_orphan(), Budget::default());
    assert_eq!(ask(&field, 7, &budget).status, Status::None);
    let on_torus = field.clone().with_grid(Grid::torus(20_000_000, 1_000_000).unwrap()).unwrap();
    for field in [&field, &on_torus] {
        let answer = eden(field, &EdenOptions { shrink: true, ..Default::default() }, &budget).unwrap();
        let orphan = answer.orphan.unwrap();
        assert!(answer.verdict == Verdict::GardenOfEden && answer.gave_up.is_none() && orphan.size().unwrap().0 < 20);
        let again = eden(&orphan, &EdenOptions { window: true, ..Default::default() }, &budget).unwrap();
        assert_eq!(again.verdict, Verdict::GardenOfEden);
    }
    let miss =
        back(&field, &BackOptions { goal: Goal::Closest, ..Default::default() }, &budget).unwrap().ancestors.remove(0);
    let wrong = reference::run(&miss.pattern, 1).symmetric_difference(&field).unwrap().population();
    assert!(wrong == miss.mismatches.into() && (1..25).contains(&miss.mismatches), "{miss:?}");
}

#[test]
fn a_search_that_is_stopped_keeps_its_deepest_ancestor() {
    let (target, budget) = (named("r-pentomino"), Budget::default());
    let handle = budget.clone();
    let budget = budget.with_progress(move |progress| {
        if progress.task == "generations back" && progress.done == 4 {
            handle.cancel();
        }
    });
    let answer = ask(&target, 500, &budget);
    assert_eq!((answer.status, answer.gave_up), (Status::Unknown, Some(Limit::Interrupted)));
    let deepest = answer.deepest.unwrap();
    assert!(deepest.generations >= 4 && answer.ancestors.is_empty());
    assert!(reference::run(&deepest.ancestor.pattern, deepest.generations as u64).same_cells(&target));
}

#[test]
fn giant_trees_are_never_expanded() {
    let as_tree = |cells: &Pattern| cells.with_tree(cells.tree().into_owned());
    let doubled = |tree: Pattern, power: u32| {
        let far = BigInt::from(256) << (power / 2);
        let (dx, dy) = if power.is_multiple_of(2) { (far, 0.into()) } else { (0.into(), far) };
        tree.union(&tree.translated(dx, dy).unwrap()).unwrap()
    };
    // The spark lies on a corner of four tiles.
    let unit =
        spark(&mut Rng::with_seed(6)).translated(-3, -3).unwrap().union(&named("pulsar").translated(50, 50).unwrap());
    let giant = (0..40).fold(as_tree(&unit.unwrap()), doubled);
    let earlier = ancestor(&giant, 2);
    let options = forward::RunOptions { generations: 2u8.into(), ..Default::default() };
    assert!(forward::run(&earlier.pattern, &options, &Budget::default()).unwrap().pattern.same_cells(&giant));
    assert_eq!(earlier.pattern.population(), earlier.population.into());

    let giant = (0..30).fold(as_tree(&named("5o$5o$5o$5o$5o!").with_rule("B1/S".parse().unwrap())), doubled);
    assert_eq!(ask(&giant, 1, &Budget::default()).status, Status::None);
    let orphan = eden(&giant, &EdenOptions::default(), &Budget::default()).unwrap().orphan.unwrap();
    assert_eq!(orphan.difference(&giant).unwrap().population(), 0u8.into());
}

#[test]
fn constraints_cost_by_the_live_cells() {
    let mut random = Rng::with_seed(7);
    let half = spark(&mut random).union(&spark(&mut random).translated(3_000_000, 1_000_000).unwrap()).unwrap();
    let mirrored = half.union(&half.transformed(Symmetry::FLIP_X).unwrap().translated(4_000_000, 0).unwrap()).unwrap();
    let blocks = named("2o1000000b2o$2o1000000b2o!");
    let vast = named("r-pentomino").with_grid(Grid::torus(100_000, 100_000).unwrap()).unwrap();
    let ask = |target: &Pattern, generations, goal, constraints| {
        let options = BackOptions { generations, goal, constraints, ..Default::default() };
        let answer = back(target, &options, &Budget::default()).unwrap();
        let ancestor = answer.ancestors.first().map(|ancestor| ancestor.pattern.clone());
        if let Some(ancestor) = ancestor.as_ref().filter(|_| answer.status == Status::Found && target.grid().is_plane())
        {
            assert!(reference::run(ancestor, generations as u64).same_cells(target));
        }
        (answer.status, ancestor)
    };
    let left_right = Constraints { symmetry: "D2|".parse().ok(), ..Default::default() };
    let ancestor = ask(&mirrored, 3, Goal::One, left_right.clone()).1.unwrap();
    assert_eq!(ancestor.transformed(Symmetry::FLIP_X).unwrap().cells().unwrap(), ancestor.cells().unwrap());
    assert_eq!(ask(&half, 30, Goal::One, left_right).0, Status::None);

    let overlap = |most| Constraints { max_overlap: Some(most), ..Default::default() };
    for most in [0, 3] {
        let ancestor = ask(&blocks, 1, Goal::One, overlap(most)).1.unwrap();
        assert!(ancestor.intersection(&blocks).unwrap().population() <= most.into());
    }
    let population = |most| Constraints { max_population: Some(most), ..Default::default() };
    assert_eq!(ask(&blocks, 1, Goal::One, population(6)).0, Status::Found);
    assert_eq!(ask(&blocks, 1, Goal::One, population(5)).0, Status::None);
    let (status, miss) = ask(&blocks, 1, Goal::Closest, population(3));
    assert_eq!((status, reference::run(&miss.unwrap(), 1).population()), (Status::Closest, 4u8.into()));

    let given = Pattern::from_fn(7, 7, |x, y| [(0, 0), (3, 3)].contains(&(x, y)).then_some(x == 0)).ok();
    let ancestor = ask(&vast, 2, Goal::One, Constraints { given, ..Default::default() }).1.unwrap();
    let corner = vast.frame().corner();
    assert!(ancestor.contains(&corner.0 - 2, &corner.1 - 2) && !ancestor.contains(&corner.0 + 1, &corner.1 + 1));
}
