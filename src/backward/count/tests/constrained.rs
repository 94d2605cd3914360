use super::super::listing::ancestors_up_to;
use super::*;
use crate::backward::problem::Edges;
use crate::backward::solve::sat::for_each_ancestor;
use crate::backward::{Constraints, SymmetryGroup};

const GROUPS: [&str; 9] = ["C2", "D2|", "D2-", "D4+", "C4", "D2\\", "D2/", "D4x", "D8"];

/// Live cells, counted from the region's corner.
type Parent = Vec<(i64, i64)>;

fn images(group: Option<SymmetryGroup>, size: (i64, i64), (x, y): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    group.unwrap_or(SymmetryGroup::C1).members().iter().map(move |symmetry| symmetry.apply_in(size, x, y))
}

/// A target on a region of `size`, and the constraints picked by the bits of `kinds`, which its parent about meets.
fn question(random: &mut Rng, size: (i64, i64), grid: Grid, kinds: u8) -> (Pattern, Constraints) {
    let ((width, height), frame) = (size, Rect::sized(size.0, size.1));
    let group = GROUPS[random.usize(..if width == height { 9 } else { 4 })].parse().ok().filter(|_| kinds & 1 != 0);
    let soup = reference::soup(random, width, height, 0.4);
    let parent = frame.cells().filter(|&at| images(group, size, at).min().is_some_and(|(x, y)| soup.contains(x, y)));
    let (parent, rule) = (parent.collect(), if random.bool() { Rule::LIFE } else { reference::random_rule(random) });
    let (cells, blanks) = (reference::step(&parent, &rule, &grid, 1), reference::soup(random, width, height, 0.1));
    let live = cells.iter().filter(|&(x, y)| frame.contains(x, y) && !blanks.contains(x, y)).collect();
    let target = Pattern::new(live, &Point::default(), frame).with_unspecified(blanks).with_rule(rule);
    let clues = reference::soup(random, width, height, 0.2);
    let clue = |x: u32, y: u32| clues.contains(x.into(), y.into()).then(|| parent.contains(x.into(), y.into()));
    let overlap = parent.iter().filter(|&(x, y)| cells.contains(x, y)).count() as u64;
    let constraints = Constraints {
        symmetry: group,
        given: (kinds & 2 != 0).then(|| Pattern::from_fn(width as u32, height as u32, clue).unwrap()),
        max_population: (kinds & 4 != 0).then(|| (parent.population() + random.u64(..4)).saturating_sub(1)),
        max_overlap: (kinds & 8 != 0).then(|| (overlap + random.u64(..3)).saturating_sub(1)),
    };
    (target.with_grid(grid).unwrap(), constraints)
}

/// Every parent, with no constraints, unless there are many.
fn all_parents(problem: &Problem) -> Option<Vec<Parent>> {
    let parents = ancestors_up_to(problem, 400, &Budget::default()).unwrap()?;
    Some(parents.iter().map(|live| live.iter().map(|&site| problem.position(site)).collect()).collect())
}

fn meets(parent: &Parent, target: &Pattern, size: (i64, i64), constraints: &Constraints) -> bool {
    let agrees = |given: &Pattern| {
        let mut clues = Rect::sized(size.0, size.1).cells().filter(|&(x, y)| !given.unspecified().contains(x, y));
        clues.all(|(x, y)| given.cells().unwrap().contains(x, y) == parent.contains(&(x, y)))
    };
    let overlap = parent.iter().filter(|&&(x, y)| target.cells().unwrap().contains(x, y)).count();
    parent.iter().flat_map(|&at| images(constraints.symmetry, size, at)).all(|image| parent.contains(&image))
        && constraints.given.as_ref().is_none_or(agrees)
        && constraints.max_population.is_none_or(|most| parent.len() as u64 <= most)
        && constraints.max_overlap.is_none_or(|most| overlap as u64 <= most)
}

fn pose(target: &Pattern, scope: Scope, constraints: &Constraints) -> Problem {
    constraints.pose(&Target::new(target, 1).unwrap(), scope, &Budget::default()).unwrap()
}

