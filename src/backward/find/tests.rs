//! Every kind of search against brute force, which tries each pattern of a small box, a cell at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::*;
use crate::backward::SymmetryGroup;
use crate::backward::problem::{CellSet, cell_set};
use crate::forward::census;
use crate::pattern::Rect;
use crate::rule::OFFSETS;
use crate::{Limit, Pattern, Symmetry, format};

type Live = BTreeSet<(i64, i64)>;

fn options(size: (u32, u32), period: u32, shift: (i64, i64), goal: FindGoal) -> FindOptions {
    FindOptions { size: Some(size), period, shift, goal, ..FindOptions::default() }
}

fn with_symmetry(options: FindOptions, symmetry: &str) -> FindOptions {
    FindOptions { symmetry: Some(symmetry.parse().unwrap()), ..options }
}

fn search(rule: Rule, grid: Grid, options: &FindOptions) -> Found {
    find(rule, grid, options, &Budget::default().with_threads(2)).unwrap()
}

fn life(options: &FindOptions) -> Found {
    search(Rule::LIFE, Grid::PLANE, options)
}

fn step(rule: Rule, grid: Grid, cells: &Live) -> Live {
    let near: Live = match grid.size() {
        Some((width, height)) => Rect::sized(width, height).cells().collect(),
        None => cells
            .iter()
            .flat_map(|(x, y)| OFFSETS.iter().filter_map(move |(dx, dy)| grid.resolve(x + dx, y + dy)))
            .collect(),
    };
    let is_live = |x, y| grid.resolve(x, y).is_some_and(|at| cells.contains(&at));
    let block = |&(x, y): &(i64, i64)| {
        OFFSETS.iter().rfold(0, |bits, (dx, dy)| 2 * bits + usize::from(is_live(x + dx, y + dy)))
    };
    near.into_iter().filter(|at| rule.next(block(at))).collect()
}

fn moved(grid: Grid, cells: &Live, (dx, dy): (i64, i64)) -> Option<Live> {
    cells.iter().map(|(x, y)| grid.resolve(x + dx, y + dy)).collect()
}

/// The phases of a pattern that has exactly this period and shift, and that `stays` where it should.
fn phases(
    rule: Rule,
    grid: Grid,
    cells: Live,
    options: &FindOptions,
    stays: impl Fn(&Live) -> bool,
) -> Option<Vec<Live>> {
    let (period, (dx, dy), mut phases) = (i64::from(options.period), options.shift, vec![cells]);
    for generation in 1..=period {
        let next = step(rule, grid, phases.last().filter(|last| stays(last))?);
        let is_whole = dx * generation % period == 0 && dy * generation % period == 0;
        let shift = (dx * generation / period, dy * generation / period);
        let is_back = is_whole && moved(grid, &phases[0], shift).as_ref() == Some(&next);
        if generation == period {
            return (is_back && (shift == (0, 0) || next != phases[0])).then_some(phases);
        } else if is_back && period % generation == 0 {
            return None;
        }
        phases.push(next);
    }
    None
}

/// The phases of every solution.
fn brute_force(rule: Rule, grid: Grid, options: &FindOptions) -> Vec<Vec<Live>> {
    let frame = options.size.map(|(width, height)| Rect::sized(width.into(), height.into())).unwrap();
    let turned = |cells: &Live, turn: Symmetry| {
        cells.iter().map(|&(x, y)| turn.apply_in((frame.width, frame.height), x, y)).collect::<Live>()
    };
    let (given, free) = options.given.as_ref().map(|given| (given.cells().unwrap(), given.unspecified())).unzip();
    let solution = |bits: u32| {
        let cells: Live = frame.cells().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1).map(|(at, _)| at).collect();
        let agrees = |(x, y)| {
            free.is_none_or(|free| {
                free.contains(x, y) || given.as_ref().unwrap().contains(x, y) == cells.contains(&(x, y))
            })
        };
        let is_symmetric = match options.symmetry {
            Some(FindSymmetry::Group(group)) => group.members().iter().all(|&turn| turned(&cells, turn) == cells),
            _ => true,
        };
        let cells = (is_symmetric && frame.cells().all(agrees)).then_some(cells)?;
        let phases = phases(rule, grid, cells, options, |cells| cells.iter().all(|&(x, y)| frame.contains(x, y)))?;
        if options.symmetry == Some(FindSymmetry::Glide) {
            let (_, turn, shift) = Search::new(rule, grid, options).unwrap().lap;
            (moved(grid, &turned(&phases[0], turn), shift)? == phases[phases.len() / 2]).then_some(())?;
        }
        options.max_population.is_none_or(|most| least(&phases) <= most).then_some(phases)
    };
    (0..1 << (frame.width * frame.height)).filter_map(solution).collect()
}

