use std::cell::Cell;

use fastrand::Rng;

use super::*;
use crate::pattern::{Node, Point, Rect, TreeBuilder};
use crate::{Error, Limit, Pattern, reference, simd};

const AMPLE: u64 = 1 << 30;

fn soup(random: &mut Rng, side: i64) -> Pattern {
    let (width, height) = (random.i64(1..=side), random.i64(1..=side));
    let origin: Point = (random.i64(-100..100).into(), random.i64(-100..100).into());
    Pattern::new(reference::soup(random, width, height, 0.4), &origin, Rect::default())
}

fn planted(pattern: &Pattern, memory: u64) -> HashLife {
    HashLife::new(&pattern.tree(), &pattern.rule(), memory, simd::best()).unwrap()
}

fn advanced(engine: &mut HashLife, generations: impl Into<BigUint>) -> Pattern {
    engine.advance(&generations.into(), 1, &|_| Ok(())).unwrap();
    Pattern::from_tree(engine.tree().unwrap())
}

#[test]
fn steps_of_any_length_agree_with_the_reference_on_every_simd_path() {
    let mut random = Rng::with_seed(1);
    for _ in 0..40 {
        let pattern = soup(&mut random, 24).with_rule(reference::random_rule(&mut random));
        let steps = [random.u64(0..20), random.u64(0..9), 1 << random.u8(0..5)];
        let mut want = pattern.clone();
        let wanted = steps.map(|step| {
            want = reference::run(&want, step);
            want.clone()
        });
        for level in simd::levels() {
            let mut engine = HashLife::new(&pattern.tree(), &pattern.rule(), AMPLE, level).unwrap();
            for (step, want) in steps.iter().zip(&wanted) {
                assert!(advanced(&mut engine, *step).same_cells(want), "{} {steps:?}", pattern.rule());
            }
        }
    }
}

#[test]
fn frequent_collection_changes_nothing() {
    let mut random = Rng::with_seed(2);
    let mut squeezed = 0;
    for case in 0..12 {
        let (rule, generations) = match case % 2 {
            0 => (Rule::LIFE, random.u64(2000..9000)),
            _ => (reference::random_rule(&mut random), random.u64(250..350)),
        };
        let pattern = soup(&mut random, 160).with_rule(rule);
        let mut ample = planted(&pattern, AMPLE);
        let want = advanced(&mut ample, generations);
        // Halving the memory until it gives up passes through the tightest that works.
        for memory in (0..4).map(|halvings| 480 << 10 >> halvings) {
            let mut tight = planted(&pattern, memory);
            if let Err(error) = tight.advance(&generations.into(), 1, &|_| Ok(())) {
                assert_eq!(error.limit(), Some(Limit::Memory));
                break;
            }
            assert!(tight.bytes() <= memory);
            squeezed += usize::from(ample.bytes() > 4 * memory);
            // The tree is let take more than the run did.
            tight.store.limit = AMPLE as usize;
            assert!(advanced(&mut tight, 0u8).same_cells(&want), "{rule} for {generations} in {memory}");
        }
    }
    assert!(squeezed >= 8, "only {squeezed} runs were short of memory");
}

#[test]
fn a_stopped_step_can_be_taken_again_with_another_length() {
    let pattern =
        Pattern::new(reference::soup(&mut Rng::with_seed(3), 200, 200, 0.4), &Point::default(), Rect::default());
    let mut stopped = planted(&pattern, AMPLE);
    let (calls, share) = (Cell::new(0), Cell::new(0.0));
    let watcher = |done: f64| {
        assert!(share.replace(done) <= done && done < 1.0);
        calls.set(calls.get() + 1);
        if calls.get() < 5 { Ok(()) } else { Err(Error::gave_up(Limit::Interrupted, "")) }
    };
    assert!(stopped.advance(&2001u32.into(), 1, &watcher).is_err());
    assert!(share.get() > 0.0);
    assert!(advanced(&mut stopped, 0u8).same_cells(&pattern));
    assert!(advanced(&mut stopped, 1234u32).same_cells(&advanced(&mut planted(&pattern, AMPLE), 1234u32)));
}

#[test]
fn threads_change_nothing_through_growth_collection_and_stops() {
    let mut random = Rng::with_seed(6);
    for case in 0..12 {
        let (rule, generations) = match case % 3 {
            0 => (reference::random_rule(&mut random), random.u64(100..200)),
            _ => (Rule::LIFE, random.u64(500..3000)),
        };
        let pattern = soup(&mut random, 160).with_rule(rule);
        let mut alone = planted(&pattern, AMPLE);
        let want = advanced(&mut alone, generations);

        let sharing = Sharing { threads: 2 + case % 3, nodes_alone: 0, least_handoff: 1 };
        let mut shared = planted(&pattern, [AMPLE, 1 << 20][case % 2]);
        let calls = Cell::new(0);
        let stop_early = |_| match calls.replace(calls.get() + 1) {
            ..3 => Ok(()),
            _ => Err(Error::gave_up(Limit::Interrupted, "")),
        };
        if shared.advance_sharing(&generations.into(), sharing, &stop_early).is_err() {
            shared.advance_sharing(&generations.into(), sharing, &|_| Ok(())).unwrap();
        }
        shared.store.limit = AMPLE as usize;
        assert!(advanced(&mut shared, 0u8).same_cells(&want), "{rule} for {generations}");
        assert_eq!(shared.tiles(), alone.tiles());
    }
}

#[test]
fn a_pattern_that_outgrows_the_memory_gives_up() {
    let pattern = soup(&mut Rng::with_seed(4), 20).with_rule("B2/S".parse().unwrap());
    let error = planted(&pattern, 64 << 10).advance(&4096u32.into(), 1, &|_| Ok(())).unwrap_err();
    assert_eq!(error.limit(), Some(Limit::Memory));
}

#[test]
fn the_smallest_trees_keep_their_place() {
    let mut builder = TreeBuilder::default();
    let root = builder.add(Node::Leaf(Rng::with_seed(5).u64(..)));
    let pattern = Pattern::from_tree(builder.finish(root, Tree::LEAF_LEVEL));
    assert!(advanced(&mut planted(&pattern, AMPLE), 3u8).same_cells(&reference::run(&pattern, 3)));
}
