//! `run` on each engine, for each kind of pattern that `auto` must tell apart, and single steps of a universe.

use criterion::Criterion;
use efil::forward::{Engine, RunOptions, TraceOptions, Universe, run, trace};
use efil::{Budget, Pattern, format};

pub fn benchmarks(criterion: &mut Criterion) {
    let named = |name| format::load(name, &Default::default()).expect("the name is built in");
    let mut random = fastrand::Rng::with_seed(1);
    let soup = Pattern::from_fn(256, 256, |_, _| Some(random.bool())).expect("the soup is small");
    let cases =
        [("soup", soup, 10_000u64), ("acorn", named("acorn"), 1_000_000), ("gun", named("gosper-glider-gun"), 30_000)];
    let mut group = criterion.benchmark_group("run");
    group.sample_size(10);
    for (name, pattern, generations) in cases {
        for engine in [Engine::Auto, Engine::Tiles, Engine::HashLife] {
            let mut options = RunOptions::default();
            (options.generations, options.engine) = (generations.into(), engine);
            group.bench_function(format!("{name}/{engine:?}"), |bencher| {
                bencher.iter(|| run(&pattern, &options, &Budget::default()).expect("the run fits"));
            });
        }
    }
    group.finish();
    single_steps(criterion, &named("acorn"));
}

/// Single steps, each with its population, are to cost at most three times one trace.
fn single_steps(criterion: &mut Criterion, acorn: &Pattern) {
    const STEPS: u64 = 5000;
    let (mut group, budget) = (criterion.benchmark_group("universe"), Budget::default());
    group.bench_function("acorn, 5,000 single steps", |bencher| {
        bencher.iter(|| {
            let mut universe = Universe::new(acorn).expect("no cell is unspecified");
            let mut step = || universe.advance(1, &budget).map(|()| universe.population()).expect("the run fits");
            (0..STEPS).map(|_| step()).max()
        });
    });
    let mut options = TraceOptions::default();
    options.generations = Some(STEPS);
    group.bench_function("acorn, one trace of 5,000", |bencher| {
        bencher.iter(|| trace(acorn, &options, &budget).expect("the run fits"));
    });
}
