//! The tile engine, lifespans and surveys.

use criterion::{Criterion, Throughput};
use efil::forward::{Seeds, SurveyOptions, TraceOptions, survey, trace};
use efil::{Budget, Pattern, format, judge};

pub fn benchmarks(criterion: &mut Criterion) {
    traces(criterion);
    surveys(criterion);
}

fn traces(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let soup = Pattern::from_fn(1024, 1024, |_, _| Some(random.bool())).unwrap();
    let lidka = format::load("lidka", &Default::default()).unwrap();
    let gun = format::load("gosper-glider-gun", &Default::default()).unwrap();
    let (mut group, budget) = (criterion.benchmark_group("trace"), Budget::default());
    for (name, pattern, generations) in [
        ("Lidka's lifespan", lidka, None),
        ("1024x1024 soup", soup, Some(10_000)),
        ("a million populations of a gun", gun, Some(1_000_000)),
    ] {
        let mut options = TraceOptions::default();
        options.generations = generations;
        group.bench_function(name, |bencher| bencher.iter(|| trace(&pattern, &options, &budget).unwrap()));
    }
}

fn surveys(criterion: &mut Criterion) {
    let (mut group, budget) = (criterion.benchmark_group("survey"), Budget::default());
    let mut options = SurveyOptions::default();

    let soups = Seeds::Soups { count: 10_000, width: 16, height: 16, seed: "bench".into(), density: 0.5 };
    let one_core = Budget::default().with_threads(1);
    group.throughput(Throughput::Elements(10_000));
    group.bench_function("16x16 soups, one core", |bencher| {
        bencher.iter(|| survey(&soups, &options, &one_core).unwrap())
    });
    let mut with_census = SurveyOptions::default();
    with_census.census = true;
    group.bench_function("16x16 soups with their census, one core", |bencher| {
        bencher.iter(|| survey(&soups, &with_census, &one_core).unwrap())
    });

    options.generations = Some(321);
    for (width, height) in [(5, 4), (5, 5)] {
        group.throughput(Throughput::Elements(1 << (width * height)));
        group.bench_function(format!("{width}x{height} box"), |bencher| {
            bencher.iter(|| survey(&Seeds::Box { width, height }, &options, &budget).unwrap())
        });
    }

    let row = |bits: u32| (0..5).map(|x| if bits >> x & 1 != 0 { '#' } else { '.' }).collect::<String>();
    let cases = (0..1 << 15).map(|bits| format!("3 5\n{}\n{}\n{}\n", row(bits), row(bits >> 5), row(bits >> 10)));
    let input = format!("32768\n{}", cases.collect::<String>());
    group.throughput(Throughput::Elements(1 << 15));
    group.bench_function("judge peak, every 3x5 seed", |bencher| {
        bencher.iter(|| judge::peak(input.as_bytes(), 321, &mut std::io::sink(), &budget).unwrap())
    });
}
