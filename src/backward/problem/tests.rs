//! Small random questions, and their answers by brute force over the reference step.

use fastrand::Rng;

use super::{CellSet, Constraints, Question, Scope, Space, SymmetryGroup, Target};
use crate::backward::solve::sat::{Formula, Solver, for_each_ancestor};
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Grid, Limit, Pattern, Rule, Symmetry, reference};

#[derive(Debug)]
pub(crate) struct Case {
    pub pattern: Pattern,
    pub scope: Scope,
    pub generations: usize,
    /// The cells that an ancestor may have, at most 12.
    pub free: Rect,
}

impl Case {
    /// Any rule, grid and scope, with `?` cells now and then. About half have an ancestor.
    pub(crate) fn random(random: &mut Rng) -> Case {
        let rule = reference::random_rule(random);
        let mut generations = random.usize(1..=3);
        let (mut width, mut height) = (random.i64(1..=3), random.i64(1..=4));
        let (mut grid, mut scope) = (Grid::PLANE, Scope::Margin(0));
        match random.u8(..8) {
            0 => {}
            1 => (width, height, scope) = (1, random.i64(1..=2), Scope::Margin(1)),
            2 => (width, height, scope, generations) = (random.i64(1..=2), 1, Scope::Window, 1),
            3 => {
                let tube = if random.bool() { Grid::torus } else { Grid::walled };
                (grid, height, scope) = (tube(width as u64, 0).unwrap(), 2, Scope::Margin(1));
            }
            _ => (grid, scope) = (reference::random_grid(random, width as u64, height as u64), Scope::Auto),
        }
        let frame = grid.size().map_or(Rect::sized(width, height), |(width, height)| Rect::sized(width, height));
        let mut free = if let Scope::Margin(0) | Scope::Auto = scope { frame } else { frame.grown(1) };
        if grid.width().is_some() {
            (free.x, free.width) = (0, frame.width);
        }
        let soup = reference::soup(random, frame.width, frame.height, 0.5);
        let cells = reference::step(&soup, &rule, &grid, random.u64(0..=2) * generations as u64);
        let blanks = if random.bool() { 0.0 } else { 0.3 };
        let unspecified = reference::soup(random, frame.width, frame.height, blanks);
        let live = cells.iter().filter(|&(x, y)| frame.contains(x, y) && !unspecified.contains(x, y)).collect();
        let pattern = Pattern::new(live, &Point::default(), frame).with_unspecified(unspecified);
        Case { pattern: pattern.with_rule(rule).with_grid(grid).unwrap(), scope, generations, free }
    }

    /// The cells of the target that an ancestor, in the board's coordinates, gets wrong.
    pub(crate) fn mismatches(&self, ancestor: &Cells) -> usize {
        let pattern = &self.pattern;
        let child = reference::step(ancestor, &pattern.rule(), &pattern.grid(), self.generations as u64);
        let (wanted, frame) = (pattern.cells_on_board().unwrap(), pattern.frame_on_board().unwrap());
        let matters = |&(x, y): &(i64, i64)| {
            !pattern.unspecified().contains(x, y) && (self.scope != Scope::Window || frame.contains(x, y))
        };
        let missing = wanted.iter().filter(|&(x, y)| !child.contains(x, y)).count();
        missing + child.iter().filter(|&(x, y)| !wanted.contains(x, y)).filter(matters).count()
    }

