//! Small random questions, and their answers by brute force over the reference step.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::{Constraints, Scope, SymmetryGroup, Target};
use crate::backward::sat::for_each_ancestor;
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Grid, Limit, Pattern, reference};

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
        let flow = for_each_ancestor::<()>(&problem, None, &budget, |live| {
            assert_eq!(problem.mismatches(live), 0);
            listed.push(live.iter().map(|&site| problem.position(site)).collect());
            ControlFlow::Continue(())
        });
        assert!(flow.unwrap().is_continue());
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
