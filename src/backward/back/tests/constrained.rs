//! Constraints, alone and combined, against filtering all ancestors of small boards.

use fastrand::Rng;

use super::named;
use crate::backward::problem::tests::Case;
use crate::backward::problem::{Constraints, Scope, Target};
use crate::backward::{Ancestry, BackOptions, Certainty, Goal, Status, back};
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Grid, Limit, Pattern, reference};

/// A question with constraints, and every ancestor that meets them.
struct Trial {
    case: Case,
    constraints: Constraints,
    every: Vec<Cells>,
    wanted: Vec<Cells>,
}

impl Trial {
    fn all(seed: u64) -> impl Iterator<Item = Trial> {
        let mut random = Rng::with_seed(seed);
        std::iter::repeat_with(move || {
            let case = Case::random(&mut random);
            let every: Vec<Cells> = case.candidates().filter(|cells| case.mismatches(cells) == 0).collect();
            let witness = random.choice(&every).cloned().unwrap_or_default();
            let constraints = case.constraints(&mut random, &witness);
            let wanted = every.iter().filter(|cells| case.meets(&constraints, cells)).cloned().collect();
            Trial { case, constraints, every, wanted }
        })
    }

    fn ask(&self, change: impl FnOnce(&mut BackOptions)) -> (Ancestry, Vec<Cells>) {
        let Case { pattern, scope, generations, .. } = &self.case;
        let constraints = self.constraints.clone();
        let mut options = BackOptions { generations: *generations, scope: *scope, constraints, ..Default::default() };
        change(&mut options);
        let ancestry = back(pattern, &options, &Budget::default().with_threads(2)).unwrap();
        assert_eq!(ancestry.status, if self.wanted.is_empty() { Status::None } else { Status::Found }, "{options:?}");
        let target = Target::new(pattern, 1).unwrap();
        let found = ancestry.ancestors.iter().map(|ancestor| target.locate(&ancestor.pattern).unwrap()).collect();
        (ancestry, found)
    }

    fn check_lists(&self) {
        let sorted = |list: &[Cells]| {
            let mut list: Vec<Vec<_>> = list.iter().map(|cells| cells.iter().collect()).collect();
            list.sort();
            list
        };
        assert!(self.ask(|_| {}).1.iter().all(|one| self.wanted.contains(one)));
        assert_eq!(sorted(&self.ask(|options| options.goal = Goal::All).1), sorted(&self.wanted), "{:?}", self.case);
        let least = self.wanted.iter().map(Cells::population).min();
        let fewest: Vec<Cells> = self.wanted.iter().filter(|one| Some(one.population()) == least).cloned().collect();
        let (ancestry, found) = self.ask(|options| (options.goal, options.fewest) = (Goal::All, true));
        assert_eq!((sorted(&found), ancestry.optimal), (sorted(&fewest), least.map(|_| true)), "{:?}", self.case);
    }

    fn check_closest(&self) {
        let Case { pattern, scope, generations, .. } = &self.case;
        let options = BackOptions {
            generations: *generations,
            scope: *scope,
            goal: Goal::Closest,
            ..under(self.constraints.clone())
        };
        let ancestry = back(pattern, &options, &Budget::default().with_threads(1)).unwrap();
        let allowed = self.case.candidates().filter(|cells| self.case.meets(&self.constraints, cells));
        let least = allowed.map(|cells| self.case.mismatches(&cells) as u64).min();
        assert_eq!(ancestry.ancestors.first().map(|miss| miss.mismatches), least, "{options:?} {:?}", self.case);
        for miss in &ancestry.ancestors {
            let cells = Target::new(pattern, 1).unwrap().locate(&miss.pattern).unwrap();
            assert!(self.case.meets(&self.constraints, &cells) && Some(self.case.mismatches(&cells) as u64) == least);
        }
    }

    fn check_forced(&self) {
        let certainty = |(x, y)| match self.wanted.iter().filter(|one| one.contains(x, y)).count() {
            0 => Certainty::Dead,
            count if count == self.wanted.len() => Certainty::Live,
            _ => Certainty::Varies,
        };
        let expected = (!self.wanted.is_empty()).then(|| self.case.free.cells().map(certainty).collect::<Vec<_>>());
        let forced = self.ask(|options| options.goal = Goal::Forced).0.forced;
        assert_eq!(forced.map(|forced| forced.cells.clone()), expected, "{:?}", self.case);
    }

    fn check_clues(&self, seed: u64) {
        let (ancestry, found) = self.ask(|options| (options.goal, options.seed) = (Goal::Clues, seed));
        let Some(clues) = ancestry.clues else { return assert!(self.wanted.is_empty()) };
        let solutions = |given: Pattern| {
            let constraints = Constraints { given: Some(given), ..self.constraints.clone() };
            self.every.iter().filter(|one| self.case.meets(&constraints, one)).cloned().collect::<Vec<_>>()
        };
        assert!(self.wanted.contains(&found[0]) && solutions(clues.clone()) == found, "{:?}", self.case);
        let (region, live) = (Rect::sized(self.case.free.width, self.case.free.height), clues.cells().unwrap());
        for clue in region.cells().filter(|&(x, y)| !clues.unspecified().contains(x, y)) {
            let clue = Cells::from_iter([clue]);
            let fewer = Pattern::new(live.difference(&clue), &Point::default(), region);
            assert!(solutions(fewer.with_unspecified(clues.unspecified().union(&clue))).len() > 1, "{:?}", self.case);
        }
    }
}

