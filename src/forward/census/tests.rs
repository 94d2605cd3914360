use fastrand::Rng;

use super::*;
use crate::pattern::{Cells, Point};
use crate::{Grid, Rule, Symmetry, format, reference};

fn load(text: &str) -> Pattern {
    format::load(text, &Default::default()).unwrap()
}

fn on_plane(cells: Cells, rule: Rule) -> Pattern {
    Pattern::new(cells, &Point::default(), Rect::default()).with_rule(rule)
}

fn take(pattern: &Pattern) -> Census {
    census(pattern, &CensusOptions::default(), &Budget::default()).unwrap()
}

fn counts(census: &Census) -> String {
    let label = |object: &Object| {
        format!("{} {}", object.count, object.name.or(object.apgcode.as_deref()).unwrap_or(&object.description))
    };
    census.objects.iter().map(label).collect::<Vec<_>>().join(", ")
}

#[test]
fn ash_is_separated_as_catagolue_does_in_every_phase_and_orientation() {
    for (text, objects) in [
        ("2ob2o$2ob2o!", "2 block"),
        ("2o$2o2$3b2o$3b2o!", "2 block"),
        ("xs9_253033", "1 block, 1 boat"),
        ("xp2_s01110szw222", "4 blinker"),
        ("xs24_y1696z2552wgw2552zy1343", "4 beehive"),
        ("xs24_g8o653wggz11wokc321", "2 xs12_g8o653z11"),
        ("xs6_39c", "1 aircraft-carrier"),
        ("2o$o$3bo$2b2o!", "1 beacon"),
        ("pulsar", "1 pulsar"),
        ("queen-bee-shuttle", "1 queen-bee-shuttle"),
        ("xq4_g0g265z13", "2 glider"),
        ("xq4_6frczy19ghu", "2 lwss"),
        ("xq4_27dee6z4eb776", "1 xq4_27dee6z4eb776"),
        // These divide into three and into four, but not into fewer.
        ("xs32_bd0mk2sgz1785d0mq", "2 snake, 2 xs8_32qk, 1 block"),
        ("xs34_4aar0rq1e8gzx64260bd", "1 xs15_321e8gzxbd, 1 block, 1 snake, 1 xs9_4aar"),
    ] {
        let objects = objects.split(", ").map(|entry| entry.split_once(' ').unwrap());
        let label = |(count, label)| format!("{count} {}", format::name_of(label).unwrap_or(label));
        let wanted = objects.map(label).collect::<Vec<_>>().join(", ");
        for (generations, symmetry) in (0..).zip(Symmetry::all()) {
            let cells = reference::step(&load(text).cells().unwrap(), &Rule::LIFE, &Grid::PLANE, generations);
            let found = take(&on_plane(cells.iter().map(|(x, y)| symmetry.apply(x, y)).collect(), Rule::LIFE));
            assert_eq!(counts(&found), wanted, "{text}");
            assert!(!text.starts_with('x') || found.apgcode.as_deref() == Some(text), "{text}: {:?}", found.apgcode);
        }
    }
}

#[test]
fn a_methuselah_has_its_published_ash() {
    let found = take(&load("r-pentomino"));
    assert_eq!(counts(&found), "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf");
    assert_eq!((found.lifespan, found.apgcode, found.cycle), (Some(1103), None, None));
    assert_eq!((found.objects[1].period, found.objects[1].displacement), (4, (1, 1)));
    let died = take(&load("diehard"));
    assert_eq!((died.objects.len(), died.apgcode, died.cycle.unwrap().start), (0, None, 130));
    assert_eq!(take(&load("b!")).apgcode.unwrap(), "xs0_0");
}

