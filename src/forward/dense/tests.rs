use fastrand::Rng;

use super::*;
use crate::reference;
use crate::{Grid, Limit, Rule};

/// Sends boards that the reference steps quickly down every path.
const MINIATURE: Tuning = Tuning {
    rows_a_generation: 1,
    large_board_words: 256,
    sweep_bytes: 0,
    least_sweep_rows: 4,
    least_windowed_side: 64,
    least_margin: 4,
    sparseness: u64::MAX,
};

const SPARSE: Tuning = Tuning { sparseness: 0, ..MINIATURE };

/// The same under every tuning.
fn run(pattern: &Pattern, generations: &BigUint) -> Pattern {
    let [miniature, sparse, shipped] = [MINIATURE, SPARSE, Tuning::SHIPPED].map(|tuning| {
        let budget = Budget::default();
        let mut dense = Dense::tuned(pattern, simd::best(), tuning, &budget).unwrap();
        dense.advance_skipping(generations, &budget).unwrap();
        dense.into_pattern()
    });
    assert!(miniature.same_cells(&shipped) && sparse.same_cells(&shipped), "{}", pattern.grid());
    shipped
}

/// A soup of at most `most` cells a side, somewhere on `grid`.
fn soup_on(random: &mut Rng, grid: Grid, most: i64) -> Pattern {
    let mut place = |side: Option<u64>, corner: i64| {
        let side = side.unwrap_or(50) as i64;
        (side.min(most), corner + [0, random.i64(0..=side - side.min(most))][random.usize(..4).min(1)])
    };
    let ((width, x), (height, y)) = (place(grid.width(), grid.corner().0), place(grid.height(), grid.corner().1));
    let cells = reference::soup(random, width, height, 0.4);
    let pattern = Pattern::new(cells, &(x.into(), y.into()), Rect::sized(width, height));
    pattern.with_rule(reference::random_rule(random)).placed_on(grid).unwrap()
}

fn assert_matches_reference(pattern: &Pattern, generations: usize) {
    let mut wanted = pattern.clone();
    let mut populations = Vec::new();
    for _ in 0..generations {
        wanted = reference::run(&wanted, 1);
        populations.push(wanted.cells().unwrap().population());
    }
    assert_every_path_gives(pattern, &wanted, &populations);
}

fn assert_every_path_gives(pattern: &Pattern, wanted: &Pattern, populations: &[u64]) {
    let generations = populations.len();
    let ways = [(MINIATURE, 1), (MINIATURE, 3), (SPARSE, 1), (Tuning::SHIPPED, 1), (Tuning::SHIPPED, 3)];
    for (level, (tuning, threads)) in simd::levels().into_iter().flat_map(|level| ways.map(|way| (level, way))) {
        let budget = Budget::default().with_threads(threads);
        let case = format!("{} on {}, {level:?}, {threads} threads, {tuning:?}", pattern.rule(), pattern.grid());
        let mut counting = Dense::tuned(pattern, level, tuning, &budget).unwrap();
        let (mut silent, mut counted) = (counting.clone(), vec![0; generations]);
        counting.advance_counting(&mut counted, &budget).unwrap();
        silent.advance(generations as u64, &budget).unwrap();
        assert_eq!(counted, populations, "{case}");
        assert!(silent.pattern().same_cells(wanted) && silent.same_shape(&counting), "{case}");
        assert_eq!(silent.pattern().generation(), wanted.generation());
    }
}

#[test]
fn full_boards_match_the_reference() {
    let mut random = Rng::with_seed(5);
    let small = (0..150).map(|_| (random.u64(1..12), random.u64(1..12))).collect::<Vec<_>>();
    let large = [(128, 5), (256, 3), (257, 4), (512, 2), (4200, 2), (3, 200), (9, 140), (60, 70)];
    for (width, height) in small.into_iter().chain(large.repeat(5)) {
        let grid = reference::random_grid(&mut random, width, height);
        if grid.height() == Some(height) || width < 12 {
            assert_matches_reference(&soup_on(&mut random, grid, 9999), random.usize(0..36));
        }
    }
}

