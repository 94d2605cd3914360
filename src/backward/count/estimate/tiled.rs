//! The count of a large board, as Kikuchi's figure with a correction for each tile.
//!
//! The total lookahead of any set of cells is 1 if Kikuchi's approximation is exact there, and its logarithm is a sum
//! over clusters of nearby cells. A tile's correction is for the clusters that end in it: the total for the tile
//! with the earlier cells around it, over the total for those cells alone. Tiles with equal surroundings share one.
//!
//! Clusters that reach further are lost, which is harmless only if distant cells hardly affect each other. Two tests
//! look for that, and there is no figure unless both pass:
//! - Each correction is made with a short reach and with twice that. The second step must add clearly less than the
//!   first, and the interval allows for as much again.
//! - Parents must have some freedom everywhere. Where they have none, as under a rule that adds its cells modulo 2, one
//!   cell decides others at any distance, and no window shows it.
//!
//! A narrow tube can pass both and still be wrong, so it gets no figure here.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::beam::{BYTES_PER_PARTICLE, BeamSweep};
use super::draw;
use super::factors::{BYTES_PER_BLOCK, GainTables, base};
use super::order::{BYTES_PER_STEP, CellOrder};
use super::statistics::{Interval, LogSum, Ratio, each};
use super::tiling::{PlacedCells, TILE, TileGrid};
use crate::backward::solve::belief::Phases;
use crate::{Budget, Result};

/// How far around a tile its two corrections look. The longer is the most that keeps a window's sweeps in agreement.
const REACHES: [i64; 2] = [3, 6];
/// About the most blocks that a window touches.
const WINDOW: usize = (TILE + 2 * REACHES[1] + 4).pow(2) as usize;

/// Effort widens a window's sweeps from the least to the most, and otherwise adds to their number.
const SWEEPS: (usize, usize) = (2, 8);
const WIDTHS: (usize, usize) = (128, 1 << 12);
/// A window whose mean has a greater relative error is swept again, with a wider beam.
const MOST_ERROR: f64 = 0.4;

/// The longer reach may add this share of what the shorter found. If each doubling does, the rest is as much again.
const MOST_DRIFT: f64 = 0.5;
/// A drift of fewer bits than this, for each tile, passes however small the corrections are.
const SLIGHT_DRIFT: f64 = 0.02;
/// The fewest bits for each cell of a window that count as freedom. A busy board under Life has 0.3.
const LEAST_ENTROPY: f64 = 0.03;

pub(super) struct TileSweeps<'a> {
    phases: &'a Phases<'a>,
    tiling: TileGrid<'a>,
    /// One tile of each kind, and how many there are.
    kinds: Vec<(usize, f64)>,
    base: f64,
    at_once: usize,
}

impl<'a> TileSweeps<'a> {
    pub(super) fn new(phases: &'a Phases<'a>, budget: &Budget) -> Result<Self> {
        let each_tile = (WINDOW * (BYTES_PER_BLOCK + BYTES_PER_STEP)) as u64 + WIDTHS.1 as u64 * BYTES_PER_PARTICLE;
        // There is room to draw a parent meanwhile.
        let taken = phases.bytes() + draw::bytes(phases.graph().problem.area());
        budget.afford(taken + each_tile, "sweeping the tiles of this board")?;
        let at_once = ((budget.memory() - taken) / each_tile) as usize;
        let mut tiled =
            Self { phases, tiling: TileGrid::new(phases.graph()), kinds: Vec::new(), base: base(phases), at_once };
        let keys = each(tiled.tiling.len(), usize::MAX, &mut Rng::with_seed(0), |tile, _| {
            budget.check().map(|()| tiled.key(tile))
        })?;
        let mut kinds = FxHashMap::default();
        for (tile, key) in keys.into_iter().enumerate() {
            let kind = *kinds.entry(key).or_insert(tiled.kinds.len());
            match tiled.kinds.get_mut(kind) {
                Some((_, copies)) => *copies += 1.0,
                None => tiled.kinds.push((tile, 1.0)),
            }
        }
        Ok(tiled)
    }

    /// The cells within `reach` of a tile that come before it: with the tile, and without.
    fn windows(&self, tile: usize, reach: i64) -> [PlacedCells; 2] {
        let around = self.tiling.around(tile, reach);
        [tile + 1, tile]
            .map(|end| around.iter().copied().filter(|&(_, site)| self.tiling.tile_of(site) < end).collect())
    }

    /// Equal for tiles whose windows have the same shape and beliefs.
    fn key(&self, tile: usize) -> u64 {
        let (guide, [with, without]) = (self.phases.guides()[0], self.windows(tile, REACHES[1]));
        let (left, top) = with.first().map_or((0, 0), |cell| cell.0);
        let cells =
            with.iter().map(|&((x, y), site)| (x - left, y - top, self.tiling.tile_of(site) == tile, guide.key(site)));
        FxBuildHasher.hash_one((cells.collect::<Vec<_>>(), without.len()))
    }

    /// The effort below which [`TileSweeps::read`] gets no quicker.
    pub(super) fn least_effort(&self) -> f64 {
        (self.kinds.len() * WINDOW * SWEEPS.0 * WIDTHS.0) as f64
    }

