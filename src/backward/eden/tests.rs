use fastrand::Rng;

use super::*;
use crate::backward::problem::tests::Case;
use crate::pattern::Cells;
use crate::{format, reference};

fn has_parent(case: &Case) -> bool {
    case.candidates().any(|cells| case.mismatches(&cells) == 0)
}

#[test]
fn shrunk_orphans_need_every_cell() {
    let (mut random, budget, mut orphans) = (Rng::with_seed(7), Budget::default(), 0);
    while orphans < 12 {
        let mut case = Case::random(&mut random);
        if case.scope != Scope::Auto {
            continue;
        }
        case.generations = 1;
        let answer = eden(&case.pattern, &EdenOptions { shrink: true, ..Default::default() }, &budget).unwrap();
        assert_eq!(answer.verdict, if has_parent(&case) { Verdict::HasParent } else { Verdict::GardenOfEden });
        let Some(orphan) = answer.orphan else { continue };
        orphans += 1;
        case.pattern = orphan.clone();
        assert!(!has_parent(&case), "{case:?}");
        let (target, frame) = (Target::new(&orphan, 1).unwrap(), orphan.frame_on_board().unwrap());
        let kept: Cells = frame.cells().filter(|&(x, y)| !orphan.unspecified().contains(x, y)).collect();
        for dropped in kept.iter() {
            let rest = kept.difference(&Cells::from_iter([dropped]));
            let (live, blanks) = (orphan.cells_on_board().unwrap(), frame.cells().collect::<Cells>().difference(&rest));
            case.pattern = target.boxed(frame, live.intersection(&rest), blanks).unwrap();
            assert!(has_parent(&case), "{dropped:?} can go from {orphan:?}");
        }
    }
}

#[test]
fn padding_is_added_only_when_the_box_is_not_enough() {
    // Nothing is born, and a cell lives on only among eight live neighbours. So two live cells with a gap
    // between them make the gap's whole block live; alone, each is just what is left of a 3x3 square.
    let read = |text: &str| format::load(text, &Default::default()).unwrap().with_rule("B/S8".parse().unwrap());
    let ask =
        |text, window| eden(&read(text), &EdenOptions { window, ..Default::default() }, &Budget::default()).unwrap();
    assert_eq!(ask("obo!", false).padding, Some(0));
    let parent = ask("o!", false).parent.unwrap();
    assert!(reference::run(&parent, 1).same_cells(&read("o!")));

    // When all is born and survives, a live cell has a wide halo, which a box of one cell does not rule out.
    let cell = read("o!").with_rule("B12345678/S012345678".parse().unwrap());
    let padded = eden(&cell, &EdenOptions::default(), &Budget::default()).unwrap();
    assert_eq!((padded.verdict, padded.padding), (Verdict::GardenOfEden, Some(1)));
    assert_eq!(padded.orphan.unwrap().size().unwrap(), (3, 3));
    let bare = eden(&cell, &EdenOptions { window: true, ..Default::default() }, &Budget::default()).unwrap();
    assert_eq!(bare.verdict, Verdict::HasParent);
}

#[test]
fn an_orphan_is_picked_out_of_a_large_pattern() {
    let is_live = |x, y| (x % 6 == 0 && y % 6 == 0) || (x, y) == (2, 60);
    let field = Pattern::from_fn(70, 70, |x, y| Some(is_live(x, y))).unwrap().with_rule("B/S8".parse().unwrap());
    let answer = eden(&field, &EdenOptions { shrink: true, ..Default::default() }, &Budget::default()).unwrap();
    assert_eq!((answer.verdict, answer.padding), (Verdict::GardenOfEden, Some(0)));
    assert_eq!(answer.orphan.unwrap().bounds().unwrap().y, 60.into());
}