fn least(phases: &[Live]) -> u64 {
    phases.iter().map(|cells| cells.len() as u64).min().unwrap()
}

/// The apgcode of a solution that is one object, in which some cell has the whole period.
fn apgcode(rule: Rule, phases: &[Live], is_still: bool) -> Option<String> {
    let period = phases.len();
    let repeats =
        |at, after: usize| (0..period).all(|t| phases[t].contains(at) == phases[(t + after) % period].contains(at));
    let has_period = !is_still || phases.iter().flatten().any(|at| !(1..period).any(|after| repeats(at, after)));
    let pattern =
        Pattern::new(phases[0].iter().copied().collect(), &Default::default(), Rect::default()).with_rule(rule);
    let objects = census(&pattern, &Default::default(), &Budget::default().with_threads(1)).unwrap().objects;
    (has_period && matches!(&objects[..], [only] if only.count == 1)).then(|| objects[0].apgcode.clone().unwrap())
}

/// Runs an object forward without the library's help.
fn verify(rule: Rule, grid: Grid, options: &FindOptions, object: &FoundObject) {
    let pattern = format::load(&object.rle, &Default::default()).unwrap();
    assert_eq!((pattern.rule(), pattern.grid()), (rule, grid));
    let phases =
        phases(rule, grid, pattern.cells_on_board().unwrap().iter().collect(), options, |_| true).expect(&object.rle);
    let (bounds, (width, height)) = (cell_set::bounds(phases.iter().flatten().copied()), options.size.unwrap());
    assert!(
        (width == 0 || bounds.width <= width.into()) && (height == 0 || bounds.height <= height.into()),
        "{}",
        object.rle
    );
    assert_eq!(object.population, if options.goal == FindGoal::Most { phases[0].len() as u64 } else { least(&phases) });
}

/// Most rules have nothing that moves in a tiny box. So this one is made up on the way, to bring a random pattern back.
fn random_rule(random: &mut fastrand::Rng, options: &FindOptions) -> Rule {
    let Ok(search) = Search::new(Rule::LIFE, Grid::PLANE, options) else { return Rule::LIFE };
    let turns: Vec<_> =
        Symmetry::all().take(if options.symmetry.is_some() { 8 } else { [8, 2, 1][random.usize(..3)] }).collect();
    let block = |is_live: &dyn Fn(i64, i64) -> bool| {
        OFFSETS.iter().rfold(0, |bits, &(x, y)| 2 * bits + usize::from(is_live(x, y)))
    };
    let image = |bits: usize, turn: &Symmetry| {
        block(&|x, y| bits >> (4 - 3 * turn.apply(x, y).1 - turn.apply(x, y).0) & 1 == 1)
    };
    let leaders: Vec<usize> = (0..512).map(|bits| turns.iter().map(|turn| image(bits, turn)).min().unwrap()).collect();
    let (frame, (lap, turn, shift)) = (search.frame.intersection(&Rect::sized(5, 5)), search.lap);
    let mut attempt = || {
        let first: CellSet = frame.cells().filter(|_| random.u8(..4) == 0).collect();
        let (mut cells, mut fates) =
            (Some(search.question.closure(&first)).filter(|cells| !cells.is_empty())?, [None; 512]);
        let last = search.moved(&cells, turn, shift);
        fates[0] = Some(false);
        for generation in 1..=lap {
            let mut next = Vec::new();
            for (x, y) in frame.grown(2).cells() {
                let wanted = if generation == lap {
                    Some(last.contains((x, y)))
                } else {
                    (!frame.contains(x, y)).then_some(false)
                };
                let fate = &mut fates[leaders[block(&|dx, dy| cells.contains((x + dx, y + dy)))]];
                let fate = *fate.get_or_insert_with(|| wanted.unwrap_or_else(|| random.bool()));
                wanted.is_none_or(|wanted| wanted == fate).then_some(())?;
                next.extend(fate.then_some((x, y)));
            }
            cells = next.into_iter().collect();
        }
        let fates = fates.map(|fate| fate.unwrap_or_else(|| random.u8(..4) == 0));
        Some(Rule::from_fn(|bits| fates[leaders[bits]]))
    };
    (0..300).find_map(|_| attempt()).unwrap_or(Rule::LIFE)
}

