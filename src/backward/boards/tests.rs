use fastrand::Rng;

use super::*;
use crate::{Limit, reference};

fn stepped(cells: &[u8], rule: Rule, grid: Grid, generations: usize) -> Vec<u8> {
    let (width, height) = grid.size().unwrap();
    let frame = Rect::sized(width, height);
    let live = frame.cells().zip(cells).filter_map(|(at, &cell)| (cell == 1).then_some(at)).collect();
    let live = reference::step(&live, &rule, &grid, generations as u64);
    frame.cells().map(|(x, y)| live.contains(x, y).into()).collect()
}

#[test]
fn stacks_agree_with_single_counts_and_their_ancestors_step_forward() {
    let (mut random, budget, mut nones) = (Rng::with_seed(1), Budget::default(), 0);
    for round in 0..40 {
        let generations = [1, 1, 2, 5][round % 4];
        let (width, height) = if generations == 1 {
            (random.u64(1..=6), random.u64(1..=5))
        } else {
            (random.u64(1..=4), random.u64(2..=4))
        };
        let grid = if round % 5 == 0 {
            reference::random_grid(&mut random, width.min(4), height.min(4))
        } else {
            Grid::torus(width, height).unwrap()
        };
        let (rule, area) =
            (reference::random_rule(&mut random), grid.size().map(|(width, height)| width * height).unwrap());
        let board = |number: usize| {
            let soup: Vec<u8> = (0..area).map(|_| random.u8(..5) / 3).collect();
            stepped(&soup, rule, grid, generations * (number % 2))
        };
        let mut boards: Vec<Vec<u8>> = (0..4).map(board).collect();
        boards.push(boards[1].clone());
        let (options, flat) = (BoardsOptions { generations, rule }, boards.concat());
        let (counts, found) = (
            count_boards(&flat, grid, &options, &budget).unwrap(),
            step_boards_back(&flat, grid, &options, &budget).unwrap(),
        );
        let stack = BoardStack::new(&flat, grid, &options, &budget).unwrap();
        for ((board, counted), found) in boards.iter().zip(counts).zip(found) {
            let alone = total(&stack.problem(board, &budget).unwrap(), &budget);
            assert_eq!(counted, alone.unwrap(), "{rule}:{grid} {generations} {board:?}");
            assert_eq!(found.is_none(), counted == BigUint::ZERO, "{rule}:{grid} {generations} {board:?}");
            nones += usize::from(found.is_none());
            assert!(found.is_none_or(|ancestor| stepped(&ancestor, rule, grid, generations) == *board));
        }
    }
    assert!(nones > 10);
}

#[test]
fn boards_too_large_for_a_table_are_searched() {
    let (grid, mut random) = (Grid::torus(12, 9).unwrap(), Rng::with_seed(2));
    let board = stepped(&(0..108).map(|_| random.u8(..2)).collect::<Vec<_>>(), Rule::LIFE, grid, 3);
    let found = step_boards_back(&board, grid, &BoardsOptions::default(), &Budget::default()).unwrap();
    assert_eq!(stepped(found[0].as_ref().unwrap(), Rule::LIFE, grid, 1), board);
}

#[test]
fn bad_stacks_and_spent_budgets_give_no_answer() {
    let (grid, options, budget) = (Grid::torus(3, 3).unwrap(), BoardsOptions::default(), Budget::default());
    assert!(count_boards(&[], grid, &options, &budget).unwrap().is_empty());
    assert!(count_boards(&[2; 9], grid, &options, &budget).unwrap_err().to_string().contains("0 or 1"));
    assert!(count_boards(&[0; 10], grid, &options, &budget).is_err());
    budget.cancel();
    assert_eq!(step_boards_back(&[0; 9], grid, &options, &budget).unwrap_err().limit(), Some(Limit::Interrupted));
}
