use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU32, Ordering};

use fastrand::Rng;

use super::batch::Batch;
use super::follower::Follower;
use super::*;
use crate::forward::trace::Goal;
use crate::forward::{CensusOptions, Trace, TraceOptions, census, trace};
use crate::pattern::{Bitmap, Cells};
use crate::{Grid, Limit, Rule, Shard, format, reference, simd};

fn soups(count: u64, width: u32, height: u32, density: f64) -> Seeds {
    Seeds::Soups { count, width, height, seed: "n_test".into(), density }
}

fn source(seeds: &Seeds, options: &SurveyOptions) -> SeedSet {
    SeedSet::new(&SurveyQuestion::new(seeds, options).unwrap()).unwrap()
}

fn draw(source: &SeedSet, index: u64) -> Bitmap {
    let mut seed = source.blank();
    source.draw(index, &mut seed);
    seed
}

/// The survey, and its CSV's rows in order of index.
fn with_rows(seeds: &Seeds, options: &SurveyOptions, budget: &Budget) -> (Survey, Vec<String>) {
    let mut csv = Vec::new();
    let survey = survey_with_csv(seeds, options, budget, &mut csv).unwrap();
    let mut rows: Vec<String> = String::from_utf8(csv).unwrap().lines().skip(1).map(String::from).collect();
    rows.sort_by_key(|row| row.split(',').next().unwrap().parse::<u64>().unwrap());
    (survey, rows)
}

fn least_image(cells: &Cells, rule: &Rule) -> Vec<(i64, i64)> {
    let image = |symmetry: crate::Symmetry| {
        let image: Cells = cells.iter().map(|(x, y)| symmetry.apply(x, y)).collect();
        let bounds = image.bounds().unwrap_or_default();
        image.iter().map(|(x, y)| (x - bounds.x, y - bounds.y)).collect()
    };
    rule.symmetries().into_iter().map(image).min().unwrap()
}

#[test]
fn a_survey_equals_tracing_each_seed_alone() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::default());
    for round in 0..16 {
        let (width, height) = [(3, 3), (4, 2), (2, 4), (7, 1)][round % 4];
        let seeds = if round % 5 == 4 { soups(150, width, 3, 0.4) } else { Seeds::Box { width, height } };
        let mut options = SurveyOptions { top: usize::MAX, ..Default::default() };
        if round > 2 {
            (options.rule, options.generations) = (reference::random_rule(&mut random), Some(random.u64(..60)));
        }
        options.grid = match round {
            6 => Grid::torus(7, 7).unwrap(),
            8 => Grid::torus(5, 6).unwrap(),
            9 => Grid::walled(6, 5).unwrap(),
            _ => Grid::PLANE,
        };
        let (source, (found, rows)) = (source(&seeds, &options), with_rows(&seeds, &options, &budget));
        let alone = TraceOptions { generations: options.generations, ..Default::default() };
        let pattern = |index| source.pattern(&draw(&source, index)).unwrap();
        let alone = |index| Trace { summary: None, ..trace(&pattern(index), &alone, &budget).unwrap() };
        let traces: Vec<_> = (0..source.count()).map(alone).collect();

        let finals = || traces.iter().map(|trace| trace.final_population);
        let wanted = (source.count(), finals().filter(|&last| last == 0).count() as u64, finals().sum());
        assert_eq!((found.seeds, found.extinct, found.total_final_population), wanted, "{options:?}");
        assert_eq!(rows.len(), traces.len());
        for (index, (row, trace)) in (0..).zip(rows.iter().zip(&traces)) {
            let body = row.strip_prefix(&format!("{index},{},", rows::figures(trace))).expect(row);
            let written = format::parse(format!("x = 1, y = 1\n{body}").as_bytes(), &Default::default()).unwrap();
            assert_eq!(written.live_cells().unwrap(), pattern(index).live_cells().unwrap());
        }
        assert!(found.top.iter().all(|seed| seed.trace == traces[seed.index as usize]));
        assert!(found.top.is_sorted_by_key(|seed| (std::cmp::Reverse(seed.trace.peak_population), seed.index)));
        if options.grid.is_plane() {
            let class = |index| least_image(&draw(&source, index).to_cells(), &options.rule);
            let listed: BTreeSet<_> = found.top.iter().map(|seed| class(seed.index)).collect();
            assert_eq!((listed.len(), listed), (found.top.len(), (0..source.count()).map(class).collect()));
        }
    }
}