    /// Any mix of constraints that can apply. They are drawn around `witness`, so that it often meets them.
    pub(crate) fn constraints(&self, random: &mut Rng, witness: &Cells) -> Constraints {
        let mut constraints = Constraints::default();
        let names = ["C2", "D2|", "D2-", "D4+", "C4", "D2\\", "D2/", "D4x", "D8"];
        let choices = if self.free.width == self.free.height { 9 } else { 4 };
        constraints.symmetry = (random.u8(..3) == 0).then(|| names[random.usize(..choices)].parse().unwrap());
        // Where the target's own centre would be taken, the symmetry is tested apart.
        let target = Target::new(&self.pattern, self.generations).unwrap();
        if !constraints.pose(&target, self.scope, &Budget::default()).unwrap().is_centred() {
            constraints.symmetry = None;
        }
        let closed = self.images(constraints.symmetry, witness).fold(Cells::default(), |all, image| all.union(&image));
        let Rect { x, y, width, height } = self.free;
        let cell = |dx, dy| (random.u8(..4) == 0).then(|| closed.contains(x + i64::from(dx), y + i64::from(dy)));
        let given = Pattern::from_fn(width as u32, height as u32, cell).unwrap();
        constraints.given = random.bool().then_some(given);
        constraints.max_population = (random.u8(..3) == 0).then(|| random.u64(0..=witness.population() + 2));
        constraints.max_overlap = (random.u8(..3) == 0).then(|| random.u64(0..3));
        constraints
    }

    /// Whether an ancestor meets constraints whose given grid, if any, covers the free cells.
    pub(crate) fn meets(&self, constraints: &Constraints, ancestor: &Cells) -> bool {
        let agrees = |given: &Pattern| {
            let ancestor = ancestor.clone().translated(-self.free.x, -self.free.y);
            ancestor.difference(given.unspecified()) == *given.cells().unwrap()
        };
        let overlap = ancestor.intersection(&self.pattern.cells_on_board().unwrap()).population();
        constraints.given.as_ref().is_none_or(agrees)
            && self.images(constraints.symmetry, ancestor).all(|image| image == *ancestor)
            && constraints.max_population.is_none_or(|most| ancestor.population() <= most)
            && constraints.max_overlap.is_none_or(|most| overlap <= most)
    }

    fn images(&self, group: Option<SymmetryGroup>, cells: &Cells) -> impl Iterator<Item = Cells> {
        let members = group.unwrap_or(SymmetryGroup::C1).members().iter();
        members.map(|&symmetry| cells.transformed_in(self.free, symmetry).translated(self.free.x, self.free.y))
    }

    /// Every pattern that could be an ancestor.
    pub(crate) fn candidates(&self) -> impl Iterator<Item = Cells> + use<> {
        let free = self.free;
        (0..1u32 << (free.width * free.height))
            .map(move |bits| free.cells().enumerate().filter(|(i, _)| bits >> i & 1 == 1).map(|(_, at)| at).collect())
    }
}

#[test]
fn the_ancestors_listed_are_those_that_brute_force_finds() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::default());
    let mut longest = 0;
    for _ in 0..120 {
        let case = Case::random(&mut random);
        let problem = Target::new(&case.pattern, case.generations).unwrap().problem(case.scope, &budget).unwrap();
        let mut listed: Vec<Vec<(i64, i64)>> = Vec::new();
        let is_whole = for_each_ancestor(&problem, None, &budget, &mut |live| {
            assert_eq!(problem.mismatches(live), 0);
            listed.push(live.iter().map(|&site| problem.position(site)).collect());
            Ok(true)
        });
        assert!(is_whole.unwrap());
        let exact = case.candidates().filter(|cells| case.mismatches(cells) == 0);
        let mut expected: Vec<Vec<_>> = exact.map(|cells| cells.iter().collect()).collect();
        listed.sort();
        expected.sort();
        assert!(listed == expected, "{} listed of {}: {case:?}", listed.len(), expected.len());
        longest = longest.max(listed.len());
    }
    assert!(longest > 1000, "no list was long enough to be split");
}

#[test]
fn vast_and_senseless_questions_are_refused() {
    let (cell, budget) = (Pattern::from_fn(1, 1, |_, _| Some(true)).unwrap(), Budget::default());
    for (generations, scope) in [(1, Scope::Margin(u32::MAX)), (1000, Scope::Window)] {
        let refusal = Target::new(&cell, generations).unwrap().problem(scope, &budget).unwrap_err();
        assert_eq!(refusal.limit(), Some(Limit::Reach));
    }
    assert!(Target::new(&cell, 0).is_err() && Target::new(&cell, usize::MAX).is_err());
    let torus = cell.with_grid(Grid::torus(4, 4).unwrap()).unwrap();
    assert!(Target::new(&torus, 1).unwrap().problem(Scope::Window, &budget).is_err());
}

