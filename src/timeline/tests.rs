//! Moving through time, against one-shot runs.

use super::{Ending, History, Past, Timeline};
use crate::backward::{self, BackOptions};
use crate::forward::{self, RunOptions};
use crate::{Budget, Limit, Pattern, Result, format};

fn load(source: &str) -> Pattern {
    format::load(source, &Default::default()).unwrap()
}

fn starting(source: &str) -> Timeline {
    Timeline::new(load(source), 0.into(), u64::MAX)
}

fn go_within(timeline: &mut Timeline, generation: i64, budget: &Budget) -> Result<Ending> {
    timeline.begin_move(&generation.into())?.map_or(Ok(Ending::Reached), |work| timeline.end_move(work.run(budget)))
}

fn go(timeline: &mut Timeline, generation: i64) {
    assert_eq!(go_within(timeline, generation, &Budget::default()).unwrap(), Ending::Reached);
    assert_eq!(*timeline.now(), generation.into());
}

fn after(pattern: &Pattern, generations: i64) -> Pattern {
    let options = RunOptions { generations: generations.unsigned_abs().into(), ..Default::default() };
    forward::run(pattern, &options, &Budget::default()).unwrap().pattern
}

#[test]
fn every_generation_is_right_in_whatever_order_it_is_visited() {
    let (start, mut random) = (load("r-pentomino"), fastrand::Rng::with_seed(1));
    for memory in [0, u64::MAX] {
        let mut timeline = Timeline::new(start.clone(), 0.into(), memory);
        for _ in 0..60 {
            let generation = if random.bool() { random.i64(-3..3) } else { random.i64(0..200) };
            go(&mut timeline, generation);
            let (earlier, later) =
                if generation < 0 { (timeline.pattern(), &start) } else { (&start, timeline.pattern()) };
            assert!(after(earlier, generation).same_cells(later), "{generation}");
        }
    }
}

#[test]
fn a_parent_with_no_past_of_its_own_gives_way_to_one_that_has() {
    let empty = load("x = 4, y = 4, rule = B3/S23:T4,4 b!");
    let options = BackOptions { goal: backward::Goal::All, ..Default::default() };
    let parents = backward::back(&empty, &options, &Budget::default()).unwrap().ancestors;
    let is_garden = |pattern: &Pattern| {
        backward::count(pattern, &Default::default(), &Budget::default()).unwrap().count == 0u8.into()
    };
    let garden = parents.into_iter().map(|parent| parent.pattern).find(is_garden).unwrap();
    let mut timeline = Timeline::new(empty.clone(), 0.into(), u64::MAX);
    timeline.precede(Past { ancestor: garden.clone(), depth: 1 });
    go(&mut timeline, -2);
    assert!(after(timeline.pattern(), 2).same_cells(&empty));
    go(&mut timeline, -1);
    assert!(!timeline.pattern().same_cells(&garden));
}

#[test]
fn giving_up_is_told_apart_from_a_proof_and_neither_moves() {
    let cancelled = Budget::default();
    cancelled.cancel();
    let mut timeline = starting("acorn");
    assert_eq!(go_within(&mut timeline, -30, &cancelled).unwrap_err().limit(), Some(Limit::Interrupted));
    assert_eq!(go_within(&mut timeline, 1 << 40, &cancelled).unwrap_err().limit(), Some(Limit::Interrupted));
    assert_eq!(*timeline.now(), 0.into());
    go(&mut timeline, 5206);
    assert_eq!(*timeline.population(), 633u32.into());
    let mut lone = starting("x = 1, y = 1, rule = B3/S23:T1,1 o!");
    assert_eq!(go_within(&mut lone, -1, &Budget::default()).unwrap(), Ending::NoAncestor(1));
}

#[test]
fn thinning_keeps_the_start_and_edits() {
    let mut timeline = starting("block");
    for generation in 1..3000 {
        go(&mut timeline, generation);
        if generation == 7 {
            timeline.edit(load("boat"));
        }
    }
    assert!(timeline.snapshots.len() <= super::MOST_SNAPSHOTS);
    for (generation, name) in [(6, "block"), (7, "boat"), (2000, "boat"), (0, "block")] {
        go(&mut timeline, generation);
        assert!(timeline.pattern().same_cells(&load(name)));
    }
}

#[test]
fn an_edit_in_the_past_becomes_the_start() {
    let mut timeline = starting("glider");
    go(&mut timeline, -2);
    go(&mut timeline, -1);
    timeline.edit(load("block"));
    assert_eq!((timeline.start(), timeline.earliest()), (&(-1).into(), &(-1).into()));
    go(&mut timeline, 0);
    assert!(timeline.pattern().same_cells(&load("block")));
}

#[test]
fn a_stored_past_is_kept_only_if_it_leads_to_the_start() {
    let row = load("3o!");
    let column = after(&row, 1);
    let loose = load("?O?\n...").translated(0, -1).unwrap().union(&column).unwrap();
    for (start, earliest) in [(column.clone(), -1), (loose, -1), (column.cropped(1, 0, 1u8, 2u8).unwrap(), 0)] {
        let stored = serde_json::json!({ "version": 1, "start": start, "past": [row, 1] });
        let history: History = serde_json::from_value(stored.clone()).unwrap();
        assert_eq!(serde_json::json!(history), stored);
        let timeline = Timeline::restore(history, u64::MAX, &Budget::default()).unwrap();
        assert_eq!((timeline.earliest(), timeline.now()), (&earliest.into(), &0.into()));
        assert!(timeline.pattern().same_cells(&start));
    }
}