#[test]
fn the_generator_never_changes() {
    let rows = |seeds: Seeds| -> Vec<u64> {
        let seed = draw(&source(&seeds, &Default::default()), 12);
        (0..seed.height()).map(|y| seed.row(y)[0]).collect()
    };
    // Worked out apart, with Python's hashlib.
    assert_eq!(
        rows(soups(1, 16, 16, 0.5)),
        [
            0x5ec0, 0xa081, 0x12b1, 0xee58, 0xc600, 0x98ab, 0x58f4, 0x2a34, 0xf3b5, 0xa978, 0x8133, 0x4083, 0x55e4,
            0x514a, 0xba7c, 0xd53b
        ]
    );
    assert_eq!(
        rows(soups(1, 61, 5, 0.5)),
        [0xe5812b1a0815ec0, 0xa3458f498abc600, 0x838133a978f3b5, 0x153bba7c514a55e4, 0x1e6bbe9d94e0875]
    );
    assert_eq!(rows(soups(1, 7, 4, 0.3)), [0x4d, 0x1, 0x0, 0x60]);
}

#[test]
fn threads_memory_and_shards_change_nothing() {
    let limited = SurveyOptions { max_generations: Some(200), rank: Rank::Lifespan, ..Default::default() };
    for seeds in [Seeds::Box { width: 4, height: 3 }, soups(600, 4, 3, 0.37)] {
        let (whole, rows) = with_rows(&seeds, &limited, &Budget::default().with_threads(1).with_memory(600_000));
        assert!(whole.unsettled > 0 && whole.gave_up.is_none());
        assert_eq!(rows.iter().filter(|row| row.contains(",,,1,")).count() as u64, whole.unsettled);
        let (mut shards, mut shard_rows) = (Vec::new(), BTreeSet::new());
        for number in [2, 3, 1] {
            let options = SurveyOptions { shard: Shard::new(number, 3).ok(), ..limited.clone() };
            let (shard, rows) = with_rows(&seeds, &options, &Budget::default().with_threads(3));
            assert_eq!(shard.seeds, rows.len() as u64);
            shards.push(shard);
            shard_rows.extend(rows);
        }
        assert_eq!(Survey::merge(&shards, &Budget::default()).unwrap(), whole);
        assert_eq!(shard_rows, rows.into_iter().collect());
    }
}

#[test]
fn a_checkpoint_resumes_to_the_same_result() {
    let (folder, seeds) = (tempfile::tempdir().unwrap(), soups(700, 6, 6, 0.5));
    let plain = SurveyOptions { generations: Some(50), ..Default::default() };
    let options = SurveyOptions { checkpoint: Some(folder.path().into()), ..plain.clone() };
    let mut covered = 0;
    for _ in 0..2 {
        let (budget, pieces) = (Budget::default().with_threads(1), AtomicU32::new(0));
        let handle = budget.clone();
        let budget = budget.with_progress(move |_| {
            if pieces.fetch_add(1, Ordering::Relaxed) == 40 {
                handle.cancel();
            }
        });
        let (part, rows) = with_rows(&seeds, &options, &budget);
        assert!(part.gave_up == Some(Limit::Interrupted) && part.seeds > covered && rows.len() as u64 == part.seeds);
        covered = part.seeds;
        // A kill leaves rows that the state does not count.
        let rows = std::fs::File::options().append(true).open(folder.path().join("survey-1-of-1.csv"));
        rows.unwrap().write_all(b"999,torn").unwrap();
    }
    let budget = Budget::default();
    assert_eq!(with_rows(&seeds, &options, &budget), with_rows(&seeds, &plain, &budget));
    let other = SurveyOptions { generations: Some(51), ..options };
    assert!(survey(&seeds, &other, &budget).unwrap_err().to_string().contains("another survey"));
}

/// Each apgcode's count and first seeds, from a census of each seed alone.
fn census_alone(seeds: &SeedSet, limits: &CensusOptions) -> BTreeMap<String, (u64, Vec<u64>)> {
    let mut all: BTreeMap<String, (u64, Vec<u64>)> = BTreeMap::new();
    for index in 0..seeds.count() {
        let found = census(&seeds.pattern(&draw(seeds, index)).unwrap(), limits, &Budget::default()).unwrap();
        let mut stands_for_its_class = false;
        seeds.class(index, |_| stands_for_its_class = true);
        for object in found.objects.into_iter().filter(|_| found.lifespan.is_some()) {
            let (count, first) = all.entry(object.apgcode.unwrap_or(object.description)).or_default();
            *count += object.count;
            first.extend((stands_for_its_class && first.len() < 5).then_some(index));
        }
    }
    all
}

