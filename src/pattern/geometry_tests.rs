//! Each operation, on cells and on trees, against plain sets of cells.

use std::collections::BTreeSet;

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};

use super::*;
use crate::grid::Topology;
use crate::{Grid, Rule, Symmetry, reference};

type Set = BTreeSet<(BigInt, BigInt)>;

fn random_cells(random: &mut Rng, centre: &Point) -> Set {
    let reach = 1 << random.u32(1..8);
    let count = random.usize(0..60);
    (0..count).map(|_| (&centre.0 + random.i64(-reach..reach), &centre.1 + random.i64(-reach..reach))).collect()
}

fn random_point(random: &mut Rng) -> Point {
    let mut far = || (BigInt::from(random.i64(-1..=1)) << random.u32(0..90)) + random.i64(-20..20);
    (far(), far())
}

/// As cells if they are near each other, and as a tree.
fn both_ways(cells: &Set) -> [Pattern; 2] {
    let pattern = Pattern::from_cells(cells.clone()).unwrap();
    [Pattern::from_tree(pattern.tree().into_owned()), pattern]
}

#[track_caller]
fn assert_holds(pattern: &Pattern, cells: impl IntoIterator<Item = Point>) {
    let mut cells: Vec<Point> = cells.into_iter().collect();
    cells.sort_by(|a, b| (&a.1, &a.0).cmp(&(&b.1, &b.0)));
    assert_eq!(pattern.iter().collect::<Vec<_>>(), cells);
    assert!(serde_json::from_str::<Pattern>(&serde_json::to_string(pattern).unwrap()).unwrap().same_cells(pattern));
}

fn drawn(rows: &str) -> Pattern {
    let rows: Vec<&[u8]> = rows.split(' ').map(str::as_bytes).collect();
    let cell = |x: u32, y: u32| Some(rows[y as usize][x as usize]).filter(|&c| c != b'?').map(|c| c == b'O');
    Pattern::from_fn(rows[0].len() as u32, rows.len() as u32, cell).unwrap()
}

#[test]
fn moving_turning_and_cropping_agree_with_sets() {
    let mut random = Rng::with_seed(1);
    for symmetry in Symmetry::all().cycle().take(120) {
        let (centre, (dx, dy)) = (random_point(&mut random), random_point(&mut random));
        let cells = random_cells(&mut random, &centre);
        let (left, top) = (&centre.0 + random.i64(-20..5), &centre.1 + random.i64(-20..5));
        let (width, height) = (random.i64(0..40), random.i64(0..40));
        let inside = |(x, y): &Point| (&left..&(&left + width)).contains(&x) && (&top..&(&top + height)).contains(&y);
        let ((xx, xy), (yx, yy)) = (symmetry.apply(1, 0), symmetry.apply(0, 1));
        for pattern in both_ways(&cells) {
            assert_holds(&pattern, cells.clone());
            let moved = pattern.translated(dx.clone(), dy.clone()).unwrap();
            assert_holds(&moved, cells.iter().map(|(x, y)| (x + &dx, y + &dy)));
            let turned = pattern.transformed(symmetry).unwrap();
            assert_holds(&turned, cells.iter().map(|(x, y)| (x * xx + y * yx, x * xy + y * yy)));
            let cropped = pattern.cropped(left.clone(), top.clone(), width, height).unwrap();
            assert_holds(&cropped, cells.iter().filter(|cell| inside(cell)).cloned());
            assert_eq!(cropped.frame(), &Bounds::new(&(left.clone(), top.clone()), Rect::sized(width, height)));
            for (x, y) in cells.iter().flat_map(|(x, y)| [(x.clone(), y.clone()), (x + 1, y - 1)]) {
                assert_eq!(pattern.contains(x.clone(), y.clone()), cells.contains(&(x, y)));
            }
            assert!(moved.same_up_to_position(&pattern).unwrap() && turned.same_up_to_symmetry(&moved).unwrap());
        }
        let [tree, flat] = both_ways(&cells).map(|pattern| pattern.canonical().unwrap());
        assert!(tree.same_cells(&flat));
    }
}

#[test]
fn combining_agrees_with_sets_however_far_apart() {
    let mut random = Rng::with_seed(2);
    for _ in 0..60 {
        let here = random_point(&mut random);
        let there = if random.bool() { here.clone() } else { random_point(&mut random) };
        let (a, b) = (random_cells(&mut random, &here), random_cells(&mut random, &there));
        for ours in both_ways(&a) {
            for theirs in both_ways(&b) {
                assert_holds(&ours.union(&theirs).unwrap(), &a | &b);
                assert_holds(&ours.intersection(&theirs).unwrap(), &a & &b);
                assert_holds(&ours.difference(&theirs).unwrap(), &a - &b);
                assert_holds(&ours.symmetric_difference(&theirs).unwrap(), &a ^ &b);
            }
        }
        assert_holds(&Pattern::from_cells(&a | &b).unwrap(), &a | &b);
    }
}

