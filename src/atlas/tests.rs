use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;

use super::cycles::CycleCache;
use super::*;
use crate::{format, reference};

fn whole(rule: Rule, grid: Grid) -> Atlas {
    atlas(rule, grid, &AtlasOptions::default(), &Budget::default()).unwrap()
}

fn random_setting(random: &mut Rng, most_cells: u64) -> (Rule, Grid, WordStepper) {
    loop {
        let (width, height) = (random.u64(1..=most_cells), random.u64(1..=6));
        let (width, height) = if random.bool() { (width, height) } else { (height, width) };
        let (rule, grid) = (reference::random_rule(random), reference::random_grid(random, width, height));
        let size = grid.size().unwrap();
        if (size.0 * size.1) as u64 <= most_cells {
            return (rule, grid, WordStepper::new(grid, size, rule));
        }
    }
}

/// The transient, the period and the last board of a walk that remembers everything.
fn walked(stepper: &WordStepper, mut board: u64) -> (u64, u64, u64) {
    let mut seen = HashMap::new();
    while !seen.contains_key(&board) {
        seen.insert(board, seen.len() as u64);
        board = stepper.step(board);
    }
    (seen[&board], seen.len() as u64 - seen[&board], board)
}

fn board_of(rle: &str, stepper: &WordStepper) -> u64 {
    let cells = format::parse(rle.as_bytes(), &Default::default()).unwrap().cells_on_board().unwrap();
    (0..stepper.number(0, stepper.lines))
        .map(|cell| 1 << cell)
        .filter(|&bit| stepper.cells(bit).iter().all(|(x, y)| cells.contains(x, y)))
        .sum()
}

#[test]
fn a_step_agrees_with_the_reference_on_every_grid_and_rule() {
    let mut random = Rng::with_seed(1);
    for _ in 0..150 {
        let (rule, grid, stepper) = random_setting(&mut random, MOST_CELLS);
        for _ in 0..10 {
            let board = random.u64(..) & random.u64(..) & stepper.first_lines(stepper.lines);
            let want = reference::step(&stepper.cells(board), &rule, &grid, 1);
            assert_eq!(stepper.cells(stepper.step(board)), want, "{rule}:{grid} {board:b}");
        }
    }
}

#[test]
fn an_atlas_agrees_with_following_every_board() {
    let mut random = Rng::with_seed(2);
    for _ in 0..60 {
        let (rule, grid, stepper) = random_setting(&mut random, 12);
        let boards = 0..=stepper.first_lines(stepper.lines);
        let (mut parents, mut periods) = (vec![0; boards.clone().count()], BTreeMap::<_, (u64, u64, u64)>::new());
        let mut vanishing = 0;
        for board in boards {
            let (transient, period, end) = walked(&stepper, board);
            let basin = periods.entry(period).or_default();
            *basin = (basin.0 + 1, basin.1 + u64::from(transient == 0), basin.2.max(transient));
            parents[stepper.step(board) as usize] += 1;
            vanishing += u64::from(end == 0);
        }
        let got = whole(rule, grid);
        let (examples, most) = (got.examples.as_deref().unwrap(), *parents.iter().max().unwrap());
        assert_eq!(examples.len(), usize::from(parents.contains(&0)) + 1 + periods.len(), "{rule}:{grid}");
        for example in examples {
            let board = board_of(&example.rle, &stepper);
            let (transient, period, _) = walked(&stepper, board);
            assert_eq!(parents[board as usize], example.parents);
            assert!(match example.kind {
                ExampleKind::GardenOfEden => example.parents == 0,
                ExampleKind::MostParents => example.parents == most,
                ExampleKind::Cycle => (transient, Some(period)) == (0, example.period),
            });
        }
        parents.sort_unstable();
        let listed = got.parents.iter().flat_map(|row| vec![row.parents; row.boards as usize]);
        assert!(listed.eq(parents) && got.vanishing == vanishing, "{rule}:{grid}");
        let rows =
            got.periods.iter().map(|row| (row.period, (row.boards, row.cycles * row.period, row.longest_transient)));
        assert_eq!(rows.collect::<BTreeMap<_, _>>(), periods, "{rule}:{grid}");

        let longest = got.longest_transient.unwrap();
        let board = board_of(&longest.rle, &stepper);
        let most = periods.values().map(|basin| basin.2).max().unwrap();
        assert_eq!((longest.generations, walked(&stepper, board).0), (most, most), "{rule}:{grid}");
    }
}