#[test]
fn wide_gaps_and_large_patterns_get_their_codes() {
    let blocks = |x: i64, y: i64| {
        let cells = Rect::sized(2, 2).cells().flat_map(|cell| [cell, (cell.0 + x, cell.1 + y)]);
        take(&on_plane(cells.collect(), Rule::LIFE)).apgcode.unwrap()
    };
    assert_eq!([blocks(4, 0), blocks(41, 0), blocks(10, 10)], ["xs8_33w33", "xs8_33yz33", "xs8_33zzy633"]);
    assert_eq!([blocks(197, 197), blocks(1 << 40, 0)], ["ov_s8", "ov_s8"]);
    for gap in [42, 43, 81, 130] {
        assert_eq!(load(&blocks(gap, 0)).population(), 8u8.into());
        assert_eq!(take(&load(&blocks(gap, 0))).apgcode.unwrap(), blocks(gap, 0));
    }
}

#[test]
fn objects_under_any_rule_recur_alone_and_add_up_to_the_ash() {
    let (mut random, mut seen) = (Rng::with_seed(1), 0);
    let options = CensusOptions { max_generations: Some(1500), max_population: Some(400) };
    for _ in 0..150 {
        let rule = reference::random_rule(&mut random);
        let pattern = on_plane(reference::soup(&mut random, 8, 8, 0.4), rule);
        let found = census(&pattern, &options, &Budget::default()).unwrap();
        let (mut least, mut most) = (0, 0);
        for object in found.objects.iter().filter(|object| object.emits.is_none()) {
            let mut phases = vec![object.pattern.cells().unwrap().into_owned()];
            (0..object.period)
                .for_each(|at| phases.push(reference::step(&phases[at as usize], &rule, &Grid::PLANE, 1)));
            let back = phases[1..].iter().position(|phase| code::at_origin(phase.clone()) == phases[0]);
            assert_eq!(back, Some(object.period as usize - 1), "{:?} under {rule}", object.apgcode);
            least += object.count * phases.iter().map(Cells::population).min().unwrap();
            most += object.count * phases.iter().map(Cells::population).max().unwrap();
            let populations = || phases.iter().map(Cells::population);
            assert_eq!(object.populations, populations().min().zip(populations().max()));
            for rule in object.rules.iter().flat_map(|rules| [&rules.min, &rules.max]) {
                let later = reference::step(&phases[0], &rule.parse().unwrap(), &Grid::PLANE, object.period);
                assert!(later == phases[object.period as usize], "{rule}");
            }
            let again = take(&object.pattern);
            assert_eq!((again.apgcode.as_ref(), again.objects.len()), (object.apgcode.as_ref(), 1), "{rule}");
            seen += 1;
        }
        assert!(found.lifespan.is_none() || (least..=most).contains(&found.final_population), "{rule}");
    }
    assert!(seen > 80, "{seen}");
}

#[test]
fn orientations_are_the_rules_own() {
    let code = |rule: &str, cells: [(i64, i64); 2]| take(&on_plane(cells.into_iter().collect(), rule.parse().unwrap()));
    // On the hexagonal lattice, a cell's south-eastern neighbour is like its eastern one.
    assert_eq!(code("B/S1H", [(0, 0), (1, 1)]).apgcode.unwrap(), "xs2_3");
    assert_eq!(code("B/S1", [(0, 0), (1, 1)]).apgcode.unwrap(), "xs2_12");
    let lopsided = Rule::from_fn(|live| live & crate::rule::CENTRE != 0 && live != 0b110_010_000);
    assert_eq!(take(&load("2o!").with_rule(lopsided)).apgcode.unwrap(), "xs2_11");
}

#[test]
fn objects_have_their_published_figures() {
    let figures = |name: &str| {
        let Object { populations, size, rotor, stator, heat, .. } = take(&load(name)).objects.remove(0);
        (populations.unwrap(), size.unwrap(), rotor, stator, heat)
    };
    assert_eq!(figures("blinker"), ((3, 3), (3, 3), Some(4), Some(1), Some(4.0)));
    assert_eq!(figures("pulsar"), ((48, 72), (15, 15), Some(64), Some(24), Some(128.0 / 3.0)));
    assert_eq!(figures("glider"), ((5, 5), (3, 3), None, None, None));
    let rules = take(&load("glider")).objects.remove(0).rules.unwrap();
    let wanted =
        ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"].map(|rule| rule.parse::<Rule>().unwrap().to_string());
    assert_eq!([rules.min, rules.max], wanted);
}