#[test]
fn a_space_steps_as_the_reference_does() {
    let mut random = Rng::with_seed(1);
    for round in 0..150 {
        let (width, height) = (random.u64(1..40), random.u64(1..40));
        let unbounded = [Grid::PLANE, Grid::torus(width, 0).unwrap(), Grid::walled(0, height).unwrap()];
        let grid =
            unbounded.get(round % 6).copied().unwrap_or_else(|| reference::random_grid(&mut random, width, height));
        let rule = reference::random_rule(&mut random);
        let density = [0.02, 0.4][round / 6 % 2];
        let cells = reference::soup(&mut random, width as i64, grid.height().unwrap_or(height) as i64, density);
        let stepped = Space::new(rule, grid).step(&CellSet::from(&cells));
        assert_eq!(stepped.to_cells(), reference::step(&cells, &rule, &grid, 1), "{rule} on {grid}");
    }
}

#[test]
fn a_folded_space_steps_as_the_whole_does() {
    let mut random = Rng::with_seed(2);
    for name in ["C2", "C4", "D2|", "D2-", "D2\\", "D2/", "D4+", "D4x", "D8"].repeat(12) {
        let side = random.i64(1..40);
        let grid = if random.bool() { Grid::PLANE } else { Grid::torus(side as u64, side as u64).unwrap() };
        let centre =
            Rect { x: random.i64(0..side), y: random.i64(0..side), ..Rect::sized(side, side).grown(-side / 4) };
        let orbits = super::orbits::Orbits::about(centre, name.parse().unwrap(), grid).unwrap();
        let cells = orbits.closure(&CellSet::from(&reference::soup(&mut random, side, side, 0.1)));
        let space = Question::new(Rule::LIFE, grid, Default::default(), 1).with_orbits(orbits).folded().space;
        assert!(space.fold.is_some());
        let stepped = space.unfolded(&space.step(&space.folded(&cells))).to_cells();
        assert_eq!(
            stepped,
            reference::step(&cells.to_cells(), &Rule::LIFE, &grid, 1),
            "{name} on {grid} about {centre:?}"
        );
    }
}

#[test]
fn an_oscillator_or_a_spaceship_is_its_own_ancestor() {
    let budget = Budget::default();
    for (side, period, shift, turn) in
        [(3, 2, (0, 0), Symmetry::IDENTITY), (3, 1, (0, 0), Symmetry::TRANSPOSE), (4, 4, (1, 1), Symmetry::IDENTITY)]
    {
        let frame = Rect::sized(side, side);
        let question = Question::periodic(Rule::LIFE, Grid::PLANE, frame, period, shift, turn);
        let (mut formula, mut listed) = (Formula::whole(&question, Solver::new(), &budget).unwrap(), 0);
        while formula.solver.decide(&[], &budget).unwrap() {
            let found = formula.ancestor();
            let last = reference::step(&found.to_cells(), &Rule::LIFE, &Grid::PLANE, period as u64);
            assert_eq!(last, found.to_cells().transformed_in(frame, turn).translated(shift.0, shift.1));
            let differs: Vec<_> = frame.cells().map(|at| formula.start(at).is(!found.contains(at))).collect();
            formula.solver.add(differs);
            listed += 1;
        }
        let stays = |cells: &Cells| {
            let phase = |generation| reference::step(cells, &Rule::LIFE, &Grid::PLANE, generation as u64);
            phase(period) == cells.transformed_in(frame, turn).translated(shift.0, shift.1)
                && (0..period).all(|generation| phase(generation).cropped(frame) == phase(generation))
        };
        let case = Case {
            pattern: Pattern::from_fn(1, 1, |_, _| None).unwrap(),
            scope: Scope::Auto,
            generations: 1,
            free: frame,
        };
        assert_eq!(listed, case.candidates().filter(stays).count());
        assert!(listed > 1);
    }
}
