//! `back` on busy tori, and `eden` on orphans.
//!
//! Published orphans are other people's work and are not kept here. Set `EFIL_ORPHANS` to a folder of them.

use std::{env, fs};

use criterion::{Criterion, SamplingMode};
use efil::backward::{BackOptions, EdenOptions, Status, Verdict, back, eden};
use efil::forward::{RunOptions, run};
use efil::{Budget, Grid, Pattern, Rule, format};

/// A random soup, six generations on.
fn busy_torus(side: u32) -> efil::Result<Pattern> {
    let mut random = fastrand::Rng::with_seed(1);
    let soup = Pattern::from_fn(side, side, |_, _| Some(random.f32() < 0.4))?;
    let mut options = RunOptions::default();
    options.generations = 6u8.into();
    Ok(run(&soup.with_grid(Grid::torus(side.into(), side.into())?)?, &options, &Budget::default())?.pattern)
}

pub fn benchmarks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("back");
    group.sampling_mode(SamplingMode::Flat);
    let budget = Budget::default().with_memory(2 << 30);
    for (side, generations) in [(25, 1), (60, 1), (200, 1), (25, 2)] {
        let board = busy_torus(side).expect("the board is small");
        let mut options = BackOptions::default();
        options.generations = generations;
        group.bench_function(format!("torus {side}x{side}/{generations}"), |bencher| {
            bencher.iter(|| assert_eq!(back(&board, &options, &budget).expect("it is valid").status, Status::Found));
        });
    }
    group.finish();

    let mut group = criterion.benchmark_group("eden");
    group.sampling_mode(SamplingMode::Flat);
    let folder = env::var_os("EFIL_ORPHANS").map(|folder| fs::read_dir(folder).expect("EFIL_ORPHANS is a folder"));
    for file in folder.into_iter().flatten().flatten() {
        let orphan = format::read(&file.path(), &Default::default()).expect("it is a pattern").with_rule(Rule::LIFE);
        let verdict = || eden(&orphan, &EdenOptions::default(), &budget).expect("it is valid").verdict;
        group.bench_function(file.file_name().to_string_lossy(), |bencher| {
            bencher.iter(|| assert_eq!(verdict(), Verdict::GardenOfEden));
        });
    }
    group.finish();
}