#[test]
fn windows_match_the_reference() {
    let mut random = Rng::with_seed(6);
    for _ in 0..60 {
        let sides = [(0, 7), (9, 0), (70, 5), (3, 90), (66, 66), (0, 80)][random.usize(..6)];
        let grid = match sides {
            (0, _) | (_, 0) if random.bool() => Grid::torus(sides.0, sides.1).unwrap(),
            (0, _) | (_, 0) => Grid::walled(sides.0, sides.1).unwrap(),
            (width, height) => reference::random_grid(&mut random, width, height),
        };
        assert_matches_reference(&soup_on(&mut random, grid, 6), 24);
    }
}

/// Each is large enough for the shipped engine to use waves and threads, or to fit its window more than once.
#[test]
fn the_shipped_sizes_match_the_reference() {
    let mut random = Rng::with_seed(8);
    // A torus that is tiled with a small one behaves as that does, which spares the reference most of the work.
    for (across, down) in [(1, 150), (60, 9), (170, 4)] {
        let mut small = soup_on(&mut random, Grid::torus(25, 23).unwrap(), 99);
        let grid = Grid::torus(25 * across, 23 * down).unwrap();
        let tiled = |small: &Pattern| {
            let (cells, (width, height)) = (small.cells_on_board().unwrap(), grid.size().unwrap());
            let cells = Rect::sized(width, height).cells().filter(|&(x, y)| cells.contains(x % 25, y % 23)).collect();
            let large = Pattern::new(cells, &Point::default(), Rect::sized(width, height)).with_rule(small.rule());
            large.with_grid(grid).unwrap().at_generation(small.generation().clone())
        };
        let (start, mut populations) = (tiled(&small), Vec::new());
        for _ in 0..37 {
            small = reference::run(&small, 1);
            populations.push(small.cells().unwrap().population() * across * down);
        }
        assert_every_path_gives(&start, &tiled(&small), &populations);
    }
    for grid in [Grid::torus(0, 7), Grid::walled(9, 0), Grid::torus(1100, 0), Grid::walled(0, 2000)] {
        assert_matches_reference(&soup_on(&mut random, grid.unwrap(), 7).with_rule("B3/S238".parse().unwrap()), 210);
    }
    assert_matches_reference(&drawn(&["..OO", ".O..", ".O..", "..OO"], "T0,4").with_rule("B2/S".parse().unwrap()), 210);
}

fn drawn(rows: &[&str], grid: &str) -> Pattern {
    let live = |x: u32, y: u32| Some(rows[y as usize].as_bytes()[x as usize] == b'O');
    Pattern::from_fn(rows[0].len() as u32, rows.len() as u32, live).unwrap().with_overrides(None, Some(grid)).unwrap()
}

const GLIDER: [&str; 3] = [".O.", "..O", "OOO"];

#[test]
fn skipping_cycles_agrees_with_stepping() {
    let (mut random, budget) = (Rng::with_seed(7), Budget::default().with_threads(1));
    let gliders = ["T7,9", "T70,9", "T70,300", "T0,11", "P900,900", "K100*,100"].map(|grid| drawn(&GLIDER, grid));
    let grids = [(); 10].map(|()| reference::random_grid(&mut random, 8, 6));
    for pattern in gliders.into_iter().chain(grids.map(|grid| soup_on(&mut random, grid, 9).with_rule(Rule::LIFE))) {
        let mut stepped = Dense::new(&pattern, &budget).unwrap();
        stepped.advance(9001, &budget).unwrap();
        let skipped = run(&pattern, &9001u32.into());
        assert!(skipped.same_cells(&stepped.pattern()), "{}", pattern.grid());
    }
}

