//! How long a board takes to enter a cycle, and that cycle's period.
//!
//! Most boards soon reach a period of 1 or 2, which is seen at once; Brent's method finds the others. Long walks would
//! repeat each other, so they leave and look for notes at *distinguished points*, boards whose hash ends in zeros. The longer a walk
//! is, the more zeros it asks for, so it makes few look-ups and still meets the distinguished points of all shorter walks.

use rustc_hash::FxHashMap;

use super::stepper::{Bits, WordStepper};
use crate::budget::Budget;
use crate::error::Result;

/// A walk as short as this is cheaper than a look-up that misses the cache.
const FIRST_LOOK: u64 = 16;
/// The boards of longer cycles are marked, because going round to find where a walk entered would cost too much.
const LONGEST_UNMARKED: u64 = 64;
const MOST_NOTES: u64 = 1 << 22;
const STEPS_A_CHECK: u64 = 1 << 16;
/// An entry of the marks, with the slack of a table that has just doubled.
const MARK_BYTES: u64 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct BoardFate {
    /// The generations before the cycle.
    pub transient: u64,
    pub period: u64,
    pub ends_empty: bool,
}

pub(super) struct CycleCache<'a> {
    stepper: &'a WordStepper,
    budget: Budget,
    /// A distinguished point, its transient, and its period doubled with `ends_empty` added, or zeros. A later note replaces it.
    notes: Vec<[u64; 3]>,
    /// The distinguished points of this walk, and when each was passed.
    passed: Vec<(Bits, u64)>,
    /// The boards on long cycles, 64 to an entry.
    marks: FxHashMap<u64, u64>,
    steps: u64,
}

impl<'a> CycleCache<'a> {
    /// Takes a quarter of the budget's memory for notes, and at most another for marks.
    pub fn new(stepper: &'a WordStepper, budget: Budget) -> Self {
        let boards = stepper.first_lines(stepper.lines) + 1;
        let notes = (budget.memory() / 4 / size_of::<[u64; 3]>() as u64).min(boards >> 8).clamp(2, MOST_NOTES);
        let (notes, budget) = (vec![[0; 3]; 1 << notes.ilog2()], budget.clone().with_memory(budget.memory() / 4));
        Self { stepper, budget, notes, passed: Vec::new(), marks: FxHashMap::default(), steps: 0 }
    }

    pub fn of(&mut self, start: Bits) -> Result<BoardFate> {
        self.passed.clear();
        let fate = self.walk(start)?;
        for &(board, age) in &self.passed {
            let slot = self.slot(board);
            self.notes[slot] =
                [board, fate.transient.saturating_sub(age), 2 * fate.period + u64::from(fate.ends_empty)];
        }
        Ok(fate)
    }

    fn walk(&mut self, start: Bits) -> Result<BoardFate> {
        let (mut board, mut before, mut kept, mut age) = (start, start, (start, 0), 0u64);
        loop {
            if age >= FIRST_LOOK && (hash(board) >> 24).trailing_zeros() >= (age / FIRST_LOOK).ilog2() + 3 {
                match self.notes[self.slot(board)] {
                    [noted, transient, cycle] if noted == board && cycle != 0 => {
                        let fate =
                            BoardFate { transient: age + transient, period: cycle / 2, ends_empty: cycle % 2 == 1 };
                        return if transient > 0 { Ok(fate) } else { self.entry(start, fate) };
                    }
                    _ => self.passed.push((board, age)),
                }
            }
            let next = self.step(board)?;
            if next == board {
                return Ok(BoardFate { transient: age, period: 1, ends_empty: board == 0 });
            } else if next == before {
                return Ok(BoardFate { transient: age - 1, period: 2, ends_empty: false });
            }
            (before, board, age) = (board, next, age + 1);
            if board == kept.0 {
                let period = age - kept.1;
                self.mark(board, period)?;
                return self.entry(start, BoardFate { transient: age, period, ends_empty: false });
            } else if age.is_power_of_two() {
                kept = (board, age);
            }
        }
    }

    /// `fate` with its true transient, for a board that is known to reach its cycle.
    fn entry(&mut self, start: Bits, fate: BoardFate) -> Result<BoardFate> {
        let (mut board, mut transient) = (start, 0);
        if fate.period > LONGEST_UNMARKED {
            while !self.is_marked(board) {
                (board, transient) = (self.step(board)?, transient + 1);
            }
        } else {
            let mut ahead = (0..fate.period).fold(start, |board, _| self.stepper.step(board));
            while board != ahead {
                (board, ahead, transient) = (self.step(board)?, self.stepper.step(ahead), transient + 1);
            }
        }
        Ok(BoardFate { transient, ..fate })
    }

    fn mark(&mut self, mut board: Bits, period: u64) -> Result<()> {
        while period > LONGEST_UNMARKED && !self.is_marked(board) {
            self.budget.afford(self.marks.len() as u64 * MARK_BYTES, "this rule's long cycles, on each thread,")?;
            *self.marks.entry(board / 64).or_default() |= 1 << (board % 64);
            board = self.step(board)?;
        }
        Ok(())
    }

    fn is_marked(&self, board: Bits) -> bool {
        self.marks.get(&(board / 64)).is_some_and(|marks| marks >> (board % 64) & 1 != 0)
    }

    #[inline(always)]
    fn step(&mut self, board: Bits) -> Result<Bits> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_A_CHECK) {
            self.budget.check()?;
        }
        Ok(self.stepper.step(board))
    }

    fn slot(&self, board: Bits) -> usize {
        (hash(hash(board)) >> (64 - self.notes.len().ilog2())) as usize
    }
}

fn hash(board: Bits) -> u64 {
    (board ^ board >> 18).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
