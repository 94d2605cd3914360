//! A pattern on HashLife, run in steps that double.
//!
//! They need the same results as one giant step would, and leave a recent generation to report or to hand over.

use std::cell::Cell;

use num_bigint::BigUint;

use super::auto::TreeCosts;
use super::call::{Call, bytes};
use crate::forward::hashlife::HashLife;
use crate::meter::Meter;
use crate::pattern::{Body, Tree};
use crate::{Budget, Error, Limit, Pattern, Result, simd};

/// Any step goes over the whole tree, so very short ones are wasteful.
const FIRST_STEP: u32 = 256;
/// From a step of this many bits on, steps square. Whatever came so far is regular, and each step costs its depth.
const SQUARING_FROM: u64 = 128;

pub(super) struct OnTree {
    engine: HashLife,
    /// The memory that the engine was given.
    memory: u64,
    /// The pattern as it was last put into the engine or taken from it.
    settled: Pattern,
    /// The generations run since then.
    ahead: BigUint,
    /// The generations run since HashLife took over.
    done: BigUint,
}

impl OnTree {
    pub fn new(pattern: &Pattern, budget: &Budget) -> Result<OnTree> {
        let tree = match pattern.body() {
            Body::Tree(tree) => &**tree,
            Body::Cells(cells) => {
                &Tree::from_cells_within(cells, &pattern.frame().corner(), &Meter::new(budget, "the pattern's tree"))?
            }
        };
        let memory = memory_beside(pattern, budget);
        let engine = HashLife::new(tree, &pattern.rule(), memory, simd::best())?;
        Ok(OnTree { engine, memory, settled: pattern.clone(), ahead: BigUint::ZERO, done: BigUint::ZERO })
    }

    /// Whether the tables were made for about the memory that `budget` leaves them.
    pub fn suits(&self, budget: &Budget) -> bool {
        (self.memory / 8 * 7..self.memory.saturating_mul(2)).contains(&memory_beside(&self.settled, budget))
    }

    /// Puts in another pattern, and keeps what has been learnt. If that fails, the engine must be dropped.
    pub fn replace(&mut self, pattern: &Pattern) -> Result<()> {
        self.engine.replace(&pattern.tree())?;
        (self.settled, self.ahead, self.done) = (pattern.clone(), BigUint::ZERO, BigUint::ZERO);
        Ok(())
    }

    pub fn is_finished(&self, call: &Call) -> bool {
        self.generation() == *call.end
    }

    pub fn bytes(&self) -> u64 {
        self.engine.bytes() + bytes(&self.settled)
    }

    pub fn costs(&self) -> TreeCosts {
        TreeCosts { tiles: self.engine.tiles(), bytes: self.engine.bytes() }
    }

    pub fn generation(&self) -> BigUint {
        self.settled.generation() + &self.ahead
    }

    pub fn next_step(&self, call: &Call) -> BigUint {
        let step = if self.done.bits() > SQUARING_FROM { self.done.pow(2) - &self.done } else { self.done.clone() };
        step.max(FIRST_STEP.into()).min(call.end - self.generation())
    }

    /// Takes the next step, unless `go_on` refuses on hearing what share of it is done. Says whether it did.
    pub fn step(&mut self, call: &Call, threads: usize, go_on: impl Fn(f64) -> bool) -> Result<bool> {
        let (generation, step) = (self.generation(), self.next_step(call));
        let refused = Cell::new(false);
        let watcher = |share| {
            call.budget.check()?;
            call.report(&generation, &step, share);
            refused.set(!go_on(share));
            if refused.get() { Err(Error::gave_up(Limit::Time, "the step was called off")) } else { Ok(()) }
        };
        match call.budget.check().and_then(|()| self.engine.advance(&step, threads, &watcher)) {
            Err(_) if refused.get() => return Ok(false),
            outcome => outcome?,
        }
        self.ahead += &step;
        self.done += step;
        Ok(true)
    }

    pub fn finish(&mut self, call: &Call) -> Result<()> {
        while !self.is_finished(call) {
            self.step(call, call.budget.threads(), |_| true)?;
        }
        Ok(())
    }

    /// Takes the present generation out of the engine, for [`OnTree::settled`].
    pub fn settle(&mut self) -> Result<()> {
        if self.ahead != BigUint::ZERO {
            self.settled = self.settled.with_tree(self.engine.tree()?).at_generation(self.generation());
            self.ahead = BigUint::ZERO;
        }
        Ok(())
    }

    pub fn settled(&self) -> &Pattern {
        &self.settled
    }
}

fn memory_beside(pattern: &Pattern, budget: &Budget) -> u64 {
    budget.memory().saturating_sub(bytes(pattern))
}