#[test]
fn a_glider_goes_any_distance() {
    let far = BigUint::from(10u8).pow(30);
    for (grid, moved) in
        [("T10,8", BigInt::ZERO), ("T1000000000,1000000000", BigInt::ZERO), ("T0,10", far.clone().into())]
    {
        let glider = drawn(&GLIDER, grid);
        let end = run(&glider, &(&far * 4u8));
        let (from, to) = (glider.bounds().unwrap(), end.bounds().unwrap());
        assert_eq!((to.x - from.x, to.y, end.generation()), (moved, from.y, &(&far * 4u8)), "{grid}");
    }
}

#[test]
fn a_board_changes_form_as_it_fills_and_thins_and_keeps_its_cells() {
    let (mut random, budget) = (Rng::with_seed(9), Budget::default());
    let growing = drawn(&["OO", "OO"], "K400*,300").with_rule("B2/S".parse().unwrap());
    let dying = soup_on(&mut random, Grid::torus(400, 400).unwrap(), 400).with_rule("B3/S".parse().unwrap());
    for (pattern, starts_sparse) in [(growing, true), (dying, false)] {
        let [mut packed, mut changing] =
            [MINIATURE, Tuning::SHIPPED].map(|tuning| Dense::tuned(&pattern, simd::best(), tuning, &budget).unwrap());
        assert_eq!(matches!(changing.board, Board::Sparse(_)), starts_sparse);
        let (mut wanted, mut got) = ([0; 1100], [0; 1100]);
        packed.advance_counting(&mut wanted, &budget).unwrap();
        changing.advance_counting(&mut got, &budget).unwrap();
        assert_eq!(matches!(changing.board, Board::Sparse(_)), !starts_sparse);
        assert!(got == wanted && changing.pattern().same_cells(&packed.pattern()));
    }
}

#[test]
fn ships_far_apart_on_a_vast_grid_need_little_memory() {
    let (budget, glider) = (Budget::default().with_memory(1 << 20), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let fleet = |by: i64| [0, 700_000].into_iter().flat_map(move |at| glider.map(|(x, y)| (at + x + by, at + y + by)));
    let on_torus =
        |by: i64| Pattern::from_cells(fleet(by - 400_000)).unwrap().placed_on(Grid::torus(1 << 20, 1 << 20).unwrap());
    let mut dense = Dense::new(&on_torus(0).unwrap(), &budget).unwrap();
    dense.advance(4000, &budget).unwrap();
    assert!(dense.pattern().same_cells(&on_torus(1000).unwrap()));
}

#[test]
fn a_sparse_board_leaves_memory_for_the_next() {
    let dots = Pattern::from_cells((0..900).map(|at| (at % 30 * 500, at / 30 * 500))).unwrap();
    let dots = dots.placed_on(Grid::torus(40_000, 40_000).unwrap()).unwrap();
    let start =
        |memory| Dense::new(&dots, &Budget::default().with_memory(memory)).err().and_then(|error| error.limit());
    assert_eq!((start(20 << 20), start(2 << 20)), (None, Some(Limit::Memory)));
}

#[test]
fn a_board_too_large_for_the_budget_is_refused() {
    let stripes =
        Pattern::from_fn(2000, 2000, |x, y| Some((x + y) % 50 == 0)).unwrap().with_overrides(None, Some("torus"));
    let error = Dense::new(&stripes.unwrap(), &Budget::default().with_memory(1 << 19)).err().unwrap();
    assert_eq!(error.limit(), Some(Limit::Memory));
}

#[test]
fn a_window_that_grows_leaves_room_to_be_moved() {
    let seed =
        Pattern::from_cells([(0, 0), (1, 0), (0, 1)]).unwrap().with_rule("B12345678/S012345678".parse().unwrap());
    let (seed, budget) = (
        seed.placed_on(Grid::torus(1 << 20, 1 << 20).unwrap()),
        Budget::default().with_threads(1).with_memory(1 << 20),
    );
    let mut dense = Dense::new(&seed.unwrap(), &budget).unwrap();
    assert_eq!(dense.advance(1 << 20, &budget).unwrap_err().limit(), Some(Limit::Memory));
    assert!(dense.stepped > 0 && 5 * dense.board.bytes() <= budget.memory());
}
