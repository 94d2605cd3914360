//! Each built-in pattern does what it is known for.

use super::*;
use crate::format::objects::OBJECTS;
use crate::forward::{RunOptions, census, run};
use crate::{BigInt, Budget};

/// The name, population, period, and cells moved in a period along the quicker axis.
#[rustfmt::skip]
const PERIODIC: [(&str, u32, u32, u32); 29] = [
    ("block", 4, 1, 0), ("beehive", 6, 1, 0), ("loaf", 7, 1, 0), ("boat", 5, 1, 0), ("ship", 6, 1, 0),
    ("tub", 4, 1, 0), ("pond", 8, 1, 0), ("barge", 6, 1, 0), ("snake", 6, 1, 0), ("eater", 7, 1, 0),
    ("aircraft-carrier", 6, 1, 0), ("blinker", 3, 2, 0), ("toad", 6, 2, 0), ("beacon", 6, 2, 0), ("clock", 6, 2, 0),
    ("pulsar", 48, 3, 0), ("octagon", 16, 5, 0), ("figure-eight", 18, 8, 0), ("koks-galaxy", 48, 8, 0),
    ("tumbler", 16, 14, 0), ("pentadecathlon", 12, 15, 0), ("queen-bee-shuttle", 20, 30, 0), ("glider", 5, 4, 1),
    ("lwss", 9, 4, 2), ("mwss", 11, 4, 2), ("hwss", 13, 4, 2), ("loafer", 20, 7, 1), ("copperhead", 28, 10, 1),
    ("weekender", 36, 7, 2),
];

/// The name, population, the generation at which it settles, and its population then.
#[rustfmt::skip]
const METHUSELAHS: [(&str, u32, u32, u32); 10] = [
    ("r-pentomino", 5, 1103, 116), ("b-heptomino", 7, 148, 28), ("pi-heptomino", 7, 173, 55), ("herschel", 7, 128, 24),
    ("thunderbird", 6, 243, 46), ("diehard", 7, 130, 0), ("acorn", 7, 5206, 633), ("rabbits", 9, 17331, 1744),
    ("bunnies", 9, 17332, 1744), ("lidka", 13, 29055, 1625),
];

const GUNS: [(&str, u32); 2] = [("gosper-glider-gun", 30), ("simkin-glider-gun", 120)];

fn after(name: &str, generations: u32) -> Pattern {
    let options = RunOptions { generations: generations.into(), ..RunOptions::default() };
    run(&load(name, &ReadOptions::default()).unwrap(), &options, &Budget::default()).unwrap().pattern
}

#[test]
fn still_lifes_oscillators_and_ships_have_their_periods() {
    for (name, population, period, distance) in PERIODIC {
        let start = after(name, 0);
        assert_eq!(start.population(), population.into(), "{name}");
        assert_eq!((1..=period).find(|&n| rows(&after(name, n)) == rows(&start)), Some(period), "{name}");
        let moved = after(name, period).frame().corner();
        assert_eq!(moved.0.magnitude().max(moved.1.magnitude()), BigInt::from(distance).magnitude(), "{name}");
    }
}

#[test]
fn methuselahs_settle_at_their_populations() {
    for (name, population, lifespan, last) in METHUSELAHS {
        let populations = [0, lifespan, lifespan + 6].map(|n| after(name, n).population());
        assert_eq!(populations, [population, last, last].map(Into::into), "{name}");
    }
}

#[test]
fn guns_fire_a_glider_a_period() {
    for (name, period) in GUNS {
        assert_eq!(after(name, 3 * period).population(), (36u8 + 3 * 5).into(), "{name}");
    }
}

#[test]
fn every_name_is_tested() {
    let tested = PERIODIC.iter().chain(&METHUSELAHS).map(|known| known.0).chain(GUNS.map(|(name, _)| name));
    assert!(
        names().eq(tested
            .clone()
            .chain(OBJECTS.iter().map(|known| known.0).filter(|name| tested.clone().all(|other| other != *name))))
    );
}

#[test]
fn every_named_object_is_one_object_with_its_apgcode() {
    for &(name, apgcode) in OBJECTS {
        let found =
            census(&load(name, &ReadOptions::default()).unwrap(), &Default::default(), &Budget::default()).unwrap();
        let objects: Vec<_> = found
            .objects
            .iter()
            .map(|object| (object.name, object.apgcode.as_deref().unwrap(), object.count))
            .collect();
        assert_eq!(objects, [(Some(name), apgcode, 1)]);
    }
}

#[test]
fn names_are_forgiving_and_mistakes_get_suggestions() {
    assert_eq!(after("Kok's Galaxy", 0).name(), Some("koks-galaxy"));
    assert_eq!(after("gosper_gun", 0).name(), Some("gosper-glider-gun"));
    assert_eq!(rows(&after("xq4_153", 0)), "OOO/..O/.O.");
    for (mistake, advice) in [
        ("gilder", "mean glider?"),
        ("gosper", "mean gosper-glider-gun?"),
        ("acorn.rle", "mean acorn?"),
        ("zzz", "lidka"),
    ] {
        let error = load(mistake, &ReadOptions::default()).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}