fn random_motion(random: &mut fastrand::Rng) -> (u32, (i64, i64)) {
    let motions =
        [(1, 0, 0), (2, 0, 0), (2, 0, 0), (3, 0, 0), (4, 0, 0), (6, 0, 0), (1, 0, 1), (2, 0, 1), (2, 0, 1), (2, 0, 2)];
    let more = [(3, 0, 1), (3, 0, 2), (4, 0, 1), (4, 0, 2), (4, 0, 2), (2, 1, 1), (3, 1, 1), (4, 1, 1), (3, 1, 2)];
    let (period, dx, dy) = random.choice([&motions[..], &more].concat()).unwrap();
    (period, Symmetry::all().nth(random.usize(..8)).unwrap().apply(dx, dy))
}

#[test]
fn a_box_agrees_with_brute_force() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(1), BTreeMap::new());
    for _ in 0..120 {
        let (size @ (width, height), (period, shift)) =
            (random.choice([(3, 3), (3, 3), (3, 4), (4, 3), (2, 5), (6, 2)]).unwrap(), random_motion(&mut random));
        let mut options = options(size, period, shift, FindGoal::All);
        let grids = [
            format!("T{width},{height}"),
            format!("P{width},{height}"),
            format!("K{width}*,{height}"),
            format!("T{width},0"),
            format!("P0,{height}"),
            format!("C{width},{height}"),
            format!("T{width}+1,{height}"),
        ];
        let grid = grids.get(random.usize(..18)).map_or(Grid::PLANE, |grid| grid.parse().unwrap());
        let symmetries = ["glide", "glide", "glide", "D2|", "D2-", "C2", "C4", "D2\\", "D2/", "D8"];
        options.symmetry = symmetries.get(random.usize(..24)).map(|symmetry| symmetry.parse().unwrap());
        let rule = random_rule(&mut random, &options);
        options.max_population = (random.u8(..4) == 0).then(|| random.u64(..7));
        options.given = (random.u8(..6) == 0)
            .then(|| Pattern::from_fn(width, height, |_, _| (random.u8(..6) == 0).then(|| random.bool())).unwrap());
        if Search::new(rule, grid, &options).is_err() {
            continue;
        }
        let (solutions, context) = (brute_force(rule, grid, &options), format!("{rule} {grid} {options:?}"));
        let ask = |goal| {
            let options = FindOptions { goal, ..options.clone() };
            let found = search(rule, grid, &options);
            found.objects.iter().for_each(|object| verify(rule, grid, &options, object));
            found
        };
        assert_eq!(ask(FindGoal::Count).count, Some(solutions.len().into()), "{context}");
        let most = solutions.iter().map(|phases| phases[0].len() as u64).max().filter(|&most| most > 0);
        assert_eq!(ask(FindGoal::Most).objects.first().map(|object| object.population), most, "{context}");
        let (all, first) = (ask(FindGoal::All), ask(FindGoal::Limit(1)));
        assert_eq!(first.status, all.status, "{context}");
        assert_eq!(
            ask(FindGoal::Fewest).objects.first().map(|o| o.population),
            all.objects.first().map(|o| o.population),
            "{context}"
        );
        if grid.is_plane() {
            let codes: BTreeSet<_> =
                solutions.iter().filter_map(|phases| apgcode(rule, phases, shift == (0, 0))).collect();
            let mut listed: Vec<_> = all.objects.iter().map(|object| object.apgcode.clone().unwrap()).collect();
            listed.sort();
            assert_eq!(listed, Vec::from_iter(codes), "{context}");
        } else if period != 6 {
            let fewest = solutions.iter().map(|phases| least(phases)).filter(|&least| least > 0).min();
            assert_eq!(all.objects.first().map(|object| object.population), fewest, "{context}");
        }
        *outcomes.entry((shift == (0, 0), all.status == FindStatus::None)).or_insert(0) += 1;
    }
    assert!(outcomes.len() == 4 && outcomes.values().all(|&cases| cases >= 5), "{outcomes:?}");
}

