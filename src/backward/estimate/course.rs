//! Which method to use, and for how long.
//!
//! Work comes in rounds of growing effort, each of which replaces the reading before it. Effort is counted in steps
//! of a particle, so only a deadline brings in the clock.

use std::f64::consts::LOG10_2;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::chances::correct;
use super::patch::is_orphan;
use super::patchwork::{self, Drawn};
use super::runs::Reading;
use super::tiled::Tiled;
use super::tiling::Tiling;
use super::whole::Whole;
use crate::backward::belief::{Graph, Phases};
use crate::backward::problem::{Problem, Site};
use crate::backward::sat::for_each_ancestor;
use crate::{Budget, Error, Limit, Result, simd};

/// The rounds on a whole board: each one's effort, and the width of interval, in powers of ten, that ends them.
/// The first is too small to be sure of its own interval, and is there for an early Ctrl-C.
const ROUNDS: [(f64, f64); 4] = [(1e6, 0.0), (8e6, 0.02), (4e7, 0.25), (1.2e8, 0.0)];

/// The effort on tiles: in an early round, in the last, and in the last for each cell if that is more.
const TILED_EFFORT: (f64, f64, f64) = (8e6, 1.5e8, 200.0);
/// Tiles get a turn after whole sweeps have failed if there are at least this many.
const FEWEST_TILES: usize = 6;
/// The width of the beam that shows a large board to have a parent.
const WITNESS_WIDTH: usize = 8;

/// A map's share of the effort.
const MAP_SHARE: f64 = 0.25;

/// How long the solver may list the parents of a small board on which sweeps have failed.
const LISTING: Duration = Duration::from_secs(2);

/// With a deadline, each round has up to this many times the effort of the one before.
const GROWTH: f64 = 4.0;
/// The share of the time left that a round may be planned to take. Wider beams are slower for each particle.
const CAUTION: f64 = 0.7;
/// No deadline makes the work go on below this width of interval, in powers of ten.
const NARROWEST: f64 = 1e-4;

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Open,
    NoParent,
    Read(Reading),
}

/// What is known so far.
pub(super) struct Findings {
    pub(super) verdict: Verdict,
    /// For each cell of the board, if a map is wanted.
    pub(super) chances: Option<Vec<f32>>,
    random: Rng,
    /// The last round's effort, and the time that it took.
    last_round: (f64, Duration),
}

impl Findings {
    pub(super) fn new(seed: u64, wants_map: bool) -> Self {
        let (chances, last_round) = (wants_map.then(Vec::new), (0.0, Duration::ZERO));
        Self { verdict: Verdict::Open, chances, random: Rng::with_seed(seed), last_round }
    }

    /// Gives up unless it reaches a verdict, and may do so with one.
    pub(super) fn gather(&mut self, problem: &Problem, budget: &Budget) -> Result<()> {
        let graph = Graph::new(problem, budget)?;
        if graph.is_contradictory() {
            self.verdict = Verdict::NoParent;
            return Ok(());
        }
        let phases = Phases::new(&graph, simd::best(), budget)?;
        self.chances.iter_mut().for_each(|chances| *chances = phases.chances());
        match self.correct_beliefs(&phases, budget) {
            Ok(()) if matches!(self.verdict, Verdict::Open) => Err(Error::gave_up(
                Limit::Reach,
                "random sweeps find too few parents here, or disagree too much, to give a figure; a timeout allows \
                 them longer, and a search may settle whether there is a parent at all",
            )),
            Err(error) if matches!(error.limit(), Some(Limit::Time | Limit::Interrupted)) => {
                Err(error.knowing(format_args!(
                    "no interval yet; an unchecked first guess is 10^{:.0}",
                    phases.kikuchi().max(0.0) * LOG10_2
                )))
            }
            outcome => outcome,
        }
    }

    fn correct_beliefs(&mut self, phases: &Phases, budget: &Budget) -> Result<()> {
        let whole = Whole::new(phases, simd::best(), budget)?;
        if let Some(whole) = &whole {
            self.sweep_whole(whole, phases.graph(), budget)?;
        }
        if matches!(self.verdict, Verdict::Open)
            && (whole.is_none() || Tiling::new(phases.graph()).len() >= FEWEST_TILES)
        {
            let tiled = Tiled::new(phases, simd::best(), budget)?;
            if self.sweep_tiles(&tiled, phases, budget)? {
                return self.refine(|effort, random| tiled.read(effort, random, budget), budget);
            }
        }
        let Some(whole) = whole else { return Ok(()) };
        if matches!(self.verdict, Verdict::Open) {
            self.list(phases.graph().problem, budget)?;
        }
        self.refine(|effort, random| whole.read(effort, random, budget), budget)
    }

