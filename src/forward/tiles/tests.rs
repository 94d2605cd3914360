use fastrand::Rng;

use super::*;
use crate::{Grid, reference};

fn glider() -> Cells {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().collect()
}

#[test]
fn every_path_agrees_with_the_reference_under_any_rule() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::default());
    for _ in 0..24 {
        let rule = reference::random_rule(&mut random);
        let (width, height, x, y) = (random.i64(1..45), random.i64(1..45), random.i64(-70..70), random.i64(-70..70));
        let mut cells = reference::soup(&mut random, width, height, 0.4).translated(x, y);
        let start = Tiles::new(&cells, &rule, &budget).unwrap();
        let mut paths: Vec<Tiles> = simd::levels().into_iter().map(|level| Tiles { level, ..start.clone() }).collect();
        for _ in 0..4 {
            let (mut wanted, counting) = (Vec::new(), random.bool());
            for _ in 0..random.usize(..6) {
                cells = reference::step(&cells, &rule, &Grid::PLANE, 1);
                wanted.push(cells.population());
            }
            for tiles in &mut paths {
                if counting {
                    let mut populations = vec![0; wanted.len()];
                    tiles.advance_counting(&mut populations, &budget).unwrap();
                    assert_eq!(populations, wanted, "{rule}");
                } else {
                    tiles.advance(wanted.len() as u64, &budget).unwrap();
                }
                assert_eq!((tiles.population(), tiles.cells()), (cells.population(), cells.clone()), "{rule}");
            }
        }
    }
}

#[test]
fn sleeping_tiles_and_rows_wake_for_neighbours_and_for_flipped_cells() {
    let (mut random, budget) = (Rng::with_seed(2), Budget::default());
    for rule in ["B3/S23", "B2n3/S23-q", "B2-a/S12", "B2o/S2m34H"].map(|rule| rule.parse::<Rule>().unwrap()) {
        let mut tiles = Tiles::empty(&rule);
        for _ in 0..40 {
            let (x, y) = (random.i64(-40..30), random.i64(-40..30));
            (0..random.i64(1..5)).for_each(|row| tiles.flip(x, y + row, random.u64(..64)));
            let generations = random.u64(..40);
            let wanted = reference::step(&tiles.cells(), &rule, &Grid::PLANE, generations);
            tiles.advance_counting(&mut vec![0; generations as usize], &budget).unwrap();
            assert_eq!((tiles.population(), tiles.cells()), (wanted.population(), wanted), "{rule}");
        }
    }
}

#[test]
fn bands_agree_with_the_whole_plane_even_at_the_speed_of_light() {
    let (mut random, budget) = (Rng::with_seed(4), Budget::default());
    let fixed = ["B1357/S1357", "B2/S", "B3/S23", "B2n3/S23-q"].map(|rule| rule.parse().unwrap());
    for round in 0..40 {
        let rule = fixed.get(round % 8).copied().unwrap_or_else(|| reference::random_rule(&mut random));
        let (height, density) = (random.i64(1..200), [0.4, 0.01][random.usize(..2)]);
        let cells = reference::soup(&mut random, 40, height, density).translated(-20, -100);
        let mut whole = Tiles { most_threads: 1, ..Tiles::new(&cells, &rule, &budget).unwrap() };
        whole.advance(random.u64(1..3), &budget).unwrap();
        let (mut divided, first) = (whole.clone(), random.i64(-4..0));
        let second = first + random.i64(1..4);
        whole.advance(random.u64(..150), &budget).unwrap();
        while divided.generation() < whole.generation() {
            divided.run_in_bands(vec![-99..first, first..second, second..99], whole.generation(), &budget).unwrap();
        }
        for tiles in [&mut whole, &mut divided] {
            tiles.advance_counting(&mut [0; 3], &budget).unwrap();
        }
        assert!((divided.population(), divided.cells()) == (whole.population(), whole.cells()), "{rule}");
    }
}

#[test]
fn a_long_run_of_a_soup_is_divided_unless_it_is_flat() {
    let [one, two] = [1, 2].map(|threads| Budget::default().with_threads(threads));
    for (width, height, is_divided) in [(400, 600, true), (4000, 60, false)] {
        let cells = reference::soup(&mut Rng::with_seed(5), width, height, 0.4);
        let mut alone = Tiles::new(&cells, &Rule::LIFE, &one).unwrap();
        alone.advance(1, &one).unwrap();
        let mut shared = alone.clone();
        assert_eq!(shared.division(1001, &two).is_some(), is_divided);
        alone.advance(1000, &one).and_then(|()| shared.advance(1000, &two)).unwrap();
        assert!(alone.cells() == shared.cells());
    }
}

#[test]
fn threads_change_nothing() {
    let cells = reference::soup(&mut Rng::with_seed(3), 1300, 1200, 0.4);
    let [one, three] = [1, 3].map(|threads| {
        let budget = Budget::default().with_threads(threads);
        let (mut tiles, mut populations) = (Tiles::new(&cells, &Rule::LIFE, &budget).unwrap(), [0; 41]);
        assert_eq!(tiles.threads(&budget), threads);
        tiles.advance_counting(&mut populations, &budget).unwrap();
        (populations, tiles.cells())
    });
    assert!(one == three && one.0[40] == one.1.population());
}

#[test]
fn memory_follows_the_live_area() {
    let budget = Budget::default().with_memory(40_000);
    let mut tiles = Tiles::new(&glider(), &Rule::LIFE, &budget).unwrap();
    tiles.advance(40_000, &budget).unwrap();
    assert_eq!(tiles.cells(), glider().translated(10_000, 10_000));

    let mut tiles = Tiles::new(&glider(), &"B1/S1".parse().unwrap(), &budget).unwrap();
    assert_eq!(tiles.advance(40_000, &budget).unwrap_err().limit(), Some(Limit::Memory));
}

#[test]
fn a_sleeping_plane_skips_ahead() {
    let (blinker, budget) = ((31..34).map(|x| (x, 0)).collect::<Cells>(), Budget::default());
    let mut tiles = Tiles::new(&blinker, &Rule::LIFE, &budget).unwrap();
    tiles.advance(u64::MAX, &budget).unwrap();
    assert_eq!(tiles.cells(), (-1..2).map(|y| (32, y)).collect());
}
