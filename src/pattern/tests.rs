use std::collections::BTreeSet;

use num_bigint::{BigInt, BigUint};

use super::*;
use crate::{Grid, Limit};

fn scattered(random: &mut fastrand::Rng) -> Vec<(i64, i64)> {
    let reach = 1 << random.u32(1..12);
    (0..random.usize(0..200)).map(|_| (random.i64(-reach..reach), random.i64(-reach / 2..=reach / 2))).collect()
}

#[test]
fn cells_act_as_a_set() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let list = scattered(&mut random);
        let (cells, set): (Cells, BTreeSet<_>) =
            (list.iter().copied().collect(), list.iter().map(|&(x, y)| (y, x)).collect());
        assert!(cells.iter().eq(set.iter().map(|&(y, x)| (x, y))));
        assert_eq!(cells.population(), set.len() as u64);
        assert!(Rect::sized(0, 0).grown(9).cells().all(|(x, y)| cells.contains(x, y) == set.contains(&(y, x))));
        let bounds = list.iter().fold(Rect::default(), |all, &(x, y)| all.union(&Rect { x, y, width: 1, height: 1 }));
        assert_eq!(cells.bounds().unwrap_or_default(), bounds);
        let (dx, dy) = (random.i64(-4..4) * 32, random.i64(-99..99));
        assert_eq!(cells.translated(dx, dy), list.iter().map(|&(x, y)| (x + dx, y + dy)).collect());
    }
}

#[test]
fn a_tree_keeps_cells_and_their_place_however_far() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let mut far = || (BigInt::from(random.i64(-9..9)) << random.u32(0..120)) + random.i64(-99..99);
        let origin = (far(), far());
        let pattern = Pattern::new(scattered(&mut random).into_iter().collect(), &origin, Rect::default());
        let tree = Pattern::from_tree(pattern.tree().into_owned());
        assert_eq!((tree.bounds(), tree.population()), (pattern.bounds(), pattern.population()));
        assert_eq!(tree.cells().unwrap(), pattern.cells().unwrap());
    }
}

#[test]
fn a_huge_tree_is_counted_and_not_expanded() {
    let mut builder = TreeBuilder::default();
    let leaf = builder.add(Node::Leaf(u64::MAX));
    let root = (4..=40).fold(leaf, |child, level| builder.add(Node::Branch { level, children: [child; 4] }));
    let pattern = Pattern::from_tree(builder.finish(root, 40));
    assert_eq!(pattern.population(), BigUint::from(1u8) << 80);
    assert_eq!(pattern.cells().unwrap_err().limit(), Some(Limit::Reach));
}

#[test]
fn a_new_grid_centres_the_box_and_the_same_grid_does_not() {
    let corner = Pattern::from_fn(3, 2, |x, y| Some(x + y == 0)).unwrap();
    let on_board = |pattern: &Pattern| pattern.cells_on_board().unwrap().iter().collect::<Vec<_>>();
    let torus = corner.clone().with_overrides(Some("B36/S23:T8,8"), None).unwrap();
    assert_eq!(on_board(&torus), [(3, 3)]);
    let moved = torus.moved_to(((-4).into(), (-4).into())).unwrap().placed_on(Grid::torus(8, 8).unwrap()).unwrap();
    assert_eq!(on_board(&moved.with_overrides(Some("Life"), Some("torus:8x8")).unwrap()), [(0, 0)]);
    assert_eq!(corner.clone().with_overrides(None, Some("walled")).unwrap().grid(), Grid::walled(3, 2).unwrap());
    assert!(corner.with_overrides(None, Some("torus:1x1")).unwrap_err().to_string().contains("do not fit"));
}

#[test]
fn same_cells_sees_through_boxes_and_trees() {
    let one = |x: i64, declared: i64| {
        Pattern::new([(x, 2)].into_iter().collect(), &Point::default(), Rect::sized(declared, 9))
    };
    let mut builder = TreeBuilder::default();
    let leaf = builder.add(Node::Leaf(1 << (8 * 5 + 6)));
    let lone_leaf = Pattern::from_tree(builder.finish(leaf, Tree::LEAF_LEVEL));
    let mut builder = TreeBuilder::default();
    let leaf = builder.add(Node::Leaf(1 << (8 + 2)));
    let corner = |child| [child, NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY];
    let quadrant = (4..9).fold(leaf, |child, level| builder.add(Node::Branch { level, children: corner(child) }));
    let root =
        builder.add(Node::Branch { level: 9, children: [NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY, quadrant] });
    for same in [one(2, 99), lone_leaf, Pattern::from_tree(builder.finish(root, 9))] {
        assert!(one(2, 0).same_cells(&same) && !one(3, 0).same_cells(&same));
    }
}

#[test]
fn version_1_of_the_stored_form_opens_whole() {
    let text = r#"{"version":1,"rule":"B36/S23","grid":"T9,8","generation":"7","name":"pair","comments":["a"],"frame":["-2","-1","4","3"],"live":{"cells":[[0,1,[6]]]},"unspecified":[[0,2,[8]]]}"#;
    let pattern: Pattern = serde_json::from_str(text).unwrap();
    assert_eq!((pattern.live_cells().unwrap(), pattern.unspecified_cells()), (vec![(1, 1), (2, 1)], vec![(3, 2)]));
    assert_eq!(serde_json::to_string(&pattern).unwrap(), text);
    for (from, to) in
        [(":1,", ":2,"), ("[6]", "[64]"), ("T9,8", "T2,2"), (r#"{"cells":[[0,1,[6]]]}"#, r#"{"tree":[[5,1,0,0,0]]}"#)]
    {
        assert!(serde_json::from_str::<Pattern>(&text.replace(from, to)).is_err(), "{to}");
    }
    let tree = Pattern::from_tree(pattern.with_unspecified(Cells::default()).tree().into_owned());
    assert!(serde_json::from_str::<Pattern>(&serde_json::to_string(&tree).unwrap()).unwrap().same_cells(&tree));
}
