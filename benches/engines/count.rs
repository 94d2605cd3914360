//! Counting parents: each engine, and long boards.

use criterion::{Criterion, SamplingMode};
use efil::backward::{CountOptions, Scope, count};
use efil::forward::{RunOptions, run};
use efil::{Budget, Grid, Pattern};

fn sparse(width: u32, height: u32, live: &[(u32, u32)], grid: &str) -> Pattern {
    let pattern = Pattern::from_fn(width, height, |x, y| Some(live.contains(&(x, y)))).unwrap();
    pattern.with_overrides(None, Some(grid)).unwrap()
}

/// A random soup, one generation on.
fn busy(grid: Grid) -> Pattern {
    let mut random = fastrand::Rng::with_seed(1);
    let (width, height) = (grid.width().unwrap() as u32, grid.height().unwrap() as u32);
    let soup = Pattern::from_fn(width, height, |_, _| Some(random.f64() < 0.4)).unwrap().with_grid(grid).unwrap();
    let mut options = RunOptions::default();
    options.generations = 1u8.into();
    run(&soup, &options, &Budget::default()).unwrap().pattern
}

pub fn benchmarks(criterion: &mut Criterion) {
    let torus = |width, height| busy(Grid::torus(width, height).unwrap());
    let walled = |width, height| busy(Grid::walled(width, height).unwrap());
    let mut group = criterion.benchmark_group("count");
    group.sampling_mode(SamplingMode::Flat);
    for (name, pattern, scope) in [
        ("torus 7x7 sparse", sparse(7, 7, &[(0, 0), (2, 1)], "torus"), Scope::Auto),
        ("torus 8x8 empty", sparse(8, 8, &[], "torus"), Scope::Auto),
        ("torus 8x8 sparse", sparse(8, 8, &[(0, 0), (1, 0), (1, 1)], "torus"), Scope::Auto),
        ("torus 8x8 busy", torus(8, 8), Scope::Auto),
        ("torus 10x10 busy", torus(10, 10), Scope::Auto),
        ("Klein bottle 8x8 busy", busy("K8*,8".parse().unwrap()), Scope::Auto),
        ("torus 5x100 empty", sparse(5, 100, &[], "torus"), Scope::Auto),
        ("torus 5x1000 empty", sparse(5, 1000, &[], "torus"), Scope::Auto),
        ("torus 5x100 busy", torus(5, 100), Scope::Auto),
        ("torus 5x1000 busy", torus(5, 1000), Scope::Auto),
        ("walled 8x1000 empty", sparse(8, 1000, &[], "walled"), Scope::Auto),
        ("walled 8x1000 busy", walled(8, 1000), Scope::Auto),
        ("walled 12x12 busy", walled(12, 12), Scope::Auto),
        ("pulsar", efil::format::load("pulsar", &Default::default()).unwrap(), Scope::Auto),
        ("vanishing 12x12", sparse(12, 12, &[], "plane"), Scope::Margin(0)),
        ("vanishing 13x13", sparse(13, 13, &[], "plane"), Scope::Margin(0)),
    ] {
        let (mut options, budget) = (CountOptions::default(), Budget::default());
        options.scope = scope;
        group.bench_function(name, |bencher| bencher.iter(|| count(&pattern, &options, &budget).unwrap()));
    }
    group.finish();
}
