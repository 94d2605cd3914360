use std::sync::Arc;

use fastrand::Rng;

use super::Direct;
use crate::backward::problem::{CellSet, Circuit, Question};
use crate::backward::solve::Answer;
use crate::backward::solve::sat::{Formula, Solver};
use crate::pattern::{Cells, Rect};
use crate::{Budget, Grid, Rule, reference};

fn on_torus(rule: Rule, width: i64, height: i64, target: &Cells) -> (Question, Circuit, Direct) {
    let grid = Grid::torus(width as u64, height as u64).unwrap();
    let question = Question::new(rule, grid, Arc::new(CellSet::from(target)), 1);
    let circuit = Circuit::whole(&question, &Budget::default()).unwrap();
    let solver = Direct::new(&circuit, rule);
    (question, circuit, solver)
}

#[test]
fn the_least_cost_agrees_with_brute_force() {
    let (mut random, budget, mut verdicts) = (Rng::with_seed(1), Budget::default(), [0, 0]);
    for _ in 0..120 {
        let (rule, width, height) = (reference::random_rule(&mut random), random.i64(1..=4), random.i64(1..=3));
        let target = reference::soup(&mut random, width, height, 0.4);
        let (question, circuit, mut solver) = on_torus(rule, width, height, &target);
        let gives = |parent: &Cells| reference::step(parent, &rule, &question.space.grid, 1) == target;
        circuit.earliest().for_each(|(_, cell)| solver.charge(cell, true));
        let mut least = None;
        while solver.solve(&budget) == Answer::Satisfiable {
            let parent = circuit.ancestor(|cell| solver.is_live(cell)).to_cells();
            assert!(gives(&parent));
            least = Some(parent.population());
            solver.undercut(parent.population() as usize);
        }
        let board =
            |bits: u32| (0..).zip(Rect::sized(width, height).cells()).filter(move |(at, _)| bits >> at & 1 == 1);
        let boards = (0..1 << (width * height)).map(|bits| board(bits).map(|(_, at)| at).collect::<Cells>());
        assert_eq!(least, boards.filter(gives).map(|parent| parent.population()).min());
        verdicts[usize::from(least.is_some())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 20), "{verdicts:?}");
}

/// These take thousands of conflicts, so they also restart and reduce the learnt clauses.
#[test]
fn verdicts_on_noise_agree_with_cadical() {
    let (mut random, budget, mut verdicts) = (Rng::with_seed(2), Budget::default(), [0, 0]);
    for _ in 0..10 {
        let (question, circuit, mut solver) = on_torus(Rule::LIFE, 6, 6, &reference::soup(&mut random, 6, 6, 0.38));
        let mut answers = std::iter::repeat_with(|| solver.solve(&budget.with_work(3000)));
        let is_found = answers.find(|&answer| answer != Answer::Undecided) == Some(Answer::Satisfiable);
        let mut cadical = Formula::whole(&question, Solver::new(), &budget).unwrap().solver;
        assert_eq!(is_found, cadical.decide(&[], &budget).unwrap());
        assert!(!is_found || question.mismatches(&circuit.ancestor(|cell| solver.is_live(cell)), 1) == 0);
        verdicts[usize::from(is_found)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 2), "{verdicts:?}");
}
