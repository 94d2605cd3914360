use fastrand::Rng;

use super::*;
use crate::backward::problem::{Fates, fates_of};
use crate::backward::sat::{Answer, Lit, Solver, Turn};
use crate::{Budget, Rule, reference};

/// The cells of a block on a torus, by their numbers.
fn block(at: usize, width: usize, height: usize) -> [usize; 9] {
    std::array::from_fn(|cell| {
        (at / width + height - 1 + cell / 3) % height * width + (at % width + width - 1 + cell % 3) % width
    })
}

fn child(fates: &Fates, is_live: impl Fn(usize) -> bool, block: [usize; 9]) -> bool {
    fates[block.iter().rfold(0, |bits, &cell| 2 * bits + usize::from(is_live(cell)))]
}

fn on_torus(fates: &Fates, target: &[bool], width: usize) -> (Direct, Vec<Cell>) {
    let mut puzzle = Puzzle::new();
    let cells: Vec<Cell> = target.iter().map(|&live| puzzle.cell(live)).collect();
    for (at, &live) in target.iter().enumerate() {
        puzzle.require(block(at, width, target.len() / width).map(|near| cells[near]), Cell::constant(live));
        puzzle.charge(cells[at], true);
    }
    (Direct::new(puzzle, Table::of(fates)), cells)
}

#[test]
fn the_least_cost_agrees_with_brute_force() {
    let (mut random, turn, mut verdicts) = (Rng::with_seed(1), Turn::new(&Budget::default()), [0, 0]);
    for _ in 0..12 {
        let fates = fates_of(reference::random_rule(&mut random));
        for _ in 0..10 {
            let (width, height) = (random.usize(1..=4), random.usize(1..=3));
            let target: Vec<bool> = (0..width * height).map(|_| random.bool()).collect();
            let gives = |parent: &u32| {
                (0..target.len())
                    .all(|at| child(&fates, |cell| parent >> cell & 1 == 1, block(at, width, height)) == target[at])
            };
            let (mut solver, cells) = on_torus(&fates, &target, width);
            let mut least = None;
            while solver.solve(u64::MAX, &turn) == Answer::Satisfiable {
                let parent = cells.iter().rfold(0, |bits, &cell| 2 * bits + u32::from(solver.is_live(cell)));
                assert!(gives(&parent) && solver.cost() == parent.count_ones() as usize);
                least = Some(parent.count_ones());
                solver.undercut(solver.cost());
            }
            assert_eq!(least, (0..1 << target.len()).filter(gives).map(u32::count_ones).min());
            verdicts[usize::from(least.is_some())] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count >= 20), "{verdicts:?}");
}

/// These take thousands of conflicts, so they also restart and forget.
#[test]
fn verdicts_on_noise_agree_with_cadical() {
    let (mut random, budget, mut verdicts) = (Rng::with_seed(2), Budget::default(), [0, 0]);
    let fates = fates_of(Rule::LIFE);
    for _ in 0..8 {
        let (width, height) = (6, 6);
        let target: Vec<bool> = (0..width * height).map(|_| random.u8(..100) < 38).collect();
        let mut cadical = Solver::new();
        let lits: Vec<Lit> = target.iter().map(|_| cadical.variable()).collect();
        for (at, state) in (0..target.len()).flat_map(|at| (0..512).map(move |state| (at, state))) {
            if fates[state] != target[at] {
                cadical.add((0..9).map(|cell| lits[block(at, width, height)[cell]].is(state >> cell & 1 == 0)));
            }
        }
        let (mut solver, cells) = on_torus(&fates, &target, width);
        let mut answer = Answer::Undecided;
        while answer == Answer::Undecided {
            answer = solver.solve(300, &Turn::new(&budget));
        }
        let is_found = answer == Answer::Satisfiable;
        assert_eq!(is_found, cadical.decide(&[], &budget).unwrap());
        let is_right =
            |at: usize| child(&fates, |cell| solver.is_live(cells[cell]), block(at, width, height)) == target[at];
        assert!(!is_found || (0..target.len()).all(is_right));
        verdicts[usize::from(is_found)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count >= 2), "{verdicts:?}");
}
