//! Sweeps over a whole board. Their mean is an unbiased estimate of the count.

use fastrand::Rng;
use fearless_simd::Level;

use super::beam::{BYTES_PER_PARTICLE, Sweep, traced_bytes};
use super::factors::{BYTES_PER_BLOCK, Tables, base};
use super::history::History;
use super::plan::{BYTES_PER_STEP, Step};
use super::runs::{Mean, Reading, each, student};
use super::tiling::{narrowest, whole_board};
use crate::backward::belief::Phases;
use crate::backward::problem::Site;
use crate::{Budget, Result};

/// A sweep's variance grows with the board, so beyond this many open cells tiles do better.
const MOST_CELLS: usize = 1600;

/// The fewest sweeps from which an interval is taken. Effort widens them up to a limit, and then adds more.
const SWEEPS: usize = 16;
const WIDTHS: (usize, usize) = (64, 1 << 18);

/// The sweeps that give the cells' chances.
const TRACES: usize = 32;

/// The mean is not trusted if its standard error is more than this share of it: a few sweeps then hold all the
/// weight, and rarer ones may hold far more.
const MOST_ERROR: f64 = 0.55;

/// The second guide's share of the beam if its phase seems hopeless. It has half if the two seem equal.
const LEAST_SHARE: f64 = 0.1;

/// On a cramped board whose other phase has less than this share of parents, the second guide is blurred. It then
/// keeps alive parents that the first has wrongly ruled out, and has the given share of the beam.
const SLIGHT_DOUBT: f64 = 0.01;
const BLURRED_SHARE: f64 = 0.3;

/// Over the beam's width, an allowance in bits for parents that every sweep dropped, however well the sweeps agree.
const UNSEEN: f64 = 4.0;

/// The error in bits, for each cell, that comes from keeping the tables in single precision.
const ROUNDING: f64 = 1e-7;

pub(super) struct Whole<'a> {
    tables: Tables<'a>,
    steps: Vec<Step>,
    share: f64,
    is_wary: bool,
    /// What the sweeps' weights are multiplied by, in bits.
    base: f64,
    /// The memory left for sweeps.
    room: u64,
    level: Level,
}

impl<'a> Whole<'a> {
    /// `None` if the board is too large to sweep whole.
    pub(super) fn new(phases: &'a Phases<'a>, level: Level, budget: &Budget) -> Result<Option<Self>> {
        let graph = phases.graph();
        if graph.open_sites().count() > MOST_CELLS {
            return Ok(None);
        }
        let order = narrowest(graph, &whole_board(phases));
        if !order.fits_key() {
            return Ok(None);
        }
        let taken = phases.bytes() + (order.centres().count() * BYTES_PER_BLOCK + order.len() * BYTES_PER_STEP) as u64;
        budget.afford(taken + WIDTHS.0 as u64 * traced_bytes(order.len()), "sweeping this board")?;
        let (is_wary, base, mut guides) = (phases.is_cramped(order.sites()), base(phases), phases.guides());
        let doubt = phases.doubts().fold(0.0, f64::max);
        let mut share = if guides.len() > 1 { (doubt.powf(0.25) * 0.6).clamp(LEAST_SHARE, 0.5) } else { 0.0 };
        if is_wary && doubt < SLIGHT_DOUBT {
            (guides, share) = (vec![guides[0], guides[guides.len() - 1].blurred()], BLURRED_SHARE);
        }
        let mut tables = Tables::new(guides);
        let steps = order.plan(&mut tables, |_| None);
        Ok(Some(Self { tables, steps, share, is_wary, base, room: budget.memory() - taken, level }))
    }

    pub(super) fn sites(&self) -> impl Iterator<Item = Site> {
        self.steps.iter().map(|step| step.site)
    }

    /// Spends about `effort` steps of a particle. `None` if the sweeps disagree too much to say anything.
    pub(super) fn read(&self, effort: f64, random: &mut Rng, budget: &Budget) -> Result<Option<Reading>> {
        let particles = (effort / self.steps.len().max(1) as f64) as usize;
        let width = (particles / SWEEPS).clamp(WIDTHS.0, WIDTHS.1).min((self.room / BYTES_PER_PARTICLE) as usize);
        let at_once = (self.room / (width as u64 * BYTES_PER_PARTICLE)) as usize;
        let outcomes = each(SWEEPS.max(particles / width), at_once, random, |_, random| {
            self.sweep(width).run(random, None, budget)
        })?;
        Ok(Mean::of(&outcomes).filter(|mean| mean.error <= MOST_ERROR).map(|mean| {
            let reach = student(mean.sweeps as f64 - 1.0) * mean.error * std::f64::consts::LOG2_E;
            let rounding = ROUNDING * (self.steps.len() + 9) as f64;
            let unseen = if mean.is_exact { 0.0 } else { UNSEEN / width as f64 };
            // Weights are skewed: the sweeps that are missed are the heavy ones.
            let (below, above) = (reach * 1.1 + rounding, reach * (1.25 + mean.error) + unseen + rounding);
            Reading { bits: self.base + mean.bits, below, above, is_final: mean.is_exact }
        }))
    }

    /// The cells' chances of being live, by several sweeps that together spend about `effort`. Each sweep comes with
    /// its weight, in bits.
    pub(super) fn chances(&self, effort: f64, random: &mut Rng, budget: &Budget) -> Result<Vec<(f64, Vec<f32>)>> {
        let width = self.traceable((effort as usize / (TRACES * self.steps.len().max(1))).max(WIDTHS.0));
        let traces = each(TRACES, self.traces_at_once(width), random, |_, random| {
            Ok(self.trace(width, random, budget)?.map(|(bits, history)| (bits, history.chances())))
        })?;
        Ok(traces.into_iter().flatten().collect())
    }

    /// The live ones among the open cells of a parent, unless the sweep died.
    pub(super) fn draw(&self, width: usize, random: &mut Rng, budget: &Budget) -> Result<Option<Vec<Site>>> {
        let states = self.trace(self.traceable(width), random, budget)?.map(|(_, history)| history.draw(random));
        Ok(states.map(|states| self.sites().zip(states).filter_map(|(site, live)| live.then_some(site)).collect()))
    }

    /// How many sweeps of a width fit in memory with their paths.
    pub(super) fn traces_at_once(&self, width: usize) -> usize {
        self.traceable(usize::MAX) / self.traceable(width)
    }

    fn traceable(&self, width: usize) -> usize {
        width.min((self.room / traced_bytes(self.steps.len())) as usize)
    }

    fn trace(&self, width: usize, random: &mut Rng, budget: &Budget) -> Result<Option<(f64, History)>> {
        let mut history = History::default();
        let bits = self.sweep(width).run(random, Some(&mut history), budget)?.bits;
        Ok(bits.is_finite().then_some((bits, history)))
    }

    fn sweep(&self, width: usize) -> Sweep<'_> {
        Sweep {
            share: self.share,
            is_wary: self.is_wary,
            ..Sweep::new(&self.steps, &self.tables.gains, width, self.level)
        }
    }
}
