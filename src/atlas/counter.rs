//! The work on one bucket: count each board's parents by stepping them all, then follow each board that has any.
//!
//! Every board is the parent of exactly one, and shares its cycle. So the fates of the boards with parents, weighted by
//! their parents, are the fates of all boards, and Gardens of Eden need not be followed.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::buckets::{self, BoardBucket};
use super::cycles::CycleCache;
use super::examples::{Example, ExampleKind, plainness};
use super::parents::Parents;
use super::stepper::{Bits, WordStepper, subsets};
use super::tally::{Basin, Figures};
use crate::budget::Budget;
use crate::error::Result;

const BOARDS_A_CHECK: u64 = 1 << 18;

pub(super) struct BucketCounter<'a> {
    stepper: &'a WordStepper,
    budget: Budget,
    parents: Parents<'a>,
    cycles: CycleCache<'a>,
    /// The number of cells that a bucket's boards share.
    shared: u32,
    /// Each board's parents modulo 256, by its other cells. Wider counters would miss the cache more.
    low: Vec<u8>,
    /// The rest of the few counts that need more.
    high: FxHashMap<u32, u64>,
}

/// A bucket's figures, and a board in it whose parents take the longest to reach their cycle.
pub(super) struct Counted {
    pub tally: Figures,
    pub latest: Option<(u64, Bits)>,
    /// Each with its board, which is yet to be written.
    pub examples: Vec<(Example, Bits)>,
}

impl<'a> BucketCounter<'a> {
    /// What the counters take, which must be within half of a budget's memory.
    pub fn bytes(stepper: &WordStepper) -> u64 {
        1 << stepper.number(0, stepper.lines - buckets::starting_lines(stepper))
    }

    pub fn new(stepper: &'a WordStepper, budget: Budget) -> Self {
        let lines = buckets::starting_lines(stepper);
        Self {
            stepper,
            parents: Parents::new(stepper, lines),
            cycles: CycleCache::new(stepper, budget.clone()),
            budget,
            shared: stepper.number(0, lines),
            low: vec![0; Self::bytes(stepper) as usize],
            high: FxHashMap::default(),
        }
    }

    pub fn count(&mut self, bucket: BoardBucket) -> Result<Counted> {
        self.count_parents(bucket.start)?;
        let (mut tally, mut latest) = (Figures::default(), None);
        // Nearly all boards have few parents and a short period, and are spared a look-up.
        let (mut few_parents, mut short_periods) = ([0; 256], [Basin::default(); 64]);
        let parents_of = |rest: usize| u64::from(self.low[rest]) + self.high.get(&(rest as u32)).unwrap_or(&0);
        let board_of = |rest: usize| (rest as Bits) << self.shared | bucket.start;
        let (mut most, mut cycles) = ((0, 0), FxHashMap::default());
        for rest in 0..self.low.len() {
            let parents = parents_of(rest);
            *few_parents.get_mut(parents as usize).unwrap_or_else(|| tally.parents.entry(parents).or_default()) +=
                bucket.copies;
            if parents == 0 {
                continue;
            }
            let board = board_of(rest);
            let fate = self.cycles.of(board)?;
            // A board on a cycle has one parent on it, and any other is a generation away.
            let longest_transient = fate.transient + u64::from(fate.transient > 0 || parents > 1);
            let (boards, on_cycles) = (parents * bucket.copies, if fate.transient == 0 { bucket.copies } else { 0 });
            let basin = short_periods.get_mut(fate.period as usize);
            basin.unwrap_or_else(|| tally.periods.entry(fate.period).or_default()).add(Basin {
                boards,
                on_cycles,
                longest_transient,
            });
            tally.vanishing += if fate.ends_empty { boards } else { 0 };
            latest = latest.max(Some((longest_transient, board)));
            most = most.max((parents, board));
            if fate.transient == 0 {
                let this = (plainness(board.count_ones()), board, parents);
                cycles.entry(fate.period).and_modify(|best| *best = this.min(*best)).or_insert(this);
            }
        }
        tally.parents.extend((0..).zip(few_parents).filter(|&(_, boards)| boards > 0));
        tally.periods.extend((0..).zip(short_periods).filter(|(_, basin)| basin.boards > 0));
        let example = |kind, parents, period, board: Bits| {
            (Example { kind, parents, period, population: board.count_ones(), rle: String::new() }, board)
        };
        let eden = (0..self.low.len()).find(|&rest| parents_of(rest) == 0);
        let mut examples = Vec::from_iter(eden.map(|rest| example(ExampleKind::GardenOfEden, 0, None, board_of(rest))));
        examples.extend((most.0 > 0).then(|| example(ExampleKind::MostParents, most.0, None, most.1)));
        for (period, (_, board, parents)) in cycles {
            examples.push(example(ExampleKind::Cycle, parents, Some(period), board));
        }
        Ok(Counted { tally, latest, examples })
    }

    fn count_parents(&mut self, start: Bits) -> Result<()> {
        self.low.fill(0);
        self.high.clear();
        let (free, mut unchecked) = (self.parents.free, 0);
        let (stepper, shared, low, high) = (self.stepper, self.shared, &mut self.low[..], &mut self.high);
        let flow = self.parents.each(start, &mut |board| {
            for subset in subsets(free) {
                let rest = (stepper.step(board | subset) >> shared) as usize;
                low[rest] = low[rest].wrapping_add(1);
                if low[rest] == 0 {
                    *high.entry(rest as u32).or_default() += 256;
                }
            }
            unchecked += 1 << free.count_ones();
            if unchecked >= BOARDS_A_CHECK {
                unchecked = 0;
                self.budget.check().map_or_else(ControlFlow::Break, ControlFlow::Continue)?;
            }
            ControlFlow::Continue(())
        });
        flow.break_value().map_or(Ok(()), Err)
    }

    /// A parent of `board` that takes `transient` generations to reach its cycle, as [`Counted::latest`] promises.
    pub fn witness(stepper: &WordStepper, (transient, board): (u64, Bits), budget: &Budget) -> Result<Bits> {
        let mut cycles = CycleCache::new(stepper, budget.clone());
        let found = Parents::new(stepper, stepper.lines).each(board, &mut |parent| match cycles.of(parent) {
            Ok(fate) if fate.transient != transient => ControlFlow::Continue(()),
            outcome => ControlFlow::Break(outcome.map(|_| parent)),
        });
        found.break_value().expect("such a parent was counted")
    }
}
