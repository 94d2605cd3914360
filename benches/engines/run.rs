//! `run` on each engine, for each kind of pattern that `auto` must tell apart.

use criterion::Criterion;
use efil::forward::{Engine, RunOptions, run};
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
}
