//! The dense engine's rate on one core, in cells a second.

use criterion::{Criterion, Throughput};
use efil::forward::{RunOptions, run};
use efil::{Budget, Pattern};

const SIDE: u32 = 4096;

pub fn benchmarks(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let soup = Pattern::from_fn(SIDE, SIDE, |_, _| Some(random.bool())).unwrap();
    let budget = Budget::default().with_threads(1);
    let mut group = criterion.benchmark_group("dense");
    for (name, rule, grid, generations) in [
        ("Life", "B3/S23", "torus", 2000u32),
        ("Day & Night", "B3678/S34678", "torus", 1000),
        ("isotropic", "B2n3/S23-q", "torus", 500),
        ("Life, Klein bottle", "B3/S23", "K4096*,4096", 1000),
    ] {
        let pattern = soup.clone().with_overrides(Some(rule), Some(grid)).unwrap();
        let mut options = RunOptions::default();
        options.generations = generations.into();
        group.throughput(Throughput::Elements(u64::from(SIDE * SIDE) * u64::from(generations)));
        group.bench_function(name, |bencher| bencher.iter(|| run(&pattern, &options, &budget).unwrap()));
    }
    group.finish();
}
