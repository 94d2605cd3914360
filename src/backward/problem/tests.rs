//! Small random questions, and their answers by brute force over the reference step.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::{Scope, Target};
use crate::backward::sat::for_each_ancestor;
use crate::pattern::{Cells, Point, Rect};
use crate::{Budget, Grid, Limit, Pattern, reference};

#[derive(Debug)]
pub(crate) struct Case {
    pub pattern: Pattern,
    pub scope: Scope,
    pub generations: usize,
    /// The cells that an ancestor may have, at most 12.
    free: Rect,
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
