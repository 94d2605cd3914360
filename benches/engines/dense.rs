//! The dense engine's rate on one core, in cells a second.

use criterion::{Criterion, Throughput};
use efil::forward::{RunOptions, run};
use efil::{Budget, Pattern};

const SIDE: u32 = 4096;
const GENERATIONS: u32 = 480;

pub fn benchmarks(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let soup = Pattern::from_fn(SIDE, SIDE, |_, _| Some(random.bool())).unwrap();
    let (budget, mut options) = (Budget::default().with_threads(1), RunOptions::default());
    options.generations = GENERATIONS.into();
    let mut group = criterion.benchmark_group("dense");
    group.throughput(Throughput::Elements(u64::from(SIDE * SIDE) * u64::from(GENERATIONS)));
    for (name, rule, grid) in [
        ("Life", "B3/S23", "torus"),
        ("Day & Night", "B3678/S34678", "torus"),
        ("isotropic", "B2n3/S23-q", "torus"),
        ("Life, Klein bottle", "B3/S23", "K4096*,4096"),
    ] {
        let pattern = soup.clone().with_overrides(Some(rule), Some(grid)).unwrap();
        group.bench_function(name, |bencher| bencher.iter(|| run(&pattern, &options, &budget).unwrap()));
    }
    group.finish();
}