/// Wolfram's rules 30, 86 and 90 on a ring have long cycles and transients, which notes and marks serve.
#[test]
fn long_walks_have_the_same_fate_however_few_notes_fit() {
    let mut random = Rng::with_seed(3);
    for (number, length, memory) in [(30, 17, 1 << 30), (86, 19, 4 << 20), (90, 19, 1 << 30), (110, 25, 1 << 20)] {
        let rule = Rule::from_fn(|live| number >> (live >> 3 & 7) & 1 == 1);
        let stepper = WordStepper::new(Grid::torus(length, 1).unwrap(), (length as i64, 1), rule);
        let mut cycles = CycleCache::new(&stepper, Budget::default().with_memory(memory));
        for board in (0..100).map(|_| random.u64(..1 << length)) {
            let (fate, (transient, period, end)) = (cycles.of(board).unwrap(), walked(&stepper, board));
            assert_eq!((fate.transient, fate.period, fate.ends_empty), (transient, period, end == 0));
        }
    }
}

/// OEIS A294241 counts the boards of a run, so it is one more than the generations.
#[test]
fn the_longest_runs_to_a_fixed_board_are_the_published_ones() {
    let longest = |side| whole(Rule::LIFE, Grid::torus(side, side).unwrap()).periods[0].longest_transient + 1;
    assert_eq!([1, 2, 3, 4, 5].map(longest), [2, 2, 3, 10, 52]);
}

#[test]
fn shards_and_resumed_runs_give_the_whole() {
    let (grid, folder) = (Grid::torus(5, 4).unwrap(), tempfile::tempdir().unwrap());
    let part = |number, budget: &Budget| {
        let options = AtlasOptions { shard: Shard::new(number, 3).ok(), checkpoint: Some(folder.path().into()) };
        atlas(Rule::LIFE, grid, &options, budget)
    };
    let handle = Budget::default().with_threads(1);
    let stopping = handle.clone().with_progress(move |progress| {
        if progress.done == 4 {
            handle.cancel()
        }
    });
    assert_eq!(part(2, &stopping).unwrap_err().limit(), Some(Limit::Interrupted));
    let resuming = Budget::default().with_progress(|progress| assert!(progress.done > 4));
    let mut parts = [part(3, &Budget::default()), part(2, &resuming), part(1, &Budget::default())].map(Result::unwrap);
    assert_eq!(Atlas::merge(&parts).unwrap(), whole(Rule::LIFE, grid));

    assert!(Atlas::merge(&parts[1..]).unwrap_err().to_string().contains("3/3 is missing"));
    parts[0].vanishing += 1;
    assert!(Atlas::merge(&parts).unwrap_err().to_string().contains("damaged"));
    let options = AtlasOptions { shard: Shard::new(1, 3).ok(), checkpoint: Some(folder.path().into()) };
    let other = atlas("B36/S23".parse().unwrap(), grid, &options, &Budget::default());
    assert!(other.unwrap_err().to_string().contains("differs in the rule"));
}

#[test]
fn what_is_too_large_is_refused() {
    let refusal =
        |grid: &str, budget| atlas(Rule::LIFE, grid.parse().unwrap(), &AtlasOptions::default(), &budget).unwrap_err();
    assert_eq!(refusal("torus:37x1", Budget::default()).limit(), Some(Limit::Reach));
    assert_eq!(refusal("torus:2000000000x2000000000", Budget::default()).limit(), Some(Limit::Reach));
    assert_eq!(refusal("torus:6x6", Budget::default().with_memory(1 << 20)).limit(), Some(Limit::Memory));
    assert_eq!(refusal("torus:5x0", Budget::default()).limit(), None);
}
