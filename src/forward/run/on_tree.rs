//! A run on HashLife, in steps that double.
//!
//! They need the same results as one giant step would, and leave a recent generation to report or to hand over.

use std::cell::Cell;

use num_bigint::BigUint;

use super::course::Course;
use crate::forward::hashlife::Universe;
use crate::pattern::Body;
use crate::{Error, Limit, Pattern, Result, simd};

/// Any step goes over the whole tree, so very short ones are wasteful.
const FIRST_STEP: u32 = 256;
/// From a step of this many bits on, steps square. Whatever came so far is regular, and each step costs its depth.
const SQUARING_FROM: u64 = 128;
/// What turning cells into a tree takes at the least, for each byte of the cells.
const PLANTING_BYTES: u64 = 4;

pub(super) struct OnTree<'a> {
    course: &'a Course<'a>,
    universe: Universe,
    /// The generation at which it took over.
    first: BigUint,
    done: BigUint,
}

impl<'a> OnTree<'a> {
    pub fn new(course: &'a Course<'a>, pattern: &Pattern) -> Result<OnTree<'a>> {
        let plant = || {
            if let Body::Cells(cells) = pattern.body() {
                course.budget.afford(PLANTING_BYTES * cells.bytes(), "the pattern's tree")?;
            }
            Universe::new(&pattern.tree(), &pattern.rule(), course.budget.memory(), simd::best())
        };
        let first = pattern.generation().clone();
        let universe = plant().map_err(|error| course.stopped(error, &first, Some(pattern.population())))?;
        Ok(OnTree { course, universe, first, done: BigUint::ZERO })
    }

    pub fn is_finished(&self) -> bool {
        self.generation() == self.course.end
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    pub fn generation(&self) -> BigUint {
        &self.first + &self.done
    }

    pub fn next_step(&self) -> BigUint {
        let step = if self.done.bits() > SQUARING_FROM { self.done.pow(2) - &self.done } else { self.done.clone() };
        step.max(FIRST_STEP.into()).min(&self.course.end - self.generation())
    }

    /// Takes the next step, unless `go_on` refuses on hearing what share of it is done. Says whether it did.
    pub fn step(&mut self, go_on: impl Fn(f64) -> bool) -> Result<bool> {
        let (course, generation, step) = (self.course, self.generation(), self.next_step());
        let refused = Cell::new(false);
        let watcher = |share| {
            course.budget.check()?;
            course.report(&generation, &step, share);
            refused.set(!go_on(share));
            if refused.get() { Err(Error::gave_up(Limit::Time, "the step was called off")) } else { Ok(()) }
        };
        match course.budget.check().and_then(|()| self.universe.advance(&step, &watcher)) {
            Ok(()) => self.done += &step,
            Err(_) if refused.get() => return Ok(false),
            Err(error) => {
                let population = self.universe.tree().ok().map(|tree| tree.population());
                return Err(course.stopped(error, &generation, population));
            }
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<Pattern> {
        while !self.is_finished() {
            self.step(|_| true)?;
        }
        self.into_pattern()
    }

    pub fn into_pattern(mut self) -> Result<Pattern> {
        self.pattern()
    }

    pub fn pattern(&mut self) -> Result<Pattern> {
        let tree = self.universe.tree().map_err(|error| self.course.stopped(error, &self.generation(), None))?;
        Ok(self.course.start.with_tree(tree).at_generation(self.generation()))
    }
}