#[test]
fn a_gun_or_puffer_is_one_object_and_no_piece_of_it_is_listed() {
    assert_eq!(counts(&take(&load("gosper-glider-gun"))), "1 gun: one glider every 30 generations");
    assert_eq!(counts(&take(&load("simkin-glider-gun"))), "1 gun: one glider every 120 generations");
    let engine = take(&load("6bo$4bob2o$4bobo$4bo$2bo$obo!")).objects.remove(0);
    assert_eq!((engine.kind, engine.period, engine.displacement), (ObjectKind::Puffer, 288, (24, 24)));
    assert_eq!(engine.emits.unwrap(), [Emitted { apgcode: Some("xs4_33".into()), name: Some("block"), count: 8 }]);
    let options = CensusOptions { max_generations: Some(50), ..Default::default() };
    let early = census(&load("gosper-glider-gun"), &options, &Budget::default()).unwrap();
    assert_eq!((early.gave_up, early.objects.len()), (Some(Limit::Reach), 0));
}

#[test]
fn an_object_is_the_same_across_any_joined_edge() {
    for grid in ["T20,18", "T20+3,18", "T20,18-5", "K20*,18", "K20,18*", "C20,18", "S20"] {
        let grid: Grid = grid.parse().unwrap();
        for (name, (dx, dy)) in
            ["loaf", "toad", "aircraft-carrier"].into_iter().flat_map(|name| [(name, (8, -1)), (name, (-1, 7))])
        {
            let cells =
                load(name).live_cells().unwrap().into_iter().map(|(x, y)| grid.resolve(x + dx, y + dy).unwrap());
            let (left, top) = grid.corner();
            let pattern =
                Pattern::from_cells(cells.map(|(x, y)| (x + left, y + top))).unwrap().placed_on(grid).unwrap();
            assert_eq!(counts(&take(&pattern)), format!("1 {name}"), "{grid}");
        }
    }
}

#[test]
fn what_needs_an_edge_gets_no_apgcode() {
    for (text, grid, objects) in [
        ("glider", "torus:8x6", "1 glider"),
        ("glider", "K10*,10", "1 glider"),
        ("lwss", "T0,12", "1 lwss"),
        ("bo$2bo$3o4$7bo$8bo$6b3o!", "torus:12x12", "2 glider"),
        ("2ob2o$2ob2o!", "torus:6x6", "2 block"),
        ("6o2$6o!", "torus:6x4", "1 still life that wraps round the grid"),
        ("2o$2o!", "walled:2x2", "1 block"),
        ("4o$o2bo!", "walled:4x2", "1 still life that leans on a wall"),
    ] {
        assert_eq!(counts(&take(&load(text).with_overrides(None, Some(grid)).unwrap())), objects, "{text} on {grid}");
    }
}

#[test]
fn the_objects_of_any_board_add_up_to_it() {
    let (mut random, mut with_edge) = (Rng::with_seed(2), 0);
    for round in 0..150 {
        let rule = if round % 2 == 0 { Rule::LIFE } else { reference::random_rule(&mut random) };
        let grid = reference::random_grid(&mut random, 9, 8);
        let pattern = on_plane(reference::soup(&mut random, 7, 7, 0.4), rule).with_grid(grid).unwrap();
        let options = CensusOptions { max_generations: Some(600), ..Default::default() };
        let found = census(&pattern, &options, &Budget::default()).unwrap();
        assert_eq!(found.gave_up.is_some(), found.lifespan.is_none(), "{rule} on {grid}");
        if found.objects.iter().any(|object| object.edge.is_some()) {
            with_edge += 1;
        } else if found.lifespan.is_some() {
            let total = |side: fn((u64, u64)) -> u64| {
                found.objects.iter().map(|object| object.count * side(object.populations.unwrap())).sum::<u64>()
            };
            assert!(
                (total(|range| range.0)..=total(|range| range.1)).contains(&found.final_population),
                "{rule} on {grid}"
            );
        }
    }
    assert!((5..100).contains(&with_edge), "{with_edge}");
}