    fn sweep_whole(&mut self, whole: &Whole, graph: &Graph, budget: &Budget) -> Result<()> {
        let sites: Vec<Site> = whole.sites().collect();
        let mut may_be_orphan = true;
        for (effort, enough) in ROUNDS {
            match self.round(effort, |effort, random| whole.read(effort, random, budget))? {
                Some(reading) if reading.is_final || reading.width() <= enough => break,
                Some(_) => may_be_orphan = false,
                None if std::mem::take(&mut may_be_orphan) && is_orphan(graph, &sites, budget)? => {
                    self.verdict = Verdict::NoParent;
                    return Ok(());
                }
                None => {}
            }
        }
        let mut random = self.random.fork();
        if let (Some(chances), Verdict::Read(reading)) = (&mut self.chances, self.verdict) {
            // Twice the sweeps, each as wide, are still exact.
            let effort = self.last_round.0 * if reading.is_final { 2.0 } else { MAP_SHARE };
            correct(chances, &sites, &whole.chances(effort, &mut random, budget)?);
        }
        Ok(())
    }

    /// Returns whether there is a reading.
    fn sweep_tiles(&mut self, tiled: &Tiled, phases: &Phases, budget: &Budget) -> Result<bool> {
        let (problem, (early, least, each_cell)) = (phases.graph().problem, TILED_EFFORT);
        let last = least.max(each_cell * problem.area() as f64).max(tiled.least_effort());
        let first = if tiled.least_effort() <= early { early } else { last };
        let read = |effort, random: &mut Rng| tiled.read(effort, random, budget);
        // Tiles that each have parents need not have one together, so no figure is given until one has been drawn.
        let mut random = self.random.fork();
        let witness = || patchwork::draw(phases.guides()[0], WITNESS_WIDTH, simd::best(), &mut random, budget);
        let (drawn, reading) = rayon::join(witness, || self.round(first, read));
        let pending = std::mem::replace(&mut self.verdict, Verdict::Open);
        match drawn? {
            Drawn::Parent(live) => {
                assert_eq!(problem.mismatches(&live), 0, "a drawn parent does not step to the target")
            }
            Drawn::Stuck => return Ok(false),
            Drawn::Orphan => {
                self.verdict = Verdict::NoParent;
                return Ok(false);
            }
        }
        self.verdict = pending;
        if !reading?.is_some_and(|reading| reading.is_final) && first < last {
            self.round(last, read)?;
        }
        Ok(matches!(self.verdict, Verdict::Read(_)))
    }

    /// Has the solver list every parent, if there are so few that it can.
    fn list(&mut self, problem: &Problem, budget: &Budget) -> Result<()> {
        let (mut parents, mut live_in) = (0u32, vec![0u32; problem.area()]);
        let listed = for_each_ancestor::<()>(problem, None, &budget.clone().with_timeout(LISTING), |live| {
            parents += 1;
            live.iter().for_each(|&site| live_in[site as usize] += 1);
            ControlFlow::Continue(())
        });
        if listed.is_err() {
            return budget.check();
        }
        self.verdict = match parents {
            0 => Verdict::NoParent,
            _ => Verdict::Read(Reading { bits: f64::from(parents).log2(), below: 1e-9, above: 1e-9, is_final: true }),
        };
        let share = |&count: &u32| count as f32 / parents as f32;
        self.chances.iter_mut().for_each(|chances| *chances = live_in.iter().map(share).collect());
        Ok(())
    }

    /// Uses up the time to the deadline, if there is one.
    fn refine(
        &mut self,
        read: impl Fn(f64, &mut Rng) -> Result<Option<Reading>> + Copy,
        budget: &Budget,
    ) -> Result<()> {
        while let Some(remaining) = budget.remaining() {
            let (effort, took) = self.last_round;
            let growth = CAUTION * remaining.as_secs_f64() / took.as_secs_f64().max(1e-3);
            match self.verdict {
                Verdict::NoParent => break,
                Verdict::Read(reading) if reading.is_final || reading.width() <= NARROWEST => break,
                _ if growth < 1.25 => break,
                _ => self.round(effort * growth.min(GROWTH), read)?,
            };
        }
        Ok(())
    }

    /// A round that fails also discredits the smaller one before it.
    fn round(
        &mut self,
        effort: f64,
        read: impl Fn(f64, &mut Rng) -> Result<Option<Reading>>,
    ) -> Result<Option<Reading>> {
        let start = Instant::now();
        let reading = read(effort, &mut self.random)?;
        (self.verdict, self.last_round) = (reading.map_or(Verdict::Open, Verdict::Read), (effort, start.elapsed()));
        Ok(reading)
    }
}
