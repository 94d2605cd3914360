//! Nearly uniform parents, each from a sweep of its own.

use fastrand::Rng;
use fearless_simd::Level;

use super::patchwork::{self, Drawn};
use super::whole::Whole;
use crate::backward::belief::Phases;
use crate::backward::problem::in_order;
use crate::{Budget, Result};

/// The beams that are tried in turn on a whole board, before it is drawn a tile at a time with the last width here.
const WHOLE_WIDTHS: [usize; 3] = [1024, 1024, 4096];
const TILE_WIDTH: usize = 64;

pub(crate) struct Drawer<'a> {
    phases: &'a Phases<'a>,
    whole: Option<Whole<'a>>,
    at_once: usize,
    level: Level,
}

impl<'a> Drawer<'a> {
    pub(crate) fn new(phases: &'a Phases<'a>, level: Level, budget: &Budget) -> Result<Self> {
        let (whole, bytes) = (Whole::new(phases, level, budget)?, patchwork::bytes(phases.graph().problem.area()));
        budget.afford(phases.bytes() + bytes, "drawing a parent of this board")?;
        let at_once = ((budget.memory() - phases.bytes()) / bytes) as usize;
        let at_once = whole.as_ref().map_or(at_once, |whole| at_once.min(whole.traces_at_once(WHOLE_WIDTHS[2])));
        Ok(Self { phases, whole, at_once, level })
    }

    /// How many draws fit in memory.
    pub(crate) fn at_once(&self) -> usize {
        self.at_once
    }

    pub(crate) fn draw(&self, random: &mut Rng, budget: &Budget) -> Result<Drawn> {
        let problem = self.phases.graph().problem;
        for (whole, width) in self.whole.iter().cycle().zip(WHOLE_WIDTHS) {
            if let Some(live) = whole.draw(width, random, budget)? {
                let given = problem.sites().filter(|&site| problem.given(site) == Some(true));
                return Ok(Drawn::Parent(in_order(given.chain(live))));
            }
        }
        self.phases.with_random_guide(&mut random.fork(), |guide| {
            patchwork::draw(guide, TILE_WIDTH, self.level, random, budget)
        })
    }
}
