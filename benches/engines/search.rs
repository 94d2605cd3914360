//! `back` on busy tori, on large sparse patterns and far back, and `eden` on orphans.
//!
//! Published orphans are other people's work and are not kept here. Set `EFIL_ORPHANS` to a folder of them.

use std::{env, fs};

use criterion::{Criterion, SamplingMode};
use efil::backward::{BackOptions, EdenOptions, Status, Verdict, back, eden};
use efil::forward::{RunOptions, run};
use efil::{Budget, Grid, Pattern, Rule, format};
use fastrand::Rng;

/// A random soup, six generations on.
fn busy_torus(side: u32) -> efil::Result<Pattern> {
    let mut random = Rng::with_seed(1);
    let soup = Pattern::from_fn(side, side, |_, _| Some(random.f32() < 0.4))?;
    after(&soup.with_grid(Grid::torus(side.into(), side.into())?)?, 6)
}

fn after(pattern: &Pattern, generations: u32) -> efil::Result<Pattern> {
    let mut options = RunOptions::default();
    options.generations = generations.into();
    Ok(run(pattern, &options, &Budget::default())?.pattern)
}

fn soup(side: u32, random: &mut Rng) -> efil::Result<Pattern> {
    Pattern::from_fn(side, side, |_, _| Some(random.bool()))
}

/// Young soups, scattered over a square ten million cells wide.
fn sparks(count: usize, random: &mut Rng) -> efil::Result<Pattern> {
    let mut cells = Vec::new();
    for _ in 0..count {
        let spark = after(&soup(6, random)?, 6)?;
        cells.extend(spark.translated(random.u32(..10_000_000), random.u32(..10_000_000))?.iter());
    }
    Pattern::from_cells(cells)
}

/// The patterns that people bring, each with how far back it is taken.
fn real_patterns() -> efil::Result<Vec<(&'static str, Pattern, usize)>> {
    let (named, random) = (|name| format::load(name, &Default::default()), &mut Rng::with_seed(1));
    Ok(vec![
        ("acorn's ash", after(&named("acorn")?, 5206)?, 1),
        ("200 sparks", sparks(200, random)?, 1),
        ("2000 sparks", sparks(2000, random)?, 1),
        ("vast torus", named("r-pentomino")?.with_grid(Grid::torus(100_000, 100_000)?)?, 1),
        ("40x40 soup's child", after(&soup(40, random)?, 1)?, 1),
        ("100x100 soup in mid-life", after(&soup(100, random)?, 1000)?, 4),
        ("316x316 soup in mid-life", after(&soup(316, random)?, 1000)?, 4),
        ("glider", named("glider")?, 1000),
        ("gun", named("gosper-glider-gun")?, 10),
        ("gun and stream", after(&named("gosper-glider-gun")?, 300)?, 100),
        ("r-pentomino", named("r-pentomino")?, 20),
        ("small soup", after(&soup(10, random)?, 40)?, 8),
    ])
}

pub fn benchmarks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("back");
    group.sampling_mode(SamplingMode::Flat);
    let budget = Budget::default().with_memory(2 << 30);
    let tori = [("torus 25x25", 25, 1), ("torus 60x60", 60, 1), ("torus 200x200", 200, 1), ("torus 25x25", 25, 2)];
    let tori = tori.map(|(name, side, generations)| (name, busy_torus(side).expect("the board is small"), generations));
    for (name, board, generations) in tori.into_iter().chain(real_patterns().expect("the patterns are valid")) {
        let mut options = BackOptions::default();
        options.generations = generations;
        group.bench_function(format!("{name}/{generations}"), |bencher| {
            bencher.iter(|| assert_eq!(back(&board, &options, &budget).expect("it is valid").status, Status::Found));
        });
    }
    group.finish();

    let mut group = criterion.benchmark_group("eden");
    group.sampling_mode(SamplingMode::Flat);
    let folder = env::var_os("EFIL_ORPHANS").map(|folder| fs::read_dir(folder).expect("EFIL_ORPHANS is a folder"));
    for file in folder.into_iter().flatten().flatten() {
        let orphan = format::load(&file.path().to_string_lossy(), &Default::default())
            .expect("it is a pattern")
            .with_rule(Rule::LIFE);
        let verdict = || eden(&orphan, &EdenOptions::default(), &budget).expect("it is valid").verdict;
        group.bench_function(file.file_name().to_string_lossy(), |bencher| {
            bencher.iter(|| assert_eq!(verdict(), Verdict::GardenOfEden));
        });
    }
    group.finish();
}