#[test]
fn any_length_agrees_with_a_long_box() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(2), BTreeMap::new());
    for _ in 0..120 {
        let (width, (period, shift)) = (random.u32(1..=5), random_motion(&mut random));
        let shift = if shift == (0, 0) { (0, 1) } else { shift };
        let size = |length| if shift.0 == 0 { (width, length) } else { (length, width) };
        let mut options = options(size(0), period, shift, FindGoal::Limit(1));
        let mirror = if shift.0 == 0 { "D2|" } else { "D2-" };
        options.symmetry = ["glide", "glide", mirror].get(random.usize(..6)).map(|symmetry| symmetry.parse().unwrap());
        let (rule, (x, y)) = (random_rule(&mut random, &options), size(0));
        let grid = [Grid::torus, Grid::walled]
            .get(random.usize(..8))
            .map_or(Grid::PLANE, |grid| grid(x.into(), y.into()).unwrap());
        if Search::new(rule, grid, &options).is_err() {
            continue;
        }
        let (found, context) = (search(rule, grid, &options), format!("{rule} {grid} {options:?}"));
        found.objects.iter().for_each(|object| verify(rule, grid, &options, object));
        if found.status == FindStatus::None {
            assert_eq!(
                search(rule, grid, &FindOptions { size: Some(size(9)), ..options }).status,
                found.status,
                "{context}"
            );
        }
        *outcomes.entry(format!("{:?}", found.status)).or_insert(0) += 1;
    }
    assert!(outcomes["Found"] >= 10 && outcomes["None"] >= 10, "{outcomes:?}");
}

#[test]
fn known_ships_are_found() {
    for (width, period, rise, symmetry) in [(5, 4, 2, "glide"), (5, 4, 2, "none"), (12, 3, 1, "D2|"), (21, 2, 1, "D2|")]
    {
        let options = |width| with_symmetry(options((width, 0), period, (0, -rise), FindGoal::Limit(1)), symmetry);
        verify(Rule::LIFE, Grid::PLANE, &options(width), &life(&options(width)).objects[0]);
    }
    let none = life(&options((7, 0), 5, (0, 1), FindGoal::Limit(1)));
    assert!(none.status == FindStatus::None && none.partial.is_some());
    // Sets of rows take more words as a strip widens, until it has no tables.
    for width in [7, 8, 9, 11] {
        let options = options((0, width), 4, (2, 0), FindGoal::Limit(1));
        verify(Rule::LIFE, Grid::PLANE, &options, &life(&options).objects[0]);
    }
}

