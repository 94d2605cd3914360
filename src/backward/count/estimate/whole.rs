//! Sweeps over a whole board. Their mean is an unbiased estimate of the count.
//!
//! The variance of a sweep's logarithm grows with its length, so on a long board one sweep would outweigh the rest. A
//! thin board soon forgets its earlier rows, though. So the mean is taken for each segment of the board, with each
//! sweep weighted by the segment before alone, and the means are multiplied.

use fastrand::Rng;

use super::beam::{BYTES_PER_PARTICLE, BeamSweep, traced_bytes};
use super::factors::{BYTES_PER_BLOCK, GainTables, base};
use super::history::Paths;
use super::order::{BYTES_PER_STEP, Placement};
use super::statistics::{Interval, LogSum, Ratio, each};
use super::tiling::{NARROW, TileGrid, narrowest, whole_board};
use crate::backward::problem::Site;
use crate::backward::solve::belief::Phases;
use crate::{Budget, Result};

/// The most open cells in a segment. Over more, the sweeps of a busy board disagree too much.
pub(super) const SEGMENT: usize = 1600;

/// A board of several segments is thin if its frontier has at most this many cells: a torus 15 across, or 31 between
/// walls. Wider boards hold a tile with its surroundings, and tiles are far quicker.
const THIN: u32 = 64;

/// The fewest sweeps from which an interval is taken. Effort widens them up to a limit, and then adds more.
const SWEEPS: usize = 16;
const WIDTHS: (usize, usize) = (64, 1 << 18);

/// The sweeps that give the cells' chances.
const TRACES: usize = 32;

/// A mean is not trusted if its standard error is more than this share of it: a few sweeps then hold all the
/// weight, and rarer ones may hold far more.
const MOST_ERROR: f64 = 0.55;

/// The second guide's share of the beam if its phase seems hopeless. It has half if the two seem equal.
const LEAST_SHARE: f64 = 0.1;

/// The second guide is blurred on a narrow board, and on a tight one whose other phase has less than this share of
/// parents. It then keeps alive parents that the first has wrongly ruled out, and has the given share of the beam.
const SLIGHT_MINORITY: f64 = 0.01;
const BLURRED_SHARE: f64 = 0.3;

/// Over the beam's width, an allowance in bits for parents that every sweep dropped, however well the sweeps agree.
const UNSEEN: f64 = 4.0;

/// The error in bits, for each cell, that comes from keeping the tables in single precision.
const ROUNDING: f64 = 1e-7;

pub(super) struct WholeSweeps<'a> {
    tables: GainTables<'a>,
    steps: Vec<Placement>,
    share: f64,
    is_tempered: bool,
    /// What the sweeps' weights are multiplied by, in bits.
    base: f64,
    /// The memory left for sweeps.
    room: u64,
}

impl<'a> WholeSweeps<'a> {
    /// `None` if the board is too wide to sweep whole, or too long for the memory.
    pub(super) fn new(phases: &'a Phases<'a>, budget: &Budget) -> Result<Option<Self>> {
        let (graph, free) = (phases.graph(), phases.graph().problem.free());
        let is_long = graph.open_sites().count() > SEGMENT;
        if is_long && free.width.min(free.height) > (THIN / 2).into() {
            return Ok(None);
        }
        let bytes = |blocks: usize, steps: usize| {
            let taken = phases.bytes() + (blocks * BYTES_PER_BLOCK + steps * BYTES_PER_STEP) as u64;
            (taken, taken + WIDTHS.0 as u64 * traced_bytes(steps))
        };
        let most = bytes(graph.problem.area(), graph.problem.area()).1;
        if is_long && let Err(error) = budget.afford(most, "sweeping this board") {
            // Tiles take less memory, but cannot serve a narrow tube.
            return if TileGrid::new(graph).is_narrow_tube() { Err(error) } else { Ok(None) };
        }
        let order = narrowest(graph, &whole_board(phases));
        if !order.fits_key() || is_long && order.width() > THIN {
            return Ok(None);
        }
        let (taken, least) = bytes(order.blocks.len(), order.sites.len());
        budget.afford(least, "sweeping this board")?;
        let (is_tempered, base, mut guides) =
            (phases.is_tight(order.sites.iter().copied()), base(phases), phases.guides());
        let minority = phases.minorities().fold(0.0, f64::max);
        let mut share = if guides.len() > 1 { (minority.powf(0.25) * 0.6).clamp(LEAST_SHARE, 0.5) } else { 0.0 };
        if free.width.min(free.height) < NARROW || is_tempered && minority < SLIGHT_MINORITY {
            (guides, share) = (vec![guides[0], guides[guides.len() - 1].blurred()], BLURRED_SHARE);
        }
        let mut tables = GainTables::new(guides);
        let steps = order.plan(&mut tables, |_| None, budget)?;
        Ok(Some(Self { tables, steps, share, is_tempered, base, room: budget.memory() - taken }))
    }