#[test]
fn unspecified_cells_follow_three_valued_logic_and_move_along() {
    let (a, b) = (drawn("... OOO ???"), drawn(".O? .O? .O?"));
    assert!(a.union(&b).unwrap().same_cells(&drawn(".O? OOO ?O?")));
    assert!(a.intersection(&b).unwrap().same_cells(&drawn("... .O? .??")));
    assert!(a.difference(&b).unwrap().same_cells(&drawn("... O.? ?.?")));
    assert!(a.symmetric_difference(&b).unwrap().same_cells(&drawn(".O? O.? ???")));
    assert!(a.transformed(Symmetry::TRANSPOSE).unwrap().same_cells(&b));
    assert!(a.same_up_to_symmetry(&b).unwrap() && !a.same_up_to_position(&b).unwrap());
    assert!(!drawn("OO?").same_up_to_symmetry(&drawn("OO.")).unwrap());
    assert!(a.cropped(0, 0, 1, 9).unwrap().same_cells(&drawn(". O ?")));
    let islands = drawn("O?O.?").islands(1).unwrap();
    assert!(islands.len() == 2 && islands[0].same_cells(&drawn("O?O")) && islands[1].same_cells(&drawn("....?")));
}

#[test]
fn images_share_one_canonical_form() {
    let mut random = Rng::with_seed(3);
    let all: Vec<Symmetry> = Symmetry::all().collect();
    for &symmetry in all.iter().cycle().take(80) {
        let longest = if random.bool() { 16 } else { 90 };
        let (width, height) = (random.i64(2..=longest), random.i64(2..=longest));
        let cells = reference::soup(&mut random, width, height, 0.4).translated(-70, 5);
        assert_eq!(cells.transformed(symmetry).canonical(&all), cells.canonical(&all));
    }
}

#[test]
fn moving_and_turning_a_board_commute_with_stepping_it() {
    let mut random = Rng::with_seed(4);
    for symmetry in Symmetry::all().cycle().take(160) {
        let (width, height) = (random.u64(1..75), random.u64(1..7));
        let grid = reference::random_grid(&mut random, width.min(if symmetry.transpose { 9 } else { 75 }), height);
        let (width, height) = grid.size().unwrap();
        let soup = reference::soup(&mut random, width, height.min(6), 0.4);
        let board = Pattern::new(soup, &Point::default(), Rect::sized(width, height)).with_grid(grid).unwrap();
        let commutes = |change: &dyn Fn(&Pattern) -> Pattern| {
            assert!(reference::run(&change(&board), 1).same_cells(&change(&reference::run(&board, 1))), "{grid}");
        };
        if !matches!(grid.topology(), Topology::Sphere | Topology::Klein { shifted: true, .. }) {
            commutes(&|board| board.transformed(symmetry).unwrap());
        }
        if let Topology::Torus { .. } = grid.topology() {
            let (dx, dy) = random_point(&mut random);
            commutes(&|board| board.translated(dx.clone(), dy.clone()).unwrap());
            assert!(board.translated(dx.clone(), dy.clone()).unwrap().translated(-dx, -dy).unwrap().same_cells(&board));
        }
    }
    let on = |grid: &str| drawn("O").with_grid(grid.parse().unwrap()).unwrap();
    assert_holds(&on("T4,0").translated(3, 9).unwrap(), [((-1).into(), 9.into())]);
    assert!(on("walled:4x4").translated(3, 0).unwrap_err().to_string().contains("do not fit"));
    assert!(on("torus:4x4").union(&drawn("...O")).is_err());
}

#[test]
fn islands_are_what_flooding_finds() {
    let mut random = Rng::with_seed(5);
    for round in 0..200 {
        let (width, height, reach) = (random.u64(1..14), random.u64(1..14), random.u32(0..5));
        let grid = reference::random_grid(&mut random, width, height);
        let ((width, height), density) = (grid.size().unwrap(), 0.4 * random.f64().powi(2));
        let cells = reference::soup(&mut random, width, height, density);
        let grid = if round % 4 == 0 { Grid::PLANE } else { grid };
        let spreading = Rule::from_fn(|live| live != 0);
        let (mut left, mut expected) = (cells.clone(), Vec::new());
        while let Some(first) = { left.iter().next() } {
            let (mut island, mut before) = (Cells::from_iter([first]), Cells::default());
            while island != before {
                before = island;
                island = reference::step(&before, &spreading, &grid, reach.into()).intersection(&cells);
            }
            left = left.difference(&island);
            expected.push(island);
        }
        assert_eq!(cells.islands_on(grid, reach).unwrap(), expected, "{grid} {reach}");
    }
    let (glider, far) = (drawn(".O. ..O OOO"), BigInt::from(1) << 100u8);
    let other = glider.translated(-&far, far).unwrap();
    let islands = glider.union(&other).unwrap().islands(2).unwrap();
    assert!(islands.len() == 2 && islands[0].same_cells(&glider) && islands[1].same_cells(&other));
}

#[test]
fn a_vast_deep_tree_is_never_expanded() {
    const LEVEL: u32 = 3000;
    let mut builder = TreeBuilder::default();
    let leaf = builder.add(Node::Leaf(0x07_04_02));
    let root = (4..=LEVEL).fold(leaf, |child, level| builder.add(Node::Branch { level, children: [child; 4] }));
    let fleet = Pattern::from_tree(builder.finish(root, LEVEL));
    let both = fleet.union(&fleet.translated(4, 3).unwrap()).unwrap();
    assert_eq!(both.population(), BigUint::from(10u8) << (2 * LEVEL - 6));
    assert_eq!(both.transformed(Symmetry::ROTATE_CW).unwrap().population(), both.population());
    assert!(both.difference(&fleet).unwrap().same_up_to_position(&fleet).unwrap());
    assert!(fleet.cropped(0, 0, 8, 8).unwrap().same_cells(&drawn("... .O. ..O OOO")));
    assert_eq!(fleet.iter().nth(2).unwrap().0 - &fleet.frame().x, 17.into());
}
