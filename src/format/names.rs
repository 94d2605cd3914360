//! Well-known patterns of B3/S23, by name.

use super::apgcode;
use super::objects::OBJECTS;
use crate::error::Error;

/// Still lifes, oscillators, spaceships, methuselahs and guns, each as RLE runs.
#[rustfmt::skip]
const PATTERNS: [(&str, &str); 41] = [
    ("block", "2o$2o!"),
    ("beehive", "b2o$o2bo$b2o!"),
    ("loaf", "b2o$o2bo$bobo$2bo!"),
    ("boat", "2o$obo$bo!"),
    ("ship", "2o$obo$b2o!"),
    ("tub", "bo$obo$bo!"),
    ("pond", "b2o$o2bo$o2bo$b2o!"),
    ("barge", "bo$obo$bobo$2bo!"),
    ("snake", "2obo$ob2o!"),
    ("eater", "2o$obo$2bo$2b2o!"),
    ("aircraft-carrier", "2o$o2bo$2b2o!"),
    ("blinker", "3o!"),
    ("toad", "b3o$3o!"),
    ("beacon", "2o$o$3bo$2b2o!"),
    ("clock", "2bo$obo$bobo$bo!"),
    ("pulsar", "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
    ("octagon", "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!"),
    ("figure-eight", "3o$3o$3o$3b3o$3b3o$3b3o!"),
    ("koks-galaxy", "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
    ("tumbler", "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
    ("pentadecathlon", "2bo4bo$2ob4ob2o$2bo4bo!"),
    ("queen-bee-shuttle", "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    ("glider", "bo$2bo$3o!"),
    ("lwss", "bo2bo$o$o3bo$4o!"),
    ("mwss", "3bo$bo3bo$o$o4bo$5o!"),
    ("hwss", "3b2o$bo4bo$o$o5bo$6o!"),
    ("loafer", "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    ("copperhead", "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    ("weekender", "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!"),
    ("r-pentomino", "b2o$2o$bo!"),
    ("b-heptomino", "ob2o$3o$bo!"),
    ("pi-heptomino", "3o$obo$obo!"),
    ("herschel", "o$3o$obo$2bo!"),
    ("thunderbird", "3o2$bo$bo$bo!"),
    ("diehard", "6bo$2o$bo3b3o!"),
    ("acorn", "bo$3bo$2o2b3o!"),
    ("rabbits", "o3b3o$3o2bo$bo!"),
    ("bunnies", "o5bo$2bo3bo$2bo2bobo$bobo!"),
    ("lidka", "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"),
    ("gosper-glider-gun", "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
    ("simkin-glider-gun", "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!"),
];

const ALIASES: &[(&str, &str)] = &[
    ("beehive-and-dock", "beehive-on-dock"),
    ("block-and-dock", "block-on-dock"),
    ("carrier", "aircraft-carrier"),
    ("cis-mirrored-r-bee", "cis-mirrored-bun"),
    ("eater-1", "eater"),
    ("figure-8", "figure-eight"),
    ("fishhook", "eater"),
    ("galaxy", "koks-galaxy"),
    ("glider-gun", "gosper-glider-gun"),
    ("gosper-gun", "gosper-glider-gun"),
    ("heavyweight-spaceship", "hwss"),
    ("lightweight-spaceship", "lwss"),
    ("long-long-barge", "very-long-barge"),
    ("long-long-boat", "very-long-boat"),
    ("long-long-canoe", "very-long-canoe"),
    ("long-long-ship", "very-long-ship"),
    ("long-long-snake", "very-long-snake"),
    ("middleweight-spaceship", "mwss"),
    ("octagon-2", "octagon"),
    ("ship-tie-boat", "boat-tie-ship"),
];

/// The names of the built-in patterns: the best known of each kind, and then the other objects that a census names.
pub fn names() -> impl Iterator<Item = &'static str> {
    let others = OBJECTS.iter().map(|&(name, _)| name).filter(|name| PATTERNS.iter().all(|known| known.0 != *name));
    best_known().chain(others)
}

pub(super) fn best_known() -> impl Iterator<Item = &'static str> {
    PATTERNS.iter().map(|&(name, _)| name)
}

/// The name of the object with this apgcode.
pub(crate) fn name_of(apgcode: &str) -> Option<&'static str> {
    OBJECTS.iter().find(|&&(_, code)| code == apgcode).map(|&(name, _)| name)
}

/// The proper name and the runs of a built-in pattern. Case, spaces and punctuation do not matter.
pub(super) fn find(name: &str) -> Option<(&'static str, String)> {
    let wanted = normalised(name);
    let alias = ALIASES.iter().find(|(alias, _)| normalised(alias) == wanted);
    let wanted = alias.map_or(wanted, |(_, name)| normalised(name));
    let is_wanted = |(name, _): &&(&str, &str)| normalised(name) == wanted;
    let pattern = PATTERNS.iter().find(is_wanted).map(|&(name, runs)| (name, runs.to_owned()));
    pattern.or_else(|| OBJECTS.iter().find(is_wanted).map(|&(name, code)| (name, runs(code))))
}

/// The cells of a built-in apgcode as RLE, a symbol a cell.
fn runs(code: &str) -> String {
    let cells = code
        .split_once('_')
        .and_then(|(_, data)| apgcode::cells(data, Error::invalid, |_| Ok(())).ok())
        .expect("the code is sound");
    let bounds = cells.bounds().expect("an object has cells");
    let row = |y| (0..bounds.width).map(|x| if cells.contains(x, y) { 'o' } else { 'b' }).collect::<String>();
    (0..bounds.height).map(row).collect::<Vec<_>>().join("$") + "!"
}

/// Up to three names that `mistake` may have meant, the nearest first.
pub(super) fn near(mistake: &str) -> Vec<&'static str> {
    const LONGEST: usize = 64;
    const NEAR_ENOUGH: f64 = 0.6;
    let mistake = normalised(mistake);
    if mistake.len() > LONGEST {
        return Vec::new();
    }
    let likeness = |name: &str| {
        let name = normalised(name);
        let is_part = mistake.len() > 2 && (name.contains(&mistake) || (name.len() > 4 && mistake.contains(&name)));
        let spelling = strsim::normalized_damerau_levenshtein(&mistake, &name);
        if is_part { spelling.max(NEAR_ENOUGH) } else { spelling }
    };
    let mut ranked: Vec<_> =
        names().map(|name| (likeness(name), name)).filter(|&(score, _)| score >= NEAR_ENOUGH).collect();
    let nearest = || {
        let best = (0..ranked.len()).rev().max_by(|&a, &b| ranked[a].0.total_cmp(&ranked[b].0))?;
        Some(ranked.remove(best).1)
    };
    std::iter::from_fn(nearest).take(3).collect()
}

fn normalised(name: &str) -> String {
    name.chars().filter(|symbol| !" -_'’".contains(*symbol)).flat_map(char::to_lowercase).collect()
}
