use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;

use fastrand::Rng;

use super::on_tiles::OnTiles;
use super::on_tree::OnTree;
use super::*;
use crate::pattern::{Body, Cells, Rect};
use crate::{Limit, format, reference};

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Tiles, Engine::HashLife];

fn soup(random: &mut Rng, width: i64, height: i64) -> Pattern {
    Pattern::new(reference::soup(random, width, height, 0.4), &(3.into(), (-7).into()), Rect::sized(width, height))
}

fn named(name: &str) -> Pattern {
    format::load(name, &Default::default()).unwrap()
}

fn on(engine: Engine, pattern: &Pattern) -> Universe {
    Universe::new(pattern).unwrap().with_engine(engine).unwrap()
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = on(Engine::Tiles, pattern);
    universe.advance(generations, &Budget::default()).unwrap();
    universe.into_pattern()
}

/// The live cells in the plane's coordinates.
fn placed(pattern: &Pattern) -> Vec<(i64, i64)> {
    let near = |at: &BigInt| i64::try_from(at).unwrap();
    let (left, top) = (near(&pattern.frame().x), near(&pattern.frame().y));
    pattern.live_cells().unwrap().into_iter().map(|(x, y)| (left + x, top + y)).collect()
}

#[test]
fn any_order_of_steps_edits_and_reads_agrees_with_the_reference() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::default());
    for case in 0..60 {
        let grid = match case % 6 {
            0 => reference::random_grid(&mut random, 14, 14),
            1 => Grid::torus(0, 14).unwrap(),
            _ => Grid::PLANE,
        };
        let mut want = soup(&mut random, 9, 9).with_rule(reference::random_rule(&mut random)).with_grid(grid).unwrap();
        let mut universe = Universe::new(&want).unwrap();
        for _ in 0..8 {
            if random.u8(..3) == 0 {
                universe = universe.with_engine(ENGINES[random.usize(..if grid.is_plane() { 3 } else { 2 })]).unwrap();
            }
            if random.bool() {
                let generations = [random.u64(..4), 17][random.usize(..8) / 7];
                universe.advance(generations, &budget).unwrap();
                want = reference::run(&want, generations);
            } else {
                let edits: Vec<_> = (0..20).map(|_| (random.i64(-7..7), random.i64(-2..2), random.bool())).collect();
                universe.set_cells(edits.clone()).unwrap();
                let mut cells = placed(&want);
                for (x, y, live) in edits {
                    cells.retain(|&cell| cell != (x, y));
                    cells.extend(live.then_some((x, y)));
                }
                want = want.with_cells(cells.into_iter().collect::<Cells>(), &Point::default());
            }
            assert_eq!((universe.population(), universe.bounds()), (want.population(), want.bounds()));
            let area = Rect { x: random.i64(-7..3), y: random.i64(-7..3), width: 4, height: 5 };
            let window = universe.window(area.x, area.y, area.width, area.height).unwrap();
            let seen: Vec<_> = placed(&want).into_iter().filter(|&(x, y)| area.contains(x, y)).collect();
            assert_eq!((placed(&window), window.generation()), (seen, want.generation()));
            let got = universe.snapshot();
            assert!(got.same_cells(&want), "{} on {grid}", want.rule());
            assert_eq!((got.generation(), got.rule(), got.grid()), (want.generation(), want.rule(), grid));
        }
    }
}

#[test]
fn a_huge_tree_is_read_and_edited_without_being_expanded() {
    let (gun, budget) = (named("gosper-glider-gun"), Budget::default());
    let mut universe = Universe::new(&gun).unwrap();
    universe.advance_to(&(BigUint::from(30u8) << 100), &budget).unwrap();
    let population = universe.population();
    assert_eq!(
        placed(&universe.window(-100, -100, 200, 200).unwrap()),
        placed(&after(&gun, 3000).cropped(-100, -100, 200, 200).unwrap())
    );
    let Bounds { x, y, width, height } = universe.bounds().unwrap();
    assert_eq!(universe.window(x, y, width, height).unwrap().population(), population);

    let far: BigInt = -(BigInt::from(1) << 200u8);
    universe.set_cells((0..3).map(|x| (&far + x, far.clone(), true))).unwrap();
    universe.advance(30, &budget).unwrap();
    assert!(matches!(universe.snapshot().body(), Body::Tree(_)));
    assert_eq!((universe.population(), universe.bounds().unwrap().x), (population + 8u8, far));
}

#[test]
fn tiles_take_a_cell_that_is_out_of_their_reach() {
    let (mut universe, budget) = (Universe::new(&named("glider")).unwrap(), Budget::default());
    universe.advance(4, &budget).unwrap();
    universe.set_cells((0..4).map(|at| ((1i128 << 90) + at % 2, at / 2, true))).unwrap();
    universe.advance(4, &budget).unwrap();
    assert_eq!(universe.population(), 9u8.into());
}