#[test]
fn counts_agree_with_the_oeis_and_with_backtracking() {
    let count = |rule, options: &FindOptions| search(rule, Grid::PLANE, options).count.unwrap();
    // A136278 and A136279, in which a flip-flop stands for both its phases.
    for (period, side, known) in
        [(1, 6, 3928), (1, 7, 127_425), (1, 8, 4_782_725), (2, 6, 2 * 163), (2, 7, 2 * 8424u32)]
    {
        assert_eq!(count(Rule::LIFE, &options((side, side), period, (0, 0), FindGoal::Count)), known.into());
    }
    // A glide, a bound or given cells send a count to backtracking. The long box passes 64 bits.
    for (rule, size, period) in
        [("B3/S23", (3, 150), 1), ("B3/S23", (12, 4), 2), ("B2/S34H", (5, 7), 2), ("B36/S125", (5, 6), 1)]
    {
        let swept = options(size, period, (0, 0), FindGoal::Count);
        let free = FindOptions { given: Some(Pattern::from_fn(size.0, size.1, |_, _| None).unwrap()), ..swept.clone() };
        assert_eq!(count(rule.parse().unwrap(), &swept), count(rule.parse().unwrap(), &free), "{rule} {size:?}");
    }
}

#[test]
fn bounds_on_the_population_hold_where_outcomes_are_remembered() {
    // The strict still lifes of A019473, and the densest still lifes of A055397.
    let found = life(&FindOptions { max_population: Some(9), ..options((8, 8), 1, (0, 0), FindGoal::All) });
    let by_population = (4..=9).map(|cells| found.objects.iter().filter(|object| object.population == cells).count());
    assert_eq!(Vec::from_iter(by_population), [2, 1, 5, 4, 9, 10]);
    let densest = life(&options((7, 7), 1, (0, 0), FindGoal::Most));
    assert_eq!((densest.objects[0].population, densest.optimal), (28, Some(true)));
}

#[test]
fn a_torus_lists_each_pattern_once_whatever_its_place() {
    let options = FindOptions { max_population: Some(5), ..options((6, 6), 1, (0, 0), FindGoal::All) };
    assert_eq!(search(Rule::LIFE, Grid::torus(6, 6).unwrap(), &options).objects.len(), 3, "a block, a tub and a boat");
}

fn jobs() -> [FindOptions; 6] {
    let bounded = FindOptions { max_population: Some(12), ..options((6, 6), 1, (0, 0), FindGoal::Count) };
    [
        options((6, 6), 2, (0, 0), FindGoal::All),
        options((6, 6), 1, (0, 0), FindGoal::Most),
        options((6, 7), 2, (0, 0), FindGoal::Count),
        bounded,
        options((6, 7), 4, (0, 1), FindGoal::Limit(1)),
        options((7, 0), 5, (0, 1), FindGoal::Limit(1)),
    ]
}

fn gist(found: &Found) -> impl PartialEq + std::fmt::Debug + use<> {
    let populations: Vec<_> = found.objects.iter().map(|object| object.population).collect();
    (found.status, populations, found.count.clone(), found.optimal, found.gave_up)
}

#[test]
fn shards_join_to_the_whole_and_prove_nothing_alone() {
    for options in jobs() {
        let shard = |number| life(&FindOptions { shard: Some(Shard::new(number, 3).unwrap()), ..options.clone() });
        let read = |found| serde_json::from_str::<Found>(&serde_json::to_string(&found).unwrap()).unwrap();
        let shards = [1, 2, 3].map(shard).map(read);
        assert!(shards.iter().all(|shard| shard.status != FindStatus::None && shard.optimal != Some(true)));
        assert_eq!(gist(&Found::merge(&shards).unwrap()), gist(&life(&options)), "{options:?}");
        assert!(Found::merge(&shards[1..]).unwrap_err().to_string().contains("missing"));
    }
}

