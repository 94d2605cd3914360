use fastrand::Rng;

use super::*;
use crate::pattern::Cells;
use crate::{Limit, reference};

fn bytes(boards: &[Cells], grid: Grid) -> Vec<u8> {
    let (width, height) = grid.size().unwrap();
    let board = |cells: &Cells| Rect::sized(width, height).cells().map(|(x, y)| cells.contains(x, y).into()).collect();
    boards.iter().flat_map::<Vec<u8>, _>(board).collect()
}

fn stepped(boards: &[u8], grid: Grid, rule: Rule, generations: u64, budget: &Budget) -> Result<Vec<u8>> {
    let mut stepped = vec![9; boards.len()];
    step_boards(boards, &mut stepped, grid, &StepOptions { generations: generations.into(), rule }, budget)?;
    Ok(stepped)
}

#[test]
fn every_path_agrees_with_the_reference() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::default());
    for case in 0..90 {
        let (width, height) = (random.u64(1..[6, 20, 70][case % 3]), random.u64(1..7));
        let (grid, rule) = (reference::random_grid(&mut random, width, height), reference::random_rule(&mut random));
        let ((width, height), generations) = (grid.size().unwrap(), random.u64(..4));
        let count = random.usize(..(2000 / (width * height) as usize).clamp(3, 30));
        let boards: Vec<_> = (0..count).map(|_| reference::soup(&mut random, width, height, 0.4)).collect();
        let want: Vec<_> = boards.iter().map(|cells| reference::step(cells, &rule, &grid, generations)).collect();
        let (boards, want) = (bytes(&boards, grid), bytes(&want, grid));
        assert_eq!(stepped(&boards, grid, rule, generations, &budget).unwrap(), want, "{rule} on {grid}");
        let (area, options) = ((width * height) as usize, StepOptions { generations: generations.into(), rule });
        for (board, want) in boards.chunks(area).zip(want.chunks(area)) {
            let mut got = vec![9; area];
            step_alone(board, &mut got, grid, &options, &budget).unwrap();
            assert_eq!(got, want, "{rule} on {grid}");
        }
        for level in simd::levels() {
            let (layout, mut got) = (StackLayout::new(grid, &rule, 9, level), vec![9; want.len()]);
            let (size, mut stack) = (layout.boards() * (width * height) as usize, Stack::new(&layout));
            for (boards, got) in boards.chunks(size).zip(got.chunks_mut(size)) {
                stack.run(boards, got, generations, &budget).unwrap();
            }
            assert_eq!(got, want, "{rule} on {grid}, {level:?}");
        }
    }
}

#[test]
fn boards_go_alone_where_a_stack_does_not_fit() {
    let (mut random, grid) = (Rng::with_seed(3), Grid::torus(1000, 1000).unwrap());
    let board: Vec<u8> = (0..1_000_000).map(|_| random.u8(..2)).collect();
    // A bit a cell takes far less than this at any width of vector.
    let tight = Budget::default().with_threads(1).with_memory(StackLayout::bytes(1000, 1000) - 1);
    assert!(
        stepped(&board, grid, Rule::LIFE, 2, &tight).unwrap()
            == stepped(&board, grid, Rule::LIFE, 2, &Budget::default()).unwrap()
    );
}

#[test]
fn threads_and_long_runs_change_nothing() {
    let (mut random, grid) = (Rng::with_seed(2), Grid::torus(9, 8).unwrap());
    let boards: Vec<u8> = (0..72 * 21).map(|_| random.u8(..2)).collect();
    let [one, three] = [1, 3].map(|threads| Budget::default().with_threads(threads));
    let step = |boards: &[u8], generations, budget| stepped(boards, grid, Rule::LIFE, generations, budget).unwrap();
    let stacked = step(&step(&boards, MOST_STACKED_GENERATIONS, &three), 1, &one);
    assert_eq!(stacked, step(&boards, MOST_STACKED_GENERATIONS + 1, &three));
    assert_eq!(stacked, step(&boards, MOST_STACKED_GENERATIONS + 1, &one));
}

#[test]
fn bad_boards_are_named_and_limits_kept() {
    let (grid, budget) = (Grid::torus(4, 3).unwrap(), Budget::default());
    let mut boards = vec![0; 12 * 20];
    boards[12 * 17 + 9] = 2;
    for generations in [0, 1, 1 << 20] {
        let message = stepped(&boards, grid, Rule::LIFE, generations, &budget).unwrap_err().to_string();
        assert!(message.contains("[2, 1] of board 17 is 2"), "{message}");
    }
    assert!(stepped(&boards[..13], grid, Rule::LIFE, 1, &budget).is_err());
    assert!(stepped(&boards[..12], Grid::torus(0, 3).unwrap(), Rule::LIFE, 1, &budget).is_err());
    budget.cancel();
    assert_eq!(stepped(&boards[..12], grid, Rule::LIFE, 1, &budget).unwrap_err().limit(), Some(Limit::Interrupted));
}
