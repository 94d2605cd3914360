//! Which method to use, and for how long.
//!
//! Work comes in rounds of growing effort, each of which replaces the interval before it. Effort is counted in steps
//! of a particle, so the rounds are the same on every machine, and a deadline only decides how many are finished.

use fastrand::Rng;

use super::EstimateOptions;
use super::chances::correct;
use super::draw::{Draw, draw_by_tiles};
use super::solver::is_orphan;
use super::statistics::Interval;
use super::tiled::TileSweeps;
use super::tiling::TileGrid;
use super::whole::{SEGMENT, WholeSweeps};
use crate::backward::count::choice::count_if_quick;
use crate::backward::problem::{Problem, Site};
use crate::backward::solve::belief::{Graph, Phases};
use crate::backward::solve::sat::for_each_ancestor;
use crate::{Budget, Error, Limit, Result, simd};

/// The seconds of one core that an exact count may take for each segment of the board. Sweeps take about as long.
const EXACT_SECONDS: f64 = 2.0;

/// The rounds on a whole board, for each of its segments: the effort, and the width of interval, in powers of ten,
/// that ends them. The first is too small to be sure of its own interval, and is there for an early Ctrl-C.
const ROUNDS: [(f64, f64); 4] = [(1e6, 0.0), (8e6, 0.02), (4e7, 0.25), (1.2e8, 0.0)];

/// The effort on tiles: in an early round for Ctrl-C's sake, and in the last, which takes a second or two.
const TILED_EFFORTS: [f64; 2] = [8e6, 1.5e8];
/// On fewer tiles than this, each window is most of the board, on which sweeps have already failed.
const FEWEST_TILES: usize = 6;
/// Any parent will do to show that a large board has one, so the beam is as narrow as seldom dies.
const WITNESS_WIDTH: usize = 8;

/// A map has this share of the last round's effort, or if that is more, enough to make a board of 16 cells exact.
const MAP_EFFORT: (f64, f64) = (0.25, 8e6);

/// The ticks for the solver to list the parents of a board on which sweeps have failed: about as many as they took.
const LISTING: u64 = 2_000_000;
/// A larger board's formula would take longer than that to build.
const MOST_LISTED_CELLS: usize = 1 << 14;

/// No deadline makes the work go on below this width of interval, in powers of ten, which is the last place printed.
const NARROWEST: f64 = 1e-4;

#[derive(Clone, Copy)]
pub(super) enum Known {
    Nothing,
    NoParent,
    Count(Interval),
}

/// Spends an effort on sweeps, and gives an interval if they support one.
type Method<'a> = &'a (dyn Fn(f64, &mut Rng) -> Result<Option<Interval>> + Sync);

pub(super) struct Estimator<'a> {
    pub(super) known: Known,
    /// For each cell of the board, if a map is wanted and beliefs have been found.
    pub(super) chances: Option<Vec<f32>>,
    wants_map: bool,
    random: Rng,
    /// That of the last round.
    effort: f64,
    budget: &'a Budget,
}

impl<'a> Estimator<'a> {
    pub(super) fn new(options: &EstimateOptions, budget: &'a Budget) -> Self {
        let random = Rng::with_seed(options.seed);
        Self { known: Known::Nothing, chances: None, wants_map: options.map, random, effort: 0.0, budget }
    }

    /// Gives up unless it learns something, and may do so even then.
    pub(super) fn run(&mut self, problem: &Problem) -> Result<()> {
        let seconds = EXACT_SECONDS * problem.area().div_ceil(SEGMENT) as f64;
        if let Some(count) = count_if_quick(problem, seconds, self.budget)? {
            self.known = Interval::exactly(&count).map_or(Known::NoParent, Known::Count);
            if !self.wants_map || matches!(self.known, Known::NoParent) {
                return Ok(());
            }
        }
        let graph = Graph::new(problem, self.budget)?;
        if graph.is_contradictory() {
            self.known = Known::NoParent;
            return Ok(());
        }
        let phases = Phases::new(&graph, simd::best(), self.budget)?;
        self.chances = self.wants_map.then(|| phases.chances());
        match self.correct_beliefs(&phases) {
            Ok(()) if matches!(self.known, Known::Nothing) => Err(Error::gave_up(
                Limit::Reach,
                "random sweeps cannot vouch for a figure: they find too few parents here, or disagree, or distant \
                 cells decide each other; a search may settle whether there is a parent at all",
            )),
            Err(error) if matches!(error.limit(), Some(Limit::Time | Limit::Interrupted)) => {
                Err(error.knowing("no interval yet"))
            }
            outcome => outcome,
        }
    }