#[test]
fn a_call_that_gives_up_leaves_it_whole() {
    let start = soup(&mut Rng::with_seed(2), 150, 150);
    let torus = start.clone().with_grid(Grid::torus(300, 300).unwrap()).unwrap();
    for (start, engine) in ENGINES.map(|engine| (&start, engine)).into_iter().chain([(&torus, Engine::Auto)]) {
        let mut universe = on(engine, start);
        let (handle, reports) = (Budget::default(), AtomicU64::new(0));
        let cancelling = handle.clone().with_progress(move |_| {
            if reports.fetch_add(1, Ordering::Relaxed) == 3 {
                handle.cancel();
            }
        });
        for (budget, limit) in [(cancelling, Limit::Interrupted), (Budget::default().with_memory(999), Limit::Memory)] {
            if limit == Limit::Interrupted || start.grid().is_plane() {
                assert_eq!(universe.advance_to(&2000u32.into(), &budget).unwrap_err().limit(), Some(limit));
            }
            let reached = u64::try_from(universe.generation()).unwrap();
            assert!(universe.snapshot().same_cells(&after(start, reached)), "{engine:?} at {reached}");
        }
        universe.advance_to(&2000u32.into(), &Budget::default()).unwrap();
        assert!(universe.snapshot().same_cells(&after(start, 2000)));
    }
}

#[test]
fn many_calls_end_where_one_does() {
    let gun = named("gosper-glider-gun");
    for threads in [1, 2] {
        let (mut universe, budget) = (Universe::new(&gun).unwrap(), Budget::default().with_threads(threads));
        let calls = [[1024; 12], [1; 12], [40; 12]].concat();
        calls.iter().for_each(|&generations| universe.advance(generations, &budget).unwrap());
        assert!(universe.snapshot().same_cells(&after(&gun, calls.iter().sum())));
    }
}

#[test]
fn many_calls_reach_hashlife() {
    let budget = Budget::default();
    let mut universe = Universe::new(&named("gosper-glider-gun")).unwrap();
    while !matches!(universe.backend, Backend::Tree(_)) {
        // Tiles do ever more work a generation, so HashLife wins long before this at any speed.
        assert!(universe.generation() < 1_000_000u32.into());
        universe.advance(256, &budget).unwrap();
    }
    assert!(
        universe.snapshot().same_cells(&after(&named("gosper-glider-gun"), universe.generation().try_into().unwrap()))
    );
}

#[test]
fn what_cannot_be_done_is_refused_and_changes_nothing() {
    let start = named("glider").with_grid(Grid::torus(8, 6).unwrap()).unwrap();
    let mut universe = Universe::new(&start).unwrap();
    universe.advance(2, &Budget::default()).unwrap();
    assert!(universe.advance_to(&1u8.into(), &Budget::default()).unwrap_err().to_string().contains("past"));
    for (x, y) in [(4, 0), (-5, 0), (0, 3), (0, -4)] {
        assert!(universe.set_cells([(3, 2, true), (x, y, false)]).unwrap_err().to_string().contains("off the grid"));
    }
    assert!(universe.snapshot().same_cells(&reference::run(&start, 2)));
    assert!(universe.with_engine(Engine::HashLife).is_err());
    assert!(Universe::new(&Pattern::from_fn(1, 1, |_, _| None).unwrap()).is_err());
}

#[test]
fn either_engine_can_win_a_race_and_both_stay_whole() {
    let (start, budget) = (soup(&mut Rng::with_seed(4), 40, 30), Budget::default().with_threads(2));
    let (end, want) = (BigUint::from(3001u32), after(&start, 3001));
    let call = Call::new(BigUint::ZERO, &end, &budget);
    let started = || OnTiles::timed(&start, &call).unwrap();

    let mut tiles = started();
    // Tiles wait until HashLife's thread has ended, which drops the sender.
    thread_local!(static SENDER: Cell<Option<mpsc::Sender<()>>> = const { Cell::new(None) });
    let (sender, ended) = mpsc::channel();
    let start_tree = || {
        SENDER.set(Some(sender));
        OnTree::new(&start, &budget)
    };
    let mut tree = race::race(&mut tiles, &call, |_| ended.recv().is_err(), start_tree).unwrap();
    tree.finish(&call).and_then(|()| tree.settle()).unwrap();
    tiles.finish(&call).unwrap();
    assert!(tree.settled().same_cells(&want) && tiles.pattern().same_cells(&want));

    let mut tiles = started();
    assert!(race::race(&mut tiles, &call, |_| true, || Err(Error::gave_up(Limit::Memory, ""))).is_none());
    tiles.finish(&call).unwrap();
    assert!(tiles.pattern().same_cells(&want));
}
