//! Chooses how to draw parents, and draws them.

use fastrand::Rng;
use serde::Serialize;

use super::bounds::UpperBounds;
use super::relaxation::Relaxation;
use crate::backward::count::estimate::{Draw, Drawer, each};
use crate::backward::count::job::unless_too_large;
use crate::backward::count::listing::ancestors_up_to;
use crate::backward::count::select;
use crate::backward::problem::{Problem, Site};
use crate::backward::solve::belief::{Graph, Phases};
use crate::{Budget, Error, Limit, Result, simd};

/// The seconds that one core is reckoned to take over a strip's tables: so few that nothing else is tried first, and
/// the most, which a walled 14x14 grid needs.
const QUICK: f64 = 0.3;
const PATIENCE: f64 = 30.0;

/// A strip serves if candidates for about this many microseconds give so many parents.
const TRIAL: (usize, usize) = (1 << 20, 3);

/// The solver lists up to this many parents, if beliefs suggest that there are under 2 to the second number.
const LISTED: (usize, f64) = (1 << 15, 16.0);

/// The most parents that are drawn before any is handed over, for each thread, and the most cells in them.
const BATCH: (usize, usize) = (64, 1 << 14);

/// How evenly random parents are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Uniformity {
    /// Every parent is equally likely.
    Exact,
    /// The board is beyond exact methods, and some parents are likelier than others.
    Approximate,
}

/// Hands `count` independent ancestors to `found`, as their live cells in order, or none if it is proved that there is none.
pub(crate) fn draw_each(
    problem: &Problem,
    count: u64,
    seed: u64,
    budget: &Budget,
    found: &mut dyn FnMut(&[Site], Uniformity) -> Result<()>,
) -> Result<()> {
    // Tables and beliefs know only one generation, and no constraint but given cells.
    if problem.generations() > 1 || problem.symmetry().is_some() || problem.question().has_bounds() {
        return select::draw_each(problem, count, &mut Rng::with_seed(seed), budget, &mut |live| {
            found(live, Uniformity::Exact)
        });
    }
    let mut draws = Draws { problem, count, done: 0, random: Rng::with_seed(seed), budget, found };
    let mut strip = Relaxation::best(problem, PATIENCE);
    if draws.try_strip(strip.take_if(|strip| strip.seconds() <= QUICK))? {
        return Ok(());
    }
    let graph = budget.install(|| Graph::new(problem, budget))?;
    if graph.is_contradictory() {
        return Ok(());
    }
    let phases = budget.install(|| Phases::new(&graph, simd::best(), budget))?;
    if phases.kikuchi() < LISTED.1 && draws.try_list()? || draws.try_strip(strip)? {
        return Ok(());
    }
    let drawer = Drawer::new(&phases, budget)?;
    draws.hand_over(Uniformity::Approximate, drawer.at_once, &|random| match drawer.draw(random, budget)? {
        Draw::Parent(live) => Ok(Some(live)),
        Draw::Orphan => Ok(None),
        Draw::Stuck => Err(Error::gave_up(Limit::Reach, "random sweeps find no parent here; a search may find one")),
    })
}

struct Draws<'a> {
    problem: &'a Problem,
    count: u64,
    done: u64,
    random: Rng,
    budget: &'a Budget,
    found: &'a mut dyn FnMut(&[Site], Uniformity) -> Result<()>,
}

impl Draws<'_> {
    /// Returns whether the strip served.
    fn try_strip(&mut self, strip: Option<Relaxation>) -> Result<bool> {
        let budget = self.budget;
        let bounds = strip.map(|strip| UpperBounds::new(strip, simd::best(), budget)).transpose()?;
        let Some(bounds) = bounds.flatten() else { return Ok(false) };
        if bounds.is_empty() {
            return Ok(true);
        }
        // The trial's parents are not used, and the seed has no say in the choice of method.
        let (mut random, mut parents) = (Rng::with_seed(0), 0);
        for _ in 0..(TRIAL.0 / bounds.cost()).max(4 * TRIAL.1) {
            budget.check()?;
            parents += usize::from(bounds.attempt(&mut random).is_some());
            if parents == TRIAL.1 {
                break;
            }
        }
        if parents < TRIAL.1 {
            return Ok(false);
        }
        let draw = |random: &mut Rng| {
            loop {
                budget.check()?;
                if let Some(parent) = bounds.attempt(random) {
                    return Ok(Some(parent));
                }
            }
        };
        self.hand_over(Uniformity::Exact, usize::MAX, &draw).map(|()| true)
    }

    /// Returns whether the parents were few enough to list.
    fn try_list(&mut self) -> Result<bool> {
        let parents = ancestors_up_to(self.problem, LISTED.0, self.budget);
        let Some(mut parents) = unless_too_large(parents, self.budget)? else { return Ok(false) };
        parents.sort_unstable();
        self.hand_over(Uniformity::Exact, usize::MAX, &|random| Ok(random.choice(&parents).cloned())).map(|()| true)
    }

    /// `draw` gives `None` if there is no parent.
    fn hand_over(
        &mut self,
        uniformity: Uniformity,
        at_once: usize,
        draw: &(dyn Fn(&mut Rng) -> Result<Option<Vec<Site>>> + Sync),
    ) -> Result<()> {
        let (budget, mut batch) = (self.budget, 1);
        while self.done < self.count {
            budget.check()?;
            let size = (self.count - self.done).min((batch * budget.threads().min(at_once)) as u64) as usize;
            // A draw that fails ends the list, but not before those ahead of it are handed over.
            let drawn = budget.install(|| each(size, at_once, &mut self.random, |_, random| Ok(draw(random))))?;
            for parent in drawn {
                let Some(parent) = parent? else { return Ok(()) };
                (self.found)(&parent, uniformity)?;
                self.done += 1;
                budget.progress("parents", self.done, Some(self.count));
            }
            batch = (2 * batch).min(BATCH.0).min(BATCH.1.div_ceil(self.problem.area().max(1)));
        }
        Ok(())
    }
}
