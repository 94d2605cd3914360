//! Estimating parents: time against area, on empty boards and on ash.

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use efil::backward::{EstimateOptions, estimate};
use efil::forward::{RunOptions, run};
use efil::{Budget, Grid, Pattern};

/// What is left of a soup on a square torus after 500 generations.
fn ash(side: u32, density: f64) -> Pattern {
    let (mut random, grid) = (fastrand::Rng::with_seed(1), Grid::torus(side.into(), side.into()).unwrap());
    let soup = Pattern::from_fn(side, side, |_, _| Some(random.f64() < density)).unwrap().with_grid(grid).unwrap();
    let mut options = RunOptions::default();
    options.generations = 500u32.into();
    run(&soup, &options, &Budget::default()).unwrap().pattern
}

pub fn benchmarks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("estimate");
    group.sampling_mode(SamplingMode::Flat);
    for (name, density, sides) in [("empty", 0.0, [25, 100, 300, 1000]), ("ash", 0.4, [25, 100, 200, 400])] {
        for side in sides {
            group.throughput(Throughput::Elements((side * side).into()));
            group.bench_function(BenchmarkId::new(name, side), |bencher| {
                let pattern = ash(side, density);
                bencher.iter(|| {
                    estimate(&pattern, &EstimateOptions::default(), &Budget::default()).unwrap().log10.unwrap()
                });
            });
        }
    }
    group.finish();
}