#[test]
fn a_census_is_the_sum_of_each_seeds_however_it_is_split() {
    for (seeds, rule, symmetry, grid) in [
        (Seeds::Box { width: 4, height: 2 }, "B3/S23", "C1", "plane"),
        (soups(150, 16, 16, 0.5), "B3/S23", "C1", "plane"),
        (soups(60, 16, 16, 0.5), "B3/S23", "D4_+1", "plane"),
        (soups(100, 8, 8, 0.5), "B3/S23", "C1", "torus:10x9"),
        (soups(100, 8, 8, 0.5), "B3/S23", "C1", "walled:9x9"),
        (soups(100, 16, 16, 0.5), "B2-ak3-jnqr4ct/S1c2-i3-a4iq", "C1", "plane"),
        (soups(100, 12, 12, 0.4), "B2/S34H", "C1", "plane"),
    ] {
        let (rule, symmetry, grid) = (rule.parse().unwrap(), symmetry.parse().unwrap(), grid.parse().unwrap());
        let options =
            SurveyOptions { rule, symmetry, grid, census: true, max_population: Some(3000), ..Default::default() };
        let whole = survey(&seeds, &options, &Budget::default().with_threads(1)).unwrap();
        let finds =
            whole.census.iter().flatten().map(|find| {
                (find.apgcode.clone().or(find.description.clone()).unwrap(), (find.count, find.seeds.clone()))
            });
        let limits = CensusOptions { max_population: Some(3000), ..Default::default() };
        assert_eq!(finds.collect::<BTreeMap<_, _>>(), census_alone(&source(&seeds, &options), &limits), "{rule}");
        let shard = |number| SurveyOptions { shard: Shard::new(number, 2).ok(), ..options.clone() };
        let shards = [2, 1].map(|number| survey(&seeds, &shard(number), &Budget::default().with_threads(2)).unwrap());
        assert_eq!(Survey::merge(&shards, &Budget::default()).unwrap(), whole);

        let rarest = whole.census.unwrap().pop().unwrap();
        let again = SurveyOptions { replay: Some(rarest.seeds[0]), ..options };
        let again = survey(&seeds, &again, &Budget::default()).unwrap();
        assert!(again.seeds == 1 && again.census.unwrap().iter().any(|find| find.apgcode == rarest.apgcode));
    }
}

#[test]
fn the_arena_agrees_with_the_general_tracer_on_every_path() {
    let mut random = Rng::with_seed(2);
    for round in 0..14 {
        let (width, height) = [(16, 16), (70, 9), (7, 40)][round % 3];
        let mut options = SurveyOptions { max_population: Some(20_000), ..Default::default() };
        match round {
            0..3 => {}
            3 => options = SurveyOptions { generations: Some(1 << 50), ..Default::default() },
            4 => options = SurveyOptions { generations: Some(777), ..Default::default() },
            _ => {
                let (rule, generations) = (reference::random_rule(&mut random), Some(random.u64(64..100)));
                options = SurveyOptions { rule, generations, ..Default::default() };
            }
        }
        let seeds = soups([200, 40, 40, 30, 40].get(round).map_or(10, |&count| count), width, height, 0.5);
        let (goal, seeds) = (SurveyQuestion::new(&seeds, &options).unwrap().until, source(&seeds, &options));
        let seeds: Vec<_> = (0..seeds.count()).map(|index| draw(&seeds, index)).collect();
        assert_agrees_with_the_general_tracer(&seeds, options.rule, goal);
    }
}

fn assert_agrees_with_the_general_tracer(seeds: &[Bitmap], rule: Rule, goal: Goal) {
    let budget = Budget::default().with_memory(1 << 30);
    let mut follower = Follower::new(&rule, false, budget.clone());
    let wanted: Vec<_> = seeds.iter().map(|seed| follower.on_plane(seed, goal).unwrap().fate.trace()).collect();
    for level in simd::levels() {
        let batch = Batch::new(rule, goal, false, &budget);
        let mut runner = batch.runner(budget.clone());
        runner.stepper.level = level;
        // The second time, small seeds are remembered.
        for seeds in [seeds, &seeds[..seeds.len().min(4)]] {
            let draw = &mut |number: usize, seed: &mut Bitmap| {
                seed.clone_from(&seeds[number]);
                Ok(())
            };
            let outcomes = runner.outcomes(seeds.len(), draw, &mut Bitmap::default()).unwrap();
            let traces: Vec<_> = outcomes.map(|outcome| outcome.fate.trace()).collect();
            assert_eq!(traces, wanted[..seeds.len()], "{rule} to {goal:?} on {level:?}");
        }
    }
}