    pub(super) fn sites(&self) -> impl Iterator<Item = Site> {
        self.steps.iter().map(|step| step.site)
    }

    pub(super) fn segments(&self) -> usize {
        self.steps.len().div_ceil(SEGMENT).max(1)
    }

    /// Spends about `effort` steps of a particle. `None` if the sweeps disagree too much to say anything.
    pub(super) fn read(&self, effort: f64, random: &mut Rng, budget: &Budget) -> Result<Option<Interval>> {
        let (particles, segments) = ((effort / self.steps.len().max(1) as f64) as usize, self.segments());
        let width = (particles / SWEEPS).clamp(WIDTHS.0, WIDTHS.1).min((self.room / BYTES_PER_PARTICLE) as usize);
        let at_once = (self.room / (width as u64 * BYTES_PER_PARTICLE)) as usize;
        let marks: Vec<usize> = (1..segments).map(|segment| segment * self.steps.len() / segments).collect();
        let sweeps = each(SWEEPS.max(particles / width), at_once, random, |_, random| {
            BeamSweep { marks: &marks, ..self.sweep(width) }.run(random, None, budget)
        })?;
        let (mut sum, mut worst_error) = (LogSum::default(), 0.0f64);
        for segment in 0..segments {
            let weights = sweeps.iter().filter_map(|sweep| {
                let [start, before, after] =
                    [2, 1, 0].map(|back| segment.checked_sub(back).map_or(0.0, |mark| sweep.bits[mark]));
                before.is_finite().then_some([before - start, after - start])
            });
            let ratio = Ratio::of(&weights.collect::<Vec<_>>());
            let Some(ratio) = ratio.filter(|ratio| ratio.error <= MOST_ERROR && 2 * ratio.sweeps >= SWEEPS) else {
                return Ok(None);
            };
            (sum, worst_error) = (sum.plus(1.0, LogSum::of(ratio)), worst_error.max(ratio.error));
        }
        let (is_final, rounding) =
            (sweeps.iter().all(|sweep| sweep.is_exact), ROUNDING * (self.steps.len() + 9) as f64);
        let unseen = if is_final { 0.0 } else { segments as f64 * UNSEEN / width as f64 };
        // Weights are skewed: the sweeps that are missed are the heavy ones.
        let (below, above) = (sum.noise() * 1.25 + rounding, sum.noise() * (1.25 + worst_error) + unseen + rounding);
        Ok(Some(Interval { bits: self.base + sum.bits, below, above, is_final }))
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

    fn trace(&self, width: usize, random: &mut Rng, budget: &Budget) -> Result<Option<(f64, Paths)>> {
        let mut history = Paths::default();
        let bits = self.sweep(width).run(random, Some(&mut history), budget)?.bits[0];
        Ok(bits.is_finite().then_some((bits, history)))
    }

    fn sweep(&self, width: usize) -> BeamSweep<'_> {
        BeamSweep {
            share: self.share,
            is_tempered: self.is_tempered,
            ..BeamSweep::new(&self.steps, &self.tables, width)
        }
    }
}