/// Stored shards and checkpoints rely on the order of choices. If this changes, so must the version.
#[test]
fn shards_divide_the_work_as_they_did() {
    let shard =
        |options: &FindOptions| life(&FindOptions { shard: Some(Shard::new(2, 3).unwrap()), ..options.clone() });
    assert_eq!(shard(&jobs()[3]).count, Some(959u32.into()));
    assert_eq!(shard(&jobs()[0]).objects.len(), 7);
    assert!(shard(&jobs()[5]).partial.unwrap().ends_with("$obobobo$o3bobo$b5o$2bo!\n"));
}

#[test]
fn a_roomy_box_gives_a_small_object_at_once() {
    for (period, shift, name) in [(2, (0, 0), "blinker"), (4, (-1, 1), "glider"), (4, (2, 0), "lwss")] {
        let found = life(&options((30, 25), period, shift, FindGoal::Limit(1)));
        assert_eq!(found.objects[0].name.as_deref(), Some(name));
    }
}

#[test]
fn a_search_that_is_stopped_again_and_again_ends_as_one_that_is_not() {
    for options in jobs() {
        let folder = tempfile::tempdir().unwrap();
        let kept = FindOptions { checkpoint: Some(folder.path().into()), ..options.clone() };
        let late = find(Rule::LIFE, Grid::PLANE, &kept, &Budget::default().with_timeout(Duration::ZERO)).unwrap();
        assert_eq!((late.status, late.gave_up, late.count), (FindStatus::Unknown, Some(Limit::Time), None));
        let mut runs = (1..).map(|reports| {
            let (budget, seen) = (Budget::default().with_threads(2), std::sync::atomic::AtomicU32::new(1));
            let handle = budget.clone();
            let budget = budget.with_progress(move |_| {
                if seen.fetch_add(1, std::sync::atomic::Ordering::Relaxed) >= reports {
                    handle.cancel();
                }
            });
            find(Rule::LIFE, Grid::PLANE, &kept, &budget).unwrap()
        });
        let last = runs.find(|found| found.gave_up.is_none()).unwrap();
        assert_eq!(gist(&last), gist(&life(&options)), "{options:?}");
        let other = find(Rule::LIFE, Grid::PLANE, &FindOptions { period: 8, ..kept.clone() }, &Budget::default());
        assert!(other.unwrap_err().to_string().contains("another search"));
    }
}

#[test]
fn what_cannot_be_asked_is_refused_with_its_cause() {
    let ask = |size, period, shift| options(size, period, shift, FindGoal::Limit(1));
    let given = Pattern::from_fn(3, 3, |_, _| None).ok();
    for (options, cause) in [
        (ask((5, 5), 0, (0, 0)), "the period"),
        (ask((5, 3), 9, (0, 3)), "too small"),
        (ask((5, 5), 9, (i64::MIN, 0)), "too small"),
        (ask((0, 0), 2, (0, 1)), "needs a box"),
        (ask((5, 0), 4, (1, 1)), "lie along"),
        (ask((5, 0), 2, (0, 0)), "lie along"),
        (options((5, 0), 4, (0, 2), FindGoal::All), "give the box a length"),
        (with_symmetry(ask((5, 5), 4, (0, 2)), "top-bottom"), "breaks the symmetry"),
        (with_symmetry(ask((5, 5), 4, (0, 1)), "glide"), "break glide"),
        (FindOptions { symmetry: Some(FindSymmetry::Group(SymmetryGroup::C4)), ..ask((5, 6), 2, (0, 0)) }, "square"),
        (FindOptions { given, ..ask((6, 5), 2, (0, 0)) }, "centred"),
    ] {
        let error = find(Rule::LIFE, Grid::PLANE, &options, &Budget::default()).unwrap_err();
        assert!(error.limit().is_none() && error.to_string().contains(cause), "{error}");
    }
    for huge in [
        ask((u32::MAX, u32::MAX), 1000, (0, 0)),
        ask((u32::MAX, 0), 3, (0, 1)),
        options((99, 99), 2, (0, 0), FindGoal::Count),
    ] {
        let found = life(&huge);
        assert_eq!((found.status, found.gave_up), (FindStatus::Unknown, Some(Limit::Reach)));
    }
}