#[test]
fn lists_near_misses_forced_cells_and_clues_agree_with_filtering() {
    let mut narrowed = 0;
    for (seed, trial) in (0..).zip(Trial::all(1).take(80)) {
        trial.check_lists();
        trial.check_closest();
        trial.check_forced();
        trial.check_clues(seed);
        narrowed += u32::from((1..trial.every.len()).contains(&trial.wanted.len()));
    }
    assert!(narrowed > 10, "only {narrowed} trials had constraints that kept some ancestors and not others");
}

fn under(constraints: Constraints) -> BackOptions {
    BackOptions { constraints, ..Default::default() }
}

#[test]
fn with_no_margin_the_region_widens_and_none_holds_for_every_size() {
    let budget = Budget::default();
    let few = back(&named("beehive"), &under(Constraints { max_population: Some(3), ..Default::default() }), &budget);
    assert_eq!(few.map(|found| (found.status, found.margin)).unwrap(), (Status::None, None));
    let mirrored = under(Constraints { symmetry: "D2|".parse().ok(), ..Default::default() });
    assert_eq!(back(&named("glider"), &mirrored, &budget).unwrap().status, Status::None);
    let mut few_and_mirrored = mirrored;
    few_and_mirrored.constraints.max_population = Some(5);
    assert_eq!(back(&named("2o4b2o$2o4b2o!"), &few_and_mirrored, &budget).unwrap().status, Status::None);

    // Every cell within two of the block is dead, and so nothing can make it.
    let hollow = |side| Some(Pattern::from_fn(side, side, |x, y| (x + y > 0).then_some(false)).unwrap());
    let found = back(&named("block"), &under(Constraints { given: hollow(6), ..Default::default() }), &budget);
    assert_eq!(found.unwrap().status, Status::None);
    let far = Pattern::from_fn(20, 20, |x, y| (x + y == 0).then_some(true)).ok();
    let found = back(&named("block"), &under(Constraints { given: far, ..Default::default() }), &budget).unwrap();
    assert!(found.margin >= Some(9) && found.ancestors[0].pattern.contains(-9, -9));
}

#[test]
fn a_large_board_is_repaired_from_an_unconstrained_ancestor() {
    let soup = reference::soup(&mut Rng::with_seed(2), 24, 24, 0.35);
    let board = Pattern::new(soup, &Point::default(), Rect::sized(24, 24)).with_grid(Grid::torus(24, 24).unwrap());
    let parent = reference::run(&board.unwrap(), 40);
    let (cells, target) = (parent.cells_on_board().unwrap(), reference::run(&parent, 1));
    let given = Pattern::from_fn(24, 24, |x, y| (y % 8 == 0).then(|| cells.contains(x.into(), y.into()))).unwrap();
    let options = under(Constraints { given: Some(given.clone()), ..Default::default() });
    let found = &back(&target, &options, &Budget::default()).unwrap().ancestors[0].pattern;
    assert!(reference::run(found, 1).same_cells(&target));
    assert_eq!(found.cells_on_board().unwrap().difference(given.unspecified()), *given.cells().unwrap());
}

#[test]
fn running_out_leaves_cells_undecided_and_a_puzzle_unique() {
    let (pattern, budget) = (named("beehive"), Budget::default());
    let target = Target::new(&pattern, 1).unwrap();
    let problem = Constraints::default().pose(&target, Scope::Margin(1), &budget).unwrap();
    let known = (*problem.question().live).clone();
    budget.cancel();
    let (forced, stop) = super::forced::forced(&target, &problem, &known, &budget);
    assert_eq!((forced.to_string(), stop.unwrap().limit()), ("~~~~~~\n".repeat(5), Some(Limit::Interrupted)));
    let puzzle =
        super::clues::puzzle(&target, problem.question(), &problem, known, &Default::default(), &budget).unwrap();
    assert!(puzzle.stop.is_some() && puzzle.clues.unspecified().is_empty());
}

#[test]
fn a_symmetry_is_about_the_targets_own_centre_if_only_that_suits_it() {
    let across_the_edge = "2o3bo!";
    for (source, grid, group) in [
        ("blinker", "T6,6", "D2|"),
        ("blinker", "P6,6", "C2"),
        (across_the_edge, "T6,6", "D2|"),
        ("x = 6, y = 3\n2o$2o!", "plane", "D8"),
    ] {
        let target = named(source).with_grid(grid.parse().unwrap()).unwrap();
        let constraints = Constraints { symmetry: group.parse().ok(), ..Default::default() };
        let listed =
            back(&target, &BackOptions { goal: Goal::All, ..under(constraints.clone()) }, &Budget::default()).unwrap();
        let options = crate::backward::CountOptions { constraints, ..Default::default() };
        let counted = crate::backward::count(&target, &options, &Budget::default()).unwrap().count;
        assert!(listed.status == Status::Found && counted == listed.ancestors.len().into(), "{source} on {grid}");
    }
}