#[test]
fn small_seeds_that_merge_agree_with_the_general_tracer_on_every_path() {
    let mut random = Rng::with_seed(5);
    for round in 0..24 {
        let rule = if round < 4 { Rule::LIFE } else { reference::random_rule(&mut random) };
        let (width, height) = [(3, 3), (16, 4), (4, 16), (5, 2)][round % 4];
        let seeds = source(&soups(if round < 4 { 200 } else { 30 }, width, height, 0.5), &Default::default());
        let seeds: Vec<_> = (0..seeds.count()).map(|index| draw(&seeds, index)).collect();
        let last = if round < 4 { 321 } else { random.u64(..100) };
        assert_agrees_with_the_general_tracer(&seeds, rule, Goal::Generation(last));
    }
}

#[test]
fn a_stream_of_gliders_out_of_the_arena_stays_exact() {
    // A soup grows beside a gun, and may stop it or hit its gliders.
    let gun = format::load("simkin-glider-gun", &Default::default()).unwrap().live_cells().unwrap();
    let seed = |index: u64| {
        let (mut seed, spark) = (Bitmap::new(80, 70), reference::soup(&mut Rng::with_seed(index), 16, 16, 0.5));
        let cells = spark.iter().map(|(x, y)| (x + 60, y + 50)).chain(gun.iter().copied());
        cells.for_each(|(x, y)| seed.set(x as usize, y as usize, true));
        seed
    };
    assert_agrees_with_the_general_tracer(&Vec::from_iter((0..24).map(seed)), Rule::LIFE, Goal::Generation(3000));
}

#[test]
fn symmetric_soups_are_catagolues() {
    let seeds = Seeds::Soups { count: 1, width: 16, height: 16, seed: "efil-a".into(), density: 0.5 };
    let rows = include_str!("../../../tests/census/symmetries.tsv").lines().skip(1);
    for row in rows.map(|row| row.split('\t').collect::<Vec<_>>()) {
        let options = SurveyOptions { symmetry: row[0].parse().unwrap(), ..Default::default() };
        let wanted = format::load(row[6], &Default::default()).unwrap();
        let soup = draw(&source(&seeds, &options), 0).to_cells();
        let bounds = soup.bounds().unwrap();
        assert!(soup.translated(-bounds.x, -bounds.y) == *wanted.cells().unwrap(), "{}", row[0]);
    }
}

#[test]
fn c2_2_soups_of_seeds_that_start_with_l_are_not_transposed() {
    let seeds = Seeds::Soups { count: 1, width: 16, height: 16, seed: "l_abc".into(), density: 0.5 };
    let options = SurveyOptions { symmetry: "C2_2".parse().unwrap(), ..Default::default() };
    let found = survey(&seeds, &options, &Budget::default()).unwrap();
    assert_eq!((found.top[0].trace.lifespan, found.total_final_population), (Some(463), 162));
}

#[test]
fn a_long_table_stops_within_the_memory() {
    let options = SurveyOptions { generations: Some(1), top: usize::MAX, ..Default::default() };
    let found =
        survey(&Seeds::Box { width: 8, height: 6 }, &options, &Budget::default().with_threads(2).with_memory(8 << 20))
            .unwrap();
    assert_eq!(found.gave_up, Some(Limit::Memory));
    assert!(4 * serde_json::to_string(&found).unwrap().len() < 8 << 20);
}

#[test]
fn seeds_are_ranked_by_when_their_cells_settle() {
    let (seeds, budget) = (soups(300, 7, 6, 0.5), Budget::default());
    let ranked =
        |top| survey(&seeds, &SurveyOptions { rank: Rank::Settled, top, ..Default::default() }, &budget).unwrap().top;
    let all = ranked(usize::MAX);
    assert!(all.is_sorted_by_key(|seed| std::cmp::Reverse(seed.trace.settled.unwrap())));
    assert!(all.iter().any(|seed| seed.trace.settled != seed.trace.lifespan));
    assert_eq!(ranked(3), all[..3]);
}

#[test]
fn growing_seeds_are_tallied_by_their_growth() {
    // The only seed of this box that grows, in one of its orientations.
    let index = format::load("ob3o$2bo$o2b2o$o2bo$2o2bo!", &Default::default())
        .unwrap()
        .live_cells()
        .unwrap()
        .iter()
        .map(|(x, y)| 1 << (5 * y + x))
        .sum();
    let options = SurveyOptions { replay: Some(index), census: true, ..Default::default() };
    let found = survey(&Seeds::Box { width: 5, height: 5 }, &options, &Budget::default()).unwrap();
    assert_eq!((found.unsettled, found.census.unwrap().len()), (1, 0));
    assert_eq!(
        found.growth.unwrap(),
        [GrowthCount { period: 144, cells: 16, proved: true, count: 1, seeds: vec![index] }]
    );
}