    /// Whether a tile's surroundings, if they are mostly open, leave parents next to no freedom.
    fn is_rigid(&self, tile: usize) -> bool {
        let around = self.tiling.around(tile, REACHES[1]);
        let entropy: f64 = around.iter().map(|&(_, site)| self.phases.entropy(site)).sum();
        around.len() as i64 > TILE * TILE / 2 && entropy < LEAST_ENTROPY * around.len() as f64
    }

    /// Spends about `effort` steps of a particle. `None` if some window's sweeps died or disagreed, or a test failed.
    pub(super) fn read(&self, effort: f64, random: &mut Rng, budget: &Budget) -> Result<Option<Interval>> {
        if self.tiling.is_narrow_tube() || self.kinds.iter().any(|&(tile, _)| self.is_rigid(tile)) {
            return Ok(None);
        }
        // Each reach has about half of the effort. A common kind of tile is cut into several tasks, for the threads' sake.
        let particles = |copies: f64| effort * copies / (3 * self.tiling.len() * WINDOW / 2) as f64;
        let parts = |copies: f64| (particles(copies) / (SWEEPS.1 * WIDTHS.1 / 2) as f64).ceil().max(1.0);
        let tasks =
            self.kinds.iter().flat_map(|&(tile, copies)| vec![(tile, copies / parts(copies)); parts(copies) as usize]);
        let (tasks, done): (Vec<_>, _) = (tasks.collect(), AtomicU64::new(0));
        let corrections = each(tasks.len(), self.at_once, random, |task, random| {
            budget.progress("sweeping tiles", done.fetch_add(1, Ordering::Relaxed), Some(tasks.len() as u64));
            let (mut tables, (tile, copies)) = (GainTables::new(self.phases.guides()[..1].to_vec()), tasks[task]);
            let [near, far] = REACHES
                .map(|reach| self.correction(tile, reach, &mut tables, particles(copies) as usize, random, budget));
            Ok(near?.zip(far?))
        })?;
        let (mut sum, mut drift, mut near_size, mut drift_squares) = (LogSum::default(), LogSum::default(), 0.0, 0.0);
        for (correction, (_, copies)) in corrections.into_iter().zip(tasks) {
            let Some((near, far)) = correction else { return Ok(None) };
            let step = far.plus(-1.0, near);
            (sum, drift) = (sum.plus(copies, far), drift.plus(copies, step));
            near_size += near.bits.abs() * copies;
            drift_squares += (step.bits.powi(2) - step.variance) * copies;
        }
        let tiles = self.tiling.len() as f64;
        if drift.bits.abs() - drift.noise() > MOST_DRIFT * near_size + SLIGHT_DRIFT * tiles {
            return Ok(None);
        }
        // The tiles' drifts may cancel by chance, and what is lost need not.
        let lost = drift.bits.abs() + drift_squares.max(0.0).sqrt();
        // A tile may or may not have seen a domain's other phase.
        let domains: f64 = self.phases.minorities().map(|minority| -(1.0 - minority).log2()).sum();
        let above = sum.noise() + lost + 1e-6 * tiles;
        let is_final = drift.noise() <= lost / 4.0;
        Ok(Some(Interval { bits: self.base + sum.bits + domains, below: above + domains, above, is_final }))
    }

    fn correction(
        &self,
        tile: usize,
        reach: i64,
        tables: &mut GainTables,
        particles: usize,
        random: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<LogSum>> {
        let (orders, mut correction) =
            (self.windows(tile, reach).map(|patch| self.tiling.order(&patch)), LogSum::default());
        // The total for the cells that both start with cancels, and so does its noise if it is never added.
        let prefix = orders[0].common_prefix(&orders[1]);
        for (order, sign) in orders.iter().zip([1.0, -1.0]).filter(|(order, _)| order.sites.len() > prefix) {
            let Some(ratio) = self.total(order, prefix, tables, particles, random, budget)? else { return Ok(None) };
            correction = correction.plus(sign, LogSum::of(ratio));
        }
        Ok(Some(correction))
    }

    /// The total for all the cells of an order, over that for the first `prefix`.
    fn total(
        &self,
        order: &CellOrder,
        prefix: usize,
        tables: &mut GainTables,
        particles: usize,
        random: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Ratio>> {
        if !order.fits_key() {
            return Ok(None);
        }
        let (steps, is_tempered) =
            (order.plan(tables, |_| None, budget)?, self.phases.is_tight(order.sites.iter().copied()));
        let mut width = (particles / SWEEPS.1).clamp(WIDTHS.0, WIDTHS.1);
        let mut sweeps = (particles / width).max(SWEEPS.0);
        loop {
            let sweep = BeamSweep { is_tempered, marks: &[prefix], ..BeamSweep::new(&steps, tables, width) };
            let weights =
                (0..sweeps).map(|_| sweep.run(random, None, budget).map(|sweep| [sweep.bits[0], sweep.bits[1]]));
            let ratio = Ratio::of(&weights.collect::<Result<Vec<_>>>()?).filter(|ratio| ratio.error <= MOST_ERROR);
            if ratio.is_some() || width == WIDTHS.1 {
                return Ok(ratio);
            }
            (width, sweeps) = ((4 * width).min(WIDTHS.1), sweeps.max(SWEEPS.1 / 2));
        }
    }
}
