//! `back` under constraints, forced cells and puzzles; and the geometry of large patterns.
//!
//! Published self-forcing patches are other people's work and are not kept here. Set `EFIL_PATCHES` to a folder of them.

use std::{env, fs};

use criterion::{Criterion, SamplingMode};
use efil::backward::{BackOptions, Goal, Scope, Status, back};
use efil::forward::{RunOptions, run};
use efil::{Budget, Grid, Pattern, Symmetry, format};
use fastrand::Rng;

fn soup(side: u32, generations: u32) -> efil::Result<Pattern> {
    let (mut random, mut options) = (Rng::with_seed(1), RunOptions::default());
    options.generations = generations.into();
    let soup = Pattern::from_fn(side, side, |_, _| Some(random.f32() < 0.4))?;
    Ok(run(&soup.with_grid(Grid::torus(side.into(), side.into())?)?, &options, &Budget::default())?.pattern)
}

fn questions() -> efil::Result<Vec<(String, Pattern, BackOptions)>> {
    let question = |name: &str, pattern: Pattern, change: fn(&mut BackOptions)| {
        let mut options = BackOptions::default();
        change(&mut options);
        (name.to_owned(), pattern, options)
    };
    let mut questions = vec![
        question("symmetric pulsar", format::load("pulsar", &Default::default())?, |options| {
            options.generations = 4;
            (options.constraints.symmetry, options.constraints.max_overlap) = ("D8".parse().ok(), Some(0));
        }),
        question("forced 60x60", soup(60, 100)?, |options| options.goal = Goal::Forced),
        question("clues 25x25", soup(25, 30)?, |options| options.goal = Goal::Clues),
    ];
    for file in env::var_os("EFIL_PATCHES").map(fs::read_dir).transpose()?.into_iter().flatten().flatten() {
        let patch = format::load(&file.path().to_string_lossy(), &Default::default())?;
        let forced = |options: &mut BackOptions| (options.goal, options.scope) = (Goal::Forced, Scope::Window);
        questions.push(question(&file.file_name().to_string_lossy(), patch, forced));
    }
    Ok(questions)
}

pub fn benchmarks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("constraints");
    group.sampling_mode(SamplingMode::Flat);
    for (name, pattern, options) in questions().expect("the patterns are valid") {
        let status = || back(&pattern, &options, &Budget::default()).expect("it is valid").status;
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(status(), Status::Found)));
    }
    group.finish();

    let (mut group, ash) = (criterion.benchmark_group("geometry"), soup(2048, 500).expect("the board fits"));
    group.bench_function("turn", |bencher| bencher.iter(|| ash.transformed(Symmetry::ROTATE_CW)));
    group.bench_function("islands", |bencher| bencher.iter(|| ash.islands(2)));
    group.finish();
}