#[test]
fn constraints_alone_and_combined_count_what_a_filter_keeps() {
    let (mut random, budget) = (Rng::with_seed(6), Budget::default());
    let (mut swept, mut narrowed) = (0, 0);
    for round in 0..240 {
        let (width, height) = (random.u64(2..=5), random.u64(3..=5));
        let grid = match random.u8(..4) {
            0 => Grid::PLANE,
            1 => Grid::torus(width, height).unwrap(),
            2 => Grid::walled(width, height).unwrap(),
            _ => reference::random_grid(&mut random, width.min(4), height.min(4)),
        };
        let size = grid.size().unwrap_or((width as i64, height as i64));
        let scope = if grid.is_plane() { Scope::Margin(0) } else { Scope::Auto };
        let (target, constraints) = question(&mut random, size, grid, round % 15 + 1);
        let Some(parents) = all_parents(&problem_of(&target, scope)) else { continue };
        let (problem, by_population) = (pose(&target, scope, &constraints), random.bool());
        let job = job_for(&problem, by_population, &budget);
        let mut expected = job.no_parents();
        for parent in parents.iter().filter(|parent| meets(parent, &target, size, &constraints)) {
            expected[if by_population { parent.len() } else { 0 }] += 1u32;
        }
        let kept: BigUint = expected.iter().sum();
        narrowed += usize::from(kept > BigUint::ZERO && kept < parents.len().into());
        assert_eq!(by_frontier(&job), expected, "{target:?} {constraints:?}");
        assert_eq!(SolverCount::default().attempt(&job, "listing", 1e6).unwrap().unwrap(), expected);
        if let Ok(sweep) = DenseSweep::plan(&job) {
            assert_eq!(sweep.run(&job).unwrap(), expected, "{target:?} {constraints:?}");
            swept += 1;
        }
        if matches!(problem.edges(), Edges::Plain { wraps: [false, false] })
            && job.grading.is_idle()
            && problem.symmetry().is_none()
        {
            assert_eq!(ListPlan::new(TargetRows::orientations(&problem, 1).remove(0)).run(&job).unwrap(), expected);
        }
        let options = CountOptions { scope, constraints, ..Default::default() };
        assert_eq!(count(&target, &options, &budget).unwrap().count, kept);
    }
    assert!(swept > 60 && narrowed > 60, "{swept} {narrowed}");
}

#[test]
fn sweeps_keep_constraints_on_boards_with_many_parents() {
    let (mut random, budget, mut swept) = (Rng::with_seed(7), Budget::default(), 0);
    for round in 0..90 {
        let (kinds, is_torus) = ([1, 2, 3, 4, 6, 8, 1, 10, 12][round % 9], round % 2 == 0);
        let longest = if kinds < 4 { 60 } else { 7 };
        let (short, long) = (random.u64(2..=if is_torus { 3 } else { 5 }), random.u64(5..=longest));
        let (width, height) = if random.bool() { (short, long) } else { (long, short) };
        let grid = if is_torus { Grid::torus(width, height) } else { Grid::walled(width, height) }.unwrap();
        let (target, constraints) = question(&mut random, (width as i64, height as i64), grid, kinds);
        let problem = pose(&target, Scope::Auto, &constraints);
        let job = job_for(&problem, false, &budget);
        if let Ok(sweep) = DenseSweep::plan(&job) {
            assert_eq!(sweep.run(&job).unwrap(), by_frontier(&job), "{target:?} {constraints:?}");
            swept += 1;
        }
    }
    assert!(swept > 60, "{swept}");
}

#[test]
fn a_band_shares_sweeps_and_keeps_the_count() {
    let (mut random, budget, mut shared) = (Rng::with_seed(8), Budget::default(), 0);
    for round in 0..40 {
        let (width, height) = if round % 8 == 0 { (3, 60) } else { (4, random.i64(6..=8)) };
        let (grid, rows) = (Grid::torus(width as u64, height as u64).unwrap(), random.i64(1..=4));
        let (cells, top) = (reference::soup(&mut random, width, rows, 0.4), random.i64(0..height));
        let cell = |x: u32, y: u32| cells.contains(x.into(), (i64::from(y) + top) % height);
        let rule = if round % 2 == 0 { Rule::LIFE } else { reference::random_rule(&mut random) };
        let board =
            |cell: &dyn Fn(u32, u32) -> Option<bool>| Pattern::from_fn(width as u32, height as u32, cell).unwrap();
        let target = board(&|x, y| Some(cell(x, y))).with_rule(rule).with_grid(grid).unwrap();
        let mut constraints = Constraints::default();
        match round % 4 {
            1 => {
                constraints.given = Some(board(&|x, y| (x == 0 && (i64::from(y) + top) % height == 1).then_some(true)))
            }
            2 => constraints.max_overlap = Some(1),
            _ => {}
        }
        let problem = pose(&target, Scope::Auto, &constraints);
        let job = job_for(&problem, round % 8 == 3, &budget);
        let sweep = DenseSweep::plan(&job).unwrap();
        shared += usize::from(matches!(&sweep, DenseSweep::Torus(plan) if plan.shares_lanes()));
        assert_eq!(sweep.run(&job).unwrap(), by_frontier(&job), "{target:?} {constraints:?}");
    }
    assert!(shared > 8, "{shared}");
}

#[test]
fn variations_never_pass_the_count() {
    let (mut random, budget, mut highest) = (Rng::with_seed(9), Budget::default(), 0.0f64);
    for round in 0..24 {
        let grid = ["P6,22", "T26,3", "K3*,26"][round % 3].parse::<Grid>().unwrap();
        let (target, constraints) = question(&mut random, grid.size().unwrap(), grid, [0, 0, 2, 4][round % 4]);
        let problem = pose(&target, Scope::Auto, &constraints);
        let mut found = None;
        for_each_ancestor(&problem, None, &budget, &mut |live| Ok(found.replace(live.to_vec()).is_some())).unwrap();
        let Some(parent) = found else { continue };
        let bits = variations::bits(&problem, &parent, f64::INFINITY, &budget);
        assert!(BigUint::from(bits.exp2().round() as u128) <= by_frontier(&job_for(&problem, false, &budget))[0]);
        highest = highest.max(bits);
    }
    assert!(highest > 1.0, "{highest}");
}