    fn correct_beliefs(&mut self, phases: &Phases) -> Result<()> {
        let (graph, budget) = (phases.graph(), self.budget);
        let whole = WholeSweeps::new(phases, budget)?;
        if let Some(whole) = &whole {
            self.sweep_whole(whole, graph)?;
        }
        if matches!(self.known, Known::Nothing) && (whole.is_none() || TileGrid::new(graph).len() >= FEWEST_TILES) {
            let tiled = TileSweeps::new(phases, budget)?;
            if self.sweep_tiles(&tiled, phases)? {
                return self.refine(&|effort, random| tiled.read(effort, random, budget));
            }
        }
        if matches!(self.known, Known::Nothing) && graph.problem.area() <= MOST_LISTED_CELLS {
            self.list(graph.problem)?;
        }
        whole.map_or(Ok(()), |whole| self.refine(&|effort, random| whole.read(effort, random, budget)))
    }

    fn sweep_whole(&mut self, whole: &WholeSweeps, graph: &Graph) -> Result<()> {
        let (sites, budget, segments) = (whole.sites().collect::<Vec<Site>>(), self.budget, whole.segments() as f64);
        let mut may_be_orphan = true;
        for (effort, enough) in ROUNDS {
            if self.is_settled() {
                break;
            }
            match self.round(effort * segments, &|effort, random| whole.read(effort, random, budget))? {
                Some(interval) if interval.width() <= enough * segments => break,
                Some(_) => may_be_orphan = false,
                None if std::mem::take(&mut may_be_orphan) && is_orphan(graph, &sites, budget)? => {
                    self.known = Known::NoParent;
                }
                None => {}
            }
        }
        let mut random = self.random.fork();
        if let (Some(chances), Known::Count(_), 1) = (&mut self.chances, self.known, whole.segments()) {
            correct(
                chances,
                &sites,
                &whole.chances((MAP_EFFORT.0 * self.effort).max(MAP_EFFORT.1), &mut random, budget)?,
            );
        }
        Ok(())
    }

    /// Returns whether there is an interval.
    fn sweep_tiles(&mut self, tiled: &TileSweeps, phases: &Phases) -> Result<bool> {
        let (problem, budget) = (phases.graph().problem, self.budget);
        let [early, last] = TILED_EFFORTS.map(|effort| effort.max(tiled.least_effort()));
        let first = if early > TILED_EFFORTS[0] { last } else { early };
        let read: Method = &|effort, random| tiled.read(effort, random, budget);
        // Tiles that each have parents need not have one together, so no figure is given until one has been drawn.
        let mut random = self.random.fork();
        let witness = || draw_by_tiles(phases.guides()[0], WITNESS_WIDTH, &mut random, budget);
        let (drawn, interval) = rayon::join(witness, || self.round(first, read));
        let pending = std::mem::replace(&mut self.known, Known::Nothing);
        match drawn? {
            Draw::Parent(live) => {
                assert_eq!(problem.mismatches(&live), 0, "a drawn parent does not step to the target");
                self.known = pending;
                if interval.map(|_| first < last && !self.is_settled())? {
                    self.round(last, read)?;
                }
            }
            Draw::Orphan => self.known = Known::NoParent,
            Draw::Stuck => {}
        }
        Ok(matches!(self.known, Known::Count(_)))
    }

    /// Has the solver list every parent, if there are so few that it can.
    fn list(&mut self, problem: &Problem) -> Result<()> {
        let (mut parents, mut live_in) = (0u32, vec![0u32; problem.area()]);
        let listed = for_each_ancestor(problem, None, &self.budget.with_work(LISTING), &mut |live| {
            parents += 1;
            live.iter().for_each(|&site| live_in[site as usize] += 1);
            Ok(true)
        });
        if listed.is_err() {
            return self.budget.check();
        }
        self.known = Interval::exactly(&parents.into()).map_or(Known::NoParent, Known::Count);
        self.chances = self.wants_map.then(|| live_in.iter().map(|&count| count as f32 / parents as f32).collect());
        Ok(())
    }

    /// Doubles the effort until the deadline, if there is one. The last round to finish has a quarter of it or more.
    fn refine(&mut self, read: Method) -> Result<()> {
        while self.budget.remaining().is_some() && !self.is_settled() {
            self.round(2.0 * self.effort, read)?;
        }
        Ok(())
    }

    /// Whether more work could tell no more.
    fn is_settled(&self) -> bool {
        match self.known {
            Known::Nothing => false,
            Known::NoParent => true,
            Known::Count(interval) => interval.is_final || interval.width() <= NARROWEST,
        }
    }

    /// A round that fails also discredits the smaller one before it.
    fn round(&mut self, effort: f64, read: Method) -> Result<Option<Interval>> {
        let interval = read(effort, &mut self.random)?;
        (self.known, self.effort) = (interval.map_or(Known::Nothing, Known::Count), effort);
        Ok(interval)
    }
}
